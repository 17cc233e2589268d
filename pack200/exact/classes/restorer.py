"""Finishes each draft of a segment as its original class file."""

from typing import Final, final

from librt.strings import BytesWriter, write_i32_be, write_u16_be
from mypy_extensions import i32, i64, u16

from pack200.errors import ClassFormatError
from pack200.exact.classes import outline as roles
from pack200.exact.classes.graph import define
from pack200.exact.classes.model import Model
from pack200.exact.classes.nesting import ROW_SIZE, ROWS_START
from pack200.exact.classes.record import Answers, Record, damaged
from pack200.exact.classes.walks import STYLES
from pack200.format import pools
from pack200.format.budget import Budget
from pack200.format.constants import Constants, first_is_reference, second_is_reference
from pack200.format.draft import Draft, Misfit, slots, write_constant, write_text
from pack200.ints import IntList


@final
class ClassRestorer:
    """Adds the record's own to the `constants`, so make the segment's `ClassBuilder` first."""

    def __init__(self, record: bytes, constants: Constants, budget: Budget) -> None:
        parsed = Record()
        parsed.read(record)
        model = Model(constants, budget)
        define(constants, parsed)
        self.record: Final = parsed
        self.model: Final = model
        self._answers: Final = Answers(parsed)
        self._output: Final = budget.output
        self._indexes: Final = IntList()  # by node
        self._file: Final = BytesWriter()

    def restore(self, draft: Draft) -> bytes:
        """To be called for each of the segment's classes, in order."""
        model = self.model
        whole = self.record.next_class()
        if whole is not None:
            model.forget()
            self._output.spend(max(len(draft.body), len(whole)))
            return whole
        style = self.record.styles.read()
        if style > len(STYLES):
            raise damaged("names a style that there is not")
        if style:
            model.style = style - 1
        try:
            model.gather(draft, self._answers)
            most = self._text_size() + len(draft.body)
            self._output.spend(most)
            model.order(draft, model.style, self._answers)
            self._write_pool(draft)
            self._write_body(draft)
        except (Misfit, ClassFormatError) as error:
            raise damaged(f"does not fit a class: {error}") from None
        self._output.spend(len(self._file) - most)
        return self._file.getvalue()

    def _text_size(self) -> i64:
        graph = self.model.graph
        size: i64 = 0
        for node in range(1, graph.count()):
            if graph.pools.at(node) == pools.UTF8:
                size += len(graph.text(node))
        return size

    def _write_pool(self, draft: Draft) -> None:
        graph = self.model.graph
        order = self.model.numbering.order
        if graph.bootstrap_methods.size > 0xFFFF:
            raise Misfit("it has too many bootstrap methods")
        self._indexes.reserve(graph.count())
        indexes = self._indexes.values
        for row in range(graph.bootstrap_methods.size):
            indexes[graph.bootstrap_methods.at(row)] = i32(row)
        index: i64 = 1
        for at in range(order.size):
            indexes[order.at(at)] = i32(index)
            index += slots(graph.pools.at(order.at(at)))
        draft.start_file(self._file, index)
        for at in range(order.size):
            node = order.at(at)
            pool = graph.pools.at(node)
            if pool == pools.UTF8:
                write_text(self._file, graph.text(node))
                continue
            first = graph.constants.first(graph.ids.at(node))
            second = graph.constants.second(graph.ids.at(node))
            if first_is_reference(pool):
                first = i64(indexes[graph.part(node, 0)])
            if second_is_reference(pool):
                second = i64(indexes[graph.links.at(graph.end_link(node) - 1)])
            write_constant(self._file, pool, first, second)

    def _write_body(self, draft: Draft) -> None:
        outline = self.model.outline
        draft.fill(self._indexes.values, self.model.graph.links.values)
        body = draft.body.getvalue()
        file = self._file
        start: i64 = 0  # pieces that follow each other are copied at once
        end: i64 = 0
        for at in range(outline.order.size):
            piece = outline.order.at(at)
            if draft.start(piece) != end:
                file.write(body[start:end])
                start = draft.start(piece)
            end = draft.start(piece + 1)
            role = outline.roles.at(piece)
            if role == roles.INNER_CLASSES:
                rows = draft.start(piece) + ROWS_START
                file.write(body[start:rows])
                self._write_rows(body, rows)
                start = end
            elif role == roles.BOOTSTRAP_METHODS:
                file.write(body[start : draft.start(piece) + 2])
                self._write_bootstrap_methods()
                start = end
        file.write(body[start:end])

    def _write_rows(self, body: bytes, start: i64) -> None:
        order = self.model.nesting.order
        for at in range(order.size):
            row = start + ROW_SIZE * order.at(at)
            self._file.write(body[row : row + ROW_SIZE])

    def _write_bootstrap_methods(self) -> None:
        graph = self.model.graph
        rows = graph.bootstrap_methods
        table = BytesWriter()
        write_u16_be(table, u16(rows.size))
        for row in range(rows.size):
            start = graph.first_link(rows.at(row))
            end = graph.end_link(rows.at(row))
            write_u16_be(table, u16(self._indexes.at(graph.links.at(start))))
            write_u16_be(table, u16(end - start - 1 & 0xFFFF))
            for link in range(start + 1, end):
                write_u16_be(table, u16(self._indexes.at(graph.links.at(link))))
        write_i32_be(self._file, i32(len(table)))
        self._file.write(table.getvalue())
