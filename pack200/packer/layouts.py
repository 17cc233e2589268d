"""Runs a layout over an attribute's body, to fill its bands (attributes.md, section 2)."""

from typing import Final, final

from mypy_extensions import i64

from pack200.classfile.cursor import Cursor
from pack200.classfile.mutf8 import display
from pack200.errors import ClassFormatError, printable
from pack200.format import layout, pools, predefined
from pack200.format.attributes import AttributeKind
from pack200.format.band import NULL_IS_ZERO
from pack200.format.budget import SHALLOW
from pack200.format.constants import Constants
from pack200.format.layout import Body, Element
from pack200.format.renumbering import Renumbering
from pack200.ints import wrap32
from pack200.limits import Limits
from pack200.packer import known_attributes as known
from pack200.packer import refusal
from pack200.packer.refusal import Refusal
from pack200.packer.source import ClassSource


@final
class LayoutPacker:
    """A V element stores nothing. As a count it means "to the attribute's end", and otherwise 0."""

    def __init__(self, constants: Constants, renumbering: Renumbering, limits: Limits) -> None:
        self._constants: Final = constants
        self._renumbering: Final = renumbering
        self._max_depth: Final = layout.max_depth(limits)
        self.deep_calls: i64 = 0
        # These describe the attribute being packed.
        self._context: i64 = predefined.CLASS
        self._member: i64 = 0
        self._in_record = False
        self._exhaustive = False

    def pack(
        self, source: ClassSource, kind: AttributeKind, cursor: Cursor, context: i64, member: i64
    ) -> None:
        """`member` is the Descr of the field or method that has the attribute, if any."""
        self._context = context
        self._member = member
        self._in_record = kind.defined and kind.layout.text == known.RECORD_LAYOUT
        self._exhaustive = not kind.defined or kind.layout.text in known.EXHAUSTIVE
        if kind.defined and kind.layout.text == known.INLINE_INFO_LAYOUT:
            known.check_inline_info(cursor.data[cursor.pos : cursor.end])
        try:
            self._run(source, cursor, kind.body, 1, 0)
            cursor.finish("the attribute")
        except ClassFormatError as error:
            # The JVM ignores most attributes, so tools that rewrite classes leave some broken.
            name = printable(display(kind.name))
            raise Refusal(refusal.IRREGULAR, f"{name} does not fit its layout: {error}") from None

    def _run(self, source: ClassSource, cursor: Cursor, body: Body, times: i64, depth: i64) -> None:
        if depth > SHALLOW:
            if depth > self._max_depth:
                raise Refusal(refusal.IRREGULAR, "an attribute is nested past the limit")
            self.deep_calls += 1
        offset: i64 = 0  # the last code offset
        position: i64 = 0  # the same, renumbered
        for _nth in range(times):
            for element in body.elements:
                kind = element.kind
                if kind == layout.CALL:
                    if element.backward:
                        element.bodies[0].backward_calls.put(1)
                    self._run(source, cursor, element.bodies[0], 1, depth + 1)
                    continue
                value = _read(cursor, element.size)
                if kind == layout.INTEGER:
                    element.band.put(value)
                elif kind == layout.REFERENCE:
                    element.band.put(self._reference(source, element, value))
                elif kind == layout.REPEAT:
                    self._repeat(source, cursor, element, value, depth + 1)
                elif kind == layout.UNION:
                    self._union(source, cursor, element, value, depth + 1)
                elif self._context != predefined.CODE:
                    raise Refusal(refusal.IRREGULAR, "an attribute outside Code holds code offsets")
                elif kind == layout.SPAN:
                    end = self._renumbering.number(wrap32(offset + value))
                    element.band.put(wrap32(end - position))
                elif kind == layout.SCOPE:
                    end = self._renumbering.number(offset + value)
                    element.band.put(self._renumbering.scope(position, end))
                else:
                    if kind == layout.POSITION:
                        position = 0
                    previous = position
                    offset = value
                    position = self._renumbering.number(value)
                    element.band.put(wrap32(position - previous))

    def _reference(self, source: ClassSource, element: Element, index: i64) -> i64:
        pool = element.band.pool
        if pool == pools.BOOTSTRAP_METHOD:
            return source.bootstrap_method(index & 0xFFFF_FFFF)
        if index == 0 and element.band.null == NULL_IS_ZERO:
            return 0
        if pool == pools.FIELD_VALUE:
            pool = source.pool_of(index)
            field_type = (
                self._constants.descriptor(self._member)
                if self._context == predefined.FIELD
                else b""
            )
            if pool != pools.field_value_pool(field_type):
                raise Refusal(refusal.IRREGULAR, "a constant value is not of its field's type")
        return source.constant(index, pool)

    def _repeat(
        self, source: ClassSource, cursor: Cursor, element: Element, count: i64, depth: i64
    ) -> None:
        if not 0 <= count <= cursor.end - cursor.pos:
            raise ClassFormatError(f"the count {count} is too large")
        band = element.band
        slot = band.size
        band.put(count)  # before the body, which may come back to this element
        self._run(source, cursor, element.bodies[0], count, depth)
        start: i64 = -1
        while element.size == 0 and start < cursor.pos < cursor.end:
            start = cursor.pos
            band.values[slot] += 1
            self._run(source, cursor, element.bodies[0], 1, depth)

    def _union(
        self, source: ClassSource, cursor: Cursor, element: Element, tag: i64, depth: i64
    ) -> None:
        if element.size == 0 and self._in_record:
            self._component_attribute(source, cursor, element, depth)
            return
        case = element.case(tag)
        if self._exhaustive and case == len(element.bodies) - 1:
            raise ClassFormatError(f"the tag {tag} is unknown")
        element.band.put(tag)
        self._run(source, cursor, element.bodies[case], 1, depth)

    def _component_attribute(
        self, source: ClassSource, cursor: Cursor, element: Element, depth: i64
    ) -> None:
        """The tag comes from the name, which has just been sent together with the length."""
        head = Cursor(cursor.data, cursor.pos - 6, cursor.pos)
        name = source.pool.utf8(head.u2())
        end = cursor.pos + head.u4()
        tag: i64 = known.COMPONENT_TAGS.get(name, known.EMPTY_COMPONENT_TAG)
        element.band.put(tag)
        self._run(source, cursor, element.bodies[element.case(tag)], 1, depth)
        if cursor.pos != end:
            raise Refusal(refusal.UNKNOWN_ATTRIBUTE, f"{printable(display(name))} in a Record")


def _read(cursor: Cursor, size: i64) -> i64:
    if size == 2:
        return cursor.u2()
    if size == 1:
        return cursor.u1()
    if size == 4:
        return wrap32(cursor.u4())
    return 0
