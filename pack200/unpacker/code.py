"""Rebuilds a method's instructions from the bytecode bands (spec-notes/bytecode.md)."""

from typing import Final, final

from mypy_extensions import i64

from pack200.classfile import instructions as shape
from pack200.classfile import opcodes as op
from pack200.format import bytecode as bc
from pack200.format import pools
from pack200.format.bytecode import BytecodeBands, Subsets
from pack200.format.constants import Constants
from pack200.format.draft import Misfit
from pack200.format.pools import Pools
from pack200.format.renumbering import Renumbering
from pack200.ints import IntList, wrap32
from pack200.unpacker.class_writer import ClassWriter, unsigned

# Shapes that only pseudo-opcodes have, after those of the JVM's instructions.
_MEMBER: Final = 20
_INIT: Final = 21
_REF_ESCAPE: Final = 22
_BYTE_ESCAPE: Final = 23


def _meaning(form: int) -> tuple[int, int]:
    """The JVM's opcode for a value of bc_codes, and the shape of what follows it."""
    if bc.THIS_MEMBER <= form < bc.THIS_INIT:
        return bc.member_opcode(form), _MEMBER
    if bc.THIS_INIT <= form <= bc.NEW_INIT:
        return op.INVOKESPECIAL, _INIT
    if form == bc.REF_ESCAPE or form == bc.BYTE_ESCAPE:
        return 0, _REF_ESCAPE if form == bc.REF_ESCAPE else _BYTE_ESCAPE
    opcode = bc.REFERENCE_FORMS[form][0] if form in bc.REFERENCE_FORMS else form
    return opcode, shape.SHAPES[opcode] or shape.PLAIN  # unassigned opcodes are copied


_OPCODES: Final = bytes([_meaning(form)[0] for form in range(256)])
_SHAPES: Final = bytes([_meaning(form)[1] for form in range(256)])


@final
class CodeBuilder:
    def __init__(
        self, bands: BytecodeBands, constants: Constants, numbering: Pools, writer: ClassWriter
    ) -> None:
        methods = numbering.ids(pools.METHOD)
        self.renumbering: Final = Renumbering()  # of the method last written
        self._bands: Final = bands
        self._constants: Final = constants
        self._writer: Final = writer
        self._fields: Final = Subsets(constants, numbering.ids(pools.FIELD))
        self._methods: Final = Subsets(constants, methods)
        self._constructors: Final = Subsets(constants, bc.constructors(constants, methods))
        self._branches: Final = IntList()  # where the offset goes, its size, which instruction
        self._next_code: i64 = 0
        self._start: i64 = 0
        self._this_class: i64 = 0
        self._super_class: i64 = 0
        self._new_class: i64 = 0

    def write(self, this_class: i64, super_class: i64) -> None:
        """The next method's code_length and code."""
        writer = self._writer
        codes, at = self._bands.opcodes, self._next_code
        starts = self.renumbering.starts
        writer.u4(0)
        start = self._start = writer.size()
        self._this_class = this_class
        self._super_class = super_class
        self._new_class = 0
        starts.size = 0
        while True:
            starts.put(writer.size() - start)
            form = i64(codes[at])
            at += 1
            if form == bc.END:
                break
            kind: i64 = _SHAPES[form]
            if kind == shape.PLAIN:
                writer.u1(form)
            elif kind == shape.WIDENED:
                self._widened(codes[at])
                at += 1
            elif kind < _MEMBER:
                self._instruction(form, kind)
            else:
                self._pseudo_instruction(form, kind)
        self._next_code = at
        writer.set_u4(start - 4, writer.size() - start)
        self._fill_branches()

    def _instruction(self, form: i64, kind: i64) -> None:
        writer = self._writer
        bands = self._bands
        writer.u1(_OPCODES[form])
        if kind == shape.LOCAL:
            writer.u1(bands.local.take())
        elif shape.NARROW_CONSTANT <= kind <= shape.CONSTANT_AND_SHORT:
            self._constant(form, kind)
        elif kind == shape.BRANCH:
            self._branch(2)
        elif kind == shape.BYTE:
            writer.u1(bands.byte.take())
        elif kind == shape.SHORT:
            self._short()
        elif kind == shape.INCREMENT:
            writer.u1(bands.local.take())
            writer.u1(bands.byte.take())
        elif kind == shape.FAR_BRANCH:
            self._branch(4)
        else:
            self._switch(form)

    def _constant(self, form: i64, kind: i64) -> None:
        writer = self._writer
        constant = self._bands.references[form].take() or self._this_class
        if kind == shape.NARROW_CONSTANT:
            writer.narrow_reference(constant)
            return
        writer.reference(constant)
        if form == op.NEW:
            self._new_class = constant
        elif form == op.INVOKEINTERFACE:
            writer.u1(1 + self._constants.argument_slots(self._constants.second(constant)))
            writer.u1(0)
        elif form == op.INVOKEDYNAMIC:
            writer.u2(0)
        elif form == op.MULTIANEWARRAY:
            writer.u1(self._bands.byte.take())

    def _short(self) -> None:
        value = self._bands.short.take()
        self._writer.u2(unsigned(value, 2) if value < 0 else value)

    def _widened(self, opcode: i64) -> None:
        kind = _SHAPES[opcode]
        if kind != shape.LOCAL and kind != shape.INCREMENT:
            raise Misfit(f"wide cannot modify opcode {opcode}")
        self._writer.u1(op.WIDE)
        self._writer.u1(opcode)
        self._writer.u2(self._bands.local.take())
        if kind == shape.INCREMENT:
            self._short()

    def _switch(self, opcode: i64) -> None:
        writer = self._writer
        keys = self._bands.case_value
        while (writer.size() - self._start) & 3:
            writer.u1(0)
        count = self._bands.case_count.take()
        self._branch(4)
        if opcode == op.TABLESWITCH:
            low = keys.take()
            writer.u4(low)
            writer.u4(low + count - 1)
        else:
            writer.u4(count)
        for _nth in range(count):
            if opcode == op.LOOKUPSWITCH:
                writer.u4(keys.take())
            self._branch(4)

    def _pseudo_instruction(self, form: i64, kind: i64) -> None:
        writer = self._writer
        bands = self._bands
        if kind == _MEMBER:
            run = form - bc.THIS_MEMBER
            owner = self._this_class
            if run >= bc.OF_SUPERCLASS:
                owner = self._super_class
                run -= bc.OF_SUPERCLASS
            if run >= bc.AFTER_ALOAD_0:
                writer.u1(op.ALOAD_0)
                self.renumbering.starts.put(writer.size() - self._start)
            self._member(
                form, self._fields if _OPCODES[form] <= op.PUTFIELD else self._methods, owner
            )
        elif kind == _INIT:
            owner = self._this_class if form == bc.THIS_INIT else self._super_class
            self._member(
                form, self._constructors, self._new_class if form == bc.NEW_INIT else owner
            )
        elif kind == _REF_ESCAPE:
            size = bands.escrefsize.take()
            if size != 1 and size != 2:
                raise bands.escrefsize.fault(f"holds the impossible size {size}")
            writer.sized_reference(bands.escref.take(), size)
        else:
            for _nth in range(bands.escsize.take()):
                writer.u1(bands.escbyte.take())

    def _member(self, form: i64, subsets: Subsets, owner: i64) -> None:
        band = self._bands.references[form]
        index = band.take()
        member = subsets.member(owner, index)
        if not member:
            raise band.fault(f"refers to entry {index}, outside its class's part of the pool")
        self._writer.u1(_OPCODES[form])
        self._writer.reference(member)

    def _branch(self, size: i64) -> None:
        self._branches.put(self._writer.size())
        self._branches.put(size)
        self._branches.put(self.renumbering.starts.size - 1)
        self._writer.number(0, size)

    def _fill_branches(self) -> None:
        branches = self._branches
        renumbering = self.renumbering
        for at in range(0, branches.size, 3):
            source = branches.at(at + 2)
            target = renumbering.offset(wrap32(source + self._bands.label.take()))
            distance = target - renumbering.starts.at(source)
            if branches.at(at + 1) == 4:
                self._writer.set_u4(branches.at(at), distance)
            elif -0x8000 <= distance < 0x8000:
                self._writer.set_u2(branches.at(at), distance & 0xFFFF)
            else:
                raise Misfit(f"a branch over {distance} bytes does not fit in two bytes")
        branches.size = 0
