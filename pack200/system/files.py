"""Reads sources, and says in one line why a file cannot be used.

Any `OSError` becomes a `FileError`, but for `BrokenPipeError`: a reader that left is no failure.
"""

# Runs interpreted.

import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, TypeAlias

from pack200.errors import FileError, OptionError, printable
from pack200.limits import DEFAULT_LIMITS, Limits

Path: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = Path | bytes | bytearray | memoryview | BinaryIO
Target: TypeAlias = Path | BinaryIO

_CHUNK = 1 << 20


def read_source(source: Source, limits: Limits = DEFAULT_LIMITS) -> bytes:
    """All the bytes of a file, a buffer or a binary stream. A stream is left open."""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    with reporting("read", source):
        if not isinstance(source, str | os.PathLike):
            return _read_stream(source, limits)
        with open(checked_path(source), "rb") as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                return _read_stream(file, limits)
            limits.check("expanded_size", status.st_size)
            return file.read()


def display_name(file: Source) -> str:
    """What to call a source or target in a message."""
    name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", None)
    return printable(os.fsdecode(name)) if isinstance(name, str | os.PathLike) else "the stream"


@contextmanager
def reporting(verb: str, file: Source) -> Iterator[None]:
    """Turn an `OSError` into "cannot VERB FILE: cause"."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = error.strerror.lower() if error.strerror else f"{type(error).__name__}: {error}"
        raise FileError(f"cannot {verb} {display_name(file)}: {printable(cause)}") from error


def _read_stream(stream: BinaryIO, limits: Limits) -> bytes:
    check_stream(stream, "read")
    whole = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        limits.check("expanded_size", whole.tell() + len(chunk))
        whole.write(chunk)
    return whole.getvalue()


def check_stream(stream: object, verb: str) -> None:
    if isinstance(stream, io.TextIOBase) or not hasattr(stream, verb):
        raise OptionError(
            f"cannot {verb} a {type(stream).__name__}: give a path or a binary stream"
        )


def checked_path(path: Path) -> Path:
    with suppress(UnicodeEncodeError):
        if b"\0" not in os.fsencode(path):
            return path
    raise FileError(f"{display_name(path)} is not a possible file name")
