"""Number and the eight classes that box primitive values."""

import math
import struct
from collections.abc import Callable
from typing import Any

from pack200.interpreter.arithmetic import narrow, real_to_whole, whole_to_real
from pack200.interpreter.runtime import Runtime
from pack200.javalib.faults import fault
from pack200.javalib.floats import double_bits, float_bits, parse_float
from pack200.javalib.maths import greater, lesser
from pack200.javalib.notation import ABSTRACT, PRIMITIVES, Class, Methods, state_of
from pack200.javalib.text import characters
from pack200.javalib.values import (
    BITS,
    BOXES,
    LOOP_STEPS,
    Value,
    box,
    cast,
    compare,
    equal,
    hash_of,
    text_of,
)


def _parse_whole(vm: Runtime, kind: str, string: Value, radix: int = 10) -> int:
    if string is None:
        raise fault("NumberFormatException", "Cannot parse null string")
    if not 2 <= radix <= 36:
        side = "less than Character.MIN" if radix < 2 else "greater than Character.MAX"
        raise fault("NumberFormatException", f"radix {radix} {side}_RADIX")
    text = vm.text(string)
    vm.spend(LOOP_STEPS * len(text))
    suffix = "" if radix == 10 else f" under radix {radix}"
    refusal = fault("NumberFormatException", f'For input string: "{text}"{suffix}')
    digits = text[1:] if text.startswith(("+", "-")) else text
    limit = (1 << max(BITS[kind], 32) - 1) + text.startswith("-")
    value = 0
    for char in digits or "?":
        digit = characters.digit(ord(char), radix)
        value = value * radix + digit
        if digit < 0 or value >= limit:
            raise refusal
    value = -value if text.startswith("-") else value
    if narrow(ord(kind), value) != value:
        raise fault("NumberFormatException", f'Value out of range. Value:"{text}" Radix:{radix}')
    return value


def _parse(vm: Runtime, kind: str, string: Value, *radix: int) -> Any:
    if kind == "Z":
        return int(string is not None and vm.text(string)[:5].lower() == "true")
    if kind in "FD":
        vm.spend(LOOP_STEPS * len(vm.text(string)))
        return parse_float(vm.text(string), kind == "F")
    return _parse_whole(vm, kind, string, *radix)


def _in_radix(value: int, radix: int) -> str:
    radix = radix if 2 <= radix <= 36 else 10
    rest, last = divmod(abs(value), radix)
    return "-" * (value < 0) + (_in_radix(rest, radix) if rest else "") + characters.DIGITS[last]


def _converter(source: str, target: str) -> Callable[[Any], Any]:
    """A cast. The engine then narrows or rounds to the method's return type."""
    if source in "FD" and target not in "FD":
        return lambda value: real_to_whole(ord(target), value)
    if source not in "FD" and target in "FD":
        return lambda value: whole_to_real(ord(target), value)
    return lambda value: value


def _bit_methods(name: str, size: int) -> Methods:
    mask = (1 << size) - 1

    def rotate(value: int, distance: int) -> int:
        return value << distance % size | (value & mask) >> -distance % size

    def divisor(value: int) -> int:
        if value == 0:
            raise fault("ArithmeticException", "/ by zero")
        return value & mask

    return {
        f"bitCount({name})": lambda value: (value & mask).bit_count(),
        f"compareUnsigned({name}, {name})": lambda a, b: _sign((a & mask) - (b & mask)),
        f"divideUnsigned({name}, {name})": lambda a, b: (a & mask) // divisor(b),
        f"highestOneBit({name})": lambda value: 1 << (value & mask).bit_length() >> 1,
        f"lowestOneBit({name})": lambda value: value & -value,
        f"numberOfLeadingZeros({name})": lambda value: size - (value & mask).bit_length(),
        f"numberOfTrailingZeros({name})": lambda value: (~value & value - 1 & mask).bit_length(),
        f"remainderUnsigned({name}, {name})": lambda a, b: (a & mask) % divisor(b),
        f"reverse({name})": lambda value: int(f"{value & mask:0{size}b}"[::-1], 2),
        f"reverseBytes({name})": lambda value: int.from_bytes(
            (value & mask).to_bytes(size // 8), "little"
        ),
        f"rotateLeft({name}, int)": rotate,
        f"rotateRight({name}, int)": lambda value, distance: rotate(value, -distance),
        f"signum({name})": _sign,
        f"toBinaryString({name})": lambda value: f"{value & mask:b}",
        f"toHexString({name})": lambda value: f"{value & mask:x}",
        f"toOctalString({name})": lambda value: f"{value & mask:o}",
        f"toString({name}, int)": _in_radix,
        f"toUnsignedString({name})": lambda value: str(value & mask),
    }


def _sign(value: int) -> int:
    return (value > 0) - (value < 0)


def _reinterpret(source: str, target: str) -> Callable[[Any], Any]:
    return lambda value: struct.unpack(target, struct.pack(source, value))[0]


_REAL_TESTS = {"isFinite": math.isfinite, "isInfinite": math.isinf, "isNaN": math.isnan}
_OWN_STATICS: dict[str, Methods] = {
    "Z": {
        "logicalAnd(boolean, boolean)": lambda a, b: a & b,
        "logicalOr(boolean, boolean)": lambda a, b: a | b,
        "logicalXor(boolean, boolean)": lambda a, b: a ^ b,
    },
    "B": {"toUnsignedInt|toUnsignedLong(byte)": lambda value: value & 0xFF},
    "C": characters.STATICS,
    "S": {"toUnsignedInt|toUnsignedLong(short)": lambda value: value & 0xFFFF},
    "I": {**_bit_methods("int", 32), "toUnsignedLong(int)": lambda value: value & 0xFFFF_FFFF},
    "J": _bit_methods("long", 64),
    "F": {
        "floatToIntBits(float)": float_bits,
        "floatToRawIntBits(float)": _reinterpret(">f", ">i"),
        "intBitsToFloat(int)": _reinterpret(">i", ">f"),
    },
    "D": {
        "doubleToLongBits(double)": double_bits,
        "doubleToRawLongBits(double)": _reinterpret(">d", ">q"),
        "longBitsToDouble(long)": _reinterpret(">q", ">d"),
    },
}
_BOOLEANS = {"TRUE": lambda vm: box(vm, "Z", 1), "FALSE": lambda vm: box(vm, "Z", 0)}


def _box_class(name: str, kind: str) -> Class:
    java = BOXES[kind]
    state = float if kind in "FD" else int
    is_number = kind not in "ZC"
    methods: dict[str, Callable[..., Any]] = {
        f"<init>({name})": lambda value: value,
        f"compareTo(Object|{java.rpartition('/')[2]}?)": lambda vm, value, other: compare(
            vm, value, state_of(cast(vm, other, java), state), kind
        ),
        "equals(Object)": lambda vm, value, other: (
            other is not None
            and other.cls.name == java
            and equal(vm, value, state_of(other, state), kind)
        ),
        "hashCode()": lambda vm, value: hash_of(vm, value, kind),
        "toString()": lambda vm, value: text_of(vm, value, kind),
        **{
            f"{target}Value()": _converter(kind, letter)
            for target, letter in PRIMITIVES.items()
            if letter == kind or (is_number and letter not in "ZC")
        },
    }
    statics: dict[str, Callable[..., Any]] = {
        f"compare({name}, {name})": lambda vm, a, b: compare(vm, a, b, kind),
        f"hashCode({name})": methods["hashCode()"],
        f"toString({name})": methods["toString()"],
        f"valueOf({name})": lambda vm, value: box(vm, kind, value),
        **_OWN_STATICS[kind],
    }
    for parameters in {"C": [], "Z": ["String?"]}.get(kind, ["String?", "String?, int"]):
        statics[f"parse{name.title()}({parameters})"] = lambda vm, *text: _parse(vm, kind, *text)
        statics[f"valueOf({parameters})"] = lambda vm, *text: box(vm, kind, _parse(vm, kind, *text))
    if kind != "C":
        methods["<init>(String?)"] = lambda vm, text: _parse(vm, kind, text)
    if kind in "IJFD":
        statics[f"max({name}, {name})"] = greater
        statics[f"min({name}, {name})"] = lesser
        statics[f"sum({name}, {name})"] = lambda a, b: a + b
    if kind in "FD":
        methods |= {f"{test}()": function for test, function in _REAL_TESTS.items()}
        statics |= {f"{test}({name})": function for test, function in _REAL_TESTS.items()}
    return Class(
        java,
        "Number" if is_number else "Object",
        "Comparable Serializable",
        state=state,
        methods=methods,
        statics=statics,
        fields=_BOOLEANS if kind == "Z" else {},
    )


CLASSES = [
    Class(
        "java/lang/Number",
        implements="Serializable",
        flags=ABSTRACT,
        methods={
            "<init>()": lambda: None,
            "byteValue|shortValue()": lambda vm, this: vm.call(this, "intValue()I"),
        },
    ),
    *(_box_class(name, kind) for name, kind in PRIMITIVES.items()),
]
