"""Where bytes come from: a path, a buffer or a binary stream."""

import os
import stat
from collections.abc import Iterator
from typing import BinaryIO

from pack200.errors import FileError
from pack200.limits import DEFAULT_LIMITS, Limits
from pack200.system.files import Source, check_stream, checked_path, display_name, reporting
from pack200.system.storage import IN_MEMORY, PIECE, Storage, stored
from pack200.system.stream import Stream


class Input:
    """One source, to be read as a `stream` or else as `storage`. A caller's stream is left open."""

    def __init__(self, source: Source, limits: Limits) -> None:
        self._source = source
        self._limits = limits
        self._storage: Storage | None = None
        self._is_held = False
        if isinstance(source, bytes | bytearray | memoryview):
            self._hold(bytes(source))
        elif isinstance(source, str | os.PathLike):
            if os.path.isdir(source):  # Windows would say that permission is denied
                raise FileError(f"cannot read {display_name(source)}: is a directory")
            with reporting("read", source):
                self._open(open(checked_path(source), "rb"))  # noqa: SIM115
        else:
            check_stream(source, "read")
            self.stream = Stream(_pieces(source, source, limits))

    def storage(self) -> Storage:
        """All of the input, of which none may have been taken. `stream` then starts afresh."""
        if self._storage is None and self._is_held:
            self._storage = Storage(self.stream.data)
        elif self._storage is None:
            self._storage = stored(self.stream.pieces())
            self.stream = Stream(self._storage.pieces())
        return self._storage

    def least_size(self) -> int:
        """Its size or, for a pipe, how much has arrived."""
        return self._storage.size if self._storage else self.stream.base + len(self.stream.data)

    def _hold(self, data: bytes) -> None:
        """Only the stream has it, and so can forget it."""
        self.stream, self._is_held = Stream(data=data), True

    def _open(self, file: BinaryIO) -> None:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode):
            self.stream = Stream(_closing(file, _pieces(file, self._source, self._limits)))
        elif status.st_size > min(IN_MEMORY, self._limits.expanded_size):
            self._storage = Storage(file)
            self.stream = Stream(self._storage.pieces())
            self._limits.check("expanded_size", status.st_size)
        else:
            with file:
                self._hold(file.read())


def read_source(source: Source, limits: Limits = DEFAULT_LIMITS) -> bytes:
    """All the bytes of a source."""
    return Input(source, limits).stream.rest()


def _pieces(file: BinaryIO, source: Source, limits: Limits) -> Iterator[bytes]:
    size = 0
    with reporting("read", source):
        while piece := file.read(PIECE):
            size += len(piece)
            limits.check("expanded_size", size)
            yield piece


def _closing(file: BinaryIO, pieces: Iterator[bytes]) -> Iterator[bytes]:
    with file:
        yield from pieces
