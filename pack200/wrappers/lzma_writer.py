"""Compresses an archive as xz or legacy lzma."""

# Runs interpreted.

import lzma
from collections.abc import Iterator
from typing import Any

from pack200.system.stream import chunks
from pack200.wrappers.parts import Parts

_SMALLEST_DICTIONARY = 1 << 16
_LARGEST_DICTIONARY = 64 << 20  # that of `xz -9`, which every reader can afford
_STREAMING_DICTIONARY = 16 << 20  # the compressor takes eleven times as much, beside a segment
_FEED = 1 << 20


class LzmaWriter:
    """One stream, which is all that some readers take. `add` gives its next pieces."""

    def __init__(self, kind: str, effort: int) -> None:
        self._kind = kind
        self._effort = effort
        self._compressor: lzma.LZMACompressor | None = None

    def add(self, parts: Parts) -> Iterator[bytes]:
        first = parts.head() + parts.bands
        if self._compressor is None:
            size = sum(map(len, first)) + parts.files_size
            is_held = parts.is_last and size <= _LARGEST_DICTIONARY
            self._compressor = self._start(size if is_held else _STREAMING_DICTIONARY)
        for pieces in first, parts.files:
            yield from map(self._compressor.compress, chunks(pieces, _FEED))
        if parts.is_last:
            yield self._compressor.flush()

    def _start(self, size: int) -> lzma.LZMACompressor:
        if self._kind == "xz":
            filters = [settings(lzma.FILTER_LZMA2, size, self._effort)]
            return lzma.LZMACompressor(lzma.FORMAT_XZ, lzma.CHECK_CRC32, filters=filters)
        filters = [settings(lzma.FILTER_LZMA1, size, self._effort)]
        return lzma.LZMACompressor(lzma.FORMAT_ALONE, filters=filters)


def settings(method: int, size: int, effort: int) -> dict[str, Any]:
    return {
        "id": method,
        "preset": 1 if effort <= 1 else 6 if effort <= 6 else 9 | lzma.PRESET_EXTREME,
        # A dictionary larger than the data only costs memory, here and for whoever unpacks.
        "dict_size": max(1 << (size - 1).bit_length(), _SMALLEST_DICTIONARY),
        "pb": 0,  # bands have no alignment
    }
