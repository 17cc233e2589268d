"""Which texts are legal names and descriptors (JVMS 4.2, 4.3 and 4.4.7)."""

import re
import unicodedata
from typing import Final, final

from mypy_extensions import i64

from pack200.classfile.mutf8 import decode, display, is_canonical
from pack200.errors import ClassFormatError, printable

INIT: Final = b"<init>"
CLINIT: Final = b"<clinit>"

# The roles that a text can play.
CLASS_NAME: Final = 0
FIELD_NAME: Final = 1
METHOD_NAME: Final = 2
FIELD_DESCRIPTOR: Final = 3
METHOD_DESCRIPTOR: Final = 4
_ROLES: Final = ["class name", "field name", "method name", "field descriptor", "method descriptor"]

_LONGEST_SHOWN: Final = 300
_ANY_SPELLING: Final = rb"(?:[\x01-\x7f]|(?:[\xc0-\xdf]|[\xe0-\xef][\x80-\xbf])[\x80-\xbf])*"
_LETTERS: Final = {"Lu", "Ll", "Lt", "Lm", "Lo", "Nl", "Sc", "Pc"}
_MARKS_AND_DIGITS: Final = {"Nd", "Mn", "Mc", "Cf", "Cc"}


def shown(text: bytes) -> str:
    """A name for a message."""
    ending = "..." if len(text) > _LONGEST_SHOWN else ""
    return printable(display(text[:_LONGEST_SHOWN])) + ending


def is_utf8(text: bytes, major: i64) -> bool:
    """Up to version 47, a character may be spelled with more bytes than it needs."""
    return is_canonical(text) or (major <= 47 and re.fullmatch(_ANY_SPELLING, text) is not None)


@final
class Grammar:
    """The rules for names. Before version 49, each had to be a Java identifier."""

    def __init__(self, identifiers_only: bool) -> None:
        if identifiers_only:
            class_name = rb"(?!\d)(?:[\w$]|/(?!/))+"
            field = method = rb"(?!\d)[\w$]+"
        else:
            field, method = rb"[^.;\[/]+", rb"[^.;\[/<>]+"
            class_name = field + rb"(?:/" + field + rb")*"
        element = rb"(?:[BCDFIJSZ]|L" + class_name + rb";)"
        field_type = rb"\[{0,255}" + element
        patterns = [
            class_name + rb"(?<!/)|\[{1,255}" + element,
            field,
            method + rb"|<init>|<clinit>",
            field_type,
            rb"\((?:" + field_type + rb")*\)(?:V|" + field_type + rb")",
        ]
        self._identifiers_only: Final = identifiers_only
        self._patterns: Final = [re.compile(pattern) for pattern in patterns]
        self._verdicts: Final[list[dict[bytes, bool]]] = [{} for _ in patterns]

    def check(self, text: bytes, role: i64) -> None:
        verdicts = self._verdicts[role]
        is_legal = verdicts.get(text)
        if is_legal is None:
            spelling = _ascii_likeness(text) if self._identifiers_only else text
            is_legal = verdicts[text] = self._patterns[role].fullmatch(spelling) is not None
        if not is_legal:
            raise ClassFormatError(f"illegal {_ROLES[role]} '{shown(text)}'")


def _ascii_likeness(text: bytes) -> bytes:
    """Swap each character beyond ASCII for one that may stand in the same places of a name."""
    if text.isascii():
        return text
    likeness = bytearray()
    for char in decode(text):
        category = unicodedata.category(char)
        if "\0" < char < "\x80":
            likeness += char.encode()
        elif category in _LETTERS:
            likeness += b"a"
        else:
            likeness += b"0" if category in _MARKS_AND_DIGITS else b"!"
    return bytes(likeness)
