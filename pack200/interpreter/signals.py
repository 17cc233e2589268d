"""The ways in which execution leaves its normal course."""

# Runs interpreted.

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from mypy_extensions import mypyc_attr

from pack200.errors import LimitError, printable
from pack200.interpreter.model import Instance
from pack200.interpreter.text import brief

_HOST_FRAMES = 8192  # 256 callbacks from the library, and then as many superclasses to load


class Fault(Exception):
    """Asks the machine to make a Java exception of the named class, and to throw it."""

    def __init__(self, class_name: str, message: str | None = None) -> None:
        self.class_name = class_name
        self.message = message

    def __str__(self) -> str:
        return printable(f"{self.class_name.replace('/', '.')}: {brief(self.message or '')}")


class Thrown(Exception):
    """A Java exception on its way to a handler."""

    def __init__(self, throwable: Instance) -> None:
        self.throwable = throwable


class Exit(Exception):
    """The program called `System.exit`."""

    def __init__(self, status: int) -> None:
        self.status = status


@mypyc_attr(native_class=False)  # see `Pack200Error`
class BudgetSpent(LimitError):
    """The steps or the heap ran out. Java code cannot catch this."""


def allow_interrupt() -> None:
    """Compiled code notices Ctrl-C only when it calls an interpreted function, such as this."""


@contextmanager
def room_to_recurse() -> Iterator[None]:
    """Our own bounds must come before Python's, or compiled and interpreted runs would differ."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _HOST_FRAMES)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
