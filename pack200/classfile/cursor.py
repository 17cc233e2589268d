"""A bounds-checked position in a class file."""

from typing import Final, final

from librt.strings import read_u16_be, read_u32_be
from mypy_extensions import i64, mypyc_attr

from pack200.errors import ClassFormatError


@final
@mypyc_attr(acyclic=True)
class Cursor:
    """Reads big-endian numbers from `data[pos:end]`."""

    def __init__(self, data: bytes, pos: i64, end: i64) -> None:
        self.data: Final = data
        self.pos = pos
        self.end = end

    def skip(self, count: i64) -> i64:
        """Pass `count` bytes, and return where they start."""
        pos = self.pos
        if count > self.end - pos:
            raise self._cut_short()
        self.pos = pos + count
        return pos

    def u1(self) -> i64:
        pos = self.skip(1)
        return self.data[pos]

    def u2(self) -> i64:
        pos = self.skip(2)
        return i64(read_u16_be(self.data, pos))

    def u4(self) -> i64:
        pos = self.skip(4)
        return i64(read_u32_be(self.data, pos))

    def finish(self, what: str) -> None:
        """Insist that nothing is left over."""
        if self.pos != self.end:
            raise ClassFormatError(
                f"extra bytes at the end of {what}, at offset {self.pos}", offset=self.pos
            )

    def _cut_short(self) -> ClassFormatError:
        what = "the class file" if self.end == len(self.data) else "an attribute"
        return ClassFormatError(f"{what} is cut short at offset {self.end}", offset=self.end)
