"""Reads one segment up to the contents of its files, which stay in the stream."""

from typing import Final, final

from mypy_extensions import i64

from pack200.coding.scheme import Source
from pack200.format import annex, predefined
from pack200.format.budget import OBJECT_COST, Budget
from pack200.format.files import EXTRAS_MARK
from pack200.format.header import LONGEST_HEADER, POOL_COUNTS, Header
from pack200.format.segment import Segment
from pack200.system.stream import Stream
from pack200.unpacker.constants import ConstantReader
from pack200.unpacker.wire import ReadingWire, Watcher, Window, cut_short

_OBJECT_COUNTS: Final = [*POOL_COUNTS, "attr_definition_count", "ic_count"]


@final
class ReadSegment:
    """The files' contents take `files_size` bytes from `files_start`."""

    def __init__(
        self, bands: Segment, constants: ConstantReader, spare: bytes, start: i64, files_start: i64
    ) -> None:
        self.bands: Final = bands
        self.header: Final = bands.header
        self.constants: Final = constants
        self.spare: Final = spare
        """What no band took of `band_headers`: our annex, if there is one."""
        self.start: Final = start
        self.files_start: Final = files_start
        self.files_size: Final = sum([bands.files.size(at) for at in range(bands.files.name.size)])

    def end(self) -> i64:
        """As unpack200 does, this skips any surplus that the header states."""
        return max(self.header.end, self.files_start + self.files_size)

    def extras(self, sections: dict[int, bytes]) -> annex.Extras:
        """From the annex or, in an archive of 0.1.0, the name of an unused definition."""
        context = self.bands.classes.contexts()[predefined.CODE]
        used = {int(kind.index) for kind in context.kinds}
        for index, (name, _) in context.definitions.items():
            if index not in used and self.bands.constants.text(name).startswith(EXTRAS_MARK):
                from pack200.format import json_extras

                return json_extras.decode(self.bands.constants.text(name))
        return annex.extras(sections, self.bands.files.name.size)


def read_segment(stream: Stream, budget: Budget, watcher: Watcher | None = None) -> ReadSegment:
    start = stream.offset()
    if watcher is not None:
        watcher.start(start)
    header = Header()
    reader = Source(stream.peek(LONGEST_HEADER), 0)
    header.read(reader, start)
    stream.pos += reader.pos
    window = Window(stream, header.end, budget)
    size = header.fields["band_headers_size"]
    headers = Source(stream.take(min(size, window.room())), 0)
    if headers.end < size:
        raise cut_short("band band_headers", start + reader.pos)
    if watcher is not None:
        watcher.header(header, stream.offset())

    budget.start_segment()
    entries = max(header.fields["file_count"], header.fields["class_count"])
    if window.may_hold(entries):
        budget.limits.check("entries", entries)
    objects = sum([header.fields[name] for name in _OBJECT_COUNTS])
    if window.may_hold(objects - 1):  # the empty Utf8 takes no byte
        budget.decoded.spend(OBJECT_COST * objects)
    constants = ConstantReader(header, window.fill(0), budget)
    if watcher is not None:
        watcher.constants(constants.constants)
    wire = ReadingWire(window, headers, constants.numbering, budget, watcher)
    bands = Segment(wire, header, constants, budget)

    segment = ReadSegment(bands, constants, headers.data[headers.pos :], start, stream.offset())
    if segment.files_size > int(window.room()):  # it may not fit in an i64
        raise cut_short("band file_bits", segment.files_start)
    if watcher is not None:
        watcher.files(bands, segment.spare, segment.files_start, segment.end())
    stream.forget()
    return segment
