"""The kinds of value, each named by the first letter of its descriptor."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from pack200.classfile.descriptors import MAX_PARAMETER_SLOTS, split_method, type_end
from pack200.classfile.mutf8 import decode, encode
from pack200.errors import ClassFormatError, printable

BYTE: Final = 66  # B
CHAR: Final = 67  # C
DOUBLE: Final = 68  # D
FLOAT: Final = 70  # F
INT: Final = 73  # I
LONG: Final = 74  # J
REFERENCE: Final = 76  # L, which stands for arrays too
SHORT: Final = 83  # S
VOID: Final = 86  # V
BOOLEAN: Final = 90  # Z


def kind_of(descriptor: str) -> i64:
    letter: i64 = ord(descriptor[0])
    return REFERENCE if letter == ord("[") else letter


def width(kind: i64) -> i64:
    """The slots that a value fills."""
    return 2 if kind == LONG or kind == DOUBLE else 1


def is_real(kind: i64) -> bool:
    return kind == DOUBLE or kind == FLOAT


def widened(kind: i64) -> i64:
    """The kind that a value has on the operand stack."""
    return INT if kind == BOOLEAN or kind == BYTE or kind == CHAR or kind == SHORT else kind


def default_value(kind: i64) -> object:
    if kind == REFERENCE:
        return None
    if is_real(kind):
        return 0.0
    return 0


def class_name_of(descriptor: str) -> str:
    """The name of a reference type's class. An array's name is its descriptor."""
    return descriptor[1:-1] if descriptor.startswith("L") else descriptor


def array_name(class_name: str) -> str:
    return "[" + class_name if class_name.startswith("[") else f"[L{class_name};"


@final
@mypyc_attr(acyclic=True)
class Signature:
    """A parsed descriptor. A field's reads like that of a method without parameters."""

    def __init__(self, descriptor: str) -> None:
        raw = encode(descriptor)
        is_method = descriptor.startswith("(")
        parameters: list[bytes] = []
        result = raw
        if is_method:
            parameters, result = split_method(raw)
        if len(parameters) > MAX_PARAMETER_SLOTS or not (is_method or type_end(raw, 0) == len(raw)):
            raise ClassFormatError(f"malformed descriptor '{printable(descriptor)}'")
        self.descriptor: Final = descriptor
        self.is_method: Final = is_method
        self.parameters: Final = [decode(parameter) for parameter in parameters]
        self.result: Final = decode(result)
        self.parameter_kinds: Final = bytes([kind_of(parameter) for parameter in self.parameters])
        self.receiver_and_kinds: Final = b"L" + self.parameter_kinds
        self.result_kind: Final = kind_of(self.result)
