"""Rebuilds the table of inner classes, and each class's rows (spec-notes/output.md, section 4)."""

from typing import Final, final

from mypy_extensions import i64

from pack200.format import predictions
from pack200.format.band import Band
from pack200.format.budget import Budget
from pack200.format.constants import Constants
from pack200.format.inner_classes import EXPLICIT, InnerClassBands, InnerClassRows, InnerClassTable
from pack200.ints import IntList, zeros
from pack200.unpacker.constants import ConstantReader


@final
class PredictedRows:
    """The outer class and the name of each row that does not send them."""

    def __init__(self, bands: InnerClassBands, constants: Constants, budget: Budget) -> None:
        self._bands: Final = bands
        self._rows: Final[list[tuple[bytes | None, bytes | None]]] = []
        for row in range(bands.flags.size):
            if not bands.flags.at(row) & EXPLICIT:
                name = constants.class_name(bands.this_class.at(row))
                budget.spend_text(len(name))
                if not predictions.is_nested(name):
                    raise bands.flags.fault("asks to predict the outer class of a top-level name")
                self._rows.append(predictions.outer_and_name(name))

    def outer_classes(self) -> list[bytes]:
        return [outer for outer, _ in self._rows if outer is not None]

    def names(self) -> list[bytes]:
        return [name for _, name in self._rows if name is not None]

    def table(self, reader: ConstantReader) -> InnerClassTable:
        """The whole table, once the predicted names have ids."""
        bands = self._bands
        predicted = iter(self._rows)
        rows = InnerClassRows()
        for row in range(bands.flags.size):
            flags = bands.flags.at(row)
            if flags & EXPLICIT:
                outer_id, name_id = bands.outer_class.take(), bands.name.take()
            else:
                outer, name = next(predicted)
                outer_id = 0 if outer is None else reader.class_id(outer)
                name_id = 0 if name is None else reader.text_id(name)
            rows.put(bands.this_class.at(row), outer_id, name_id, flags & ~EXPLICIT)
        table = InnerClassTable(rows, reader.constants.count())
        if any(table.row_of(rows.inner(row)) != row for row in range(rows.count())):
            raise bands.this_class.fault("lists a class twice")
        return table


@final
class RowSelector:
    """Works out the rows of one class after another."""

    def __init__(self, table: InnerClassTable) -> None:
        self._table: Final = table
        self._listed: Final = zeros(table.rows.count())  # 1 for a relevant row not yet removed
        self._local: Final = InnerClassRows()
        self._rows: Final = InnerClassRows()
        self._suppressed = False

    def read_local_rows(self, bands: list[Band]) -> None:
        """Take the next class's adjustments from the bands of attribute 23."""
        count, inner_class, local_flags, outer_class, name = bands
        local_rows = count.take()
        self._suppressed = local_rows == 0
        for _nth in range(local_rows):
            inner = inner_class.take()
            flags = local_flags.take()
            row = self._table.row_of(inner)
            if flags and inner:
                self._local.put(inner, outer_class.take(), name.take(), flags & ~EXPLICIT)
            elif row >= 0:
                self._local.copy(self._table.rows, row)
            else:
                raise inner_class.fault("names a class that is not in the table of inner classes")

    def select(self, this_class: i64, classes: IntList) -> InnerClassRows:
        table = self._table
        local = self._local
        rows = self._rows
        rows.truncate(0)
        if self._suppressed:
            self._suppressed = False
            local.truncate(0)
            return rows
        relevant = table.relevant(this_class, classes, 0, classes.size)
        for at in range(relevant.size):
            self._listed[relevant.at(at)] = 1
        appended = IntList()
        for at in range(local.count()):
            row = table.find(local, at)
            if row >= 0 and self._listed[row]:
                self._listed[row] = 0
            else:
                appended.put(at)
        for at in range(relevant.size):
            if self._listed[relevant.at(at)]:
                self._listed[relevant.at(at)] = 0
                rows.copy(table.rows, relevant.at(at))
        for at in range(appended.size):
            rows.copy(local, appended.at(at))
        local.truncate(0)
        return rows
