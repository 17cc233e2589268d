"""The class and the method under verification."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

from pack200.classfile import constants as cp
from pack200.classfile.reader import ACC_STATIC, ClassFile
from pack200.errors import ClassFormatError
from pack200.verifier import types as t
from pack200.verifier.constants import Texts
from pack200.verifier.frame import Snapshot
from pack200.verifier.hierarchy import Declaration, Hierarchy
from pack200.verifier.names import INIT
from pack200.verifier.structure import Body
from pack200.verifier.types import Signature

NO_OFFSET: Final = -1


@final
@mypyc_attr(acyclic=True)
class Reference:
    """A field, method, call site or dynamic constant. The last two have no `owner`."""

    def __init__(self, owner: i64, name: bytes, descriptor: bytes, signature: Signature) -> None:
        self.owner: Final = owner
        self.name: Final = name
        self.descriptor: Final = descriptor
        self.signature: Final = signature
        self.is_initializer: Final = name.startswith(b"<")


@final
class Class:
    """A class whose format has been checked, and the meaning of its constants."""

    def __init__(
        self, file: ClassFile, texts: Texts, hierarchy: Hierarchy, declaration: Declaration
    ) -> None:
        self.file: Final = file
        self.pool: Final = file.pool
        self.hierarchy: Final = hierarchy
        self.type: Final = declaration.type
        self.declaration: Final = declaration
        self.lineage: Final = hierarchy.lineage(self.type)
        self._texts: Final = texts
        self._class_types: Final[list[int | None]] = [None] * file.pool.count
        self._references: Final[list[Reference | None]] = [None] * file.pool.count

    def class_type(self, index: i64) -> i64:
        self.pool.offset(index, cp.CLASS)
        type = self._class_types[index]
        if type is None:
            type = self._class_types[index] = self.hierarchy.types.named(
                self._texts.class_name(index)
            )
        return type

    def reference(self, index: i64) -> Reference:
        """The constant at `index`, whose tag has been checked."""
        reference = self._references[index]
        if reference is None:
            pool, tag = self.pool, self.pool.tag(index)
            owner = self.class_type(pool.first(index, tag)) if tag < cp.DYNAMIC else t.TOP
            name_and_type = pool.second(index, tag)
            descriptor = self._texts.descriptor(name_and_type)
            signature = self.hierarchy.types.signature(descriptor)
            reference = Reference(owner, self._texts.name(name_and_type), descriptor, signature)
            self._references[index] = reference
        # Finding the member in a class compares its name and descriptor, which may be very long.
        self.hierarchy.budget.spend((len(reference.name) + len(reference.descriptor)) >> 6)
        return reference


@final
class Method:
    """A method with code, and how far its verification has come."""

    def __init__(
        self, owner: Class, name: bytes, flags: i64, signature: Signature, body: Body
    ) -> None:
        self.owner: Final = owner
        self.signature: Final = signature
        self.body: Final = body
        self.code: Final = body.code
        self.is_constructor: Final = name == INIT
        self.is_static: Final = flags & ACC_STATIC != 0
        self.pc: i64 = NO_OFFSET
        self.depth: i64 = NO_OFFSET  # of the stack at `pc`, once types are being followed
        self.is_map_unreadable = False  # whether a failure is in the very bytes of the stack map

    def entry_frame(self) -> Snapshot:
        locals = vec[i64]()
        uninitialized = self.is_constructor and self.owner.type != t.OBJECT
        if not self.is_static:
            locals = append(locals, t.UNINITIALIZED_THIS if uninitialized else self.owner.type)
        for type in self.signature.parameters:
            locals = t.with_value(locals, type)
        if len(locals) > self.code.max_locals:
            raise ClassFormatError(
                f"the parameters fill {len(locals)} slots; max_locals is {self.code.max_locals}"
            )
        return Snapshot(locals, vec[i64](), uninitialized)

    def caught_type(self, class_index: i64) -> i64:
        return self.owner.class_type(class_index) if class_index else t.THROWABLE
