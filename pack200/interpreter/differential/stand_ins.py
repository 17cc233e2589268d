"""Resolved instructions in a sandbox: each records what is asked, and invents an answer."""

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from pack200.classfile import constants as cp
from pack200.classfile import opcodes as op
from pack200.classfile.opcodes import MNEMONICS
from pack200.interpreter import kinds
from pack200.interpreter.differential import choices
from pack200.interpreter.differential.choices import twist
from pack200.interpreter.dispatch import find_method, select
from pack200.interpreter.linker import link_new_array
from pack200.interpreter.model import OBJECT, STRING, Instance, JavaClass, Method, Site
from pack200.interpreter.routine import Instruction, has_receiver
from pack200.interpreter.signals import Thrown
from pack200.interpreter.sites import Constant, bad_cast
from pack200.interpreter.symbols import Reference, Symbols

if TYPE_CHECKING:
    from pack200.interpreter.differential.sandbox import Sandbox


def link(box: "Sandbox", method: Method, instruction: Instruction) -> Site:
    symbols = box.routine(method).symbols
    opcode, index = instruction.opcode, instruction.operand
    if opcode <= op.LDC2_W:
        return _link_constant(box, symbols, index)
    if opcode <= op.PUTFIELD:
        return FieldAccess(box, opcode, symbols.reference(index))
    if opcode == op.INVOKEDYNAMIC:
        return _dynamic(box, symbols, index)
    if opcode <= op.INVOKEINTERFACE:
        reference = symbols.reference(index)
        return Call(box, opcode, reference, _describe(opcode, reference))
    if opcode == op.NEW:
        return NewObject(box, box.loader.load(symbols.class_name(index)))
    if opcode == op.CHECKCAST or opcode == op.INSTANCEOF:
        return TypeTest(box, opcode, box.loader.load(symbols.class_name(index)))
    return link_new_array(box, symbols, instruction)


def _link_constant(box: "Sandbox", symbols: Symbols, index: i64) -> Site:
    if symbols.pool.tag(index) == cp.DYNAMIC:
        return _dynamic(box, symbols, index)
    constant = symbols.constant(index)
    if isinstance(constant, str):
        return Constant(box, kinds.REFERENCE, box.constant(STRING, constant))
    return Constant(box, kinds.REFERENCE, box.constant(OBJECT, box.labels.of(constant)))


def _dynamic(box: "Sandbox", symbols: Symbols, index: i64) -> Site:
    what = "links", box.labels.of(symbols.constant(index))
    return Call(box, op.INVOKEDYNAMIC, symbols.reference(index), what)


def _describe(opcode: i64, reference: Reference) -> tuple[object, ...]:
    return MNEMONICS[opcode], reference.owner, reference.name, reference.signature.descriptor


@final
class FieldAccess(Site):
    """A field holds what was last written to it, or else something invented."""

    def __init__(self, box: "Sandbox", opcode: i64, reference: Reference) -> None:
        self.box: Final = box
        self.opcode: Final = opcode
        self.reference: Final = reference
        self.what: Final = _describe(opcode, reference)

    def execute(self, slot: i64) -> Method | None:
        box, signature = self.box, self.reference.signature
        operands: list[object] = []
        holder: object = self.reference.owner
        if self.opcode >= op.GETFIELD:
            holder = box.slots.instance(slot)
            operands.append(holder)
        key: object = holder, self.reference.name, signature.descriptor
        if self.opcode == op.PUTFIELD or self.opcode == op.PUTSTATIC:
            value = box.memory[key] = box.slots.get(slot + len(operands), signature.result_kind)
            operands.append(value)
        else:
            if key not in box.memory:
                box.memory[key] = box.invent(signature.descriptor, box.choose())
            box.slots.put(slot, signature.result_kind, box.memory[key])
        box.record(self.what, operands)
        return None


@final
class Call(Site):
    """Follows a call into the jar as deep as the plan allows. Any other may return or throw."""

    def __init__(
        self, box: "Sandbox", opcode: i64, reference: Reference, what: tuple[object, ...]
    ) -> None:
        self.box: Final = box
        self.opcode: Final = opcode
        self.reference: Final = reference
        self.what: Final = what
        receiver = b"L" if has_receiver(opcode) else b""
        self.argument_kinds: Final = receiver + reference.signature.parameter_kinds

    def execute(self, slot: i64) -> Method | None:
        box, signature = self.box, self.reference.signature
        receiver = box.slots.instance(slot) if has_receiver(self.opcode) else None
        box.record(self.what, box.slots.get_all(slot, self.argument_kinds))
        if box.depth < box.plan.depth and self.opcode != op.INVOKEDYNAMIC:
            callee = self._callee(receiver)
            if callee is not None:
                return callee
        choice = box.choose()
        if twist(choice) == choices.THROWS:
            raise Thrown(box.throwable(box.plan.hints.exception(choice), None))
        if signature.result_kind != kinds.VOID:
            box.slots.put(slot, signature.result_kind, box.invent(signature.result, choice))
        return None

    def _callee(self, receiver: Instance | None) -> Method | None:
        """The bytecode in the jar that the call reaches, if there is any."""
        reference = self.reference
        if reference.owner not in self.box.loader.files:
            return None
        owner = self.box.loader.load(reference.owner)
        self.box.spend(len(owner.ancestors))
        method = find_method(owner, reference.name, reference.signature)
        if method is None or method.is_static != (receiver is None):
            return None
        if receiver is not None and self.opcode != op.INVOKESPECIAL:
            self.box.spend(len(receiver.cls.ancestors))
            method = select(receiver.cls, method) or method
        return method if method.has_bytecode() else None


@final
class NewObject(Site):
    def __init__(self, box: "Sandbox", cls: JavaClass) -> None:
        self.box: Final = box
        self.cls: Final = cls

    def execute(self, slot: i64) -> Method | None:
        self.box.slots.references[slot] = self.box.make(self.cls, False)
        return None


@final
class TypeTest(Site):
    """Where the hierarchy leaves it open, a cast passes and `instanceof` may say either."""

    def __init__(self, box: "Sandbox", opcode: i64, cls: JavaClass) -> None:
        self.box: Final = box
        self.is_cast: Final = opcode == op.CHECKCAST
        self.cls: Final = cls
        self.what: Final[tuple[object, ...]] = (MNEMONICS[opcode], cls.name)

    def execute(self, slot: i64) -> Method | None:
        box = self.box
        instance = box.slots.references[slot]
        box.record(self.what, [instance])
        passes = instance is not None and self._passes(instance)
        if not self.is_cast:
            box.slots.wholes[slot] = i64(passes)
        elif instance is not None and not passes:
            raise bad_cast(instance.cls, self.cls)
        return None

    def _passes(self, instance: Instance) -> bool:
        box, cls = self.box, self.cls
        if instance.cls.is_subtype_of(cls):
            return True
        if instance.cls.is_array():
            return instance.cls.component is not None and cls.component is not None
        is_invented = box.is_invented(instance)
        if not is_invented and (cls.is_array() or cls.symbols is not None):
            return False
        choice = box.choose()
        if not self.is_cast and choice >> choices.TWIST_BITS & 1:
            return False
        if is_invented:
            instance.cls = cls  # now more is known about it
            if cls.is_array():
                box.fill(instance, choice)
        return True
