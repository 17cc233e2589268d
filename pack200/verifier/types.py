"""Verification types (JVMS 4.10.1.2), each one integer, and the table that numbers classes.

A long or a double fills two slots: its own type, then HALF. An array type is its element type
plus ARRAY_OF for each dimension, so every type from OBJECT upwards is a class or an array.
"""

from typing import Final, TypeAlias, final

from librt.vecs import append, vec
from mypy_extensions import i64

from pack200.classfile.descriptors import split_method
from pack200.verifier.names import shown

Slots: TypeAlias = "vec[i64]"

# The first seven are also the tags of a stack map's items.
TOP: Final = 0
INT: Final = 1
FLOAT: Final = 2
DOUBLE: Final = 3
LONG: Final = 4
NULL: Final = 5
UNINITIALIZED_THIS: Final = 6
HALF: Final = 7
VOID: Final = 8
# Only in arrays: on the stack, each is an INT.
BOOLEAN: Final = 9
BYTE: Final = 10
CHAR: Final = 11
SHORT: Final = 12
# Only expected, never found.
ANY_REFERENCE: Final = 13  # even an uninitialized one
ANY_ARRAY: Final = 14
BYTE_OR_BOOLEAN_ARRAY: Final = 15

UNINITIALIZED: Final = 0x1_0000  # plus the offset of the `new`
RETURN_ADDRESS: Final = 0x2_0000  # plus the offset of the subroutine

OBJECT: Final = 0x3_0000
STRING: Final = OBJECT + 1
CLASS: Final = OBJECT + 2
THROWABLE: Final = OBJECT + 3
CLONEABLE: Final = OBJECT + 4
SERIALIZABLE: Final = OBJECT + 5
METHOD_TYPE: Final = OBJECT + 6
METHOD_HANDLE: Final = OBJECT + 7
_FIXED_CLASSES: Final = [
    b"java/lang/Object",
    b"java/lang/String",
    b"java/lang/Class",
    b"java/lang/Throwable",
    b"java/lang/Cloneable",
    b"java/io/Serializable",
    b"java/lang/invoke/MethodType",
    b"java/lang/invoke/MethodHandle",
]

_DIMENSION_SHIFT: Final = 40
ARRAY_OF: Final = 1 << _DIMENSION_SHIFT

_PRIMITIVES: Final = {
    b"B": BYTE,
    b"C": CHAR,
    b"D": DOUBLE,
    b"F": FLOAT,
    b"I": INT,
    b"J": LONG,
    b"S": SHORT,
    b"V": VOID,
    b"Z": BOOLEAN,
}
_WORDS: Final = {
    TOP: "top",
    INT: "int",
    FLOAT: "float",
    DOUBLE: "double",
    LONG: "long",
    NULL: "null",
    UNINITIALIZED_THIS: "uninitializedThis",
    HALF: "(second half)",
    VOID: "void",
    BOOLEAN: "boolean",
    BYTE: "byte",
    CHAR: "char",
    SHORT: "short",
    ANY_REFERENCE: "a reference",
    ANY_ARRAY: "an array",
    BYTE_OR_BOOLEAN_ARRAY: "byte[] or boolean[]",
}


def is_wide(type: i64) -> bool:
    return type == LONG or type == DOUBLE


def with_value(slots: Slots, type: i64) -> Slots:
    """Append the one or two slots of a value."""
    slots = append(slots, type)
    return append(slots, HALF) if is_wide(type) else slots


def is_initialized_reference(type: i64) -> bool:
    return type >= OBJECT or type == NULL


def is_new(type: i64) -> bool:
    """Whether this is the result of a `new` whose constructor has not been called."""
    return UNINITIALIZED <= type < RETURN_ADDRESS


def is_uninitialized(type: i64) -> bool:
    return type == UNINITIALIZED_THIS or is_new(type)


def is_return_address(type: i64) -> bool:
    return RETURN_ADDRESS <= type < OBJECT


def dimensions(type: i64) -> i64:
    return type >> _DIMENSION_SHIFT


def element(type: i64) -> i64:
    return type & (ARRAY_OF - 1)


@final
class Signature:
    """What a method or an instruction takes from the stack, and what it leaves there."""

    def __init__(self, parameters: list[int], result: i64) -> None:
        self.parameters: Final = vec[i64](parameters)
        self.result: Final = result
        self.slots: Final[i64] = sum([2 if is_wide(type) else 1 for type in parameters])


@final
class TypeTable:
    """Numbers the classes of one run. Names and descriptors given to it must be legal.

    Where inference merges classes whose common superclass cannot be seen, the result is a
    union: a number that stands for all of them.
    """

    def __init__(self) -> None:
        self._names: Final = list(_FIXED_CLASSES)
        self._numbers: Final = {name: OBJECT + at for at, name in enumerate(_FIXED_CLASSES)}
        self._signatures: Final[dict[bytes, Signature]] = {}
        self._unions: Final[dict[frozenset[int], int]] = {}
        self._alternatives: Final[dict[int, list[int]]] = {}

    def named(self, name: bytes) -> i64:
        """The type that a Class constant names."""
        type = self._numbers.get(name)
        if type is None:
            type = self._parse(name) if name.startswith(b"[") else self._add(name)
            self._numbers[name] = type
        return type

    def name(self, type: i64) -> bytes:
        return self._names[type - OBJECT]

    def signature(self, descriptor: bytes) -> Signature:
        """A field is taken as a method without parameters."""
        signature = self._signatures.get(descriptor)
        if signature is None:
            is_method = descriptor.startswith(b"(")
            parameters, result = split_method(descriptor if is_method else b"()" + descriptor)
            types = [int(self._on_stack(parameter)) for parameter in parameters]
            signature = self._signatures[descriptor] = Signature(types, self._on_stack(result))
        return signature

    def union(self, classes: list[int]) -> i64:
        key = frozenset(classes)
        if key not in self._unions:
            type = self._unions[key] = self._add(b"")
            self._alternatives[type] = sorted(key)
        return self._unions[key]

    def is_union(self, type: i64) -> bool:
        return len(self.name(type)) == 0

    def alternatives(self, type: i64) -> list[int]:
        """The classes of a union, or just the class."""
        return self._alternatives[type] if self.is_union(type) else [type]

    def describe(self, type: i64) -> str:
        if type >= ARRAY_OF:
            return self.describe(element(type)) + "[]" * dimensions(type)
        if type >= OBJECT and self.is_union(type):
            classes = self.alternatives(type)
            first = " or ".join([self.describe(each) for each in classes[:3]])
            return f"({first}{' or ...' if len(classes) > 3 else ''})"
        if type >= OBJECT:
            return shown(self.name(type))
        if type >= RETURN_ADDRESS:
            return f"returnAddress({type - RETURN_ADDRESS})"
        if type >= UNINITIALIZED:
            return f"uninitialized({type - UNINITIALIZED})"
        return _WORDS[type]

    def _add(self, name: bytes) -> int:
        self._names.append(name)
        return OBJECT + len(self._names) - 1

    def _parse(self, descriptor: bytes) -> int:
        base = descriptor.lstrip(b"[")
        type = _PRIMITIVES[base] if len(base) == 1 else int(self.named(base[1:-1]))
        return type + ARRAY_OF * (len(descriptor) - len(base))

    def _on_stack(self, descriptor: bytes) -> i64:
        type = self._parse(descriptor)
        return INT if BOOLEAN <= type <= SHORT else type
