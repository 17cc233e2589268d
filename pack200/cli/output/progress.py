"""A progress bar that appears only on a terminal, and only once the work has proved long."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Final

from pack200.cli.output import Report
from pack200.errors import printable
from pack200.tasks.progress import Progress

PATIENCE: Final = 0.5  # seconds before the bar appears
FRAME: Final = 0.1  # seconds between redraws


@contextmanager
def progress_bar(report: Report, label: str) -> Iterator[Progress | None]:
    """Gives `progress(done, total)` for a task to call, or `None` if nobody is watching."""
    if report.verbosity < 0 or not report.stream.isatty():
        yield None
        return
    with ExitStack() as cleanup:
        draw: Progress | None = None
        due = time.monotonic() + PATIENCE

        def progress(done: int, total: int | None) -> None:
            nonlocal draw, due
            if time.monotonic() >= due:
                draw = draw or cleanup.enter_context(_bar(label))
                draw(done, total)
                due = time.monotonic() + FRAME

        yield progress


@contextmanager
def _bar(label: str) -> Iterator[Progress]:
    import rich.console
    import rich.progress

    drawn = rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.MofNCompleteColumn(),
        console=rich.console.Console(stderr=True, markup=False, emoji=False, highlight=False),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )
    task = drawn.add_task(printable(label), total=None)
    with drawn:
        # Redrawn from here as well, because compiled code can starve rich's own thread.
        yield lambda done, total: drawn.update(task, completed=done, total=total, refresh=True)
