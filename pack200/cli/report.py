"""Words for the user. Messages go to standard error; what was asked for, to standard output."""

import os
import sys
from typing import TYPE_CHECKING, Final, TextIO

from pack200.errors import printable

if TYPE_CHECKING:
    from rich.console import Console

RED: Final = "1;31"
YELLOW: Final = "1;33"


class Report:
    """Prints one-line messages, each made safe for a terminal.

    `verbosity` is -1 for `-q`, 0 by default, and one more for each `-v`.
    """

    def __init__(self, verbosity: int = 0, log: TextIO | None = None) -> None:
        self.verbosity = verbosity
        self.log = log

    @property
    def stream(self) -> TextIO:
        # Looked up each time: a progress bar takes over `sys.stderr` while it is drawn.
        return self.log or sys.stderr

    def error(self, text: str) -> None:
        """A failure. Always shown."""
        self._line(self._label("error", RED), text)

    def evidence(self, text: str) -> None:
        """A line that belongs to the failure which follows it. Always shown."""
        self._line("", text)

    def warn(self, text: str) -> None:
        """Something that the user may want to act on."""
        if self.verbosity >= 0:
            self._line(self._label("warning", YELLOW), text)

    def say(self, text: str) -> None:
        """What was done."""
        if self.verbosity >= 0:
            self._line("", text)

    def detail(self, text: str) -> None:
        """Shown with `-v`."""
        if self.verbosity > 0:
            self._line("", text)

    def _label(self, word: str, color: str) -> str:
        return f"\x1b[{color}m{word}:\x1b[0m " if wants_color(self.stream) else f"{word}: "

    def _line(self, label: str, text: str) -> None:
        print(label + printable(text), file=self.stream, flush=True)


def wants_color(stream: TextIO) -> bool:
    """Whether `stream` is a terminal on which the user has not turned colour off."""
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def show(text: str = "") -> None:
    """Print one line of a command's result."""
    print(printable(text))


def show_json(document: object) -> None:
    """Print a command's result as JSON. It is all ASCII, so any name is safe in it."""
    import json

    print(json.dumps(document, indent=2))


def console(stderr: bool = False) -> "Console":
    """A rich console that gives no text a meaning. Names must still be made `printable`."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 class`, `2,048 classes`."""
    return f"1 {noun}" if count == 1 else f"{count:,} {plural or noun + 's'}"


def byte_size(size: int) -> str:
    """`812 B`, `40.2 kB`, `3.1 MB`."""
    for unit, scale in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= scale:
            return f"{size / scale:.1f} {unit}"
    return f"{size} B"
