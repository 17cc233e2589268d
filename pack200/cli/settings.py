"""The packer's options as command lines spell them. Both forms of `pack200` read this table."""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, Final, NamedTuple

from pack200.cli.arguments import parse_deflate_hint, parse_size
from pack200.errors import OptionError
from pack200.format.predefined import CONTEXT_NAMES
from pack200.packer.options import CHOICES

PRIVATE: Final = "com.sun.java.util.jar.pack."
PASS_FILE: Final = "pack.pass.file."


class Setting(NamedTuple):
    """One option. Those with a letter are the JDK's too, where each stands for a property."""

    field: str
    """Of `PackOptions`."""
    name: str
    letter: str
    """For a switch, the letter asks for the opposite of the default."""
    value: str
    """What its value is called, or the choices joined by `|`. A switch has none."""
    purpose: str
    key: str = ""
    """The JDK's property. If it ends in a dot, the option can be repeated."""
    read: Callable[[str], Any] = str
    read_property: Callable[[str], Any] | None = None
    """Where the JDK spells a value differently."""

    @property
    def repeats(self) -> bool:
        return self.key.endswith(".")


def is_true(word: str) -> bool:
    return word.lower() == "true"


def _time(text: str) -> str | int:
    if text in ("keep", "latest"):
        return text
    try:
        if text.lstrip("-").isdigit():
            return int(text)
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise OptionError(f"{text!r} is not keep, latest, a date or a count of seconds") from None
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def _java_time(word: str) -> str | int:
    if word in ("keep", "latest"):
        return word
    return int(time.time()) if word == "now" else int(word) // 1000


# The option that adds to `attributes` in each context, by its name.
ATTRIBUTE_CONTEXTS: Final = {f"{context}-attribute": context for context in CONTEXT_NAMES}

# fmt: off
SETTINGS: Final = (
    Setting("effort", "effort", "E", "N",
            "1 is fastest and 9 smallest; 0 only wraps the jar.",
            "pack.effort", int, lambda word: min(int(word or 0), 9)),
    Setting("segment_limit", "segment-limit", "S", "BYTES",
            "Start a new segment after about this much input; -1 is never.",
            "pack.segment.limit", lambda text: None if text == "-1" else parse_size(text),
            lambda word: None if int(word or 0) < 0 else int(word or 0)),
    Setting("strip_debug", "strip-debug", "G", "",
            "Drop debugging attributes.",
            PRIVATE + "strip.debug", is_true),
    Setting("keep_order", "keep-file-order", "O", "",
            "Without the order, entries are sorted and directories dropped.",
            "pack.keep.file.order", is_true),
    Setting("deflate_hint", "deflate-hint", "H", "keep|true|false",
            "Whether the unpacked jar compresses its entries.",
            "pack.deflate.hint", parse_deflate_hint),
    Setting("modification_time", "modification-time", "m", "TIME",
            "One time for all entries, or the latest of theirs.",
            "pack.modification.time", _time, _java_time),
    Setting("pass_files", "pass-file", "P", "NAME",
            "Send this entry, or all under this directory, unchanged.",
            PASS_FILE),
    Setting("unknown_attribute", "unknown-attribute", "U", "|".join(CHOICES["unknown_attribute"]),
            "Send its class as a file, drop the attribute, or fail.",
            "pack.unknown.attribute"),
    Setting("malformed_class", "malformed-class", "", "|".join(CHOICES["malformed_class"]),
            "Send a .class entry that is no class as a file, or fail.",
            PRIVATE + "class.format.error"),
    *(Setting("attributes", name, letter, "NAME=LAYOUT",
              f"A {context} attribute's layout, or pass, strip or error.",
              f"pack.{context}.attribute.")
      for (name, context), letter in zip(ATTRIBUTE_CONTEXTS.items(), "CFMD", strict=True)),
    Setting("max_version", "max-version", "", "|".join(CHOICES["max_version"]),
            "The highest archive version; a class that needs more travels as a file."),
)
# fmt: on
