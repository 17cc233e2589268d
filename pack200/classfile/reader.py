"""The one class file reader (JVMS 4.1). It finds the parts; their contents stay in the bytes."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64, mypyc_attr

from pack200.classfile.constants import ConstantPool
from pack200.classfile.cursor import Cursor
from pack200.errors import ClassFormatError
from pack200.ints import Ints, zeros

MAGIC: Final = b"\xca\xfe\xba\xbe"
_MAX_SIZE: Final = 0x7FFF_FFFF  # offsets are kept in 32 bits

MAX_CODE: Final = 0xFFFF

ACC_PUBLIC: Final = 0x0001
ACC_PRIVATE: Final = 0x0002
ACC_PROTECTED: Final = 0x0004
ACC_STATIC: Final = 0x0008
ACC_FINAL: Final = 0x0010
ACC_SUPER: Final = 0x0020
ACC_SYNCHRONIZED: Final = 0x0020
ACC_VOLATILE: Final = 0x0040
ACC_BRIDGE: Final = 0x0040
ACC_TRANSIENT: Final = 0x0080
ACC_NATIVE: Final = 0x0100
ACC_INTERFACE: Final = 0x0200
ACC_ABSTRACT: Final = 0x0400
ACC_STRICT: Final = 0x0800
ACC_SYNTHETIC: Final = 0x1000
ACC_ANNOTATION: Final = 0x2000
ACC_ENUM: Final = 0x4000
ACC_MODULE: Final = 0x8000


@final
@mypyc_attr(acyclic=True)
class Attribute:
    """An attribute whose body is `data[start:end]` of its class file."""

    def __init__(self, cursor: Cursor) -> None:
        self.name_index: Final = cursor.u2()
        self.start: Final = cursor.skip(cursor.u4())
        self.end: Final = cursor.pos


def read_attributes(cursor: Cursor) -> vec[Attribute]:
    count = cursor.u2()
    attributes = vec[Attribute](capacity=min(count, i64(8)))
    for _nth in range(count):
        attributes = append(attributes, Attribute(cursor))
    return attributes


def read_indexes(cursor: Cursor) -> Ints:
    """A two-byte count, and that many two-byte values."""
    count = cursor.u2()
    table = Cursor(cursor.data, cursor.skip(2 * count), cursor.pos)
    indexes = zeros(count)
    for at in range(count):
        indexes[at] = i32(table.u2())
    return indexes


@final
@mypyc_attr(acyclic=True)
class Member:
    """A field or a method."""

    def __init__(self, cursor: Cursor) -> None:
        self.flags: Final = cursor.u2()
        self.name_index: Final = cursor.u2()
        self.descriptor_index: Final = cursor.u2()
        self.attributes: Final = read_attributes(cursor)


@final
@mypyc_attr(acyclic=True)
class Handler:
    """A row of an exception table. A `class_index` of 0 catches everything."""

    def __init__(self, cursor: Cursor) -> None:
        self.start: Final = cursor.u2()
        self.end: Final = cursor.u2()
        self.target: Final = cursor.u2()
        self.class_index: Final = cursor.u2()


@final
@mypyc_attr(acyclic=True)
class Code:
    """The body of a Code attribute."""

    def __init__(self, cursor: Cursor) -> None:
        self.max_stack: Final = cursor.u2()
        self.max_locals: Final = cursor.u2()
        start = cursor.skip(cursor.u4())
        self.bytecode: Final = cursor.data[start : cursor.pos]
        self.handlers: Final = [Handler(cursor) for _nth in range(cursor.u2())]
        self.attributes: Final = read_attributes(cursor)
        cursor.finish("a Code attribute")


@final
@mypyc_attr(acyclic=True)
class BootstrapMethod:
    """A row of the BootstrapMethods attribute."""

    def __init__(self, cursor: Cursor) -> None:
        self.handle_index: Final = cursor.u2()
        self.argument_indexes: Final = read_indexes(cursor)


@final
@mypyc_attr(acyclic=True)
class ClassFile:
    """A class whose structure is whole. Raises `ClassFormatError`, here and when a part is read."""

    def __init__(self, data: bytes) -> None:
        if not data.startswith(MAGIC):
            raise ClassFormatError("not a class file: it does not start with CA FE BA BE")
        if len(data) > _MAX_SIZE:
            raise ClassFormatError("a class file must be smaller than 2 GiB")
        cursor = Cursor(data, len(MAGIC), len(data))
        self.data: Final = data
        self.minor: Final = cursor.u2()
        self.major: Final = cursor.u2()
        self.pool: Final = ConstantPool(cursor)
        self.flags: Final = cursor.u2()
        self.this_index: Final = cursor.u2()
        self.super_index: Final = cursor.u2()
        self.interface_indexes: Final = read_indexes(cursor)
        self.fields: Final = [Member(cursor) for _nth in range(cursor.u2())]
        self.methods: Final = [Member(cursor) for _nth in range(cursor.u2())]
        self.attributes: Final = read_attributes(cursor)
        cursor.finish("the class file")

    def name(self) -> bytes:
        return self.pool.class_name(self.this_index)

    def body(self, attribute: Attribute) -> Cursor:
        return Cursor(self.data, attribute.start, attribute.end)

    def find(self, attributes: vec[Attribute], name: bytes) -> Cursor | None:
        """The body of the first attribute with this name."""
        for attribute in attributes:
            if self.pool.utf8(attribute.name_index) == name:
                return self.body(attribute)
        return None

    def code(self, method: Member) -> Code | None:
        body = self.find(method.attributes, b"Code")
        return None if body is None else Code(body)

    def bootstrap_methods(self) -> list[BootstrapMethod]:
        body = self.find(self.attributes, b"BootstrapMethods")
        if body is None:
            return []
        rows = [BootstrapMethod(body) for _nth in range(body.u2())]
        body.finish("the BootstrapMethods attribute")
        return rows
