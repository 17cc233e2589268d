"""What the words of a command line mean: file names, with `-` for a pipe, and values."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import BinaryIO, Final

from pack200.errors import OptionError
from pack200.limits import Limits
from pack200.system.files import WINDOWS

SIZE_SUFFIXES: Final = {"K": 1 << 10, "M": 1 << 20, "G": 1 << 30, "T": 1 << 40}


def source_of(name: str) -> str | BinaryIO:
    return sys.stdin.buffer if name == "-" else name


def target_of(name: str) -> str | BinaryIO:
    if name == "-" and sys.stdout.isatty():
        raise OptionError("will not write binary data to a terminal; name a file, or use a pipe")
    return sys.stdout.buffer if name == "-" else name


def is_folder(name: str) -> bool:
    return name != "-" and os.path.isdir(name)


def expand_wildcards(words: Iterable[str]) -> tuple[str, ...]:
    """Windows's shells leave `*` and `?` to the program. Brackets are common in names, and stay."""
    import glob

    names = []
    for word in words:
        is_pattern = WINDOWS and ("*" in word or "?" in word)
        names += (is_pattern and sorted(glob.glob(word.replace("[", "[[]")))) or [word]
    return tuple(names)


def output_name(source: str, typed: str | None, derive: Callable[[str], str]) -> str:
    """The name that the user typed, or else a derived one. A pipe leads to a pipe."""
    if typed is not None:
        return typed
    return "-" if source == "-" else derive(source)


def output_folder(typed: str | None) -> str | None:
    if typed == "-":
        raise OptionError("a folder cannot be written to standard output")
    return typed


def parse_size(text: str) -> int:
    """A whole number, perhaps followed by K, M, G or T."""
    scale = SIZE_SUFFIXES.get(text[-1:].upper(), 1)
    try:
        return int(text if scale == 1 else text[:-1]) * scale
    except ValueError:
        raise OptionError(f"{text!r} is not a number such as 500, 64K or 2G") from None


def parse_offset(text: str) -> int:
    """Decimal, or hex after `0x`."""
    with suppress(ValueError):
        if (offset := int(text, 16 if text.lower().startswith("0x") else 10)) >= 0:
            return offset
    raise OptionError(f"--offset takes a number such as 7936 or 0x1F00, not {text!r}")


def parse_limits(settings: Iterable[str]) -> Limits:
    """The default limits, changed by each `NAME=NUMBER`."""
    changed = {}
    for setting in settings:
        name, _, number = setting.partition("=")
        name = name.replace("-", "_")
        if name not in Limits._fields:
            raise OptionError(f"no limit is called {name!r}; there are {', '.join(Limits._fields)}")
        changed[name] = parse_size(number)
    limits = Limits(**changed)
    limits.validate()
    return limits


def parse_deflate_hint(word: str) -> bool | None:
    """`keep` is no hint. As in the JDK, any other word but `true` means false."""
    return None if word == "keep" else word.lower() == "true"


def parse_attribute(text: str) -> tuple[str, str]:
    """The two parts of `NAME=LAYOUT`. The layout may be empty."""
    name, equals, layout = text.partition("=")
    if not name or not equals:
        raise OptionError(f"an attribute is given as NAME=LAYOUT, not {text!r}")
    return name, layout
