"""Follows segments or zip entries by the sizes in their headers, without reading what they hold.

This is how a wrapper's reader knows how much content to expect.
"""

from typing import Final

from pack200.jar import zip_format as z
from pack200.wrappers.sniff import ARCHIVE_MAGIC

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


def stated_entry_end(data: bytes, start: int) -> int:
    """About where the last zip entry that begins after `start` says that it ends, or `start`."""
    at = data.rfind(b"PK\3\4", start)
    if at < 0 or int.from_bytes(data[at + 8 : at + 10], "little") not in (z.STORED, z.DEFLATED):
        return start
    size = int.from_bytes(data[at + 18 : at + 22], "little")
    return at if size == z.MAX_32 else at + size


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
