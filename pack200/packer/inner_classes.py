"""Makes one table of all the classes' InnerClasses rows (spec-notes/output.md, section 4)."""

from typing import Final, final

from mypy_extensions import i32, i64

from pack200.classfile.cursor import Cursor
from pack200.classfile.mutf8 import sort_key
from pack200.format import pools, predefined, predictions
from pack200.format.band import Band
from pack200.format.budget import OBJECT_COST, Allowance
from pack200.format.constants import Constants
from pack200.format.inner_classes import EXPLICIT, InnerClassRows, InnerClassTable
from pack200.format.segment import Segment
from pack200.ints import IntList, Ints, zeros
from pack200.packer import jdk, refusal
from pack200.packer.attributes import AttributeRecorder, Policy
from pack200.packer.checkpoint import Checkpoint
from pack200.packer.refusal import Refusal
from pack200.packer.source import ClassSource

# Marks on the rows that are relevant to a class: whether the class itself has them.
_MISSING: Final = 1
_PRESENT: Final = 2

_LONGEST_PREDICTED: Final = 1000  # a name is searched for each row that has it


@final
class InnerClassPacker:
    """Notes each class's rows, and the Class constants that will make rows relevant to it."""

    def __init__(self, constants: Constants, checkpoint: Checkpoint, policy: Policy) -> None:
        self.classes: Final = checkpoint.watch(IntList())
        self._constants: Final = constants
        self._allowance: Final = Allowance(policy.limits, "decoded_size")
        self._imitate_jdk: Final = policy.imitate_jdk
        self._unsure: Final[list[tuple[Band, int, int]]] = []  # a place in a band, and its constant
        self._rows: Final = InnerClassRows()
        self._class_ends: Final = checkpoint.watch(IntList())
        self._row_ends: Final = checkpoint.watch(IntList())
        checkpoint.watch(self._rows.cells)

    def end_class(self, source: ClassSource, attribute: Cursor | None) -> None:
        """Call last: the constants that only the rows use make no row relevant."""
        end = self.classes.size
        if attribute is not None:
            self._read_rows(source, attribute)
        self.classes.size = end
        self._class_ends.put(end)
        self._row_ends.put(self._rows.count())

    def row_count(self) -> i64:
        """Of all the classes together."""
        return self._rows.count()

    def finish(self, segment: Segment, recorder: AttributeRecorder) -> None:
        table = self._table(segment)
        marks = zeros(table.rows.count())
        class_start: i64 = 0
        row_start: i64 = 0
        for holder in range(self._class_ends.size):
            class_end = self._class_ends.at(holder)
            row_end = self._row_ends.at(holder)
            this_class = segment.classes.this.at(holder)
            relevant = table.relevant(this_class, self.classes, class_start, class_end)
            # Many small classes may each have to disown the rows of one large class.
            self._allowance.spend(OBJECT_COST * max(0, relevant.size - (row_end - row_start)))
            local = self._difference(table, relevant, row_start, row_end, marks)
            if local.count():
                if row_start == row_end:
                    local.truncate(0)  # a count of 0 suppresses the attribute
                self._send_local_rows(table, local, recorder, holder)
            class_start = class_end
            row_start = row_end

    def finish_names(self, members: list[IntList]) -> None:
        """The JDK loses the names in a predictable local row, unless the pools have them anyway."""
        if self._unsure:
            sent = {*members[pools.UTF8].trimmed(), *members[pools.CLASS].trimmed()}
            for band, place, constant in self._unsure:
                band.values[place] = constant if constant in sent else 0

    def _read_rows(self, source: ClassSource, cursor: Cursor) -> None:
        count = cursor.u2()
        if count == 0 and not self._imitate_jdk:
            raise Refusal(refusal.IRREGULAR, "its InnerClasses attribute is empty")
        for _nth in range(count):
            inner = source.constant(cursor.u2(), pools.CLASS)
            outer = source.optional(cursor.u2(), pools.CLASS)
            name = source.optional(cursor.u2(), pools.UTF8)
            self._rows.put(inner, outer, name, cursor.u2())
        cursor.finish("the InnerClasses attribute")

    def _table(self, segment: Segment) -> InnerClassTable:
        """Where classes disagree about a row, the first that is predictable wins.

        Failing that the first wins, or for the JDK the last.
        """
        rows = self._rows
        constants = self._constants
        chosen = zeros(constants.count())  # by class: its row plus one
        inner_classes = []
        for row in range(rows.count()):
            inner = rows.inner(row)
            rival = i64(chosen[inner]) - 1
            if rival < 0:
                inner_classes.append(inner)
            elif (
                rows.equal(row, rows, rival)
                or self._predictable(rows, rival)
                or not (self._imitate_jdk or self._predictable(rows, row))
            ):
                continue
            chosen[inner] = i32(row + 1)
        inner_classes.sort(key=lambda inner: sort_key(constants.class_name(inner)))
        table = InnerClassRows()
        bands = segment.inner_classes
        for inner in inner_classes:
            row = i64(chosen[inner]) - 1
            table.copy(rows, row)
            bands.this_class.put(inner)
            if self._predictable(rows, row):
                bands.flags.put(rows.flags(row))
            else:
                bands.flags.put(rows.flags(row) | EXPLICIT)
                bands.outer_class.put(rows.outer(row))
                bands.name.put(rows.name(row))
        segment.header.fields["ic_count"] = table.count()
        return InnerClassTable(table, constants.count())

    def _predictable(self, rows: InnerClassRows, row: i64) -> bool:
        constants = self._constants
        inner = constants.class_name(rows.inner(row))
        if len(inner) > _LONGEST_PREDICTED:
            return False
        outer = constants.class_name(rows.outer(row)) if rows.outer(row) else None
        name = constants.text(rows.name(row)) if rows.name(row) else None
        plain = (
            jdk.predicts_row(inner) if self._imitate_jdk else predictions.is_plainly_nested(inner)
        )
        return plain and predictions.outer_and_name(inner) == (outer, name)

    def _difference(
        self, table: InnerClassTable, relevant: IntList, start: i64, end: i64, marks: Ints
    ) -> InnerClassRows:
        """The local rows that turn the relevant rows into the class's own."""
        for at in range(relevant.size):
            marks[relevant.at(at)] = _MISSING
        added = InnerClassRows()
        for row in range(start, end):
            own = table.find(self._rows, row)
            if own >= 0 and marks[own] == _MISSING:
                marks[own] = _PRESENT
                continue
            if own >= 0 and marks[own] == _PRESENT:
                # The class repeats a relevant row. Sent once, the row would be removed instead.
                marks[own] = 0
                added.copy(self._rows, row)
                added.copy(self._rows, row)
            added.copy(self._rows, row)
        for at in range(relevant.size):
            if marks[relevant.at(at)] == _MISSING:
                added.copy(table.rows, relevant.at(at))
            marks[relevant.at(at)] = 0
        return added

    def _send_local_rows(
        self,
        table: InnerClassTable,
        local: InnerClassRows,
        recorder: AttributeRecorder,
        holder: i64,
    ) -> None:
        kind = recorder.predefined(predefined.INNER_CLASSES)
        recorder.set_bit(holder, kind)
        count, inner_class, flags, outer_class, name = kind.layout.bands
        count.put(local.count())
        for row in range(local.count()):
            inner_class.put(local.inner(row))
            if table.find(local, row) >= 0:
                flags.put(0)
                continue
            flags.put(local.flags(row) or EXPLICIT)
            unsure = self._imitate_jdk and self._predictable(local, row)
            for band, constant in [(outer_class, local.outer(row)), (name, local.name(row))]:
                if unsure:
                    self._unsure.append((band, band.size, constant))
                band.put(0 if unsure else constant)
