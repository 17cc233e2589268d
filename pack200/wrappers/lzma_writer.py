"""Compresses an archive as xz or legacy lzma."""

# Runs interpreted.

import lzma

_SMALLEST_DICTIONARY = 1 << 16
_LARGEST_DICTIONARY = 64 << 20  # that of `xz -9`, which every reader can afford


def compress(data: bytes, kind: str, effort: int) -> bytes:
    # A dictionary larger than the data only costs memory, here and for whoever unpacks.
    dictionary = min(max(1 << len(data).bit_length(), _SMALLEST_DICTIONARY), _LARGEST_DICTIONARY)
    settings = {
        "id": lzma.FILTER_LZMA2 if kind == "xz" else lzma.FILTER_LZMA1,
        "preset": 1 if effort <= 1 else 6 if effort <= 6 else 9 | lzma.PRESET_EXTREME,
        "dict_size": dictionary,
        "pb": 0,  # bands have no alignment
    }
    if kind == "xz":
        return lzma.compress(data, lzma.FORMAT_XZ, lzma.CHECK_CRC32, filters=[settings])
    return lzma.compress(data, lzma.FORMAT_ALONE, filters=[settings])
