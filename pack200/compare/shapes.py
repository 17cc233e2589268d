"""The parts that attributes are made of. Each reads itself into a transcript."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pack200.classfile import instructions
from pack200.classfile.cursor import Cursor
from pack200.classfile.instructions import SHAPES, instruction_end
from pack200.classfile.reader import Attribute, read_attributes
from pack200.compare.transcript import FLAGS, NUMBER, Transcript
from pack200.errors import ClassFormatError


class Shape:
    def read(self, cursor: Cursor, out: Transcript) -> None:
        raise NotImplementedError


@final
class Number(Shape):
    def __init__(self, label: str, size: i64 = 2, style: i64 = NUMBER) -> None:
        self.label: Final = label
        self.size: Final = size
        self.style: Final = style

    def read(self, cursor: Cursor, out: Transcript) -> None:
        out.number(self.label, _unsigned(cursor, self.size), self.style)


@final
class Ref(Shape):
    """A two-byte pool index, or 0."""

    def __init__(self, label: str = "") -> None:
        self.label: Final = label

    def read(self, cursor: Cursor, out: Transcript) -> None:
        out.constant(self.label, cursor.u2())


@final
class Rest(Shape):
    """Bytes to the end of the attribute."""

    def read(self, cursor: Cursor, out: Transcript) -> None:
        out.data("", cursor.data[cursor.skip(cursor.end - cursor.pos) : cursor.end])


@final
class Rows(Shape):
    """A count, then that many lines of the same fields."""

    def __init__(self, title: str, fields: list[Shape], count_size: i64 = 2) -> None:
        self.title: Final = title
        self.fields: Final = fields
        self.count_size: Final = count_size

    def read(self, cursor: Cursor, out: Transcript) -> None:
        count = _unsigned(cursor, self.count_size)
        out.count(count)
        for _ in range(count):
            out.begin(self.title)
            for field in self.fields:
                field.read(cursor, out)
            out.end()


@final
class Choice(Shape):
    """A one-byte tag that selects the fields after it."""

    def __init__(self, label: str, style: i64 = NUMBER) -> None:
        self.label: Final = label
        self.style: Final = style
        self.cases: Final[list[list[Shape] | None]] = [None] * 256

    def case(self, tags: bytes | range | list[int], fields: list[Shape]) -> "Choice":
        for tag in tags:
            self.cases[tag] = fields
        return self

    def read(self, cursor: Cursor, out: Transcript) -> None:
        tag = cursor.u1()
        fields = self.cases[tag]
        if fields is None:
            raise ClassFormatError(
                f"unknown {self.label} {tag} at offset {cursor.pos - 1}", offset=cursor.pos - 1
            )
        out.number(self.label, tag, self.style)
        for field in fields:
            field.read(cursor, out)


@final
class InnerClassRows(Shape):
    """Rows whose order means nothing."""

    def read(self, cursor: Cursor, out: Transcript) -> None:
        numbers = out.identities
        rows = []
        for _ in range(cursor.u2()):
            inner, outer, name, flags = cursor.u2(), cursor.u2(), cursor.u2(), cursor.u2()
            meaning = numbers.of(inner), numbers.of(outer), numbers.of(name), flags
            rows.append((meaning, inner, outer, name))
        for meaning, inner, outer, name in sorted(rows):
            out.begin("inner class")
            out.constant("", inner)
            out.constant("of", outer)
            out.constant("named", name)
            out.number("flags", meaning[3], FLAGS)
            out.end()


@final
class Instructions(Shape):
    """A four-byte length, then bytecode."""

    def read(self, cursor: Cursor, out: Transcript) -> None:
        start = cursor.skip(cursor.u4())
        bytecode = cursor.data[start : cursor.pos]
        out.count(len(bytecode))
        pc: i64 = 0
        while pc < len(bytecode):
            end = instruction_end(bytecode, pc)
            out.instruction(bytecode, pc, end, index_size(bytecode[pc]))
            pc = end


@final
class Attributes(Shape):
    """A list of attributes. Those whose name is not in `known` count as bytes."""

    def __init__(self, known: dict[bytes, list[Shape]]) -> None:
        self.known: Final = known
        self.unknown: Final[list[Shape]] = [Row("", [Rest()])]

    def read(self, cursor: Cursor, out: Transcript) -> None:
        self.transcribe(read_attributes(cursor), out)

    def transcribe(self, attributes: vec[Attribute], out: Transcript) -> None:
        """In order of name. Attributes that share a name keep their order."""
        order = [
            out.identities.of(attributes[at].name_index) << 16 | at for at in range(len(attributes))
        ]
        if len(order) > 1:
            order.sort()
        for key in order:
            self._transcribe_one(attributes[key & 0xFFFF], out)

    def _transcribe_one(self, attribute: Attribute, out: Transcript) -> None:
        name = out.file.pool.utf8(attribute.name_index)
        body = out.file.body(attribute)
        out.begin("")
        out.constant("", attribute.name_index)
        if attribute.start < attribute.end:
            for field in self.known.get(name, self.unknown):
                field.read(body, out)
            body.finish("an attribute")
        out.end()


@final
class Row(Shape):
    """Fields on a line of their own."""

    def __init__(self, title: str, fields: list[Shape]) -> None:
        self.title: Final = title
        self.fields: Final = fields

    def read(self, cursor: Cursor, out: Transcript) -> None:
        out.begin(self.title)
        for field in self.fields:
            field.read(cursor, out)
        out.end()


def _unsigned(cursor: Cursor, size: i64) -> i64:
    if size == 2:
        return cursor.u2()
    return cursor.u1() if size == 1 else cursor.u4()


def index_size(opcode: i64) -> i64:
    """The bytes of pool index that follow this opcode."""
    shape: i64 = SHAPES[opcode]
    if shape == instructions.NARROW_CONSTANT:
        return 1
    if instructions.CONSTANT <= shape <= instructions.CONSTANT_AND_SHORT:
        return 2
    return 0
