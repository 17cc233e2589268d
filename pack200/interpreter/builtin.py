"""How a class of the Java library is written in Python.

A native is `function(vm, *arguments)`, where `vm` is the `Runtime` and an instance method's first
argument is `this`. A `boolean`, `char` or whole number arrives as an `int`, a `float` or `double`
as a `float`, and a reference as an `Instance` or `None`. The result is fitted to the descriptor:
numbers wrap and round, a `bool` serves as a `boolean`, and a `str` becomes a new String.
"""

# Runs interpreted.

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from pack200.classfile.reader import ACC_PUBLIC

Native: TypeAlias = Callable[..., Any]


class Builtin(NamedTuple):
    """A class or, with `ACC_INTERFACE`, an interface. Abstract methods need no mention.

    A method's key is its name and descriptor, as in `charAt(I)C`. Without the return type, as in
    `append(C)`, it serves for any. `new` makes a blank `Instance` of the class or of a subclass,
    and the native `<init>` sets its `state`.
    """

    name: str
    superclass: str | None = "java/lang/Object"
    interfaces: Sequence[str] = ()
    flags: int = ACC_PUBLIC
    methods: Mapping[str, Native] = {}
    """Constructors, instance methods and default methods."""
    statics: Mapping[str, Native] = {}
    """Static methods."""
    fields: Mapping[str, Native] = {}
    """Static fields by name. `function(vm)` gives the value when it is first read."""


class ClassName(NamedTuple):
    """A Class constant, which `vm.load(name)` resolves."""

    name: str


class MethodType(NamedTuple):
    """A MethodType constant."""

    descriptor: str


class MethodHandle(NamedTuple):
    """A MethodHandle constant, with its reference kind (JVMS 5.4.3.5)."""

    kind: int
    owner: str
    name: str
    descriptor: str


class Dynamic(NamedTuple):
    """An `invokedynamic` site or a dynamic constant, not evaluated.

    Each argument is an `int`, `float`, `str`, `ClassName`, `MethodType`, `MethodHandle` or
    `Dynamic`.
    """

    bootstrap: MethodHandle
    name: str
    descriptor: str
    arguments: tuple[Any, ...]


class Library(NamedTuple):
    """All that a program finds outside its own classes."""

    classes: Mapping[str, Builtin]
    bootstraps: Mapping[str, Callable[..., Native]]
    """By `owner.name`. `function(vm, dynamic)` runs once for a site, and gives the native that
    takes the site's operands. A dynamic constant has none."""
