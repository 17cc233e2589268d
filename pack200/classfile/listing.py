"""Constants and instructions as readable, printable text, for reports and traces."""

# Runs interpreted.

import struct
from collections.abc import Iterator

from pack200.classfile import constants as cp
from pack200.classfile import instructions as shape
from pack200.classfile.constants import ConstantPool
from pack200.classfile.instructions import SHAPES, Switch, branch_target, instruction_end
from pack200.classfile.mutf8 import display
from pack200.classfile.opcodes import BIPUSH, MNEMONICS
from pack200.errors import ClassFormatError, printable


def describe_constant(pool: ConstantPool, index: int) -> str:
    """What the constant says, or just its number if it is malformed."""
    try:
        return printable(_constant(pool, index))
    except ClassFormatError:
        return f"#{index}"


def describe_instruction(pool: ConstantPool, bytecode: bytes, pc: int) -> str:
    """The instruction at `pc`, such as `getfield a/B.size:I`."""
    operands = bytecode[pc + 1 : instruction_end(bytecode, pc)]
    opcode = bytecode[pc]
    name = MNEMONICS[opcode]
    match SHAPES[opcode]:
        case shape.PLAIN:
            return name
        case shape.BYTE | shape.SHORT | shape.LOCAL:
            signed = opcode == BIPUSH or len(operands) == 2
            return f"{name} {int.from_bytes(operands, signed=signed)}"
        case shape.INCREMENT:
            return f"{name} {operands[0]} {int.from_bytes(operands[1:], signed=True)}"
        case shape.BRANCH | shape.FAR_BRANCH:
            return f"{name} {branch_target(bytecode, pc)}"
        case shape.SWITCH:
            switch = Switch(bytecode, pc)
            cases = [f"{switch.key(case)}: {switch.target(case)}, " for case in range(switch.count)]
            return f"{name} {''.join(cases)}default: {switch.default}"
        case shape.WIDENED:
            step = f" {int.from_bytes(operands[3:], signed=True)}" if operands[3:] else ""
            return f"{name} {MNEMONICS[operands[0]]} {int.from_bytes(operands[1:3])}{step}"
    dimensions = f" {operands[2]}" if len(operands) == 3 else ""
    return f"{name} {describe_constant(pool, int.from_bytes(operands[:2]))}{dimensions}"


def disassemble(pool: ConstantPool, bytecode: bytes, pc: int = 0) -> Iterator[tuple[int, str]]:
    """Each instruction from `pc` with its offset, up to and including the first malformed one."""
    while pc < len(bytecode):
        try:
            yield pc, describe_instruction(pool, bytecode, pc)
        except ClassFormatError:
            yield pc, MNEMONICS.get(bytecode[pc], f"opcode {bytecode[pc]}")
            return
        pc = instruction_end(bytecode, pc)


def _constant(pool: ConstantPool, index: int) -> str:
    tag = pool.tag(index)
    match tag:
        case cp.UTF8:
            return display(pool.utf8(index))
        case cp.INTEGER:
            return str(pool.bits(index, tag))
        case cp.LONG:
            return f"{pool.bits(index, tag)}L"
        case cp.FLOAT | cp.DOUBLE:
            code = "f" if tag == cp.FLOAT else "d"
            return f"{struct.unpack_from('>' + code, pool.data, pool.offset(index, tag))[0]}{code}"
        case cp.STRING:
            return f'"{display(pool.utf8(pool.first(index, tag)))}"'
        case cp.CLASS | cp.METHOD_TYPE | cp.MODULE | cp.PACKAGE:
            return display(pool.utf8(pool.first(index, tag)))
        case cp.NAME_AND_TYPE:
            return display(b"%s:%s" % pool.name_and_type(index))
        case cp.METHOD_HANDLE:
            kind, member = pool.method_handle(index)
            return f"handle {kind} {display(b'%s.%s:%s' % pool.member(member))}"
        case cp.DYNAMIC | cp.INVOKE_DYNAMIC:
            name = display(b"%s:%s" % pool.name_and_type(pool.second(index, tag)))
            return f"bootstrap {pool.first(index, tag)} {name}"
    return display(b"%s.%s:%s" % pool.member(index))
