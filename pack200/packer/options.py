"""What the caller can choose about an archive."""

# Runs interpreted.

from collections.abc import Sequence
from typing import Final, Literal, NamedTuple, get_args

from pack200.errors import OptionError
from pack200.format.header import VERSION_NAMES
from pack200.format.predefined import CONTEXT_NAMES, Context
from pack200.values import several

Action = Literal["pass", "strip", "error"]
MalformedAction = Literal["pass", "error"]

ACTIONS: Final[tuple[str, ...]] = get_args(Action)
# The values of each field that takes one of a few words.
CHOICES: Final[dict[str, tuple[str, ...]]] = {
    "unknown_attribute": ACTIONS,
    "malformed_class": get_args(MalformedAction),
    "max_version": tuple(VERSION_NAMES.values()),
}
TIMES: Final = range(-11_644_473_600, 253_402_300_800)  # the years 1601 to 9999
DEBUG_ATTRIBUTES: Final[tuple[tuple[Context, str], ...]] = (
    ("class", "SourceFile"),
    ("class", "SourceDebugExtension"),
    ("code", "LineNumberTable"),
    ("code", "LocalVariableTable"),
    ("code", "LocalVariableTypeTable"),
)


class AttributeRule(NamedTuple):
    """How to send an attribute: `layout` is a layout string, or `pass`, `strip` or `error`."""

    context: Context
    name: str
    layout: str


class PackOptions(NamedTuple):
    """The defaults keep everything that the jar holds."""

    effort: int = 5
    """1 is fastest and 9 smallest; 0 does not pack, and wraps the jar as it is."""
    segment_limit: int | None = None
    """Start a new segment when the input would pass this many bytes."""
    strip_debug: bool = False
    """Drop the `DEBUG_ATTRIBUTES`."""
    keep_order: bool = True
    """If false, sort the entries and drop directories."""
    deflate_hint: bool | None = None
    """Whether unpackers should compress every entry or none; `None` keeps each entry's own."""
    modification_time: Literal["keep", "latest"] | int = "keep"
    """Give all entries the newest time, or this one in seconds since 1970."""
    pass_files: tuple[str, ...] = ()
    """Entries, or directories of them, to send as plain files."""
    unknown_attribute: Action = "pass"
    """For an attribute with no layout: send its class as a file, drop the attribute, or fail."""
    malformed_class: MalformedAction = "pass"
    """For a `.class` entry that is no class: send it as a file, or fail."""
    attributes: tuple[AttributeRule, ...] = ()
    """The caller's own layouts and actions, which take precedence over the built-in ones."""
    max_version: str = CHOICES["max_version"][-1]
    """The highest archive version to write. A class that needs more travels as a file."""
    exact: bool = True
    """Add the recipe that gives the jar back byte for byte, unless an option changes the jar."""
    deep: bool = False
    """Also pack the jars inside, and signed classes, into an archive that only we can unpack."""

    @property
    def is_exact(self) -> bool:
        """Whether the very bytes are to come back."""
        actions = [self.unknown_attribute, *(rule.layout for rule in self.attributes)]
        strips = self.strip_debug or "strip" in actions
        restamps = self.deflate_hint is not None or self.modification_time != "keep"
        return self.exact and self.keep_order and not strips and not restamps

    def unmatched(self, names: Sequence[str]) -> tuple[str, ...]:
        """The `pass_files` that name none of these entries, nor a directory of them."""
        folders = ((wanted, wanted.rstrip("/") + "/") for wanted in self.pass_files)
        return tuple(
            wanted
            for wanted, folder in folders
            if not any((name + "/").startswith(folder) for name in names)
        )

    def validated(self) -> "PackOptions":
        """With tuples where the caller gave lists or single values."""
        names = several(self.pass_files)
        if not all(isinstance(name, str) for name in names):
            raise OptionError("pass_files takes the names of entries, as text")
        try:
            rules = tuple(map(AttributeRule._make, several(self.attributes)))
        except TypeError:
            raise OptionError("attributes takes AttributeRule(context, name, layout)") from None
        options = self._replace(pass_files=names, attributes=rules)
        options.validate()
        return options

    def validate(self) -> None:
        """Refuse settings that cannot be honoured."""
        if not 0 <= self.effort <= 9:
            raise OptionError(f"effort must be from 0 to 9, not {self.effort}")
        if self.segment_limit is not None and not 0 <= self.segment_limit < 1 << 63:
            raise OptionError(f"the segment limit cannot be {self.segment_limit}")
        if not isinstance(self.modification_time, int):
            _choose("modification time", self.modification_time, ("keep", "latest"))
        elif self.modification_time not in TIMES:
            raise OptionError("the modification time must be in the years 1601 to 9999")
        for field, choices in CHOICES.items():
            _choose(field.replace("_", " "), getattr(self, field), choices)
        for rule in self.attributes:
            _choose("attribute context", rule.context, CONTEXT_NAMES)
        if self.deep and not self.is_exact:
            raise OptionError("a deep archive is always exact, so no option may change the content")
        if self.deep and self.effort == 0:
            raise OptionError("a deep archive needs an effort of at least 1")


def _choose(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise OptionError(f"{what} must be one of {', '.join(choices)}, not {value!r}")
