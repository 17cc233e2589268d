"""What a run does to its world, written as numbers so that two runs compare as bytes."""

from typing import Any, Final, final

from librt.strings import BytesWriter, read_i64_be, write_f64_be, write_i64_be
from mypy_extensions import i64, u8

from pack200.interpreter import kinds
from pack200.interpreter.model import Instance

# An item is a tag and eight bytes. An event is a `_WHAT`, then the values that took part.
_WHAT: Final = 0
_WHOLE: Final = 1
_REAL: Final = 2
_NULL: Final = 3
_OBJECT: Final = 4
_ITEM_SIZE: Final = 9

SERIAL: Final = 0xFFFF_FFFF
"""The part of an object's `identity` that tells it from all others in its run."""


@final
class Numbering:
    """Gives equal things in both jars the same number: actions, names and constants."""

    def __init__(self) -> None:
        self._things: Final[list[object]] = [("return address", 0)]  # whose identity is 0
        self._numbers: Final[dict[object, int]] = {}

    def of(self, thing: object) -> i64:
        number = self._numbers.get(thing)
        if number is None:
            number = self._numbers[thing] = len(self._things)
            self._things.append(thing)
        return number

    def of_constant(self, label: object) -> i64:
        """The identity of a constant."""
        return -self.of(label)

    def of_object(self, class_name: str, serial: i64) -> i64:
        """The identity of a run's first, second or later object."""
        return self.of(class_name) << 32 | serial

    def events(self, log: bytes) -> list[list[object]]:
        """Each is a tuple that says what happened, then the values. A real stays as its bytes."""
        events: list[list[object]] = []
        for at in range(0, len(log), _ITEM_SIZE):
            tag, number = log[at], read_i64_be(log, at + 1)
            if tag == _WHAT:
                events.append([self._things[number]])
            elif tag == _REAL:
                events[-1].append(log[at + 1 : at + _ITEM_SIZE])
            elif tag != _OBJECT:
                events[-1].append(None if tag == _NULL else number)
            elif number <= 0:
                events[-1].append(self._things[-number])
            else:
                events[-1].append((self._things[number >> 32], number & SERIAL))
        return events


@final
class Log:
    def __init__(self) -> None:
        self._out: Final = BytesWriter()

    def begin(self, what: i64) -> None:
        self._item(_WHAT, what)

    def whole(self, value: i64) -> None:
        self._item(_WHOLE, value)

    def real(self, value: float) -> None:
        self._out.append(u8(_REAL))
        write_f64_be(self._out, value)

    def reference(self, instance: Instance | None) -> None:
        if instance is None:
            self._item(_NULL, 0)
        else:
            self._item(_OBJECT, instance.identity)

    def value(self, kind: i64, value: Any) -> None:
        if kind == kinds.REFERENCE:
            self.reference(value)
        elif kinds.is_real(kind):
            self.real(value)
        elif kind != kinds.VOID:
            self.whole(value)

    def take(self) -> bytes:
        """All that was written, which leaves the log empty."""
        written = self._out.getvalue()
        self._out.truncate(0)
        return written

    def _item(self, tag: i64, number: i64) -> None:
        self._out.append(u8(tag))
        write_i64_be(self._out, number)
