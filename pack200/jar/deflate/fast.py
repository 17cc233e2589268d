"""libdeflate, made to raise MemoryError when memory is short.

Its binding does not check that it got its compressor or decompressor, and crashes without one. So
each call first takes all the memory that it will need, untouched, and gives it back. No other
thread can take it in between: the GIL changes hands after a call, never after a `del`.
"""

from io import BufferedReader, BytesIO
from typing import Final

import deflate  # noqa: TID251
from deflate import DeflateError, crc32  # noqa: TID251
from mypy_extensions import i64

__all__ = ["DeflateError", "crc32", "deflate_compress", "deflate_decompress", "gzip_decompress"]

# What libdeflate allocates, and over 256 kB for what the C library adds when its heap grows.
_DECOMPRESSOR: Final = 300 << 10
_COMPRESSOR: Final = 1 << 20
_THOROUGH_COMPRESSOR: Final = 9 << 20
_FIRST_THOROUGH_LEVEL: Final = 10


def deflate_compress(data: bytes | memoryview, level: int) -> bytearray:
    size: i64 = len(data)
    state: i64 = _COMPRESSOR if level < _FIRST_THOROUGH_LEVEL else _THOROUGH_COMPRESSOR
    room = _reserve(state + size + (size >> 9))
    del room
    return deflate.deflate_compress(data, level)


def deflate_decompress(stream: bytes | memoryview, size: i64) -> bytearray:
    room = _reserve(_DECOMPRESSOR + size)
    del room
    return deflate.deflate_decompress(stream, size)


def gzip_decompress(member: bytes | memoryview, size: i64) -> bytearray:
    """`size` must not be 0, which tells the binding to trust the trailer."""
    room = _reserve(_DECOMPRESSOR + size)
    del room
    return deflate.gzip_decompress(member, size)


def _reserve(size: i64) -> object:
    """A reader's buffer is memory that nothing clears, so its size costs no time."""
    return BufferedReader(BytesIO(), size)
