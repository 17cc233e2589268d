"""The bytes of one class file, and its constant pool (spec-notes/output.md, sections 3 and 5)."""

from typing import Final, final

from librt.strings import BytesWriter, write_i32_be, write_u16_be
from mypy_extensions import i32, i64, u8, u16

from pack200.format import pools
from pack200.format.budget import Allowance
from pack200.format.constants import Constants, first_is_reference, second_is_reference
from pack200.format.draft import END, Draft, slots, too_large, write_constant, write_text
from pack200.ints import IdSet, IntList, wrap32, zeros


@final
class ClassWriter:
    """Writes one draft after another, and finishes each as unpack200 does."""

    def __init__(self, constants: Constants, allowance: Allowance) -> None:
        draft = Draft()
        self.draft: Final = draft
        self.out: Final = draft.body
        self.classes: Final = IntList()  # the Class constants collected so far
        self._constants: Final = constants
        self._allowance: Final = allowance
        self._collected: Final = IdSet(constants.count())
        self._narrow: Final = IdSet(constants.count())  # those that need a one-byte index
        self._bootstrap_methods: Final = IdSet(constants.count())
        self._indexes: Final = zeros(constants.count())
        self._gaps: Final = draft.gaps
        self._order: Final = IntList()
        self._file: Final = BytesWriter()

    def start_class(self) -> None:
        self.draft.clear()
        self.classes.size = 0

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
            self._collect(constant)
        write_u16_be(self.out, 0)

    def narrow_reference(self, constant: i64) -> None:
        if constant:
            self._gaps.put_pair(len(self.out), -constant)
            self._narrow.add(constant)
            self._collect(constant)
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

    def bootstrap_methods(self) -> IntList:
        """Those collected, in order. Their numbers are fixed by this call."""
        rows = IntList()
        self._bootstrap_methods.drain(rows)
        for row in range(rows.size):
            self._indexes[rows.at(row)] = i32(row)
        return rows

    def end_class(self) -> None:
        """List the pool in `_order`, narrow constants first."""
        self.draft.start_piece(END)
        order = self._order
        order.size = 0
        self._narrow.drain(order)
        narrow = order.size
        self._collected.drain(order)
        next_narrow: i64 = 0
        kept = narrow
        for at in range(narrow, order.size if narrow else narrow):
            constant = order.at(at)
            if next_narrow < narrow and constant == order.at(next_narrow):
                next_narrow += 1
            else:
                order.values[kept] = i32(constant)
                kept += 1
        order.size -= narrow

    def finish(self) -> bytes:
        """The whole class file."""
        draft = self.draft
        file = self._file
        draft.start_file(file, self._number_constants())
        most = self._text_size() + len(self.out)
        self._allowance.spend(most)
        for at in range(self._order.size):
            self._write_constant(self._order.at(at))
        draft.fill(self._indexes, zeros(0))
        file.write(self.out.getvalue())
        self._allowance.spend(len(file) - most)
        return file.getvalue()

    def _collect(self, constant: i64) -> None:
        if not self._collected.has(constant):
            self._collect_new(constant)

    def _collect_new(self, constant: i64) -> None:
        """Recursion is shallow: the longest chain is from an InvokeDynamic to a class's name."""
        constants = self._constants
        self._collected.add(constant)
        pool = constants.pool(constant)
        if first_is_reference(pool):
            self._collect(constants.first(constant))
        if second_is_reference(pool):
            self._collect(constants.second(constant))
        elif pool == pools.CLASS:
            self.classes.put(constant)
        elif pool == pools.BOOTSTRAP_METHOD:
            self._bootstrap_methods.add(constant)
            for at in range(constants.part_count(constant)):
                self._collect(constants.part(constant, at))

    def _number_constants(self) -> i64:
        """Returns the pool's count."""
        index: i64 = 1
        for at in range(self._order.size):
            constant = self._order.at(at)
            pool = self._constants.pool(constant)
            if pool != pools.BOOTSTRAP_METHOD:
                self._indexes[constant] = i32(index)
                index += slots(pool)
        return index

    def _text_size(self) -> i64:
        """This tight loop also lets the processor fetch many texts at once, for the writing."""
        constants = self._constants
        size: i64 = 0
        for at in range(self._order.size):
            constant = self._order.at(at)
            pool = constants.pool(constant)
            if pool == pools.UTF8 or pool == pools.SIGNATURE:
                size += len(constants.text(constant))
        return size

    def _write_constant(self, constant: i64) -> None:
        constants = self._constants
        pool = constants.pool(constant)
        first = constants.first(constant)
        if pool == pools.UTF8 or pool == pools.SIGNATURE:
            write_text(self._file, constants.texts[first])
        elif pool != pools.BOOTSTRAP_METHOD:
            second = constants.second(constant)
            if first_is_reference(pool):
                first = i64(self._indexes[first])
            if second_is_reference(pool):
                second = i64(self._indexes[second])
            write_constant(self._file, pool, first, second)


def unsigned(value: i64, size: i64) -> i64:
    """The bits of a signed number of 0, 1, 2 or 4 bytes."""
    if size == 1 or size == 2:
        span: i64 = 0x100 if size == 1 else 0x10000
        if not -span <= 2 * value < span:
            raise too_large(value, size)
        return value & span - 1
    return value
