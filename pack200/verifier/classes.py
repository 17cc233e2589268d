"""Verifies one class after another: format, then inheritance, then each method's code."""

from typing import Final, final

from mypy_extensions import i64

from pack200.classfile.descriptors import MAX_PARAMETER_SLOTS
from pack200.classfile.mutf8 import display
from pack200.classfile.reader import ACC_STATIC, ClassFile, Member
from pack200.errors import ClassFormatError
from pack200.limits import Limits
from pack200.verifier.budget import CHARACTER_STEPS, Budget
from pack200.verifier.checking import TypeChecker
from pack200.verifier.constants import is_module
from pack200.verifier.constraints import Instructions
from pack200.verifier.context import Class, Method
from pack200.verifier.explain import explained
from pack200.verifier.frame import Frame
from pack200.verifier.hierarchy import Hierarchy, MemberKey
from pack200.verifier.inference import TypeInferrer
from pack200.verifier.inheritance import overridden_final_methods, supertype_faults
from pack200.verifier.names import Grammar, shown
from pack200.verifier.results import Assumption, Failure
from pack200.verifier.structure import Structure

_FIRST_FREE_NAMES: Final = 49
_FIRST_STACK_MAPS: Final = 50


@final
class Verifier:
    """Holds what classes share: the hierarchy, the budget and the scratch space."""

    def __init__(self, limits: Limits) -> None:
        self.hierarchy: Final = Hierarchy(Budget(limits))
        self.assumptions: Final[dict[str, Assumption]] = {}
        self._frame = Frame(self.hierarchy, 0)
        self._instructions = Instructions(0)
        self._grammars: Final[dict[bool, Grammar]] = {}
        self._may_fall_back = False

    def verify(self, name: bytes, file: ClassFile) -> list[Failure]:
        """The failures of the class called `name`: at most one for it and one for each method."""
        hierarchy = self.hierarchy
        hierarchy.budget.begin_class(len(file.data))
        hierarchy.add(name, file)
        hierarchy.assumptions.clear()
        try:
            failures = self._check_class(name, Structure(file, self._grammar(file.major)))
        except ClassFormatError as error:
            failures = [Failure(display(name), str(error))]
        for claim, missing in hierarchy.assumptions.items():
            if claim not in self.assumptions:
                self.assumptions[claim] = Assumption(display(missing), claim, display(name))
        return failures

    def _grammar(self, major: i64) -> Grammar:
        identifiers_only = major < _FIRST_FREE_NAMES
        if identifiers_only not in self._grammars:
            self._grammars[identifiers_only] = Grammar(identifiers_only)
        return self._grammars[identifiers_only]

    def _check_class(self, name: bytes, structure: Structure) -> list[Failure]:
        file = structure.file
        structure.check_class()
        if is_module(file):
            return []
        declaration = self.hierarchy.find(self.hierarchy.types.named(name))
        if len(declaration.members) < len(file.fields) + len(file.methods):
            _find_duplicate(structure)
        faults = supertype_faults(self.hierarchy, declaration)
        this = Class(file, structure.texts, self.hierarchy, declaration)
        self._may_fall_back = False
        failures = self._check_methods(name, this, structure, file.major < _FIRST_STACK_MAPS)
        if self._may_fall_back and file.major == _FIRST_STACK_MAPS:
            # HotSpot gives the whole class a second chance, except for an unreadable stack map.
            failures = self._check_methods(name, this, structure, True)
        return [Failure(display(name), "; ".join(faults)), *failures] if faults else failures

    def _check_methods(
        self, class_name: bytes, this: Class, structure: Structure, inferring: bool
    ) -> list[Failure]:
        overridden = overridden_final_methods(self.hierarchy, this.lineage)
        failures = []
        for member in this.file.methods:
            self.hierarchy.budget.refill()
            key = _key(structure, member)
            method: Method | None = None
            try:
                if overridden and key in overridden:
                    holder = self.hierarchy.types.describe(overridden[key])
                    raise ClassFormatError(f"the method overrides a final method of {holder}")
                method = self._method(this, structure, member, key)
                if method is not None:
                    self._check_code(method, inferring)
            except ClassFormatError as error:
                self._may_fall_back |= method is None or not method.is_map_unreadable
                name, descriptor = key
                size = len(class_name) + len(name) + len(descriptor)
                self.hierarchy.budget.spend(CHARACTER_STEPS * size)
                failure = Failure(
                    display(class_name), str(error), display(name), display(descriptor)
                )
                failures.append(
                    failure if method is None else explained(failure, method, self._frame)
                )
        return failures

    def _method(
        self, this: Class, structure: Structure, member: Member, key: MemberKey
    ) -> Method | None:
        """Check a method's format, and return it if it has code."""
        name, descriptor = key
        flags = structure.method_flags(member, name, descriptor)
        signature = self.hierarchy.types.signature(descriptor)
        if signature.slots + (0 if flags & ACC_STATIC else 1) > MAX_PARAMETER_SLOTS:
            raise ClassFormatError("the parameters fill more than 255 slots")
        body = structure.body(member, flags)
        return None if body is None else Method(this, name, flags, signature, body)

    def _check_code(self, method: Method, inferring: bool) -> None:
        code = method.code
        size = max(len(code.bytecode) + 1, max(code.max_stack, code.max_locals))
        if size > len(self._frame.stack):
            self._frame, self._instructions = (
                Frame(self.hierarchy, 2 * size),
                Instructions(2 * size),
            )
        self._instructions.decode(method)
        self._frame.max_stack = code.max_stack
        if inferring:
            TypeInferrer(method, self._instructions, self._frame).run()
        else:
            TypeChecker(method, self._instructions, self._frame).run()


def _key(structure: Structure, member: Member) -> MemberKey:
    return structure.texts.utf8(member.name_index), structure.texts.utf8(member.descriptor_index)


def _find_duplicate(structure: Structure) -> None:
    for members in structure.file.fields, structure.file.methods:
        keys: set[MemberKey] = set()
        for member in members:
            key = _key(structure, member)
            if key in keys:
                raise ClassFormatError(f"{shown(key[0])} {shown(key[1])} is declared twice")
            keys.add(key)
