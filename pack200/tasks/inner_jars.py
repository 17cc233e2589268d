"""Opens the jars and archives among a jar's entries, so that checks can see inside them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Final, NamedTuple

from pack200.classfile.reader import MAGIC as CLASS_MAGIC
from pack200.errors import ArchiveError, JarError, Pack200Error, inside
from pack200.jar.model import Entry, Jar
from pack200.limits import DEFAULT_LIMITS, Limits
from pack200.system.storage import Storage
from pack200.tasks.loading import Contents
from pack200.wrappers import sniff
from pack200.wrappers.expanding import salvage

INSIDE: Final = "!/"
SAMPLE: Final = 1 << 12  # bytes of a file that tell whether it is an archive


class Part(NamedTuple):
    """A jar at any level."""

    path: str
    """What comes before its entries' names: nothing, or such as `lib/x.jar!/`."""
    entries: list[Entry]


class Holder:
    """Takes jars into memory. The limits bound them all together."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._entries = self._size = 0

    def hold(self, jar: Jar) -> Jar:
        return jar.with_entries([self._counted(entry) for entry in jar.entries])

    def _counted(self, entry: Entry) -> Entry:
        self._entries += 1
        self._size += len(entry.data)
        self._limits.check("entries", self._entries)
        self._limits.check("expanded_size", self._size)
        return entry


class InnerJars:
    """Opens what is inside one jar. The limits bound it and all its levels together."""

    def __init__(self, outer: Jar, limits: Limits) -> None:
        self.limits = limits
        self.damaged: list[tuple[str, Pack200Error]] = []
        """From `parts`: each entry that seemed to hold a jar and could not be opened, and why."""
        self._opened = self._failed = 0
        self._holder = Holder(limits)
        self._outer = self._holder.hold(outer)

    def parts(self) -> list[Part]:
        """The outer jar, and then each jar in it."""
        return list(self._walk("", self._outer, 1))

    def open(self, entry: Entry, depth: int) -> Jar | None:
        """The jar that `entry` holds, in memory, if it holds one. The first level's depth is 1."""
        if entry.name.endswith(".class") and entry.data.startswith(CLASS_MAGIC):
            return None
        start = entry.data[:SAMPLE]
        if not (
            sniff.kind(start) == "zip" or is_archive(start) or sniff.is_jar(Storage(entry.data))
        ):
            return None
        self.limits.check("nested_archives", depth)
        self._opened += 1
        # Work that yields no entry is not counted, so each jar gets a smaller share of it.
        share = self.limits._replace(
            decoded_size=self.limits.decoded_size // self._opened,
            expanded_size=self.limits.expanded_size // (self._failed + 1),
        )
        try:
            return self._holder.hold(Contents(entry.data, share).open_deep().jar)
        except (ArchiveError, JarError):
            self._failed += 1
            raise

    def _walk(self, path: str, outer: Jar, depth: int) -> Iterator[Part]:
        yield Part(path, list(outer.entries))
        for entry in outer.entries:
            try:
                with inside(path + entry.name):
                    jar = self.open(entry, depth)
            except (ArchiveError, JarError) as error:
                self.damaged.append((entry.name, error))
                continue
            if jar is not None:
                yield from self._walk(path + entry.name + INSIDE, jar, depth + 1)


def every_level(jar: Jar, limits: Limits) -> Iterator[Entry]:
    """Each entry as it comes, followed by those inside it, under their whole paths."""
    opener = InnerJars(Jar([]), limits)

    def walk(path: str, entries: Iterable[Entry], depth: int) -> Iterator[Entry]:
        for entry in entries:
            yield entry.replace(name=path + entry.name) if path else entry
            inner = None
            with suppress(ArchiveError, JarError):
                inner = opener.open(entry, depth) if depth <= limits.nested_archives else None
            if inner is not None:
                yield from walk(path + entry.name + INSIDE, inner.entries, depth + 1)

    return walk("", jar.entries, 1)


def is_archive(start: bytes) -> bool:
    """Whether a file that starts with this `SAMPLE` is a Pack200 archive, in any wrapper."""
    if sniff.kind(start) is None:
        return False
    bare, _ = salvage(Storage(start), DEFAULT_LIMITS, SAMPLE)
    return sniff.kind(bare.read(0, SAMPLE)) == "archive"
