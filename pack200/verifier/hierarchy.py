"""What is known of classes, and a record of what had to be assumed about the rest."""

from typing import Final, TypeAlias, final

from mypy_extensions import i64

from pack200.classfile.reader import (
    ACC_FINAL,
    ACC_INTERFACE,
    ACC_PRIVATE,
    ACC_STATIC,
    ClassFile,
    read_indexes,
)
from pack200.errors import ClassFormatError
from pack200.verifier.budget import CHARACTER_STEPS, LOOKUP_STEPS, Budget
from pack200.verifier.constants import Texts
from pack200.verifier.platform import NO_SUPERCLASS, platform_class
from pack200.verifier.types import TypeTable

MemberKey: TypeAlias = tuple[bytes, bytes]  # a name and a descriptor
NOT_VIRTUAL: Final = ACC_PRIVATE | ACC_STATIC  # such a method has no part in overriding


@final
class Declaration:
    """A class as others see it. One that is not `seen` has no supertypes and no members."""

    def __init__(self, type: i64, name: bytes) -> None:
        self.type: Final = type
        self.package: Final = name[: name.rfind(b"/") + 1]
        self.seen = False
        self.flags: i64 = 0
        self.superclass: i64 = 0
        self.interfaces: list[int] = []
        self.permitted: set[int] | None = None  # the subclasses of a sealed class
        self.members: dict[MemberKey, int] = {}
        self.final_methods: list[MemberKey] = []
        self.last_walk: i64 = 0

    def define(self, flags: i64, superclass: i64, members: dict[MemberKey, int]) -> None:
        self.seen = True
        self.flags = flags
        self.superclass = superclass
        self.members = members
        self.final_methods = [
            key
            for key, access in members.items()
            if access & (ACC_FINAL | NOT_VIRTUAL) == ACC_FINAL and key[1].startswith(b"(")
        ]

    def is_interface(self) -> bool:
        return self.flags & ACC_INTERFACE != 0


@final
class Hierarchy:
    """Answers from the classes given to `add`, then from the platform's table."""

    def __init__(self, budget: Budget) -> None:
        self.budget: Final = budget
        self.types: Final = TypeTable()
        # Each claim, with the unseen class that it is about, in the order made.
        self.assumptions: Final[dict[str, bytes]] = {}
        # For the classes examined so far, whether they inherit from a cycle.
        self.is_cyclic: Final[dict[int, bool]] = {}
        self._files: Final[dict[bytes, ClassFile]] = {}
        self._declarations: Final[dict[int, Declaration]] = {}
        self._walks: i64 = 0

    def add(self, name: bytes, file: ClassFile) -> None:
        """Make `file` the class of this name, in place of any other."""
        if self._files.get(name) is file or not _is_plain(name):
            return
        self._files[name] = file
        if self._declarations.pop(self.types.named(name), None) is not None:
            self.is_cyclic.clear()

    def find(self, type: i64) -> Declaration:
        """The declaration of a class or interface."""
        declaration = self._declarations.get(type)
        if declaration is None:
            declaration = self._declarations[type] = self._declare(type)
        return declaration

    def lineage(self, type: i64) -> list[Declaration]:
        """A class and its superclasses, up to Object, the first unseen one, or a repeat."""
        self._walks += 1
        lineage = []
        while type:
            declaration = self.find(type)
            if declaration.last_walk == self._walks:
                break
            declaration.last_walk = self._walks
            lineage.append(declaration)
            type = declaration.superclass
        self.budget.spend(LOOKUP_STEPS * len(lineage))
        return lineage

    def assume(self, unseen: Declaration, claim: str) -> None:
        self.budget.spend(len(claim) * (1 if claim in self.assumptions else CHARACTER_STEPS))
        self.assumptions.setdefault(claim, self.types.name(unseen.type))

    def _declare(self, type: i64) -> Declaration:
        name = self.types.name(type)
        declaration = Declaration(type, name)
        file = self._files.get(name)
        if file is not None:
            try:
                self._read(declaration, file)
            except ClassFormatError:
                return Declaration(type, name)  # a malformed class tells us nothing
            return declaration
        row = platform_class(name)
        if row is not None:
            flags, superclass, members = row
            parent = 0 if superclass == NO_SUPERCLASS else self.types.named(superclass)
            declaration.define(flags, parent, members)
        return declaration

    def _read(self, declaration: Declaration, file: ClassFile) -> None:
        texts = Texts(file.pool)
        members: dict[MemberKey, int] = {}
        for member in file.fields + file.methods:
            key = texts.utf8(member.name_index), texts.utf8(member.descriptor_index)
            members[key] = member.flags
        superclass = self._supertype(texts, file.super_index) if file.super_index else 0
        declaration.define(file.flags, superclass, members)
        declaration.interfaces = [self._supertype(texts, i64(at)) for at in file.interface_indexes]
        for attribute in file.attributes:
            if file.major >= 61 and texts.utf8(attribute.name_index) == b"PermittedSubclasses":
                names = [texts.class_name(i64(at)) for at in read_indexes(file.body(attribute))]
                declaration.permitted = {
                    self.types.named(name) for name in names if _is_plain(name)
                }

    def _supertype(self, texts: Texts, index: i64) -> i64:
        name = texts.class_name(index)
        if not _is_plain(name):
            raise ClassFormatError("a supertype must be a class or an interface")
        return self.types.named(name)


def _is_plain(name: bytes) -> bool:
    """Whether a name that has not been checked could be that of a class, and not of an array."""
    return len(name) > 0 and not name.startswith(b"[")
