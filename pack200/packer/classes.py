"""Sends class files to a segment's bands, one after another (spec-notes/segment.md, section 5)."""

from collections import Counter
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pack200.classfile.cursor import Cursor
from pack200.classfile.reader import ACC_MODULE, ACC_STATIC, Attribute, ClassFile, Code, Member
from pack200.errors import ClassFormatError
from pack200.format import attributes, pools, predefined, predictions
from pack200.format.attributes import AttributeKind
from pack200.format.band import Band
from pack200.format.budget import CALL_COST, ROW_COST, VALUE_COST
from pack200.format.classes import LONG_HEADER, code_header
from pack200.format.header import HAVE_ALL_CODE_FLAGS, VERSION_NAMES
from pack200.format.segment import Segment
from pack200.ints import IntList
from pack200.packer import jdk, refusal
from pack200.packer.attributes import AttributeRecorder, Policy
from pack200.packer.checkpoint import Checkpoint
from pack200.packer.code import CodePacker
from pack200.packer.constants import Interner
from pack200.packer.inner_classes import InnerClassPacker
from pack200.packer.layouts import LayoutPacker
from pack200.packer.refusal import Refusal
from pack200.packer.source import ClassSource

_FIRST_MODULAR_VERSION: Final = 53


@final
class ClassPacker:
    def __init__(
        self,
        segment: Segment,
        bands: list[Band],
        interner: Interner,
        policy: Policy,
        max_version: i64,
    ) -> None:
        checkpoint = Checkpoint()
        for band in bands:
            checkpoint.watch(band)
        code = CodePacker(segment.bytecode, segment.constants)
        self.recorders: Final = vec[AttributeRecorder](
            [
                AttributeRecorder(context, interner, policy, checkpoint)
                for context in segment.classes.contexts()
            ]
        )
        self._segment: Final = segment
        self._bands: Final = segment.classes
        self._constants: Final = segment.constants
        self._interner: Final = interner
        self._max_version: Final = max_version
        self._imitate_jdk: Final = policy.imitate_jdk
        self._checkpoint: Final = checkpoint
        self._code: Final = code
        self._layouts: Final = LayoutPacker(segment.constants, code.renumbering, policy.limits)
        self._inner_classes: Final = InnerClassPacker(segment.constants, checkpoint, policy)
        self._versions: Final = IntList()  # of each class file: minor, major, ...
        self._inner_class_rows: Cursor | None = None
        self._has_source_file = False
        self._bootstrap_arguments: i64 = 0

    def add(self, data: bytes, breaks_signature: bool) -> bytes:
        """Returns the class's name. If it raises `Refusal`, nothing of the class has been sent."""
        self._checkpoint.save()
        self._inner_class_rows = None
        self._has_source_file = False
        try:
            source = self._class(ClassFile(data))
            if breaks_signature:  # last, so that signing is blamed only if nothing else is
                raise Refusal(refusal.SIGNED, "packing would change its signed bytes")
        except (Refusal, ClassFormatError) as error:
            self._checkpoint.restore()
            raise (
                error if isinstance(error, Refusal) else Refusal(refusal.MALFORMED, str(error))
            ) from None
        self._bootstrap_arguments += source.bootstrap_arguments
        header = self._segment.header
        header.version = max(header.version, source.version)
        self._versions.put(source.file.minor)
        self._versions.put(source.file.major)
        return self._constants.class_name(source.this_class)

    def finish(self) -> None:
        """Send what depends on all the classes."""
        segment = self._segment
        segment.header.fields["class_count"] = self._bands.this.size
        segment.header.options |= HAVE_ALL_CODE_FLAGS
        self._send_versions()
        self._inner_classes.finish(segment, self.recorders[predefined.CLASS])
        for recorder in self.recorders:
            recorder.finish(segment.definitions, segment.header.version)

    def unsent_cost(self) -> int:
        """What the classes count for in `decoded_size`, beyond their bytes and their bands."""
        calls, rows = self._layouts.deep_calls, self._inner_classes.row_count()
        return CALL_COST * calls + ROW_COST * rows + VALUE_COST * self._bootstrap_arguments

    def finish_names(self, members: list[IntList]) -> None:
        self._inner_classes.finish_names(members)

    def _class(self, file: ClassFile) -> ClassSource:
        if file.flags & ACC_MODULE and file.major >= _FIRST_MODULAR_VERSION:
            raise Refusal(refusal.MODULE_INFO, "the format cannot send CONSTANT_Module")
        bands = self._bands
        source = ClassSource(file, self._interner, self._inner_classes.classes, self._imitate_jdk)
        source.this_class = source.constant(file.this_index, pools.CLASS)
        source.super_class = source.optional(file.super_index, pools.CLASS)
        if source.super_class == source.this_class:
            raise ClassFormatError("the class is its own superclass")
        bands.this.put(source.this_class)
        bands.super.put(source.super_class or source.this_class)
        bands.interface_count.put(len(file.interface_indexes))
        for index in file.interface_indexes:
            bands.interface.put(source.constant(i64(index), pools.CLASS))
        bands.field_count.put(len(file.fields))
        bands.method_count.put(len(file.methods))
        for field in file.fields:
            self._member(source, field, bands.field_descr, predefined.FIELD)
        for method in file.methods:
            self._member(source, method, bands.method_descr, predefined.METHOD)
        self._attributes(source, file.attributes, predefined.CLASS, file.flags, 0)
        self._inner_classes.end_class(source, self._inner_class_rows)
        if source.version > self._max_version:
            raise Refusal(refusal.ARCHIVE_VERSION, f"it needs {VERSION_NAMES[source.version]}")
        return source

    def _member(self, source: ClassSource, member: Member, band: Band, context: i64) -> None:
        descr = source.descr(member.name_index, member.descriptor_index)
        band.put(descr)
        self._attributes(source, member.attributes, context, member.flags, descr)

    def _attributes(
        self, source: ClassSource, found: vec[Attribute], context: i64, flags: i64, descr: i64
    ) -> None:
        """`descr` is that of the field or method that has them, or 0."""
        recorder = self.recorders[context]
        for attribute in found:
            name = source.constant(attribute.name_index, pools.UTF8)
            kind = recorder.use(source, name, attribute.start == attribute.end)
            if kind is not None:
                self._attribute(source, kind, source.file.body(attribute), context, flags, descr)
        recorder.end_holder(flags)

    def _attribute(
        self,
        source: ClassSource,
        kind: AttributeKind,
        body: Cursor,
        context: i64,
        flags: i64,
        descr: i64,
    ) -> None:
        if kind.role == attributes.CODE:
            self._code_attribute(source, Code(body), flags, descr)
        elif kind.role == attributes.SOURCE_FILE:
            self._source_file(source, kind, body)
        elif kind.role == attributes.INNER_CLASSES:
            if self._inner_class_rows is not None:
                raise ClassFormatError("the class has two InnerClasses attributes")
            self._inner_class_rows = body
        else:
            self._layouts.pack(source, kind, body, context, descr)

    def _source_file(self, source: ClassSource, kind: AttributeKind, body: Cursor) -> None:
        if self._has_source_file:
            raise ClassFormatError("the class has two SourceFile attributes")
        self._has_source_file = True
        name = source.constant(body.u2(), pools.UTF8)
        body.finish("the SourceFile attribute")
        owner = self._constants.class_name(source.this_class)
        predicted = jdk.source_file(owner) if self._imitate_jdk else predictions.source_file(owner)
        kind.layout.bands[0].put(0 if self._constants.text(name) == predicted else name)

    def _code_attribute(self, source: ClassSource, code: Code, flags: i64, descr: i64) -> None:
        bands = self._bands.code
        extra_locals = code.max_locals - self._constants.argument_slots(descr)
        if not flags & ACC_STATIC:
            extra_locals -= 1
        header = code_header(code.max_stack, extra_locals, len(code.handlers))
        bands.headers.put(header)
        if header == LONG_HEADER:
            bands.max_stack.put(code.max_stack)
            bands.max_na_locals.put(extra_locals)
            bands.handler_count.put(len(code.handlers))
        self._code.pack(source, code.bytecode)
        renumbering = self._code.renumbering
        for handler in code.handlers:
            start = renumbering.number(handler.start)
            end = renumbering.number(handler.end)
            bands.handler_start.put(start)
            bands.handler_end.put(end - start)
            bands.handler_catch.put(renumbering.number(handler.target) - end)
            bands.handler_class.put(source.optional(handler.class_index, pools.CLASS))
        self._attributes(source, code.attributes, predefined.CODE, 0, 0)

    def _send_versions(self) -> None:
        """The commonest is the default, and each other class gets an attribute."""
        cells = self._versions
        versions = [(int(cells.at(at)), int(cells.at(at + 1))) for at in range(0, cells.size, 2)]
        counts = Counter(versions)
        default = max(counts, key=counts.__getitem__, default=(0, 0))
        fields = self._segment.header.fields
        fields["default_class_minver"], fields["default_class_majver"] = default
        recorder = self.recorders[predefined.CLASS]
        for holder, version in enumerate(versions):
            if version != default:
                kind = recorder.predefined(predefined.CLASS_VERSION)
                recorder.set_bit(holder, kind)
                kind.layout.bands[0].put(version[0])
                kind.layout.bands[1].put(version[1])
