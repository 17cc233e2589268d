"""Adds the recipe to each segment as it is packed (spec-notes/annex.md)."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Final, NamedTuple

from pack200.exact.classes.recorder import record_classes
from pack200.exact.notes import NotesOut
from pack200.exact.streams import FOREIGN, StreamProver
from pack200.exact.zips import ZipRecorder
from pack200.format import annex
from pack200.format.budget import Budget
from pack200.format.constants import Constants
from pack200.format.draft import Draft
from pack200.jar.reader import ZipReader
from pack200.jar.zip_format import HUGE
from pack200.limits import Limits
from pack200.packer.archive import MAX_SEGMENT
from pack200.packer.segment import PackedSegment
from pack200.system.beside import beside, can_fork, core_count
from pack200.system.storage import digest_of
from pack200.system.stream import Stream
from pack200.unpacker.classes import ClassBuilder
from pack200.unpacker.segment import read_segment
from pack200.wrappers.parts import Parts

_WORTH_A_CORE: Final = 128 << 10  # bytes of entries
_GROUP_SIZE: Final = 2 << 20  # small segments are recorded together, up to this size
_LEAST_WEIGHT: Final = 16 << 10  # which even an empty one counts for

_Record = tuple[list[bytes], int]


class Proof(NamedTuple):
    """What can be known of a jar without packing it."""

    levels: bytes
    """For each member, how its stream is made again."""
    digest: bytes

    def foreign_size(self, reader: ZipReader) -> int:
        """Bytes of the streams that must be carried."""
        pairs = zip(reader.members, self.levels, strict=True)
        return sum(member.stored_size for member, level in pairs if level == FOREIGN)


def is_large(reader: ZipReader) -> bool:
    """Whether to spare memory rather than time."""
    return reader.file.size > MAX_SEGMENT or any(member.size > HUGE for member in reader.members)


@contextmanager
def proving(reader: ZipReader) -> Iterator[Callable[[], Proof]]:
    """Deflates every entry again, if it can on another core, while the jar is packed."""

    size, caller = reader.directory.expanded_size, os.getpid()
    classes = sum(member.size for member in reader.members if member.name.endswith(".class"))

    def prove() -> tuple[bytes, bytes]:
        # Classes take longer to pack than to deflate, so a second thread would only hold that up.
        threaded = os.getpid() == caller or 2 * classes < size
        return StreamProver(reader).levels(reader, threaded), digest_of(reader.file)

    with beside(prove, size > _WORTH_A_CORE and not is_large(reader)) as proof:
        yield lambda: Proof(*proof())


class Recorder:
    """Gives each segment the record of its classes. That is all the recipe that entries need."""

    def __init__(self, limits: Limits) -> None:
        self.class_fallbacks = 0
        """Bytes spent on classes that no compiler's habits explain."""
        self._limits = limits

    def parts(self, segments: Iterable[PackedSegment]) -> Iterator[Parts]:
        for group in _groups(segments):
            is_worthwhile = sum(sum(map(len, each.classes)) for each in group) > _WORTH_A_CORE
            is_crowded = is_worthwhile and core_count() == 2 and can_fork()
            with beside(partial(_records, group, self._limits), is_worthwhile) as records:
                coded = [segment.parts() for segment in group]  # while the classes are recorded
                for place, parts in enumerate(coded):
                    head = partial(self._head, group[place], records, place, parts.head)
                    yield parts._replace(head=head, has_spare_core=not is_crowded)
            del group, records, coded, parts, head

    def _sections(self, segment: PackedSegment) -> annex.Sections:
        """The rest of the recipe."""
        return {}

    def _head(
        self,
        segment: PackedSegment,
        records: Callable[[], list[_Record]],
        place: int,
        head: Callable[[], list[bytes]],
    ) -> list[bytes]:
        sections = self._sections(segment)
        pieces, fallbacks = records()[place]
        self.class_fallbacks += fallbacks
        segment.annex |= sections | ({annex.CLASSES: pieces} if segment.classes else {})
        return head()


class FileRecorder(Recorder):
    """Adds the `notes` that have been made so far, and at the end the file's digest."""

    def __init__(self, notes: NotesOut, digest: Callable[[], bytes], limits: Limits) -> None:
        super().__init__(limits)
        self._notes = notes
        self._digest = digest

    def _sections(self, segment: PackedSegment) -> annex.Sections:
        return self._notes.drain() | ({annex.DIGEST: [self._digest()]} if segment.is_last else {})


class JarRecorder(FileRecorder):
    """For a standard archive, whose entries are the members of one zip."""

    def __init__(self, reader: ZipReader, proof: Callable[[], Proof], limits: Limits) -> None:
        super().__init__(NotesOut(), lambda: proof().digest, limits)
        self._zip = ZipRecorder(reader, self._notes, reader.directory.prefix_size)
        self._members = enumerate(reader.members)
        self._proof = proof

    def _sections(self, segment: PackedSegment) -> annex.Sections:
        levels = self._proof().levels
        for entry, (place, member) in zip(segment.entries, self._members, strict=False):
            self._zip.add(member, entry, levels[place])
        if segment.is_last:
            self._zip.finish()
        return super()._sections(segment)


def _groups(segments: Iterable[PackedSegment]) -> Iterator[list[PackedSegment]]:
    group, size = [], 0
    for segment in segments:
        group.append(segment)
        size += _LEAST_WEIGHT + sum(map(len, segment.classes + segment.files))
        is_full = size >= _GROUP_SIZE or segment.is_last
        del segment
        if is_full:
            yield group
            group, size = [], 0


def _records(segments: list[PackedSegment], limits: Limits) -> list[_Record]:
    return [_record_classes(segment, limits) for segment in segments]


def _record_classes(segment: PackedSegment, limits: Limits) -> _Record:
    """Works on the segment as an unpacker reads it. Its codings may differ, but not its values."""

    def read() -> tuple[Constants, Iterator[Draft]]:
        budget = Budget(limits)
        back = read_segment(Stream(segment.readable()), budget)
        builder = ClassBuilder(back.bands, back.constants, budget)
        # Being interpreted, this loop lets the threads that compress have the GIL.
        return back.bands.constants, (builder.draft() for _ in segment.classes)

    return record_classes(read, segment.classes, limits) if segment.classes else ([], 0)
