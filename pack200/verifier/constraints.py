"""Decodes a method's instructions, and checks the static constraints on them (JVMS 4.9.1)."""

from typing import Final, final

from librt.strings import read_u16_be
from librt.vecs import append, vec
from mypy_extensions import i32, i64

from pack200.classfile import constants as cp
from pack200.classfile import instructions as shape
from pack200.classfile import opcodes as op
from pack200.classfile.descriptors import MAX_DIMENSIONS
from pack200.classfile.instructions import SHAPES, Switch, branch_target, instruction_end
from pack200.errors import ClassFormatError
from pack200.ints import zeros
from pack200.verifier import types as t
from pack200.verifier.constants import is_loadable
from pack200.verifier.context import NO_OFFSET, Class, Method
from pack200.verifier.names import INIT, shown
from pack200.verifier.subtyping import is_assignable
from pack200.verifier.types import Slots

# What is known of an offset.
START: Final = 1  # an instruction starts here
JOIN: Final = 2  # control can arrive here other than from the instruction before
HANDLER_EDGE: Final = 4  # the range of a handler starts or ends here

_FIRST_ARRAY_CODE: Final = 4
_ARRAY_ELEMENTS: Final = [t.BOOLEAN, t.CHAR, t.FLOAT, t.DOUBLE, t.BYTE, t.SHORT, t.INT, t.LONG]


@final
class Instructions:
    """The current method's instructions, by offset.

    Short and wide forms become the plain one: `iload_1`, `ldc_w` and `goto_w` are `iload`, `ldc`
    and `goto`. The operand is a local, a target, the index of a member, or the type to be pushed.
    """

    def __init__(self, capacity: i64) -> None:
        self.marks: Final = zeros(capacity)
        self.opcodes: Final = zeros(capacity)
        self.ends: Final = zeros(capacity)
        self.operands: Final = vec[i64]([0] * capacity)
        self._bytecode = b""

    def decode(self, method: Method) -> None:
        bytecode = self._bytecode = method.code.bytecode
        size: i64 = len(bytecode)
        for at in range(size + 1):
            self.marks[at] = 0
        branches = vec[i64]()
        pc: i64 = 0
        while pc < size:
            method.pc = pc
            end = instruction_end(bytecode, pc)
            self.marks[pc], self.ends[pc] = START, i32(end)
            self._decode(method, pc, end)
            if branches_somewhere(self.opcode(pc)):
                branches = append(branches, pc)
            pc = end
        for pc in branches:
            method.pc = pc
            for target in self.targets(pc):
                self._join(target, "the branch leads to")
        method.pc = NO_OFFSET
        self._check_handlers(method)

    def opcode(self, pc: i64) -> i64:
        return i64(self.opcodes[pc])

    def end(self, pc: i64) -> i64:
        return i64(self.ends[pc])

    def is_start(self, pc: i64) -> bool:
        return 0 <= pc < len(self._bytecode) and self.has(pc, START)

    def is_edge(self, pc: i64) -> bool:
        """Whether a range of instructions can start or end here."""
        return pc == len(self._bytecode) or self.is_start(pc)

    def has(self, pc: i64, mark: i64) -> bool:
        return i64(self.marks[pc]) & mark != 0

    def mark(self, pc: i64, mark: i64) -> None:
        self.marks[pc] |= i32(mark)

    def targets(self, pc: i64) -> Slots:
        """Where the instruction at `pc`, which `branches_somewhere`, can jump."""
        if self.opcode(pc) != op.TABLESWITCH and self.opcode(pc) != op.LOOKUPSWITCH:
            return vec[i64]([self.operands[pc]])
        switch = Switch(self._bytecode, pc)
        targets = vec[i64]([switch.default])
        for case in range(switch.count):
            targets = append(targets, switch.target(case))
        return targets

    def _decode(self, method: Method, pc: i64, end: i64) -> None:
        bytecode = self._bytecode
        opcode: i64 = bytecode[pc]
        operand: i64 = 0
        form: i64 = SHAPES[opcode]
        if form == shape.PLAIN:
            if op.ILOAD_0 <= opcode <= op.ALOAD_3:
                opcode, operand = op.ILOAD + ((opcode - op.ILOAD_0) >> 2), (opcode - op.ILOAD_0) & 3
            elif op.ISTORE_0 <= opcode <= op.ASTORE_3:
                short = opcode - op.ISTORE_0
                opcode, operand = op.ISTORE + (short >> 2), short & 3
        elif form == shape.LOCAL or form == shape.INCREMENT:
            operand = bytecode[pc + 1]
        elif form == shape.WIDENED:
            opcode, operand = bytecode[pc + 1], i64(read_u16_be(bytecode, pc + 2))
        elif form == shape.BRANCH or form == shape.FAR_BRANCH:
            operand = branch_target(bytecode, pc)
            if form == shape.FAR_BRANCH:
                opcode = op.GOTO if opcode == op.GOTO_W else op.JSR
        elif form == shape.SWITCH:
            _check_switch(Switch(bytecode, pc), method.owner.file.major)
        elif op.LDC <= opcode <= op.LDC2_W:
            index = bytecode[pc + 1] if opcode == op.LDC else i64(read_u16_be(bytecode, pc + 1))
            opcode, operand = op.LDC, _constant_type(method.owner, index, opcode == op.LDC2_W)
        elif op.GETSTATIC <= opcode <= op.INVOKEDYNAMIC:
            operand = i64(read_u16_be(bytecode, pc + 1))
            _check_member(method.owner, opcode, operand, i64(read_u16_be(bytecode, end - 2)))
        elif opcode == op.NEWARRAY:
            operand = _primitive_array(bytecode[pc + 1])
        elif form >= shape.CONSTANT:
            type = method.owner.class_type(i64(read_u16_be(bytecode, pc + 1)))
            operand = _created_type(method.owner, opcode, type, bytecode[end - 1])
        slots = locals_touched(opcode)
        if slots and operand + slots > method.code.max_locals:
            raise ClassFormatError(
                f"local {operand + slots - 1} lies beyond max_locals, "
                f"which is {method.code.max_locals}"
            )
        self.opcodes[pc], self.operands[pc] = i32(opcode), operand

    def _join(self, target: i64, what: str) -> None:
        if not self.is_start(target):
            raise ClassFormatError(f"{what} offset {target}, where no instruction starts")
        self.mark(target, JOIN)

    def _check_handlers(self, method: Method) -> None:
        hierarchy = method.owner.hierarchy
        for handler in method.code.handlers:
            start, end = handler.start, handler.end
            if start >= end or not self.is_start(start) or not self.is_edge(end):
                raise ClassFormatError(f"a handler covers {start} to {end}: no run of instructions")
            self.mark(start, HANDLER_EDGE)
            self.mark(end, HANDLER_EDGE)
            self._join(handler.target, "a handler leads to")
            caught = method.caught_type(handler.class_index)
            if not is_assignable(hierarchy, caught, t.THROWABLE, False):
                raise ClassFormatError(
                    f"expected the handler at offset {handler.target} to catch a "
                    f"java/lang/Throwable, found {hierarchy.types.describe(caught)}"
                )
            if method.code.max_stack == 0:
                raise ClassFormatError("a handler needs a stack, but max_stack is 0")


def branches_somewhere(opcode: i64) -> bool:
    return (op.IFEQ <= opcode <= op.LOOKUPSWITCH and opcode != op.RET) or opcode >= op.IFNULL


def falls_through(opcode: i64) -> bool:
    return not op.GOTO <= opcode <= op.RETURN and opcode != op.ATHROW


def locals_touched(opcode: i64) -> i64:
    """How many locals, starting at its operand, an instruction reads or writes."""
    if opcode == op.LLOAD or opcode == op.DLOAD or opcode == op.LSTORE or opcode == op.DSTORE:
        return 2
    form: i64 = SHAPES[opcode]
    return 1 if form == shape.LOCAL or form == shape.INCREMENT else 0


def _check_switch(switch: Switch, major: i64) -> None:
    if major < 51 and switch.padding.strip(b"\0"):
        raise ClassFormatError("before class version 51, a switch must be padded with zeros")
    for case in range(1, switch.count):
        if switch.key(case - 1) >= switch.key(case):
            raise ClassFormatError("the keys of the switch are not in increasing order")


def _constant_type(owner: Class, index: i64, is_wide: bool) -> i64:
    tag = owner.pool.tag(index)
    if not is_loadable(tag) or (tag == cp.CLASS and owner.file.major < 49):
        raise owner.pool.mismatch(index, "a loadable constant")
    type = owner.reference(index).signature.result if tag == cp.DYNAMIC else _CONSTANT_TYPES[tag]
    if t.is_wide(type) != is_wide:
        raise owner.pool.mismatch(index, f"a constant of {'two words' if is_wide else 'one word'}")
    return type


_CONSTANT_TYPES: Final = {
    cp.INTEGER: t.INT,
    cp.FLOAT: t.FLOAT,
    cp.LONG: t.LONG,
    cp.DOUBLE: t.DOUBLE,
    cp.CLASS: t.CLASS,
    cp.STRING: t.STRING,
    cp.METHOD_HANDLE: t.METHOD_HANDLE,
    cp.METHOD_TYPE: t.METHOD_TYPE,
}


def _check_member(owner: Class, opcode: i64, index: i64, last_two_bytes: i64) -> None:
    tag: i64 = cp.METHODREF
    if opcode <= op.PUTFIELD:
        owner.pool.offset(index, cp.FIELDREF)
        return
    if opcode == op.INVOKEDYNAMIC:
        tag = cp.INVOKE_DYNAMIC
    elif opcode == op.INVOKEINTERFACE or (
        opcode != op.INVOKEVIRTUAL
        and owner.file.major >= 52
        and owner.pool.tag(index) == cp.INTERFACE_METHODREF
    ):
        tag = cp.INTERFACE_METHODREF
    owner.pool.offset(index, tag)
    reference = owner.reference(index)
    if reference.is_initializer and (opcode != op.INVOKESPECIAL or reference.name != INIT):
        raise ClassFormatError(f"{op.MNEMONICS[opcode]} cannot call {shown(reference.name)}")
    if opcode >= op.INVOKEINTERFACE:
        count = reference.signature.slots + 1 if opcode == op.INVOKEINTERFACE else 0
        if last_two_bytes != count << 8:
            raise ClassFormatError(
                f"expected the last two operands to be {count} and 0, "
                f"found {last_two_bytes >> 8} and {last_two_bytes & 0xFF}"
            )


def _primitive_array(code: i64) -> i64:
    if not _FIRST_ARRAY_CODE <= code < _FIRST_ARRAY_CODE + len(_ARRAY_ELEMENTS):
        raise ClassFormatError(f"unknown array type {code}")
    return t.ARRAY_OF + _ARRAY_ELEMENTS[code - _FIRST_ARRAY_CODE]


def _created_type(owner: Class, opcode: i64, type: i64, last_byte: i64) -> i64:
    dimensions = t.dimensions(type)
    if opcode == op.ANEWARRAY:
        if dimensions == MAX_DIMENSIONS:
            raise ClassFormatError("an array cannot have more than 255 dimensions")
        return t.ARRAY_OF + type
    if opcode == op.NEW and dimensions:
        raise ClassFormatError(f"expected a class, found {owner.hierarchy.types.describe(type)}")
    if opcode == op.MULTIANEWARRAY and not 1 <= last_byte <= dimensions:
        name = owner.hierarchy.types.describe(type)
        raise ClassFormatError(f"cannot make {last_byte} dimensions of {name}")
    return type
