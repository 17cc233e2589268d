"""String and CharSequence."""

from collections.abc import Callable, Iterable
from typing import Any

from pack200.interpreter.heap import NUMBER_SIZE
from pack200.interpreter.model import STRING, Instance
from pack200.interpreter.resolution import lacking
from pack200.interpreter.runtime import Runtime
from pack200.interpreter.text import from_units, to_units
from pack200.javalib.faults import check_index, check_range, fault, not_null, require
from pack200.javalib.floats import CONTROLS
from pack200.javalib.functions import closure
from pack200.javalib.notation import INTERFACE, PRIMITIVES, Class, Methods, state_of
from pack200.javalib.text import patterns
from pack200.javalib.text.characters import WHITESPACE, code_point_at, fold
from pack200.javalib.text.formatting import format_text
from pack200.javalib.values import (
    LOOP_STEPS,
    Value,
    cast,
    join,
    polynomial,
    recase,
    reserve_text,
    text_of,
)

_CHARSET = "java/nio/charset/Charset"


def read(vm: Runtime, text: str) -> str:
    """Pay for a pass over the text."""
    vm.spend(len(text))
    return text


def _counted(start: int, count: int, length: int) -> slice:
    if not 0 <= start <= start + count <= length:
        message = f"Range [{start}, {start} + {count}) out of bounds for length {length}"
        raise fault("StringIndexOutOfBoundsException", message)
    return slice(start, start + count)


def from_chars(vm: Runtime, chars: Value, start: int = 0, count: int | None = None) -> str:
    values = not_null(chars).values
    span = _counted(start, len(values) if count is None else count, len(values))
    return read(vm, "".join(map(chr, values[span])))


def for_printables(names: str, use: Callable[..., Any], leading: str = "") -> Methods:
    """The overloads that take a value of any type last, and give its text to `use`."""

    def overload(kind: str) -> Callable[..., Any]:
        def method(vm: Runtime, this: Value, *rest: Any) -> Any:
            text = from_chars(vm, rest[-1]) if kind == "[" else text_of(vm, rest[-1], kind)
            return use(vm, this, *rest[:-1], text)

        return method

    kinds = {**PRIMITIVES, "char[]?": "[", "Object|String?|CharSequence?|StringBuffer?": "L"}
    return {f"{names}({leading}{name})": overload(kind) for name, kind in kinds.items()}


def compare_texts(vm: Runtime, left: str, right: str, key: Callable[[str], int] = ord) -> int:
    for ours, theirs in zip(left, right, strict=False):
        vm.spend(LOOP_STEPS)
        if ours != theirs and (difference := key(ours) - key(theirs)):
            return difference
    return len(left) - len(right)


def _compare_folded(vm: Runtime, left: str, right: str) -> int:
    return compare_texts(vm, from_units(read(vm, left)), from_units(read(vm, right)), fold)


def _as_text(target: str | int) -> str | None:
    if isinstance(target, str):
        return target
    return to_units(chr(target)) if 0 <= target <= 0x10FFFF else None


def index_of(vm: Runtime, text: str, target: str | int, start: int = 0) -> int:
    start = min(max(start, 0), len(text))
    found = -1 if (sought := _as_text(target)) is None else text.find(sought, start)
    vm.spend(((len(text) if found < 0 else found) - start) >> 2)
    return found


def last_index_of(vm: Runtime, text: str, target: str | int, start: int = 1 << 31) -> int:
    if (sought := _as_text(target)) is None or start < 0:
        return -1
    vm.spend(len(text) * len(sought) >> 4)  # searching backwards can be quadratic
    return text.rfind(sought, 0, start + len(sought))


def _replace(vm: Runtime, text: str, old: str, new: str) -> str:
    reserve_text(vm, len(text) + read(vm, text).count(old) * len(new))
    return text.replace(old, new)


def repeat(vm: Runtime, text: str, count: int) -> str:
    require(count >= 0, f"count is negative: {count}")
    reserve_text(vm, len(text) * count)
    return text * count


def _array(vm: Runtime, class_name: str, length: int, values: Iterable[int]) -> Instance:
    vm.spend(4 * length)
    vm.allocate(NUMBER_SIZE * length)
    return vm.array(class_name, list(values))


def _encode(vm: Runtime, text: str, charset: str = "UTF-8") -> Instance:
    data = from_units(text).encode(charset, "replace")
    return _array(vm, "[B", len(data), memoryview(data).cast("b"))


def _decode(values: list[int], charset: str = "UTF-8") -> str:
    return to_units(bytes(value & 0xFF for value in values).decode(charset, "replace"))


def _charset(name: str) -> str:
    if name.upper() not in _CHARSETS:
        raise lacking(f"the charset {name[:80]}")
    return name


def _get_chars(vm: Runtime, text: str, start: int, end: int, target: Value, at: int) -> None:
    part = read(vm, text[check_range(start, end, len(text), "String")])
    values = not_null(target).values
    vm.allocate(NUMBER_SIZE * len(part))
    values[_counted(at, len(part), len(values))] = map(ord, part)


def _regions_match(
    vm: Runtime, text: str, folds: int, at: int, other: str, other_at: int, length: int
) -> bool:
    if min(at, other_at) < 0 or at + length > len(text) or other_at + length > len(other):
        return False
    ours, theirs = text[at : at + max(length, 0)], other[other_at : other_at + max(length, 0)]
    return _compare_folded(vm, ours, theirs) == 0 if folds else ours == theirs


def _hash(vm: Runtime, text: str) -> int:
    vm.spend(LOOP_STEPS * len(text))
    return polynomial(map(ord, text), 0)


def _equals(vm: Runtime, text: str, other: Value) -> bool:
    return other is not None and other.cls.name == STRING and read(vm, text) == other.state


def _sequence_text(vm: Runtime, sequence: Value) -> str:
    return read(vm, text_of(vm, not_null(sequence)))


_CHARSETS = ("UTF-8", "US-ASCII", "ISO-8859-1")
_STRING_METHODS: Methods = {
    "<init>()": lambda: "",
    "<init>(String)": lambda text: text,
    "<init>(StringBuilder?|StringBuffer?)": _sequence_text,
    "<init>(byte[])": _decode,
    "<init>(byte[], Charset)": _decode,
    "<init>(byte[], String)": lambda values, name: _decode(values, _charset(name)),
    "<init>(char[]?)": from_chars,
    "<init>(char[]?, int, int)": from_chars,
    "charAt(int)": lambda text, at: ord(text[check_index(at, len(text), "String")]),
    "codePointAt(int)": lambda text, at: code_point_at(text, check_index(at, len(text), "String")),
    "codePointCount(int, int)": lambda vm, text, start, end: len(
        from_units(read(vm, text[check_range(start, end, len(text))]))
    ),
    "compareTo(Object)": lambda vm, a, b: compare_texts(vm, a, vm.text(cast(vm, b, STRING))),
    "compareTo(String)": compare_texts,
    "compareToIgnoreCase(String)": _compare_folded,
    "concat(String)": lambda vm, text, more: join(vm, (text, more)) if more else text,
    "contains(CharSequence)": lambda vm, text, part: index_of(vm, text, part) >= 0,
    "contentEquals(CharSequence)": lambda text, other: text == other,
    "endsWith(String)": lambda text, end: text.endswith(end),
    "equals(Object)": _equals,
    "equalsIgnoreCase(String?)": lambda vm, text, other: (
        other is not None and _compare_folded(vm, text, vm.text(other)) == 0
    ),
    "formatted(Object[]?)": format_text,
    "getChars(int, int, char[]?, int)": _get_chars,
    "getBytes()": _encode,
    "getBytes(Charset)": _encode,
    "getBytes(String)": lambda vm, text, name: _encode(vm, text, _charset(name)),
    "hashCode()": _hash,
    "indexOf(String|int)": index_of,
    "indexOf(String|int, int)": index_of,
    "intern()": lambda vm, text: vm.intern(read(vm, text)),
    "isBlank()": lambda vm, text: not read(vm, text).strip(WHITESPACE),
    "lastIndexOf(String|int)": last_index_of,
    "lastIndexOf(String|int, int)": last_index_of,
    "length()": len,
    "regionMatches(boolean, int, String, int, int)": _regions_match,
    "regionMatches(int, String, int, int)": lambda vm, text, *rest: _regions_match(
        vm, text, False, *rest
    ),
    "repeat(int)": repeat,
    "replace(CharSequence, CharSequence)": _replace,
    "replace(char, char)": lambda vm, text, old, new: _replace(vm, text, chr(old), chr(new)),
    "startsWith(String)": lambda text, start: text.startswith(start),
    "startsWith(String, int)": lambda text, start, at: at >= 0 and text.startswith(start, at),
    "strip()": lambda vm, text: read(vm, text).strip(WHITESPACE),
    "stripLeading()": lambda vm, text: read(vm, text).lstrip(WHITESPACE),
    "stripTrailing()": lambda vm, text: read(vm, text).rstrip(WHITESPACE),
    "substring(int)": lambda text, at: text[check_range(at, len(text), len(text), "String")],
    "substring|subSequence(int, int)": lambda text, start, end: text[
        check_range(start, end, len(text), "String")
    ],
    "toCharArray()": lambda vm, text: _array(vm, "[C", len(text), map(ord, text)),
    "toLowerCase()": lambda vm, text: recase(vm, text, str.lower),
    "toLowerCase(Locale)": lambda vm, text, _: recase(vm, text, str.lower),
    "toString()": lambda text: text,
    "toUpperCase()": lambda vm, text: recase(vm, text, str.upper),
    "toUpperCase(Locale)": lambda vm, text, _: recase(vm, text, str.upper),
    "transform(Function)": lambda this, function: function(this),
    "trim()": lambda vm, text: read(vm, text).strip(CONTROLS),
    **patterns.STRING_METHODS,
}
_STRING_STATICS: Methods = {
    **{
        f"valueOf({name})": lambda vm, value, kind=kind: text_of(vm, value, kind)
        for name, kind in PRIMITIVES.items()
    },
    "format(Locale, String, Object[]?)": lambda vm, _, *rest: format_text(vm, *rest),
    "format(String, Object[]?)": format_text,
    "join(CharSequence, CharSequence[]|Iterable)": lambda vm, separator, parts: join(
        vm, (text_of(vm, part) for part in parts), separator
    ),
    "valueOf(Object)": lambda vm, value: (
        vm.call(value, "toString()Ljava/lang/String;") if value else "null"
    ),
    "valueOf|copyValueOf(char[]?)": from_chars,
    "valueOf|copyValueOf(char[]?, int, int)": from_chars,
}

CLASSES = [
    Class(
        STRING,
        implements="CharSequence Comparable Serializable",
        state=str,
        passed_as=lambda vm, string: read(vm, vm.text(string)),
        methods=_STRING_METHODS,
        statics=_STRING_STATICS,
        fields={
            "CASE_INSENSITIVE_ORDER": lambda vm: closure(
                vm, "Comparator", lambda a, b: _compare_folded(vm, vm.text(a), vm.text(b))
            )
        },
    ),
    Class(
        "java/lang/CharSequence",
        flags=INTERFACE,
        passed_as=_sequence_text,
        methods={"isEmpty()": lambda vm, this: not vm.call(this, "length()I")},
    ),
    Class(
        _CHARSET,
        passed_as=lambda vm, charset: _charset(state_of(charset, str)),
        methods={"name|toString()": lambda vm, this: vm.string(state_of(this, str))},
    ),
    Class(
        "java/nio/charset/StandardCharsets",
        fields={
            name.replace("-", "_"): lambda vm, name=name: vm.new(_CHARSET, name)
            for name in _CHARSETS
        },
    ),
]
