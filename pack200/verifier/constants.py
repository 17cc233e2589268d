"""The format checks of the constant pool (JVMS 4.4)."""

from typing import Final, final

from mypy_extensions import i64

from pack200.classfile import constants as cp
from pack200.classfile.reader import ACC_MODULE, ClassFile
from pack200.errors import ClassFormatError
from pack200.verifier import names
from pack200.verifier.names import CLINIT, INIT, Grammar, is_utf8, shown

_FIRST_VERSIONS: Final = {
    cp.METHOD_HANDLE: 51,
    cp.METHOD_TYPE: 51,
    cp.INVOKE_DYNAMIC: 51,
    cp.MODULE: 53,
    cp.PACKAGE: 53,
    cp.DYNAMIC: 55,
}

_REF_PUT_STATIC: Final = 4
_REF_INVOKE_STATIC: Final = 6
_REF_INVOKE_SPECIAL: Final = 7
_REF_NEW_INVOKE_SPECIAL: Final = 8
_REF_INVOKE_INTERFACE: Final = 9


@final
class Texts:
    """A pool's Utf8 constants, each copied once however often it is used."""

    def __init__(self, pool: cp.ConstantPool) -> None:
        self.pool: Final = pool
        self._texts: Final[list[bytes | None]] = [None] * pool.count

    def utf8(self, index: i64) -> bytes:
        text = self._texts[index] if index < self.pool.count else None
        if text is None:
            text = self._texts[index] = self.pool.utf8(index)
        return text

    def class_name(self, index: i64) -> bytes:
        return self.utf8(self.pool.first(index, cp.CLASS))

    def name(self, name_and_type: i64) -> bytes:
        return self.utf8(self.pool.first(name_and_type, cp.NAME_AND_TYPE))

    def descriptor(self, name_and_type: i64) -> bytes:
        return self.utf8(self.pool.second(name_and_type, cp.NAME_AND_TYPE))


def is_module(file: ClassFile) -> bool:
    return file.major >= 53 and file.flags & ACC_MODULE != 0


def is_loadable(tag: i64) -> bool:
    """Whether `ldc` or a bootstrap method can take a constant with this tag."""
    return cp.INTEGER <= tag <= cp.STRING or cp.METHOD_HANDLE <= tag <= cp.DYNAMIC


def check_constants(file: ClassFile, texts: Texts, grammar: Grammar, bootstraps: i64) -> None:
    """Check every constant, used or not. The class has `bootstraps` bootstrap methods."""
    pool = file.pool
    index: i64 = 1
    try:
        while index < pool.count:
            tag = pool.tag(index)
            if tag >= cp.METHOD_HANDLE:
                _check_modern(file, texts, grammar, index, bootstraps)
            elif tag:
                _check_classic(file, texts, grammar, index, tag)
            index += 1
    except ClassFormatError as error:
        raise ClassFormatError(f"constant #{index}: {error}") from None


def check_initializer(major: i64, name: bytes, descriptor: bytes) -> None:
    """If the method is `<init>` or `<clinit>`, check that the descriptor suits it."""
    if not name.startswith(b"<"):
        return
    if not descriptor.endswith(b")V") or (name == CLINIT and major >= 51 and descriptor != b"()V"):
        raise ClassFormatError(f"{shown(name)} cannot have the descriptor {shown(descriptor)}")


def _check_classic(file: ClassFile, texts: Texts, grammar: Grammar, index: i64, tag: i64) -> None:
    pool = file.pool
    if tag == cp.UTF8:
        if not is_utf8(texts.utf8(index), file.major):
            raise ClassFormatError("the text is not modified UTF-8")
    elif tag == cp.CLASS:
        grammar.check(texts.class_name(index), names.CLASS_NAME)
    elif tag == cp.STRING:
        pool.offset(pool.first(index, tag), cp.UTF8)
    elif tag == cp.NAME_AND_TYPE:
        name, descriptor = texts.name(index), texts.descriptor(index)
        if descriptor.startswith(b"("):
            grammar.check(name, names.METHOD_NAME)
            grammar.check(descriptor, names.METHOD_DESCRIPTOR)
        else:
            grammar.check(name, names.FIELD_NAME)
            grammar.check(descriptor, names.FIELD_DESCRIPTOR)
    elif tag >= cp.FIELDREF:
        pool.offset(pool.first(index, tag), cp.CLASS)
        name_and_type = pool.second(index, tag)
        name, descriptor = texts.name(name_and_type), texts.descriptor(name_and_type)
        _check_kind(descriptor, tag != cp.FIELDREF)
        if tag == cp.METHODREF:
            if name == CLINIT:
                raise ClassFormatError("a Methodref cannot name <clinit>")
            check_initializer(file.major, name, descriptor)


def _check_modern(
    file: ClassFile, texts: Texts, grammar: Grammar, index: i64, bootstraps: i64
) -> None:
    pool = file.pool
    tag = pool.tag(index)
    if file.major < _FIRST_VERSIONS[tag]:
        raise ClassFormatError(f"{cp.TAG_NAMES[tag]} needs class version {_FIRST_VERSIONS[tag]}")
    if tag == cp.METHOD_HANDLE:
        _check_handle(file, texts, index)
    elif tag == cp.METHOD_TYPE:
        grammar.check(texts.utf8(pool.first(index, tag)), names.METHOD_DESCRIPTOR)
    elif tag == cp.DYNAMIC or tag == cp.INVOKE_DYNAMIC:
        _check_kind(texts.descriptor(pool.second(index, tag)), tag == cp.INVOKE_DYNAMIC)
        if pool.first(index, tag) >= bootstraps:
            raise ClassFormatError(f"there is no bootstrap method {pool.first(index, tag)}")
    elif is_module(file):
        pool.offset(pool.first(index, tag), cp.UTF8)
    else:
        raise ClassFormatError(f"only a module can have a {cp.TAG_NAMES[tag]} constant")


def _check_kind(descriptor: bytes, is_method: bool) -> None:
    if descriptor.startswith(b"(") != is_method:
        kind = "method" if is_method else "field"
        raise ClassFormatError(f"expected a {kind} descriptor, found '{shown(descriptor)}'")


def _check_handle(file: ClassFile, texts: Texts, index: i64) -> None:
    pool = file.pool
    kind, member = pool.method_handle(index)
    if kind == 0 or kind > _REF_INVOKE_INTERFACE:
        raise ClassFormatError(f"unknown method handle kind {kind}")
    if kind <= _REF_PUT_STATIC:
        pool.offset(member, cp.FIELDREF)
        return
    takes_either = file.major >= 52 and (kind == _REF_INVOKE_STATIC or kind == _REF_INVOKE_SPECIAL)
    tag: i64 = cp.METHODREF
    if kind == _REF_INVOKE_INTERFACE or (
        takes_either and pool.tag(member) == cp.INTERFACE_METHODREF
    ):
        tag = cp.INTERFACE_METHODREF
    name = texts.name(pool.second(member, tag))
    if kind != _REF_INVOKE_INTERFACE and (name == INIT) != (kind == _REF_NEW_INVOKE_SPECIAL):
        raise ClassFormatError(f"a method handle of kind {kind} cannot name {shown(name)}")
