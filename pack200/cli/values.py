"""Option values that the subcommands and the JDK-style command lines spell alike."""

from collections.abc import Iterable
from typing import Final

from pack200.errors import OptionError
from pack200.limits import Limits

SIZE_SUFFIXES: Final = {"K": 1 << 10, "M": 1 << 20, "G": 1 << 30, "T": 1 << 40}


def parse_size(text: str) -> int:
    """A whole number, perhaps followed by K, M, G or T."""
    scale = SIZE_SUFFIXES.get(text[-1:].upper(), 1)
    try:
        return int(text if scale == 1 else text[:-1]) * scale
    except ValueError:
        raise OptionError(f"{text!r} is not a number such as 500, 64K or 2G") from None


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
