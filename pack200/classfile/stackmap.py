"""The StackMapTable attribute (JVMS 4.7.4), as written: each frame edits the one before it."""

from typing import Final, final

from mypy_extensions import i32, i64, mypyc_attr

from pack200.classfile.cursor import Cursor
from pack200.errors import ClassFormatError
from pack200.ints import Ints, zeros

# An item is one of these tags, plus its operand shifted left by OPERAND_SHIFT.
ITEM_TOP: Final = 0
ITEM_INTEGER: Final = 1
ITEM_FLOAT: Final = 2
ITEM_DOUBLE: Final = 3
ITEM_LONG: Final = 4
ITEM_NULL: Final = 5
ITEM_UNINITIALIZED_THIS: Final = 6
ITEM_OBJECT: Final = 7  # the operand is a Class constant
ITEM_UNINITIALIZED: Final = 8  # the operand is the offset of a `new`
OPERAND_SHIFT: Final = 8
TAG_MASK: Final = 0xFF

_SAME_LOCALS_1_STACK_ITEM: Final = 64
_RESERVED: Final = 128
_SAME_LOCALS_1_STACK_ITEM_EXTENDED: Final = 247
_SAME_FRAME_EXTENDED: Final = 251  # chop frames lie below it and append frames above
_FULL_FRAME: Final = 255

_NO_ITEMS: Final = zeros(0)


@final
@mypyc_attr(acyclic=True)
class MapFrame:
    """The frame at `offset`. A long or a double is one item.

    Its locals are those of the frame before (none, if `is_full`), less the last `chopped`,
    followed by `locals`.
    """

    def __init__(self, cursor: Cursor, previous_offset: i64) -> None:
        kind = cursor.u1()
        if _RESERVED <= kind < _SAME_LOCALS_1_STACK_ITEM_EXTENDED:
            raise ClassFormatError(f"a stack map frame has the reserved type {kind}")
        delta = kind % _SAME_LOCALS_1_STACK_ITEM if kind < _RESERVED else cursor.u2()
        self.offset: Final = previous_offset + 1 + delta
        self.is_full: Final = kind == _FULL_FRAME
        self.chopped: i64 = 0
        self.locals = _NO_ITEMS
        self.stack = _NO_ITEMS
        if kind == _FULL_FRAME:
            self.locals = _read_items(cursor, cursor.u2())
            self.stack = _read_items(cursor, cursor.u2())
        elif kind > _SAME_FRAME_EXTENDED:
            self.locals = _read_items(cursor, kind - _SAME_FRAME_EXTENDED)
        elif kind > _SAME_LOCALS_1_STACK_ITEM_EXTENDED:
            self.chopped = _SAME_FRAME_EXTENDED - kind
        elif kind >= _SAME_LOCALS_1_STACK_ITEM:
            self.stack = _read_items(cursor, 1)


def read_frames(body: Cursor) -> list[MapFrame]:
    """The frames in the body of a StackMapTable attribute."""
    frames = []
    offset: i64 = -1
    for _ in range(body.u2()):
        frame = MapFrame(body, offset)
        frames.append(frame)
        offset = frame.offset
    body.finish("a StackMapTable attribute")
    return frames


def _read_items(cursor: Cursor, count: i64) -> Ints:
    cursor.pos = cursor.skip(count)  # weigh the count against the bytes present before allocating
    items = zeros(count)
    for at in range(count):
        item = cursor.u1()
        if item > ITEM_UNINITIALIZED:
            raise ClassFormatError(f"a stack map frame has an item with the unknown tag {item}")
        if item >= ITEM_OBJECT:
            item |= cursor.u2() << OPERAND_SHIFT
        items[at] = i32(item)
    return items
