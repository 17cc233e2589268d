"""The bytes of one class file, and its constant pool (spec-notes/output.md, sections 3 and 5)."""

from typing import Final, final

from librt.strings import BytesWriter, write_i32_be, write_u16_be
from mypy_extensions import i32, i64, u8, u16

from pack200.classfile.reader import MAGIC
from pack200.errors import ArchiveError
from pack200.format import pools
from pack200.format.budget import Allowance
from pack200.format.constants import Constants, first_is_reference, second_is_reference
from pack200.format.texts import MAX_TEXT
from pack200.ints import IdSet, IntList, wrap32, zeros


class Misfit(ArchiveError):
    """The bands describe a class that no class file can hold. The builder adds which."""


@final
class ClassWriter:
    """Takes all that follows the constant pool, with constants given by id, one class at a time.

    A constant's index is known only at the end, so references are written as gaps and filled then.
    """

    def __init__(self, constants: Constants, allowance: Allowance) -> None:
        self.out: Final = BytesWriter()
        self.classes: Final = IntList()  # the Class constants collected so far
        self._constants: Final = constants
        self._allowance: Final = allowance
        self._collected: Final = IdSet(constants.count())
        self._narrow: Final = IdSet(constants.count())  # those that need a one-byte index
        self._bootstrap_methods: Final = IdSet(constants.count())
        self._indexes: Final = zeros(constants.count())
        self._gaps: Final = IntList()  # offset, id, offset, id, ...
        self._narrow_gaps: Final = IntList()
        self._order: Final = IntList()
        self._file: Final = BytesWriter()

    def size(self) -> i64:
        return len(self.out)

    def u1(self, value: i64) -> None:
        if value >> 8:
            raise _too_large(value, 1)
        self.out.append(u8(value))

    def u2(self, value: i64) -> None:
        if value >> 16:
            raise _too_large(value, 2)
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
            raise _too_large(value, 2)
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
            self._narrow_gaps.put_pair(len(self.out), constant)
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

    def start_attribute(self, name: i64) -> i64:
        """Returns what `end_attribute` needs."""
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

    def finish(self, minor: i64, major: i64) -> bytes:
        """The whole class file. The writer is then ready for the next."""
        if (minor | major) >> 16:
            raise Misfit(f"its version is {major}.{minor}")
        file = self._file
        file.truncate(0)
        file.write(MAGIC)
        write_u16_be(file, u16(minor))
        write_u16_be(file, u16(major))
        write_u16_be(file, u16(self._number_constants()))
        most = self._text_size() + len(self.out)
        self._allowance.spend(most)
        for at in range(self._order.size):
            self._write_constant(self._order.at(at))
        self._fill_gaps()
        file.write(self.out.getvalue())
        self._allowance.spend(len(file) - most)
        self.out.truncate(0)
        self.classes.size = 0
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
        """List the pool in `_order`, narrow constants first, and return its count."""
        order = self._order
        order.size = 0
        self._narrow.drain(order)
        narrow = order.size
        self._collected.drain(order)
        next_narrow: i64 = 0
        kept: i64 = 0
        index: i64 = 1
        for at in range(order.size):
            constant = order.at(at)
            if at >= narrow and next_narrow < narrow and constant == order.at(next_narrow):
                next_narrow += 1
                continue
            order.values[kept] = i32(constant)
            kept += 1
            pool = self._constants.pool(constant)
            if pool != pools.BOOTSTRAP_METHOD:
                self._indexes[constant] = i32(index)
                index += 2 if pool == pools.LONG or pool == pools.DOUBLE else 1
        order.size = kept
        if index > 0xFFFF:
            raise Misfit(f"it needs {index} constant pool slots, and the most is 65535")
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
        file = self._file
        pool = constants.pool(constant)
        if pool == pools.BOOTSTRAP_METHOD:
            return
        first = constants.first(constant)
        file.append(pools.TAGS[pool])
        if pool == pools.UTF8 or pool == pools.SIGNATURE:
            text = constants.texts[first]
            size: i64 = len(text)
            if size > MAX_TEXT:
                raise Misfit(f"it has a string of {size} bytes, and the most is {MAX_TEXT}")
            write_u16_be(file, u16(size))
            file.write(text)
        elif pool <= pools.DOUBLE:
            write_i32_be(file, i32(first))
            if pool >= pools.LONG:
                write_i32_be(file, i32(constants.second(constant)))
        else:
            if pool != pools.METHOD_HANDLE:
                write_u16_be(file, u16(self._indexes[first]))
            elif first >> 8:
                raise _too_large(first, 1)
            else:
                file.append(u8(first))
            if second_is_reference(pool):
                write_u16_be(file, u16(self._indexes[constants.second(constant)]))

    def _fill_gaps(self) -> None:
        out = self.out
        indexes = self._indexes
        gaps = self._gaps.values
        for at in range(0, self._gaps.size, 2):
            gap = i64(gaps[at])
            index = i64(indexes[i64(gaps[at + 1])])
            out[gap] = u8(index >> 8)
            out[gap + 1] = u8(index & 0xFF)
        gaps = self._narrow_gaps.values
        for at in range(0, self._narrow_gaps.size, 2):
            index = i64(indexes[i64(gaps[at + 1])])
            if index > 0xFF:
                raise Misfit("it loads more than 255 constants with ldc")
            out[i64(gaps[at])] = u8(index)
        self._gaps.size = self._narrow_gaps.size = 0


def unsigned(value: i64, size: i64) -> i64:
    """The bits of a signed number of 0, 1, 2 or 4 bytes."""
    if size == 1 or size == 2:
        span: i64 = 0x100 if size == 1 else 0x10000
        if not -span <= 2 * value < span:
            raise _too_large(value, size)
        return value & span - 1
    return value


def _too_large(value: i64, size: i64) -> Misfit:
    return Misfit(f"the value {value} does not fit in {'one byte' if size == 1 else 'two bytes'}")
