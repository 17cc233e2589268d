"""The static methods of Character, by the Unicode tables that Python carries."""

import string
import unicodedata
from collections.abc import Callable

from pack200.interpreter.resolution import lacking
from pack200.interpreter.text import from_units, to_units
from pack200.javalib.faults import require

DIGITS = string.digits + string.ascii_lowercase
WHITESPACE = (
    "\t\n\v\f\r\x1c\x1d\x1e\x1f \u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006"
    "\u2008\u2009\u200a\u2028\u2029\u205f\u3000"
)
_FULL_WIDTH = 0xFEE0  # how far the full-width letters lie above ASCII's


def code_point_at(units: str, at: int) -> int:
    return ord(from_units(units[at : at + 2])[0])


def width(code_point: int) -> int:
    return 2 if code_point > 0xFFFF else 1


def _char(point: int) -> str:
    """What is no code point behaves as an unassigned one."""
    return chr(point) if 0 <= point <= 0x10FFFF else "\uffff"


def _upper(point: int) -> int:
    # Where the full mapping has several characters, the title case may still have just one.
    char = _char(point)
    changed = char.upper() if len(char.upper()) == 1 else char.title()
    return ord(changed) if len(changed) == 1 and changed != char else point


def _lower(point: int) -> int:
    char = _char(point)
    return point if char.lower() == char else ord(char.lower()[0])


def fold(char: str) -> int:
    """What a character counts as when case is ignored."""
    return _lower(_upper(ord(char)))


def digit(point: int, radix: int) -> int:
    char = _char(point - _FULL_WIDTH if 0xFF21 <= point <= 0xFF5A else point)
    value = DIGITS.find(char.lower()) if char.isascii() else unicodedata.decimal(char, -1)
    return value if value < radix and 2 <= radix <= 36 else -1


def _numeric_value(point: int) -> int:
    if unicodedata.name(_char(point), "").startswith("CJK UNIFIED"):
        return -1
    value = unicodedata.numeric(_char(point), digit(point, 36))
    return int(value) if value == int(value) and value < 1 << 31 else -2


def _is_alphabetic(char: str) -> bool:
    category = unicodedata.category(char)
    if category in ("Mn", "Mc", "So"):  # some are, by a property that Python does not carry
        raise lacking(f"Character.isAlphabetic for U+{ord(char):04X}")
    return char.isalpha() or category == "Nl"


def code_point_text(point: int) -> str:
    require(0 <= point <= 0x10FFFF, f"Not a valid Unicode code point: 0x{point % 2**32:X}")
    return to_units(chr(point))


_TESTS: dict[str, Callable[[str], bool]] = {
    "isAlphabetic": _is_alphabetic,
    "isDigit": str.isdecimal,
    "isHighSurrogate": lambda char: "\ud800" <= char <= "\udbff",
    "isISOControl": lambda char: unicodedata.category(char) == "Cc",
    "isLetter": str.isalpha,
    "isLetterOrDigit": lambda char: char.isalpha() or char.isdecimal(),
    "isLowSurrogate": lambda char: "\udc00" <= char <= "\udfff",
    "isLowerCase": str.islower,
    "isSpaceChar": lambda char: unicodedata.category(char).startswith("Z"),
    "isSurrogate": lambda char: "\ud800" <= char <= "\udfff",
    "isUpperCase": str.isupper,
    "isWhitespace": lambda char: char in WHITESPACE,
}

STATICS: dict[str, Callable[..., object]] = {
    **{
        f"{name}(char|int)": lambda point, test=test: test(_char(point))
        for name, test in _TESTS.items()
    },
    "charCount(int)": width,
    "digit(char|int, int)": digit,
    "forDigit(int, int)": lambda value, radix: (
        ord(DIGITS[value]) if 0 <= value < radix and 2 <= radix <= 36 else 0
    ),
    "getNumericValue(char|int)": _numeric_value,
    "toChars(int)": lambda vm, point: vm.array("[C", [*map(ord, code_point_text(point))]),
    "toLowerCase(char|int)": _lower,
    "toString(int)": code_point_text,
    "toUpperCase(char|int)": _upper,
}
