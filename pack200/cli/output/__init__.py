"""Words for the user. Messages go to standard error; what was asked for, to standard output."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final, TextIO

import pack200
from pack200 import ints
from pack200.errors import (
    FileError,
    OptionError,
    OutputExistsError,
    Pack200Error,
    VerifyError,
    printable,
)

RED: Final = "1;31"
GREEN: Final = "32"
YELLOW: Final = "1;33"
CYAN: Final = "36"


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

    def failure(self, error: Pack200Error) -> None:
        """Say why a command, or one of its files, failed. Always shown."""
        for failure in error.failures if isinstance(error, VerifyError) else ():
            for line in failure.lines():
                self._line("", line)
        cure = "; use --force to replace it" if isinstance(error, OutputExistsError) else ""
        self.error(f"{error}{cure}")

    def error(self, text: str) -> None:
        """Always shown."""
        self._line(self._label("error", RED), text)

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
        return colored(f"{word}:", color, self.stream) + " "

    def _line(self, label: str, text: str) -> None:
        print(label + printable(text), file=self.stream, flush=True)


def colored(text: str, color: str, stream: TextIO) -> str:
    """In colour, if `stream` is a terminal on which the user has not turned that off."""
    if stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        return f"\x1b[{color}m{text}\x1b[0m"
    return text


def show(text: str = "") -> None:
    """Print one line of a command's result."""
    print(printable(text))


def show_json(document: object) -> None:
    """Print a command's result as JSON. It is all ASCII, so any name is safe in it."""
    import json

    print(json.dumps(document, indent=2))


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 class`, `2,048 classes`."""
    return f"1 {noun}" if count == 1 else f"{count:,} {plural or noun + 's'}"


def byte_size(size: int) -> str:
    """`812 B`, `40.2 kB`, `3.1 MB`."""
    for unit, scale in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= scale:
            return f"{size / scale:.1f} {unit}"
    return f"{size} B"


def label(name: str, pipe: str = "standard input") -> str:
    """What to call a file in a message."""
    return pipe if name == "-" else name


def about(source: str, error: Pack200Error) -> Pack200Error:
    """The error, with the input's name in its message unless that names a file or an option."""
    if not isinstance(error, FileError | OptionError):
        error.args = (f"{printable(label(source))}: {error}",)
    return error


@contextmanager
def working_on(source: str) -> Iterator[None]:
    """Errors inside are about this input."""
    try:
        yield
    except Pack200Error as error:
        about(source, error)
        raise


def version_line(program: str = "pack200") -> str:
    """The version, and whether the codec was compiled when it was installed."""
    return f"{program} {pack200.__version__} ({'compiled' if is_compiled() else 'interpreted'})"


def is_compiled() -> bool:
    return not ints.__file__.endswith(".py")
