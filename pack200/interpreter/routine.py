"""A method's code, decoded for the machine.

Decoding follows every path and works out the operand stack before each instruction. That gives
each operand a fixed slot in the frame, and keeps unverified code inside its frame.
"""

from typing import Final, final

from librt.strings import read_i8, read_i16_be, read_u16_be
from librt.vecs import append, vec
from mypy_extensions import i64

from pack200.classfile import constants as cp
from pack200.classfile import instructions as shape
from pack200.classfile import opcodes as op
from pack200.classfile.instructions import SHAPES, Switch, branch_target, instruction_end
from pack200.classfile.reader import MAX_CODE, Code
from pack200.errors import ClassFormatError
from pack200.interpreter import actions, kinds
from pack200.interpreter.actions import BEHAVIOURS
from pack200.interpreter.kinds import Signature
from pack200.interpreter.model import Method
from pack200.interpreter.symbols import Symbols

SECOND_HALF: Final = 45  # the kind of the upper slot of a long or a double


@final
class Stack:
    """The kinds in the slots of an operand stack. Equal stacks are the same object."""

    def __init__(self, below: "Stack | None" = None, kind: i64 = kinds.VOID) -> None:
        self.below: Final = below
        self.kind: Final = kind
        self.depth: Final[i64] = 0 if below is None else below.depth + 1
        self._above: Final[dict[int, Stack]] = {}

    def push_slot(self, kind: i64) -> "Stack":
        above = self._above.get(kind)
        if above is None:
            above = self._above[kind] = Stack(self, kind)
        return above

    def pop_slot(self) -> "Stack":
        if self.below is None:
            raise ClassFormatError("the operand stack underflows")
        return self.below

    def push(self, kind: i64) -> "Stack":
        if kind == kinds.VOID:
            return self
        stack = self.push_slot(kinds.widened(kind))
        return stack.push_slot(SECOND_HALF) if kinds.width(kind) == 2 else stack

    def pop(self, kind: i64) -> "Stack":
        stack = self.pop_slot() if kinds.width(kind) == 2 else self
        below = stack.pop_slot()
        if stack.kind != kinds.widened(kind):
            raise ClassFormatError("an operand is of the wrong kind")
        return below

    def pop_all(self, popped: bytes) -> "Stack":
        stack = self
        for at in range(len(popped) - 1, -1, -1):
            stack = stack.pop(popped[at])
        return stack


class Site:
    """What an instruction that names a constant has been resolved to."""

    def execute(self, slot: i64) -> "Routine | None":
        """Act on the operands from `slot` up, or return the code that takes them."""
        raise NotImplementedError


@final
class Instruction:
    """`slot` is where the first operand lies in the frame, and where the result goes."""

    def __init__(self, pc: i64, opcode: i64) -> None:
        behaviour = BEHAVIOURS[opcode]
        self.pc: Final = pc
        self.opcode: Final = opcode
        self.action = behaviour.action
        self.kind = behaviour.kind  # of the value that is moved or made
        self.slot: i64 = 0
        self.operand = behaviour.implied  # a number, a slot to copy, a pool index or a target
        self.extra: i64 = 0  # an increment, or a number of dimensions or slots
        self.real = float(behaviour.implied)
        self.cases: dict[int, int] | None = None
        self.stack: Stack | None = None  # None until a path reaches the instruction
        self.site: Site | None = None

    def falls_through(self) -> bool:
        return not actions.GOTO <= self.action <= actions.THROW

    def jumps(self) -> bool:
        return actions.IF_ZERO <= self.action <= actions.CALL_SUBROUTINE

    def targets(self) -> list[int]:
        """Where an instruction that jumps may lead, once it has been reached."""
        return [self.operand] if self.cases is None else [self.operand, *self.cases.values()]


@final
class Catch:
    """A handler for the offsets from `start` up to `end`. No `class_name` means any exception."""

    def __init__(self, start: i64, end: i64, target: i64, class_name: str | None) -> None:
        self.start: Final = start
        self.end: Final = end
        self.target: Final = target
        self.class_name: Final = class_name


@final
class Routine:
    """Targets are indexes into `instructions`. A frame is the locals, then the operand stack."""

    def __init__(self, method: Method, code: Code, symbols: Symbols, empty: Stack) -> None:
        if len(code.bytecode) > MAX_CODE:
            raise ClassFormatError("the code is longer than 65535 bytes")
        self.method: Final = method
        self.code: Final = code
        self.symbols: Final = symbols
        self.locals: Final = code.max_locals
        self.size: Final = code.max_locals + code.max_stack + 1  # `swap` needs a spare slot
        self.catches: Final[list[Catch]] = []
        self._indexes: Final = vec[i64]([-1] * len(code.bytecode))
        self.instructions: Final = _decode(code.bytecode, self._indexes)
        self.reach(self._index_at(0), empty)
        for row in code.handlers:
            name = symbols.class_name(row.class_index) if row.class_index else None
            self.catches.append(Catch(row.start, row.end, self._index_at(row.target), name))
            self.reach(self._index_at(row.target), empty.push(kinds.REFERENCE))

    def reach(self, start: i64, stack: Stack) -> None:
        """Prepare all that can follow when the instruction at `start` meets this stack."""
        pending: list[int] = [start] if self._merge(start, stack) else []
        while pending:
            index: i64 = pending.pop()
            while True:
                instruction = self.instructions[index]
                after = self._prepare(instruction)
                index += 1
                goes_on = instruction.falls_through() and self._merge(index, after)
                if instruction.jumps():
                    pending += [each for each in instruction.targets() if self._merge(each, after)]
                if not goes_on:
                    break

    def _merge(self, index: i64, stack: Stack) -> bool:
        """Whether this is the first path to reach the instruction."""
        if index == len(self.instructions):
            raise ClassFormatError("execution runs past the end of the code")
        if stack.depth > self.code.max_stack:
            raise ClassFormatError("the operand stack overflows")
        instruction = self.instructions[index]
        if instruction.stack is None:
            instruction.stack = stack
            return True
        if instruction.stack is not stack:
            raise ClassFormatError("two paths meet with different operand stacks")
        return False

    def _index_at(self, pc: i64) -> i64:
        if pc < 0 or pc >= len(self._indexes) or self._indexes[pc] < 0:
            raise ClassFormatError("a branch or handler leads to no instruction")
        return self._indexes[pc]

    def _prepare(self, instruction: Instruction) -> Stack:
        """Settle the instruction's slots and targets, and return the stack that it leaves."""
        after = self._apply_effect(instruction)
        action = instruction.action
        if actions.COPY_WHOLE <= action <= actions.COPY_REFERENCE:
            self._check_local(instruction.operand + kinds.width(instruction.kind) - 1)
            if instruction.opcode >= op.ISTORE:
                instruction.slot, instruction.operand = instruction.operand, instruction.slot
        elif action == actions.INCREMENT or action == actions.LEAVE_SUBROUTINE:
            self._check_local(instruction.operand)
            instruction.slot = instruction.operand
        elif action == actions.SWITCH:
            switch = Switch(self.code.bytecode, instruction.pc)
            instruction.operand = self._index_at(switch.default)
            instruction.cases = {
                switch.key(case): self._index_at(switch.target(case))
                for case in range(switch.count)
            }
        elif instruction.jumps():
            instruction.operand = self._index_at(branch_target(self.code.bytecode, instruction.pc))
        elif action == actions.RETURN:
            result_kind = self.method.signature.result_kind
            if instruction.kind != kinds.widened(result_kind):
                raise ClassFormatError("the wrong kind of value is returned")
            instruction.kind = result_kind
        return after

    def _check_local(self, index: i64) -> None:
        if index >= self.locals:
            raise ClassFormatError(f"there is no local variable {index}")

    def _apply_effect(self, instruction: Instruction) -> Stack:
        stack = instruction.stack
        assert stack is not None
        behaviour = BEHAVIOURS[instruction.opcode]
        if behaviour.action == actions.DUPLICATE or behaviour.action == actions.DISCARD:
            return self._permute(instruction, stack, len(behaviour.popped), behaviour.pushed)
        if behaviour.is_fixed:
            stack = stack.pop_all(behaviour.popped)
            result = behaviour.kind if behaviour.pushed else kinds.VOID
        elif instruction.opcode <= op.LDC2_W:
            result = self._inline_constant(instruction)
        else:
            popped, result = self._linked_effect(instruction)
            stack = stack.pop_all(popped)
        instruction.slot = self.locals + stack.depth
        return stack.push(result)

    def _permute(self, instruction: Instruction, stack: Stack, span: i64, order: bytes) -> Stack:
        slots: list[int] = []
        for _ in range(span):
            slots.insert(0, stack.kind)
            stack = stack.pop_slot()
        instruction.slot = self.locals + stack.depth
        instruction.operand = span
        instruction.extra = 2 if len(order) == span + 2 else 1
        for digit in order:
            stack = stack.push_slot(slots[digit - ord("0")])
        return stack

    def _inline_constant(self, instruction: Instruction) -> i64:
        """A number needs no linking. Returns the kind of any constant."""
        index = instruction.operand
        kind = instruction.kind = self.symbols.constant_kind(index)
        if (kinds.width(kind) == 2) != (instruction.opcode == op.LDC2_W):
            raise ClassFormatError("a constant is of the wrong size for its instruction")
        tag = self.symbols.pool.tag(index)
        if tag == cp.INTEGER or tag == cp.LONG:
            instruction.action = actions.WHOLE_CONSTANT
            instruction.operand = self.symbols.pool.bits(index, tag)
        elif tag == cp.FLOAT or tag == cp.DOUBLE:
            instruction.action = actions.REAL_CONSTANT
            instruction.real = self.symbols.real(index)
        return kind

    def _linked_effect(self, instruction: Instruction) -> tuple[bytes, i64]:
        """The kinds that a field access, a call or `multianewarray` pops, and the one it pushes."""
        opcode = instruction.opcode
        if opcode == op.MULTIANEWARRAY:
            name = self.symbols.class_name(instruction.operand)
            if instruction.extra == 0 or not name.startswith("[" * instruction.extra):
                raise ClassFormatError("multianewarray has the wrong number of dimensions")
            return b"I" * instruction.extra, kinds.REFERENCE
        signature = self.symbols.reference(instruction.operand).signature
        tag = self.symbols.pool.tag(instruction.operand)
        if opcode <= op.PUTFIELD:
            fits = tag == cp.FIELDREF
        else:
            fits = signature.is_method and (tag == cp.INVOKE_DYNAMIC) == (
                opcode == op.INVOKEDYNAMIC
            )
        if not fits:
            raise ClassFormatError("an instruction names the wrong kind of constant")
        writes = opcode == op.PUTFIELD or opcode == op.PUTSTATIC
        return operand_kinds(opcode, signature), kinds.VOID if writes else signature.result_kind


def operand_kinds(opcode: i64, signature: Signature) -> bytes:
    """What a field access or a call pops."""
    if opcode == op.PUTFIELD or opcode == op.PUTSTATIC:
        return (b"L" if opcode == op.PUTFIELD else b"") + bytes([signature.result_kind])
    return signature.receiver_and_kinds if has_receiver(opcode) else signature.parameter_kinds


def has_receiver(opcode: i64) -> bool:
    return op.GETFIELD <= opcode <= op.INVOKESPECIAL or opcode == op.INVOKEINTERFACE


def _decode(bytecode: bytes, indexes: vec[i64]) -> vec[Instruction]:
    """Also notes each instruction's index at its offset."""
    instructions = vec[Instruction]()
    pc: i64 = 0
    while pc < len(bytecode):
        end = instruction_end(bytecode, pc)
        indexes[pc] = len(instructions)
        instructions = append(instructions, _decoded(bytecode, pc))
        pc = end
    return instructions


def _decoded(bytecode: bytes, pc: i64) -> Instruction:
    form = SHAPES[i64(bytecode[pc])]
    instruction = Instruction(pc, bytecode[pc + 1 if form == shape.WIDENED else pc])
    if form == shape.BYTE:
        instruction.operand = i64(read_i8(bytecode, pc + 1))
    elif form == shape.SHORT:
        instruction.operand = i64(read_i16_be(bytecode, pc + 1))
    elif form == shape.LOCAL or form == shape.INCREMENT or form == shape.NARROW_CONSTANT:
        instruction.operand = bytecode[pc + 1]
        if form == shape.INCREMENT:
            instruction.extra = i64(read_i8(bytecode, pc + 2))
    elif form == shape.WIDENED:
        instruction.operand = i64(read_u16_be(bytecode, pc + 2))
        if instruction.opcode == op.IINC:
            instruction.extra = i64(read_i16_be(bytecode, pc + 4))
    elif shape.CONSTANT <= form <= shape.CONSTANT_AND_SHORT:
        instruction.operand = i64(read_u16_be(bytecode, pc + 1))
        if form == shape.CONSTANT_AND_BYTE:
            instruction.extra = bytecode[pc + 3]
    return instruction
