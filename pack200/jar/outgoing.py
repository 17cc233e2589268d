"""Gathers a file's small parts into pieces worth writing, and copies none of its large ones."""

from collections.abc import Iterator
from typing import Final, TypeAlias, final

from librt.strings import BytesWriter
from mypy_extensions import i64

from pack200.system.storage import Storage

Part: TypeAlias = bytes | bytearray | Storage
_PIECE: Final = 1 << 16


@final
class Outgoing:
    """Small parts may also be written straight to `buffer`."""

    def __init__(self) -> None:
        self.buffer: Final = BytesWriter()
        self._ready: Final[list[bytes | Storage]] = []
        self._before: i64 = 0  # bytes before the buffer

    def size(self) -> i64:
        return self._before + len(self.buffer)

    def put(self, part: Part) -> None:
        if isinstance(part, (bytes, bytearray)):
            if len(part) < _PIECE:
                self.buffer.write(part)
            else:
                self._add(bytes(part), len(part))
        else:
            self._add(part, part.size)

    def is_full(self) -> bool:
        return len(self._ready) > 0 or len(self.buffer) >= _PIECE

    def drain(self) -> Iterator[bytes]:
        self._close_buffer()
        self._ready.reverse()
        while self._ready:
            part = self._ready.pop()
            if isinstance(part, Storage):
                yield from part.pieces()
            else:
                yield part

    def _add(self, part: bytes | Storage, size: i64) -> None:
        self._close_buffer()
        self._ready.append(part)
        self._before += size

    def _close_buffer(self) -> None:
        self._ready.append(self.buffer.getvalue())
        self._before += len(self.buffer)
        self.buffer.truncate(0)
