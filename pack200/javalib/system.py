"""System and its two streams: all that a program sees of the host."""

import time
from collections.abc import Callable

from pack200.interpreter.model import Instance
from pack200.interpreter.program import STDERR, STDOUT
from pack200.interpreter.runtime import Runtime
from pack200.interpreter.signals import Exit
from pack200.javalib.core import PRIMITIVE_NAMES
from pack200.javalib.faults import fault, not_null
from pack200.javalib.notation import Class, State, state_of
from pack200.javalib.text.formatting import format_methods
from pack200.javalib.text.strings import for_printables
from pack200.javalib.values import LOOP_STEPS, Value, text_of


class Stream(State):
    java = "java/io/PrintStream"

    def __init__(self, number: int) -> None:
        self.number = number


def copy_elements(
    vm: Runtime, source: Value, start: int, target: Value, at: int, length: int
) -> None:
    source, target = not_null(source), not_null(target)
    ends = (("source", source, start), ("destination", target, at))
    for role, array, _ in ends:
        if not array.cls.is_array():
            message = f"arraycopy: {role} type {array.cls.java_name()} is not an array"
            raise fault("ArrayStoreException", message)
    if source.cls.element_kind != target.cls.element_kind:
        message = f"type mismatch: can not copy {_element(source)}[] into {_element(target)}[]"
        raise fault("ArrayStoreException", f"arraycopy: {message}")
    for role, array, index in ends:
        _check(index >= 0, f"{role} index {index}", array)
    if length < 0:
        raise fault("ArrayIndexOutOfBoundsException", f"arraycopy: length {length} is negative")
    for role, array, index in ends:
        _check(index + length <= len(array.values), f"last {role} index {index + length}", array)
    vm.spend(length)
    values = source.values[start : start + length]
    if source.cls.is_subtype_of(target.cls):
        target.values[at : at + length] = values
        return
    for index, value in enumerate(values, at):
        target.values[index] = storable(vm, target, value)


def storable(vm: Runtime, array: Instance, value: Value) -> Value:
    """The value, if the array may hold it."""
    vm.spend(LOOP_STEPS)
    component = array.cls.component
    if component and value and not value.cls.is_subtype_of(component):
        raise fault("ArrayStoreException", value.cls.java_name())
    return value


def _element(array: Instance) -> str:
    return PRIMITIVE_NAMES.get(array.cls.element_kind, "object array")


def _check(fits: bool, what: str, array: Instance) -> None:
    if not fits:
        message = f"arraycopy: {what} out of bounds for {_element(array)}[{len(array.values)}]"
        raise fault("ArrayIndexOutOfBoundsException", message)


def _exit(status: int) -> None:
    raise Exit(status)


def _printer(ending: str) -> Callable[[Runtime, Instance, str], Instance]:
    def write(vm: Runtime, this: Instance, text: str) -> Instance:
        vm.write(state_of(this, Stream).number, text + ending)
        return this

    return write


CLASSES = [
    Class(
        "java/lang/System",
        statics={
            "arraycopy(Object, int, Object, int, int)": copy_elements,
            "currentTimeMillis()": lambda: time.time_ns() // 1_000_000,
            "exit(int)": _exit,
            "gc()": lambda: None,
            "identityHashCode(Object)": lambda vm, value: vm.identity_hash(value) if value else 0,
            "lineSeparator()": lambda: "\n",
            "nanoTime()": time.monotonic_ns,
        },
        fields={"out": lambda vm: Stream(STDOUT), "err": lambda vm: Stream(STDERR)},
    ),
    Class(
        Stream.java,
        implements="Appendable Closeable",
        state=Stream,
        methods={
            **for_printables("print|append", _printer("")),
            **for_printables("println", _printer("\n")),
            **format_methods("printf|format", _printer("")),
            "flush()": lambda stream: None,
            "println()": lambda vm, stream: vm.write(stream.number, "\n"),
        },
    ),
    Class(
        "java/lang/IO",
        statics={
            "print(Object)": lambda vm, value: vm.write(STDOUT, text_of(vm, value)),
            "println()": lambda vm: vm.write(STDOUT, "\n"),
            "println(Object)": lambda vm, value: vm.write(STDOUT, text_of(vm, value) + "\n"),
        },
    ),
]
