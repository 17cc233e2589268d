"""Lines up two sequences, and shows the places where they part."""

# Runs interpreted.

from collections.abc import Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice
from typing import Final, NamedTuple

from pack200.errors import printable

CONTEXT: Final = 2  # unchanged lines on each side of a change
MOST_LINES: Final = 12  # of each side of a change
WIDTH: Final = 400
_MOST_TO_ALIGN: Final = 2000  # aligning is quadratic: a longer stretch counts as one change


class Stretch(NamedTuple):
    """Items that are the same in both sequences, or that take each other's place."""

    same: bool
    old: slice
    new: slice


def align(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[Stretch]:
    head = common_length(old, new)
    tail = common_length(reversed(old[head:]), reversed(new[head:]))
    old_end, new_end = len(old) - tail, len(new) - tail
    yield Stretch(True, slice(0, head), slice(0, head))
    if max(old_end, new_end) - head > _MOST_TO_ALIGN:
        yield Stretch(False, slice(head, old_end), slice(head, new_end))
    else:
        matcher = SequenceMatcher(None, old[head:old_end], new[head:new_end])
        for tag, a, b, c, d in matcher.get_opcodes():
            yield Stretch(tag == "equal", slice(head + a, head + b), slice(head + c, head + d))
    yield Stretch(True, slice(old_end, len(old)), slice(new_end, len(new)))


def common_length(old: Iterable[object], new: Iterable[object]) -> int:
    """How many items are the same at the start."""
    length = 0
    for before, after in zip(old, new, strict=False):
        if before != after:
            break
        length += 1
    return length


def around(change: slice) -> tuple[slice, slice]:
    """The context before and after a change."""
    before = slice(max(0, change.start - CONTEXT), change.start)
    return before, slice(change.stop, change.stop + CONTEXT)


def hunk(
    before: Iterable[str], removed: Iterable[str], added: Iterable[str], after: Iterable[str]
) -> tuple[str, ...]:
    """Printable lines that start with a space, `-` or `+`."""
    old, new = _first_lines(removed), _first_lines(added)
    # Long lines are cut so that the place where the first two differ is still seen.
    focus = common_length(old[0], new[0]) if old and new else 0
    return (
        *(f"  {clip(line)}" for line in before),
        *(f"- {clip(line, focus if n == 0 else 0)}" for n, line in enumerate(old)),
        *(f"+ {clip(line, focus if n == 0 else 0)}" for n, line in enumerate(new)),
        *(f"  {clip(line)}" for line in after),
    )


def clip(text: str, focus: int = 0) -> str:
    start = focus - WIDTH // 2 if focus >= WIDTH else 0
    end = start + WIDTH
    return "..." * (start > 0) + printable(text[start:end]) + "..." * (end < len(text))


def _first_lines(lines: Iterable[str]) -> list[str]:
    first = list(islice(lines, MOST_LINES + 1))
    return first if len(first) <= MOST_LINES else [*first[:MOST_LINES], "..."]
