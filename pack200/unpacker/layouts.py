"""Runs a layout to rebuild an attribute's body (spec-notes/attributes.md, section 2)."""

from typing import Final, final

from mypy_extensions import i64

from pack200.format import layout, pools
from pack200.format.band import NULL_IS_ZERO, Band
from pack200.format.budget import CALL_COST, SHALLOW, Budget
from pack200.format.constants import Constants
from pack200.format.layout import Body, Element
from pack200.format.pools import Pools
from pack200.format.renumbering import Renumbering
from pack200.ints import wrap32
from pack200.unpacker.class_writer import ClassWriter


@final
class LayoutBuilder:
    def __init__(
        self,
        constants: Constants,
        numbering: Pools,
        renumbering: Renumbering,
        writer: ClassWriter,
        budget: Budget,
    ) -> None:
        self._constants: Final = constants
        self._numbering: Final = numbering
        self._renumbering: Final = renumbering
        self._writer: Final = writer
        self._budget: Final = budget
        self._max_depth: Final = layout.max_depth(budget.limits)

    def write(self, body: Body, field: i64, times: i64, depth: i64) -> None:
        """`field` is the Descr of the field that has the attribute, or 0."""
        if depth > SHALLOW:  # which no limit forbids
            if depth > self._max_depth:
                raise self._budget.limits.exceeded("nesting")
            self._budget.decoded.spend(CALL_COST)  # calls take no values, and may form long chains
        writer = self._writer
        position: i64 = 0  # the last code offset, renumbered
        for _nth in range(times):
            for element in body.elements:
                kind = element.kind
                if kind == layout.CALL:
                    self.write(element.bodies[0], field, 1, depth + 1)
                    continue
                value = element.band.take()
                if kind == layout.INTEGER:
                    self._number(element, value)
                elif kind == layout.REFERENCE:
                    if element.band.pool == pools.FIELD_VALUE:
                        value = self._field_value(element.band, field, value)
                    writer.sized_reference(value, element.size)
                elif kind == layout.REPEAT:
                    writer.number(value, element.size)
                    self.write(element.bodies[0], field, value, depth + 1)
                elif kind == layout.UNION:
                    self._number(element, value)
                    case = element.bodies[element.case(value)]
                    if len(case.elements):
                        self.write(case, field, 1, depth + 1)
                elif kind == layout.SPAN:
                    start = self._renumbering.offset(position)
                    self._number(
                        element, self._renumbering.offset(wrap32(position + value)) - start
                    )
                elif kind == layout.SCOPE:
                    end = self._renumbering.offset(self._renumbering.scope_end(position, value))
                    writer.number(end - self._renumbering.offset(position), element.size)
                else:
                    position = value if kind == layout.POSITION else wrap32(position + value)
                    writer.number(self._renumbering.offset(position), element.size)

    def _number(self, element: Element, value: i64) -> None:
        if element.signed:
            self._writer.signed(value, element.size)
        else:
            self._writer.number(value, element.size)

    def _field_value(self, band: Band, field: i64, value: i64) -> i64:
        index = value - 1 if band.null == NULL_IS_ZERO else value
        if index == -1:
            return 0
        pool = pools.field_value_pool(self._constants.descriptor(field)) if field else -1
        if pool < 0:
            raise band.fault("gives a constant value to what can have none")
        ids = self._numbering.ids(pool)
        if not 0 <= index < len(ids):
            raise pools.outside(band, index, pool, len(ids))
        return i64(ids[index])
