"""Reads an archive past its faults, segment by segment, and notes what is lost."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, chain, islice, pairwise
from typing import Final

from pack200.classfile import mutf8
from pack200.errors import ArchiveError, LimitError, Pack200Error
from pack200.exact.classes.restorer import ClassRestorer
from pack200.exact.deep.remains import Remains
from pack200.exact.notes import NotesIn
from pack200.format import annex, files
from pack200.format.header import ARCHIVE_MAGIC, DEEP_VERSION, Header
from pack200.jar.model import Entry, Jar
from pack200.limits import Limits
from pack200.system.rereading import Seeker, matches
from pack200.system.storage import Storage
from pack200.tasks.loading import Use
from pack200.tasks.scanning import SEGMENT_START
from pack200.unpacker.archive import Archive, Finisher, SegmentContents
from pack200.unpacker.segment import ReadSegment
from pack200.unpacker.wire import Watcher

_MOST_READINGS: Final = 16  # of each byte, on average, however many false starts there are


class Wreck:
    """A bare archive, which came in `input_size` bytes. If `embedded`, other bytes may follow."""

    def __init__(
        self, bare: Storage, use: Use, limits: Limits, input_size: int, embedded: bool
    ) -> None:
        self.losses: list[str] = []
        self.lost: list[str] = []
        self.is_deep = False
        self._bare = bare
        self._use = use
        self._limits = limits
        self._embedded = embedded
        self._seeker = Seeker(bare)
        self._archive = Archive(self._seeker.stream, limits, input_size)

    def remains(self) -> Jar | Iterator[bytes] | None:
        """The entries that are whole or, from a deep archive, perhaps a tar of them."""
        readings = self._readings()
        first = next((each for each in readings if each.entries or each.is_deep()), None)
        if first is None:
            return None
        readings = chain([first], readings)
        self.is_deep = first.is_deep()
        if not self.is_deep:
            found = chain.from_iterable(each.entries for each in readings if not each.is_deep())
            return Jar(found, first.extras.prefix, first.extras.comment)
        if first.offset or self._use is Use.NOTHING:
            return None
        notes = NotesIn(self._limits)
        notes.extend(first.sections)
        deep = Remains(self._carried(readings, notes), notes, threaded=False)
        with suppress(ArchiveError):
            if deep.is_tar():
                pieces = deep.tar_pieces()
                if len(member := list(islice(pieces, 3))) == 3:  # header, data and padding
                    return chain(member, pieces)
            elif some := list(islice(entries := deep.zip_entries(), 1)):
                return Jar(chain(some, entries))
        return None

    def _carried(self, readings: Iterator["_Reading"], notes: NotesIn) -> Iterator[Entry]:
        """A deep archive's recipe runs on, so nothing after a gap is of use."""
        end = 0
        for reading in readings:
            if reading.offset != end or reading.segment is None:
                return
            if end:
                notes.extend(reading.sections)
            yield from reading.entries[: reading.first_lost]
            if reading.fault:
                return
            end = reading.segment.end()

    def _readings(self) -> Iterator["_Reading"]:
        size = self._bare.size
        starts = matches(self._bare, SEGMENT_START)
        start = 0
        while start < size:
            reading = self._read(start)
            self._note(reading)
            yield reading
            end = reading.end()
            if end == size or (end and self._bare.read(end, 4) == ARCHIVE_MAGIC):
                start = end
                continue
            if reading.segment and end > size:
                self.losses.append("any segments after that one are lost too")
                return
            if self._embedded and not reading.fault:
                return
            if self._seeker.spent > _MOST_READINGS * size:
                self.losses.append(f"too much is damaged to look on after offset {start}")
                return
            start = reading.successor(starts) or size
            if reading.segment and start < end:
                self.losses.append(f"the segment at offset {reading.offset} has lost some bytes")
            elif reading.segment and start > end:
                self.losses.append(f"the {start - end} bytes at offset {end} hold no segment")
            elif start == size:
                self.losses.append("no later segment can be found")

    def _read(self, start: int) -> "_Reading":
        self._seeker.seek(start)
        reading = _Reading(self._archive, self._use)
        if (
            reading.may_be_annex
            and reading.segment
            and reading.segment.spare
            and not reading.is_deep()
        ):
            self._seeker.seek(start)
            plain = _Reading(self._archive, Use.NOTHING)
            if len(plain.entries) > len(reading.entries):
                self.losses.append(
                    f"the segment at offset {start} has a damaged recipe, so its classes are "
                    "unpack200's and not the originals, and it gives no modes"
                )
                return plain
        return reading

    def _note(self, reading: "_Reading") -> None:
        fault = reading.fault
        if isinstance(fault, LimitError) and fault.limit in ("segments", "entries"):
            raise fault
        if fault is not None:
            self.lost += reading.lost
            lost, saved = len(reading.lost), len(reading.entries)
            share = f"{lost:,} of its {lost + saved:,}" if lost else "the rest of its"
            share = share if saved else "all its"
            cause = str(fault).removeprefix("damaged archive: ")
            place = f"the segment at offset {reading.offset}"
            self.losses.append(f"{place} lost {share} entries: {cause}")


class _Reading(Watcher):
    """One try at the segment that the archive's stream has reached."""

    def __init__(self, archive: Archive, use: Use) -> None:
        self.offset: int = archive.stream.offset()
        self.stated = Header()
        self.segment: ReadSegment | None = None
        self.sections: dict[int, bytes] = {}
        self.extras = annex.extras({}, 0)
        self.entries: list[Entry] = []
        self.lost: list[str] = []
        self.first_lost: int | None = None
        self.fault: Pack200Error | None = None
        self.may_be_annex = False
        """Whether the fault could lie in our annex, which the entries can do without."""
        self._archive = archive
        self._use = use
        try:
            self._build(SegmentContents(archive, self._use_annex, self))
        except (ArchiveError, LimitError) as error:
            self.fault, self.may_be_annex = error, self.segment is not None

    def header(self, header: Header, end: int) -> None:
        self.stated = header

    def is_deep(self) -> bool:
        return self.stated.version == DEEP_VERSION

    def end(self) -> int:
        """Where it says that it ends, or 0."""
        return self.segment.end() if self.segment else self.stated.end

    def successor(self, starts: Iterator[int]) -> int | None:
        """Bytes may have gone or come, so any later start will do, but for an archive it holds."""
        ends: dict[int, int] = {}
        if self.segment is not None:
            bands = self.segment.bands.files
            sizes = map(bands.size, range(bands.name.size))
            ends = dict(pairwise(accumulate(sizes, initial=self.segment.files_start)))
        least = self.offset + 1
        for start in starts:
            if start >= least and (least := ends.get(start, start)) == start:
                return start
        return None

    def _use_annex(self, segment: ReadSegment) -> tuple[annex.Extras, Finisher | None]:
        self.segment = segment
        if self._use is not Use.NOTHING:
            self.sections = annex.decode(segment.spare)
            self.extras = segment.extras(self.sections)
        if annex.CLASSES not in self.sections or not (self._use is Use.ALL or self.is_deep()):
            return self.extras, None
        constants, budget = segment.bands.constants, self._archive.budget
        return self.extras, ClassRestorer(self.sections[annex.CLASSES], constants, budget).restore

    def _build(self, contents: SegmentContents) -> None:
        """A class that fails leaves the bands out of step, and so takes the later ones with it."""
        for place, (name, is_class) in enumerate(_listed(contents.segment)):
            try:
                if not (is_class and self.may_be_annex):
                    contents.place = place
                    self.entries.append(self._archive.entry(contents))
                    continue
            except ArchiveError as error:
                if self.fault is None:
                    self.fault, self.first_lost = error, place
                self.may_be_annex = self.may_be_annex or is_class
            self._archive.budget.spend_text(len(name))
            self.lost.append(mutf8.decode(name))


def _listed(segment: ReadSegment) -> Iterator[tuple[bytes, bool]]:
    """The name of each entry, and whether it is made from the bands."""
    constants, bands, this = (
        segment.bands.constants,
        segment.bands.files,
        segment.bands.classes.this,
    )
    classes = (constants.class_name(this.at(at)) + files.CLASS_SUFFIX for at in range(this.size))
    for place in range(bands.name.size):
        is_class = bool(bands.options.size and bands.options.at(place) & files.CLASS_STUB)
        predicted = next(classes, b"") if is_class else b""
        yield constants.text(bands.name.at(place)) or predicted, is_class
    for name in classes:
        yield name, True
