"""Reads an archive segment by segment, and gives its entries (spec-notes/output.md, section 6)."""

from collections.abc import Callable, Iterator
from typing import Final, TypeAlias, final

from mypy_extensions import i64

from pack200.classfile import mutf8
from pack200.errors import ArchiveError
from pack200.format import annex, files
from pack200.format.budget import NAME_COPIES, Budget
from pack200.format.draft import Draft
from pack200.format.header import ARCHIVE_MAGIC, DEFLATE_HINT, HAVE_FILE_MODTIME
from pack200.ints import wrap32
from pack200.jar.model import Entry, Jar
from pack200.jar.zip_time import DOS_EPOCH
from pack200.limits import Limits
from pack200.system.stream import Stream
from pack200.unpacker.classes import ClassBuilder
from pack200.unpacker.segment import ReadSegment, read_segment
from pack200.unpacker.wire import Watcher, cut_short

# unpack200 counts per-file times from here when the segment has no time of its own.
_FALLBACK_TIME: Final = 1_060_000_000
_USUAL_RATIO: Final = 32  # archives compress about threefold

Finisher: TypeAlias = Callable[[Draft], bytes]
AnnexUser: TypeAlias = Callable[[ReadSegment], tuple[annex.Extras, Finisher | None]]
"""Says what a segment's annex adds to its entries, and perhaps how to finish its classes."""


@final
class Archive:
    """An archive with no wrapper, which came in `input_size` bytes.

    If it is `embedded` in a larger file, other bytes may follow it.
    """

    def __init__(
        self, stream: Stream, limits: Limits, input_size: int = 0, embedded: bool = False
    ) -> None:
        self.stream: Final = stream
        self.budget: Final = Budget(limits, input_size)
        self._most_padding: Final = max(limits.unstated_size, _USUAL_RATIO * input_size)
        self._embedded: Final = embedded
        self._first_time: i64 = 0

    def jar(self, user: AnnexUser | None = None, watcher: Watcher | None = None) -> Jar:
        """The first segment is read now, and each entry is built when it is asked for.

        With no `user`, it is the jar of stock `unpack200`, which knows nothing of our annex.
        """
        first = SegmentContents(self, user, watcher)
        entries = self._entries([first], user, watcher)
        return Jar(entries, first.extras.prefix, first.extras.comment)

    def _entries(
        self, waiting: "list[SegmentContents]", user: AnnexUser | None, watcher: Watcher | None
    ) -> Iterator[Entry]:
        """Only `waiting` holds a segment, so that each is freed before the next is read."""
        while waiting:
            while waiting[0].has_more():
                yield self.entry(waiting[0])
            if self._pass_end(waiting.pop().segment):
                waiting.append(SegmentContents(self, user, watcher))

    def entry(self, contents: "SegmentContents") -> Entry:
        """The files come first, and then the classes that no stub stood for."""
        segment, classes, place = contents.segment.bands, contents.classes, contents.place
        contents.place += 1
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
            data = self._file(size, contents.segment)
        elif size or not classes.remaining():
            raise bands.options.fault("marks a class stub that has contents or no class")
        else:
            name = name or classes.next_name() + files.CLASS_SUFFIX
            finish = contents.finish
            data = classes.build() if finish is None else finish(classes.draft())
            self.budget.decoded.spend(len(data))
        self.budget.entries.spend(1)
        self.budget.spend_text(len(name))
        self.budget.decoded.spend(NAME_COPIES * len(name))
        deflate = options & files.DEFLATE != 0 or segment.header.has(DEFLATE_HINT)
        mtime, mode = int(self._entry_time(wrap32(time))), 0
        extras = contents.extras
        if extras.times or extras.modes:
            mtime, mode = extras.times.get(place, mtime), extras.modes.get(place, 0)
        return Entry(mutf8.decode(name), data, mtime, deflate, mode)

    def _file(self, size: i64, segment: ReadSegment) -> bytes:
        # A size that is far too large is more likely damage than a file past the limit.
        if size <= self.budget.output.left or self.stream.fill(1 << 20) >= min(size, 1 << 20):
            self.budget.output.spend(size)
            data = self.stream.take(size)
            if len(data) == size:
                return data
        raise cut_short("band file_bits", segment.files_start)

    def _entry_time(self, time: i64) -> i64:
        """A time of 0 stands for the first that was not."""
        self._first_time = self._first_time or time
        return max(time or self._first_time, DOS_EPOCH)

    def _pass_end(self, segment: ReadSegment) -> bool:
        """Whether another segment follows this one."""
        stream = self.stream
        end = segment.end()
        stream.skip(end - stream.offset())
        if stream.offset() < end:
            raise cut_short("the segment", segment.start)
        following = stream.peek(len(ARCHIVE_MAGIC))
        if following == ARCHIVE_MAGIC or self._embedded or not following:
            return following == ARCHIVE_MAGIC
        if ARCHIVE_MAGIC.startswith(following):
            raise cut_short("the header", end)
        is_padding = True  # zeros are, to unpack200 too
        for piece in stream.pieces():
            is_padding = is_padding and piece.count(0) == len(piece)
            if int(stream.offset() - end) > self._most_padding:
                raise self.budget.limits.exceeded("unstated_size")
        if not is_padding:
            extra = stream.offset() - end
            raise ArchiveError(
                f"{extra} bytes follow the end of the archive at offset {end}", offset=end
            )
        return False


@final
class SegmentContents:
    """The archive's next segment, and how far its entries have been given."""

    def __init__(self, archive: Archive, user: AnnexUser | None, watcher: Watcher | None) -> None:
        segment = read_segment(archive.stream, archive.budget, watcher)
        time: i64 = segment.header.fields["archive_modtime"]
        self.segment: Final = segment
        self.classes: Final = ClassBuilder(segment.bands, segment.constants, archive.budget)
        extras, finish = (annex.extras({}, 0), None) if user is None else user(segment)
        self.extras: Final = extras
        self.finish: Final = finish
        self.base_time: Final = time or (
            _FALLBACK_TIME if segment.header.has(HAVE_FILE_MODTIME) else 0
        )
        self.place: i64 = 0

    def has_more(self) -> bool:
        return self.place < self.segment.bands.files.name.size or self.classes.remaining() > 0
