"""The wire that fills each band from an archive's bytes."""

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from pack200.coding.reader import BandReader
from pack200.errors import ArchiveError
from pack200.format import pools
from pack200.format.band import NO_POOL, TERMINATOR, Band, Wire
from pack200.format.budget import OBJECT_COST, VALUE_COST, Budget
from pack200.format.pools import Pools

# Told of each band that has values: the band, how it was coded, and its start and end offsets.
BandWatcher = Callable[[Band, str, int, int], None]


@final
class ReadingWire(Wire):
    def __init__(
        self,
        reader: BandReader,
        data: bytes,
        numbering: Pools,
        budget: Budget,
        watcher: BandWatcher | None,
    ) -> None:
        super().__init__()
        self._reader: Final = reader
        self._data: Final = data
        self._numbering: Final = numbering
        self._budget: Final = budget
        self._watcher: Final = watcher

    def carry(self, band: Band, length: i64) -> None:
        if length == 0:
            return
        reader = self._reader
        start = reader.pos
        if 0 < length <= reader.end - start:  # otherwise the reader names the damage
            self._budget.decoded.spend(OBJECT_COST + VALUE_COST * length)
        try:
            band.values = reader.read(band.coding, length)
        except ArchiveError as error:
            raise located(error, f"band {band.name}", start) from None
        band.size = length
        if band.pool != NO_POOL and band.pool < pools.FIELD_VALUE:
            self._numbering.resolve(band)
        if self._watcher is not None:
            self._watcher(band, reader.scheme_name(), start, reader.pos)

    def carry_terminated(self, band: Band, terminators: i64) -> None:
        data = self._data
        at = self._reader.pos
        end = self._reader.end
        while terminators and at < end:
            terminators -= i64(data[at] == TERMINATOR)
            at += 1
        self.carry(band, at - self._reader.pos + terminators)

    def reserve(self) -> Wire:
        return self


def located(error: ArchiveError, part: str, offset: i64) -> ArchiveError:
    """One of the band reader's bare causes, with the place added."""
    return ArchiveError(f"damaged archive: {error} in {part}, which starts at offset {offset}")
