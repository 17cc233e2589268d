"""What a jar holds, apart from how it is stored."""

from collections.abc import Iterable, Iterator
from typing import Final, final

from mypy_extensions import mypyc_attr

from pack200.jar.directory import Member
from pack200.jar.zip_time import DOS_EPOCH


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
        self.member: Member | None = None
        """Its raw headers and its place, if it was read from a zip. No part of its value."""

    def replace(
        self,
        *,
        name: str | None = None,
        data: bytes | None = None,
        mtime: int | None = None,
        deflate: bool | None = None,
        mode: int | None = None,
    ) -> "Entry":
        """A copy with other values."""
        return Entry(
            self.name if name is None else name,
            self.data if data is None else data,
            self.mtime if mtime is None else mtime,
            self.deflate if deflate is None else deflate,
            self.mode if mode is None else mode,
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entry) and self._value() == other._value()

    def __hash__(self) -> int:
        return hash(self._value())

    def __reduce__(self) -> tuple[object, ...]:
        return Entry, self._value()

    def __repr__(self) -> str:
        return f"<Entry {self.name!r}, {len(self.data)} bytes>"

    def _value(self) -> tuple[str, bytes, int, bool, int]:
        return self.name, self.data, self.mtime, self.deflate, self.mode


@final
class Jar:
    """A jar's entries in order, the launcher script before them and the comment after."""

    def __init__(self, entries: Iterable[Entry], prefix: bytes = b"", comment: bytes = b"") -> None:
        self.prefix: Final = prefix
        self.comment: Final = comment
        self._entries: Final = entries
        self._spent = False

    @property
    def entries(self) -> Iterator[Entry]:
        """One pass. A jar whose entries are made as they are asked for has only one: see `held`."""
        if self._spent:
            raise RuntimeError("the entries of this jar have been read already")
        entries = iter(self._entries)
        self._spent = entries is self._entries
        return entries

    def held(self) -> "Jar":
        """The same jar in memory, for any number of passes."""
        return self.with_entries(list(self.entries))

    def with_entries(self, entries: Iterable[Entry]) -> "Jar":
        return Jar(entries, self.prefix, self.comment)
