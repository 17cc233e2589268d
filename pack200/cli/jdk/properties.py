"""Java properties files, and what the packer's properties mean here."""

import codecs
import re
from collections.abc import Iterator
from typing import Any, Final

from pack200.cli.settings import PASS_FILE, PRIVATE, SETTINGS, is_true
from pack200.errors import OptionError
from pack200.format.predefined import CODE, CONTEXT_NAMES, Context
from pack200.packer.options import AttributeRule, PackOptions

# A key ends at the first separator that is not escaped.
_SETTING: Final = re.compile(r"((?:\\.|[^\\=: \t\f])*)[ \t\f]*[=:]?[ \t\f]*(.*)", re.DOTALL)
_ESCAPE: Final = re.compile(r"\\(u.{0,4}|.)", re.DOTALL)
_MARKS: Final = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTROLS: Final = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


def parse_properties(data: bytes) -> dict[str, str]:
    """Read a file as `java.util.Properties.load` does, or as its byte-order mark says."""
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), "latin-1")
    settings = filter(
        None, map(_SETTING.fullmatch, _logical_lines(data.decode(encoding, "replace")))
    )
    return {_unescape(setting[1]): _unescape(setting[2]) for setting in settings}


def _logical_lines(text: str) -> Iterator[str]:
    pieces: list[str] = []
    for line in [*re.split("\r\n?|\n", text), ""]:
        line = line.lstrip(" \t\f")
        if not pieces and line[:1] in ("", "#", "!"):
            continue
        continued = (len(line) - len(line.rstrip("\\"))) % 2
        pieces.append(line[:-1] if continued else line)
        if not continued:
            yield "".join(pieces)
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


_SINGLE: Final = {each.key: each for each in SETTINGS if each.key and not each.repeats}
# The attributes that a property strips when it is true.
_STRIPPED: Final[dict[str, list[tuple[Context, str]]]] = {
    PRIVATE + "strip.exceptions": [("method", "Exceptions")],
    PRIVATE + "strip.compile": [
        (context, name) for context in CONTEXT_NAMES[:CODE] for name in ("Deprecated", "Synthetic")
    ],
}
_ATTRIBUTE: Final = re.compile(rf"pack\.({'|'.join(CONTEXT_NAMES)})\.attribute\.(.*)", re.DOTALL)


def pack_options(properties: dict[str, str]) -> tuple[PackOptions, list[str]]:
    """The options that the properties ask for, and the names of those that have no effect."""
    fields: dict[str, Any] = {}
    pass_files, rules, ignored = [], [], []
    for key, value in properties.items():
        if key in _SINGLE:
            setting = _SINGLE[key]
            try:
                fields[setting.field] = (setting.read_property or setting.read)(value)
            except ValueError:
                raise OptionError(f"{key} cannot be {value!r}") from None
        elif key.startswith(PASS_FILE):
            pass_files.append(value)
        elif key in _STRIPPED:
            rules += [AttributeRule(*pair, "strip") for pair in _STRIPPED[key] if is_true(value)]
        elif attribute := _ATTRIBUTE.fullmatch(key):
            rules.append(AttributeRule._make([*attribute.groups(), value]))
        elif key == PRIVATE + "package.majver":
            fields["max_version"] = f"{value}.{properties.get(PRIVATE + 'package.minver', 0)}"
        elif key not in (PRIVATE + "package.minver", PRIVATE + "verbose"):
            ignored.append(key)
    options = PackOptions(pass_files=tuple(pass_files), attributes=tuple(rules), **fields)
    options.validate()
    return options, ignored
