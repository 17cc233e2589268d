"""The types in the local variables and on the operand stack."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from pack200.errors import ClassFormatError
from pack200.verifier import types as t
from pack200.verifier.hierarchy import Hierarchy
from pack200.verifier.subtyping import is_assignable
from pack200.verifier.types import Signature, Slots


@final
@mypyc_attr(acyclic=True)
class Snapshot:
    """A frame as it is at one offset. Locals past the end of `locals` are TOP."""

    def __init__(self, locals: Slots, stack: Slots, this_uninitialized: bool) -> None:
        self.locals = locals
        self.stack: Final = stack
        self.this_uninitialized = this_uninitialized


@final
class Frame:
    """The one frame that instructions work on. Locals from `used` onwards are TOP.

    An instruction fails before it writes anything, so a report can show the frame it met.
    """

    def __init__(self, hierarchy: Hierarchy, capacity: i64) -> None:
        self.hierarchy: Final = hierarchy
        self.locals: Final = vec[i64]([t.TOP] * capacity)
        self.stack: Final = vec[i64]([t.TOP] * capacity)
        self.used: i64 = 0
        self.depth: i64 = 0
        self.max_stack: i64 = 0
        self.this_uninitialized = False  # whether a constructor has yet to call another
        self.inferring = False
        self.locals_changed = False  # set by every change, cleared by whoever watches

    def restore(self, snapshot: Snapshot) -> None:
        locals, stack = snapshot.locals, snapshot.stack
        self.used, self.depth = len(locals), len(stack)
        self.hierarchy.budget.spend(self.used + self.depth)
        for at in range(self.used):
            self.locals[at] = locals[at]
        for at in range(self.depth):
            self.stack[at] = stack[at]
        self.this_uninitialized = snapshot.this_uninitialized
        self.locals_changed = True

    def snapshot(self) -> Snapshot:
        self.hierarchy.budget.spend(self.used + self.depth)
        return Snapshot(self.locals[: self.used], self.stack[: self.depth], self.this_uninitialized)

    def accepts(self, found: i64, expected: i64) -> bool:
        return found == expected or is_assignable(self.hierarchy, found, expected, self.inferring)

    def local(self, index: i64) -> i64:
        return self.locals[index] if index < self.used else t.TOP

    def load(self, index: i64, expected: i64) -> i64:
        found = self.local(index)
        if t.is_wide(found) and self.local(index + 1) != t.HALF:
            found = t.TOP
        if not self.accepts(found, expected):
            raise self.mismatch(expected, f"in local {index}", found)
        return found

    def store(self, index: i64, type: i64) -> None:
        self.set_local(index, type)
        if t.is_wide(type):
            self.set_local(index + 1, t.HALF)

    def set_local(self, index: i64, type: i64) -> None:
        if index >= self.used:
            self.hierarchy.budget.spend(index - self.used)
            for at in range(self.used, index + 1):
                self.locals[at] = t.TOP
            self.used = index + 1
        if self.locals[index] != type:
            self.locals[index] = type
            self.locals_changed = True

    def top(self) -> i64:
        """The type in the uppermost slot; TOP if the stack is empty."""
        return self.stack[self.depth - 1] if self.depth else t.TOP

    def push(self, type: i64) -> None:
        depth = self.depth
        self.grow(2 if t.is_wide(type) else 1)
        self.stack[depth] = type
        if t.is_wide(type):
            self.stack[depth + 1] = t.HALF

    def grow(self, slots: i64) -> None:
        if self.depth + slots > self.max_stack:
            raise ClassFormatError(f"the stack grows beyond max_stack, which is {self.max_stack}")
        self.depth += slots

    def pop(self, expected: i64) -> i64:
        depth = self.depth - 1
        if depth < 0:
            describe = self.hierarchy.types.describe
            raise ClassFormatError(f"expected {describe(expected)}, found an empty stack")
        if depth and self.stack[depth] == t.HALF:
            depth -= 1
        found = self.stack[depth]
        if not self.accepts(found, expected):
            raise self.mismatch(expected, "on the stack", found)
        self.depth = depth
        return found

    def pop_parameters(self, signature: Signature) -> None:
        parameters = signature.parameters
        at = len(parameters)
        while at:
            at -= 1
            self.pop(parameters[at])

    def push_result(self, signature: Signature) -> None:
        if signature.result != t.VOID:
            self.push(signature.result)

    def replace(self, old: i64, new: i64) -> None:
        """Change a type wherever it occurs."""
        self.hierarchy.budget.spend(self.used + self.depth)
        for at in range(self.used):
            if self.locals[at] == old:
                self.set_local(at, new)
        for at in range(self.depth):
            if self.stack[at] == old:
                self.stack[at] = new

    def mismatch(self, expected: i64, place: str, found: i64) -> ClassFormatError:
        describe = self.hierarchy.types.describe
        return ClassFormatError(f"expected {describe(expected)} {place}, found {describe(found)}")
