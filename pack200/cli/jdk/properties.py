"""Java properties files, and what the packer's properties mean here."""

import re
import time
from collections.abc import Callable, Iterator
from typing import Any, Final, get_args

from pack200.cli.values import parse_deflate_hint
from pack200.errors import OptionError
from pack200.packer.options import AttributeRule, Context, PackOptions

PRIVATE: Final = "com.sun.java.util.jar.pack."
PASS_FILE: Final = "pack.pass.file."

# A key ends at the first separator that is not escaped.
_SETTING: Final = re.compile(r"((?:\\.|[^\\=: \t\f])*)[ \t\f]*[=:]?[ \t\f]*(.*)", re.DOTALL)
_ESCAPE: Final = re.compile(r"\\(u.{0,4}|.)", re.DOTALL)
_CONTROLS: Final = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


def parse_properties(data: bytes) -> dict[str, str]:
    """Read a file as `java.util.Properties.load` does."""
    settings = filter(None, map(_SETTING.fullmatch, _logical_lines(data)))
    return {_unescape(setting[1]): _unescape(setting[2]) for setting in settings}


def _logical_lines(data: bytes) -> Iterator[str]:
    pieces: list[bytes] = []
    for line in [*data.splitlines(), b""]:
        line = line.lstrip(b" \t\f")
        if not pieces and line[:1] in (b"", b"#", b"!"):
            continue
        continued = (len(line) - len(line.rstrip(b"\\"))) % 2
        pieces.append(line[:-1] if continued else line)
        if not continued:
            yield b"".join(pieces).decode("latin-1")
            pieces = []


def _unescape(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        if not escape[1].startswith("u"):
            return _CONTROLS.get(escape[1], escape[1])
        if not re.fullmatch("u[0-9a-fA-F]{4}", escape[1]):
            raise OptionError(f"a properties file has the malformed escape {escape[0]}")
        return chr(int(escape[1][1:], 16))

    units = _ESCAPE.sub(character, text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _is_true(word: str) -> bool:
    return word.lower() == "true"


def _effort(word: str) -> int:
    return min(int(word or 0), 9)


def _segment_limit(word: str) -> int | None:
    limit = int(word or 0)
    return None if limit < 0 else limit


def _modification_time(word: str) -> str | int:
    if word in ("keep", "latest"):
        return word
    return int(time.time()) if word == "now" else int(word) // 1000


# Each property's field of `PackOptions`, and how to read its value.
_FIELDS: Final[dict[str, tuple[str, Callable[[str], Any]]]] = {
    "pack.effort": ("effort", _effort),
    "pack.segment.limit": ("segment_limit", _segment_limit),
    "pack.keep.file.order": ("keep_order", _is_true),
    "pack.deflate.hint": ("deflate_hint", parse_deflate_hint),
    "pack.modification.time": ("modification_time", _modification_time),
    "pack.unknown.attribute": ("unknown_attribute", str),
    PRIVATE + "strip.debug": ("strip_debug", _is_true),
    PRIVATE + "class.format.error": ("malformed_class", str),
}
# The attributes that a property strips when it is true.
_STRIPPED: Final[dict[str, list[tuple[Context, str]]]] = {
    PRIVATE + "strip.exceptions": [("method", "Exceptions")],
    PRIVATE + "strip.compile": [
        (context, name)
        for context in get_args(Context)
        for name in ("Deprecated", "Synthetic")
        if context != "code"
    ],
}
_ATTRIBUTE: Final = re.compile(r"pack\.(class|field|method|code)\.attribute\.(.*)", re.DOTALL)


def pack_options(properties: dict[str, str]) -> tuple[PackOptions, list[str]]:
    """The options that the properties ask for, and the names of those that have no effect."""
    fields: dict[str, Any] = {}
    pass_files, rules, ignored = [], [], []
    for key, value in properties.items():
        if key in _FIELDS:
            field, read = _FIELDS[key]
            try:
                fields[field] = read(value)
            except ValueError:
                raise OptionError(f"{key} cannot be {value!r}") from None
        elif key.startswith(PASS_FILE):
            pass_files.append(value)
        elif key in _STRIPPED:
            rules += [AttributeRule(*pair, "strip") for pair in _STRIPPED[key] if _is_true(value)]
        elif attribute := _ATTRIBUTE.fullmatch(key):
            rules.append(AttributeRule._make([*attribute.groups(), value]))
        elif key == PRIVATE + "package.majver":
            fields["max_version"] = f"{value}.{properties.get(PRIVATE + 'package.minver', 0)}"
        elif key not in (PRIVATE + "package.minver", PRIVATE + "verbose"):
            ignored.append(key)
    options = PackOptions(pass_files=tuple(pass_files), attributes=tuple(rules), **fields)
    options.validate()
    return options, ignored
