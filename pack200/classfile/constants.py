"""A class file's constant pool (JVMS 4.4), read lazily. Text stays modified UTF-8 `bytes`."""

from typing import Final, final

from librt.strings import read_i32_be, read_i64_be, read_u16_be
from mypy_extensions import i32, i64, mypyc_attr

from pack200.classfile.cursor import Cursor
from pack200.errors import ClassFormatError
from pack200.ints import zeros

UTF8: Final = 1
INTEGER: Final = 3
FLOAT: Final = 4
LONG: Final = 5
DOUBLE: Final = 6
CLASS: Final = 7
STRING: Final = 8
FIELDREF: Final = 9
METHODREF: Final = 10
INTERFACE_METHODREF: Final = 11
NAME_AND_TYPE: Final = 12
METHOD_HANDLE: Final = 15
METHOD_TYPE: Final = 16
DYNAMIC: Final = 17
INVOKE_DYNAMIC: Final = 18
MODULE: Final = 19
PACKAGE: Final = 20

TAG_NAMES: Final = {
    UTF8: "Utf8",
    INTEGER: "Integer",
    FLOAT: "Float",
    LONG: "Long",
    DOUBLE: "Double",
    CLASS: "Class",
    STRING: "String",
    FIELDREF: "Fieldref",
    METHODREF: "Methodref",
    INTERFACE_METHODREF: "InterfaceMethodref",
    NAME_AND_TYPE: "NameAndType",
    METHOD_HANDLE: "MethodHandle",
    METHOD_TYPE: "MethodType",
    DYNAMIC: "Dynamic",
    INVOKE_DYNAMIC: "InvokeDynamic",
    MODULE: "Module",
    PACKAGE: "Package",
}

# The bytes after each tag; 0 for Utf8, which states its length, and for what is no tag.
_SIZES: Final = bytes([0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2]).ljust(
    256, b"\0"
)


@final
@mypyc_attr(acyclic=True)
class ConstantPool:
    """Finds each constant at once, and checks an index and its tag when they are used."""

    def __init__(self, cursor: Cursor) -> None:
        data = cursor.data
        count = cursor.u2()
        cursor.skip(count)  # weigh the count against the bytes present before allocating
        cursor.pos -= count
        offsets = zeros(count)
        index: i64 = 1
        while index < count:
            tag = cursor.u1()
            offsets[index] = i32(cursor.pos)
            size: i64 = _SIZES[tag]
            if tag == UTF8:
                size = cursor.u2()
            elif size == 0:
                raise ClassFormatError(f"constant #{index} has the unknown tag {tag}")
            cursor.skip(size)
            index += 2 if tag == LONG or tag == DOUBLE else 1
        if index != count:
            raise ClassFormatError(f"the constants do not fit a pool of size {count}")
        self.data: Final = data
        self.count: Final = count
        self.offsets: Final = offsets  # where each constant's fields start; 0 for an unusable slot

    def tag(self, index: i64) -> i64:
        """The constant's tag, or 0 if there is no constant at `index`."""
        if index <= 0 or index >= self.count:
            return 0
        offset = i64(self.offsets[index])
        return self.data[offset - 1] if offset else 0

    def offset(self, index: i64, tag: i64) -> i64:
        """Where the fields start of a constant that must have this tag."""
        if self.tag(index) != tag:
            raise self.mismatch(index, TAG_NAMES[tag])
        return i64(self.offsets[index])

    def mismatch(self, index: i64, expected: str) -> ClassFormatError:
        found = TAG_NAMES.get(self.tag(index), "no constant")
        return ClassFormatError(f"expected {expected} at constant #{index}, found {found}")

    def first(self, index: i64, tag: i64) -> i64:
        """The constant's first two-byte field."""
        return i64(read_u16_be(self.data, self.offset(index, tag)))

    def second(self, index: i64, tag: i64) -> i64:
        """The constant's second two-byte field."""
        return i64(read_u16_be(self.data, self.offset(index, tag) + 2))

    def bits(self, index: i64, tag: i64) -> i64:
        """The signed bits of an Integer, Float, Long or Double."""
        offset = self.offset(index, tag)
        if tag == LONG or tag == DOUBLE:
            return read_i64_be(self.data, offset)
        return i64(read_i32_be(self.data, offset))

    def utf8(self, index: i64) -> bytes:
        start = self.offset(index, UTF8) + 2
        return self.data[start : start + i64(read_u16_be(self.data, start - 2))]

    def class_name(self, index: i64) -> bytes:
        return self.utf8(self.first(index, CLASS))

    def name_and_type(self, index: i64) -> tuple[bytes, bytes]:
        name = self.utf8(self.first(index, NAME_AND_TYPE))
        return name, self.utf8(self.second(index, NAME_AND_TYPE))

    def member(self, index: i64) -> tuple[bytes, bytes, bytes]:
        """The class, name and descriptor of a field or method reference."""
        tag = self.tag(index)
        if tag < FIELDREF or tag > INTERFACE_METHODREF:
            raise self.mismatch(index, "a field or method")
        name, descriptor = self.name_and_type(self.second(index, tag))
        return self.class_name(self.first(index, tag)), name, descriptor

    def method_handle(self, index: i64) -> tuple[i64, i64]:
        """A MethodHandle's reference kind and the index of its member."""
        offset = self.offset(index, METHOD_HANDLE)
        return self.data[offset], i64(read_u16_be(self.data, offset + 1))
