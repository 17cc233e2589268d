"""Follows an archive's segments by the sizes in their headers, without reading their bands.

This is how a wrapper's reader knows where the archive inside it stops.
"""

from typing import Final

from mypy_extensions import i64

from pack200.container.sniff import ARCHIVE_MAGIC

_HAVE_FILE_HEADERS: Final = 1 << 4


def stated_end(data: bytes, start: int = 0) -> int | None:
    """Where the segments from `start` say that they end, which may be past the end of `data`.

    None if one of them does not say, or is cut before it can.
    """
    at = start
    while at < len(data) and data.startswith(ARCHIVE_MAGIC, at):
        fields, at = _header_fields(data, at + len(ARCHIVE_MAGIC))
        if len(fields) < 5:
            return None
        _minor, _major, options, size_hi, size_lo = fields
        if not options & _HAVE_FILE_HEADERS or not (size_hi or size_lo):
            return None
        at += (size_hi << 32) + size_lo
    return at


def _header_fields(data: bytes, at: int) -> tuple[list[int], int]:
    """Up to five UNSIGNED5 values, and the position after them."""
    fields: list[int] = []
    value = 0
    shift: i64 = 0
    while len(fields) < 5 and at < len(data):
        value += data[at] << int(shift)
        shift += 6
        if data[at] < 192 or shift == 30:
            fields.append(value)
            value = 0
            shift = 0
        at += 1
    return fields, at
