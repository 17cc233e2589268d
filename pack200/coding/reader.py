"""Reads a segment's header numbers and bands."""

from typing import final

from mypy_extensions import i64

from pack200.coding.bhsd import BYTE1, UNSIGNED5, Coding
from pack200.coding.scheme import Scheme, Source
from pack200.coding.specifier import SpecifierParser, escape_in
from pack200.ints import Ints, zeros


@final
class BandReader(Source):
    """Faults raise `ArchiveError` with the bare cause; the caller knows the band's name."""

    def __init__(self, data: bytes, pos: i64) -> None:
        super().__init__(data, pos)
        self._headers = Source(b"", 0)
        self._scheme: Scheme = BYTE1

    def number(self) -> i64:
        """One unsigned 32-bit number of the segment's header."""
        return UNSIGNED5.read_whole(self)

    def use_headers(self, headers: bytes) -> None:
        """Take the further bytes of specifiers from this `band_headers`."""
        self._headers = Source(headers, 0)

    def read(self, default: Coding, count: i64) -> Ints:
        """A whole band."""
        self.require(count)
        self._scheme = self._read_scheme(default) if count and default is not BYTE1 else default
        values = zeros(count)
        self._scheme.read(self, values, 0, count)
        return values

    def scheme_name(self) -> str:
        """How the band last read was coded."""
        return self._scheme.name()

    def _read_scheme(self, default: Coding) -> Scheme:
        start = self.pos
        first = escape_in(default.read_whole(self), default)
        if first < 0:
            self.pos = start
            return default
        return SpecifierParser(self._headers, default, self.end - self.pos).parse(first, False)
