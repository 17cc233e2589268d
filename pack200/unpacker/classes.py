"""Rebuilds a segment's class files, one after another (spec-notes/output.md, sections 1 to 3)."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from pack200.classfile.mutf8 import display
from pack200.classfile.reader import ACC_STATIC
from pack200.errors import ArchiveError, ClassFormatError, printable
from pack200.format import attributes, predefined, predictions
from pack200.format import draft as pieces
from pack200.format.attributes import ACCESS_BITS, AttributeBands, AttributeKind
from pack200.format.band import Band
from pack200.format.budget import ROW_COST, Budget
from pack200.format.classes import LONG_HEADER, split_code_header
from pack200.format.draft import Draft, Misfit
from pack200.format.header import HAVE_ALL_CODE_FLAGS
from pack200.format.segment import Segment
from pack200.ints import lowest_bit, wrap32
from pack200.unpacker.class_writer import ClassWriter
from pack200.unpacker.code import CodeBuilder
from pack200.unpacker.constants import ConstantReader
from pack200.unpacker.inner_classes import PredictedRows, RowSelector
from pack200.unpacker.layouts import LayoutBuilder
from pack200.unpacker.mentions import Mentions
from pack200.unpacker.stock import StockFinisher

_BOOTSTRAP_METHODS: Final = b"BootstrapMethods"
_INNER_CLASSES: Final = b"InnerClasses"


@final
class ClassBuilder:
    def __init__(self, segment: Segment, reader: ConstantReader, budget: Budget) -> None:
        constants = segment.constants
        kinds = [kind for bands in segment.classes.contexts() for kind in bands.kinds]
        standard = [kind for kind in kinds if not kind.defined]
        predicted = PredictedRows(segment.inner_classes, constants, budget)
        source_files = _predict_source_files(segment, budget)
        names = [kind.name for kind in standard] + [_BOOTSTRAP_METHODS, _INNER_CLASSES]
        reader.make_up(names + predicted.names() + source_files, predicted.outer_classes())
        for kind in standard:
            kind.name_id = reader.text_id(kind.name)

        writer = ClassWriter()
        table = predicted.table(reader)
        code = CodeBuilder(segment.bytecode, constants, reader.numbering, writer)
        self._header: Final = segment.header
        self._bands: Final = segment.classes
        self._constants: Final = constants
        self._reader: Final = reader
        self._source_files: Final = vec[i32]([i32(reader.text_id(name)) for name in source_files])
        self._writer: Final = writer
        self._code: Final = code
        self._layouts: Final = LayoutBuilder(
            constants, reader.numbering, code.renumbering, writer, budget
        )
        self._inner_classes: Final = RowSelector(table)
        self._mentions: Final = Mentions(constants, table)
        self._stock: Final = StockFinisher(constants, budget.output)
        self._decoded: Final = budget.decoded
        self._this_class: i64 = 0
        self._super_class: i64 = 0

    def remaining(self) -> i64:
        return self._bands.this.size - self._bands.this.taken

    def next_name(self) -> bytes:
        return self._constants.class_name(self._bands.this.at(self._bands.this.taken))

    def build(self) -> bytes:
        """The next class file, as unpack200 gives it."""
        self.draft()
        return self.stock()

    def draft(self) -> Draft:
        """The next class, unfinished. It is valid until the next call."""
        try:
            self._class()
        except (Misfit, ClassFormatError) as error:
            raise self._cannot_rebuild(error) from None
        return self._writer.draft

    def stock(self) -> bytes:
        """The last draft, finished as unpack200 does. The draft can still be used."""
        try:
            return self._stock.finish(self._writer.draft, self._mentions.bootstrap_methods)
        except Misfit as error:
            raise self._cannot_rebuild(error) from None

    def _cannot_rebuild(self, error: Exception) -> ArchiveError:
        shown = display(self._constants.class_name(self._this_class)[:200])
        return ArchiveError(
            f"damaged archive: cannot rebuild class {printable(shown)}: {error}",
            entry=shown + ".class",
        )

    def _class(self) -> None:
        bands = self._bands
        writer = self._writer
        writer.draft.clear()
        writer.draft.minor = self._header.fields["default_class_minver"]
        writer.draft.major = self._header.fields["default_class_majver"]
        self._this_class = bands.this.take()
        super_class = bands.super.take()
        self._super_class = i64(0) if super_class == self._this_class else super_class
        flags = _take_flags(bands.class_attributes)
        writer.draft.start_piece(pieces.HEAD)
        writer.u2(_access(bands.class_attributes, flags))
        writer.reference(self._this_class)
        writer.reference(self._super_class)
        for _nth in range(self._count(bands.interface_count)):
            writer.reference(bands.interface.take())
        for _nth in range(self._count(bands.field_count)):
            self._member(pieces.FIELD, bands.field_descr.take(), bands.field_attributes)
        writer.draft.start_piece(pieces.METHOD_COUNT)
        for _nth in range(self._count(bands.method_count)):
            self._member(pieces.METHOD, bands.method_descr.take(), bands.method_attributes)
        writer.draft.start_piece(pieces.CLASS)
        count_at = writer.size()
        count = self._attributes(bands.class_attributes, flags, 0)
        self._mentions.find(writer.draft)
        count += self._bootstrap_methods()
        count += self._inner_class_rows()
        writer.set_u2(count_at, count)
        writer.draft.start_piece(pieces.END)

    def _count(self, band: Band) -> i64:
        count = band.take()
        self._writer.u2(count)
        return count

    def _member(self, piece: i64, descr: i64, bands: AttributeBands) -> None:
        flags = _take_flags(bands)
        self._writer.draft.start_piece(piece)
        self._writer.u2(_access(bands, flags))
        self._writer.reference(self._constants.first(descr))
        self._writer.reference(self._constants.second(descr))
        self._attributes(bands, flags, descr)

    def _attributes(self, bands: AttributeBands, flags: i64, descr: i64) -> i64:
        """Write the count and the attributes that the flag word announces. Returns the count.

        `descr` is that of the field or method that has them, or 0.
        """
        count_at = self._writer.size()
        self._writer.u2(0)
        count: i64 = 0
        bits = flags & bands.attribute_bits
        while bits:
            count += self._attribute(bands.by_index[lowest_bit(bits)], bands, flags, descr)
            bits &= bits - 1
        if flags & bands.overflow_bit:
            for _nth in range(bands.attr_count.take()):
                kind = bands.by_index[bands.attr_indexes.take()]
                count += self._attribute(kind, bands, flags, descr)
        self._writer.set_u2(count_at, count)
        return count

    def _attribute(
        self, kind: AttributeKind | None, bands: AttributeBands, flags: i64, descr: i64
    ) -> i64:
        """Returns how many attributes were written: some indexes stand for none."""
        if kind is None:
            return 0
        if kind.role == attributes.CLASS_VERSION:
            self._writer.draft.minor = kind.layout.bands[0].take()
            self._writer.draft.major = kind.layout.bands[1].take()
            return 0
        if kind.role == attributes.INNER_CLASSES:
            self._inner_classes.read_local_rows(kind.layout.bands)
            return 0
        piece: i64 = pieces.ATTRIBUTE
        if kind.role == attributes.CODE:
            piece = pieces.CODE
        elif bands.context == predefined.CODE:
            piece = pieces.CODE_ATTRIBUTE
        start = self._writer.start_attribute(piece, kind.name_id)
        if kind.role == attributes.CODE:
            self._code_attribute(descr, _access(bands, flags) & ACC_STATIC != 0)
        elif kind.role == attributes.SOURCE_FILE:
            self._writer.reference(kind.layout.bands[0].take() or self._predicted_source_file())
        else:
            field = descr if bands.context == predefined.FIELD else i64(0)
            self._layouts.write(kind.body, field, 1, 0)
        self._writer.end_attribute(start)
        return 1

    def _predicted_source_file(self) -> i64:
        return i64(self._source_files[self._bands.this.taken - 1])

    def _code_attribute(self, descr: i64, is_static: bool) -> None:
        bands = self._bands.code
        writer = self._writer
        header = bands.headers.take()
        if header == LONG_HEADER:
            max_stack = bands.max_stack.take()
            extra_locals = bands.max_na_locals.take()
            handlers = bands.handler_count.take()
        else:
            max_stack, extra_locals, handlers = split_code_header(header)
        arguments = self._constants.argument_slots(descr) + i64(not is_static)
        writer.u2(max_stack)
        writer.u2(arguments + extra_locals)
        self._code.write(self._this_class, self._super_class)
        writer.u2(handlers)
        renumbering = self._code.renumbering
        for _nth in range(handlers):
            start = bands.handler_start.take()
            end = wrap32(start + bands.handler_end.take())
            writer.u2(renumbering.offset(start))
            writer.u2(renumbering.offset(end))
            writer.u2(renumbering.offset(wrap32(end + bands.handler_catch.take())))
            writer.reference(bands.handler_class.take())
        flagged = header == LONG_HEADER or self._header.has(HAVE_ALL_CODE_FLAGS)
        context = self._bands.code_attributes
        self._attributes(context, _take_flags(context) if flagged else i64(0), 0)

    def _bootstrap_methods(self) -> i64:
        writer = self._writer
        constants = self._constants
        rows = self._mentions.bootstrap_methods
        if rows.size == 0:
            return 0
        start = writer.start_attribute(
            pieces.BOOTSTRAP_METHODS, self._reader.text_id(_BOOTSTRAP_METHODS)
        )
        writer.u2(rows.size)
        for row in range(rows.size):
            method = rows.at(row)
            writer.reference(constants.first(method))
            writer.u2(constants.part_count(method))
            for at in range(constants.part_count(method)):
                writer.reference(constants.part(method, at))
        writer.end_attribute(start)
        return 1

    def _inner_class_rows(self) -> i64:
        writer = self._writer
        rows = self._inner_classes.select(self._this_class, self._mentions.nested_classes)
        if rows.count() == 0:
            return 0
        self._decoded.spend(ROW_COST * rows.count())
        start = writer.start_attribute(pieces.INNER_CLASSES, self._reader.text_id(_INNER_CLASSES))
        writer.u2(rows.count())
        for row in range(rows.count()):
            writer.reference(rows.inner(row))
            writer.reference(rows.outer(row))
            writer.reference(rows.name(row))
            writer.u2(rows.flags(row))
        writer.end_attribute(start)
        return 1


def _take_flags(bands: AttributeBands) -> i64:
    bands.flags_lo.take()
    return bands.flags(bands.flags_lo.taken - 1)


def _access(bands: AttributeBands, flags: i64) -> i64:
    return flags & ACCESS_BITS & ~bands.attribute_bits


def _predict_source_files(segment: Segment, budget: Budget) -> list[bytes]:
    """One for each class, if any class may need it."""
    classes = segment.classes
    names = []
    if classes.class_attributes.occurrences(attributes.SOURCE_FILE):
        for at in range(classes.this.size):
            name = segment.constants.class_name(classes.this.at(at))
            budget.spend_text(len(name))
            names.append(predictions.source_file(name))
    return names
