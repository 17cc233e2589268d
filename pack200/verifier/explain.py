"""Adds to a failure the instruction, its neighbours and the frame."""

from itertools import islice
from typing import Final

from mypy_extensions import i64

from pack200.classfile.instructions import instruction_end
from pack200.classfile.listing import disassemble
from pack200.verifier.budget import CHARACTER_STEPS
from pack200.verifier.context import NO_OFFSET, Method
from pack200.verifier.frame import Frame
from pack200.verifier.results import Failure
from pack200.verifier.types import Slots

_BEFORE: Final = 4
_AFTER: Final = 2
_MOST_SLOTS: Final = 64
_LONGEST_LINE: Final = 500


def explained(failure: Failure, method: Method, frame: Frame) -> Failure:
    if method.pc == NO_OFFSET:
        return failure
    listing = _listing(method)
    failure = failure._replace(
        offset=method.pc, instruction=dict(listing)[method.pc], listing=tuple(listing)
    )
    if method.depth == NO_OFFSET:
        return failure
    return failure._replace(
        locals=_describe(frame, frame.locals, frame.used),
        stack=_describe(frame, frame.stack, method.depth),
    )


def _listing(method: Method) -> list[tuple[int, str]]:
    bytecode = method.code.bytecode
    offsets = [0]
    while offsets[-1] < method.pc:
        offsets.append(instruction_end(bytecode, offsets[-1]))
    shown = offsets[-1 - _BEFORE :]
    lines = []
    for pc, text in islice(disassemble(method.owner.pool, bytecode, shown[0]), len(shown) + _AFTER):
        method.owner.hierarchy.budget.spend(CHARACTER_STEPS * len(text))
        lines.append((pc, text[:_LONGEST_LINE] + ("..." if len(text) > _LONGEST_LINE else "")))
    return lines


def _describe(frame: Frame, slots: Slots, count: i64) -> tuple[str, ...]:
    hierarchy = frame.hierarchy
    words = [hierarchy.types.describe(slots[at]) for at in range(min(count, _MOST_SLOTS))]
    if count > _MOST_SLOTS:
        words.append(f"and {count - _MOST_SLOTS} more")
    hierarchy.budget.spend(CHARACTER_STEPS * sum([len(word) for word in words]))
    return tuple(words)
