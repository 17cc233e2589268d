"""What the caller can choose about an archive."""

# Runs interpreted.

from typing import Final, Literal, NamedTuple

from pack200.errors import OptionError

Context = Literal["class", "field", "method", "code"]

ACTIONS: Final = ("pass", "strip", "error")
VERSIONS: Final = ("150.7", "160.1", "170.1", "171.0")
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
    unknown_attribute: Literal["pass", "strip", "error"] = "pass"
    """For an attribute with no layout: send its class as a file, drop the attribute, or fail."""
    malformed_class: Literal["pass", "error"] = "pass"
    """For a `.class` entry that is no class: send it as a file, or fail."""
    attributes: tuple[AttributeRule, ...] = ()
    """The caller's own layouts and actions, which take precedence over the built-in ones."""
    max_version: str = VERSIONS[-1]
    """The highest archive version to write. A class that needs more travels as a file."""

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
        _choose("unknown attribute", self.unknown_attribute, ACTIONS)
        _choose("malformed class", self.malformed_class, ("pass", "error"))
        _choose("archive version", self.max_version, VERSIONS)
        for rule in self.attributes:
            _choose("attribute context", rule.context, ("class", "field", "method", "code"))


def _choose(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise OptionError(f"{what} must be one of {', '.join(choices)}, not {value!r}")
