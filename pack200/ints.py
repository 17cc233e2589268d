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


def magnitude(value: i64) -> i64:
    """Compiled, `abs` would box it."""
    return value if value > 0 else -value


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
    def reverse(self, start: i64) -> None:
        """Turn round the values from `start` on."""
        end = self.size - 1
        if start < end:
            values = self.values
            while start < end:
                values[start], values[end] = values[end], values[start]
                start += 1
                end -= 1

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


@final
class IdSet:
    """A set of the integers below `bound`, which gives them back in order without sorting.

    It is a tree of 32-bit words, three deep. A bit marks a word below that is yet to be looked at.
    """

    def __init__(self, bound: i64) -> None:
        self.top: Final = (bound | 31) + 1
        """Above every member."""
        self._leaves: Final = vec[i64]([0] * ((bound >> 5) + 2))
        self._branches: Final = vec[i64]([0] * ((bound >> 10) + 2))
        self._roots: Final = vec[i64]([0] * ((bound >> 15) + 2))

    def has(self, member: i64) -> bool:
        return self._leaves[member >> 5] >> (member & 31) & 1 != 0

    def add(self, member: i64) -> None:
        one: i64 = 1
        leaf = self._leaves[member >> 5]
        self._leaves[member >> 5] = leaf | one << (member & 31)
        if not leaf:
            self._branches[member >> 10] |= one << (member >> 5 & 31)
            self._roots[member >> 15] |= one << (member >> 10 & 31)

    def pop(self, last: i64) -> i64:
        """Take out the highest member, or give -1. `last` is the one before, or else `top`.

        Lower members may be added between two calls.
        """
        leaf = last >> 5
        if not self._leaves[leaf]:
            leaf = self._next_leaf(last >> 15)
            if leaf < 0:
                return -1
        return leaf << 5 | _pop_bit(self._leaves, leaf)

    def drain(self, out: IntList) -> None:
        """Move the members to `out`, in ascending order."""
        out.size = 0
        member = self.top
        while (member := self.pop(member)) >= 0:
            out.put(member)
        out.reverse(0)

    def _next_leaf(self, root: i64) -> i64:
        """The highest that is not empty, or -1."""
        while root >= 0:
            if not self._roots[root]:
                root -= 1
                continue
            branch = root << 5 | _highest_bit(self._roots[root])
            while self._branches[branch]:
                leaf = branch << 5 | _pop_bit(self._branches, branch)
                if self._leaves[leaf]:
                    return leaf
            _pop_bit(self._roots, root)
        return -1


def _pop_bit(words: vec[i64], at: i64) -> i64:
    bit = _highest_bit(words[at])
    words[at] ^= i64(1) << bit
    return bit


def _highest_bit(word: i64) -> i64:
    return i64(int(word).bit_length()) - 1


def lowest_bit(word: i64) -> i64:
    """The number of the lowest bit that is set in a positive word."""
    return _highest_bit(word & -word)
