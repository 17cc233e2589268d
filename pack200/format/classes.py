"""The bands of classes, fields, methods and code headers (spec-notes/segment.md, section 5)."""

from typing import Final, final

from mypy_extensions import i64

from pack200.coding.bhsd import BCI5, BRANCH5, BYTE1, DELTA5, MDELTA5, UNSIGNED5
from pack200.format import attributes, pools
from pack200.format.attributes import AttributeBands, DefinitionBands
from pack200.format.band import NULL_IS_ZERO, Wire
from pack200.format.budget import Budget
from pack200.format.constants import Constants
from pack200.format.header import HAVE_ALL_CODE_FLAGS, Header
from pack200.format.predefined import CLASS, CODE, FIELD, METHOD

LONG_HEADER: Final = 0


def code_header(max_stack: i64, extra_locals: i64, handlers: i64) -> i64:
    """The one byte that sends all three numbers, or LONG_HEADER if there is none."""
    base = _header_base(handlers)
    if handlers > 2 or max_stack >= base or not 0 <= extra_locals < base:
        return LONG_HEADER
    header = _first_header(handlers) + max_stack + base * extra_locals
    return header if header <= 255 else LONG_HEADER


def split_code_header(header: i64) -> tuple[i64, i64, i64]:
    """The inverse of `code_header`."""
    handlers = _handlers(header)
    rest = header - _first_header(handlers)
    base = _header_base(handlers)
    return rest % base, rest // base, handlers


def _handlers(header: i64) -> i64:
    return i64(header >= _first_header(1)) + i64(header >= _first_header(2))


def _first_header(handlers: i64) -> i64:
    return 1 if handlers == 0 else 145 if handlers == 1 else 209


def _header_base(handlers: i64) -> i64:
    return 12 if handlers == 0 else 8 if handlers == 1 else 7


@final
class CodeBands:
    def __init__(self, wire: Wire, count: i64) -> None:
        self.headers: Final = wire.band("code_headers", BYTE1, count)
        long = self.headers.count(LONG_HEADER)
        self.max_stack: Final = wire.band("code_max_stack", UNSIGNED5, long)
        self.max_na_locals: Final = wire.band("code_max_na_locals", UNSIGNED5, long)
        self.handler_count: Final = wire.band("code_handler_count", UNSIGNED5, long)
        handlers = self.handler_count.total()
        for at in range(count):
            handlers += _handlers(self.headers.at(at))
        self.handler_start: Final = wire.band("code_handler_start_P", BCI5, handlers)
        self.handler_end: Final = wire.band("code_handler_end_PO", BRANCH5, handlers)
        self.handler_catch: Final = wire.band("code_handler_catch_PO", BRANCH5, handlers)
        self.handler_class: Final = wire.band(
            "code_handler_class_RCN", UNSIGNED5, handlers, pools.CLASS, NULL_IS_ZERO
        )


@final
class ClassBands:
    def __init__(
        self,
        wire: Wire,
        header: Header,
        definitions: DefinitionBands,
        constants: Constants,
        budget: Budget,
    ) -> None:
        def attribute_bands(context: i64, holders: i64) -> AttributeBands:
            return AttributeBands(wire, header, context, holders, definitions, constants, budget)

        count: i64 = header.fields["class_count"]
        self.this: Final = wire.band("class_this", DELTA5, count, pools.CLASS)
        self.super: Final = wire.band("class_super", DELTA5, count, pools.CLASS)
        self.interface_count: Final = wire.band("class_interface_count", DELTA5, count)
        interfaces = self.interface_count.total()
        self.interface: Final = wire.band("class_interface", DELTA5, interfaces, pools.CLASS)
        self.field_count: Final = wire.band("class_field_count", DELTA5, count)
        self.method_count: Final = wire.band("class_method_count", DELTA5, count)

        fields = self.field_count.total()
        self.field_descr: Final = wire.band("field_descr", DELTA5, fields, pools.DESCR)
        self.field_attributes: Final = attribute_bands(FIELD, fields)

        methods = self.method_count.total()
        self.method_descr: Final = wire.band("method_descr", MDELTA5, methods, pools.DESCR)
        self.method_attributes: Final = attribute_bands(METHOD, methods)

        self.class_attributes: Final = attribute_bands(CLASS, count)

        codes = self.method_attributes.occurrences(attributes.CODE)
        self.code: Final = CodeBands(wire, codes)
        flagged = codes if header.has(HAVE_ALL_CODE_FLAGS) else self.code.max_stack.size
        self.code_attributes: Final = attribute_bands(CODE, flagged)

    def contexts(self) -> list[AttributeBands]:
        """The attribute bands, by context number."""
        return [
            self.class_attributes,
            self.field_attributes,
            self.method_attributes,
            self.code_attributes,
        ]
