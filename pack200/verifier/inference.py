"""Verification by type inference (JVMS 4.10.2), for classes from before stack maps.

A frame is kept at each offset where paths join. A subroutine is followed once for all its
callers, never once for each, so nested subroutines cost no more than other code.
"""

from heapq import heappop, heappush
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pack200.classfile import opcodes as op
from pack200.errors import ClassFormatError
from pack200.verifier import types as t
from pack200.verifier.budget import LOOKUP_STEPS
from pack200.verifier.constraints import (
    HANDLER_EDGE,
    JOIN,
    Instructions,
    branches_somewhere,
    falls_through,
    locals_touched,
)
from pack200.verifier.context import NO_OFFSET, Method
from pack200.verifier.frame import Frame, Snapshot
from pack200.verifier.members import check_special_call
from pack200.verifier.step import step
from pack200.verifier.subroutines import Calls
from pack200.verifier.subtyping import merge
from pack200.verifier.types import Slots

_INSTRUCTION_STEPS: Final = 8
_SWEEP: Final = 0x1_0000  # a turn is a number of whole sweeps plus an offset


@final
class _Join:
    """What all the paths followed so far to one offset have in common."""

    def __init__(self, offset: i64, frame: Snapshot, calls: Calls) -> None:
        self.offset: Final = offset
        self.frame: Final = frame
        self.calls = calls
        self.is_queued = False


@final
class TypeInferrer:
    def __init__(self, method: Method, instructions: Instructions, frame: Frame) -> None:
        self._method: Final = method
        self._instructions: Final = instructions
        self._frame: Final = frame
        self._budget: Final = frame.hierarchy.budget
        self._calls = Calls({}, self._budget)
        self._joins: Final[dict[int, _Join]] = {}
        self._queue: Final[list[int]] = []  # a heap of the turns of the joins that have changed
        self._turn: i64 = 0
        self._callers: Final[dict[int, list[int]]] = {}  # each subroutine's `jsr` instructions
        self._returns: Final[dict[int, int]] = {}  # each subroutine's `ret`

    def run(self) -> None:
        self._frame.inferring = True
        self._mark_joins()
        self._method.pc = NO_OFFSET
        self._frame.restore(self._method.entry_frame())
        self._reach(0, vec[i64]())
        while self._queue:
            self._turn = heappop(self._queue)
            join = self._joins[self._turn % _SWEEP]
            join.is_queued = False
            self._frame.restore(join.frame)
            self._calls = join.calls
            self._follow(join.offset)

    def _mark_joins(self) -> None:
        """Make each `jsr` and `ret` a join too: returning needs the frames at both."""
        method, instructions = self._method, self._instructions
        pc: i64 = 0
        while pc < len(method.code.bytecode):
            method.pc = pc
            opcode, operand = instructions.opcode(pc), instructions.operands[pc]
            if opcode == op.JSR:
                self._callers.setdefault(operand, []).append(pc)
                instructions.mark(instructions.end(pc), JOIN)
            elif opcode == op.INVOKESPECIAL and not method.owner.reference(operand).is_initializer:
                check_special_call(method.owner, self._frame, operand)  # even in dead code
            if opcode == op.JSR or opcode == op.RET:
                instructions.mark(pc, JOIN)
            pc = instructions.end(pc)

    def _revisit(self, join: _Join) -> None:
        """Joins are taken in sweeps through the code, which seldom need more than two or three."""
        if not join.is_queued:
            join.is_queued = True
            turn = self._turn - self._turn % _SWEEP + join.offset
            heappush(self._queue, turn if turn > self._turn else turn + _SWEEP)
            self._budget.spend(4 * LOOKUP_STEPS)

    def _follow(self, pc: i64) -> None:
        """Step from one join to the next."""
        method, instructions, frame = self._method, self._instructions, self._frame
        while True:
            method.pc, method.depth = pc, frame.depth
            self._budget.spend(_INSTRUCTION_STEPS)
            opcode, operand = instructions.opcode(pc), instructions.operands[pc]
            if frame.locals_changed or instructions.has(pc, HANDLER_EDGE):
                self._reach_handlers(pc)
            self._step(pc, opcode, operand)
            if opcode == op.JSR:
                self._call(operand)
            elif opcode == op.RET:
                self._return(pc, frame.local(operand) - t.RETURN_ADDRESS)
            elif branches_somewhere(opcode):
                for target in instructions.targets(pc):
                    self._reach(target, frame.stack[: frame.depth])
            if not falls_through(opcode):
                return
            pc = self._after(pc)
            if instructions.has(pc, JOIN):
                self._reach(pc, frame.stack[: frame.depth])
                return

    def _step(self, pc: i64, opcode: i64, operand: i64) -> None:
        """Apply an instruction, and note for the subroutines which locals it touches."""
        frame = self._frame
        in_subroutine = len(self._calls.touched) > 0
        before = frame.snapshot() if in_subroutine and opcode == op.INVOKESPECIAL else None
        step(self._method, self._instructions, frame, pc)
        if before is not None:
            for at in range(len(before.locals)):
                if before.locals[at] != frame.locals[at]:
                    self._calls = self._calls.touching(at, 1)
        elif in_subroutine and locals_touched(opcode):
            self._calls = self._calls.touching(operand, locals_touched(opcode))
            frame.locals_changed = True
        if opcode == op.INVOKESPECIAL and frame.locals_changed:
            self._reach_handlers(pc)  # a constructor may throw before or after it initializes

    def _after(self, pc: i64) -> i64:
        end = self._instructions.end(pc)
        if end == len(self._method.code.bytecode):
            raise ClassFormatError("control runs off the end of the code")
        return end

    def _reach_handlers(self, pc: i64) -> None:
        handlers = self._method.code.handlers
        self._budget.spend(len(handlers))
        for handler in handlers:
            if handler.start <= pc < handler.end:
                caught = self._method.caught_type(handler.class_index)
                self._reach(handler.target, vec[i64]([caught]))
        self._frame.locals_changed = False

    def _call(self, subroutine: i64) -> None:
        frame = self._frame
        self._calls = self._calls.entering(subroutine)
        self._forget_new_objects()
        self._reach(subroutine, frame.stack[: frame.depth])
        if subroutine in self._returns:
            self._revisit(self._joins[self._returns[subroutine]])

    def _return(self, pc: i64, subroutine: i64) -> None:
        """Go back to each caller, with the caller's own types in the locals left untouched."""
        frame = self._frame
        if self._returns.setdefault(subroutine, pc) != pc:
            raise ClassFormatError(f"the subroutine at offset {subroutine} has more than one ret")
        outer = self._calls.leaving(subroutine)
        touched = self._calls.touched[subroutine].to_bytes(
            self._method.code.max_locals // 8 + 1, "little"
        )
        self._calls = outer
        self._forget_new_objects()
        self._budget.spend(len(touched) // 8 + LOOKUP_STEPS * len(self._callers[subroutine]))
        at_ret = frame.snapshot()
        for jsr in self._callers[subroutine]:
            resume = self._after(jsr)
            caller = self._joins.get(jsr)
            if caller is None:
                continue
            frame.restore(at_ret)
            locals = caller.frame.locals
            self._budget.spend(len(locals))
            for at in range(max(len(locals), frame.used)):
                if not touched[at >> 3] >> (at & 7) & 1:
                    frame.set_local(at, locals[at] if at < len(locals) else t.TOP)
            self._reach(resume, at_ret.stack[:])

    def _forget_new_objects(self) -> None:
        """An uninitialized object cannot be carried into or out of a subroutine."""
        frame = self._frame
        self._budget.spend(frame.used + frame.depth)
        for at in range(frame.used):
            if t.is_new(frame.locals[at]):
                frame.locals[at] = t.TOP
        for at in range(frame.depth):
            if t.is_new(frame.stack[at]):
                frame.stack[at] = t.TOP

    def _reach(self, pc: i64, stack: Slots) -> None:
        """Arrive at the join at `pc` with the current locals, and a stack that it may keep."""
        frame = self._frame
        self._budget.spend(LOOKUP_STEPS + frame.used + len(stack))
        join = self._joins.get(pc)
        if join is None:
            arrival = Snapshot(frame.locals[: frame.used], stack, frame.this_uninitialized)
            join = self._joins[pc] = _Join(pc, arrival, self._calls)
            self._revisit(join)
            return
        self._merge_stack(join, stack)
        self._merge_locals(join)
        calls = join.calls.merged(self._calls)
        if calls is not join.calls or (
            frame.this_uninitialized and not join.frame.this_uninitialized
        ):
            join.calls = calls
            join.frame.this_uninitialized |= frame.this_uninitialized
            self._revisit(join)

    def _merge_stack(self, join: _Join, stack: Slots) -> None:
        known, pc = join.frame.stack, join.offset
        place = "on the stack, as on another path to offset"
        if len(known) != len(stack):
            raise ClassFormatError(f"expected {len(known)} slots {place} {pc}, found {len(stack)}")
        for at in range(len(stack)):
            merged = merge(self._frame.hierarchy, known[at], stack[at])
            if merged == t.TOP and known[at] != stack[at]:
                raise self._frame.mismatch(known[at], f"{place} {pc}", stack[at])
            if merged != known[at]:
                known[at] = merged
                self._revisit(join)

    def _merge_locals(self, join: _Join) -> None:
        frame, known = self._frame, join.frame.locals
        self._budget.spend(len(known))
        for at in range(len(known)):
            merged = merge(frame.hierarchy, known[at], frame.local(at))
            if merged != known[at]:
                known[at] = merged
                self._revisit(join)
