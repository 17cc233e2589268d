"""Machine integers that behave alike compiled and interpreted."""

from typing import Final, TypeAlias, final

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

    @final
    def put(self, value: i64) -> None:
        """Append a value, which must fit in 32 signed bits."""
        size = self.size
        if size == len(self.values):
            self.reserve(2 * size + 16)
        self.values[size] = i32(value)
        self.size = size + 1

    @final
    def put_pair(self, first: i64, second: i64) -> None:
        size = self.size
        if size + 2 > len(self.values):
            self.reserve(2 * size + 16)
        values = self.values
        values[size] = i32(first)
        values[size + 1] = i32(second)
        self.size = size + 2

    @final
    def at(self, index: i64) -> i64:
        return i64(self.values[index])

    @final
    def trimmed(self) -> Ints:
        """The values, without spare room."""
        if self.size < len(self.values):
            self.values = self.values[: self.size]
        return self.values

    @final
    def reserve(self, room: i64) -> None:
        """Make room for this many values in all."""
        if room > len(self.values):
            self.values = extend(self.values, zeros(room - len(self.values)))


# A De Bruijn multiplier: its product with each power of two has different bits 27 to 31.
_DE_BRUIJN: Final = 0x077C_B531
_BIT_NUMBERS: Final = bytes(sorted(range(32), key=lambda bit: (_DE_BRUIJN << bit) >> 27 & 31))


@final
class IdSet:
    """A set of the integers below `bound`, which gives them back in order without sorting.

    It is a tree of 32-bit words, three deep, in which a bit marks a word below that is not empty.
    """

    def __init__(self, bound: i64) -> None:
        self._leaves: Final = vec[i64]([0] * ((bound >> 5) + 1))
        self._branches: Final = vec[i64]([0] * ((bound >> 10) + 1))
        self._roots: Final = vec[i64]([0] * ((bound >> 15) + 1))

    def has(self, member: i64) -> bool:
        return self._leaves[member >> 5] >> (member & 31) & 1 != 0

    def add(self, member: i64) -> None:
        one: i64 = 1
        leaf = self._leaves[member >> 5]
        self._leaves[member >> 5] = leaf | one << (member & 31)
        if not leaf:
            self._branches[member >> 10] |= one << (member >> 5 & 31)
            self._roots[member >> 15] |= one << (member >> 10 & 31)

    def drain(self, out: IntList) -> None:
        """Move the members to the end of `out`, in ascending order."""
        for root in range(i64(len(self._roots))):
            branches = _take(self._roots, root)
            while branches:
                branch = root << 5 | lowest_bit(branches)
                branches &= branches - 1
                leaves = _take(self._branches, branch)
                while leaves:
                    leaf = branch << 5 | lowest_bit(leaves)
                    leaves &= leaves - 1
                    members = _take(self._leaves, leaf)
                    while members:
                        out.put(leaf << 5 | lowest_bit(members))
                        members &= members - 1


def _take(words: vec[i64], at: i64) -> i64:
    word = words[at]
    words[at] = 0
    return word


def lowest_bit(word: i64) -> i64:
    """The number of the lowest bit that is set in a positive word."""
    bit = word & -word
    if bit >> 32:
        return 32 + _BIT_NUMBERS[(bit >> 32) * _DE_BRUIJN >> 27 & 31]
    return _BIT_NUMBERS[bit * _DE_BRUIJN >> 27 & 31]
