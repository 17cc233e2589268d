"""The run coding, which sends the parts of a sequence in different ways."""

from typing import Final, final

from mypy_extensions import i64

from pack200.coding.scheme import Scheme, Source
from pack200.errors import ArchiveError
from pack200.ints import Ints

NAMED_PARTS: Final = 4


@final
class Run(Scheme):
    """`counts[n]` values in `heads[n]` for each n, then the rest in `tail`.

    The format nests each run in the one before. Kept flat, a long chain needs no recursion.
    """

    def __init__(self, counts: list[int], heads: list[Scheme], tail: Scheme) -> None:
        self.counts: Final = counts
        self.heads: Final = heads
        self.tail: Final = tail

    def name(self) -> str:
        shown = zip(self.counts, self.heads[:NAMED_PARTS], strict=False)
        names = [f"{count} x {head.name()}" for count, head in shown]
        if len(self.heads) > NAMED_PARTS:
            names.append(f"{len(self.heads) - NAMED_PARTS} more")
        return f"run({', '.join(names)}, {self.tail.name()})"

    def read(self, source: Source, values: Ints, start: i64, stop: i64) -> None:
        if sum(self.counts) >= stop - start:
            raise ArchiveError("a run coding is longer than its band")
        self.tail.read(source, values, self.read_heads(source, values, start), stop)

    def read_heads(self, source: Source, values: Ints, start: i64) -> i64:
        """Read the counted parts, and tell where the tail starts."""
        for part, head in enumerate(self.heads):
            count: i64 = self.counts[part]
            head.read(source, values, start, start + count)
            start += count
        return start

    def encode(self, values: Ints) -> list[bytes]:
        pieces = []
        start: i64 = 0
        for part, head in enumerate(self.heads):
            count: i64 = self.counts[part]
            pieces += head.encode(values[start : start + count])
            start += count
        return pieces + self.tail.encode(values[start:])
