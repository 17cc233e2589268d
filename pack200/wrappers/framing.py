"""Follows segments by the sizes in their headers, without reading what they hold."""

from typing import final

from mypy_extensions import i64

from pack200.coding.scheme import Source
from pack200.errors import ArchiveError
from pack200.format.header import ARCHIVE_MAGIC, LONGEST_HEADER, Header


def stated_end(data: bytes, start: i64 = 0) -> i64:
    """Where the segments from `start` say that they end, which may be past the end of `data`.

    The walk stops before anything that is not a segment's header, and one that states no size.
    """
    while start < len(data) and data.startswith(ARCHIVE_MAGIC, start):
        header = Header()
        try:
            header.read(Source(data, start))
        except ArchiveError:
            break
        if not header.end:
            break
        start = header.end
    return start


@final
class Follower:
    """Tells whether the pieces that it has seen end where an archive could."""

    def __init__(self) -> None:
        self._missing: i64 = 0  # bytes of the last segment
        self._unread = b""  # what follows the last segment, while it may be the start of a header
        self._is_lost = False

    def see(self, piece: bytes) -> None:
        if not self._is_lost:
            data = self._unread + piece
            end = stated_end(data, self._missing)
            self._missing, self._unread = max(0, end - len(data)), data[end:]
            self._is_lost = len(self._unread) >= LONGEST_HEADER

    def is_whole(self) -> bool:
        in_header = self._unread != b"" and ARCHIVE_MAGIC.startswith(self._unread[:4])
        return self._is_lost or not (self._missing or in_header)
