"""A deflater for short inputs, where the place and the header of each block count.

libdeflate does not cut a short input into blocks. But a small archive is a few runs of text between
runs of small numbers, and blocks that follow those save two or three parts in a hundred.
"""

import math
from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i32, i64

from pack200.container.deflating import bits
from pack200.container.deflating.bits import FIRST_DISTANCE, FIXED_WIDTHS, SYMBOLS, BitWriter
from pack200.container.deflating.huffman import MAX_WIDTH, Header, code_widths, codes_of, smoothed
from pack200.container.deflating.matches import Matches, Steps
from pack200.ints import Ints, zeros

MAX_SIZE: Final = 65535  # so that any stretch fits one stored block

_BIT: Final = 16  # prices are in sixteenths
_ROUNDS: Final = 3  # of parsing a block at the prices that the last parse gave
_TOLERANCES: Final = [0, 2, 3, 5]
_PLACES: Final = 48  # besides the caller's, at which a block may end
_TINY: Final = 2048  # below this, fixed codes may serve most of the input
_STORED_HEADER: Final = 36

# An estimate of a dynamic header, in bits: a base, each symbol, and each gap between symbols.
_HEADER_BASE: Final = 80.0
_HEADER_SYMBOL: Final = 3.0
_HEADER_GAP: Final = 5.0


def deflate_small(data: bytes, hints: list[int]) -> bytes:
    """One stream for 1 to MAX_SIZE bytes. `hints` are offsets at which their nature may change."""
    matches = Matches(data)
    fixed = matches.cheapest(0, len(data), _fixed_prices())
    parses = [matches.cheapest(0, len(data), _prices(fixed.counts()))]
    if len(data) < _TINY:
        parses.append(fixed)
    plans = dict.fromkeys([tuple(_cuts(steps, hints)) for steps in parses])
    return min([_write_blocks(matches, list(cuts)) for cuts in plans], key=len)


def _write_blocks(matches: Matches, cuts: list[i64]) -> bytes:
    out = BitWriter()
    for block in range(1, len(cuts)):
        out.put(i64(block == len(cuts) - 1), 1)
        _write_block(out, matches, cuts[block - 1], cuts[block])
    return out.finish()


@final
class _Block:
    """One way to send a stretch of input under Huffman codes."""

    def __init__(self, steps: Steps, counts: Ints, widths: bytes, header: Header | None) -> None:
        size: i64 = header.size if header else 0
        for symbol in range(SYMBOLS):
            size += i64(counts[symbol]) * (i64(widths[symbol]) + i64(bits.EXTRA_BITS[symbol]))
        self.size: Final = size
        self._steps: Final = steps
        self._widths: Final = widths
        self._header: Final = header

    def write(self, out: BitWriter) -> None:
        steps, widths = self._steps, self._widths
        out.put(bits.DYNAMIC if self._header else bits.FIXED, 2)
        if self._header:
            self._header.write(out)
        codes = extend(codes_of(widths[:FIRST_DISTANCE]), codes_of(widths[FIRST_DISTANCE:]))
        for step in range(steps.lengths.size):
            first, second = steps.symbols(step)
            out.put(i64(codes[first]), i64(widths[first]))
            if second:
                out.put(steps.lengths.at(step) - 3, i64(bits.EXTRA_BITS[first]))
                out.put(i64(codes[second]), i64(widths[second]))
                out.put(steps.distances.at(step) - 1, i64(bits.EXTRA_BITS[second]))
        out.put(i64(codes[bits.END_OF_BLOCK]), i64(widths[bits.END_OF_BLOCK]))


def _write_block(out: BitWriter, matches: Matches, start: i64, stop: i64) -> None:
    steps = matches.cheapest(start, stop, _fixed_prices())
    counts = steps.counts()
    best = _Block(steps, counts, FIXED_WIDTHS, None)
    # Starting from literals alone finds the blocks in which short matches do not pay.
    counts = counts[:]
    for pos in range(start, stop):
        counts[i64(matches.data[pos])] += 1
    for _ in range(_ROUNDS):
        steps = matches.cheapest(start, stop, _prices(counts))
        counts = steps.counts()
    for tolerance in _TOLERANCES:
        smooth = smoothed(counts, tolerance)
        widths = code_widths(smooth[:FIRST_DISTANCE], MAX_WIDTH)
        widths += code_widths(smooth[FIRST_DISTANCE:], MAX_WIDTH)
        for repeats in (True, False):
            block = _Block(steps, counts, widths, Header(widths, repeats))
            if block.size < best.size:
                best = block
    if best.size < _STORED_HEADER + 8 * (stop - start):
        best.write(out)
    else:
        out.put_stored(matches.data[start:stop])


def _fixed_prices() -> Ints:
    prices = zeros(SYMBOLS)
    for symbol in range(SYMBOLS):
        prices[symbol] = _BIT * (i32(FIXED_WIDTHS[symbol]) + i32(bits.EXTRA_BITS[symbol]))
    return prices


def _prices(counts: Ints) -> Ints:
    """What each symbol costs under a code made for these counts, with its share of the header."""
    prices = zeros(SYMBOLS)
    for start, stop in ((0, FIRST_DISTANCE), (FIRST_DISTANCE, SYMBOLS)):
        total = 1.0
        for symbol in range(i64(start), i64(stop)):
            total += float(counts[symbol])
        for symbol in range(i64(start), i64(stop)):
            count = max(float(counts[symbol]), 0.8)
            price = max(1.0, _log2(total / count)) + _HEADER_SYMBOL / count
            prices[symbol] = i32(int(_BIT * price) + _BIT * bits.EXTRA_BITS[symbol])
    return prices


def _log2(number: float) -> float:
    return math.log(number) * 1.4426950408889634


@final
class _Estimate:
    """The size in bits of a block, kept up as symbols are added."""

    def __init__(self, growth: vec[float]) -> None:
        self._growth: Final = growth
        self._counts: Final = zeros(SYMBOLS + 1)
        self._totals: Final = zeros(2)
        self._extra: i64 = 0
        self._fixed: i64 = 0
        self._dynamic = _HEADER_BASE
        self.add(bits.END_OF_BLOCK)

    def add(self, symbol: i64) -> None:
        counts, alphabet = self._counts, i64(symbol >= FIRST_DISTANCE)
        if not counts[symbol]:
            neighbours = i64(counts[symbol - 1] != 0) + i64(counts[symbol + 1] != 0)
            self._dynamic += _HEADER_SYMBOL + _HEADER_GAP * float(1 - neighbours)
        growth = self._growth
        self._dynamic += growth[i64(self._totals[alphabet])] - growth[i64(counts[symbol])]
        counts[symbol] += 1
        self._totals[alphabet] += 1
        self._fixed += i64(FIXED_WIDTHS[symbol])
        self._extra += i64(bits.EXTRA_BITS[symbol])

    def size(self, length: i64) -> i64:
        coded = self._extra + min(self._fixed, i64(int(self._dynamic)))
        return 3 + min(coded, _STORED_HEADER + 8 * length)


def _cuts(steps: Steps, hints: list[int]) -> list[i64]:
    """The offsets, first and last included, that give the smallest blocks by estimate."""
    places, offsets = _places(steps, hints)
    symbols = zeros(2 * steps.lengths.size)
    for step in range(steps.lengths.size):
        first, second = steps.symbols(step)
        symbols[2 * step], symbols[2 * step + 1] = i32(first), i32(second)
    # How n log n grows from each n to the next. Entropy is a sum of such terms.
    terms = [float(n) * _log2(float(n or 1)) for n in range(steps.lengths.size + 3)]
    growth = vec[float]([terms[n + 1] - terms[n] for n in range(steps.lengths.size + 2)])
    count: i64 = len(places)
    sizes, before = zeros(count), zeros(count)
    for start in range(count - 1):
        estimate = _Estimate(growth)
        for stop in range(start + 1, count):
            for step in range(places[stop - 1], places[stop]):
                estimate.add(i64(symbols[2 * step]))
                if symbols[2 * step + 1]:
                    estimate.add(i64(symbols[2 * step + 1]))
            size = sizes[start] + i32(estimate.size(offsets[stop] - offsets[start]))
            if start == 0 or size < sizes[stop]:
                sizes[stop], before[stop] = size, i32(start)
    chosen = [count - 1]
    while chosen[-1]:
        chosen.append(i64(before[chosen[-1]]))
    return [offsets[place] for place in reversed(chosen)]


def _places(steps: Steps, hints: list[int]) -> tuple[list[i64], list[i64]]:
    """The steps at which a block may start or end, and their offsets."""
    count = steps.lengths.size
    stride = count // _PLACES + 4
    places: list[i64] = [0]
    offsets: list[i64] = [0]
    offset: i64 = 0
    passed: i64 = 0  # hints
    for step in range(1, count + 1):
        offset += steps.lengths.at(step - 1)
        due = stride
        while passed < len(hints) and hints[passed] <= offset:
            passed += 1
            due = stride // 4
        if step - places[-1] >= due or step == count:
            places.append(step)
            offsets.append(offset)
    return places, offsets
