"""What an archive is made of, as far as it can be read."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from pack200.errors import ArchiveError, Pack200Error
from pack200.format import annex, files, header, pools
from pack200.format.band import NO_POOL, Band
from pack200.format.constants import Constants
from pack200.format.header import Header
from pack200.format.predefined import CONTEXT_NAMES
from pack200.format.segment import Segment
from pack200.jar.deflate.fast import deflate_compress
from pack200.limits import DEFAULT_LIMITS, Limits, within_memory
from pack200.system.files import Source
from pack200.system.input import read_source
from pack200.system.storage import Storage
from pack200.system.stream import Stream
from pack200.tasks.band_values import band_values, brief
from pack200.tasks.loading import Contents, from_offset
from pack200.unpacker.wire import Watcher
from pack200.values import short_repr
from pack200.wrappers import sniff
from pack200.wrappers.expanding import salvage
from pack200.wrappers.unwrap import unwrap

# What a reference to one of these means depends on where it is used.
RELATIVE_POOLS = {
    "FieldValue": "the pool of its field's type",
    "ClassMember": "the fields or methods of one class",
    "Constructor": "the constructors of one class",
}
_POOL_NAMES = [*pools.NAMES, *RELATIVE_POOLS]


@short_repr
@dataclass
class BandReport:
    """One band that has values, or the header."""

    name: str
    coding: str
    count: int
    offset: int
    size: int
    compressed: int
    """Its size when deflated on its own, which shows about what it costs in the whole."""
    pool: str | None = None
    values: list[int | str | None] | None = None
    """Only for the band that was asked for. A reference is the text of its constant."""


@dataclass
class LayoutReport:
    """An attribute that a segment defines."""

    context: str
    bit: int | None
    """Its bit in the flag words, if it has one."""
    name: str
    layout: str


@short_repr
@dataclass
class SegmentReport:
    offset: int
    size: int = 0
    version: str | None = None
    option_bits: int = 0
    options: list[str] = field(default_factory=list)
    header: dict[str, int] = field(default_factory=dict)
    pools: dict[str, int] = field(default_factory=dict)
    layouts: list[LayoutReport] = field(default_factory=list)
    classes_as_files: list[str] = field(default_factory=list)
    bands: list[BandReport] = field(default_factory=list)


@short_repr
@dataclass
class Inspection:
    """An archive's structure. Offsets count from the start of the bare archive."""

    size: int
    bare_size: int = 0
    wrappers: list[str] = field(default_factory=list)
    plain_jar: bool = False
    """Whether the input holds a jar that was never packed."""
    entries: int = 0
    """How many entries can be made."""
    segments: list[SegmentReport] = field(default_factory=list)
    fault: str | None = None
    """What is wrong with the archive. The rest describes what comes before the fault."""


@within_memory()
def inspect(
    source: Source,
    *,
    band: str | None = None,
    offset: int | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Inspection:
    """Describe an archive, and give the values of one `band`. Damage is reported, not raised."""
    limits.validate()
    data = read_source(source, limits)
    found = Inspection(len(data))
    bare = _bare(data, offset, limits, found)
    found.bare_size = len(bare)
    found.plain_jar = sniff.is_jar(Storage(bare))
    watcher = _Reporter(bare, band, found.segments)
    try:
        given = (bare, limits, None) if found.fault else (data, limits, offset)
        # Sound bands may still describe a class that cannot be built.
        for _ in Contents(*given, strict=True, watcher=watcher):
            found.entries += 1
    except Pack200Error as error:
        found.fault = found.fault or str(error)
    watcher.end_segment()
    return found


def _bare(data: bytes, offset: int | None, limits: Limits, found: Inspection) -> bytes:
    """What is inside the wrappers, as far as it can be read."""
    if offset is None and sniff.is_jar(Storage(data)):
        return data
    try:
        unwrapped = unwrap(from_offset(Stream(data=data), offset), limits, offset is not None)
        found.wrappers = list(unwrapped.wrappers)
        return unwrapped.content.rest()
    except ArchiveError as error:
        bare, found.wrappers = salvage(data[offset or 0 :], limits, limits.unstated_size)
        if not found.wrappers:
            raise
        found.fault = str(error)
        return bare


class _Reporter(Watcher):
    """Fills in a report for each segment, as far as that is read."""

    def __init__(self, bare: bytes, wanted: str | None, reports: list[SegmentReport]) -> None:
        self._bare = memoryview(bare)
        self._wanted = wanted
        self._reports = reports
        self._constants: Constants | None = None
        self._bands: dict[str, Band] = {}
        self._chosen: list[tuple[list[int], int, BandReport]] = []

    def start(self, offset: int) -> None:
        self.end_segment()
        self._reports.append(SegmentReport(offset))

    def header(self, header: Header, end: int) -> None:
        self._measure("header", "", 1, self._reports[-1].offset, end)
        _describe_header(header, self._reports[-1])

    def constants(self, constants: Constants) -> None:
        self._constants = constants

    def band(self, band: Band, coding: str, start: int, end: int) -> None:
        measured = self._measure(band.name, coding, band.size, start, end)
        measured.pool = None if band.pool == NO_POOL else _POOL_NAMES[band.pool]
        self._bands.setdefault(band.name, band)
        if band.name == self._wanted:
            self._chosen.append((list(band.values), band.pool, measured))

    def _split_annex(self, sections: dict[int, bytes]) -> None:
        """It ends the header, whose row makes way for one for each section."""
        rows = self._reports[-1].bands
        whole, *others = rows
        rows.clear()
        start = whole.offset + whole.size - sum(map(len, sections.values()))
        self._measure("header", "", 1, whole.offset, start)
        for section, data in sections.items():
            self._measure(
                annex.SECTION_NAMES[section], "bytes", len(data), start, start + len(data)
            )
            start += len(data)
        rows += others

    def files(self, segment: Segment, spare: bytes, start: int, end: int) -> None:
        if sections := annex.decode(spare):
            self._split_annex(sections)
        end = min(end, len(self._bare))
        if end > start:
            self._measure("file_bits", "bytes", end - start, start, end)
        self._reports[-1].classes_as_files = list(dict.fromkeys(_classes_as_files(segment)))

    def end_segment(self) -> None:
        if self._constants is not None:
            self._reports[-1].layouts = list(_layouts(self._bands, self._constants))
            for values, pool, measured in self._chosen:
                measured.values = band_values(values, pool, self._constants)
        self._constants, self._bands, self._chosen = None, {}, []

    def _measure(self, name: str, coding: str, count: int, start: int, end: int) -> BandReport:
        report = self._reports[-1]
        compressed = min(end - start, len(deflate_compress(self._bare[start:end], 6)))
        report.bands.append(BandReport(name, coding, count, start, end - start, compressed))
        report.size = max(report.size, end - report.offset)
        return report.bands[-1]


def _describe_header(read: header.Header, report: SegmentReport) -> None:
    report.version = header.version_name(read.version)
    report.option_bits = read.options
    report.options = [name for bit, name in enumerate(header.OPTION_NAMES) if read.has(1 << bit)]
    report.header = {
        name: value for name, value in read.fields.items() if name not in header.POOL_COUNTS
    }
    report.pools = {pools.NAMES[pool]: read.pool_size(pool) for pool in range(pools.POOL_COUNT)}


def _layouts(bands: dict[str, Band], constants: Constants) -> Iterator[LayoutReport]:
    if "attr_definition_layout" not in bands:
        return
    headers, names, layouts = (
        bands[f"attr_definition_{part}"] for part in ("headers", "name", "layout")
    )

    @cache  # very many definitions may share one long text
    def text(constant: int) -> str:
        raw = constants.text(constant)
        is_record = raw.startswith(files.EXTRAS_MARK)  # the rest of that name is data
        return brief(files.EXTRAS_MARK.strip() if is_record else raw)

    for at in range(headers.size):
        place, context = divmod(headers.at(at), len(CONTEXT_NAMES))
        bit = place - 1 if place else None
        yield LayoutReport(CONTEXT_NAMES[context], bit, text(names.at(at)), text(layouts.at(at)))


def _classes_as_files(segment: Segment) -> Iterator[str]:
    bands = segment.files
    for place in range(bands.name.size):
        name = segment.constants.text(bands.name.at(place))
        stub = bands.options.size and bands.options.at(place) & files.CLASS_STUB
        if name.endswith(files.CLASS_SUFFIX) and not stub:
            yield brief(name)
