"""Writes the numbers and references of a draft (spec-notes/output.md, section 3)."""

from typing import Final, final

from librt.strings import write_i32_be, write_u16_be
from mypy_extensions import i32, i64, u8, u16

from pack200.format.draft import Draft, too_large
from pack200.ints import wrap32


@final
class ClassWriter:
    """A number that does not fit its place raises `Misfit`."""

    def __init__(self) -> None:
        draft = Draft()
        self.draft: Final = draft
        self.out: Final = draft.body
        self._gaps: Final = draft.gaps

    def size(self) -> i64:
        return len(self.out)

    def u1(self, value: i64) -> None:
        if value >> 8:
            raise too_large(value, 1)
        self.out.append(u8(value))

    def u2(self, value: i64) -> None:
        if value >> 16:
            raise too_large(value, 2)
        write_u16_be(self.out, u16(value))

    def u4(self, value: i64) -> None:
        write_i32_be(self.out, i32(wrap32(value)))

    def number(self, value: i64, size: i64) -> None:
        """An unsigned number of 0, 1, 2 or 4 bytes."""
        if size == 2:
            self.u2(value)
        elif size == 1:
            self.u1(value)
        elif size == 4:
            self.u4(value)

    def signed(self, value: i64, size: i64) -> None:
        self.number(unsigned(value, size), size)

    def set_u2(self, at: i64, value: i64) -> None:
        if value >> 16:
            raise too_large(value, 2)
        self.out[at] = u8(value >> 8)
        self.out[at + 1] = u8(value & 0xFF)

    def set_u4(self, at: i64, value: i64) -> None:
        """Only over zeros."""
        if value >> 16:
            self.set_u2(at, value >> 16 & 0xFFFF)
        self.set_u2(at + 2, value & 0xFFFF)

    def reference(self, constant: i64) -> None:
        """A two-byte index, or 0 for null."""
        if constant:
            self._gaps.put_pair(len(self.out), constant)
        write_u16_be(self.out, 0)

    def narrow_reference(self, constant: i64) -> None:
        if constant:
            self._gaps.put_pair(len(self.out), -constant)
        self.out.append(0)

    def sized_reference(self, constant: i64, size: i64) -> None:
        if size == 2:
            self.reference(constant)
        elif size == 1:
            self.narrow_reference(constant)
        elif size == 4:
            self.u2(0)
            self.reference(constant)

    def start_attribute(self, piece: i64, name: i64) -> i64:
        """Returns what `end_attribute` needs."""
        self.draft.start_piece(piece)
        self.reference(name)
        self.u4(0)
        return len(self.out)

    def end_attribute(self, start: i64) -> None:
        self.set_u4(start - 4, len(self.out) - start)


def unsigned(value: i64, size: i64) -> i64:
    """The bits of a signed number of 0, 1, 2 or 4 bytes."""
    if size == 1 or size == 2:
        span: i64 = 0x100 if size == 1 else 0x10000
        if not -span <= 2 * value < span:
            raise too_large(value, size)
        return value & span - 1
    return value
