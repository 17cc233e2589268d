"""Reads an archive segment by segment, and gives its entries (spec-notes/output.md, section 6)."""

from collections.abc import Iterator
from typing import Final, final

from mypy_extensions import i64

from pack200.classfile import mutf8
from pack200.coding.reader import BandReader
from pack200.errors import ArchiveError
from pack200.format import files, predefined
from pack200.format.budget import OBJECT_COST, Budget
from pack200.format.files import CLASS_SUFFIX, EXTRAS_MARK
from pack200.format.header import DEFLATE_HINT, HAVE_FILE_MODTIME, POOL_COUNTS, Header
from pack200.format.segment import Segment
from pack200.ints import wrap32
from pack200.jar.model import DOS_EPOCH, Entry, Jar
from pack200.limits import Limits
from pack200.unpacker.classes import ClassBuilder
from pack200.unpacker.constants import ConstantReader
from pack200.unpacker.wire import BandWatcher, ReadingWire, located
from pack200.wrappers.sniff import ARCHIVE_MAGIC

# unpack200 counts per-file times from here when the segment has no time of its own.
_FALLBACK_TIME: Final = 1_060_000_000
_OBJECT_COUNTS: Final = [*POOL_COUNTS, "attr_definition_count", "ic_count"]


@final
class SegmentReader:
    """One segment. Each attribute is set as soon as `read` gets that far."""

    def __init__(self, data: bytes, start: i64, budget: Budget) -> None:
        self.start: Final = start
        self.header: Final = Header()
        self.constant_reader: ConstantReader | None = None
        self.bands_start: i64 = start
        self.file_bits: i64 = start
        self.end: i64 = start
        self._data: Final = data
        self._budget: Final = budget

    def read(self, watcher: BandWatcher | None = None) -> tuple[Segment, ConstantReader]:
        header = self.header
        reader = BandReader(self._data, self.start)
        self._read_header(reader)
        self.bands_start = reader.pos
        self._budget.start_segment()
        constants = ConstantReader(header, reader.end - reader.pos, self._budget)
        self.constant_reader = constants
        wire = ReadingWire(reader, self._data, constants.numbering, self._budget, watcher)
        segment = Segment(wire, header, constants, self._budget)
        self.file_bits = reader.pos
        size = sum([segment.files.size(file) for file in range(segment.files.name.size)])
        if size > int(reader.end - reader.pos):  # it may not fit in an i64
            raise located(ArchiveError("cut short"), "band file_bits", reader.pos)
        self.end = max(header.end, reader.pos + size)  # as unpack200 does, skip any surplus
        if self.end > len(self._data):
            raise located(ArchiveError("cut short"), "the segment", self.start)
        return segment, constants

    def _read_header(self, reader: BandReader) -> None:
        header = self.header
        header.read(reader)
        if header.end:
            reader.end = max(reader.pos, min(reader.end, header.end))
        size = header.fields["band_headers_size"]
        if size > reader.end - reader.pos:
            raise located(ArchiveError("cut short"), "band band_headers", reader.pos)
        reader.use_headers(reader.take(size))
        entries = max(header.fields["file_count"], header.fields["class_count"])
        objects = sum([header.fields[name] for name in _OBJECT_COUNTS])
        if max(entries, objects) <= reader.end - reader.pos:  # else the bands will show the damage
            self._budget.limits.check("entries", entries)
            self._budget.decoded.spend(OBJECT_COST * objects)


@final
class Archive:
    """An archive with no wrapper, from offset `start` of `data`.

    With `restore` false it gives what stock `unpack200` does, and ignores our record of extras.
    `wrapped_size` is the size that it came in, if it had wrappers.
    """

    def __init__(
        self,
        data: bytes,
        limits: Limits,
        start: int = 0,
        restore: bool = True,
        wrapped_size: int | None = None,
    ) -> None:
        self.position: i64 = start  # the end of the last segment read
        self._data: Final = data
        self._budget: Final = Budget(limits, wrapped_size or len(data))
        self._restore: Final = restore
        self._first_time: i64 = 0

    def segments(self, embedded: bool = False) -> Iterator[SegmentReader]:
        """Each segment, which the caller must `read` before asking for the next.

        If the archive is `embedded` in a larger file, other bytes may follow it.
        """
        while True:
            reader = SegmentReader(self._data, self.position, self._budget)
            yield reader
            self.position = reader.end
            following = self._data[self.position : self.position + len(ARCHIVE_MAGIC)]
            if following == ARCHIVE_MAGIC:
                continue
            if embedded or self._data.count(0, self.position) == len(self._data) - self.position:
                return  # zeros are padding, to unpack200 too
            if ARCHIVE_MAGIC.startswith(following):
                raise located(ArchiveError("cut short"), "the header", self.position)
            extra = len(self._data) - self.position
            raise ArchiveError(
                f"{extra} bytes follow the end of the archive at offset {self.position}"
            )

    def jar(self, embedded: bool = False) -> Jar:
        """The first segment is read now, and each entry is built when it is asked for."""
        segments = self.segments(embedded)
        first = _Contents(next(segments), self._restore)
        return Jar(self._entries([first], segments), first.prefix, first.comment)

    def _entries(
        self, first: "list[_Contents]", others: Iterator[SegmentReader]
    ) -> Iterator[Entry]:
        yield from self._segment_entries(first.pop())  # popped, so that it is freed when done
        for reader in others:
            yield from self._segment_entries(_Contents(reader, self._restore))

    def _segment_entries(self, contents: "_Contents") -> Iterator[Entry]:
        """The files, and then the classes that no stub stood for."""
        classes = ClassBuilder(contents.segment, contents.constants, self._budget)
        place: i64 = 0
        while place < contents.segment.files.name.size or classes.remaining():
            yield self._entry(contents, classes, place)
            place += 1

    def _entry(self, contents: "_Contents", classes: ClassBuilder, place: i64) -> Entry:
        segment = contents.segment
        bands = segment.files
        name = b""
        options: i64 = files.CLASS_STUB
        size: i64 = 0
        time = contents.base_time
        if place < bands.name.size:
            name = segment.constants.text(bands.name.at(place))
            size = bands.size(place)
            options = bands.options.at(place) if bands.options.size else 0
            time += bands.modtime.at(place) if bands.modtime.size else 0
        if not options & files.CLASS_STUB:
            self._budget.output.spend(size)
            data = self._data[contents.file_bits : contents.file_bits + size]
            contents.file_bits += size
        elif size or not classes.remaining():
            raise bands.options.fault("marks a class stub that has contents or no class")
        else:
            name = name or classes.next_name() + CLASS_SUFFIX
            data = classes.build()
            self._budget.decoded.spend(len(data))
        self._budget.entries.spend(1)
        self._budget.spend_text(len(name))
        deflate = options & files.DEFLATE != 0 or segment.header.has(DEFLATE_HINT)
        mtime = contents.times.get(place, self._entry_time(wrap32(time)))
        return Entry(mutf8.decode(name), data, mtime, deflate, contents.modes.get(place, 0))

    def _entry_time(self, time: i64) -> i64:
        """A time of 0 stands for the first that was not."""
        self._first_time = self._first_time or time
        return max(time or self._first_time, DOS_EPOCH)


@final
class _Contents:
    """A segment that has been read, with what our record of extras adds to it."""

    def __init__(self, reader: SegmentReader, restore: bool) -> None:
        segment, constants = reader.read()
        time: i64 = segment.header.fields["archive_modtime"]
        self.segment: Final = segment
        self.constants: Final = constants
        self.base_time: Final = time or (
            _FALLBACK_TIME if segment.header.has(HAVE_FILE_MODTIME) else 0
        )
        self.file_bits = reader.file_bits  # where the next file's contents start
        self.prefix = self.comment = b""
        self.modes: dict[int, int] = {}
        self.times: dict[int, int] = {}
        record = extras_record(segment) if restore else None
        if record is not None:
            from pack200.format import extras

            self.prefix, self.comment, self.modes, self.times = extras.decode(record)


def extras_record(segment: Segment) -> bytes | None:
    """The name of the definition that no attribute uses and that bears our mark."""
    context = segment.classes.contexts()[predefined.CODE]
    used = {int(kind.index) for kind in context.kinds}
    for index, (name, _) in context.definitions.items():
        if index not in used and segment.constants.text(name).startswith(EXTRAS_MARK):
            return segment.constants.text(name)
    return None
