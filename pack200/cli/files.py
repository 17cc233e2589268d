"""File names as users type them: `-` for a pipe, and an output that may be left out."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

from pack200.errors import FileError, OptionError, OutputExistsError, Pack200Error, printable


def source_of(name: str) -> str | BinaryIO:
    return sys.stdin.buffer if name == "-" else name


def target_of(name: str) -> str | BinaryIO:
    if name == "-" and sys.stdout.isatty():
        raise OptionError("will not write binary data to a terminal; name a file, or use a pipe")
    return sys.stdout.buffer if name == "-" else name


def is_folder(name: str) -> bool:
    return name != "-" and os.path.isdir(name)


def output_name(source: str, typed: str | None, derive: Callable[[str], str]) -> str:
    """The name that the user typed, or else a derived one. A pipe leads to a pipe."""
    if typed is not None:
        return typed
    return "-" if source == "-" else derive(source)


def output_folder(typed: str | None) -> str | None:
    if typed == "-":
        raise OptionError("a folder cannot be written to standard output")
    return typed


def label(name: str, pipe: str = "standard input") -> str:
    """What to call a file in a message."""
    return pipe if name == "-" else name


def explain(source: str, error: Pack200Error) -> str:
    """An error's message, with the input's name if it lacks one, and the cure if there is one."""
    if isinstance(error, OutputExistsError):
        return f"{error}; use --force to replace it"
    if isinstance(error, FileError | OptionError):
        return str(error)
    return f"{printable(label(source))}: {error}"


@contextmanager
def working_on(source: str) -> Iterator[None]:
    """Errors inside are about this input."""
    try:
        yield
    except Pack200Error as error:
        error.args = (explain(source, error),)
        raise
