"""StringBuilder, StringBuffer, StringJoiner and StringTokenizer."""

from itertools import groupby
from typing import Any

from pack200.interpreter.heap import NUMBER_SIZE, POINTER_SIZE
from pack200.interpreter.runtime import Runtime
from pack200.interpreter.text import from_units, to_units
from pack200.javalib.faults import check_index, check_range, fault, not_null
from pack200.javalib.notation import Class, Methods, State, state_of
from pack200.javalib.text.characters import code_point_text
from pack200.javalib.text.strings import (
    compare_texts,
    for_printables,
    from_chars,
    index_of,
    last_index_of,
    read,
    repeat,
)
from pack200.javalib.values import Value, gather, join, text_of


class Builder(State):
    """A list of units, so that appending and indexing take constant time."""

    def __init__(self, vm: Runtime, text: str = "") -> None:
        self.vm = vm
        self.units: list[str] = []
        self.append(text)

    def text(self, start: int = 0, end: int | None = None) -> str:
        size = len(self.units)
        span = check_range(start, size if end is None else end, size, "String")
        return read(self.vm, "".join(self.units[span]))

    def append(self, text: str) -> "Builder":
        return self.insert(len(self.units), text)

    def insert(self, at: int, text: str) -> "Builder":
        check_range(at, len(self.units), len(self.units), "String")
        return self.replace(at, at, text)

    def replace(self, start: int, end: int, text: str = "") -> "Builder":
        size = len(self.units)
        span = check_range(start, min(end, size), size, "String")
        # The text is made into a list of its own on the way.
        self.vm.allocate(len(text) * (3 * POINTER_SIZE if text.isascii() else 2 * NUMBER_SIZE))
        self.vm.spend(len(text) + (size - start >> 4))
        self.units[span] = text
        return self

    def index(self, at: int) -> int:
        return check_index(at, len(self.units), "String")

    def set_char(self, at: int, char: int) -> None:
        self.units[self.index(at)] = chr(char)

    def set_length(self, length: int) -> None:
        if length < 0:
            raise fault("StringIndexOutOfBoundsException", f"String index out of range: {length}")
        size = len(self.units)
        self.replace(min(length, size), size, repeat(self.vm, "\0", max(length - size, 0)))

    def reverse(self) -> "Builder":
        return self.replace(0, len(self.units), to_units(from_units(self.text())[::-1]))


def _with_capacity(vm: Runtime, capacity: int) -> Builder:
    if capacity < 0:
        raise fault("NegativeArraySizeException", str(capacity))
    return Builder(vm)


def _append_part(vm: Runtime, builder: Builder, value: Value, start: int, end: int) -> Builder:
    text = text_of(vm, value)
    return builder.append(text[check_range(start, end, len(text))])


def _append_chars(vm: Runtime, builder: Builder, chars: Value, start: int, count: int) -> Builder:
    check_range(start, start + count, len(not_null(chars).values))
    return builder.append(from_chars(vm, chars, start, count))


def _compare(vm: Runtime, builder: Builder, other: Value) -> int:
    return compare_texts(vm, builder.text(), state_of(other, Builder).text())


def _searching(search: Any) -> Any:
    return lambda vm, builder, *rest: search(vm, builder.text(), *rest)


_BUILDER_METHODS: Methods = {
    **for_printables("append", lambda vm, this, text: state_of(this, Builder).append(text)),
    **for_printables(
        "insert", lambda vm, this, *rest: state_of(this, Builder).insert(*rest), "int, "
    ),
    "<init>()": lambda vm: Builder(vm),
    "<init>(String|CharSequence)": lambda vm, text: Builder(vm, text),
    "<init>(int)": _with_capacity,
    "append(CharSequence?, int, int)": _append_part,
    "append(char[]?, int, int)": _append_chars,
    "appendCodePoint(int)": lambda builder, point: builder.append(code_point_text(point)),
    "charAt(int)": lambda builder, at: ord(builder.units[builder.index(at)]),
    "compareTo(Object|StringBuilder?|StringBuffer?)": _compare,
    "delete(int, int)": Builder.replace,
    "deleteCharAt(int)": lambda builder, at: builder.replace(builder.index(at), at + 1),
    "ensureCapacity(int)": lambda builder, size: None,
    "indexOf(String)": _searching(index_of),
    "indexOf(String, int)": _searching(index_of),
    "lastIndexOf(String)": _searching(last_index_of),
    "lastIndexOf(String, int)": _searching(last_index_of),
    "length()": lambda builder: len(builder.units),
    "repeat(CharSequence, int)": lambda vm, builder, *rest: builder.append(repeat(vm, *rest)),
    "repeat(int, int)": lambda vm, builder, point, count: builder.append(
        repeat(vm, code_point_text(point), count)
    ),
    "replace(int, int, String)": Builder.replace,
    "reverse()": Builder.reverse,
    "setCharAt(int, char)": Builder.set_char,
    "setLength(int)": Builder.set_length,
    "substring(int)": Builder.text,
    "substring|subSequence(int, int)": Builder.text,
    "toString()": Builder.text,
    "trimToSize()": lambda builder: None,
}


class Joiner(State):
    def __init__(self, separator: str, prefix: str = "", suffix: str = "") -> None:
        self.separator, self.prefix, self.suffix = separator, prefix, suffix
        self.empty = prefix + suffix
        self.parts: list[str] = []


def _add_part(vm: Runtime, joiner: Joiner, part: Value) -> Joiner:
    vm.allocate(POINTER_SIZE)
    joiner.parts.append(text_of(vm, part))
    return joiner


def _set_empty(joiner: Joiner, text: str) -> Joiner:
    joiner.empty = text
    return joiner


def _joined(vm: Runtime, joiner: Joiner) -> str:
    if not joiner.parts:
        return joiner.empty
    return joiner.prefix + join(vm, joiner.parts, joiner.separator) + joiner.suffix


def _tokens(vm: Runtime, text: str, delimiters: str = " \t\n\r\f") -> list[str]:
    """The last token comes first."""
    runs = groupby(from_units(text), set(from_units(delimiters)).__contains__)
    return gather(vm, (to_units("".join(run)) for is_gap, run in runs if not is_gap))[::-1]


def _next_token(tokens: list[str]) -> str:
    if not tokens:
        raise fault("NoSuchElementException")
    return tokens.pop()


CLASSES = [
    *(
        Class(
            name,
            implements="Appendable CharSequence Comparable Serializable",
            state=Builder,
            methods=_BUILDER_METHODS,
        )
        for name in ("java/lang/StringBuilder", "java/lang/StringBuffer")
    ),
    Class(
        "java/util/StringJoiner",
        state=Joiner,
        methods={
            "<init>(CharSequence)": Joiner,
            "<init>(CharSequence, CharSequence, CharSequence)": Joiner,
            "add(CharSequence?)": _add_part,
            "length()": lambda vm, joiner: len(_joined(vm, joiner)),
            "setEmptyValue(CharSequence)": _set_empty,
            "toString()": _joined,
        },
    ),
    Class(
        "java/util/StringTokenizer",
        state=list,
        methods={
            "<init>(String)": _tokens,
            "<init>(String, String)": _tokens,
            "countTokens()": len,
            "hasMoreTokens()": bool,
            "nextToken()": _next_token,
        },
    ),
]
