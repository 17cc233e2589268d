"""How a task tells its caller how far it has come."""

from collections.abc import Callable, Iterable, Iterator

from pack200.jar.model import Entry

Progress = Callable[[int, int | None], None]
"""Called with how much is done, and the total if that is known."""


def watched(entries: Iterable[Entry], total: int | None, tell: Progress | None) -> Iterator[Entry]:
    """Interpreted code between one entry and the next, so also where Ctrl-C is noticed."""
    for done, entry in enumerate(entries, 1):
        yield entry
        if tell:
            tell(done, total)
