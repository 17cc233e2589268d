"""Chooses how each band is coded."""

from mypy_extensions import i64

from pack200.coding.bhsd import SIGNED5, Coding
from pack200.coding.writer import write_band
from pack200.ints import Ints


def encode_bands(bands: list[tuple[Coding, Ints]], effort: int) -> tuple[bytes, list[bytes]]:
    """`band_headers`, and the bytes of each band, given its default coding and values."""
    written = [write_band(default, _choose(default, values), values) for default, values in bands]
    return b"".join([header for header, _ in written]), [band for _, band in written]


def _choose(default: Coding, values: Ints) -> Coding:
    smallest: i64 = 0
    largest: i64 = 0
    for value in values:
        smallest = min(smallest, i64(value))
        largest = max(largest, i64(value))
    return default if default.carries(smallest, largest) else SIGNED5
