"""The segment's table of inner classes (segment.md, section 4; output.md, section 4)."""

from typing import Final, final

from mypy_extensions import i32, i64

from pack200.coding.bhsd import DELTA5, UDELTA5, UNSIGNED5
from pack200.format import pools
from pack200.format.band import NULL_IS_ZERO, Wire
from pack200.ints import IdSet, IntList, zeros

# In a row's flags: its outer class and name are sent, not predicted.
EXPLICIT: Final = 1 << 16


@final
class InnerClassBands:
    def __init__(self, wire: Wire, count: i64) -> None:
        self.this_class: Final = wire.band("ic_this_class", UDELTA5, count, pools.CLASS)
        self.flags: Final = wire.band("ic_flags", UNSIGNED5, count)
        sent = self.flags.count(EXPLICIT, EXPLICIT)
        self.outer_class: Final = wire.band(
            "ic_outer_class", DELTA5, sent, pools.CLASS, NULL_IS_ZERO
        )
        self.name: Final = wire.band("ic_name", DELTA5, sent, pools.UTF8, NULL_IS_ZERO)


@final
class InnerClassRows:
    """Rows of an inner class, its outer class, its name and its flags. The first three are ids."""

    def __init__(self) -> None:
        self.cells: Final = IntList()

    def count(self) -> i64:
        return self.cells.size >> 2

    def truncate(self, count: i64) -> None:
        self.cells.size = 4 * count

    def put(self, inner: i64, outer: i64, name: i64, flags: i64) -> None:
        self.cells.put(inner)
        self.cells.put(outer)
        self.cells.put(name)
        self.cells.put(flags)

    def copy(self, rows: "InnerClassRows", row: i64) -> None:
        self.put(rows.inner(row), rows.outer(row), rows.name(row), rows.flags(row))

    def equal(self, row: i64, rows: "InnerClassRows", other: i64) -> bool:
        return (
            self.inner(row) == rows.inner(other)
            and self.outer(row) == rows.outer(other)
            and self.name(row) == rows.name(other)
            and self.flags(row) == rows.flags(other)
        )

    def inner(self, row: i64) -> i64:
        return self.cells.at(4 * row)

    def outer(self, row: i64) -> i64:
        return self.cells.at(4 * row + 1)

    def name(self, row: i64) -> i64:
        return self.cells.at(4 * row + 2)

    def flags(self, row: i64) -> i64:
        return self.cells.at(4 * row + 3)


@final
class InnerClassTable:
    """The segment's rows, at most one for a class, and which of them a class file gets."""

    def __init__(self, rows: InnerClassRows, constant_count: i64) -> None:
        self.rows: Final = rows
        # Each of these holds a row number plus one, and 0 for none.
        self._row_of: Final = zeros(constant_count)
        self._first_member: Final[dict[int, int]] = {}
        self._next_member: Final = zeros(rows.count())
        self._found: Final = IdSet(rows.count())
        for row in range(rows.count()):
            self._row_of[rows.inner(row)] = i32(row + 1)
            self._next_member[row] = i32(self._first_member.get(rows.outer(row), 0))
            self._first_member[rows.outer(row)] = row + 1

    def row_of(self, inner: i64) -> i64:
        """The class's row, or -1."""
        return i64(self._row_of[inner]) - 1

    def find(self, rows: InnerClassRows, row: i64) -> i64:
        """The table's row that equals this one in all four parts, or -1."""
        own = self.row_of(rows.inner(row))
        if own >= 0 and self.rows.equal(own, rows, row):
            return own
        return -1

    def relevant(self, this_class: i64, classes: IntList, start: i64, end: i64) -> IntList:
        """In order, the rows for a class whose Class constants are `classes[start:end]`."""
        found = self._found
        for at in range(start, end):
            row = self.row_of(classes.at(at))
            while row >= 0 and not found.has(row):
                found.add(row)
                row = self.row_of(self.rows.outer(row))
        row = i64(self._first_member.get(this_class, 0)) - 1
        while row >= 0:
            found.add(row)
            row = i64(self._next_member[row]) - 1
        relevant = IntList()
        found.drain(relevant)
        return relevant
