"""Object, Class, Enum, Record, Objects, and the interfaces that have next to no code."""

from typing import Any

from pack200.classfile.reader import ACC_ENUM
from pack200.interpreter.builtin import MethodType
from pack200.interpreter.heap import size_of
from pack200.interpreter.kinds import Signature, class_name_of
from pack200.interpreter.model import Instance, JavaClass
from pack200.interpreter.resolution import lacking
from pack200.interpreter.runtime import Runtime
from pack200.javalib.faults import check_index, fault, not_null, require
from pack200.javalib.notation import ABSTRACT, INTERFACE, PRIMITIVES, Class, State, state_of
from pack200.javalib.values import (
    LOOP_STEPS,
    Value,
    cast,
    drain,
    equal,
    erased,
    for_each,
    hash_of,
    iterate,
    text_of,
)

PRIMITIVE_NAMES = {ord(letter): name for name, letter in PRIMITIVES.items()}
_ENUM = "java/lang/Enum"


def _clone(vm: Runtime, this: Instance) -> Instance:
    if not vm.is_instance(this, "java/lang/Cloneable"):
        raise fault("CloneNotSupportedException", this.cls.java_name())
    vm.allocate(size_of(this.cls, len(this.values)))
    vm.spend(len(this.values))
    twin = Instance(this.cls, this.values.copy())
    if this.state is not None:
        twin.state = this.state.clone(twin) if isinstance(this.state, State) else None
        if twin.state is None:
            raise lacking(f"{this.cls.name}.clone()")
    return twin


def _nesting(vm: Runtime, cls: JavaClass) -> tuple[str | None, str] | None:
    """A nested class's outer class, if it is a member, and its simple name."""
    symbols = cls.symbols
    if symbols is None:
        outer, dollar, name = cls.name.rpartition("$")
        return (outer, name) if dollar else None
    rows = symbols.file.find(symbols.file.attributes, b"InnerClasses")
    for _ in range(rows.u2() if rows else 0):
        vm.spend(LOOP_STEPS)
        inner, outer_index, name_index, _flags = (not_null(rows).u2() for _ in range(4))
        if symbols.class_name(inner) == cls.name:
            simple = symbols.text(name_index) if name_index else ""
            return symbols.class_name(outer_index) if outer_index else None, simple
    return None


def simple_name(vm: Runtime, cls: JavaClass) -> str:
    if cls.component:
        return simple_name(vm, cls.component) + "[]"
    if cls.is_array():
        return PRIMITIVE_NAMES[cls.element_kind] + "[]"
    nesting = _nesting(vm, cls)
    return nesting[1] if nesting else cls.name.rpartition("/")[2]


def _canonical_name(vm: Runtime, cls: JavaClass) -> str | None:
    if cls.component:
        return (element := _canonical_name(vm, cls.component)) and element + "[]"
    outer, simple = _nesting(vm, cls) or ("", "")
    if outer == "":
        return simple_name(vm, cls) if cls.is_array() else cls.java_name()
    prefix = outer and _canonical_name(vm, vm.load(outer))
    return prefix and f"{prefix}.{simple}"


def _is_enum(cls: JavaClass) -> bool:
    return bool(cls.flags & ACC_ENUM and cls.superclass and cls.superclass.name == _ENUM)


def enum_class(constant: Instance) -> JavaClass:
    """A constant with a body has a class of its own."""
    return constant.cls if _is_enum(constant.cls) else constant.cls.superclass or constant.cls


def enum_constants(vm: Runtime, cls: JavaClass) -> Instance:
    require(_is_enum(cls), f"{cls.java_name()} is not an enum class")
    return cast(vm, vm.call_static(cls.name, f"values()[L{cls.name};"), f"[L{cls.name};")


def enum_name(vm: Runtime, constant: Value) -> str:
    return vm.text(state_of(constant, tuple)[0])


def ordinal_of(constant: Value) -> int:
    return int(state_of(constant, tuple)[1])


def _enum_value(vm: Runtime, cls: JavaClass, name: Value) -> Any:
    text = vm.text(not_null(name, "Name is null"))
    for constant in enum_constants(vm, cls).values:
        vm.spend(LOOP_STEPS + (len(text) >> 6))
        if enum_name(vm, constant) == text:
            return constant
    require(False, f"No enum constant {_canonical_name(vm, cls) or 'null'}.{text}")


def _compare_enums(vm: Runtime, this: Instance, other: Value) -> int:
    constant = cast(vm, other, _ENUM)
    if enum_class(this) is not enum_class(constant):
        raise fault("ClassCastException")
    return ordinal_of(this) - ordinal_of(constant)


def _method_type_text(vm: Runtime, method_type: MethodType) -> str:
    def name(descriptor: str) -> str:
        if len(descriptor) == 1:
            return PRIMITIVE_NAMES.get(ord(descriptor), "void")
        return simple_name(vm, vm.load(class_name_of(descriptor)))

    signature = Signature(method_type.descriptor)
    return f"({','.join(map(name, signature.parameters))}){name(signature.result)}"


def _refuse_handle_text(this: Instance) -> None:
    raise lacking(f"{this.cls.name}.toString()")


def _refuse_removal(this: Instance) -> None:
    raise fault("UnsupportedOperationException", "remove")


CLASSES = [
    Class(
        "java/lang/Object",
        methods={
            "<init>()": lambda: None,
            "clone()": _clone,
            "equals(Object)": lambda this, other: this is other,
            "getClass()": lambda vm, this: vm.mirror(this.cls),
            "hashCode()": lambda vm, this: vm.identity_hash(this),
            "toString()": lambda vm, this: f"{this.cls.java_name()}@{hash_of(vm, this) % 2**32:x}",
        },
    ),
    Class(
        "java/lang/Class",
        state=JavaClass,
        methods={
            "cast(Object)": lambda vm, cls, value: value and cast(vm, value, cls.name),
            "desiredAssertionStatus()": lambda cls: False,
            "getCanonicalName()": _canonical_name,
            "getEnumConstants()": lambda vm, cls: (
                enum_constants(vm, cls) if _is_enum(cls) else None
            ),
            "getName()": lambda vm, cls: vm.intern(cls.java_name()),
            "getSimpleName()": simple_name,
            "getSuperclass()": lambda vm, cls: (
                vm.mirror(cls.superclass) if cls.superclass and not cls.is_interface else None
            ),
            "isArray()": lambda cls: cls.is_array(),
            "isAssignableFrom(Class)": lambda cls, other: other.is_subtype_of(cls),
            "isEnum()": _is_enum,
            "isInstance(Object)": lambda cls, value: bool(value and value.cls.is_subtype_of(cls)),
            "isInterface()": lambda cls: cls.is_interface,
            "isRecord()": lambda vm, cls: cls.superclass is vm.load("java/lang/Record"),
            "toString()": lambda cls: (
                f"{'interface' if cls.is_interface else 'class'} {cls.java_name()}"
            ),
        },
    ),
    Class(
        _ENUM,
        implements="Comparable Serializable",
        flags=ABSTRACT,
        state=tuple,
        methods={
            "<init>(String?, int)": lambda name, ordinal: (name, ordinal),
            "compareTo(Enum?|Object)": _compare_enums,
            "getDeclaringClass()": lambda vm, this: vm.mirror(enum_class(this)),
            "name|toString()": lambda constant: constant[0],
            "ordinal()": lambda constant: constant[1],
        },
        statics={"valueOf(Class, String?)": _enum_value},
    ),
    Class("java/lang/Record", flags=ABSTRACT, methods={"<init>()": lambda: None}),
    Class(
        "java/util/Objects",
        statics={
            "checkIndex(int, int)": check_index,
            "compare(Object, Object, Comparator)": lambda a, b, order: 0 if a is b else order(a, b),
            "equals(Object, Object)": equal,
            "hash(Object[]?)": lambda vm, parts: vm.call_static(
                "java/util/Arrays", erased("hashCode([*)I"), parts
            ),
            "hashCode(Object)": hash_of,
            "isNull(Object)": lambda value: value is None,
            "nonNull(Object)": lambda value: value is not None,
            "requireNonNull(Object)": not_null,
            "requireNonNull(Object, String?)": lambda vm, value, message: not_null(
                value, message and vm.text(message)
            ),
            "requireNonNull(Object, Supplier)": lambda vm, value, supply: (
                value or not_null(value, (message := supply()) and vm.text(message))
            ),
            "requireNonNullElse(Object, Object)": lambda a, b: not_null(a or b, "defaultObj"),
            "requireNonNullElseGet(Object, Supplier)": lambda value, supply: not_null(
                value or supply(), "supplier.get()"
            ),
            "toString(Object)": text_of,
            "toString(Object, String?)": lambda vm, a, b: text_of(vm, a) if a else b,
        },
    ),
    Class(
        "java/lang/Iterable",
        flags=INTERFACE,
        passed_as=iterate,
        methods={"forEach(Consumer)": lambda vm, this, action: for_each(iterate(vm, this), action)},
    ),
    Class(
        "java/util/Iterator",
        flags=INTERFACE,
        methods={
            "forEachRemaining(Consumer)": lambda vm, this, act: for_each(drain(vm, this), act),
            "remove()": _refuse_removal,
        },
    ),
    # Enough for `ldc` to load them. Using them is reflection.
    Class(
        "java/lang/invoke/MethodType", state=MethodType, methods={"toString()": _method_type_text}
    ),
    Class("java/lang/invoke/MethodHandle", methods={"toString()": _refuse_handle_text}),
    Class("java/io/Closeable", implements="AutoCloseable", flags=INTERFACE),
    Class("java/io/Serializable", flags=INTERFACE),
    Class("java/lang/Appendable", flags=INTERFACE),
    Class("java/lang/AutoCloseable", flags=INTERFACE),
    Class("java/lang/Cloneable", flags=INTERFACE),
    Class("java/lang/Comparable", flags=INTERFACE),
    Class("java/util/RandomAccess", flags=INTERFACE),
]
