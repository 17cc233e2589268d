"""Follows an archive's segments by the sizes in their headers, without reading their bands.

This is how a wrapper's reader knows where the archive inside it stops.
"""

from typing import Final

from pack200.container.sniff import ARCHIVE_MAGIC

_HAVE_FILE_HEADERS: Final = 1 << 4


def stated_end(data: bytes, start: int = 0) -> int:
    """Where the segments from `start` say that they end, which may be past the end of `data`.

    The walk stops before anything that is not a segment, and before one that states no size.
    """
    end = start
    while end < len(data) and data.startswith(ARCHIVE_MAGIC, end):
        fields, body = _header_fields(data, end + len(ARCHIVE_MAGIC))
        if len(fields) < 5:
            break
        _minor, _major, options, size_hi, size_lo = fields
        if not options & _HAVE_FILE_HEADERS or not (size_hi or size_lo):
            break
        end = body + (size_hi << 32) + size_lo
    return end


def _header_fields(data: bytes, at: int) -> tuple[list[int], int]:
    """Up to five UNSIGNED5 values, and the position after them."""
    fields: list[int] = []
    value = 0
    shift = 0
    while len(fields) < 5 and at < len(data):
        value += data[at] << shift
        shift += 6
        if data[at] < 192 or shift == 30:
            fields.append(value)
            value = 0
            shift = 0
        at += 1
    return fields, at
