"""Writes a band in a given scheme."""

from librt.strings import BytesWriter

from pack200.coding.bhsd import BYTE1, Coding
from pack200.coding.scheme import Scheme, Source
from pack200.coding.specifier import escape_for, escape_in, specify
from pack200.ints import Ints


def write_band(default: Coding, scheme: Scheme, values: Ints) -> tuple[bytes, list[bytes]]:
    """The band's share of `band_headers`, and its pieces. A BYTE1 band must keep its default."""
    if len(values) == 0:
        return b"", []
    pieces = scheme.encode(values)
    specifier = specify(scheme, default)
    if scheme is not default or _starts_like_an_escape(default, pieces[0]):
        escape = BytesWriter()
        default.write_whole(escape, escape_for(specifier[0], default))
        pieces[0] = escape.getvalue() + pieces[0]
    return bytes(specifier[1:]), pieces


def _starts_like_an_escape(default: Coding, band: bytes) -> bool:
    return default is not BYTE1 and escape_in(default.read_whole(Source(band, 0)), default) >= 0
