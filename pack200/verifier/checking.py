"""Verification by type checking (JVMS 4.10.1): one pass, held to the frames of the stack map."""

from typing import Final, final

from mypy_extensions import i64

from pack200.classfile import opcodes as op
from pack200.errors import ClassFormatError
from pack200.verifier.budget import LOOKUP_STEPS
from pack200.verifier.constraints import (
    HANDLER_EDGE,
    JOIN,
    Instructions,
    branches_somewhere,
    falls_through,
)
from pack200.verifier.context import Method
from pack200.verifier.declared import declared_frames
from pack200.verifier.frame import Frame, Snapshot
from pack200.verifier.step import step


@final
class TypeChecker:
    def __init__(self, method: Method, instructions: Instructions, frame: Frame) -> None:
        for edge in method.body.variable_edges:
            if not instructions.is_edge(edge):
                raise ClassFormatError(
                    f"a variable starts or ends inside an instruction, at {edge}"
                )
        entry = method.entry_frame()
        frame.inferring = False
        frame.restore(entry)
        self._method: Final = method
        self._instructions: Final = instructions
        self._frame: Final = frame
        self._budget: Final = frame.hierarchy.budget
        self._declared: Final = declared_frames(method, instructions, entry)

    def run(self) -> None:
        method, instructions, frame = self._method, self._instructions, self._frame
        has_handlers = len(method.code.handlers) > 0
        is_reached = True
        pc: i64 = 0
        while pc < len(method.code.bytecode):
            method.pc, method.depth = pc, frame.depth
            if not is_reached or (instructions.has(pc, JOIN) and pc in self._declared):
                if is_reached:
                    self._check_arrival(pc)
                frame.restore(self._declared_at(pc))
                method.depth = frame.depth
            if has_handlers and (frame.locals_changed or instructions.has(pc, HANDLER_EDGE)):
                self._check_handlers(pc)
            step(method, instructions, frame, pc)
            opcode = instructions.opcode(pc)
            if has_handlers and opcode == op.INVOKESPECIAL and frame.locals_changed:
                self._check_handlers(pc)  # a constructor may throw before or after it initializes
            if branches_somewhere(opcode):
                for target in instructions.targets(pc):
                    self._check_arrival(target)
            is_reached = falls_through(opcode)
            pc = instructions.end(pc)
        if is_reached:
            raise ClassFormatError("control runs off the end of the code")

    def _declared_at(self, pc: i64) -> Snapshot:
        declared = self._declared.get(pc)
        if declared is None:
            raise ClassFormatError(f"expected a stack map frame at offset {pc}, found none")
        return declared

    def _check_arrival(self, offset: i64) -> None:
        frame, declared = self._frame, self._declared_at(offset)
        stack = declared.stack
        _check_depth(len(stack), frame.depth, offset)
        self._budget.spend(frame.depth)
        for at in range(frame.depth):
            if not frame.accepts(frame.stack[at], stack[at]):
                raise frame.mismatch(stack[at], _on_stack(offset), frame.stack[at])
        self._check_locals(declared, offset)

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


def _check_depth(expected: i64, found: i64, offset: i64) -> None:
    if expected != found:
        raise ClassFormatError(f"expected {expected} slots {_on_stack(offset)}, found {found}")


def _on_stack(offset: i64) -> str:
    return f"on the stack for the frame at offset {offset}"
