"""The one family of errors. Each message is a single line that names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class Pack200Error(Exception):
    """Anything this package refuses or fails to do. A field that does not apply is `None`.

    A subclass in a compiled module must not be native. mypyc would put its dictionary where this
    class has its weak references, and the garbage collector would crash on it.
    """

    def __init__(
        self,
        *args: object,
        offset: int | None = None,
        entry: str | None = None,
        limit: str | None = None,
    ) -> None:
        super().__init__(*args)  # pickling keeps these, and then restores the fields
        self.offset = offset
        """The place that the message gives, in bytes."""
        self.entry = entry
        """The entry at fault, such as `lib/x.jar!/a/B.class`."""
        self.limit = limit
        """The name of the limit that was passed."""


class ArchiveError(Pack200Error):
    """The input is not a Pack200 archive, or it or its wrapper is damaged."""


class JarError(Pack200Error):
    """The input is not a JAR that can be read, or the entries do not fit in one."""


class ClassFormatError(Pack200Error):
    """A class file is malformed."""


class VerifyError(Pack200Error):
    """A class that was to be verified failed."""

    failures: tuple[Any, ...] = ()
    """Each `Failure`; the message gives only the first."""


class LimitError(Pack200Error):
    """The input goes past one of the `Limits`."""


class ExecutionError(Pack200Error):
    """A program cannot be run: it has no `main`, or needs what the interpreter lacks."""


class FileError(Pack200Error):
    """A file cannot be read or written."""


class OutputExistsError(FileError):
    """The output file exists, and the caller did not allow replacing it."""


class OptionError(Pack200Error):
    """The caller asked for something that makes no sense."""


class WorkerError(Pack200Error):
    """A job in a worker process crashed, or ran out of time."""


def printable(text: str) -> str:
    """Escape all that a terminal would not show as text. For any name that comes from input."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


@contextmanager
def inside(name: str) -> Iterator[None]:
    """Errors in this block are about the entry `name` of the input."""
    try:
        yield
    except Pack200Error as error:
        error.args = (f"in {printable(name)}: {error}",)
        error.entry = name if error.entry is None else f"{name}!/{error.entry}"
        raise
