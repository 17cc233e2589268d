"""Spells out in full the frames that a method's StackMapTable declares."""

from librt.vecs import vec
from mypy_extensions import i64

from pack200.classfile import opcodes as op
from pack200.classfile.stackmap import ITEM_OBJECT, ITEM_UNINITIALIZED, StackMap
from pack200.errors import ClassFormatError
from pack200.verifier import types as t
from pack200.verifier.constraints import JOIN, Instructions
from pack200.verifier.context import Method
from pack200.verifier.frame import Snapshot
from pack200.verifier.types import Slots


def declared_frames(
    method: Method, instructions: Instructions, entry: Snapshot
) -> dict[int, Snapshot]:
    """The frames by offset. Each offset is marked as a join."""
    frames: dict[int, Snapshot] = {}
    attribute = method.body.stack_map
    if attribute is None or attribute.start == attribute.end:
        return frames
    method.is_map_unreadable = True  # holds for any error below but a `_misfit`
    written = StackMap(method.owner.file.body(attribute))
    frame = entry
    for _ in range(written.count):
        frame = _next_frame(method, instructions, written, frame)
        if not instructions.is_start(written.offset):
            raise _misfit(method, written, "is not at an instruction")
        instructions.mark(written.offset, JOIN)
        frames[written.offset] = frame
    if frames:  # HotSpot reads no further than a count of 0
        written.body.finish("a StackMapTable attribute")
    method.is_map_unreadable = False
    return frames


def _next_frame(
    method: Method, instructions: Instructions, written: StackMap, previous: Snapshot
) -> Snapshot:
    locals, uninitialized = previous.locals, previous.this_uninitialized
    added = written.next_frame()
    if added or written.is_full() or written.chopped():
        kept = 0 if written.is_full() else _after_chop(method, written, locals)
        method.owner.hierarchy.budget.spend(kept)
        locals = _with_items(method, instructions, written, locals[:kept], added)
        is_inherited = uninitialized and not written.is_full() and not written.chopped()
        uninitialized = is_inherited or _holds_this(locals)
    if len(locals) > method.code.max_locals:
        raise _misfit(method, written, "has more locals than max_locals")
    stack = _with_items(method, instructions, written, vec[i64](), written.stack_items())
    if len(stack) > method.code.max_stack:
        raise _misfit(method, written, "has a deeper stack than max_stack")
    return Snapshot(locals, stack, uninitialized or _holds_this(stack))


def _with_items(
    method: Method, instructions: Instructions, written: StackMap, slots: Slots, count: i64
) -> Slots:
    for _ in range(count):
        type, operand = written.item()
        if type == ITEM_OBJECT:
            type = method.owner.class_type(operand)
        elif type == ITEM_UNINITIALIZED:
            if not instructions.is_start(operand) or instructions.opcode(operand) != op.NEW:
                raise _misfit(method, written, f"expects a new at offset {operand}")
            type = t.UNINITIALIZED + operand
        slots = t.with_value(slots, type)
    return slots


def _after_chop(method: Method, written: StackMap, locals: Slots) -> i64:
    size = len(locals)
    for _ in range(written.chopped()):
        if size == 0:
            raise _misfit(method, written, "removes more locals than there are")
        size -= 2 if locals[size - 1] == t.HALF else 1
    return size


def _holds_this(slots: Slots) -> bool:
    return any(slot == t.UNINITIALIZED_THIS for slot in slots)


def _misfit(method: Method, written: StackMap, fault: str) -> ClassFormatError:
    """The error for a frame that can be read, but does not suit the method."""
    method.is_map_unreadable = False
    return ClassFormatError(f"the stack map frame at offset {written.offset} {fault}")
