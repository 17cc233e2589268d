"""A class's constants by meaning, so that nothing else sees the order of its pool."""

from typing import Final, final

from librt.strings import read_f32_be, read_f64_be
from mypy_extensions import i64, mypyc_attr

from pack200.classfile import constants as cp
from pack200.classfile.mutf8 import decode
from pack200.classfile.reader import BootstrapMethod, ClassFile
from pack200.errors import ClassFormatError
from pack200.interpreter import kinds
from pack200.interpreter.builtin import ClassName, Dynamic, MethodHandle, MethodType
from pack200.interpreter.kinds import Signature
from pack200.interpreter.text import to_units
from pack200.limits import Limits

_CONSTANT_KINDS: Final = {
    cp.INTEGER: kinds.INT,
    cp.FLOAT: kinds.FLOAT,
    cp.LONG: kinds.LONG,
    cp.DOUBLE: kinds.DOUBLE,
    cp.STRING: kinds.REFERENCE,
    cp.CLASS: kinds.REFERENCE,
    cp.METHOD_TYPE: kinds.REFERENCE,
    cp.METHOD_HANDLE: kinds.REFERENCE,
}


@final
@mypyc_attr(acyclic=True)
class Reference:
    """A field or method as an instruction names it."""

    def __init__(self, owner: str, name: str, signature: Signature) -> None:
        self.owner: Final = owner
        self.name: Final = name
        self.signature: Final = signature


@final
class Symbols:
    """Decodes each text once, however many constants share it. Classes share `signatures`."""

    def __init__(self, file: ClassFile, signatures: dict[str, Signature], limits: Limits) -> None:
        self.file: Final = file
        self.pool: Final = file.pool
        self._limits: Final = limits
        self._texts: Final[list[str | None]] = [None] * file.pool.count
        self._references: Final[list[Reference | None]] = [None] * file.pool.count
        self._strings: Final[dict[int, str]] = {}
        self._signatures: Final = signatures
        self._bootstraps: list[BootstrapMethod] | None = None
        self._begun: Final[set[int]] = set()
        self._arguments: Final[dict[int, tuple[object, ...]]] = {}

    def text(self, index: i64) -> str:
        text = self._texts[index] if index < len(self._texts) else None
        if text is None:
            text = self._texts[index] = decode(self.pool.utf8(index))
        return text

    def class_name(self, index: i64) -> str:
        return self.text(self.pool.first(index, cp.CLASS))

    def signature(self, index: i64, is_method: bool) -> Signature:
        descriptor = self.text(index)
        signature = self._signatures.get(descriptor)
        if signature is None:
            signature = self._signatures[descriptor] = Signature(descriptor)
        if signature.is_method != is_method:
            raise ClassFormatError("a method's descriptor and a field's are mixed up")
        return signature

    def reference(self, index: i64) -> Reference:
        """A field, a method or, with no owner, a dynamic constant or call site."""
        reference = self._references[index] if index < len(self._references) else None
        if reference is None:
            reference = self._references[index] = self._read_reference(index)
        return reference

    def _read_reference(self, index: i64) -> Reference:
        pool = self.pool
        tag = pool.tag(index)
        owner = ""
        if cp.FIELDREF <= tag <= cp.INTERFACE_METHODREF:
            owner = self.class_name(pool.first(index, tag))
        elif tag != cp.DYNAMIC and tag != cp.INVOKE_DYNAMIC:
            raise pool.mismatch(index, "a field or method")
        pair = pool.second(index, tag)
        is_method = tag != cp.FIELDREF and tag != cp.DYNAMIC
        signature = self.signature(pool.second(pair, cp.NAME_AND_TYPE), is_method)
        return Reference(owner, self.text(pool.first(pair, cp.NAME_AND_TYPE)), signature)

    def constant_kind(self, index: i64) -> i64:
        tag = self.pool.tag(index)
        if tag == cp.DYNAMIC:
            return self.reference(index).signature.result_kind
        if tag not in _CONSTANT_KINDS:
            raise self.pool.mismatch(index, "a loadable constant")
        return _CONSTANT_KINDS[tag]

    def real(self, index: i64) -> float:
        if self.pool.tag(index) == cp.FLOAT:
            return read_f32_be(self.pool.data, self.pool.offset(index, cp.FLOAT))
        return read_f64_be(self.pool.data, self.pool.offset(index, cp.DOUBLE))

    def constant(self, index: i64, depth: i64 = 0) -> object:
        """A loadable constant or a call site, in the form that `Dynamic` describes."""
        pool = self.pool
        tag = pool.tag(index)
        if tag == cp.INTEGER or tag == cp.LONG:
            return pool.bits(index, tag)
        if tag == cp.FLOAT or tag == cp.DOUBLE:
            return self.real(index)
        if tag == cp.STRING:
            return self._string(pool.first(index, tag))
        if tag == cp.CLASS:
            return ClassName(self.class_name(index))
        if tag == cp.METHOD_TYPE:
            return MethodType(self.signature(pool.first(index, tag), True).descriptor)
        if tag == cp.DYNAMIC or tag == cp.INVOKE_DYNAMIC:
            return self._dynamic(pool.first(index, tag), self.reference(index), depth)
        return self._handle(index)

    def _string(self, index: i64) -> str:
        if index not in self._strings:
            self._strings[index] = to_units(self.text(index))
        return self._strings[index]

    def _handle(self, index: i64) -> MethodHandle:
        kind, member = self.pool.method_handle(index)
        target = self.reference(member)
        return MethodHandle(kind, target.owner, target.name, target.signature.descriptor)

    def _dynamic(self, row: i64, site: Reference, depth: i64) -> Dynamic:
        self._limits.check("nesting", depth)
        bootstraps = self._bootstraps
        if bootstraps is None:
            self._bootstraps = []  # a malformed table is read once, not for every site
            bootstraps = self._bootstraps = self.file.bootstrap_methods()
        if row >= len(bootstraps):
            raise ClassFormatError("a dynamic constant has no bootstrap method")
        bootstrap = bootstraps[row]
        if row not in self._arguments:
            if row in self._begun:
                raise ClassFormatError("a bootstrap method's arguments are circular or malformed")
            self._begun.add(row)
            arguments = [self.constant(i64(at), depth + 1) for at in bootstrap.argument_indexes]
            self._arguments[row] = tuple(arguments)
        handle = self._handle(bootstrap.handle_index)
        return Dynamic(handle, site.name, site.signature.descriptor, self._arguments[row])
