"""Reads sources whole, and writes files so that they appear whole or not at all.

Any `OSError` becomes a `FileError`, but for `BrokenPipeError`: a reader that left is no failure.
"""

# Runs interpreted.

import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, TypeAlias

from pack200.errors import FileError, OptionError, OutputExistsError, printable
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
        with open(_checked(source), "rb") as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                return _read_stream(file, limits)
            limits.check("expanded_size", status.st_size)
            return file.read()


@contextmanager
def open_output(
    target: Target, *, overwrite: bool = True, source: Source | None = None
) -> Iterator[BinaryIO]:
    """A stream whose bytes reach the path `target` only if the `with` block ends well.

    Refuses to replace `source`, or any file unless `overwrite`. A stream, device or FIFO is written
    directly, and a stream is left open.
    """
    with reporting("write", target):
        if not isinstance(target, str | os.PathLike):
            _check_stream(target, "write")
            yield target
            target.flush()
            return
        existing = check_output(target, overwrite=overwrite, source=source)
        if existing is not None and not stat.S_ISREG(existing.st_mode):
            with open(target, "wb") as device:
                yield device
            return
        path = os.path.realpath(target)  # write through a symlink, as `>` does
        temporary = os.path.join(os.path.dirname(path), f".pack200-{os.urandom(8).hex()}.tmp")
        try:
            with open(temporary, "xb") as file:
                if existing is not None:
                    with suppress(OSError):  # some file systems have no modes
                        os.chmod(temporary, existing.st_mode & 0o777)
                yield file
            if overwrite:
                os.replace(temporary, path)
            elif not _publish_new(temporary, path):
                raise _exists(target)
        finally:
            with suppress(OSError):
                os.unlink(temporary)


def check_output(
    path: Path, *, overwrite: bool = True, source: Source | None = None
) -> os.stat_result | None:
    """Refuse now what `open_output` would refuse after long work. Returns what is at `path`."""
    with reporting("write", path):
        try:
            existing = os.stat(_checked(path))
        except FileNotFoundError:
            folder = os.path.dirname(os.path.realpath(path))
            if not os.path.basename(path) or not os.path.isdir(folder):
                raise
            if not overwrite and os.path.islink(path):
                raise _exists(path) from None
            return None
    if stat.S_ISDIR(existing.st_mode):
        raise FileError(f"cannot write {display_name(path)}: it is a directory")
    if stat.S_ISREG(existing.st_mode):
        if source is not None and _same_file(source, path):
            raise FileError(f"cannot write {display_name(path)}: it is the input")
        if not overwrite:
            raise _exists(path)
        if not os.access(path, os.W_OK):  # renaming over it would succeed
            raise FileError(f"cannot write {display_name(path)}: permission denied")
    return existing


def _same_file(source: Source, path: Path) -> bool:
    """Whether `path` is the file that `source` names or reads, by whatever link."""
    if isinstance(source, bytes | bytearray | memoryview):
        return False
    try:
        named = source if isinstance(source, str | os.PathLike) else source.fileno()
        return os.path.samestat(os.stat(named), os.stat(path))
    except (OSError, ValueError, AttributeError):  # no such file, or a stream that is none
        return False


def write_all(out: BinaryIO, data: bytes | bytearray) -> None:
    """Write every byte, though an unbuffered stream may take fewer at a time."""
    if not isinstance(out, io.RawIOBase):
        out.write(data)
        return
    rest = memoryview(data)
    while rest:
        taken = out.write(rest)
        if not taken:
            raise FileError(f"cannot write {display_name(out)}: it takes no more bytes")
        rest = rest[taken:]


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
    _check_stream(stream, "read")
    whole = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        limits.check("expanded_size", whole.tell() + len(chunk))
        whole.write(chunk)
    return whole.getvalue()


def _check_stream(stream: object, verb: str) -> None:
    if isinstance(stream, io.TextIOBase) or not hasattr(stream, verb):
        raise OptionError(
            f"cannot {verb} a {type(stream).__name__}: give a path or a binary stream"
        )


def _publish_new(temporary: str, path: str) -> bool:
    """Give the file its name unless that is taken, in one step that no other writer can split."""
    try:
        os.link(temporary, path)
    except FileExistsError:
        return False
    except OSError:  # no hard links on this file system: claim the name, then fill it
        try:
            open(path, "xb").close()
        except FileExistsError:
            return False
        os.replace(temporary, path)
    return True


def _checked(path: Path) -> Path:
    with suppress(UnicodeEncodeError):
        if b"\0" not in os.fsencode(path):
            return path
    raise FileError(f"{display_name(path)} is not a possible file name")


def _exists(path: Path) -> FileError:
    return OutputExistsError(f"{display_name(path)} already exists")
