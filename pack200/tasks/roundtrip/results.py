"""What a round trip takes and what it finds, as plain values."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pack200.errors import printable
from pack200.packer.options import PackOptions
from pack200.packer.refusal import PassedClass
from pack200.values import short_repr


class TripOptions(NamedTuple):
    """What to do with each jar."""

    effort: int = PackOptions().effort
    """The packer's."""
    execute: bool = True
    """Run differential execution, the slowest of the checks."""
    seed: int = 0
    """Chooses the arguments, and the answers to outside calls, in differential execution."""
    reference: str | None = None
    """A stock `unpack200` to compare with."""
    deep: bool = False
    """Make a deep archive, of a jar or a tar."""


class Problem(NamedTuple):
    """One reason why a jar does not pass. All text is printable."""

    check: str
    """`pack`, `bytes`, `unpack`, `compare`, `verify`, `execute`, `signature`, `second trip`,
    `reference`, or `worker` for a jar that took too long or ended its process."""
    message: str
    lines: tuple[str, ...] = ()


@short_repr
@dataclass
class Trip:
    """What became of one jar. A figure is `None` if the trip did not get that far."""

    jar: str
    problems: list[Problem] = field(default_factory=list)
    jar_size: int | None = None
    archive_size: int | None = None
    classes_packed: int | None = None
    classes_passed: list[PassedClass] = field(default_factory=list)
    """The classes that travelled as plain files."""
    classes_verified: int | None = None
    already_failing: list[str] = field(default_factory=list)
    """The first failure of each class that the verifier refused before the trip too."""
    instructions: int | None = None
    instructions_covered: int | None = None
    inconclusive: list[str] = field(default_factory=list)
    """The methods and classes of which execution can say nothing, each with the reason."""
    signature: str | None = None
    """`unsigned`, `valid`, `broken`, `already broken`, or `unchecked` if the signed bytes were kept
    but some digest is in an unknown algorithm. Certificates are not checked."""
    seconds: float = 0.0

    @property
    def ok(self) -> bool:
        return not self.problems

    @property
    def coverage(self) -> float | None:
        """The share of instructions that differential execution covered, from 0 to 1."""
        return (self.instructions_covered or 0) / self.instructions if self.instructions else None

    def explanation(self) -> list[str]:
        """The problems, as printable lines."""
        return [
            line
            for check, message, lines in self.problems
            for line in (f"{check}: {message}", *(f"  {line}" for line in lines))
        ]


@short_repr
class Roundtrip(NamedTuple):
    """What `roundtrip` found. In a test: `assert result.ok, str(result)`."""

    trips: list[Trip]
    """One for each jar, in the order given."""

    @property
    def ok(self) -> bool:
        return all(trip.ok for trip in self.trips)

    def __str__(self) -> str:
        failed = [trip for trip in self.trips if not trip.ok]
        lines = [f"{len(self.trips) - len(failed)} passed, {len(failed)} failed"]
        for trip in failed:
            lines += [printable(trip.jar), *(f"  {line}" for line in trip.explanation())]
        return "\n".join(lines)
