"""Whether and how one entry of a jar is deflated."""

import zlib
from enum import Enum
from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from pack200.jar.deflate.fast import crc32, deflate_compress
from pack200.jar.model import Entry

SMALL_JAR: Final = 256 << 10  # this many bytes of entries deflate in a few milliseconds
_TINY: Final = 64  # libdeflate does not try to compress fewer bytes


class Style(Enum):
    """Whose jar to write."""

    FAST = "fast"
    """unpack200's entries, compressed by libdeflate."""
    JDK = "jdk"
    """unpack200's jar, byte for byte."""
    ECLIPSE = "eclipse"
    """The jar that Eclipse's build signs, byte for byte."""


@final
@mypyc_attr(acyclic=True)
class Job:
    """One entry on its way into a jar, with `position` bytes of entries before it."""

    def __init__(self, entry: Entry, style: Style, position: i64) -> None:
        self.entry: Final = entry
        self.style: Final = style
        self.position: Final = position
        self.crc: Final[i64] = crc32(entry.data)
        self.size: Final[i64] = len(entry.data)
        self.stored_size = self.size
        self.deflated: bytes | bytearray | None = None
        self.wanted: Final = style is Style.ECLIPSE or (entry.deflate and self.size > 0)

    def run(self) -> None:
        """Deflate if that is `wanted`, with the GIL released."""
        if not self.wanted:
            return
        stream = self._deflate()
        if self.style is Style.ECLIPSE or len(stream) < self.size + self.size // 2:
            self.deflated = stream
            self.stored_size = len(stream)

    def _deflate(self) -> bytes | bytearray:
        data = self.entry.data
        if self.style is not Style.FAST:
            return zlib.compress(data, 6, -zlib.MAX_WBITS)
        if self.size < _TINY:
            # Here zlib's length decides whether unpack200 stores the entry. Its smallest tables
            # give the same stream, and are quicker to clear.
            compressor = zlib.compressobj(6, zlib.DEFLATED, -9, 1)
            return compressor.compress(data) + compressor.flush()
        return deflate_compress(data, self._level())

    def _level(self) -> int:
        """The cheapest of libdeflate's levels that keeps a jar of such entries within 2% of zlib's.

        The low levels hold on average, so a jar must be large before it gets them.
        """
        if not self.entry.name.endswith(".class"):
            return 6 if self.size < 64 << 10 else 7
        if self.position < SMALL_JAR or self.size >= 32 << 10:
            return 6
        return 1 if self.size < 4 << 10 else 4
