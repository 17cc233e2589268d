"""The format strings of `String.format` and `printf`, in the root locale."""

import math
import re
from collections.abc import Callable, Iterator
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from numbers import Real
from typing import Any, NamedTuple

from pack200.interpreter.resolution import lacking
from pack200.interpreter.runtime import Runtime
from pack200.javalib.faults import fault
from pack200.javalib.floats import shortest
from pack200.javalib.notation import Class, Methods, state_of
from pack200.javalib.text.characters import code_point_text
from pack200.javalib.values import (
    BIG_INTEGER,
    BITS,
    LOOP_STEPS,
    UNBOXED,
    Value,
    digits_of,
    hash_of,
    join,
    recase,
    reserve_text,
    text_of,
)

_PIECE = re.compile(
    r"[^%]+|%(?:([1-9]\d{0,8})\$)?([-#+ 0,(<]*+)(\d{1,9})?(?:\.(\d{1,9}))?([a-zA-Z%])|%(.?)",
    re.ASCII | re.DOTALL,
)
# For each conversion: its flags, whether it has a precision, and the kinds of box that it takes.
_CONVERSIONS = {
    **dict.fromkeys("bBhHsS", ("-<", True, "")),
    **dict.fromkeys("cC", ("-<", False, "CBSI")),
    "d": ("-<+ 0,(", False, "BSIJ"),
    **dict.fromkeys("oxX", ("-<#0", False, "BSIJ")),
    **dict.fromkeys("eE", ("-<+ 0(", True, "FD")),
    **dict.fromkeys("fgG", ("-<+ 0,(", True, "FD")),
    "%": ("-", False, ""),
    "n": ("", False, ""),
}
_EXACT = Context(MAX_PREC, ROUND_HALF_UP)


class _Specifier(NamedTuple):
    flags: str
    width: int
    precision: int | None
    conversion: str


def _parse(match: re.Match[str]) -> _Specifier:
    _, flags, width, precision, conversion, stray = match.groups()
    if conversion not in _CONVERSIONS:
        if conversion in ("a", "A", "t", "T"):
            raise lacking(f"the format %{conversion}")
        message = f"Conversion = '{conversion or stray or '%'}'"
        raise fault("UnknownFormatConversionException", message)
    allowed, has_precision, _ = _CONVERSIONS[conversion]
    given = set(flags)
    if not width and given & set("-0"):
        raise fault("MissingFormatWidthException", match[0])
    if precision and not has_precision:
        raise fault("IllegalFormatPrecisionException", str(int(precision)))
    clash = len(given) < len(flags) or given >= set("-0") or given >= set("+ ")
    if clash or given - set(allowed) or (width and conversion == "n"):
        raise lacking(f"the format {match[0][:80]}")
    return _Specifier(flags, int(width or 0), int(precision) if precision else None, conversion)


def _pieces(vm: Runtime, template: str, arguments: Value) -> Iterator[str]:
    vm.spend(LOOP_STEPS * len(template))
    for match in _PIECE.finditer(template):  # a bad specifier is found before anything is printed
        if match[0].startswith("%"):
            _parse(match)
    ordinary = index = -1
    for match in _PIECE.finditer(template):
        if not match[0].startswith("%"):
            yield match[0]
            continue
        spec = _parse(match)
        reserve_text(vm, spec.width + (spec.precision or 0))
        if spec.conversion in "%n":
            text = "%" if spec.conversion == "%" else "\n"
        else:
            if "<" not in spec.flags:
                ordinary += not match[1]
                index = int(match[1]) - 1 if match[1] else ordinary
            if index < 0 or (arguments and index >= len(arguments.values)):
                raise fault("MissingFormatArgumentException", f"Format specifier '{match[0]}'")
            text = _convert(vm, spec, arguments and arguments.values[index])
        if spec.conversion.isupper():
            text = recase(vm, text, str.upper)
        yield text.ljust(spec.width) if "-" in spec.flags else text.rjust(spec.width)


def _convert(vm: Runtime, spec: _Specifier, value: Value) -> str:
    conversion = spec.conversion.lower()
    kind = UNBOXED.get(value.cls.name, "L") if value else "L"
    if conversion == "b":
        return text_of(vm, value and (kind != "Z" or value.state), "Z")[: spec.precision]
    if conversion == "s" or value is None:
        return text_of(vm, value)[: spec.precision]
    if conversion == "h":
        return f"{hash_of(vm, value) % 2**32:x}"[: spec.precision]
    if value.cls.name == BIG_INTEGER and conversion in "dox":
        if conversion != "d":
            raise lacking(f"the format %{conversion} for a BigInteger")
    elif kind not in _CONVERSIONS[conversion][2]:
        raise fault("IllegalFormatConversionException", f"{conversion} != {value.cls.java_name()}")
    number = state_of(value, Real)
    if conversion == "c":
        return code_point_text(number)
    if conversion in "ox":
        prefix = {"o": "0", "x": "0x"}[conversion] if "#" in spec.flags else ""
        return _filled(spec, prefix, f"{number % 2 ** BITS[kind]:{conversion}}", "")
    grouping = "," if "," in spec.flags else ""
    if conversion == "d":
        return _signed(spec, number < 0, digits_of(vm, abs(number), grouping))
    if not math.isfinite(number):
        plain = spec._replace(flags=spec.flags.replace("0", ""))
        return "NaN" if math.isnan(number) else _signed(plain, number < 0, "Infinity")
    precision = 6 if spec.precision is None else spec.precision
    digits = _real(shortest(abs(number)), conversion, precision, grouping)
    return _signed(spec, math.copysign(1, number) < 0, digits)


def _real(number: Decimal, conversion: str, precision: int, grouping: str) -> str:
    """Java rounds the digits that it would print, half up, and not the exact binary value."""
    if conversion == "f":
        return f"{_EXACT.quantize(number, _EXACT.scaleb(1, -precision)):{grouping}f}"
    digits = precision + 1 if conversion == "e" else max(precision, 1)
    number = Context(digits, ROUND_HALF_UP).plus(number)
    exponent = number.adjusted() if number else 0
    if conversion == "g" and -4 <= exponent < digits:
        return _real(number, "f", digits - 1 - exponent, grouping)
    return f"{_real(number.scaleb(-exponent), 'f', digits - 1, '')}e{exponent:+03d}"


def _signed(spec: _Specifier, is_negative: bool, digits: str) -> str:
    if is_negative:
        return _filled(spec, *(("(", digits, ")") if "(" in spec.flags else ("-", digits, "")))
    return _filled(spec, "".join(flag for flag in spec.flags if flag in "+ "), digits, "")


def _filled(spec: _Specifier, prefix: str, digits: str, suffix: str) -> str:
    room = spec.width - len(prefix + suffix) if "0" in spec.flags else 0
    return prefix + digits.rjust(room, "0") + suffix


def format_text(vm: Runtime, template: str, arguments: Value) -> str:
    return join(vm, _pieces(vm, template, arguments))


def format_methods(names: str, write: Callable[[Runtime, Any, str], Any]) -> Methods:
    """Methods like `printf`, which write each piece as it is made."""

    def method(vm: Runtime, this: Value, template: str, arguments: Value) -> Value:
        for piece in _pieces(vm, template, arguments):
            write(vm, this, piece)
        return this

    return {
        f"{names}(String, Object[]?)": method,
        f"{names}(Locale, String, Object[]?)": lambda vm, this, _, *rest: method(vm, this, *rest),
    }


_LOCALE = "java/util/Locale"
CLASSES = [
    Class(
        _LOCALE,
        methods={"toString()": lambda vm, this: vm.string(state_of(this, str))},
        fields={
            field: lambda vm, tag=tag: vm.new(_LOCALE, tag)
            for field, tag in {"ROOT": "", "ENGLISH": "en", "UK": "en_GB", "US": "en_US"}.items()
        },
    )
]
