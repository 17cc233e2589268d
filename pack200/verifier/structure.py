"""The format checks of a class, its fields and its methods' headers (JVMS 4.8)."""

from typing import Final, final

from mypy_extensions import i64

from pack200.classfile import constants as cp
from pack200.classfile import reader as acc
from pack200.classfile.reader import MAX_CODE, Attribute, ClassFile, Code, Member
from pack200.errors import ClassFormatError
from pack200.verifier import attributes as places
from pack200.verifier import names
from pack200.verifier.attributes import Attributes
from pack200.verifier.constants import Texts, check_constants, check_initializer, is_module
from pack200.verifier.flags import check_class_flags, check_field_flags, checked_method_flags
from pack200.verifier.names import Grammar, shown

_PREVIEW: Final = 0xFFFF
_CONSTANT_TAGS: Final = {
    b"B": cp.INTEGER,
    b"C": cp.INTEGER,
    b"I": cp.INTEGER,
    b"S": cp.INTEGER,
    b"Z": cp.INTEGER,
    b"F": cp.FLOAT,
    b"J": cp.LONG,
    b"D": cp.DOUBLE,
    b"Ljava/lang/String;": cp.STRING,
}


@final
class Body:
    """A method's Code attribute, and what verification needs of the attributes inside it."""

    def __init__(self, code: Code, stack_map: Attribute | None, variable_edges: list[int]) -> None:
        self.code: Final = code
        self.stack_map: Final = stack_map
        self.variable_edges: Final = variable_edges


@final
class Structure:
    """Checks the format of one class."""

    def __init__(self, file: ClassFile, grammar: Grammar) -> None:
        self.file: Final = file
        self.texts: Final = Texts(file.pool)
        self._grammar: Final = grammar
        self._attributes: Final = Attributes(file, self.texts, grammar)
        self._is_interface: Final = file.flags & acc.ACC_INTERFACE != 0

    def check_class(self) -> None:
        """Check all but the methods."""
        file = self.file
        if file.major < 45 or (file.major >= 56 and file.minor != 0 and file.minor != _PREVIEW):
            raise ClassFormatError(f"there is no class version {file.major}.{file.minor}")
        found = self._attributes.check(
            file.attributes, places.MODULE if is_module(file) else places.CLASS
        )
        bootstraps = found.get(b"BootstrapMethods")
        count = 0 if bootstraps is None else file.body(bootstraps).u2()
        check_constants(file, self.texts, self._grammar, count)
        if is_module(file):
            self._check_module(found)
            return
        check_class_flags(file.flags, file.major)
        self._check_supertypes()
        if b"NestHost" in found and b"NestMembers" in found:
            raise ClassFormatError("a class cannot have both NestHost and NestMembers")
        if b"PermittedSubclasses" in found and file.flags & acc.ACC_FINAL:
            raise ClassFormatError("a final class cannot have PermittedSubclasses")
        for field in file.fields:
            name = self.texts.utf8(field.name_index)
            try:
                self._check_field(field, name)
            except ClassFormatError as error:
                raise ClassFormatError(f"field {shown(name)}: {error}") from None

    def method_flags(self, method: Member, name: bytes, descriptor: bytes) -> i64:
        """Check a method's name, descriptor and flags, and return the flags that count."""
        self._grammar.check(name, names.METHOD_NAME)
        self._grammar.check(descriptor, names.METHOD_DESCRIPTOR)
        check_initializer(self.file.major, name, descriptor)
        return checked_method_flags(method.flags, name, self.file.major, self._is_interface)

    def body(self, method: Member, flags: i64) -> Body | None:
        """Check a method's attributes, and return its code if it has any."""
        attribute = self._attributes.check(method.attributes, places.METHOD).get(b"Code")
        if flags & (acc.ACC_ABSTRACT | acc.ACC_NATIVE):
            if attribute is not None:
                raise ClassFormatError("an abstract or native method cannot have code")
            return None
        if attribute is None:
            raise ClassFormatError("a method that is neither abstract nor native must have code")
        code = Code(self.file.body(attribute))
        if not 0 < len(code.bytecode) <= MAX_CODE:
            raise ClassFormatError(f"expected 1 to 65535 bytes of code, found {len(code.bytecode)}")
        stack_map = self._attributes.check(code.attributes, places.CODE).get(b"StackMapTable")
        return Body(code, stack_map, self._attributes.check_debug_tables(code))

    def _check_module(self, found: dict[bytes, Attribute]) -> None:
        file = self.file
        if file.flags != acc.ACC_MODULE or file.name() != b"module-info":
            raise ClassFormatError("a module must be called module-info and have no other flag")
        if file.super_index or len(file.interface_indexes) or file.fields or file.methods:
            raise ClassFormatError("a module cannot have supertypes, fields or methods")
        if b"Module" not in found:
            raise ClassFormatError("a module must have a Module attribute")

    def _check_supertypes(self) -> None:
        file = self.file
        name = self._plain_class(file.this_index)
        if file.super_index:
            superclass = self._plain_class(file.super_index)
            if self._is_interface and superclass != b"java/lang/Object":
                raise ClassFormatError(f"an interface cannot extend the class {shown(superclass)}")
        elif name != b"java/lang/Object":
            raise ClassFormatError("only java/lang/Object can have no superclass")
        interfaces = {self._plain_class(i64(index)) for index in file.interface_indexes}
        if len(interfaces) < len(file.interface_indexes):
            raise ClassFormatError("an interface is listed twice")

    def _plain_class(self, index: i64) -> bytes:
        name = self.texts.class_name(index)
        if name.startswith(b"["):
            raise ClassFormatError(f"expected a class or interface, found {shown(name)}")
        return name

    def _check_field(self, field: Member, name: bytes) -> None:
        descriptor = self.texts.utf8(field.descriptor_index)
        self._grammar.check(name, names.FIELD_NAME)
        self._grammar.check(descriptor, names.FIELD_DESCRIPTOR)
        check_field_flags(field.flags, self.file.major, self._is_interface)
        place = places.STATIC_FIELD if field.flags & acc.ACC_STATIC else places.FIELD
        value = self._attributes.check(field.attributes, place).get(b"ConstantValue")
        if value is None:
            return
        if descriptor not in _CONSTANT_TAGS:
            raise ClassFormatError(f"a field of type {shown(descriptor)} cannot be a constant")
        self.file.pool.offset(self.file.body(value).u2(), _CONSTANT_TAGS[descriptor])
