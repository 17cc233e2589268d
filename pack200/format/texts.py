"""The Utf8 pool's bands, and signatures as a form with classes cut out (segment.md, section 2)."""

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64

from pack200.classfile.mutf8 import put_unit
from pack200.coding.bhsd import CHAR3, DELTA5, UNSIGNED5
from pack200.format.band import Band, Wire
from pack200.format.budget import Budget
from pack200.ints import IntList

# Anything longer than this many bytes cannot stand in a class file.
MAX_TEXT: Final = 0xFFFF


@final
class TextBands:
    """Each text is sent as the UTF-16 units it shares with the one before, and a suffix."""

    def __init__(self, wire: Wire, count: i64) -> None:
        self.prefix: Final = wire.band("cp_Utf8_prefix", DELTA5, max(0, count - 2))
        self.suffix: Final = wire.band("cp_Utf8_suffix", UNSIGNED5, max(0, count - 1))
        self.chars: Final = wire.band("cp_Utf8_chars", CHAR3, self.suffix.total())
        self.big_suffix: Final = wire.band("cp_Utf8_big_suffix", DELTA5, self.suffix.count(0))
        self._big_wire: Final = wire.reserve()
        self._big_chars: Final = [
            self._big_wire.band("cp_Utf8_big_chars", DELTA5, self.big_suffix.at(at))
            for at in range(self.big_suffix.size)
            if self.big_suffix.at(at)
        ]

    def decode(self, budget: Budget) -> list[bytes]:
        """The pool's texts in modified UTF-8, from the empty one at index 0."""
        budget.spend_text(self.prefix.total() + self.chars.size + self.big_suffix.total())
        big_chars = iter(self._big_chars)
        texts = [b""]
        text = BytesWriter()
        units: i64 = 0
        for index in range(self.suffix.size):
            shared = self.prefix.take() if index else i64(0)
            if shared > units:
                raise self.prefix.fault("shares more than the text before has")
            text.truncate(shared if units == len(text) else _size_of_units(texts[-1], shared))
            chars = self.chars
            count = self.suffix.take()
            if count == 0:
                count = self.big_suffix.take()
                chars = next(big_chars) if count else chars
            for _nth in range(count):
                put_unit(text, chars.take() & 0xFFFF)
            units = shared + count
            if len(text) > units:
                budget.spend_text(len(text) - units)
            texts.append(text.getvalue())
        return texts

    def encode(self, texts: list[bytes]) -> None:
        """The inverse of `decode`, for texts that are all different."""
        for index in range(1, len(texts)):
            text = texts[index]
            at = _shared_size(texts[index - 1], text)
            if index > 1:
                self.prefix.put(_count_units(text, at))
            before = self.chars.size
            _put_units(self.chars, text, at)
            self.suffix.put(self.chars.size - before)


def _is_continuation(byte: i64) -> bool:
    return byte & 0xC0 == 0x80


def _size_of_units(text: bytes, units: i64) -> i64:
    at: i64 = 0
    for _nth in range(units):
        lead: i64 = text[at]
        at += 1 if lead < 0x80 else 2 if lead < 0xE0 else 3
    return at


def _count_units(text: bytes, size: i64) -> i64:
    units = size
    for at in range(size):
        if _is_continuation(text[at]):
            units -= 1
    return units


def _shared_size(before: bytes, text: bytes) -> i64:
    """The bytes of whole units that the two start with, leaving `text` a suffix."""
    limit: i64 = min(len(before), len(text) - 1)
    at: i64 = 0
    while at < limit and before[at] == text[at]:
        at += 1
    while _is_continuation(text[at]):
        at -= 1
    return at


def _put_units(chars: Band, text: bytes, at: i64) -> None:
    size: i64 = len(text)
    while at < size:
        unit: i64 = text[at]
        at += 1
        if unit >= 0x80:
            unit &= 0x1F
            while at < size and _is_continuation(text[at]):
                unit = unit << 6 | text[at] & 0x3F
                at += 1
        chars.put(unit)


def cut_signature(signature: bytes) -> tuple[bytes, list[bytes]]:
    """The form, and the class name that followed each of its letters `L`."""
    form = BytesWriter()
    classes = []
    size: i64 = len(signature)
    at: i64 = 0
    while at < size:
        letter = signature[at]
        form.append(letter)
        at += 1
        if letter == ord("L"):
            start = at
            while at < size and signature[at] != ord(";") and signature[at] != ord("<"):
                at += 1
            classes.append(signature[start:at])
    return form.getvalue(), classes


def spell_signature(form: bytes, names: IntList, texts: list[bytes]) -> bytes:
    """The inverse of `cut_signature`, with the class names given as indexes into `texts`."""
    signature = BytesWriter()
    used: i64 = 0
    for at in range(i64(len(form))):
        letter = form[at]
        signature.append(letter)
        if letter == ord("L"):
            signature.write(texts[names.at(used)])
            used += 1
    return signature.getvalue()
