"""Machine integers that behave alike compiled and interpreted."""

from typing import TypeAlias

from librt.vecs import extend, vec
from mypy_extensions import i32, i64

Ints: TypeAlias = "vec[i32]"  # unquoted, the alias fails on import once compiled


def zeros(count: i64) -> Ints:
    return vec[i32]([0] * count)


def wrap32(value: i64) -> i64:
    """Reduce modulo 2^32 into the signed range."""
    return ((value & 0xFFFF_FFFF) ^ 0x8000_0000) - 0x8000_0000


class IntList:
    """A growing list of 32-bit integers: the first `size` of `values`."""

    def __init__(self) -> None:
        self.values = zeros(0)
        self.size: i64 = 0

    def put(self, value: i64) -> None:
        """Append a value, which must fit in 32 signed bits."""
        size = self.size
        if size == len(self.values):
            self._grow()
        self.values[size] = i32(value)
        self.size = size + 1

    def at(self, index: i64) -> i64:
        return i64(self.values[index])

    def trimmed(self) -> Ints:
        """The values, without spare room."""
        if self.size < len(self.values):
            self.values = self.values[: self.size]
        return self.values

    def _grow(self) -> None:
        self.values = extend(self.values, zeros(self.size + 16))
