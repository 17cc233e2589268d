"""BigInteger and the atomic counters."""

import math
import operator
from collections.abc import Callable
from decimal import Decimal

from pack200.interpreter.arithmetic import narrow, to_long
from pack200.interpreter.resolution import lacking
from pack200.interpreter.runtime import Runtime
from pack200.javalib.faults import fault
from pack200.javalib.notation import Class, Methods, State, state_of
from pack200.javalib.values import BIG_INTEGER, Value, cast, digits_of, polynomial

_MAX_BITS = 1 << 20  # keeps each single operation short


def _pay(vm: Runtime, bits: int, other_bits: int = 0) -> None:
    """Pay for a result of this size, made by a pass for each word of the other number."""
    if bits > _MAX_BITS:
        raise lacking(f"a BigInteger of more than {_MAX_BITS} bits")
    vm.allocate(bits // 4)
    vm.spend((bits // 32 + 1) * (other_bits // 32 + 1))


def _big(vm: Runtime, value: int) -> Value:
    return vm.new(BIG_INTEGER, value)


def _operation(function: Callable[..., int], is_linear: bool) -> Callable[..., Value]:
    def method(vm: Runtime, *operands: int) -> Value:
        sizes = [operand.bit_length() for operand in operands]
        _pay(vm, sum(sizes), 0 if is_linear else min(sizes))
        return _big(vm, function(*operands))

    return method


def _quotient(a: int, b: int) -> int:
    if b == 0:
        raise fault("ArithmeticException", "BigInteger divide by zero")
    return -(-a // b) if (a < 0) != (b < 0) else a // b


def _modulus(value: int) -> int:
    if value <= 0:
        raise fault("ArithmeticException", "BigInteger: modulus not positive")
    return value


def _modular_power(vm: Runtime, base: int, exponent: int, modulus: int) -> Value:
    bits = max(base.bit_length(), modulus.bit_length())
    _pay(vm, bits, 4 * (bits + 256) * (exponent.bit_length() + 16))
    try:
        return _big(vm, pow(base, exponent, _modulus(modulus)))
    except ValueError:
        raise fault("ArithmeticException", "BigInteger not invertible.") from None


def _power(vm: Runtime, base: int, exponent: int) -> Value:
    if exponent < 0:
        raise fault("ArithmeticException", "Negative exponent")
    bits = math.ceil(math.log2(abs(base) or 1) * exponent)
    _pay(vm, bits, bits)
    return _big(vm, base**exponent)


def _shift(vm: Runtime, value: int, distance: int) -> Value:
    _pay(vm, value.bit_length() + max(distance, 0))
    return _big(vm, value << distance if distance >= 0 else value >> -distance)


def _root(value: int) -> int:
    if value < 0:
        raise fault("ArithmeticException", "Negative BigInteger")
    return math.isqrt(value)


def _parse(vm: Runtime, text: str) -> int:
    digits = text[1:] if text.startswith(("+", "-")) else text
    if not digits.isdecimal():
        message = f'For input string: "{digits}"' if digits else "Zero length BigInteger"
        raise fault("NumberFormatException", message)
    _pay(vm, 4 * len(digits), 4 * len(digits))
    return int(Decimal(text))  # `int` alone refuses long texts


def _text(vm: Runtime, value: int, radix: int = 10) -> str:
    code = {2: "b", 8: "o", 10: "", 16: "x"}.get(radix)
    if code is None:
        raise lacking(f"BigInteger.toString in radix {radix}")
    return format(value, code) if code else digits_of(vm, value)


def _low_bits(vm: Runtime, value: int) -> int:
    _pay(vm, value.bit_length())
    return value


def _hash(vm: Runtime, value: int) -> int:
    _pay(vm, value.bit_length(), value.bit_length())
    words = (abs(value) >> at & 0xFFFF_FFFF for at in range(0, value.bit_length(), 32)[::-1])
    return polynomial(words, 0) * _compare(vm, value, 0)


def _compare(vm: Runtime, a: int, b: int) -> int:
    vm.spend(a.bit_length() >> 6)
    return (a > b) - (a < b)


_LINEAR: Methods = {
    "abs()": abs,
    "add(BigInteger)": operator.add,
    "and(BigInteger)": operator.and_,
    "max(BigInteger)": max,
    "min(BigInteger)": min,
    "negate()": operator.neg,
    "or(BigInteger)": operator.or_,
    "subtract(BigInteger)": operator.sub,
    "xor(BigInteger)": operator.xor,
}
_QUADRATIC: Methods = {
    "divide(BigInteger)": _quotient,
    "gcd(BigInteger)": math.gcd,
    "mod(BigInteger)": lambda a, b: a % _modulus(b),
    "multiply(BigInteger)": operator.mul,
    "remainder(BigInteger)": lambda a, b: a - b * _quotient(a, b),
    "sqrt()": _root,
}
_BIG_METHODS: Methods = {
    **{key: _operation(function, True) for key, function in _LINEAR.items()},
    **{key: _operation(function, False) for key, function in _QUADRATIC.items()},
    "<init>(String)": _parse,
    "bitLength()": lambda vm, value: (~value if _compare(vm, value, 0) < 0 else value).bit_length(),
    "compareTo(Object|BigInteger?)": lambda vm, a, b: _compare(
        vm, a, state_of(cast(vm, b, BIG_INTEGER), int)
    ),
    "doubleValue()": lambda vm, value: float(digits_of(vm, value)),
    "equals(Object)": lambda vm, a, b: (
        vm.is_instance(b, BIG_INTEGER) and _compare(vm, a, state_of(b, int)) == 0
    ),
    "hashCode()": _hash,
    "intValue|longValue()": _low_bits,
    "modInverse(BigInteger)": lambda vm, value, modulus: _modular_power(vm, value, -1, modulus),
    "modPow(BigInteger, BigInteger)": _modular_power,
    "pow(int)": _power,
    "shiftLeft(int)": _shift,
    "shiftRight(int)": lambda vm, value, distance: _shift(vm, value, -distance),
    "signum()": lambda vm, value: _compare(vm, value, 0),
    "toString()": _text,
    "toString(int)": _text,
}


class Counter(State):
    def __init__(self, kind: str, value: int) -> None:
        self.kind, self.value = ord(kind), value

    def swap(self, value: int) -> int:
        old, self.value = self.value, narrow(self.kind, to_long(value))
        return old


def _counter_class(name: str, primitive: str, kind: str) -> Class:
    return Class(
        f"java/util/concurrent/atomic/Atomic{name}",
        "Number",
        state=Counter,
        methods={
            "<init>()": lambda: Counter(kind, 0),
            f"<init>({primitive})": lambda value: Counter(kind, value),
            f"addAndGet({primitive})": lambda counter, n: counter.swap(counter.value + n) + n,
            "decrementAndGet()": lambda counter: counter.swap(counter.value - 1) - 1,
            "get|intValue|longValue|doubleValue()": lambda counter: counter.value,
            f"getAndAdd({primitive})": lambda counter, n: counter.swap(counter.value + n),
            "getAndDecrement()": lambda counter: counter.swap(counter.value - 1),
            "getAndIncrement()": lambda counter: counter.swap(counter.value + 1),
            "incrementAndGet()": lambda counter: counter.swap(counter.value + 1) + 1,
            f"set|getAndSet({primitive})": Counter.swap,
            "toString()": lambda counter: str(counter.value),
        },
    )


CLASSES = [
    Class(
        BIG_INTEGER,
        "Number",
        "Comparable",
        state=int,
        methods=_BIG_METHODS,
        statics={"valueOf(long)": _big},
        fields={
            name: lambda vm, value=value: _big(vm, value)
            for name, value in {"ZERO": 0, "ONE": 1, "TWO": 2, "TEN": 10}.items()
        },
    ),
    _counter_class("Integer", "int", "I"),
    _counter_class("Long", "long", "J"),
]
