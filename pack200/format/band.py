"""A band, and the wire on which a segment's bands travel in order."""

from typing import Final, final

from mypy_extensions import i64

from pack200.coding.bhsd import Coding
from pack200.errors import ArchiveError
from pack200.ints import IntList, zeros

NO_POOL: Final = -1

# How a band of references sends a null.
NEVER_NULL: Final = 0
NULL_IS_ZERO: Final = 1  # and every other value is an index plus one
NULL_IS_MINUS_ONE: Final = 2

TERMINATOR: Final = 255


@final
class Band(IntList):
    """A list of values that the packer `put`s and the unpacker `take`s.

    A band with a `pool` holds constant ids, with 0 for null. They are indexes only on the wire.
    """

    def __init__(
        self, name: str, coding: Coding, pool: i64 = NO_POOL, null: i64 = NEVER_NULL
    ) -> None:
        super().__init__()
        self.name: Final = name
        self.coding: Final = coding
        self.pool: Final = pool
        self.null: Final = null
        self.taken: i64 = 0

    def take(self) -> i64:
        at = self.taken
        if at >= self.size:
            raise self.fault("has too few values")
        self.taken = at + 1
        return i64(self.values[at])

    def release(self) -> None:
        """Give up the memory of a band that has been used."""
        self.values = zeros(0)
        self.size = 0

    def total(self) -> i64:
        """The sum of a band of counts."""
        values = self.values
        total: i64 = 0
        for at in range(self.size):
            if values[at] < 0:
                raise self.fault(f"holds the impossible count {values[at]}")
            total += i64(values[at])
        return total

    def count(self, wanted: i64, mask: i64 = -1) -> i64:
        """How many values equal `wanted` in the bits of `mask`."""
        values = self.values
        count: i64 = 0
        for at in range(self.size):
            if i64(values[at]) & mask == wanted:
                count += 1
        return count

    def fault(self, what: str) -> ArchiveError:
        return ArchiveError(f"damaged archive: band {self.name} {what}")


class Wire:
    """Carries bands in transmission order.

    The format is stated once, as calls on a wire. The unpacker's wire fills each band as it is
    named, so the length of one can be worked out from those before. This one is the packer's: the
    same calls give it a segment of empty bands, and it remembers their order.
    """

    def __init__(self) -> None:
        self._carried: list[Band | Wire] = []

    @final
    def band(
        self, name: str, coding: Coding, length: i64, pool: i64 = NO_POOL, null: i64 = NEVER_NULL
    ) -> Band:
        band = Band(name, coding, pool, null)
        self.carry(band, length)
        return band

    def carry(self, band: Band, length: i64) -> None:
        """The next band, which has this many values."""
        assert band.size == length, band.name
        self._carried.append(band)

    def carry_terminated(self, band: Band, terminators: i64) -> bytes:
        """The next band, which ends when it has held this many TERMINATORs.

        It is by far the longest, so the unpacker gets it as bytes, and not in `band`.
        """
        self.carry(band, band.size)
        return b""

    def reserve(self) -> "Wire":
        """A place for bands that the packer learns of only later."""
        wire = Wire()
        self._carried.append(wire)
        return wire

    @final
    def bands(self) -> list[Band]:
        bands = []
        for item in self._carried:
            bands += item.bands() if isinstance(item, Wire) else [item]
        return bands
