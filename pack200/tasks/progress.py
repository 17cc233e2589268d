"""How a task tells its caller how far it has come."""

from collections.abc import Callable, Iterator

from pack200.jar.model import Entry, Jar

Progress = Callable[[int, int | None], None]
"""Called with how much is done, and the total if that is known."""


def watched(jar: Jar, total: int, progress: Progress | None) -> Jar:
    """The same jar, which reports each pass through its `total` entries.

    This is interpreted code between one entry and the next, so it is also where Ctrl-C is noticed.
    """

    class Entries:
        def __iter__(self) -> Iterator[Entry]:
            for done, entry in enumerate(jar.entries, 1):
                yield entry
                if progress:
                    progress(done, total)

    return Jar(Entries(), jar.prefix, jar.comment)
