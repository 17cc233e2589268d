"""Resolved instructions of a running program."""

from typing import Final, final

from mypy_extensions import i64

from pack200.interpreter import kinds
from pack200.interpreter.machine import Machine
from pack200.interpreter.model import Field, Instance, JavaClass, Method
from pack200.interpreter.resolution import select_method
from pack200.interpreter.routine import Routine, Site
from pack200.interpreter.runtime import Runtime
from pack200.interpreter.signals import Fault
from pack200.interpreter.slots import wrong_type


@final
class Constant(Site):
    def __init__(self, vm: Machine, kind: i64, value: object) -> None:
        self.slots: Final = vm.slots
        self.kind: Final = kind
        self.value: Final = value

    def execute(self, slot: i64) -> Routine | None:
        self.slots.put(slot, self.kind, self.value)
        return None


@final
class StaticAccess(Site):
    def __init__(self, vm: Runtime, field: Field, writes: bool) -> None:
        self.vm: Final = vm
        self.field: Final = field
        self.writes: Final = writes

    def execute(self, slot: i64) -> Routine | None:
        field = self.field
        self.vm.initialize(field.owner)
        if self.writes:
            field.value = self.vm.slots.get(slot, field.kind)
        else:
            self.vm.slots.put(slot, field.kind, field.value)
        return None


@final
class FieldAccess(Site):
    def __init__(self, vm: Runtime, field: Field, writes: bool) -> None:
        self.slots: Final = vm.slots
        self.field: Final = field
        self.writes: Final = writes
        self.checked = field.owner  # the latest class known to have the field

    def execute(self, slot: i64) -> Routine | None:
        field = self.field
        instance = self.slots.instance(slot)
        if instance.cls is not self.checked:
            if not instance.cls.is_subtype_of(field.owner):
                raise wrong_type()
            self.checked = instance.cls
        if self.writes:
            instance.values[field.index] = self.slots.get(slot + 1, field.kind)
        else:
            self.slots.put(slot, field.kind, instance.values[field.index])
        return None


@final
class DirectCall(Site):
    """`invokestatic`, `invokespecial` and `invokedynamic`."""

    def __init__(self, vm: Runtime, method: Method) -> None:
        self.vm: Final = vm
        self.method: Final = method
        self.routine: Routine | None = None

    def execute(self, slot: i64) -> Routine | None:
        method = self.method
        if method.is_static:
            self.vm.initialize(method.owner)
        elif not self.vm.slots.instance(slot).cls.is_subtype_of(method.owner):
            raise wrong_type()
        if self.routine is None:
            self.routine = _call(self.vm, method, slot)
        return self.routine


@final
class VirtualCall(Site):
    def __init__(self, vm: Runtime, resolved: Method) -> None:
        self.vm: Final = vm
        self.resolved: Final = resolved
        self.receiver: JavaClass | None = None  # the latest, whose code is `routine`
        self.routine: Routine | None = None

    def execute(self, slot: i64) -> Routine | None:
        cls = self.vm.slots.instance(slot).cls
        if cls is not self.receiver or self.routine is None:
            self.routine = _call(self.vm, select_method(cls, self.resolved), slot)
            self.receiver = cls
        return self.routine


def _call(vm: Runtime, method: Method, slot: i64) -> Routine | None:
    if method.native is None:
        return vm.routine(method)
    result = vm.call_native(method, vm.slots.get_all(slot, method.argument_kinds))
    vm.slots.put(slot, method.signature.result_kind, result)
    return None


@final
class NewObject(Site):
    def __init__(self, vm: Runtime, cls: JavaClass) -> None:
        self.vm: Final = vm
        self.cls: Final = cls

    def execute(self, slot: i64) -> Routine | None:
        self.vm.initialize(self.cls)
        self.vm.slots.references[slot] = self.vm.instantiate(self.cls)
        return None


@final
class NewArray(Site):
    def __init__(self, vm: Machine, cls: JavaClass, dimensions: i64) -> None:
        self.vm: Final = vm
        self.cls: Final = cls
        self.kinds: Final = b"I" * dimensions

    def execute(self, slot: i64) -> Routine | None:
        lengths: list[int] = self.vm.slots.get_all(slot, self.kinds)
        for length in lengths:
            if length < 0:
                raise Fault("java/lang/NegativeArraySizeException", str(length))
        outermost = self.vm.blank_array(self.cls, lengths[0])
        self.vm.slots.references[slot] = outermost  # so that it counts as live while it fills
        level = [outermost]
        for length in lengths[1:]:
            level = [inner for array in level for inner in self._fill(array, length)]
        return None

    def _fill(self, array: Instance, length: i64) -> list[Instance]:
        component = array.cls.component
        assert component is not None
        for at in range(len(array.values)):
            array.values[at] = self.vm.blank_array(component, length)
        return array.values


@final
class TypeTest(Site):
    """`checkcast` and `instanceof`. The class is not loaded for as long as only null comes."""

    def __init__(self, vm: Runtime, class_name: str, is_cast: bool) -> None:
        self.vm: Final = vm
        self.class_name: Final = class_name
        self.is_cast: Final = is_cast
        self.cls: JavaClass | None = None

    def execute(self, slot: i64) -> Routine | None:
        instance = self.vm.slots.references[slot]
        passes = False
        if instance is not None:
            if self.cls is None:
                self.cls = self.vm.load(self.class_name)
            passes = instance.cls.is_subtype_of(self.cls)
            if self.is_cast and not passes:
                raise bad_cast(instance.cls, self.cls)
        if not self.is_cast:
            self.vm.slots.put(slot, kinds.INT, 1 if passes else 0)
        return None


def bad_cast(actual: JavaClass, wanted: JavaClass) -> Fault:
    first, second = actual.java_name(), wanted.java_name()
    if _module(actual) == _module(wanted):
        places = f"{first} and {second} are in {_module(actual)}"
    else:
        places = f"{first} is in {_module(actual)}; {second} is in {_module(wanted)}"
    message = f"class {first} cannot be cast to class {second} ({places})"
    return Fault("java/lang/ClassCastException", message)


def _module(cls: JavaClass) -> str:
    while cls.component is not None:
        cls = cls.component
    if cls.symbols is None:
        return "module java.base of loader 'bootstrap'"
    return "unnamed module of loader 'app'"
