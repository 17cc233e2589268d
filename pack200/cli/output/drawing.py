"""Bars and tables. Only this module loads rich, which takes longer than most jobs."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Final

import rich.progress
from rich.console import Console
from rich.table import Table
from rich.text import Text

from pack200.errors import printable

UNBOUNDED: Final = 10_000  # columns: in a log, a row stays on one line


@contextmanager
def bar(label: str) -> Iterator[Callable[[int, int | None], None]]:
    drawn = rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.MofNCompleteColumn(),
        console=_console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )
    task = drawn.add_task(printable(label), total=None)
    with drawn:
        # Redrawn from here as well, because compiled code can starve rich's own thread.
        yield lambda done, total: drawn.update(task, completed=done, total=total, refresh=True)


def show_table(headings: Sequence[str], rows: Sequence[Sequence[tuple[str, str]]]) -> None:
    """Each cell is its text and its style. Figures stand between two columns of words."""
    table = Table(box=None, pad_edge=False, header_style="bold")
    table.add_column(headings[0], overflow="fold")
    for heading in headings[1:-1]:
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column(headings[-1], overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(text), style) for text, style in row))
    terminal = _console()
    if not terminal.is_terminal:
        terminal.width = UNBOUNDED
    with terminal.capture() as drawn:
        terminal.print(table)
    print("\n".join(line.rstrip() for line in drawn.get().splitlines()))


def _console(stderr: bool = False) -> Console:
    """It gives no text a meaning. Names must still be made `printable`."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)
