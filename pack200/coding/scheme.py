"""What all ways of sending a band have in common."""

from typing import Final

from mypy_extensions import i64

from pack200.errors import ArchiveError
from pack200.ints import Ints

CUT_SHORT: Final = "cut short"


class Source:
    """The bytes of `data` from `pos` to `end`, consumed front to back."""

    def __init__(self, data: bytes, pos: i64) -> None:
        self.data: Final = data
        self.pos = pos
        self.end: i64 = len(data)

    def require(self, count: i64) -> None:
        """Weigh a count of bytes, or of values (none takes less than a byte), before it is used."""
        if count < 0:
            raise ArchiveError(f"a negative count ({count})")
        if count > self.end - self.pos:
            raise ArchiveError(CUT_SHORT)

    def take(self, count: i64) -> bytes:
        self.require(count)
        self.pos += count
        return self.data[self.pos - count : self.pos]


class Scheme:
    """A way to send a sequence of 32-bit integers: a plain `Coding`, a `Run` or a `Pop`."""

    def read(self, source: Source, values: Ints, start: i64, stop: i64) -> None:
        """Fill `values[start:stop]`."""
        raise NotImplementedError

    def encode(self, values: Ints) -> list[bytes]:
        """A piece for each plain coding used. The scheme must carry the values."""
        raise NotImplementedError

    def name(self) -> str:
        raise NotImplementedError
