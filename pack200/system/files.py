"""Says in one line why a file cannot be used.

Any `OSError` becomes a `FileError`, but for `BrokenPipeError`: a reader that left is no failure.
"""

# Runs interpreted.

import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, Final, TypeAlias

from pack200.errors import FileError, OptionError, printable

Path: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = Path | bytes | bytearray | memoryview | BinaryIO
Target: TypeAlias = Path | BinaryIO

WINDOWS: Final = sys.platform == "win32"


def display_name(file: Source) -> str:
    """What to call a source or target in a message."""
    name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", None)
    return printable(os.fsdecode(name)) if isinstance(name, str | os.PathLike) else "the stream"


def path_of(file: Source | None) -> str:
    """Empty if it is no path."""
    return os.fspath(file) if isinstance(file, str | os.PathLike) else ""


def size_of(path: str) -> int:
    """0 if it cannot be told, which whoever reads the file will report."""
    with suppress(OSError):
        return os.path.getsize(path)
    return 0


@contextmanager
def reporting(verb: str, file: Source) -> Iterator[None]:
    """Turn an `OSError` into "cannot VERB FILE: cause"."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = error.strerror.lower() if error.strerror else f"{type(error).__name__}: {error}"
        # Windows has several words for it, and calls a name such as `*.jar` an invalid argument.
        is_impossible = WINDOWS and error.errno == errno.EINVAL and error.filename is not None
        if error.errno == errno.ENOENT or (is_impossible and verb == "read"):
            cause = "no such file or directory"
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


def is_plain_folder(path: Path) -> bool:
    """Neither a link to one, nor one of Windows's junctions."""
    status = os.lstat(path)
    is_junction = getattr(status, "st_reparse_tag", 0) & 1 << 29  # the tag of a "name surrogate"
    return stat.S_ISDIR(status.st_mode) and not is_junction
