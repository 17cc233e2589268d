"""Writes a band in a given scheme."""

from librt.strings import BytesWriter
from mypy_extensions import i64

from pack200.coding.bhsd import BYTE1, Coding
from pack200.coding.scheme import Scheme
from pack200.coding.specifier import escape_for, escape_in, specify
from pack200.ints import Ints


def write_band(default: Coding, scheme: Scheme, values: Ints) -> tuple[bytes, bytes]:
    """The band's share of `band_headers`, and the band. A BYTE1 band must keep its default."""
    if len(values) == 0:
        return b"", b""
    out = BytesWriter()
    specifier = specify(scheme, default)
    if scheme is not default or _starts_like_an_escape(default, values):
        default.write_whole(out, escape_for(specifier[0], default))
    scheme.write(out, values, 0, len(values))
    return bytes(specifier[1:]), out.getvalue()


def _starts_like_an_escape(default: Coding, values: Ints) -> bool:
    return default is not BYTE1 and escape_in(default.from_value(i64(values[0]), 0), default) >= 0
