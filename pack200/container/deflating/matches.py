"""Finds the matches in a short input, and the cheapest way through them at given prices."""

from typing import Final, final

from librt.strings import read_u16_le
from librt.vecs import vec
from mypy_extensions import i32, i64

from pack200.container.deflating import bits
from pack200.ints import IntList, Ints, zeros

_SHORTEST: Final = 3
_LONGEST: Final = 257
_WINDOW: Final = 32768
_CANDIDATES: Final = 48  # looked at for each position
_LONG_ENOUGH: Final = 32  # no shorter part of such a match is tried


@final
class Steps:
    """Literals and matches. A literal has length 1, and its byte in the place of a distance."""

    def __init__(self) -> None:
        self.lengths: Final = IntList()
        self.distances: Final = IntList()

    def symbols(self, step: i64) -> tuple[i64, i64]:
        """The step's two symbols. A literal's second is 0."""
        length, distance = self.lengths.at(step), self.distances.at(step)
        if length == 1:
            return distance, 0
        return bits.length_symbol(length), bits.distance_symbol(distance)

    def counts(self) -> Ints:
        """How often a block of these steps has each symbol."""
        counts = zeros(bits.SYMBOLS)
        counts[bits.END_OF_BLOCK] = 1
        for step in range(self.lengths.size):
            first, second = self.symbols(step)
            counts[first] += 1
            counts[second] += i32(second != 0)
        return counts


@final
class Matches:
    """For each position, the nearest match of each length."""

    def __init__(self, data: bytes) -> None:
        size: i64 = len(data)
        self.data: Final = data
        self._starts: Final = zeros(size + 1)  # of each position's matches, in the next list
        self._found: Final = IntList()  # length, distance and its symbol, by ascending length
        latest = zeros(4096)  # a position plus one, by the hash of its three bytes
        earlier = zeros(size)
        for pos in range(size):
            if pos + _SHORTEST <= size:
                slot = (i64(read_u16_le(data, pos)) << 8 | i64(data[pos + 2])) * 0x9E37_79B1 >> 20
                earlier[pos] = latest[slot & 4095]
                latest[slot & 4095] = i32(pos + 1)
                self._find(pos, earlier)
            self._starts[pos + 1] = i32(self._found.size)

    def _find(self, pos: i64, earlier: Ints) -> None:
        data = self.data
        longest: i64 = min(_LONGEST, len(data) - pos)
        best: i64 = _SHORTEST - 1
        other = pos
        for _ in range(_CANDIDATES):
            other = i64(earlier[other]) - 1
            if other < 0 or pos - other > _WINDOW or best == longest:
                return
            if i64(data[other + best]) == i64(data[pos + best]):
                length: i64 = 0
                while length < longest and i64(data[other + length]) == i64(data[pos + length]):
                    length += 1
                if length > best:
                    best = length
                    self._found.put(length)
                    self._found.put(pos - other)
                    self._found.put(bits.distance_symbol(pos - other))

    def cheapest(self, start: i64, stop: i64, prices: Ints) -> Steps:
        """The steps from `start` to `stop`. Each symbol's price includes its extra bits."""
        data, found, starts = self.data, self._found.values, self._starts
        length_symbols = _LENGTH_SYMBOLS
        size = stop - start
        onward, lengths, distances = zeros(size + 1), zeros(size), zeros(size)
        for done in range(size):
            at = size - 1 - done
            best_length: i64 = 1
            best_distance = i32(data[start + at])
            best = onward[at + 1] + prices[i64(best_distance)]
            length: i64 = _SHORTEST
            match = i64(starts[start + at])
            while match < i64(starts[start + at + 1]):
                longest = min(i64(found[match]), size - at)
                distance_price = prices[i64(found[match + 2])]
                if longest - length > _LONG_ENOUGH:
                    length = longest
                while length <= longest:
                    price = distance_price + prices[i64(length_symbols[length])]
                    if price + onward[at + length] < best:
                        best = price + onward[at + length]
                        best_length, best_distance = length, found[match + 1]
                    length += 1
                match += 3
            onward[at], lengths[at], distances[at] = best, i32(best_length), best_distance
        steps = Steps()
        at = 0
        while at < size:
            steps.lengths.put(i64(lengths[at]))
            steps.distances.put(i64(distances[at]))
            at += i64(lengths[at])
        return steps


_LENGTH_SYMBOLS: Final = vec[i32]([i32(bits.length_symbol(n)) for n in range(_LONGEST + 1)])
