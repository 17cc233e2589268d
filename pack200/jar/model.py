"""What a jar holds, apart from how it is stored."""

from collections.abc import Iterable
from typing import Final, final

from mypy_extensions import mypyc_attr

DOS_EPOCH: Final = 315_532_800  # 1980-01-01, the earliest time a plain ZIP header can hold


@final
@mypyc_attr(acyclic=True)
class Entry:
    """One file of a jar. A directory is an empty file whose name ends in `/`.

    `mtime` is seconds since 1970, with ZIP's zoneless times read as UTC. `deflate` says whether
    the jar compresses the entry. `mode` is the Unix mode of an executable or a symlink, else 0.
    """

    def __init__(
        self, name: str, data: bytes, mtime: int = DOS_EPOCH, deflate: bool = True, mode: int = 0
    ) -> None:
        self.name: Final = name
        self.data: Final = data
        self.mtime: Final = mtime
        self.deflate: Final = deflate
        self.mode: Final = mode

    def __repr__(self) -> str:
        return f"<Entry {self.name!r}, {len(self.data)} bytes>"


@final
class Jar:
    """A jar's entries in order, the launcher script before them and the comment after.

    A jar that is being unpacked makes its entries as they are asked for, and only once.
    """

    def __init__(self, entries: Iterable[Entry], prefix: bytes = b"", comment: bytes = b"") -> None:
        self.entries: Final = entries
        self.prefix: Final = prefix
        self.comment: Final = comment
