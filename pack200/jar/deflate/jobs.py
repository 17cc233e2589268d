"""One entry to be deflated."""

from collections.abc import Iterator
from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from pack200.jar.deflate import classic
from pack200.jar.deflate.bits import BitWriter, literal_block
from pack200.jar.deflate.fast import crc32, deflate_compress
from pack200.jar.model import Entry
from pack200.jar.outgoing import Part
from pack200.jar.zip_format import HUGE
from pack200.system.storage import stored

_SLICE: Final = 4 << 20
_TINY: Final = 64  # libdeflate does not try to compress fewer bytes


@final
@mypyc_attr(acyclic=True)
class Job:
    """The `level` is one of `classic.py` or, if `is_fast`, libdeflate's. At 0 it is stored."""

    def __init__(self, entry: Entry, level: i64, is_fast: bool = False) -> None:
        self.entry: Final = entry
        self.level = level
        self.crc: Final[i64] = crc32(entry.data)
        self.size: Final[i64] = len(entry.data)
        self.stream: Part = entry.data
        self.stored_size = self.size
        self.is_fast: Final = is_fast

    def run(self) -> None:
        """Deflate, with the GIL released."""
        data, level = self.entry.data, self.level
        if level and self.size > HUGE:  # its stream may be as large again, and waits on disk
            spool = stored((_fast_pieces if self.is_fast else classic.deflate_pieces)(data, level))
            self.stream, self.stored_size = spool, spool.size
        elif level:
            stream = _fast(data, level) if self.is_fast else classic.deflate(data, level)
            self.stream, self.stored_size = stream, len(stream)

    def store(self) -> None:
        self.level, self.stream, self.stored_size = 0, self.entry.data, self.size


def _fast(data: bytes, level: i64) -> bytes | bytearray:
    """Of a tiny entry, it is zlib's length that decides whether unpack200 stores it."""
    if len(data) >= _TINY:
        return deflate_compress(data, level)
    return classic.deflate(data, 6) if _may_match(data) else literal_block(data)


def _may_match(data: bytes) -> bool:
    size: i64 = len(data)
    for later in range(i64(1), size - 2):
        for at in range(later):
            if data[at] == data[later] and data[at + 1] == data[later + 1]:
                return True
    return False


def _fast_pieces(data: bytes, level: int) -> Iterator[bytes]:
    from pack200.jar.deflate.splice import splice

    out = BitWriter()
    for start in range(0, len(data), _SLICE):
        stream = deflate_compress(memoryview(data)[start : start + _SLICE], level)
        splice(out, bytes(stream), start + _SLICE >= len(data))
        yield out.drain()
    yield out.finish()
