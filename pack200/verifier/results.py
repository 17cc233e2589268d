"""What verification takes and what it finds, as plain values."""

# Runs interpreted.

from typing import NamedTuple

from pack200.errors import Pack200Error, printable
from pack200.jar.model import Entry
from pack200.values import short_repr


class Input(NamedTuple):
    """The entries of one jar, archive or folder, and what to call it in a failure."""

    name: str
    entries: list[Entry]
    path: str = ""
    """For a jar inside the input, what comes before its entries' names."""


class Unreadable(NamedTuple):
    """An input, or a jar inside one, that got no verdict: it is damaged, or goes past a limit."""

    source: str
    error: Pack200Error


class Failure(NamedTuple):
    """One reason why a JVM would refuse a class. What does not apply is None or empty."""

    class_name: str
    """The internal name, such as `a/b/C`; the entry's name if it holds no readable class."""
    message: str
    """What was expected and what was found, in one printable line."""
    method: str | None = None
    descriptor: str | None = None
    offset: int | None = None
    instruction: str | None = None
    locals: tuple[str, ...] | None = None
    """The types in the local variables, one for each slot."""
    stack: tuple[str, ...] | None = None
    """The types on the operand stack, bottom first, one for each slot."""
    listing: tuple[tuple[int, str], ...] = ()
    """The instructions around `offset`, each with its own offset."""
    entry: str = ""
    """The name of the file in its jar or folder, such as `lib/x.jar!/a/B.class`."""
    source: str = ""
    """The input that the entry came from."""

    def __str__(self) -> str:
        jar, inside, _ = self.entry.rpartition("!/")
        return f"{printable(jar)}{inside}{self.place()}: {self.message}"

    def place(self) -> str:
        """Where the failure is, as one printable line."""
        place = self.class_name
        if self.method is not None:
            place += f".{self.method}{self.descriptor}"
        if self.offset is not None:
            place += f" at offset {self.offset} ({self.instruction})"
        return printable(place)

    def lines(self) -> list[str]:
        """All that is known of it, as a paragraph. Names in it are not yet printable."""
        lines = [self.place(), f"  {self.message}"]
        implied = self.entry == f"{self.class_name}.class" or self.source.endswith(self.entry)
        if origin := ", ".join(filter(None, [self.source, "" if implied else self.entry])):
            lines.append(f"  in:     {origin}")
        if self.locals is not None and self.stack is not None:
            lines.append(f"  locals: [{', '.join(self.locals)}]")
            lines.append(f"  stack:  [{', '.join(self.stack)}]")
        for offset, text in self.listing:
            lines.append(f"  {'>' if offset == self.offset else ' '} {offset:5}: {text}")
        return [*lines, ""]


class Assumption(NamedTuple):
    """Something taken on trust, because it depends on a class that could not be seen."""

    missing_class: str
    claim: str
    needed_by: str
    """The first class whose verdict rests on the claim."""


@short_repr
class Verification(NamedTuple):
    """The verdict on some classes."""

    classes: int
    methods: int
    failures: tuple[Failure, ...]
    assumptions: tuple[Assumption, ...]
    signed: bool = False
    """Whether a jar was signed. If so its digests were checked, but not its certificates."""
    unsigned: tuple[str, ...] = ()
    """Entries of a signed jar that have no digest, such as those added later. They do not fail."""
    unchecked: tuple[str, ...] = ()
    """Entries with a digest in an algorithm that Python lacks, such as MD2. Nor do these."""
    unreadable: tuple[Unreadable, ...] = ()

    @property
    def ok(self) -> bool:
        return not self.failures and not self.unreadable
