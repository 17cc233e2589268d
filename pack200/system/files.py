"""Says in one line why a file cannot be used.

Any `OSError` becomes a `FileError`, but for `BrokenPipeError`: a reader that left is no failure.
"""

# Runs interpreted.

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, TypeAlias

from pack200.errors import FileError, OptionError, printable

Path: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = Path | bytes | bytearray | memoryview | BinaryIO
Target: TypeAlias = Path | BinaryIO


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
