"""Resolved instructions in a sandbox: each records what is asked, and invents an answer."""

from typing import Final, final

from mypy_extensions import i64

from pack200.classfile import constants as cp
from pack200.classfile import opcodes as op
from pack200.classfile.opcodes import MNEMONICS
from pack200.interpreter import kinds
from pack200.interpreter.differential import choices
from pack200.interpreter.differential.choices import twist
from pack200.interpreter.differential.events import SERIAL
from pack200.interpreter.differential.world import INVENTED, World
from pack200.interpreter.dispatch import find_method, select
from pack200.interpreter.linker import link_new_array
from pack200.interpreter.model import OBJECT, STRING, Instance, JavaClass, Method
from pack200.interpreter.routine import Instruction, Routine, Site, has_receiver, operand_kinds
from pack200.interpreter.signals import Thrown
from pack200.interpreter.sites import Constant, bad_cast
from pack200.interpreter.symbols import Reference, Symbols


def link(world: World, symbols: Symbols, instruction: Instruction) -> Site:
    opcode, index = instruction.opcode, instruction.operand
    if opcode <= op.LDC2_W:
        return _link_constant(world, symbols, index)
    if opcode <= op.PUTFIELD:
        return FieldAccess(world, opcode, symbols.reference(index))
    if opcode == op.INVOKEDYNAMIC:
        return _dynamic(world, symbols, index)
    if opcode <= op.INVOKEINTERFACE:
        reference = symbols.reference(index)
        return Call(world, opcode, reference, _describe(opcode, reference))
    if opcode == op.NEW:
        return NewObject(world, world.loader.load(symbols.class_name(index)))
    if opcode == op.CHECKCAST or opcode == op.INSTANCEOF:
        return TypeTest(world, opcode, world.loader.load(symbols.class_name(index)))
    return link_new_array(world, symbols, instruction)


def _link_constant(world: World, symbols: Symbols, index: i64) -> Site:
    if symbols.pool.tag(index) == cp.DYNAMIC:
        return _dynamic(world, symbols, index)
    constant = symbols.constant(index)
    if isinstance(constant, str):
        return Constant(world, kinds.REFERENCE, world.constant(STRING, constant))
    return Constant(world, kinds.REFERENCE, world.constant(OBJECT, world.labels.of(constant)))


def _dynamic(world: World, symbols: Symbols, index: i64) -> Site:
    what = "links", world.labels.of(symbols.constant(index))
    return Call(world, op.INVOKEDYNAMIC, symbols.reference(index), what)


def _describe(opcode: i64, reference: Reference) -> tuple[object, ...]:
    return MNEMONICS[opcode], reference.owner, reference.name, reference.signature.descriptor


@final
class FieldAccess(Site):
    """A field holds what was last written to it, or else something invented."""

    def __init__(self, world: World, opcode: i64, reference: Reference) -> None:
        self.world: Final = world
        self.signature: Final = reference.signature
        self.has_holder: Final = has_receiver(opcode)
        self.writes: Final = opcode == op.PUTFIELD or opcode == op.PUTSTATIC
        self.operand_kinds: Final = operand_kinds(opcode, reference.signature)
        self.what: Final = world.numbering.of(_describe(opcode, reference))
        owner = None if self.has_holder else reference.owner
        self.field: Final = world.numbering.of((owner, reference.name, self.signature.descriptor))

    def execute(self, slot: i64) -> Routine | None:
        world, slots, kind = self.world, self.world.slots, self.signature.result_kind
        holder = slots.instance(slot).identity if self.has_holder else i64(0)
        key: object = self.field << 32 | holder & SERIAL
        if self.writes:
            world.memory[key] = slots.get(slot + i64(self.has_holder), kind)
            world.record(self.what, slot, self.operand_kinds)
            return None
        value = world.memory.get(key, self)  # since None is a value
        if value is self:
            value = world.memory[key] = world.invent(self.signature.descriptor, world.choose())
        world.record(self.what, slot, self.operand_kinds)
        slots.put(slot, kind, value)
        return None


@final
class Call(Site):
    """Follows a call into the jar as deep as the plan allows. Any other may return or throw."""

    def __init__(
        self, world: World, opcode: i64, reference: Reference, what: tuple[object, ...]
    ) -> None:
        self.world: Final = world
        self.opcode: Final = opcode
        self.reference: Final = reference
        self.what: Final = world.numbering.of(what)
        self.operand_kinds: Final = operand_kinds(opcode, reference.signature)

    def execute(self, slot: i64) -> Routine | None:
        world, signature = self.world, self.reference.signature
        receiver = world.slots.instance(slot) if has_receiver(self.opcode) else None
        world.record(self.what, slot, self.operand_kinds)
        if world.depth < world.plan.depth and self.opcode != op.INVOKEDYNAMIC:
            callee = self._callee(receiver)
            if callee is not None:
                return world.routine(callee)
        choice = world.choose()
        if twist(choice) == choices.THROWS:
            raise Thrown(world.throwable(world.plan.hints.exception(choice), None))
        if signature.result_kind != kinds.VOID:
            world.slots.put(slot, signature.result_kind, world.invent(signature.result, choice))
        return None

    def _callee(self, receiver: Instance | None) -> Method | None:
        """The bytecode in the jar that the call reaches, if there is any."""
        reference = self.reference
        if reference.owner not in self.world.loader.files:
            return None
        owner = self.world.loader.load(reference.owner)
        self.world.spend(len(owner.ancestors))
        method = find_method(owner, reference.name, reference.signature)
        if method is None or method.is_static != (receiver is None):
            return None
        if receiver is not None and self.opcode != op.INVOKESPECIAL:
            self.world.spend(len(receiver.cls.ancestors))
            method = select(receiver.cls, method) or method
        return method if method.has_bytecode() else None


@final
class NewObject(Site):
    def __init__(self, world: World, cls: JavaClass) -> None:
        self.world: Final = world
        self.cls: Final = cls

    def execute(self, slot: i64) -> Routine | None:
        self.world.slots.references[slot] = self.world.make(self.cls)
        return None


@final
class TypeTest(Site):
    """Where the hierarchy leaves it open, a cast passes and `instanceof` may say either."""

    def __init__(self, world: World, opcode: i64, cls: JavaClass) -> None:
        self.world: Final = world
        self.is_cast: Final = opcode == op.CHECKCAST
        self.cls: Final = cls
        self.what: Final = world.numbering.of((MNEMONICS[opcode], cls.name))

    def execute(self, slot: i64) -> Routine | None:
        world = self.world
        instance = world.slots.references[slot]
        world.record(self.what, slot, b"L")
        passes = instance is not None and self._passes(instance)
        if not self.is_cast:
            world.slots.wholes[slot] = i64(passes)
        elif instance is not None and not passes:
            raise bad_cast(instance.cls, self.cls)
        return None

    def _passes(self, instance: Instance) -> bool:
        world, cls = self.world, self.cls
        if instance.cls.is_subtype_of(cls):
            return True
        if instance.cls.is_array():
            return instance.cls.component is not None and cls.component is not None
        is_invented = instance.state is INVENTED
        if not is_invented and (cls.is_array() or cls.symbols is not None):
            return False
        choice = world.choose()
        if not self.is_cast and choice >> choices.TWIST_BITS & 1:
            return False
        if is_invented:
            instance.cls = cls  # now more is known about it
            if cls.is_array():
                world.fill(instance, choice)
        return True
