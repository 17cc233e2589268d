"""The notation in which the library's classes are written, and its translation for the engine.

A method's key reads like Java, with alternatives: `add|offer(Object)`, `abs(int|long)`. Arguments
reach its function as plain Python values, checked and paid for:

- an array as its list of elements;
- an object of a class with `passed_as` as what that function gives, such as a String's text;
- an object of a class with a `state` type as its state, and so does the receiver;
- any other object, and any whose type is marked `?`, as it is. Only these may be null.

A function whose first parameter is `vm` gets the machine there. One that calls its receiver `this`
gets the object rather than its state. A constructor gets no receiver and returns the state. A
result that is a `State` becomes an object: the receiver, if it is the receiver's own state.

A key with a return type, such as `size()I`, is a descriptor, and its arguments come as they are.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from pack200.classfile.reader import ACC_ABSTRACT, ACC_INTERFACE, ACC_PUBLIC
from pack200.interpreter.builtin import Builtin, Native
from pack200.interpreter.dispatch import superclasses
from pack200.interpreter.model import OBJECT, Instance
from pack200.interpreter.resolution import lacking, misuse
from pack200.interpreter.runtime import Runtime
from pack200.javalib.faults import not_null

Methods = Mapping[str, Callable[..., Any]]
Converter = Callable[[Runtime, Any], Any]

ABSTRACT = ACC_PUBLIC | ACC_ABSTRACT
INTERFACE = ABSTRACT | ACC_INTERFACE
PRIMITIVES = {
    "boolean": "Z",
    "byte": "B",
    "char": "C",
    "short": "S",
    "int": "I",
    "long": "J",
    "float": "F",
    "double": "D",
}


class State:
    """The state of a built-in object, which knows the class that it appears as."""

    java: str

    def clone(self, twin: Instance) -> "State | None":
        """The state for a clone of the object, if the library can make one."""
        return None


class Class(NamedTuple):
    """A built-in class. It names other classes simply, as in `Map.Entry`."""

    name: str
    extends: str = "Object"
    implements: str = ""
    flags: int = ACC_PUBLIC
    state: type | None = None
    passed_as: Converter | None = None
    methods: Mapping[str, Callable[..., Any]] = {}
    statics: Mapping[str, Callable[..., Any]] = {}
    fields: Mapping[str, Native] = {}
    """For each static field, a function of `vm` that makes its value."""
    through: Mapping[str, str] = {}
    """Methods that Java defines by another, both as descriptors, the first with no return type.
    In a subclass they call that other one, which may be overridden."""


def wrap(vm: Runtime, value: Any) -> Any:
    return vm.new(value.java, value) if isinstance(value, State) else value


def state_of(instance: Instance | None, kind: type[Any]) -> Any:
    """Nothing has verified that the program ran the object's constructor."""
    instance = not_null(instance)
    if isinstance(instance.state, kind):
        return instance.state
    if instance.state is None and instance.cls.builtin:
        raise misuse(f"no constructor has run on a {instance.cls.name}")
    raise lacking(f"a way to use {instance.cls.name} as a {kind.__name__}")


def _check_blank(this: Instance, owner: Class) -> None:
    """Only then is an object's state the one that its built-in class expects."""
    nearest = this.cls if this.cls.builtin else next(c for c in superclasses(this.cls) if c.builtin)
    if this.state is not None or nearest.name != owner.name:
        raise misuse(f"a constructor of {owner.name} is run on a {this.cls.name}")


class Catalog(Mapping[str, Builtin]):
    """Translates each class when a program first needs it."""

    def __init__(self, classes: Iterable[Class]) -> None:
        self.classes = {cls.name: cls for cls in classes}
        self._simple = {
            name.rpartition("/")[2].replace("$", "."): cls for name, cls in self.classes.items()
        }
        self._translated: dict[str, Builtin] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self.classes)

    def __len__(self) -> int:
        return len(self.classes)

    def __getitem__(self, name: str) -> Builtin:
        if name not in self._translated:
            cls = self.classes[name]
            methods = dict(self._natives(cls.methods, cls))
            for key, target in cls.through.items():
                methods[key] = _through(methods[key], target)
            self._translated[name] = Builtin(
                name,
                None if name == OBJECT else self._simple[cls.extends].name,
                [self._simple[each].name for each in cls.implements.split()],
                cls.flags,
                methods,
                dict(self._natives(cls.statics, None)),
                {field: _field(value) for field, value in cls.fields.items()},
            )
        return self._translated[name]

    def _natives(self, methods: Methods, owner: Class | None) -> Iterator[tuple[str, Native]]:
        for key, function in methods.items():
            if not key.endswith(")"):
                yield key, _native(function, [], owner, False)
                continue
            names, _, parameters = key[:-1].partition("(")
            for types in product(*(each.split("|") for each in parameters.split(", ") if each)):
                descriptor = "".join(map(self._descriptor, types))
                native = _native(function, [*map(self._converter, types)], owner, names == "<init>")
                for name in names.split("|"):
                    yield f"{name}({descriptor})", native

    def _descriptor(self, written: str) -> str:
        element = written.rstrip("[]?")
        return "[" * written.count("[") + (
            PRIMITIVES.get(element) or f"L{self._simple[element].name};"
        )

    def _converter(self, written: str) -> Converter | None:
        if written in PRIMITIVES or written.endswith("?"):
            return None
        if written.endswith("[]"):
            return _elements
        cls = self._simple[written]
        kind = cls.state
        return cls.passed_as or (kind and (lambda vm, value: state_of(value, kind)))


def _elements(vm: Runtime, array: Instance | None) -> list[Any]:
    values = not_null(array).values
    vm.spend(4 * len(values))
    return values


def _field(make: Native) -> Native:
    return lambda vm: wrap(vm, make(vm))


def _through(direct: Native, target: str) -> Native:
    def native(vm: Runtime, this: Instance, *arguments: Any) -> Any:
        if this.cls.builtin:
            return direct(vm, this, *arguments)
        result = vm.call(this, target, *arguments)
        return True if target.endswith("V") else result  # `add` and `offer` report success

    return native


def _native(
    function: Callable[..., Any],
    converters: list[Converter | None],
    owner: Class | None,
    is_constructor: bool,
) -> Native:
    code = getattr(function, "__code__", None)
    names = code.co_varnames[: code.co_argcount] if code else ()
    takes_vm, takes_this = "vm" in names, "this" in names
    kind = owner.state if owner and not takes_this else None
    first = 1 if owner else 0
    conversions = [(at, convert) for at, convert in enumerate(converters, first) if convert]

    def native(vm: Runtime, *arguments: Any) -> Any:
        if is_constructor and owner:
            _check_blank(arguments[0], owner)
        values = list(arguments)
        for at, convert in conversions:
            values[at] = convert(vm, values[at])
        if is_constructor and not takes_this:
            del values[0]
        elif kind:
            values[0] = state_of(values[0], kind)
        result = function(vm, *values) if takes_vm else function(*values)
        if is_constructor:
            arguments[0].state = result
        elif isinstance(result, (str, State)):
            return arguments[0] if owner and result is arguments[0].state else wrap(vm, result)
        return result

    return native
