"""The memory that holds the local variables and operand stacks of all frames."""

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pack200.classfile import opcodes as op
from pack200.errors import ClassFormatError
from pack200.interpreter import kinds
from pack200.interpreter.arithmetic import narrow, real_to_whole, to_float, whole_to_real
from pack200.interpreter.model import Instance
from pack200.interpreter.signals import Fault

CAPACITY: Final = 1 << 18


@final
class Slots:
    """Each slot has three lanes, so that numbers stay unboxed. A value's kind says which counts.

    A long or a double lies in the first of its two slots.
    """

    def __init__(self) -> None:
        self.wholes: Final = vec[i64]([0] * CAPACITY)
        self.reals: Final = vec[float]([0.0] * CAPACITY)
        self.references: Final = vec[Instance | None]([None] * CAPACITY)

    def get(self, slot: i64, kind: i64) -> Any:
        """The value as a variable of this kind would hold it."""
        if kind == kinds.REFERENCE:
            return self.references[slot]
        if kinds.is_real(kind):
            return self.reals[slot]
        return narrow(kind, self.wholes[slot])

    def put(self, slot: i64, kind: i64, value: Any) -> None:
        if kind == kinds.REFERENCE:
            self.references[slot] = value
        elif kinds.is_real(kind):
            self.reals[slot] = value
        elif kind != kinds.VOID:
            self.wholes[slot] = value

    def get_all(self, slot: i64, value_kinds: bytes) -> list[Any]:
        values = []
        for kind in value_kinds:
            values.append(self.get(slot, kind))
            slot += kinds.width(kind)
        return values

    def put_all(self, slot: i64, value_kinds: bytes, values: list[Any]) -> None:
        for at in range(len(value_kinds)):
            self.put(slot, value_kinds[at], values[at])
            slot += kinds.width(value_kinds[at])

    def instance(self, slot: i64) -> Instance:
        """The reference in `slot`, which must not be null."""
        instance = self.references[slot]
        if instance is None:
            raise Fault("java/lang/NullPointerException")
        return instance

    def release_from(self, top: i64) -> None:
        """Drop the references that finished calls have left behind."""
        for slot in range(top, CAPACITY):
            self.references[slot] = None

    def move(self, source: i64, target: i64, kind: i64) -> None:
        if kind == kinds.REFERENCE:
            self.references[target] = self.references[source]
        elif kinds.is_real(kind):
            self.reals[target] = self.reals[source]
        else:
            self.wholes[target] = narrow(kind, self.wholes[source])

    def duplicate(self, slot: i64, span: i64, count: i64) -> None:
        """Insert a copy of the top `count` of `span` slots below them all."""
        for at in range(slot + span - 1, slot - 1, -1):
            self._copy(at, at + count)
        if span > count:
            for at in range(slot, slot + count):
                self._copy(at + span, at)

    def _copy(self, source: i64, target: i64) -> None:
        self.wholes[target] = self.wholes[source]
        self.reals[target] = self.reals[source]
        self.references[target] = self.references[source]

    def convert(self, slot: i64, opcode: i64, kind: i64) -> None:
        if op.F2I <= opcode <= op.D2F:
            if kind == kinds.FLOAT:
                self.reals[slot] = to_float(self.reals[slot])
            elif kind != kinds.DOUBLE:
                self.wholes[slot] = real_to_whole(kind, self.reals[slot])
        elif kinds.is_real(kind):
            self.reals[slot] = whole_to_real(kind, self.wholes[slot])
        else:
            self.wholes[slot] = narrow(kind, self.wholes[slot])

    def array(self, slot: i64, kind: i64) -> Instance:
        """The array in `slot`, which must hold this kind and have the index in the next slot."""
        array = self.instance(slot)
        actual = array.cls.element_kind
        if actual != kind and (actual != kinds.BOOLEAN or kind != kinds.BYTE):
            raise wrong_type()
        index = self.wholes[slot + 1]
        if index < 0 or index >= len(array.values):
            message = f"Index {index} out of bounds for length {len(array.values)}"
            raise Fault("java/lang/ArrayIndexOutOfBoundsException", message)
        return array


def wrong_type() -> ClassFormatError:
    """For code that a verifier would have refused."""
    return ClassFormatError("an instruction is given an object of the wrong type")
