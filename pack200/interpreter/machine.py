"""The frame stack and the instruction loop.

A subclass supplies the world around the code: `Runtime` a real one, `World` an invented one.
"""

from typing import Any, Final, final

from mypy_extensions import i64

from pack200.classfile import opcodes as op
from pack200.errors import ClassFormatError, ExecutionError, printable
from pack200.interpreter import actions, kinds
from pack200.interpreter.arithmetic import (
    LONG_MAX,
    compare_reals,
    double_operation,
    float_operation,
    holds,
    int_operation,
    long_operation,
)
from pack200.interpreter.dispatch import superclasses
from pack200.interpreter.loader import Loader
from pack200.interpreter.model import OBJECT, Instance, JavaClass, Method
from pack200.interpreter.routine import Instruction, Routine, Site, Stack
from pack200.interpreter.signals import BudgetSpent, Fault, Thrown, allow_interrupt
from pack200.interpreter.slots import CAPACITY, Slots, wrong_type
from pack200.ints import wrap32

MAX_FRAMES: Final = 16_384
BOX_SIZE: Final = 32
STACK_OVERFLOW: Final = "java/lang/StackOverflowError"

_BAD_MONITOR: Final = "java/lang/IllegalMonitorStateException"
_STEPS_BETWEEN_INTERRUPTS: Final = 1 << 20
_HEADROOM: Final = 512  # slots for the arguments of one more call


@final
class Frame:
    """A call in progress, at the instruction `index`. Its locals start at the slot `base`."""

    def __init__(self, routine: Routine) -> None:
        self.routine = routine
        self.base: i64 = 0
        self.index: i64 = 0
        self.monitors: Final[list[Instance]] = []

    def instruction(self) -> Instruction:
        return self.routine.instructions[self.index]


class Machine:
    """Runs bytecode. Calls between bytecode methods use its own frames, not the host's stack."""

    def __init__(self, loader: Loader, steps: i64, observed: bool) -> None:
        self.loader: Final = loader
        self.slots: Final = Slots()
        self.frames: Final[list[Frame]] = []  # the first `depth` are in use
        self.depth: i64 = 0
        self.routines: Final[dict[Method, Routine]] = {}  # each decoded when first called
        self.steps = steps  # that are left
        self._observed: Final = observed
        self._alarm: i64 = LONG_MAX  # below this many steps, the loop calls `_attend`
        self._empty_stack: Final = Stack()

    def link(self, routine: Routine, instruction: Instruction) -> Site:
        raise NotImplementedError

    def throwable(self, class_name: str, message: str | None) -> Instance:
        raise NotImplementedError

    def blank_array(self, cls: JavaClass, length: i64) -> Instance:
        raise NotImplementedError

    def allocate(self, size: int) -> None:
        """Charge about this many bytes to the heap, if there is one."""

    def catches(self, class_name: str, throwable: Instance) -> bool:
        """Goes by name, so a handler for a class that cannot be loaded does no harm."""
        return any(cls.name == class_name for cls in superclasses(throwable.cls))

    def can_store(self, value: Instance, component: JavaClass) -> bool:
        return value.cls.is_subtype_of(component)

    def observe(self, frame: Frame) -> None:
        """Called before each instruction of a machine that is `observed`."""

    def spend(self, steps: int) -> None:
        """Charge work that is done outside the instruction loop."""
        if steps > int(self.steps):
            self.steps = 0
            raise BudgetSpent("the program used up its budget of steps", limit="steps")
        self.steps -= max(steps, 0)

    def top(self) -> i64:
        """The first slot that no frame uses."""
        if self.depth == 0:
            return 0
        frame = self.frames[self.depth - 1]
        return frame.base + frame.routine.size

    def routine(self, method: Method) -> Routine:
        routine = self.routines.get(method)
        if routine is None:
            routine = self.routines[method] = self._decode(method)
        return routine

    def run(self, method: Method, arguments: list[Any]) -> Any:
        """Call a bytecode method. An exception that it does not catch comes out as `Thrown`."""
        base, floor = self.top(), self.depth
        self.slots.put_all(base, method.argument_kinds, arguments)
        self._enter(self.routine(method), base)
        while True:
            try:
                self._interpret(floor)
                break
            except Thrown as thrown:
                throwable = thrown.throwable
            except Fault as fault:
                throwable = self.throwable(fault.class_name, fault.message)
            self._unwind(throwable, floor)
        kind = method.signature.result_kind
        return None if kind == kinds.VOID else self.slots.get(base, kind)

    def abandon(self) -> None:
        """Drop any frames that an error has left behind."""
        while self.depth:
            self.depth -= 1
            self.frames[self.depth].monitors.clear()

    def _decode(self, method: Method) -> Routine:
        if method.malformation:
            raise ClassFormatError(method.malformation)
        symbols, member = method.owner.symbols, method.member
        try:
            code = None if symbols is None or member is None else symbols.file.code(member)
            if symbols is None or code is None:
                raise ExecutionError(f"{printable(str(method))} has no bytecode to run")
            return Routine(method, code, symbols, self._empty_stack)
        except ClassFormatError as error:
            raise self._malformed(method, error) from None

    def _malformed(self, method: Method, error: ClassFormatError) -> ClassFormatError:
        """Such a method is not decoded again."""
        self.routines.pop(method, None)
        method.malformation = f"{printable(str(method))}: {error}"
        return ClassFormatError(method.malformation)

    def _enter(self, routine: Routine, base: i64) -> Frame:
        depth = self.depth
        if depth == MAX_FRAMES or base + routine.size > CAPACITY - _HEADROOM:
            raise Fault(STACK_OVERFLOW)
        if depth == len(self.frames):
            self.frames.append(Frame(routine))
        frame = self.frames[depth]
        frame.routine = routine
        frame.base = base
        frame.index = 0
        self.depth = depth + 1
        return frame

    def _interpret(self, floor: i64) -> None:
        """Run the top frame from its `index`, until only `floor` frames are left."""
        slots = self.slots
        wholes, reals, references = slots.wholes, slots.reals, slots.references
        frame = self.frames[self.depth - 1]
        code, base, index = frame.routine.instructions, frame.base, frame.index
        while True:
            frame.index = index
            self.steps -= 1
            if self.steps < self._alarm:
                self._attend(frame)
            instruction = code[index]
            index += 1
            slot = base + instruction.slot
            opcode, operand, action = instruction.opcode, instruction.operand, instruction.action

            if action == actions.COPY_WHOLE:
                wholes[slot] = wholes[base + operand]
            elif action == actions.COPY_REFERENCE:
                references[slot] = references[base + operand]
            elif action == actions.LINKED:
                site = instruction.site
                if site is None:
                    site = instruction.site = self.link(frame.routine, instruction)
                callee = site.execute(slot)
                if callee is not None:
                    frame = self._enter(callee, slot)  # the arguments become its first locals
                    code, base, index = frame.routine.instructions, slot, 0
            elif action == actions.WHOLE_CONSTANT:
                wholes[slot] = operand
            elif action == actions.INT_OPERATION:
                wholes[slot] = int_operation(opcode, wholes[slot], wholes[slot + 1])
            elif action == actions.IF_INTS:
                if holds(opcode - op.IF_ICMPEQ, wholes[slot], wholes[slot + 1]):
                    index = operand
            elif action == actions.IF_ZERO:
                if holds(opcode - op.IFEQ, wholes[slot], 0):
                    index = operand
            elif action == actions.GOTO:
                index = operand
            elif action == actions.INCREMENT:
                wholes[slot] = wrap32(wholes[slot] + instruction.extra)
            elif action == actions.RETURN:
                if frame.monitors:
                    frame.monitors.clear()
                    raise Fault(_BAD_MONITOR)
                slots.move(slot, base, instruction.kind)
                self.depth -= 1
                if self.depth == floor:
                    return
                frame = self.frames[self.depth - 1]
                code, base, index = frame.routine.instructions, frame.base, frame.index + 1
            elif action == actions.LOAD_ELEMENT:
                kind = instruction.kind
                slots.put(slot, kind, slots.array(slot, kind).values[wholes[slot + 1]])
            elif action == actions.STORE_ELEMENT:
                self._store_element(slot, instruction.kind)
            elif action == actions.DUPLICATE:
                slots.duplicate(slot, operand, instruction.extra)
            elif action == actions.LONG_OPERATION:
                wholes[slot] = long_operation(opcode, wholes[slot], wholes[slot + 2])
            elif action == actions.CONVERT:
                slots.convert(slot, opcode, instruction.kind)
            elif action == actions.COPY_REAL:
                reals[slot] = reals[base + operand]
            elif action == actions.REAL_CONSTANT:
                reals[slot] = instruction.real
            elif action == actions.DOUBLE_OPERATION:
                reals[slot] = double_operation(opcode, reals[slot], reals[slot + 2])
            elif action == actions.FLOAT_OPERATION:
                reals[slot] = float_operation(opcode, reals[slot], reals[slot + 1])
            elif action == actions.COMPARE_REALS:
                second = slot + (1 if opcode <= op.FCMPG else 2)
                wholes[slot] = compare_reals(opcode, reals[slot], reals[second])
            elif action == actions.NULL_CONSTANT:
                references[slot] = None
            elif action == actions.IF_NULL:
                if (references[slot] is None) == (opcode == op.IFNULL):
                    index = operand
            elif action == actions.IF_SAME:
                if (references[slot] is references[slot + 1]) == (opcode == op.IF_ACMPEQ):
                    index = operand
            elif action == actions.ARRAY_LENGTH:
                array = slots.instance(slot)
                if not array.cls.is_array():
                    raise wrong_type()
                wholes[slot] = len(array.values)
            elif action == actions.SWITCH:
                assert instruction.cases is not None
                index = instruction.cases.get(wholes[slot], operand)
            elif action == actions.THROW:
                raise Thrown(slots.instance(slot))
            elif action == actions.MONITOR:
                _use_monitor(frame, slots.instance(slot), opcode)
            elif action == actions.CALL_SUBROUTINE:
                address = _ReturnAddress(frame.routine, index)
                references[slot] = Instance(self.loader.load(OBJECT), [], address)
                index = operand
            elif action == actions.LEAVE_SUBROUTINE:
                index = self._leave_subroutine(frame, references[slot])

    def _attend(self, frame: Frame) -> None:
        if self.steps < 0:
            self.spend(1)
        if self._observed:
            self.observe(frame)
        else:
            self._alarm = max(self.steps - _STEPS_BETWEEN_INTERRUPTS, 0)
            allow_interrupt()

    def _store_element(self, slot: i64, kind: i64) -> None:
        slots = self.slots
        array = slots.array(slot, kind)
        component = array.cls.component
        if component is not None:
            value = slots.references[slot + 2]
            if value is not None and not self.can_store(value, component):
                raise Fault("java/lang/ArrayStoreException", value.cls.java_name())
        element = slots.get(slot + 2, array.cls.element_kind)
        if component is None and is_boxed(element):
            self.allocate(BOX_SIZE)
        array.values[slots.wholes[slot + 1]] = element

    def _leave_subroutine(self, frame: Frame, holder: Instance | None) -> i64:
        address = None if holder is None else holder.state
        routine, stack = frame.routine, frame.instruction().stack
        if not isinstance(address, _ReturnAddress) or address.routine is not routine:
            raise wrong_type()
        assert stack is not None
        try:
            routine.reach(address.index, stack)  # only now is it known which `jsr` this answers
        except ClassFormatError as error:
            raise self._malformed(routine.method, error) from None
        return address.index

    def _unwind(self, throwable: Instance, floor: i64) -> None:
        """Leave frames until one has a handler, and set it to continue there."""
        while self.depth > floor:
            frame = self.frames[self.depth - 1]
            routine = frame.routine
            pc = frame.instruction().pc
            self.spend(len(routine.catches))
            for catch in routine.catches:
                name = catch.class_name
                if catch.start <= pc < catch.end and (
                    name is None or self.catches(name, throwable)
                ):
                    frame.index = catch.target
                    self.slots.references[frame.base + routine.locals] = throwable
                    return
            if frame.monitors:
                frame.monitors.clear()
                throwable = self.throwable(_BAD_MONITOR, None)
            self.depth -= 1
        raise Thrown(throwable)


def is_boxed(number: object) -> bool:
    """Whether Python gives the number memory of its own. It shares the small whole ones."""
    return not isinstance(number, int) or number < -5 or number > 256


@final
class _ReturnAddress:
    def __init__(self, routine: Routine, index: i64) -> None:
        self.routine: Final = routine
        self.index: Final = index


def _use_monitor(frame: Frame, instance: Instance, opcode: i64) -> None:
    """There is one thread, so all that is left of locking is that it must balance."""
    if opcode == op.MONITORENTER:
        if len(frame.monitors) == _HEADROOM:
            raise Fault(STACK_OVERFLOW)
        frame.monitors.append(instance)
    elif instance in frame.monitors:
        frame.monitors.remove(instance)
    else:
        raise Fault(_BAD_MONITOR, "current thread is not owner")
