"""Verification by type checking (JVMS 4.10.1): one pass, held to the frames of the stack map."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pack200.classfile import opcodes as op
from pack200.classfile import stackmap
from pack200.classfile.stackmap import MapFrame, read_frames
from pack200.errors import ClassFormatError
from pack200.ints import Ints
from pack200.verifier import types as t
from pack200.verifier.constraints import (
    HANDLER_EDGE,
    JOIN,
    Instructions,
    branches_somewhere,
    falls_through,
)
from pack200.verifier.context import Method
from pack200.verifier.frame import Frame, Snapshot
from pack200.verifier.hierarchy import LOOKUP_STEPS
from pack200.verifier.step import step
from pack200.verifier.types import Slots


@final
class TypeChecker:
    def __init__(self, method: Method, instructions: Instructions, frame: Frame) -> None:
        self._method: Final = method
        self._instructions: Final = instructions
        self._frame: Final = frame
        self._budget: Final = frame.hierarchy.budget
        self._declared: Final[dict[int, Snapshot]] = {}

    def run(self) -> None:
        method, instructions, frame = self._method, self._instructions, self._frame
        for edge in method.body.variable_edges:
            if not instructions.is_edge(edge):
                raise ClassFormatError(
                    f"a variable's scope has an end inside an instruction: {edge}"
                )
        entry = method.entry_frame()
        self._read_stack_map(entry)
        frame.inferring = False
        frame.restore(entry)
        has_handlers = len(method.code.handlers) > 0
        is_reached = True
        pc: i64 = 0
        while pc < len(method.code.bytecode):
            method.pc, method.depth = pc, frame.depth
            if not is_reached or instructions.has(pc, JOIN):
                self._enter(pc, is_reached)
                method.depth = frame.depth
            if has_handlers and (frame.locals_changed or instructions.has(pc, HANDLER_EDGE)):
                self._check_handlers(pc)
            step(method, instructions, frame, pc)
            opcode = instructions.opcode(pc)
            if has_handlers and opcode == op.INVOKESPECIAL and frame.locals_changed:
                self._check_constructor_handlers(pc)
            if branches_somewhere(opcode):
                for target in instructions.targets(pc):
                    self._check_branch(pc, target)
            is_reached = falls_through(opcode)
            pc = instructions.end(pc)
        if is_reached:
            raise ClassFormatError("control runs off the end of the code")

    def _enter(self, pc: i64, is_reached: bool) -> None:
        """Take up the frame declared at `pc`. A branch to `pc` reports it if there is none."""
        if is_reached and pc not in self._declared:
            return
        declared = self._declared_at(pc)
        if is_reached:
            self._check_stack(declared, pc)
            self._check_locals(declared, pc)
        self._frame.restore(declared)

    def _declared_at(self, pc: i64) -> Snapshot:
        declared = self._declared.get(pc)
        if declared is None:
            raise ClassFormatError(f"expected a stack map frame at offset {pc}, found none")
        return declared

    def _check_branch(self, pc: i64, target: i64) -> None:
        declared = self._declared_at(target)
        self._check_stack(declared, target)
        self._check_locals(declared, target)
        if target < pc:
            now = self._frame.snapshot()
            if _holds_new(now.locals) or _holds_new(now.stack):
                raise ClassFormatError("an uninitialized object exists at a backward branch")

    def _check_handlers(self, pc: i64) -> None:
        frame, handlers = self._frame, self._method.code.handlers
        self._budget.spend(len(handlers))
        for handler in handlers:
            if handler.start <= pc < handler.end:
                self._budget.spend(LOOKUP_STEPS)
                declared = self._declared_at(handler.target)
                _check_depth(len(declared.stack), 1, handler.target)
                caught = self._method.caught_type(handler.class_index)
                if not frame.accepts(caught, declared.stack[0]):
                    raise frame.mismatch(declared.stack[0], _on_stack(handler.target), caught)
                self._check_locals(declared, handler.target)
        frame.locals_changed = False

    def _check_constructor_handlers(self, pc: i64) -> None:
        """A constructor may throw before or after it initializes; a handler must suit both."""
        self._check_handlers(pc)
        self._frame.locals_changed = True

    def _check_stack(self, declared: Snapshot, offset: i64) -> None:
        frame, stack = self._frame, declared.stack
        _check_depth(len(stack), frame.depth, offset)
        self._budget.spend(frame.depth)
        for at in range(frame.depth):
            if not frame.accepts(frame.stack[at], stack[at]):
                raise frame.mismatch(stack[at], _on_stack(offset), frame.stack[at])

    def _check_locals(self, declared: Snapshot, offset: i64) -> None:
        frame, locals = self._frame, declared.locals
        self._budget.spend(len(locals))
        for at in range(len(locals)):
            if not frame.accepts(frame.local(at), locals[at]):
                place = f"in local {at} for the frame at offset {offset}"
                raise frame.mismatch(locals[at], place, frame.local(at))
        if frame.this_uninitialized and not declared.this_uninitialized:
            raise ClassFormatError(
                f"the frame at offset {offset} expects super() or this() to have been called"
            )

    def _read_stack_map(self, previous: Snapshot) -> None:
        method = self._method
        if method.body.stack_map is None:
            return
        for written in read_frames(method.owner.file.body(method.body.stack_map)):
            offset = written.offset
            if not self._instructions.is_start(offset):
                raise ClassFormatError(f"no instruction starts at {offset}, which has a frame")
            method.pc = offset
            previous = self._declared[offset] = self._expand(written, previous)
            if len(previous.locals) > method.code.max_locals:
                raise ClassFormatError("the stack map frame has more locals than max_locals")
            if len(previous.stack) > method.code.max_stack:
                raise ClassFormatError("the stack map frame has a deeper stack than max_stack")
            self._instructions.mark(offset, JOIN)

    def _expand(self, written: MapFrame, previous: Snapshot) -> Snapshot:
        locals, uninitialized = previous.locals, previous.this_uninitialized
        if written.is_full or written.chopped or len(written.locals):
            kept = 0 if written.is_full else _after_chop(locals, written.chopped)
            self._budget.spend(kept)
            locals = self._with_items(locals[:kept], written.locals)
            uninitialized = _holds(locals, t.UNINITIALIZED_THIS) or (
                uninitialized and not written.is_full and not written.chopped
            )
        stack = self._with_items(vec[i64](), written.stack)
        return Snapshot(locals, stack, uninitialized or _holds(stack, t.UNINITIALIZED_THIS))

    def _with_items(self, slots: Slots, items: Ints) -> Slots:
        instructions = self._instructions
        for item in items:
            type, operand = i64(item) & stackmap.TAG_MASK, i64(item) >> stackmap.OPERAND_SHIFT
            if type == stackmap.ITEM_OBJECT:
                type = self._method.owner.class_type(operand)
            elif type == stackmap.ITEM_UNINITIALIZED:
                if not instructions.is_start(operand) or instructions.opcode(operand) != op.NEW:
                    raise ClassFormatError(f"the stack map frame expects a new at offset {operand}")
                type = t.UNINITIALIZED + operand
            slots = t.with_value(slots, type)
        return slots


def _after_chop(locals: Slots, values: i64) -> i64:
    size = len(locals)
    for _ in range(values):
        if size == 0:
            raise ClassFormatError("the stack map frame removes more locals than there are")
        size -= 2 if locals[size - 1] == t.HALF else 1
    return size


def _holds(slots: Slots, type: i64) -> bool:
    return any(slot == type for slot in slots)


def _holds_new(slots: Slots) -> bool:
    return any(t.is_uninitialized(slot) for slot in slots)


def _check_depth(expected: i64, found: i64, offset: i64) -> None:
    if expected != found:
        raise ClassFormatError(f"expected {expected} slots {_on_stack(offset)}, found {found}")


def _on_stack(offset: i64) -> str:
    return f"on the stack for the frame at offset {offset}"
