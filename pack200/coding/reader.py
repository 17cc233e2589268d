"""Reads a band, in whatever scheme it was sent."""

from typing import Final, final

from mypy_extensions import i64

from pack200.coding.bhsd import BYTE1, Coding
from pack200.coding.scheme import Scheme, Source
from pack200.coding.specifier import SpecifierParser, escape_in
from pack200.ints import Ints, zeros


@final
class BandReader(Source):
    """Faults raise `ArchiveError` with the bare cause; the caller knows the band's name."""

    def __init__(self, data: bytes, pos: i64, headers: Source) -> None:
        """The further bytes of specifiers come from `headers`, which is `band_headers`."""
        super().__init__(data, pos)
        self._headers: Final = headers
        self._scheme: Scheme = BYTE1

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
