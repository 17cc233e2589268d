"""Makes classes from their files, and links each to its supertypes (JVMS 5.3)."""

from collections.abc import Callable, Mapping
from typing import Final, final

from pack200.classfile.descriptors import MAX_DIMENSIONS
from pack200.classfile.reader import ACC_ABSTRACT, ACC_FINAL, ACC_MODULE, ACC_PUBLIC, ClassFile
from pack200.errors import ClassFormatError, LimitError, Pack200Error, printable
from pack200.interpreter import kinds
from pack200.interpreter.builtin import Builtin
from pack200.interpreter.dispatch import INCOMPATIBLE
from pack200.interpreter.kinds import Signature
from pack200.interpreter.model import OBJECT, Field, JavaClass, Method
from pack200.interpreter.signals import Fault
from pack200.interpreter.symbols import Symbols
from pack200.limits import Limits

MAX_SUPERTYPES: Final = 1024


@final
class Loader:
    """Looks in `files` first, then asks `outside`, which raises if it has no such class."""

    def __init__(
        self, files: Mapping[str, bytes], outside: Callable[[str], Builtin], limits: Limits
    ) -> None:
        self.files: Final = files
        self.classes: Final[dict[str, JavaClass]] = {}
        self._outside: Final = outside
        self._limits: Final = limits
        self._signatures: Final[dict[str, Signature]] = {}
        self._loading: Final[set[str]] = set()
        self._failures: Final[dict[str, Exception]] = {}

    def load(self, name: str) -> JavaClass:
        cls = self.classes.get(name)
        if cls is not None:
            return cls
        if name.startswith("["):
            return self._load_array(name)
        if name in self._failures:
            raise self._failures[name].with_traceback(None)
        if name in self._loading:
            raise Fault("java/lang/ClassCircularityError", name)
        self._limits.check("nesting", len(self._loading))
        self._loading.add(name)
        try:
            cls = self.classes[name] = self._make(name)
        except (Fault, Pack200Error) as failure:
            self._failures[name] = failure
            raise
        finally:
            self._loading.remove(name)
        return cls

    def define(self, data: bytes) -> JavaClass:
        """Add a class that has no file."""
        cls = self.parse(data)
        self.classes[cls.name] = cls
        return cls

    def _make(self, name: str) -> JavaClass:
        data = self.files.get(name)
        if data is None:
            builtin = self._outside(name)
            cls = self._link(name, builtin.flags, builtin.superclass, list(builtin.interfaces))
            cls.builtin = builtin
            return cls
        cls = self.parse(data)
        if cls.name != name:
            raise Fault("java/lang/NoClassDefFoundError", f"{name} (wrong name: {cls.name})")
        return cls

    def parse(self, data: bytes) -> JavaClass:
        """Make a class that `load` will not find."""
        file = ClassFile(data)
        symbols = Symbols(file, self._signatures, self._limits)
        name = symbols.class_name(file.this_index)
        is_root = name == OBJECT or file.flags & ACC_MODULE != 0
        superclass = None if is_root else symbols.class_name(file.super_index)
        interfaces = [symbols.class_name(int(index)) for index in file.interface_indexes]
        cls = self._link(name, file.flags, superclass, interfaces)
        cls.symbols = symbols
        _declare_fields(cls, symbols)
        _check_supertypes(cls)
        for member in file.methods:
            signature = symbols.signature(member.descriptor_index, True)
            method = Method(cls, symbols.text(member.name_index), signature, member.flags)
            method.member = member
            cls.methods[method.name, signature.descriptor] = method
        return cls

    def _link(self, name: str, flags: int, parent: str | None, names: list[str]) -> JavaClass:
        if any(each.startswith("[") for each in [name, parent or "", *names]):
            raise ClassFormatError(f"{printable(name)} takes an array for a class")
        superclass = None if parent is None else self.load(parent)
        if len(names) <= MAX_SUPERTYPES:
            cls = JavaClass(name, flags, superclass, [self.load(each) for each in names])
            if len(cls.ancestors) <= MAX_SUPERTYPES + 1:
                return cls
        raise LimitError(f"{printable(name)} has more than {MAX_SUPERTYPES} supertypes")

    def _load_array(self, name: str) -> JavaClass:
        element = Signature(name).result.lstrip("[")
        if len(name) - len(element) > MAX_DIMENSIONS or element.startswith("L["):
            raise ClassFormatError(f"malformed array type '{printable(name)}'")
        cls = self._array_of(element, self.load(element[1:-1]) if len(element) > 1 else None)
        while len(cls.name) < len(name):
            cls = self._array_of(cls.name, cls)
        return cls

    def _array_of(self, descriptor: str, component: JavaClass | None) -> JavaClass:
        name = "[" + descriptor
        if name not in self.classes:
            interfaces = [self.load("java/lang/Cloneable"), self.load("java/io/Serializable")]
            flags = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT
            cls = self.classes[name] = JavaClass(name, flags, self.load(OBJECT), interfaces)
            cls.element_kind = kinds.kind_of(descriptor)
            cls.component = component
        return self.classes[name]


def _declare_fields(cls: JavaClass, symbols: Symbols) -> None:
    for member in symbols.file.fields:
        descriptor = symbols.signature(member.descriptor_index, False).descriptor
        field = Field(cls, symbols.text(member.name_index), descriptor, member.flags)
        cls.fields[field.name, descriptor] = field
        if not field.is_static:
            field.index = cls.field_count
            cls.field_count += 1
            continue
        constant = symbols.file.find(member.attributes, b"ConstantValue")
        if constant is not None:
            index = constant.u2()
            field.constant = symbols.constant(index)
            is_plain = isinstance(field.constant, (int, float, str))
            if not is_plain or symbols.constant_kind(index) != kinds.widened(field.kind):
                raise ClassFormatError("a field's ConstantValue is of the wrong kind")


def _check_supertypes(cls: JavaClass) -> None:
    """Fields are found by position, so an object must get them from its superclasses alone."""
    parent = cls.superclass
    if cls.is_interface and cls.field_count:
        raise ClassFormatError(f"the interface {printable(cls.name)} has instance fields")
    if parent is not None and parent.is_interface:
        raise Fault(INCOMPATIBLE, f"class {cls.name} has interface {parent.name} as super class")
    for interface in cls.interfaces:
        if interface.symbols is not None and not interface.is_interface:
            raise Fault(INCOMPATIBLE, f"class {cls.name} can not implement {interface.name}")
