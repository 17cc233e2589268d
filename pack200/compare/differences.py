"""What a comparison finds."""

# Runs interpreted.

from typing import Final, NamedTuple

from pack200.errors import printable
from pack200.values import short_repr

# What a comparison can be told to overlook. The other kinds are `entry`, `class` and `resource`.
IGNORABLE: Final = ("order", "time", "mode", "comment", "launcher")


class Difference(NamedTuple):
    """One place where two jars differ."""

    kind: str
    """`entry` (only one jar has it), `class`, `resource`, or one of `IGNORABLE`."""
    entry: str
    """The entry's name; empty for what belongs to the jar as a whole."""
    where: str
    """The place within a class, or a few words on what differs."""
    lines: tuple[str, ...] = ()
    """Printable lines: `-` marks the first jar's, and `+` the second's."""

    @property
    def heading(self) -> str:
        """The entry and the place, as one printable line."""
        return printable(": ".join(filter(None, [self.entry, self.where])))


@short_repr
class Comparison(NamedTuple):
    """The outcome of comparing two jars."""

    entries: int
    """Entries that both have."""
    classes: int
    """The class files among those."""
    differences: list[Difference]

    @property
    def same(self) -> bool:
        return not self.differences
