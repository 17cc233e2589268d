"""The machine with real classes and objects. The library knows it as `vm`."""

from collections.abc import Callable, Mapping
from typing import Any, Final

from mypy_extensions import i64

from pack200.classfile.reader import ACC_STATIC
from pack200.interpreter import heap, kinds
from pack200.interpreter.arithmetic import narrow, to_float, to_long
from pack200.interpreter.builtin import Builtin, Library, Native
from pack200.interpreter.dispatch import find_field, interfaces_with_code, superclasses
from pack200.interpreter.kinds import Signature
from pack200.interpreter.loader import Loader
from pack200.interpreter.machine import STACK_OVERFLOW, Frame, Machine
from pack200.interpreter.model import STRING, Field, Instance, JavaClass, Method
from pack200.interpreter.resolution import (
    lacking,
    missing,
    misuse,
    resolve_method,
    resolve_virtual,
    select_method,
)
from pack200.interpreter.signals import Fault, Thrown
from pack200.interpreter.slots import CAPACITY, wrong_type
from pack200.interpreter.text import brief
from pack200.limits import Limits

MAX_CALLBACKS: Final = 256
"""Calls from Python, and class initialisers, inside one another. These use the host's stack."""

_PLATFORM: Final = ("java/", "javax/", "jdk/", "sun/")
_ANY_OBJECT: Final = "Ljava/lang/Object;"
_NATIVE_STEPS: Final = 50  # about what a call into Python costs


class Runtime(Machine):
    """Methods are named with their descriptors, as in `compareTo(Ljava/lang/Object;)I`.

    Any call may raise `Thrown` or `Fault`. Arguments are fitted as a native's result is.
    Bytecode runs only in the subclass `Vm`, which links it.
    """

    def __init__(
        self,
        files: Mapping[str, bytes],
        library: Library,
        write: Callable[[int, str], object],
        steps: i64,
        heap_size: i64,
        limits: Limits,
        observer: Callable[["Runtime", Frame], object] | None = None,
    ) -> None:
        own = {name: data for name, data in files.items() if not name.startswith("java/")}
        loader = Loader(own, lambda name: _builtin(library, name), limits)
        super().__init__(loader, steps, observer is not None)
        self.library: Final = library
        self.globals: Final[dict[Any, Any]] = {}  # for the library's own use
        self._write: Final = write
        self._observer: Final = observer
        self._interned: Final[dict[str, Instance]] = {}
        self._identities: i64 = 0
        self._callbacks: i64 = 0
        self._heap_size: Final = heap_size
        self._room = heap_size  # until the heap must be measured

    # Classes

    def load(self, name: str) -> JavaClass:
        return self.loader.load(name)

    def is_instance(self, value: Instance | None, class_name: str) -> bool:
        return value is not None and value.cls.is_subtype_of(self.load(class_name))

    def mirror(self, cls: JavaClass) -> Instance:
        """The class as a `java.lang.Class`."""
        if cls.mirror is None:
            cls.mirror = self.new("java/lang/Class", cls)
        return cls.mirror

    def initialize(self, cls: JavaClass) -> None:
        """Run the static initialisers that are due (JVMS 5.5)."""
        if cls.is_initialized:
            return
        if cls.is_broken:
            message = f"Could not initialize class {cls.java_name()}"
            raise Fault("java/lang/NoClassDefFoundError", message)
        self._descend()
        cls.is_initialized = True
        try:
            self._run_initializers(cls)
        except (Thrown, Fault):
            cls.is_initialized, cls.is_broken = False, True
            raise
        finally:
            self._callbacks -= 1

    def _run_initializers(self, cls: JavaClass) -> None:
        for field in cls.fields.values():
            if isinstance(field.constant, str):
                field.value = self.intern(field.constant)
            elif field.constant is not None:
                field.value = self.fit(field.kind, field.constant)
        if cls.superclass is not None and not cls.is_interface:
            self.initialize(cls.superclass)
            for interface in interfaces_with_code(cls):
                self.initialize(interface)
        initializer = cls.methods.get(("<clinit>", "()V"))
        if initializer is None or not initializer.is_static:
            return
        try:
            self.run(initializer, [])
        except Thrown as thrown:
            cause = thrown.throwable
            if self.is_instance(cause, "java/lang/Error"):
                raise
            wrapper = "java/lang/ExceptionInInitializerError"
            raise Thrown(self.construct(wrapper, "(Ljava/lang/Throwable;)V", cause)) from None

    # Objects

    def allocate(self, size: int) -> None:
        """Charge about this many bytes to the heap, before making something that large."""
        if size <= int(self._room):
            self._room -= max(size, 0)
            return
        live = self._heap_size if size > int(self._heap_size) else self._measure_heap()
        self._room = max(self._heap_size - live, self._heap_size // 8)  # measuring stays rare
        if size > int(self._heap_size - live):
            raise Fault("java/lang/OutOfMemoryError", "Java heap space")
        self._room -= size

    def _measure_heap(self) -> i64:
        self.slots.release_from(self.top())
        roots: list[object] = [self.globals, self._interned]
        roots.extend([self.slots.references[slot] for slot in range(self.top())])
        for cls in self.loader.classes.values():
            roots.extend([field.value for field in cls.fields.values()])
        size = heap.reachable_size(roots)
        self.spend(CAPACITY // 8 + size // heap.POINTER_SIZE)
        return size

    def instantiate(self, cls: JavaClass) -> Instance:
        """A blank instance, on which no constructor has run."""
        self.allocate(heap.size_of(cls, cls.field_count))
        if cls.blank is None:
            cls.blank = _blank_fields(cls)
        return Instance(cls, cls.blank.copy())

    def new(self, class_name: str, state: Any = None) -> Instance:
        """An instance of a built-in class."""
        instance = self.instantiate(self.load(class_name))
        instance.state = state
        return instance

    def array(self, class_name: str, values: list[Any]) -> Instance:
        """An array, such as `[I`, that takes over a list of values in range for its type."""
        cls = self.load(class_name)
        self.allocate(heap.size_of(cls, len(values)))
        return Instance(cls, values)

    def blank_array(self, cls: JavaClass, length: i64) -> Instance:
        if length < 0:
            raise Fault("java/lang/NegativeArraySizeException", str(length))
        self.allocate(heap.size_of(cls, min(length, 1 << 31)))
        self.spend(1 + (length >> 2))
        return Instance(cls, [kinds.default_value(cls.element_kind)] * length)

    def string(self, units: str) -> Instance:
        """A new String. Each character of `units` is one UTF-16 code unit."""
        self.allocate(2 * len(units))
        self.spend(len(units) >> 4)
        return self.new(STRING, units)

    def intern(self, units: str) -> Instance:
        if units not in self._interned:
            self._interned[units] = self.string(units)
        return self._interned[units]

    def text(self, string: Instance | None) -> str:
        """The code units of a String, which must not be null."""
        if string is None:
            raise Fault("java/lang/NullPointerException")
        if not isinstance(string.state, str):
            raise wrong_type()
        return string.state

    def identity_hash(self, instance: Instance) -> int:
        """The same in every run."""
        if instance.identity == 0:
            self._identities += 1
            instance.identity = self._identities
        return (instance.identity & 0x7FFF_FFFF) * 0x61C8_8647 & 0x7FFF_FFFF

    def fit(self, kind: i64, value: Any) -> Any:
        """A Python value as a variable of this kind holds it."""
        if kind == kinds.VOID:
            return None
        if kind == kinds.REFERENCE:
            if value is None or isinstance(value, Instance):
                return value
            if not isinstance(value, str):
                raise wrong_type()
            return self.string(value)
        if isinstance(value, int):
            value = to_long(int(value))
        elif not isinstance(value, float) or not kinds.is_real(kind):
            raise wrong_type()  # the program has named a native by another result type
        if kinds.is_real(kind):
            return float(value) if kind == kinds.DOUBLE else to_float(float(value))
        return narrow(kind, value)

    # Fields

    def field(self, owner: str, name: str, descriptor: str) -> Field:
        """A field of the library gets its value when it is first named."""
        cls = self.load(owner)
        field = find_field(cls, name, descriptor)
        if field is not None:
            return field
        for ancestor in cls.ancestors:
            if ancestor.builtin is not None and name in ancestor.builtin.fields:
                field = Field(ancestor, name, descriptor, ACC_STATIC)
                field.value = self.fit(field.kind, ancestor.builtin.fields[name](self))
                ancestor.fields[name, descriptor] = field
                return field
        raise missing(cls, name, "java/lang/NoSuchFieldError")

    def get_field(self, instance: Instance, owner: str, name: str, descriptor: str) -> Any:
        field = self.field(owner, name, descriptor)
        if field.is_static or not instance.cls.is_subtype_of(field.owner):
            raise wrong_type()
        return instance.values[field.index]

    def get_static(self, owner: str, name: str, descriptor: str) -> Any:
        field = self.field(owner, name, descriptor)
        self.initialize(field.owner)
        return field.value

    # Calls

    def call(self, receiver: Instance | None, method: str, *arguments: Any) -> Any:
        """Make a virtual call."""
        if receiver is None:
            raise Fault("java/lang/NullPointerException")
        cls = receiver.cls
        target = cls.selected.get(method)
        if target is None:
            name, signature = _split(method)
            target = cls.selected[method] = select_method(
                cls, resolve_virtual(cls, name, signature)
            )
        return self.invoke(target, [receiver, *arguments])

    def call_static(self, class_name: str, method: str, *arguments: Any) -> Any:
        name, signature = _split(method)
        target = resolve_method(self.load(class_name), name, signature)
        self.initialize(target.owner)
        return self.invoke(target, list(arguments))

    def construct(self, class_name: str, descriptor: str, *arguments: Any) -> Instance:
        cls = self.load(class_name)
        constructor = resolve_method(cls, "<init>", Signature(descriptor))
        self.initialize(cls)
        instance = self.instantiate(cls)
        self.invoke(constructor, [instance, *arguments])
        return instance

    def invoke(self, method: Method, arguments: list[Any]) -> Any:
        """Call exactly this method."""
        if len(arguments) != len(method.argument_kinds):
            raise wrong_type()
        fitted = [self.fit(method.argument_kinds[at], value) for at, value in enumerate(arguments)]
        self._descend()
        try:
            if method.native is None:
                return self.run(method, fitted)
            return self.call_native(method, fitted)
        finally:
            self._callbacks -= 1

    def call_native(self, method: Method, arguments: list[Any]) -> Any:
        assert method.native is not None
        self._check_types(method, arguments)
        return self.fit(method.signature.result_kind, self.call_library(method.native, arguments))

    def call_library(self, native: Native, arguments: list[Any]) -> Any:
        self.spend(_NATIVE_STEPS)
        try:
            return native(self, *arguments)
        except RecursionError:
            raise Fault(STACK_OVERFLOW) from None

    def _check_types(self, method: Method, arguments: list[Any]) -> None:
        """Nothing has verified the program, and a native relies on its descriptor."""
        parameters = method.signature.parameters
        for at, parameter in enumerate(parameters):
            value = arguments[at - len(parameters)]
            if isinstance(value, Instance) and parameter != _ANY_OBJECT:
                wanted = kinds.class_name_of(parameter)
                if value.cls.name != wanted and not self.is_instance(value, wanted):
                    raise misuse(f"{method} is given the wrong type, {brief(value.cls.name)}")

    def _descend(self) -> None:
        if self._callbacks >= MAX_CALLBACKS:
            raise Fault(STACK_OVERFLOW)
        self._callbacks += 1

    def write(self, stream: int, units: str) -> None:
        """Print to standard output (1) or standard error (2)."""
        self.spend(len(units))
        self._write(stream, units)

    # What the machine asks of its world

    def observe(self, frame: Frame) -> None:
        if self._observer is not None:
            self._observer(self, frame)

    def throwable(self, class_name: str, message: str | None) -> Instance:
        """The exception for a `Fault`. Making it succeeds even when stack or heap has run out."""
        callbacks, room = self._callbacks, self._room
        self._callbacks, self._room = 0, 1 << 40
        try:
            return self.construct(class_name, "(Ljava/lang/String;)V", message)
        finally:
            self._callbacks, self._room = callbacks, room

    def call_stack(self, limit: int = 1024) -> list[tuple[Method, int]]:
        """The innermost bytecode methods in progress, each with its current offset."""
        frames = self.frames[max(int(self.depth) - limit, 0) : self.depth]
        self.spend(len(frames))
        return [(frame.routine.method, frame.instruction().pc) for frame in reversed(frames)]


def _builtin(library: Library, name: str) -> Builtin:
    if name in library.classes:
        return library.classes[name]
    if name.startswith(_PLATFORM):
        raise lacking(name)
    raise Fault("java/lang/NoClassDefFoundError", name)


def _split(method: str) -> tuple[str, Signature]:
    at = method.index("(")
    return method[:at], Signature(method[at:])


def _blank_fields(cls: JavaClass) -> list[object]:
    values: list[object] = [None] * cls.field_count
    for ancestor in superclasses(cls):
        for field in ancestor.fields.values():
            if not field.is_static:
                values[field.index] = kinds.default_value(field.kind)
    return values
