"""Java's arithmetic (JVMS 2.8, 2.11). A `float` is held in a double that it fits exactly."""

import math
import struct
from typing import Final

from mypy_extensions import i64

from pack200.classfile import opcodes as op
from pack200.interpreter import kinds
from pack200.interpreter.signals import Fault
from pack200.ints import wrap32

INT_MAX: Final = 0x7FFF_FFFF
LONG_MAX: Final = 0x7FFF_FFFF_FFFF_FFFF

_FLOAT: Final = struct.Struct("f")
_FLOAT_MIN_NORMAL: Final = 1.1754943508222875e-38
_FLOAT_OVERFLOW: Final = 3.4028235677973366e38  # halfway from the largest float to 2^128


def wrap64(value: i64) -> i64:
    """Compiled, a result has wrapped already. Interpreted, it may be of any size."""
    sign = value >> 63
    return value if sign == 0 or sign == -1 else to_long(value)


def to_long(value: int) -> i64:
    """Reduce any integer modulo 2^64 into the signed range."""
    return (value + (1 << 63)) % (1 << 64) - (1 << 63)


def narrow(kind: i64, value: i64) -> i64:
    """What is left of a whole number in a variable of this kind."""
    if kind == kinds.INT:
        return wrap32(value)
    if kind == kinds.BOOLEAN:
        return value & 1
    if kind == kinds.BYTE:
        return ((value & 0xFF) ^ 0x80) - 0x80
    if kind == kinds.CHAR:
        return value & 0xFFFF
    if kind == kinds.SHORT:
        return ((value & 0xFFFF) ^ 0x8000) - 0x8000
    return value


def to_float(value: float) -> float:
    """Round to the nearest `float`, ties to even."""
    size = abs(value)
    if size >= _FLOAT_OVERFLOW:
        return math.copysign(math.inf, value)
    if size >= _FLOAT_MIN_NORMAL:
        # Veltkamp's split: adding 2^29 times the value pushes its last 29 bits out.
        scaled = value * 536870912.0 + value
        return scaled - (scaled - value)
    return value if size == 0.0 else float(_FLOAT.unpack(_FLOAT.pack(value))[0])


def whole_to_real(kind: i64, value: i64) -> float:
    if kind == kinds.DOUBLE:
        return float(value)
    if value >> 53 != 0 and value >> 53 != -1 and value & 0x7FF:
        value = value & ~0x7FF | 0x800  # going through a double must not round twice
    return to_float(float(value))


def real_to_whole(kind: i64, value: float) -> i64:
    """Round toward zero, and stop at the ends of the range. NaN gives 0."""
    largest: i64 = LONG_MAX if kind == kinds.LONG else INT_MAX
    bound = 9223372036854775808.0 if kind == kinds.LONG else 2147483648.0
    if value >= bound:
        return largest
    if value <= -bound:
        return ~largest
    return 0 if math.isnan(value) else int(value)


def int_operation(opcode: i64, left: i64, right: i64) -> i64:
    if opcode == op.IADD:
        return wrap32(left + right)
    if opcode == op.ISUB:
        return wrap32(left - right)
    if opcode == op.ISHL:
        return wrap32(left << (right & 31))
    if opcode == op.ISHR:
        return left >> (right & 31)
    if opcode == op.IUSHR:
        return wrap32((left & 0xFFFF_FFFF) >> (right & 31))
    return wrap32(long_operation(opcode + 1, left, right))  # each has its long form next to it


def long_operation(opcode: i64, left: i64, right: i64) -> i64:
    if opcode == op.LADD:
        return wrap64(left + right)
    if opcode == op.LMUL:
        return wrap64(left * right)
    if opcode == op.LAND:
        return left & right
    if opcode == op.LXOR:
        return left ^ right
    if opcode == op.LOR:
        return left | right
    if opcode == op.LSUB:
        return wrap64(left - right)
    if opcode == op.LCMP:
        return -1 if left < right else 1 if left > right else 0
    if opcode == op.LDIV:
        return _quotient(left, right)
    if opcode == op.LREM:
        return wrap64(left - _quotient(left, right) * right)
    if opcode == op.LNEG:
        return wrap64(-left)
    distance = right & 63
    if opcode == op.LSHL:
        return wrap64(left << distance)
    if opcode == op.LSHR or distance == 0:
        return left >> distance
    return (left >> 1 & LONG_MAX) >> (distance - 1)


def _quotient(left: i64, right: i64) -> i64:
    """Java rounds toward zero, where Python rounds down."""
    if right == 0:
        raise Fault("java/lang/ArithmeticException", "/ by zero")
    if right == -1:
        return wrap64(-left)
    floor = left // right
    return floor + 1 if floor < 0 and floor * right != left else floor


def double_operation(opcode: i64, left: float, right: float) -> float:
    if opcode == op.DADD:
        return left + right
    if opcode == op.DMUL:
        return left * right
    if opcode == op.DSUB:
        return left - right
    if opcode == op.DDIV:
        return left * math.copysign(math.inf, right) if right == 0.0 else left / right
    if opcode == op.DNEG:
        return -left
    return math.nan if right == 0.0 or math.isinf(left) else math.fmod(left, right)


def float_operation(opcode: i64, left: float, right: float) -> float:
    """A double has enough bits that rounding its result again is exact."""
    return to_float(double_operation(opcode + 1, left, right))


def compare_reals(opcode: i64, left: float, right: float) -> i64:
    if left == right:
        return 0
    if opcode == op.FCMPL or opcode == op.DCMPL:
        return 1 if left > right else -1
    return -1 if left < right else 1


def holds(condition: i64, left: i64, right: i64) -> bool:
    """Conditions count from 0 in the order of the opcodes: eq, ne, lt, ge, gt, le."""
    if condition < 2:
        return (left == right) == (condition == 0)
    if condition < 4:
        return (left < right) == (condition == 2)
    return (left > right) == (condition == 4)
