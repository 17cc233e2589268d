"""What an archive is made of, as far as it can be read."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from pack200.classfile.reader import MAGIC as CLASS_MAGIC
from pack200.errors import ArchiveError, LimitError, OptionError, Pack200Error
from pack200.format import annex, files, header, pools
from pack200.format.band import NO_POOL, Band
from pack200.format.constants import Constants
from pack200.format.header import Header
from pack200.format.predefined import CONTEXT_NAMES
from pack200.format.segment import Segment
from pack200.jar.deflate.fast import deflate_compress
from pack200.jar.model import Entry
from pack200.limits import DEFAULT_LIMITS, Limits, within_memory
from pack200.system.files import Source
from pack200.system.input import Input
from pack200.system.storage import Storage
from pack200.system.stream import Stream
from pack200.tasks.band_values import MAX_TEXT, band_values, brief
from pack200.tasks.class_listing import ClassListing, find_class
from pack200.tasks.inner_jars import INSIDE, SAMPLE, every_level, is_archive
from pack200.tasks.loading import Contents, from_offset, load_jar
from pack200.tasks.restoring import Recipe
from pack200.tasks.scanning import EmbeddedArchive, scan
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
_TOO_SHORT = 24  # bytes, which libdeflate only stores
_RECIPE_ROWS = annex.SECTION_NAMES[annex.CLASSES :]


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
    """How many entries can be made. For a deep archive, those of all levels."""
    segments: list[SegmentReport] = field(default_factory=list)
    fault: str | None = None
    """What is wrong with the archive. The rest describes what comes before the fault."""
    exact: bool = False
    """Whether it has a recipe for the whole file that was packed."""
    deep: bool = False
    recipe_size: int = 0
    """Bytes of recipe in the bare archive."""
    recipe_compressed: int = 0
    """About what those cost in the wrapper."""
    embedded: list[EmbeddedArchive] = field(default_factory=list)
    """If the input is no sound archive: those that lie in it, by their offsets in the input."""
    listing: ClassListing | None = None
    """For a class file, or the class that was asked for."""


@within_memory()
def inspect(
    source: Source,
    *,
    band: str | None = None,
    class_name: str | None = None,
    offset: int | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Inspection:
    """Describe an archive, and give the values of one `band`. Damage is reported, not raised.

    With a `class_name`, or for a class file, give only the `listing`. Other data is searched.
    """
    limits.validate()
    if band is not None and class_name is not None:
        raise OptionError("ask for a band or for a class, not both")
    file = Input(source, limits).storage()
    head = file.read(offset or 0, sniff.HEAD) if (offset or 0) >= 0 else b""
    if class_name is not None or (not offset and head.startswith(CLASS_MAGIC)):
        data = file.read(0, file.size)
        jar = load_jar(data, limits) if data.startswith(CLASS_MAGIC) else None
        jar = jar or Contents(data, limits, offset, strict=True).open_deep().jar
        inner = every_level(jar, limits)
        entry = next(inner) if class_name is None else find_class(inner, class_name)
        return Inspection(file.size, listing=ClassListing(entry, limits))
    is_known = offset is not None or head.startswith((*sniff.SURE_MAGICS, b"PK"))
    is_known = is_known or is_archive(file.read(0, SAMPLE))  # much else passes for lzma
    embedded = [] if is_known else scan(file, limits)
    if embedded and not sniff.is_jar(file):
        return Inspection(file.size, embedded=embedded)
    found = Inspection(file.size, embedded=embedded)
    _describe(file.read(0, file.size), band, offset, limits, found)
    if found.fault and is_known and offset is None:  # its start may have been a false one
        with suppress(LimitError):
            found.embedded = [each for each in scan(file, limits) if each.offset]
    return found


def _describe(
    data: bytes, band: str | None, offset: int | None, limits: Limits, found: Inspection
) -> None:
    bare = _bare(data, offset, limits, found)
    found.bare_size = len(bare)
    found.plain_jar = sniff.is_jar(Storage(bare))
    watcher = _Reporter(bare, band, found.segments)
    try:
        given = (bare, limits, None) if found.fault else (data, limits, offset)
        contents = Contents(*given, strict=True, watcher=watcher)
        found.exact, found.deep = contents.recipe is not None, contents.is_deep
        if contents.is_deep and contents.recipe is not None:
            carried = watcher.with_paths(contents.jar.entries, contents.recipe)
            contents.jar = contents.jar.with_entries(carried)
            contents.iterate(every_level(contents.open_deep().jar, limits))
        # Sound bands may still describe a class that cannot be built.
        for _ in contents:
            found.entries += 1
        if offset is not None and not found.wrappers:  # only now is it known where it ends
            found.bare_size = contents.size
    except Pack200Error as error:
        found.fault = found.fault or str(error)
    watcher.end_segment()
    for segment in found.segments:
        for row in segment.bands:
            if row.name in _RECIPE_ROWS:
                found.recipe_size += row.size
                found.recipe_compressed += row.compressed


def _bare(data: bytes, offset: int | None, limits: Limits, found: Inspection) -> bytes:
    """What is inside the wrappers, as far as it can be read."""
    if offset is None and sniff.is_jar(Storage(data)):
        return data
    try:
        unwrapped = unwrap(from_offset(Stream(data=data), offset), limits, offset is not None)
        found.wrappers = list(unwrapped.wrappers)
        return unwrapped.content.rest()
    except ArchiveError as error:
        rest = Storage(data[offset or 0 :])
        bare, found.wrappers = salvage(rest, limits, limits.unstated_size, offset is not None)
        if not found.wrappers:
            raise
        found.fault = str(error)
        return bare.read(0, bare.size)


class _Reporter(Watcher):
    """Fills in a report for each segment, as far as that is read."""

    def __init__(self, bare: bytes, wanted: str | None, reports: list[SegmentReport]) -> None:
        self._bare = memoryview(bare)
        self._wanted = wanted
        self._reports = reports
        self._constants: Constants | None = None
        self._bands: dict[str, Band] = {}
        self._chosen: list[tuple[list[int], int, BandReport]] = []
        self._as_files: dict[int, str] = {}  # the segment's, by their places
        self._place = 0
        self._last_header: object = None

    def start(self, offset: int) -> None:
        self.end_segment()
        self._reports.append(SegmentReport(offset))

    def header(self, header: Header, end: int) -> None:
        self._measure("header", "", 1, self._reports[-1].offset, end)
        report = self._reports[-1]
        last = self._reports[-2] if len(self._reports) > 1 else None
        if last and self._last_header == (header.version, header.options, header.fields):
            # A few bytes can hold very many empty segments, which then share all this.
            report.version, report.option_bits = last.version, last.option_bits
            report.options, report.header, report.pools = last.options, last.header, last.pools
        else:
            _describe_header(header, report)
        self._last_header = header.version, header.options, header.fields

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
        self._as_files, self._place = dict(_classes_as_files(segment)), 0
        self._reports[-1].classes_as_files = list(dict.fromkeys(self._as_files.values()))

    def with_paths(self, carried: Iterator[Entry], recipe: Recipe) -> Iterator[Entry]:
        """A deep archive's entries, whose whole names are known only as the recipe takes them."""
        for entry in carried:
            if self._place == 0:
                self._reports[-1].classes_as_files.clear()
            if self._place in self._as_files and entry.data:  # an empty one repeats another
                names = [*recipe.path, entry.name]
                whole = INSIDE.join(name[:MAX_TEXT] for name in names)
                self._reports[-1].classes_as_files.append(whole)
            self._place += 1
            yield entry

    def end_segment(self) -> None:
        if self._constants is not None:
            self._reports[-1].layouts = list(_layouts(self._bands, self._constants))
            for values, pool, measured in self._chosen:
                measured.values = band_values(values, pool, self._constants)
        self._constants, self._bands, self._chosen = None, {}, []

    def _measure(self, name: str, coding: str, count: int, start: int, end: int) -> BandReport:
        report = self._reports[-1]
        compressed = end - start
        if compressed > _TOO_SHORT:
            compressed = min(compressed, len(deflate_compress(self._bare[start:end], 6)))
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


def _classes_as_files(segment: Segment) -> Iterator[tuple[int, str]]:
    bands = segment.files
    for place in range(bands.name.size):
        name = segment.constants.text(bands.name.at(place))
        stub = bands.options.size and bands.options.at(place) & files.CLASS_STUB
        if name.endswith(files.CLASS_SUFFIX) and not stub:
            yield place, brief(name)
