"""The functional interfaces with their default methods, Comparator and Optional."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from pack200.interpreter.model import THROWABLE, Instance
from pack200.interpreter.runtime import Runtime
from pack200.interpreter.signals import Thrown
from pack200.javalib.faults import fault, not_null
from pack200.javalib.notation import INTERFACE, Class, Methods, state_of
from pack200.javalib.values import (
    Order,
    Value,
    cast,
    compare,
    equal,
    erased,
    hash_of,
    once,
    text_of,
)

Function = Callable[..., Any]

_NUMBERS = {"Int": "I", "Long": "J", "Double": "D"}
_PACKAGES = {"Runnable": "lang", "Comparator": "util", "Callable": "util/concurrent"}
_PARENTS = {"UnaryOperator": "Function", "BinaryOperator": "BiFunction"}


def _abstract_methods() -> Iterator[tuple[str, str]]:
    yield from {
        "BiConsumer": "accept(**)V",
        "BiFunction": "apply(**)*",
        "BiPredicate": "test(**)Z",
        "BinaryOperator": "apply(**)*",
        "BooleanSupplier": "getAsBoolean()Z",
        "Callable": "call()*",
        "Comparator": "compare(**)I",
        "Consumer": "accept(*)V",
        "Function": "apply(*)*",
        "Predicate": "test(*)Z",
        "Runnable": "run()V",
        "Supplier": "get()*",
        "UnaryOperator": "apply(*)*",
    }.items()
    for name, kind in _NUMBERS.items():
        yield f"{name}BinaryOperator", f"applyAs{name}({kind}{kind}){kind}"
        yield f"{name}Consumer", f"accept({kind})V"
        yield f"{name}Function", f"apply({kind})*"
        yield f"{name}Predicate", f"test({kind})Z"
        yield f"{name}Supplier", f"getAs{name}(){kind}"
        yield f"{name}UnaryOperator", f"applyAs{name}({kind}){kind}"
        yield f"Obj{name}Consumer", f"accept(*{kind})V"
        yield f"To{name}BiFunction", f"applyAs{name}(**){kind}"
        yield f"To{name}Function", f"applyAs{name}(*){kind}"
        for source in _NUMBERS.keys() - {name}:
            yield f"{source}To{name}Function", f"applyAs{name}({_NUMBERS[source]}){kind}"


_METHODS = {name: erased(method) for name, method in _abstract_methods()}


def _internal(interface: str) -> str:
    return f"java/{_PACKAGES.get(interface, 'util/function')}/{interface}"


def closure(vm: Runtime, interface: str, function: Function) -> Instance:
    """A Python function as an object that implements the interface."""
    return vm.new(_internal(interface) + "$$Lambda", function)


def _opened(vm: Runtime, interface: str, function: Value) -> Function:
    """The reverse of `closure`, for any object that implements the interface."""
    return partial(vm.call, not_null(function), _METHODS[interface])


def order_of(vm: Runtime, comparator: Value) -> Order:
    """Null stands for the natural order."""
    return _opened(vm, "Comparator", comparator) if comparator else partial(compare, vm)


def _combiner(interface: str, combine: Function) -> Function:
    """A default method. `combine` gets `this` and the arguments as functions, and gives another."""
    return lambda vm, this, *rest: closure(
        vm, interface, combine(_opened(vm, interface, this), *rest)
    )


def _maker(interface: str, make: Function) -> Function:
    """A static method that gives a function."""
    return lambda vm, *arguments: closure(vm, interface, make(vm, *arguments))


def _both(first: Function, second: Function) -> Function:
    return lambda *values: (first(*values), second(*values))


def _defaults(name: str) -> Methods:
    if name.endswith("Predicate"):
        return {
            f"and({name})": lambda p, q: lambda *values: p(*values) and q(*values),
            f"or({name})": lambda p, q: lambda *values: p(*values) or q(*values),
            "negate()": lambda p: lambda *values: not p(*values),
        }
    if name.endswith("Consumer") and not name.startswith("Obj"):
        return {f"andThen({name})": _both}
    if name == "BiFunction":
        return {"andThen(Function)": lambda f, g: lambda a, b: g(f(a, b))}
    if name == "Function" or name.removesuffix("UnaryOperator") in _NUMBERS:
        return {
            f"andThen({name})": lambda f, g: lambda value: g(f(value)),
            f"compose({name})": lambda f, g: lambda value: f(g(value)),
        }
    return {}


def _by_key(vm: Runtime, key: Function, order: Order | None = None, kind: str = "L") -> Order:
    by = order or partial(compare, vm, kind=kind)
    return lambda a, b: by(key(a), key(b))


def _nulls(sign: int) -> Function:
    def make(vm: Runtime, comparator: Value) -> Order:
        def order(a: Value, b: Value) -> int:
            if a is None or b is None:
                return sign * ((a is None) - (b is None))
            return order_of(vm, comparator)(a, b) if comparator else 0

        return order

    return make


def _then(make: Function) -> Function:
    def method(vm: Runtime, this: Value, *arguments: Any) -> Instance:
        first, second = order_of(vm, this), make(vm, *arguments)
        return closure(vm, "Comparator", lambda a, b: first(a, b) or second(a, b))

    return method


def reverse_order(vm: Runtime, comparator: Value = None) -> Instance:
    order = order_of(vm, comparator)
    return closure(vm, "Comparator", lambda a, b: order(b, a))


def comparing_by(getter: str) -> Function:
    """A static method that gives a comparator of what the getter returns."""
    return _maker(
        "Comparator", lambda vm, *order: _by_key(vm, lambda x: vm.call(x, getter), *order)
    )


_BY_KEY: Methods = {
    "(Function)": _by_key,
    "(Function, Comparator)": _by_key,
    **{f"{name}(To{name}Function)": partial(_by_key, kind=kind) for name, kind in _NUMBERS.items()},
}
_COMPARATOR_METHODS: Methods = {
    **{f"thenComparing{key}": _then(make) for key, make in _BY_KEY.items()},
    "reversed()": lambda vm, this: reverse_order(vm, this),
    "thenComparing(Comparator)": _then(lambda vm, order: order),
}
_STATICS: dict[str, Methods] = {
    **{
        name: {"identity()": lambda vm: lambda value: value}
        for name in _METHODS
        if name == "Function" or name.endswith("UnaryOperator")
    },
    "BinaryOperator": {
        "maxBy(Comparator)": lambda vm, order: lambda a, b: a if order(a, b) >= 0 else b,
        "minBy(Comparator)": lambda vm, order: lambda a, b: a if order(a, b) <= 0 else b,
    },
    "Comparator": {
        **{f"comparing{key}": make for key, make in _BY_KEY.items()},
        "naturalOrder()": lambda vm: order_of(vm, None),
        "nullsFirst(Comparator?)": _nulls(-1),
        "nullsLast(Comparator?)": _nulls(1),
        "reverseOrder()": lambda vm: lambda a, b: compare(vm, b, a),
    },
    "Predicate": {
        "isEqual(Object)": lambda vm, target: lambda value: equal(vm, target, value),
        "not(Predicate)": lambda vm, test: lambda value: not test(value),
    },
}


def _interface(name: str) -> Iterator[Class]:
    defaults = {key: _combiner(name, combine) for key, combine in _defaults(name).items()}
    yield Class(
        _internal(name),
        implements=_PARENTS.get(name, ""),
        flags=INTERFACE,
        passed_as=order_of if name == "Comparator" else lambda vm, value: _opened(vm, name, value),
        methods=_COMPARATOR_METHODS if name == "Comparator" else defaults,
        statics={key: _maker(name, make) for key, make in _STATICS.get(name, {}).items()},
    )
    yield Class(
        _internal(name) + "$$Lambda",
        implements=name,
        state=Callable,  # type: ignore[arg-type]
        methods={_METHODS[name]: lambda function, *arguments: function(*arguments)},
    )


_OPTIONAL = "java/util/Optional"


def _optional(vm: Runtime, value: Value = None) -> Instance:
    """Its state is a tuple of one value or none."""
    return (
        vm.new(_OPTIONAL, (value,)) if value else once(vm, "empty", lambda: vm.new(_OPTIONAL, ()))
    )


def _get(
    vm: Runtime, held: tuple[Instance, ...], make_exception: Function | None = None
) -> Instance:
    if held:
        return held[0]
    if make_exception:
        raise Thrown(cast(vm, make_exception(), THROWABLE))
    raise fault("NoSuchElementException", "No value present")


_OPTIONAL_METHODS: Methods = {
    "equals(Object)": lambda vm, held, other: (
        vm.is_instance(other, _OPTIONAL)
        and len(held) == len(state_of(other, tuple))
        and (not held or equal(vm, *held, *other.state))
    ),
    "filter(Predicate)": lambda vm, held, test: _optional(vm, *filter(test, held)),
    "flatMap(Function)": lambda vm, held, f: (
        cast(vm, f(*held), _OPTIONAL) if held else _optional(vm)
    ),
    "get|orElseThrow()": _get,
    "hashCode()": lambda vm, held: hash_of(vm, *held) if held else 0,
    "ifPresent(Consumer)": lambda held, action: held and action(*held),
    "ifPresentOrElse(Consumer, Runnable)": lambda held, use, other: (use if held else other)(*held),
    "isEmpty()": lambda held: not held,
    "isPresent()": len,
    "map(Function)": lambda vm, held, f: _optional(vm, *map(f, held)),
    "or(Supplier)": lambda this, supply: this if state_of(this, tuple) else not_null(supply()),
    "orElse(Object)": lambda held, other: held[0] if held else other,
    "orElseGet(Supplier)": lambda held, supply: held[0] if held else supply(),
    "orElseThrow(Supplier)": _get,
    "toString()": lambda vm, held: f"Optional[{text_of(vm, *held)}]" if held else "Optional.empty",
}

CLASSES = [
    *(cls for name in _METHODS for cls in _interface(name)),
    Class(
        _OPTIONAL,
        state=tuple,
        methods=_OPTIONAL_METHODS,
        statics={
            "empty()": _optional,
            "of(Object)": lambda vm, value: _optional(vm, not_null(value)),
            "ofNullable(Object)": _optional,
        },
    ),
]
