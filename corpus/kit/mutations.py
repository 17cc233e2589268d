"""Small, random changes to a class file. Each is one edit: (start, end, new bytes)."""

import re
from itertools import pairwise

from pack200.classfile import constants as cp
from pack200.classfile import instructions as shape
from pack200.classfile import opcodes as op
from pack200.classfile.instructions import SHAPES, Switch, instruction_end
from pack200.classfile.reader import ClassFile, Code
from pack200.classfile.stackmap import ITEM_OBJECT, StackMap
from pack200.errors import ClassFormatError

CLASS_NAMES = b"""java/lang/Object java/lang/String java/lang/Throwable java/lang/Exception
    java/lang/Number java/lang/Cloneable java/io/Serializable java/lang/Runnable java/util/List
    java/util/AbstractList java/lang/ClassLoader [I [B [Z [[I [Ljava/lang/Object;
    [Ljava/lang/String; [Ljava/lang/Runnable; [[Ljava/lang/Object; no/such/Class""".split()
METHOD_NAMES = b"<init> <clinit> clone finalize getClass wait fixed local shared a.b <x> 1a".split()
TYPE = re.compile(rb"\[*(?:[BCDFIJSZV]|L[^;]*;)")
REFERENCES = (cp.FIELDREF, cp.METHODREF, cp.INTERFACE_METHODREF)


class NotApplicable(Exception):
    """The class has nothing of the kind to be changed."""


class Mutator:
    """Each method named in KINDS makes one kind of change."""

    def __init__(self, data, random):
        self.data, self.random, self.file = data, random, ClassFile(data)
        self.pool = self.file.pool

    def opcode(self):
        """Another opcode with operands of the same shape, often a near one."""
        _, start, _, _ = self._instruction()
        old = self.data[start]
        alike = [opcode for opcode in op.MNEMONICS if SHAPES[opcode] == SHAPES[old]]
        near = [opcode for opcode in alike if abs(opcode - old) <= 5]
        return self._u1(start, self._pick(self._pick([alike, near, near])))

    def erase(self):
        _, start, end, _ = self._instruction()
        filler = self._pick([op.NOP, op.NOP, op.POP, op.DUP, op.ACONST_NULL, op.ATHROW, op.RETURN])
        return start, end, bytes([filler]).ljust(end - start, b"\0")

    def exchange(self):
        """Two neighbours change places."""
        code, start, end, base = self._instruction()
        if end - base == len(code.bytecode):
            raise NotApplicable
        after = base + instruction_end(code.bytecode, end - base)
        return start, after, self.data[end:after] + self.data[start:end]

    def local(self):
        code, start, _, _ = self._instruction(shape.LOCAL, shape.INCREMENT)
        return self._u1(start + 1, self.random.randint(0, code.max_locals))

    def operand(self):
        _, start, end, _ = self._instruction(*range(shape.BYTE, shape.WIDENED + 1))
        at = self.random.randrange(start + 1, end)
        return self._u1(at, self.data[at] + self._pick([-2, -1, 1, 2, 128]))

    def constant(self):
        """An instruction takes another constant, mostly of the same kind."""
        _, start, _, _ = self._instruction(*range(shape.CONSTANT, shape.CONSTANT_AND_SHORT + 1))
        tag = self.pool.tag(int.from_bytes(self.data[start + 1 : start + 3]))
        return self._u2(start + 1, self._index(*self._pick([[tag], [tag], range(3, 19)])))

    def branch(self):
        code, start, end, base = self._instruction(shape.BRANCH, shape.SWITCH)
        offset = self._pick(self._offsets(code)) - (start - base)
        if SHAPES[self.data[start]] == shape.BRANCH:
            return self._u2(start + 1, offset)
        at = end - 4 if Switch(code.bytecode, start - base).count else end - 8
        return at, at + 4, offset.to_bytes(4, signed=True)

    def subroutine(self):
        """A jump becomes a call, a call a jump, or a local's use a `ret`."""
        _, start, _, _ = self._instruction(shape.BRANCH, shape.LOCAL)
        old = self.data[start]
        if SHAPES[old] == shape.LOCAL:
            return self._u1(start, op.ALOAD if old == op.RET else op.RET)
        return self._u1(start, op.GOTO if old == op.JSR else op.JSR)

    def handler(self):
        code, base = self._code(lambda code: code.handlers)
        row = base + len(code.bytecode) + 2 + 8 * self.random.randrange(len(code.handlers))
        field = self.random.randrange(4)
        value = self._pick([0, self._index(cp.CLASS)] if field == 3 else self._offsets(code))
        return self._u2(row + 2 * field, value)

    def limit(self):
        code, base = self._code()
        at, old = self._pick([(base - 8, code.max_stack), (base - 6, code.max_locals)])
        return self._u2(at, self._pick([old - 1, old - 1, old - 2, old + 1, 0]))

    def frame(self):
        """One byte of a stack map frame, or the class that an item names."""
        code, _ = self._code(lambda code: self.file.find(code.attributes, b"StackMapTable"))
        frames = StackMap(self.file.find(code.attributes, b"StackMapTable"))
        edges = [frames.body.pos]
        for _ in range(frames.count):
            for count in frames.next_frame, frames.stack_items:
                for _ in range(count()):
                    frames.item()
            edges.append(frames.body.pos)
        start, end = self._pick(list(pairwise(edges)))
        at = self.random.randrange(start, end)
        if self.data[at] == ITEM_OBJECT and start < at < end - 2:
            return self._u2(at + 1, self._index(cp.CLASS))
        return self._u1(
            at, self._pick([self.random.randrange(7), self.data[at] + self._pick([-1, 1])])
        )

    def owner(self):
        index = self._index(*REFERENCES)
        other = self._pick([self._index(cp.CLASS), self.file.this_index, self.file.super_index])
        return self._u2(self.pool.offset(index, self.pool.tag(index)), other)

    def member(self):
        """A reference takes the name and type of another."""
        index = self._index(*REFERENCES)
        tag = self.pool.tag(index)
        return self._u2(self.pool.offset(index, tag) + 2, self.pool.second(self._index(tag), tag))

    def class_name(self):
        return self._text(self.pool.first(self._index(cp.CLASS), cp.CLASS), self._class())

    def descriptor(self):
        """One type in a descriptor is replaced or dropped."""
        members = [each.descriptor_index for each in self.file.fields + self.file.methods]
        used = self.pool.second(self._index(cp.NAME_AND_TYPE), cp.NAME_AND_TYPE)
        index = self._pick([used, self._pick(members)])
        text = self.pool.utf8(index)
        old = self._pick(list(TYPE.finditer(text)))
        name = self._class()
        reference = name if name.startswith(b"[") else b"L%s;" % name
        primitive = bytes([self._pick(b"BCDFIJSZV")])
        new = self._pick([reference, reference, primitive, b"[" + old[0], b""])
        return self._text(index, text[: old.start()] + new + text[old.end() :])

    def name(self):
        declared = self._pick(self.file.fields + self.file.methods).name_index
        used = self.pool.first(self._index(cp.NAME_AND_TYPE), cp.NAME_AND_TYPE)
        return self._text(self._pick([declared, used]), self._pick(METHOD_NAMES))

    def flags(self):
        at = self._pick([self._after_pool(), self._member_start(), self._member_start()])
        return self._u2(at, int.from_bytes(self.data[at : at + 2]) ^ 1 << self.random.randrange(15))

    def supertype(self):
        at = self._pick([4, *range(8, 8 + 2 * len(self.file.interface_indexes), 2)])
        return self._u2(self._after_pool() + at, self._index(cp.CLASS))

    def version(self):
        return self._u2(6, self._pick([*range(45, 56), 59, 60, 61, 69]))

    def byte(self):
        """Any byte after the pool, or any constant's tag or first field."""
        index = self._index(*cp.TAG_NAMES)
        in_pool = self.pool.offset(index, self.pool.tag(index)) + self.random.randint(-1, 1)
        at = self._pick(
            [in_pool, *self.random.choices(range(self._after_pool() + 4, len(self.data)), k=3)]
        )
        return self._u1(
            at, self._pick([0, self.data[at] + 1, self.data[at] - 1, self.random.randrange(256)])
        )

    def _pick(self, choices):
        if not choices:
            raise NotApplicable
        return self.random.choice(choices)

    def _index(self, *tags):
        return self._pick(
            [index for index in range(self.pool.count) if self.pool.tag(index) in tags]
        )

    def _class(self):
        return self._pick([self._pick(CLASS_NAMES), self.pool.class_name(self._index(cp.CLASS))])

    def _code(self, is_wanted=bool):
        """A method's code, and where its bytecode starts in the file. Longer is likelier."""
        bodies = [self.file.find(method.attributes, b"Code") for method in self.file.methods]
        found = [(body.pos + 8, Code(body)) for body in bodies if body]
        found = [(code, base) for base, code in found if is_wanted(code)]
        return max(self._pick(found), self._pick(found), key=lambda each: len(each[0].bytecode))

    def _instruction(self, *shapes):
        """The code, the instruction's start and end in the file, and the bytecode's start."""
        code, base = self._code()
        spans = pairwise(self._offsets(code))
        spans = [span for span in spans if not shapes or SHAPES[code.bytecode[span[0]]] in shapes]
        start, end = self._pick(spans)
        return code, base + start, base + end, base

    def _offsets(self, code):
        offsets = [0]
        while offsets[-1] < len(code.bytecode):
            offsets.append(instruction_end(code.bytecode, offsets[-1]))
        return offsets

    def _after_pool(self):
        file = self.file
        header = b"".join(n.to_bytes(2) for n in (file.flags, file.this_index, file.super_index))
        return self.data.index(header, max(self.pool.offsets))

    def _member_start(self):
        member = self._pick(self.file.fields + self.file.methods)
        fields = member.flags, member.name_index, member.descriptor_index
        return self.data.index(b"".join(n.to_bytes(2) for n in fields), self._after_pool())

    def _text(self, index, text):
        start = self.pool.offset(index, cp.UTF8)
        return start, start + 2 + len(self.pool.utf8(index)), len(text).to_bytes(2) + text

    def _u1(self, at, value):
        return at, at + 1, bytes([value & 0xFF])

    def _u2(self, at, value):
        return at, at + 2, (value & 0xFFFF).to_bytes(2)


# How often each kind of change is tried.
KINDS = {
    "opcode": 16,
    "erase": 5,
    "exchange": 5,
    "local": 5,
    "operand": 4,
    "constant": 7,
    "branch": 9,
    "subroutine": 3,
    "handler": 8,
    "limit": 3,
    "frame": 14,
    "owner": 7,
    "member": 3,
    "class_name": 6,
    "descriptor": 8,
    "name": 2,
    "flags": 4,
    "supertype": 1,
    "version": 1,
    "byte": 6,
}


def mutate(data, random):
    """The kind of a change that alters the class but not its name, and its edit."""
    mutator = Mutator(data, random)
    while True:
        [kind] = random.choices(list(KINDS), list(KINDS.values()))
        try:
            start, end, new = getattr(mutator, kind)()
        except NotApplicable:
            continue
        if data[start:end] != new and not _renames(data, data[:start] + new + data[end:]):
            return kind, (start, end, new)


def _renames(data, mutant):
    try:
        return ClassFile(mutant).name() != ClassFile(data).name()
    except ClassFormatError:
        return False
