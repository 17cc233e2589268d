"""Finds the files in a tar, and where their bytes are."""

# Runs interpreted.

import re
import tarfile
from collections.abc import Iterator
from typing import Final, NamedTuple

from pack200.jar import zip_format as z
from pack200.jar.model import Entry
from pack200.limits import Limits
from pack200.system.storage import Storage

BLOCK: Final = tarfile.BLOCKSIZE
_LONGEST_EXTENSION: Final = 1 << 20
_LAST_TIME: Final = 1 << 39
_LONG_NAMES: Final = {tarfile.GNUTYPE_LONGNAME: "path", tarfile.GNUTYPE_LONGLINK: "linkpath"}
_PAX_NAME: Final = re.compile(rb"^\d+ (path|linkpath)=(.*)$", re.MULTILINE)


class TarMember(NamedTuple):
    """Its header is the block before `data_at`, and zeros pad its data to `end`."""

    info: tarfile.TarInfo
    data_at: int
    end: int

    def content(self, file: Storage) -> Storage:
        return file.part(self.data_at, self.info.size)

    def entry(self) -> Entry:
        """Without its data."""
        info = self.info
        name = info.name.rstrip("/") + "/" if info.isdir() else info.name
        return Entry(name, b"", min(max(int(info.mtime), 0), _LAST_TIME))


def is_tar(file: Storage) -> bool:
    return _header(file, 0) is not None


def members(file: Storage, limits: Limits) -> list[TarMember]:
    """Up to the first that is not whole and regular."""
    found: list[TarMember] = []
    names: dict[str, str] = {}  # what extended headers say of the next member
    at = 0
    while (info := _header(file, at)) is not None:
        if info.isdir() or info.issym() or info.islnk():
            info.size = 0
        data_at, at = at + BLOCK, at + BLOCK + info.size + -info.size % BLOCK
        if at > file.size or any(file.read(data_at + info.size, at - data_at - info.size)):
            break
        if info.type in (tarfile.XHDTYPE, *_LONG_NAMES) and info.size <= _LONGEST_EXTENSION:
            names |= _names(info.type, file.read(data_at, info.size))
            continue
        info.name, info.linkname = (
            names.pop("path", info.name),
            names.pop("linkpath", info.linkname),
        )
        found.append(TarMember(info, data_at, at))
        limits.check("entries", len(found))
    return found


def entries(file: Storage, limits: Limits) -> Iterator[Entry]:
    """Its files, folders and links, as a jar would hold them."""
    files: dict[str, TarMember] = {}
    size = 0
    for member in members(file, limits):
        info = member.info
        if info.isreg():
            files[info.name] = member
        if info.isreg() or (info.islnk() and info.linkname in files):
            source = member if info.isreg() else files[info.linkname]
            data = file.read(source.data_at, source.info.size)
        elif info.issym() or info.isdir():
            data = info.linkname.encode() if info.issym() else b""
        else:
            continue
        size += len(data)
        limits.check("expanded_size", size)
        mode = (z.SYMLINK if info.issym() else z.REGULAR) | info.mode & 0o7777
        mode = 0 if info.isdir() else z.kept_mode(mode)
        yield member.entry().replace(data=data, deflate=False, mode=mode)


def _header(file: Storage, at: int) -> tarfile.TarInfo | None:
    try:
        info = tarfile.TarInfo.frombuf(file.read(at, BLOCK), "utf-8", "replace")
    except tarfile.HeaderError:
        return None
    return info if info.size >= 0 else None


def _names(kind: bytes, data: bytes) -> dict[str, str]:
    if kind in _LONG_NAMES:
        return {_LONG_NAMES[kind]: data.rstrip(b"\0").decode(errors="replace")}
    return {key.decode(): name.decode(errors="replace") for key, name in _PAX_NAME.findall(data)}
