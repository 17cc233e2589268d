"""Writes files under one folder, and nowhere else, whatever their names.

A name becomes parts that each mean one plain file. No link is followed below the folder, and every
name is claimed from the file system, so it does not matter which names that takes to be the same.
"""

import os
import re
import stat
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Final

from pack200.errors import FileError
from pack200.system.files import (
    WINDOWS,
    Path,
    Source,
    checked_path,
    display_name,
    is_plain_folder,
    reporting,
)
from pack200.system.output import already_exists, publishing, same_file

_NO_TEXT: Final = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff]")
_NOT_ON_WINDOWS: Final = re.compile(r'[<>:"|?*]|[. ]$')
_DEVICE: Final = re.compile(
    r"(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[0-9\xb9\xb2\xb3]) *(\.|$)", re.IGNORECASE
)


def safe_parts(name: str, windows: bool) -> list[str]:
    """The folders and the file that an entry's name stands for. There may be none."""
    parts = _NO_TEXT.sub("_", name.replace("\\", "/") if windows else name).split("/")
    parts = [part for part in parts if part not in ("", ".", "..")]
    if windows:
        parts = [_NOT_ON_WINDOWS.sub("_", part) for part in parts]
        parts = ["_" + part if _DEVICE.match(part) else part for part in parts]
    return parts


class Tree:
    """The folder `root`, which is made when first needed. The file `source` is never replaced."""

    def __init__(self, root: Path, overwrite: bool, source: Source) -> None:
        self._root = os.fspath(checked_path(root))
        self._overwrite = overwrite
        self._source = source
        self._last: tuple[Sequence[str], str] | None = None  # no folder is ever replaced
        self._made: dict[str, int | None] = {}  # the folders that are ours, and their times
        self._spellings: dict[str, str] = {}  # each file's first path, by its path without case
        if os.path.lexists(self._root) and not os.path.isdir(self._root):
            raise FileError(f"cannot write into {display_name(root)}: it is not a folder")

    def folder(self, parts: Sequence[str], mtime: int) -> None:
        path = self._enter(parts)
        if path in self._made:
            self._made[path] = mtime

    def file(self, parts: Sequence[str], data: bytes, mtime: int, mode: int) -> None:
        """A `mode` of 0 is the usual one. Where a link cannot be made, a file holds its text."""
        path = self._claim(parts)
        is_link = stat.S_ISLNK(mode)
        if is_link and not WINDOWS and self._link(path, data):
            _set_time(path, mtime)
            return
        has_mode = mode and not is_link and not WINDOWS  # where a read-only file cannot be replaced
        opener = partial(os.open, mode=mode & 0o777 if has_mode else 0o666)
        with reporting("write", path), publishing(path, self._overwrite) as temporary:
            with open(temporary, "xb", opener=opener) as file:
                file.write(data)
            _set_time(temporary, mtime)

    def finish(self) -> None:
        """Writing in a folder changes its time, so that is set last."""
        for path, mtime in self._made.items():
            if mtime is not None:
                _set_time(path, mtime)

    def _enter(self, parts: Sequence[str]) -> str:
        if self._last is None:
            with reporting("write", self._root):
                os.makedirs(self._root or os.curdir, exist_ok=True)
        elif self._last[0] == parts:
            return self._last[1]
        path = self._root
        for part in parts:
            path = _joined(path, part)
            with reporting("write", path):
                if not os.path.lexists(path):
                    os.mkdir(path)
                    self._made[path] = None
                elif not is_plain_folder(path):
                    what = "a link" if os.path.islink(path) or os.path.isdir(path) else "a file"
                    raise FileError(f"cannot write into {display_name(path)}: it is {what}")
        self._last = parts, path
        return path

    def _claim(self, parts: Sequence[str]) -> str:
        path = _joined(self._enter(parts[:-1]), parts[-1])
        first = self._spellings.setdefault(path.casefold(), path)
        if os.path.lexists(path):
            if is_plain_folder(path):
                raise FileError(f"cannot write {display_name(path)}: it is a directory")
            if same_file(self._source, path):
                raise FileError(f"cannot write {display_name(path)}: it is the input")
            if first != path and same_file(first, path):  # obfuscators make a.class and A.class
                clash = f"this file system takes it for {display_name(first)}"
                raise FileError(f"cannot write {display_name(path)}: {clash}")
            if not self._overwrite:
                raise already_exists(path)
        return path

    def _link(self, path: str, text: bytes) -> bool:
        with suppress(OSError, ValueError):
            if not self._overwrite:
                os.symlink(text, path)
                return True
            with publishing(path, overwrite=True) as temporary:
                os.symlink(text, temporary)
            return True
        return False


def _joined(folder: str, part: str) -> str:
    return os.fspath(checked_path(os.path.join(folder, part)))


def _set_time(path: str, mtime: int) -> None:
    with suppress(OSError, OverflowError):  # not every file system holds every time
        os.utime(path, (mtime, mtime), follow_symlinks=WINDOWS)
