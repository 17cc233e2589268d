"""Where bytes go: to a path, whole or not at all; to a stream; or back to the caller."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Any, BinaryIO, Final, cast

from pack200.errors import FileError, OutputExistsError
from pack200.system.files import (
    Path,
    Source,
    Target,
    check_stream,
    checked_path,
    display_name,
    reporting,
)

_MOST_LINKS: Final = 40  # in a row, as in Linux


class Output:
    """One output, refused before the work starts if it could not be written afterwards."""

    data: bytes | None = None
    """What was written, if there is no target."""

    def __init__(self, target: Target | None, source: Source | None, overwrite: bool) -> None:
        if isinstance(target, str | os.PathLike):
            check_output(target, overwrite=overwrite, source=source)
        self.target = target
        self.source = source
        self.overwrite = overwrite

    def fill(self, write: Callable[[BinaryIO], int]) -> int:
        """Let `write` make the whole output, and pass on the size that it returns."""
        if self.target is not None:
            with open_output(self.target, overwrite=self.overwrite, source=self.source) as out:
                return write(out)
        buffer = io.BytesIO()
        size = write(buffer)
        self.data = buffer.getvalue()
        return size


def write_pieces(pieces: Iterable[bytes], out: BinaryIO) -> int:
    """Write each as it comes, and return their size."""
    size = 0
    for piece in pieces:
        write_all(out, piece)
        size += len(piece)
    return size


@contextmanager
def open_output(
    target: Target, *, overwrite: bool = True, source: Source | None = None
) -> Iterator[BinaryIO]:
    """A stream whose bytes reach the path `target` only if the `with` block ends well.

    Refuses to replace `source`, or any file unless `overwrite`. A stream, open descriptor, device
    or FIFO is written directly, and a stream is left open.
    """
    with reporting("write", target):
        if not isinstance(target, str | os.PathLike):
            check_stream(target, "write")
            yield target
            target.flush()
            return
        existing = check_output(target, overwrite=overwrite, source=source)
        if existing is not None and (_descriptor(target) or not stat.S_ISREG(existing.st_mode)):
            with open_directly(target, "wb") as device:
                yield cast(BinaryIO, device)
            return
        path = os.path.realpath(target)  # write through a symlink, as `>` does
        mode = 0o666 if existing is None else 0o600  # private until it has the old one's mode
        with (
            publishing(path, overwrite, target) as temporary,
            open(temporary, "xb", opener=partial(os.open, mode=mode)) as file,
        ):
            yield file
            if existing is not None:
                file.flush()  # a later write would clear the set-ID bits
                _inherit(temporary, file.fileno(), existing)


@contextmanager
def publishing(path: str, overwrite: bool, shown: Path | None = None) -> Iterator[str]:
    """A name beside `path`. What is made there becomes `path` if the `with` block ends well."""
    temporary = os.path.join(os.path.dirname(path), f".pack200-{os.urandom(8).hex()}.tmp")
    try:
        yield temporary
        if overwrite:
            os.replace(temporary, path)
        elif not _publish_new(temporary, path):
            raise already_exists(shown or path)
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def check_output(
    path: Path, *, overwrite: bool = True, source: Source | None = None
) -> os.stat_result | None:
    """Refuse now what `open_output` would refuse after long work. Returns what is at `path`."""
    with reporting("write", path):
        try:
            existing = os.stat(checked_path(path))
        except FileNotFoundError:
            folder = os.path.dirname(os.path.realpath(path))
            if not os.path.basename(path) or not os.path.isdir(folder):
                raise
            if not overwrite and os.path.islink(path):
                raise already_exists(path) from None
            return None
    if stat.S_ISDIR(existing.st_mode):
        raise FileError(f"cannot write {display_name(path)}: it is a directory")
    if stat.S_ISREG(existing.st_mode):
        if source is not None and same_file(source, path):
            raise FileError(f"cannot write {display_name(path)}: it is the input")
        if _descriptor(path):
            return existing
        if not overwrite:
            raise already_exists(path)
        if not os.access(path, os.W_OK):  # renaming over it would succeed
            raise FileError(f"cannot write {display_name(path)}: permission denied")
    return existing


def open_directly(path: Path, mode: str, encoding: str | None = None) -> IO[Any]:
    """As `open`, but a name such as `/dev/stdout` keeps its descriptor's file and position."""
    found = _descriptor(path)
    if found is None:
        return open(path, mode, encoding=encoding)
    folder, number = os.path.split(found)
    if folder == "/dev/fd" or folder.startswith(os.path.realpath("/proc/self") + "/"):
        return open(int(number), mode, encoding=encoding, closefd=False)
    return open(path, mode.replace("w", "a"), encoding=encoding)  # it is another process's


def _descriptor(path: Path) -> str | None:
    """The name in a folder of open descriptors that `path` leads to, if it does."""
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        if name.isdecimal():
            real = os.path.realpath(folder)
            if real.endswith("/fd") and real.startswith(("/dev/fd", "/proc/")):
                return os.path.join(real, name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def _inherit(path: str, descriptor: int, old: os.stat_result) -> None:
    """Give a new file the owner, group and mode of the one that it replaces, as far as we may."""
    mode = stat.S_IMODE(old.st_mode)
    if sys.platform != "win32":
        for owner, group, bit in (old.st_uid, -1, stat.S_ISUID), (-1, old.st_gid, stat.S_ISGID):
            try:
                os.fchown(descriptor, owner, group)
            except OSError:
                mode &= ~bit  # it would now grant our own rights
    with suppress(OSError):  # some file systems have no modes
        os.chmod(descriptor if os.chmod in os.supports_fd else path, mode)


def same_file(source: Source, path: Path) -> bool:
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


def already_exists(path: Path) -> FileError:
    return OutputExistsError(f"{display_name(path)} already exists")
