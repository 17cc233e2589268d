"""Bytes that can be read at any offset: in memory if they are few, and otherwise in a file."""

import io
import os
from collections.abc import Iterable, Iterator
from typing import IO, Final

from pack200.errors import FileError
from pack200.system.files import display_name, reporting

IN_MEMORY: Final = 64 << 20
PIECE: Final = 1 << 20


class Storage:
    """The bytes of `content`. A file is closed when the storage is dropped."""

    def __init__(self, content: bytes | IO[bytes] = b"") -> None:
        self._file = io.BytesIO(content) if isinstance(content, bytes) else content
        self.size = self._file.seek(0, os.SEEK_END)

    def __del__(self) -> None:
        self._file.close()

    def read(self, offset: int, size: int) -> bytes:
        """The bytes asked for, as far as they lie before the end."""
        file = self._file
        size = min(size, self.size - offset)
        if size <= 0:
            return b""
        if isinstance(file, io.BytesIO):
            file.seek(offset)
            return file.read(size)
        with reporting("read", getattr(file, "name", "")):
            if hasattr(os, "pread") and size <= IN_MEMORY:  # a forked child shares the position
                data = os.pread(file.fileno(), size, offset)
            else:
                file.seek(offset)
                data = file.read(size)
        if len(data) < size:
            raise FileError(f"{display_name(getattr(file, 'name', ''))} shrank while it was read")
        return data

    def pieces(self, start: int = 0, size: int | None = None) -> Iterator[bytes]:
        stop = self.size if size is None else start + size
        for offset in range(start, stop, PIECE):
            yield self.read(offset, min(PIECE, stop - offset))

    def part(self, start: int, size: int) -> "Storage":
        """Some of the bytes, which stay where they are unless they are few."""
        return _Part(self, start, size) if size > 8 * PIECE else Storage(self.read(start, size))

    def append(self, data: bytes) -> None:
        """Only for storage that started as bytes. Past `IN_MEMORY` it moves to a temporary file."""
        if isinstance(self._file, io.BytesIO) and self.size + len(data) <= IN_MEMORY:
            self._file.seek(self.size)
            self._file.write(data)
        else:
            self._append_on_disk(data)
        self.size += len(data)

    def _append_on_disk(self, data: bytes) -> None:
        import tempfile  # slow to load, and seldom needed

        with reporting("write a temporary file in", os.environ.get("TMPDIR", "the usual place")):
            if isinstance(self._file, io.BytesIO):
                held, self._file = self._file, tempfile.TemporaryFile()  # noqa: SIM115
                self._file.write(held.getvalue())
            self._file.seek(self.size)
            self._file.write(data)
            self._file.flush()


class _Part(Storage):
    def __init__(self, whole: Storage, start: int, size: int) -> None:
        super().__init__()
        self._whole, self._start, self.size = whole, start, size

    def read(self, offset: int, size: int) -> bytes:
        return self._whole.read(self._start + offset, min(size, self.size - offset))


def stored(pieces: Iterable[bytes]) -> Storage:
    storage = Storage()
    for piece in pieces:
        storage.append(piece)
    return storage


def digest_of(file: Storage) -> bytes:
    import hashlib  # slow to load, which is best done on another core

    digest = hashlib.sha256()
    for piece in file.pieces():
        digest.update(piece)
    return digest.digest()
