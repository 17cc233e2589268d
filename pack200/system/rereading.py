"""Reads stored bytes from many places, each time paying only for what is read."""

import re
from collections.abc import Iterator
from typing import Final

from pack200.system.storage import PIECE, Storage
from pack200.system.stream import Stream

_FIRST_PIECE: Final = 256
_LONGEST_MATCH: Final = 32


class Seeker:
    """One `stream` over a file, which can be moved. Its offsets are the file's."""

    def __init__(self, file: Storage) -> None:
        self.stream: Final = Stream(self)
        self.spent = 0
        """Bytes fetched so far."""
        self._file = file
        self.seek(0)

    def seek(self, start: int, stop: int | None = None) -> Stream:
        """The stream will seem to end at `stop`."""
        self._start = self._at = start
        self._stop = self._file.size if stop is None else stop
        self.stream.data, self.stream.pos, self.stream.base = b"", 0, start
        return self.stream

    def __iter__(self) -> Iterator[bytes]:
        return self

    def __next__(self) -> bytes:
        size = min(max(self._at - self._start, _FIRST_PIECE), PIECE, self._stop - self._at)
        if not (piece := self._file.read(self._at, size)):
            raise StopIteration
        self._at += len(piece)
        self.spent += len(piece)
        return piece


def matches(file: Storage, pattern: bytes) -> Iterator[int]:
    """Where each match of a short regular expression starts. It may look behind."""
    form = re.compile(pattern, re.DOTALL)
    for start in range(0, file.size, PIECE):
        base = max(0, start - _LONGEST_MATCH)
        piece = file.read(base, start - base + PIECE + _LONGEST_MATCH)
        for match in form.finditer(piece, start - base):
            if base + match.start() < start + PIECE:
                yield base + match.start()
