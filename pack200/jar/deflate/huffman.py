"""Huffman codes, and the header in which a dynamic block states its own.

Wherever several answers are as good, this gives the one that classic zlib does.
"""

from typing import Final, final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i32, i64, u8

from pack200.ints import IntList, Ints, zeros
from pack200.jar.deflate import bits
from pack200.jar.deflate.bits import FIRST_DISTANCE, BitWriter, reversed_bits

MAX_WIDTH: Final = 15
_MAX_HEADER_WIDTH: Final = 7
# A node of a tree is one number: its weight, then its height, then its name in the low bits.
_NAME_BITS: Final = 10
_NAME: Final = (1 << _NAME_BITS) - 1
_HEIGHT: Final = 0xFF << _NAME_BITS
_WEIGHT_SHIFT: Final = _NAME_BITS + 8


def code_widths(counts: Ints, limit: i64) -> bytes:
    """The bits in each symbol's code. At least two get one, as inflaters want a complete code."""
    symbols: i64 = len(counts)
    heap = _Heap(counts)
    # Huffman's construction. Nodes 2n and 2n + 1 to leave the heap join as `symbols + n`.
    joins = heap.size - 1
    names = zeros(2 * joins)
    for join in range(joins):
        first = heap.pop()
        second = heap.nodes[1]
        names[2 * join] = i32(first & _NAME)
        names[2 * join + 1] = i32(second & _NAME)
        weight = (first >> _WEIGHT_SHIFT) + (second >> _WEIGHT_SHIFT)
        height = max(first & _HEIGHT, second & _HEIGHT) + (1 << _NAME_BITS)
        heap.sink(1, weight << _WEIGHT_SHIFT | height | symbols + join)

    depths = zeros(symbols + joins)
    leaves = zeros(limit + 1)  # how many there are of each width
    too_deep: i64 = 0
    for place in range(2 * joins - 1, -1, -1):
        name = i64(names[place])
        depth = i64(depths[symbols + (place >> 1)]) + 1
        depths[name] = i32(depth)
        too_deep += i64(depth > limit)
        if name < symbols:
            leaves[min(depth, limit)] += 1
    if too_deep:
        _make_room(leaves, too_deep)
        depth = limit
        for leaf in names:  # the rarest come first
            if i64(leaf) < symbols:
                while not leaves[depth]:
                    depth -= 1
                leaves[depth] -= 1
                depths[i64(leaf)] = i32(depth)
    widths = BytesWriter()
    for symbol in range(symbols):
        widths.append(u8(depths[symbol]))
    return widths.getvalue()


def _make_room(leaves: Ints, too_deep: i64) -> None:
    """For each two nodes past the limit, a leaf steps down and one of the widest joins it."""
    limit = len(leaves) - 1
    while too_deep > 0:
        width = limit - 1
        while not leaves[width]:
            width -= 1
        leaves[width] -= 1
        leaves[width + 1] += 2
        leaves[limit] -= 1
        too_deep -= 2


@final
class _Heap:
    """A binary heap from index 1. Names are not compared, so its own shape settles ties."""

    def __init__(self, counts: Ints) -> None:
        nodes = vec[i64]([0] * (len(counts) + 1))
        size: i64 = 0
        for symbol in range(len(counts)):
            if counts[symbol]:
                size += 1
                nodes[size] = i64(counts[symbol]) << _WEIGHT_SHIFT | symbol
        while size < 2:
            last = nodes[size] & _NAME
            size += 1
            nodes[size] = 1 << _WEIGHT_SHIFT | (last + 1 if size == 2 and last < 2 else i64(0))
        self.nodes: Final = nodes
        self.size = size
        for place in range(size >> 1, 0, -1):
            self.sink(place, nodes[place])

    def pop(self) -> i64:
        least = self.nodes[1]
        self.size -= 1
        self.sink(1, self.nodes[self.size + 1])
        return least

    def sink(self, place: i64, node: i64) -> None:
        """Put `node` at `place`, or as far below it as it belongs."""
        nodes, size = self.nodes, self.size
        while (child := 2 * place) <= size:
            if child < size:
                child += i64(nodes[child + 1] <= nodes[child] | _NAME)
            if node <= nodes[child] | _NAME:
                break
            nodes[place] = nodes[child]
            place = child
        nodes[place] = node


def cost(counts: Ints, widths: bytes, extra_bits: bytes) -> i64:
    """The bits that so many of each symbol take."""
    total: i64 = 0
    for symbol in range(len(counts)):
        total += i64(counts[symbol]) * (i64(widths[symbol]) + i64(extra_bits[symbol]))
    return total


def codes_of(widths: bytes) -> Ints:
    """Each symbol's code, with its bits reversed as they lie in the stream."""
    following = zeros(MAX_WIDTH + 2)  # the next code of each width
    for symbol in range(i64(len(widths))):
        following[i64(widths[symbol]) + 1] += 1
    following[1] = 0
    for width in range(2, MAX_WIDTH + 1):
        following[width] = (following[width] + following[width - 1]) << 1
    codes = zeros(len(widths))
    for symbol in range(i64(len(widths))):
        width = i64(widths[symbol])
        if width:
            code = i64(following[width])
            following[width] = i32(code + 1)
            codes[symbol] = i32(reversed_bits(code, width))
    return codes


@final
class Header:
    """The widths of a dynamic block's codes, as runs under a Huffman code of their own."""

    def __init__(self, widths: bytes) -> None:
        literals = widths[:FIRST_DISTANCE].rstrip(b"\0")
        distances = widths[FIRST_DISTANCE:].rstrip(b"\0")
        both = IntList()
        _add_runs(both, literals)
        _add_runs(both, distances)
        runs = both.trimmed()
        counts = zeros(len(bits.HEADER_ORDER))
        for run in runs:
            counts[i64(run) & 31] += 1
        own = code_widths(counts, _MAX_HEADER_WIDTH)
        stated = bytes([own[symbol] for symbol in bits.HEADER_ORDER]).rstrip(b"\0").ljust(4, b"\0")
        self.size: Final = 14 + 3 * i64(len(stated)) + cost(counts, own, bits.HEADER_EXTRA_BITS)
        self._literal_count: Final = len(literals)
        self._distance_count: Final = len(distances)
        self._runs: Final = runs
        self._own_widths: Final = own
        self._stated: Final = stated

    def write(self, out: BitWriter) -> None:
        out.put(self._literal_count - bits.FIRST_LENGTH, 5)
        out.put(self._distance_count - 1, 5)
        out.put(len(self._stated) - 4, 4)
        for width in self._stated:
            out.put(width, 3)
        codes = codes_of(self._own_widths)
        for run in self._runs:
            symbol = i64(run) & 31
            out.put(i64(codes[symbol]), self._own_widths[symbol])
            out.put((i64(run) >> 5) - bits.HEADER_LEAST_RUN[symbol], bits.HEADER_EXTRA_BITS[symbol])


def _add_runs(runs: IntList, widths: bytes) -> None:
    """Each run is its length times 32, plus its symbol."""
    size: i64 = len(widths)
    at: i64 = 0
    while at < size:
        symbol = i64(widths[at])
        length: i64 = 1
        while at + length < size and length < 138 and i64(widths[at + length]) == symbol:
            length += 1
        if length >= 3 and symbol == 0:
            symbol = bits.FEW_ZEROS + i64(length >= 11)
        elif length >= 3 and at and i64(widths[at - 1]) == symbol:
            symbol = bits.REPEAT
            length = min(length, 6)
        else:
            length = 1
        runs.put(length << 5 | symbol)
        at += length
