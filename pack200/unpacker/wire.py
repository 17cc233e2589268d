"""The wire that fills each band from an archive's bytes."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from pack200.coding.reader import BandReader
from pack200.coding.scheme import CUT_SHORT, Source
from pack200.errors import ArchiveError
from pack200.format import pools
from pack200.format.band import NO_POOL, TERMINATOR, Band, Wire
from pack200.format.budget import OBJECT_COST, VALUE_COST, Budget
from pack200.format.constants import Constants
from pack200.format.header import Header
from pack200.format.pools import Pools
from pack200.format.segment import Segment
from pack200.system.stream import Stream


@mypyc_attr(allow_interpreted_subclasses=True)
class Watcher:
    """Told of each part of a segment as soon as it is read, so even of one that is damaged."""

    def start(self, offset: int) -> None:
        """A segment starts."""

    def header(self, header: Header, end: int) -> None:
        """It ends with `band_headers`."""

    def constants(self, constants: Constants) -> None:
        """They are filled in as their bands arrive."""

    def band(self, band: Band, coding: str, start: int, end: int) -> None:
        """Only for a band that has values."""

    def files(self, segment: Segment, spare: bytes, start: int, end: int) -> None:
        """All the bands have been read, and have left `spare` of `band_headers`."""


@final
class Window:
    """The part of a stream that one segment may read: up to `end`, if it states one."""

    def __init__(self, stream: Stream, end: i64, budget: Budget) -> None:
        self.stream: Final = stream
        self._end: Final[i64] = end or 1 << 62
        self._budget: Final = budget

    def room(self) -> i64:
        return max(0, self._end - self.stream.offset())

    def fill(self, count: i64) -> i64:
        """Let `count` bytes arrive, if there are so many. Returns how many are at hand."""
        room = self.room()
        return min(self.stream.fill(min(count, room)), room)

    def may_hold(self, count: i64) -> bool:
        """Whether there are bytes for `count` values. A count that lacks them is damage.

        It looks no further than the budget would let the values be read.
        """
        count = min(count, self._budget.decoded.left // VALUE_COST + 1)
        return self.fill(count) >= count


@final
class ReadingWire(Wire):
    def __init__(
        self,
        window: Window,
        headers: Source,
        numbering: Pools,
        budget: Budget,
        watcher: Watcher | None,
    ) -> None:
        super().__init__()
        self._window: Final = window
        self._stream: Final = window.stream
        self._headers: Final = headers
        self._numbering: Final = numbering
        self._budget: Final = budget
        self._watcher: Final = watcher

    def carry(self, band: Band, length: i64) -> None:
        if length == 0:
            return
        stream = self._stream
        start = stream.offset()
        try:
            if not self._window.may_hold(length):
                raise ArchiveError(CUT_SHORT)
            self._budget.decoded.spend(OBJECT_COST + VALUE_COST * max(0, length))
            reader = self._read(band, length)
        except ArchiveError as error:
            raise located(error, f"band {band.name}", start) from None
        stream.pos = reader.pos
        band.size = length
        if band.pool != NO_POOL and band.pool < pools.FIELD_VALUE:
            self._numbering.resolve(band)
        if self._watcher is not None:
            self._watcher.band(band, reader.scheme_name(), start, stream.offset())

    def carry_terminated(self, band: Band, terminators: i64) -> bytes:
        stream = self._stream
        length: i64 = 0
        while terminators and self._window.may_hold(length + 1):
            end = self._window.fill(2 * length + 1) + stream.pos
            data, at = stream.data, stream.pos + length
            while terminators and at < end:
                terminators -= i64(data[at] == TERMINATOR)
                at += 1
            length = at - stream.pos
            if length * VALUE_COST > self._budget.decoded.left:
                break
        values = stream.peek(length)
        if terminators or self._watcher is not None:  # to name the fault, or to show the band
            self.carry(band, length + terminators)
        else:
            self._budget.decoded.spend(OBJECT_COST + VALUE_COST * length)
            stream.pos += length
        return values

    def reserve(self) -> Wire:
        return self

    def _read(self, band: Band, length: i64) -> BandReader:
        """Few bands take over two bytes a value, and no coding takes sixteen."""
        specifiers = self._headers.pos
        try:
            return self._read_within(band, length, 2 * length + 64)
        except ArchiveError:
            self._headers.pos = specifiers
        return self._read_within(band, length, 16 * length + (1 << 20))

    def _read_within(self, band: Band, length: i64, size: i64) -> BandReader:
        at_hand = self._window.fill(size)
        reader = BandReader(self._stream.data, self._stream.pos, self._headers)
        reader.end = reader.pos + at_hand
        band.values = reader.read(band.coding, length)
        return reader


def located(error: ArchiveError, part: str, offset: i64) -> ArchiveError:
    """One of the band reader's bare causes, with the place added."""
    return ArchiveError(
        f"damaged archive: {error} in {part}, which starts at offset {offset}", offset=offset
    )


def cut_short(part: str, offset: i64) -> ArchiveError:
    return located(ArchiveError(CUT_SHORT), part, offset)
