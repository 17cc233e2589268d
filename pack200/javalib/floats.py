"""Java's floating-point values as Python floats: their bits, their order and their text."""

import math
import re
import struct
from decimal import Decimal

from pack200.interpreter.arithmetic import to_float
from pack200.interpreter.resolution import lacking
from pack200.javalib.faults import fault

CONTROLS = "".join(map(chr, range(0x21)))  # what parsing and `trim` remove
_DECIMAL = re.compile(r"([+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?)[fFdD]?", re.ASCII)
_HEX = re.compile(r"([+-]?0x(?:[\da-f]++\.?[\da-f]*+|\.[\da-f]++)p[+-]?\d++)[fd]?", re.ASCII | re.I)
_NAMED = re.compile(r"[+-]?(?:NaN|Infinity)")


def _single_from(exact: Decimal) -> float:
    """Round to the nearest `float` in one step. A double rounded to odd can be rounded again."""
    near = float(exact)
    if near != exact and double_bits(near) & 1 == 0:
        near = math.nextafter(near, math.inf if exact > near else -math.inf)
    return to_float(near)


def double_bits(value: float) -> int:
    return int(struct.unpack(">q", struct.pack(">d", math.nan if math.isnan(value) else value))[0])


def float_bits(value: float) -> int:
    return int(struct.unpack(">i", struct.pack(">f", math.nan if math.isnan(value) else value))[0])


def total_order(value: float) -> int:
    """A key that sorts as `Double.compare` does: -0.0 below 0.0, and NaN above all."""
    bits = double_bits(value)
    return bits if bits >= 0 else -(bits & (1 << 63) - 1) - 1


def shortest(value: float) -> Decimal:
    """The decimal that stands for a finite double: the nearest of the shortest, of two digits."""
    decimal = Decimal(repr(value))
    return decimal if len(decimal.as_tuple().digits) > 1 else Decimal(f"{value:.1e}")


def _shortest_single(value: float) -> Decimal:
    for digits in range(2, 9):
        nearest = Decimal(f"{value:.{digits - 1}e}")
        # At a power of two there is more room above than below.
        for candidate in (nearest, nearest + Decimal(1).scaleb(nearest.adjusted() - digits + 1)):
            if _single_from(candidate) == value:
                return candidate
    return Decimal(f"{value:.8e}")


def float_text(value: float, is_single: bool = False) -> str:
    """What `Double.toString` or `Float.toString` gives."""
    if not math.isfinite(value):
        return str(Decimal(value))
    if value == 0:
        return repr(value)
    decimal = (_shortest_single if is_single else shortest)(abs(value)).normalize()
    exponent = 0 if -3 <= decimal.adjusted() < 7 else decimal.adjusted()
    whole, _, fraction = f"{decimal.scaleb(-exponent):f}".partition(".")
    return f"{'-' * (value < 0)}{whole}.{fraction or 0}{f'E{exponent}' if exponent else ''}"


def parse_float(given: str, is_single: bool = False) -> float:
    """What `Double.parseDouble` or `Float.parseFloat` gives."""
    text = given.strip(CONTROLS)
    if match := _DECIMAL.fullmatch(text):
        value = float(match[1])
        return _single_from(Decimal(match[1])) if is_single and 0 < abs(value) < math.inf else value
    if match := _HEX.fullmatch(text):
        return _parse_hex(match[1], is_single)
    if _NAMED.fullmatch(text):
        return float(text)
    if re.match(r"[+-]?\d*+\.\d*+\.", text):
        raise fault("NumberFormatException", "multiple points")
    raise fault("NumberFormatException", f'For input string: "{given}"' if text else "empty String")


def _parse_hex(text: str, is_single: bool) -> float:
    try:
        value = float.fromhex(text)
    except OverflowError:
        return -math.inf if text.startswith("-") else math.inf
    if is_single and to_float(value) != value:
        raise lacking("rounding a hexadecimal number to a float")
    return value
