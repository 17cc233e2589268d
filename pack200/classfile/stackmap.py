"""The StackMapTable attribute (JVMS 4.7.4), as written: each frame edits the one before it."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from pack200.classfile.cursor import Cursor
from pack200.errors import ClassFormatError

# Lower tags are types that need no operand.
ITEM_OBJECT: Final = 7  # the operand is a Class constant
ITEM_UNINITIALIZED: Final = 8  # the operand is the offset of a `new`

_SAME_LOCALS_1_STACK_ITEM: Final = 64
_RESERVED: Final = 128
_SAME_LOCALS_1_STACK_ITEM_EXTENDED: Final = 247
_SAME_FRAME_EXTENDED: Final = 251  # chop frames lie below it and append frames above
_FULL_FRAME: Final = 255


@final
@mypyc_attr(acyclic=True)
class StackMap:
    """Reads `count` frames in turn: `next_frame`, its locals, `stack_items`, then its stack.

    A frame's locals are those of the frame before (none, if it `is_full`), less the last
    `chopped`, followed by its own. A long or a double is one item.
    """

    def __init__(self, body: Cursor) -> None:
        self.body: Final = body
        self.count: Final = body.u2()
        self.offset: i64 = -1
        self._kind: i64 = 0

    def next_frame(self) -> i64:
        """Start a frame and set `offset`. Return the number of items for its locals."""
        kind = self._kind = self.body.u1()
        if _RESERVED <= kind < _SAME_LOCALS_1_STACK_ITEM_EXTENDED:
            raise ClassFormatError(f"a stack map frame has the reserved type {kind}")
        self.offset += 1 + (
            kind % _SAME_LOCALS_1_STACK_ITEM if kind < _RESERVED else self.body.u2()
        )
        return self.body.u2() if kind == _FULL_FRAME else max(0, kind - _SAME_FRAME_EXTENDED)

    def is_full(self) -> bool:
        return self._kind == _FULL_FRAME

    def chopped(self) -> i64:
        is_chop = _SAME_LOCALS_1_STACK_ITEM_EXTENDED < self._kind < _SAME_FRAME_EXTENDED
        return _SAME_FRAME_EXTENDED - self._kind if is_chop else 0

    def stack_items(self) -> i64:
        if self._kind == _FULL_FRAME:
            return self.body.u2()
        return int(_SAME_LOCALS_1_STACK_ITEM <= self._kind <= _SAME_LOCALS_1_STACK_ITEM_EXTENDED)

    def item(self) -> tuple[i64, i64]:
        """The next item's tag, and its operand or 0."""
        tag = self.body.u1()
        if tag > ITEM_UNINITIALIZED:
            raise ClassFormatError(f"a stack map frame has an item with the unknown tag {tag}")
        return tag, self.body.u2() if tag >= ITEM_OBJECT else 0
