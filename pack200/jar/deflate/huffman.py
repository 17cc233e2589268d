"""Huffman codes, and the header in which a dynamic block states its own."""

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i32, i64, u8

from pack200.ints import IntList, Ints, zeros
from pack200.jar.deflate import bits
from pack200.jar.deflate.bits import FIRST_DISTANCE, BitWriter

MAX_WIDTH: Final = 15
_MAX_HEADER_WIDTH: Final = 7


def code_widths(counts: Ints, limit: i64) -> bytes:
    """The bits in each symbol's code. At least two get one, as inflaters want a complete code."""
    leaves = [i64(counts[symbol]) << 9 | symbol for symbol in range(len(counts)) if counts[symbol]]
    leaves += [symbol for symbol in range(2) if not counts[symbol]][: max(0, 2 - len(leaves))]
    leaves.sort()
    flattening: i64 = 0
    depths = _depths(leaves, flattening)
    while i64(depths[0]) > limit:  # the rarest symbol is the deepest
        flattening += 1
        depths = _depths(leaves, flattening)
    widths = BytesWriter()
    widths.write(bytes(len(counts)))
    for place in range(i64(len(leaves))):
        widths[leaves[place] & 511] = u8(depths[place])
    return widths.getvalue()


def _depths(leaves: list[i64], flattening: i64) -> Ints:
    """Huffman's construction. Leaves and new nodes both ascend, so two queues serve as a heap."""
    count: i64 = len(leaves)
    root = 2 * count - 2
    weights, parents, depths = zeros(root + 1), zeros(root + 1), zeros(root + 1)
    for leaf in range(count):
        weights[leaf] = i32(max(leaves[leaf] >> 9, 1 << flattening))
    leaf, inner = 0, count
    for node in range(count, root + 1):
        for _ in range(2):
            if leaf < count and (inner == node or weights[leaf] <= weights[inner]):
                child = leaf
                leaf += 1
            else:
                child = inner
                inner += 1
            parents[child] = i32(node)
            weights[node] += weights[child]
    for node in range(root - 1, -1, -1):
        depths[node] = depths[i64(parents[node])] + 1
    return depths


def smoothed(counts: Ints, tolerance: i64) -> Ints:
    """Level each stretch of similar counts: equal widths in a row make a shorter header."""
    smooth = counts[:]
    start: i64 = 0
    while start < len(counts):
        stop, total = start + 1, i64(counts[start])
        last_used = start
        while total and stop < len(counts) and stop - last_used <= 2:
            excess = i64(counts[stop]) * (stop - start) - total
            if max(excess, -excess) >= tolerance * (stop - start) or stop == FIRST_DISTANCE:
                break
            total += i64(counts[stop])
            if counts[stop]:
                last_used = stop
            stop += 1
        length = last_used + 1 - start
        if length >= 4:
            for symbol in range(start, last_used + 1):
                smooth[symbol] = i32(max(1, (total + length // 2) // length))
        start += length if length >= 4 else 1
    return smooth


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
        for bit in range(width):
            codes[symbol] = codes[symbol] << 1 | following[width] >> i32(bit) & 1
        following[width] += 1
    return codes


@final
class Header:
    """The widths of a dynamic block's codes, as runs under a Huffman code of their own."""

    def __init__(self, widths: bytes, repeats: bool) -> None:
        """`repeats` says whether to use REPEAT, which does not always pay for its own code."""
        literals = widths[:FIRST_DISTANCE].rstrip(b"\0")
        distances = widths[FIRST_DISTANCE:].rstrip(b"\0")
        runs = _runs(literals + distances, repeats)
        counts = zeros(len(bits.HEADER_ORDER))
        for run in runs:
            counts[i64(run) & 31] += 1
        own = code_widths(counts, _MAX_HEADER_WIDTH)
        stated = bytes([own[symbol] for symbol in bits.HEADER_ORDER]).rstrip(b"\0").ljust(4, b"\0")
        size: i64 = 14 + 3 * len(stated)
        for symbol in range(len(counts)):
            size += i64(counts[symbol]) * (i64(own[symbol]) + i64(bits.HEADER_EXTRA_BITS[symbol]))
        self.size: Final = size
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


def _runs(widths: bytes, repeats: bool) -> Ints:
    """Each run is its length times 32, plus its symbol."""
    runs = IntList()
    size: i64 = len(widths)
    at: i64 = 0
    while at < size:
        symbol = i64(widths[at])
        length: i64 = 1
        while at + length < size and length < 138 and i64(widths[at + length]) == symbol:
            length += 1
        if length >= 3 and symbol == 0:
            symbol = bits.FEW_ZEROS + i64(length >= 11)
        elif length >= 3 and repeats and at and i64(widths[at - 1]) == symbol:
            symbol = bits.REPEAT
            length = length - 3 if 6 < length < 9 else min(length, 6)
        else:
            length = 1
        runs.put(length << 5 | symbol)
        at += length
    return runs.trimmed()
