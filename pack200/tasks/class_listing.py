"""One class, found by any of its names, as lines of text."""

from collections.abc import Iterable, Iterator

from pack200.compare.explain import listing
from pack200.errors import JarError, inside, printable
from pack200.jar.model import Entry
from pack200.limits import Limits

_SUFFIX = ".class"


class ClassListing:
    """Iterating gives the lines, which are made only then, as they can dwarf the class."""

    def __init__(self, entry: Entry, limits: Limits) -> None:
        self.entry = entry.name
        with inside(entry.name):
            self._lines = listing(entry.data, limits)

    def __iter__(self) -> Iterator[str]:
        return map(printable, self._lines())

    def __str__(self) -> str:
        return "\n".join(self)

    def __repr__(self) -> str:
        return f"<ClassListing of {self.entry!r}>"


def find_class(entries: Iterable[Entry], name: str) -> Entry:
    """The entry of that name or, failing that, the only one whose name ends so."""
    wanted = _dotted(name)
    near: list[str] = []
    found = None
    for entry in entries:
        if entry.name == name:
            return entry
        if entry.name.endswith(_SUFFIX):
            if _dotted(entry.name) == wanted:
                return entry
            if _dotted(entry.name).endswith("." + wanted):
                near.append(entry.name)
                found = entry
    if found is None:
        raise JarError(f"it holds no class called {printable(name)}")
    if len(near) > 1:
        both = printable(f"{name} could be {near[0]} or {near[1]}")
        raise JarError(both + (f", or {len(near) - 2:,} more" if near[2:] else ""))
    return found


def _dotted(name: str) -> str:
    return name.removesuffix(_SUFFIX).replace("/", ".")
