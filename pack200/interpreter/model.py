"""Classes, their members and their instances."""

from typing import Any, Final, final

from mypy_extensions import i64

from pack200.classfile.reader import (
    ACC_ABSTRACT,
    ACC_INTERFACE,
    ACC_NATIVE,
    ACC_PRIVATE,
    ACC_PUBLIC,
    ACC_STATIC,
    Member,
)
from pack200.interpreter import kinds
from pack200.interpreter.builtin import Builtin, Native
from pack200.interpreter.kinds import Signature
from pack200.interpreter.symbols import Symbols
from pack200.interpreter.text import brief

OBJECT: Final = "java/lang/Object"
STRING: Final = "java/lang/String"
THROWABLE: Final = "java/lang/Throwable"


@final
class Instance:
    """An object or an array. Java's `null` is `None`, and its `==` is `is`.

    `values` holds the fields that bytecode declares, or the elements: each an `int`, a `float`, an
    `Instance` or `None`. `state` belongs to the built-in class that the object is or extends. A
    String's state is a `str` with one character for each UTF-16 code unit, and a Class's is its
    `JavaClass`.
    """

    def __init__(self, cls: "JavaClass", values: list[Any], state: Any = None) -> None:
        self.cls = cls
        self.values = values
        self.state = state
        self.identity: i64 = 0  # numbered when first asked for


@final
class Field:
    """An instance field has an `index` into `Instance.values`; a static one has its `value`."""

    def __init__(self, owner: "JavaClass", name: str, descriptor: str, flags: i64) -> None:
        self.owner: Final = owner
        self.name: Final = name
        self.descriptor: Final = descriptor
        self.kind: Final = kinds.kind_of(descriptor)
        self.is_static: Final = flags & ACC_STATIC != 0
        self.index: i64 = 0
        self.value = kinds.default_value(self.kind)
        self.constant: object = None  # its ConstantValue: a number or a `str`


@final
class Method:
    """Bytecode from a class file's `member`, a `native` of the library, or abstract."""

    def __init__(self, owner: "JavaClass", name: str, signature: Signature, flags: i64) -> None:
        self.owner: Final = owner
        self.name: Final = name
        self.signature: Final = signature
        self.flags: Final = flags
        self.is_static: Final = flags & ACC_STATIC != 0
        self.is_private: Final = flags & ACC_PRIVATE != 0
        self.is_abstract: Final = flags & ACC_ABSTRACT != 0
        self.argument_kinds: Final = (
            signature.parameter_kinds if self.is_static else signature.receiver_and_kinds
        )
        self.member: Member | None = None
        self.native: Native | None = None
        self.malformation = ""  # why decoding failed

    def has_bytecode(self) -> bool:
        return self.member is not None and self.flags & (ACC_ABSTRACT | ACC_NATIVE) == 0

    def __str__(self) -> str:
        return f"{brief(self.owner.name)}.{brief(self.name)}{brief(self.signature.descriptor)}"


@final
class JavaClass:
    """A class from a class file (`symbols`), a class of the library (`builtin`) or an array type.

    Names are internal ones, such as `java/lang/String` and `[I`.
    """

    def __init__(
        self, name: str, flags: i64, superclass: "JavaClass | None", interfaces: "list[JavaClass]"
    ) -> None:
        self.name: Final = name
        self.flags: Final = flags
        self.is_interface: Final = flags & ACC_INTERFACE != 0
        self.superclass: Final = superclass
        self.interfaces: Final = interfaces
        self.symbols: Symbols | None = None
        self.builtin: Builtin | None = None
        self.element_kind: i64 = kinds.VOID  # unless this is an array
        self.component: JavaClass | None = None  # of an array of references
        self.fields: Final[dict[tuple[str, str], Field]] = {}  # by name and descriptor
        self.methods: Final[dict[tuple[str, str], Method]] = {}
        self.field_count: i64 = 0 if superclass is None else superclass.field_count
        self.blank: list[object] | None = None  # the values of a new instance
        self.selected: Final[dict[object, Method]] = {}  # what dispatch has found so far
        self.is_initialized = False  # or its initialisation is under way
        self.is_broken = False  # its initialisation failed
        self.mirror: Instance | None = None
        # An ordered set: this class, then its supertypes in the order of field lookup.
        self.ancestors: Final[dict[JavaClass, None]] = {}
        self.ancestors[self] = None
        for parent in interfaces if superclass is None else [*interfaces, superclass]:
            self.ancestors.update(parent.ancestors)

    def is_array(self) -> bool:
        return self.element_kind != kinds.VOID

    def java_name(self) -> str:
        """The name as `Class.getName` gives it."""
        return self.name.replace("/", ".")

    def is_subtype_of(self, other: "JavaClass") -> bool:
        cls = self
        while cls.component is not None and other.component is not None:
            cls, other = cls.component, other.component
        return cls is other or other in cls.ancestors

    def declared_method(self, name: str, signature: Signature) -> Method | None:
        descriptor = signature.descriptor
        method = self.methods.get((name, descriptor))
        builtin = self.builtin
        if method is not None or builtin is None or not (builtin.methods or builtin.statics):
            return method
        for key in (name + descriptor, name + descriptor[: -len(signature.result)]):
            native = builtin.methods.get(key) or builtin.statics.get(key)
            if native is not None:
                flags = ACC_PUBLIC if key in builtin.methods else ACC_PUBLIC | ACC_STATIC
                method = self.methods[name, descriptor] = Method(self, name, signature, flags)
                method.native = native
                break
        return method
