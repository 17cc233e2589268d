"""Bytes that arrive in pieces and are read front to back, so that none need be held for long."""

import io
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Final, final

from mypy_extensions import i64

_ALL: Final = 1 << 62
_PIECE: Final = 1 << 20
_END: Final = 4


@final
class Stream:
    """`data[pos:]` has arrived and is unread. A reader may work on it in place, and move `pos`."""

    def __init__(self, pieces: Iterable[bytes] = (), data: bytes = b"") -> None:
        self.data = data
        self.pos: i64 = 0
        self.base: i64 = 0
        """The offset of `data` in the whole."""
        self._pieces: Final = iter(pieces)
        self._ahead: Final[deque[bytes]] = deque()

    def offset(self) -> i64:
        return self.base + self.pos

    def fill(self, count: i64) -> i64:
        """Let `count` unread bytes arrive, if there are so many. Returns how many are unread."""
        if len(self.data) - self.pos < count and (piece := self._next()):
            if self.pos < len(self.data) or len(piece) < count:
                gathered = io.BytesIO()  # its `getvalue` makes no copy
                gathered.write(memoryview(self.data)[self.pos :])
                self.data = b""
                gathered.write(piece)
                while gathered.tell() < count and (piece := self._next()):
                    gathered.write(piece)
                piece = gathered.getvalue()
            self._hold(piece)
        return len(self.data) - self.pos

    def look_ahead(self, count: i64) -> bytes:
        """Let `count` bytes be made, which wait as pieces. If they are the last, returns the
        final four.
        """
        made: i64 = len(self.data) - self.pos + sum([len(piece) for piece in self._ahead])
        while made <= count:
            piece = self._make()
            if not piece:
                last = [self.data[max(self.pos, len(self.data) - _END) :], *self._ahead][-_END:]
                return b"".join([each[-_END:] for each in last])[-_END:]
            self._ahead.append(piece)
            made += len(piece)
        return b""

    def peek(self, count: i64) -> bytes:
        self.fill(count)
        return self.data[self.pos : self.pos + count]

    def take(self, count: i64) -> bytes:
        """The next `count` bytes, or all that are left."""
        if count <= len(self.data) - self.pos:
            return self.piece(count)
        gathered = io.BytesIO()
        for piece in self.pieces(count):
            gathered.write(piece)
        return gathered.getvalue()

    def rest(self) -> bytes:
        """All that is left, with no copy if it has arrived in one piece."""
        return self.piece(self.fill(_ALL))

    def skip(self, count: i64) -> i64:
        """Pass `count` bytes, or all that are left. Returns how many."""
        return sum([len(piece) for piece in self.pieces(count)])

    def piece(self, most: i64) -> bytes:
        """Some of the next bytes, and none only at the end."""
        if most and self.pos == len(self.data):
            self._hold(self._next())
        piece = self.data[self.pos : self.pos + most]
        self.pos += len(piece)
        return piece

    def pieces(self, count: i64 = _ALL) -> Iterator[bytes]:
        """The next `count` bytes, or all that are left."""
        while piece := self.piece(min(count, _PIECE)):
            count -= len(piece)
            yield piece

    def forget(self) -> None:
        """Give up the memory of what has been read, if that is the larger part."""
        if 2 * self.pos > len(self.data):
            self._hold(self.data[self.pos :])

    def _hold(self, unread: bytes) -> None:
        self.base += self.pos
        self.data = unread
        self.pos = 0

    def _next(self) -> bytes:
        return self._ahead.popleft() if self._ahead else self._make()

    def _make(self) -> bytes:
        for piece in self._pieces:
            if piece:
                return piece
        return b""


def chunks(pieces: Iterable[bytes], size: i64) -> Iterator[bytes]:
    """The same bytes, cut after every `size`."""
    stream = Stream(pieces)
    while chunk := stream.take(size):
        yield chunk


def total_size(pieces: list[bytes]) -> int:
    size: i64 = 0
    for piece in pieces:
        size += len(piece)
    return size
