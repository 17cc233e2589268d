"""What javac leaves to `invokedynamic`, but for lambdas: concatenation, records and switches."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pack200.interpreter.builtin import ClassName, Dynamic, MethodHandle, Native
from pack200.interpreter.kinds import Signature, class_name_of
from pack200.interpreter.model import STRING, Instance
from pack200.interpreter.resolution import lacking, misuse
from pack200.interpreter.runtime import Runtime
from pack200.javalib.core import enum_class, enum_name, simple_name
from pack200.javalib.faults import check_index, not_null
from pack200.javalib.values import (
    LOOP_STEPS,
    UNBOXED,
    Value,
    equal,
    hash_of,
    join,
    polynomial,
    text_of,
)

_OPERAND, _CONSTANT = "\1", "\2"  # their marks in a recipe


def _expect(site: Dynamic, arguments: Sequence[type], operands: bytes) -> None:
    """Refuse a site unless its arguments are of these types, and its operands of these kinds."""
    given = Signature(site.descriptor).parameter_kinds
    if [*map(type, site.arguments)] != [*arguments] or given != operands:
        raise misuse(f"{site.name}{site.descriptor} does not fit {site.bootstrap.name}")


def _concatenation(vm: Runtime, site: Dynamic) -> Native:
    kinds = [parameter[0] for parameter in Signature(site.descriptor).parameters]
    recipe, *constants = site.arguments or (_OPERAND * len(kinds),)
    if not all(isinstance(constant, str) for constant in site.arguments):
        raise lacking("concatenation with constants other than strings")
    vm.spend(len(recipe))
    pieces = [piece for piece in re.split("([\1\2])", recipe) if piece]
    if pieces.count(_OPERAND) != len(kinds) or pieces.count(_CONSTANT) != len(constants):
        raise lacking("concatenation by a recipe that does not fit its operands")

    def texts(operands: tuple[Any, ...]) -> Iterator[str]:
        fillers = {
            _OPERAND: (text_of(vm, *operand) for operand in zip(operands, kinds, strict=True)),
            _CONSTANT: iter(constants),
        }
        return (next(fillers[piece]) if piece in fillers else piece for piece in pieces)

    return lambda vm, *operands: join(vm, texts(operands))


def _record_method(vm: Runtime, site: Dynamic) -> Native:
    types = [ClassName, str, *[MethodHandle] * (len(site.arguments) - 2)]
    _expect(site, types, b"LL" if site.name == "equals" else b"L")
    record, names, *getters = site.arguments

    def components(this: Value) -> Iterator[tuple[Any, str]]:
        for getter in getters:
            value = vm.get_field(not_null(this), getter.owner, getter.name, getter.descriptor)
            yield value, getter.descriptor[0]

    def to_string(vm: Runtime, this: Value) -> str:
        pairs = zip(names.split(";"), components(this), strict=False)
        parts = join(vm, (f"{name}={text_of(vm, *part)}" for name, part in pairs), ", ")
        return f"{simple_name(vm, vm.load(record.name))}[{parts}]"

    def hash_code(vm: Runtime, this: Value) -> int:
        return polynomial((hash_of(vm, *part) for part in components(this)), 0)

    def equals(vm: Runtime, this: Value, other: Value) -> bool:
        return vm.is_instance(other, record.name) and all(
            equal(vm, ours, theirs, kind)
            for (ours, kind), (theirs, _) in zip(components(this), components(other), strict=True)
        )

    methods: dict[str, Native] = {"toString": to_string, "hashCode": hash_code, "equals": equals}
    if site.name not in methods:
        raise misuse(f"a record has no built-in method {site.name}")
    return methods[site.name]


def _label_test(vm: Runtime, label: Any, names_constants: bool) -> Callable[[Instance], bool]:
    match label:
        case ClassName(name):
            return lambda value: vm.is_instance(value, name)
        case str() if names_constants:
            return lambda value: enum_name(vm, value) == label
        case str():
            return lambda value: value.cls.name == STRING and value.state == label
        case int():
            return lambda value: UNBOXED.get(value.cls.name, "L") in "BCSI" and value.state == label
        case Dynamic(arguments=(_, Dynamic(arguments=(_, str(owner))), str(constant))):  # EnumDesc
            return lambda value: (
                enum_class(value).java_name() == owner and enum_name(vm, value) == constant
            )
    raise lacking("switches on primitive type patterns")


def _switch(vm: Runtime, site: Dynamic) -> Native:
    """The site gives the first label from `start` on that fits, or -1 for null."""
    if Signature(site.descriptor).parameter_kinds != b"LI":
        raise lacking("switches on primitive type patterns")
    vm.spend(LOOP_STEPS * len(site.arguments))
    tests = [
        _label_test(vm, label, site.bootstrap.name == "enumSwitch") for label in site.arguments
    ]

    def select(vm: Runtime, value: Value, start: int) -> int:
        if value is None:
            return -1
        for index in range(check_index(start, len(tests) + 1), len(tests)):
            vm.spend(LOOP_STEPS)
            if tests[index](value):
                return index
        return len(tests)

    return select


def _static_final(vm: Runtime, site: Dynamic) -> Native:
    """The field's class is an argument, unless it is the field's own type."""
    _expect(site, [ClassName] if site.arguments else [], b"")
    owner = site.arguments[0].name if site.arguments else class_name_of(site.descriptor)
    return lambda vm: vm.get_static(owner, site.name, site.descriptor)


BOOTSTRAPS: dict[str, Callable[..., Native]] = {
    "java/lang/invoke/ConstantBootstraps.enumConstant": _static_final,
    "java/lang/invoke/ConstantBootstraps.getStaticFinal": _static_final,
    "java/lang/invoke/ConstantBootstraps.nullConstant": lambda vm, site: lambda vm, *_: None,
    "java/lang/invoke/StringConcatFactory.makeConcat": _concatenation,
    "java/lang/invoke/StringConcatFactory.makeConcatWithConstants": _concatenation,
    "java/lang/runtime/ObjectMethods.bootstrap": _record_method,
    "java/lang/runtime/SwitchBootstraps.enumSwitch": _switch,
    "java/lang/runtime/SwitchBootstraps.typeSwitch": _switch,
}
