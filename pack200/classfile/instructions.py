"""The shape of each instruction's operands, and so where instructions start and lead."""

from typing import Final, final

from librt.strings import read_i16_be, read_i32_be
from mypy_extensions import i64, mypyc_attr

from pack200.classfile import opcodes as op
from pack200.errors import ClassFormatError

ILLEGAL: Final = 0
PLAIN: Final = 1  # no operands
BYTE: Final = 2
SHORT: Final = 3
LOCAL: Final = 4
INCREMENT: Final = 5  # a local and a signed byte
BRANCH: Final = 6
FAR_BRANCH: Final = 7
NARROW_CONSTANT: Final = 8
CONSTANT: Final = 9
CONSTANT_AND_BYTE: Final = 10
CONSTANT_AND_SHORT: Final = 11
SWITCH: Final = 12
WIDENED: Final = 13  # a LOCAL or INCREMENT instruction, with operands of twice the size

# An instruction's length by shape; 0 where there is no fixed one.
_LENGTHS: Final = bytes([0, 1, 2, 3, 2, 3, 3, 5, 2, 3, 4, 5, 0, 0])


def _shapes() -> bytes:
    table = bytearray([PLAIN if opcode in op.MNEMONICS else ILLEGAL for opcode in range(256)])
    for shape, opcodes in {
        BYTE: [op.BIPUSH, op.NEWARRAY],
        SHORT: [op.SIPUSH],
        LOCAL: [*range(op.ILOAD, op.ALOAD + 1), *range(op.ISTORE, op.ASTORE + 1), op.RET],
        INCREMENT: [op.IINC],
        BRANCH: [*range(op.IFEQ, op.JSR + 1), op.IFNULL, op.IFNONNULL],
        FAR_BRANCH: [op.GOTO_W, op.JSR_W],
        NARROW_CONSTANT: [op.LDC],
        CONSTANT: [
            *range(op.GETSTATIC, op.INVOKESTATIC + 1),
            *[op.LDC_W, op.LDC2_W, op.NEW, op.ANEWARRAY, op.CHECKCAST, op.INSTANCEOF],
        ],
        CONSTANT_AND_BYTE: [op.MULTIANEWARRAY],
        CONSTANT_AND_SHORT: [op.INVOKEINTERFACE, op.INVOKEDYNAMIC],
        SWITCH: [op.TABLESWITCH, op.LOOKUPSWITCH],
        WIDENED: [op.WIDE],
    }.items():
        for opcode in opcodes:
            table[opcode] = shape
    return bytes(table)


SHAPES: Final = _shapes()


@final
@mypyc_attr(acyclic=True)
class Switch:
    """The `tableswitch` or `lookupswitch` at `pc`. Targets are offsets in the method."""

    def __init__(self, bytecode: bytes, pc: i64) -> None:
        is_table = bytecode[pc] == op.TABLESWITCH
        operands = (pc + 4) & ~3
        cases = operands + (12 if is_table else 8)
        if cases > len(bytecode):
            raise _overrun(pc)
        count = i64(read_i32_be(bytecode, cases - 4))
        low: i64 = 0
        if is_table:
            low = i64(read_i32_be(bytecode, operands + 4))
            count += 1 - low
        if count < (1 if is_table else 0):
            raise ClassFormatError(f"the switch at offset {pc} has {count} cases", offset=pc)
        end = cases + count * (4 if is_table else 8)
        if end > len(bytecode):
            raise _overrun(pc)
        self._bytecode: Final = bytecode
        self._pc: Final = pc
        self._cases: Final = cases
        self._low: Final = low
        self.is_table: Final = is_table
        self.padding: Final = bytecode[pc + 1 : operands]
        self.default: Final = pc + i64(read_i32_be(bytecode, operands))
        self.count: Final = count
        self.end: Final = end

    def key(self, case: i64) -> i64:
        if self.is_table:
            return self._low + case
        return i64(read_i32_be(self._bytecode, self._cases + 8 * case))

    def target(self, case: i64) -> i64:
        at = self._cases + (4 * case if self.is_table else 8 * case + 4)
        return self._pc + i64(read_i32_be(self._bytecode, at))


def instruction_end(bytecode: bytes, pc: i64) -> i64:
    """Where the instruction at `pc` ends. Once this returns, its operands are safe to read."""
    shape: i64 = SHAPES[i64(bytecode[pc])]
    length: i64 = _LENGTHS[shape]
    if length == 0:
        length = _irregular_length(bytecode, pc, shape)
    if pc + length > len(bytecode):
        raise _overrun(pc)
    return pc + length


def branch_target(bytecode: bytes, pc: i64) -> i64:
    """Where the BRANCH or FAR_BRANCH instruction at `pc` leads."""
    if bytecode[pc] >= op.GOTO_W:
        return pc + i64(read_i32_be(bytecode, pc + 1))
    return pc + i64(read_i16_be(bytecode, pc + 1))


def _irregular_length(bytecode: bytes, pc: i64, shape: i64) -> i64:
    if shape == SWITCH:
        return Switch(bytecode, pc).end - pc
    if shape == ILLEGAL:
        raise ClassFormatError(f"unknown opcode {bytecode[pc]} at offset {pc}", offset=pc)
    if pc + 1 == len(bytecode):
        raise _overrun(pc)
    widened = SHAPES[bytecode[pc + 1]]
    if widened != LOCAL and widened != INCREMENT:
        raise ClassFormatError(
            f"wide cannot modify opcode {bytecode[pc + 1]}, at offset {pc}", offset=pc
        )
    return 2 * _LENGTHS[widened]


def _overrun(pc: i64) -> ClassFormatError:
    return ClassFormatError(
        f"the instruction at offset {pc} runs past the end of the code", offset=pc
    )
