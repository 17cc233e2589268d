"""Runs a program's `main`, as the `java` launcher does."""

# Runs interpreted.

from collections.abc import Callable, Mapping, Sequence
from typing import Final

from pack200.classfile.reader import ACC_ABSTRACT
from pack200.errors import ExecutionError, OptionError, printable
from pack200.interpreter.budget import DEFAULT_BUDGET, Budget
from pack200.interpreter.builtin import Library
from pack200.interpreter.dispatch import find_method
from pack200.interpreter.kinds import Signature
from pack200.interpreter.linker import Vm
from pack200.interpreter.machine import Frame
from pack200.interpreter.model import Instance, JavaClass, Method
from pack200.interpreter.runtime import Runtime
from pack200.interpreter.signals import Exit, Fault, Thrown, room_to_recurse
from pack200.interpreter.text import from_units, to_units
from pack200.limits import DEFAULT_LIMITS, Limits

STDOUT: Final = 1
STDERR: Final = 2

_MAIN_DESCRIPTORS: Final = ("([Ljava/lang/String;)V", "()V")


def run_main(
    classes: Mapping[str, bytes],
    main_class: str,
    arguments: Sequence[str],
    library: Library,
    write: Callable[[int, str], object],
    budget: Budget = DEFAULT_BUDGET,
    limits: Limits = DEFAULT_LIMITS,
    observer: Callable[[Runtime, Frame], object] | None = None,
) -> int:
    """Return the exit status. `classes` is by internal name; `write` gets STDOUT or STDERR."""
    if not 0 <= min(budget) <= max(budget) < 1 << 62:
        raise OptionError("a budget must be from 0 to 2^62")

    def write_units(stream: int, units: str) -> None:
        write(stream, from_units(units))

    vm = Vm(classes, library, write_units, budget.steps, budget.heap, limits, observer)
    try:
        with room_to_recurse():
            return _launch(vm, main_class.replace(".", "/"), arguments)
    except Exit as stop:
        return stop.status


def _launch(vm: Runtime, class_name: str, arguments: Sequence[str]) -> int:
    cls, main = _find_main(vm, class_name)
    try:
        vm.initialize(cls)
        values = [] if main.is_static else [vm.construct(cls.name, "()V")]
        if main.signature.parameters:
            strings = [vm.string(to_units(argument)) for argument in arguments]
            values.append(vm.array("[Ljava/lang/String;", strings))
        vm.invoke(main, values)
    except Thrown as thrown:
        return _report(vm, thrown.throwable)
    except Fault as fault:
        return _report(vm, vm.throwable(fault.class_name, fault.message))
    return 0


def _find_main(vm: Runtime, class_name: str) -> tuple[JavaClass, Method]:
    """Since Java 25, `main` may be an instance method, and may do without its parameter."""
    name = printable(class_name.replace("/", "."))
    if class_name not in vm.loader.files:
        raise ExecutionError(f"there is no class {name}")
    try:
        cls = vm.load(class_name)
    except Fault as fault:
        raise ExecutionError(f"cannot load {name}: {fault}") from None
    for descriptor in _MAIN_DESCRIPTORS:
        main = find_method(cls, "main", Signature(descriptor))
        if main and not main.is_private and (main.is_static or not cls.flags & ACC_ABSTRACT):
            return cls, main
    raise ExecutionError(f"{name} has no main method")


def _report(vm: Runtime, throwable: Instance) -> int:
    """Print an exception that nothing caught."""
    vm.write(STDERR, 'Exception in thread "main" ')
    try:
        vm.call(throwable, "printStackTrace()V")
    except (Thrown, Fault):
        vm.write(STDERR, throwable.cls.java_name() + "\n")
    return 1
