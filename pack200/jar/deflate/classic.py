"""The raw streams of classic zlib, which are those of Java's Deflater, on every Python.

Levels are 1 to 9. Some Pythons link a fork of zlib, whose streams are valid but different.
"""

import zlib
from collections.abc import Iterator
from typing import Final

# Whole windows: where zlib's input is cut anywhere else, a match can change.
_PIECE: Final = 1 << 18


def deflate(data: bytes, level: int) -> bytes:
    return zlib.compress(data, level, -zlib.MAX_WBITS)


def deflate_pieces(data: bytes, level: int) -> Iterator[bytes]:
    """The same stream, in pieces of under a megabyte. Some may be empty."""
    compressor = zlib.compressobj(level, zlib.DEFLATED, -zlib.MAX_WBITS)
    for start in range(0, len(data), _PIECE):
        yield compressor.compress(memoryview(data)[start : start + _PIECE])
    yield compressor.flush()
