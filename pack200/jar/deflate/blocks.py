"""Writes bytes and matches as deflate blocks, cut and coded as by classic zlib or Info-ZIP."""

from typing import Final, final

from mypy_extensions import i32, i64

from pack200.ints import Ints, zeros
from pack200.jar.deflate import bits
from pack200.jar.deflate.bits import EXTRA_BITS, FIRST_DISTANCE, FIXED_WIDTHS, MIN_MATCH, BitWriter
from pack200.jar.deflate.huffman import MAX_WIDTH, Header, code_widths, codes_of, cost

_FULL: Final = (1 << 14) - 1  # tokens in a block
_INFO_ZIP_FULL: Final = (1 << 15) - 1
_REVIEW: Final = 1 << 12  # after each so many tokens, Info-ZIP may end a block early

_FIXED_CODES: Final = (
    codes_of(FIXED_WIDTHS[:FIRST_DISTANCE]),
    codes_of(FIXED_WIDTHS[FIRST_DISTANCE:]),
)
# By length less 3 and by distance less 1, counted from 256 and from the first distance.
_LENGTH_SYMBOLS: Final = bytes([bits.length_symbol(n + MIN_MATCH) - 256 for n in range(256)])
_NEAR_SYMBOLS: Final = bytes([bits.distance_symbol(n + 1) - FIRST_DISTANCE for n in range(256)])


@final
class Blocks:
    """Takes the tokens that spell `data`, in order, and writes each block to `out` as it fills."""

    def __init__(self, data: bytes, is_info_zip: bool) -> None:
        self.out: Final = BitWriter()
        self.window_start: i64 = 0
        """A block that begins before this is never stored, since the window has lost its bytes."""
        self._full: Final[i64] = _INFO_ZIP_FULL if is_info_zip else _FULL
        self._pause: i64 = _REVIEW if is_info_zip else _FULL
        """The size at which this block may next end."""
        self._first_pause: Final = self._pause
        self._data: Final = data
        self._start: i64 = 0
        """Where this block begins in the data."""
        self._saved: i64 = 0
        """How many more bytes than tokens it has."""
        self._size: i64 = 0
        self._tokens: Final = zeros(min(i64(len(data)), self._full))
        """A byte is itself. A match is its distance times 256, plus its length less 3."""
        self._counts = zeros(bits.SYMBOLS)

    def add_byte(self, byte: i64) -> None:
        self._counts[byte] += 1
        self._add(byte)

    def add_match(self, length: i64, distance: i64) -> None:
        self._counts[256 + i64(_LENGTH_SYMBOLS[length - MIN_MATCH])] += 1
        self._counts[FIRST_DISTANCE + _distance_symbol(distance - 1)] += 1
        self._saved += length - 1
        self._add(distance << 8 | length - MIN_MATCH)

    def finish(self, last_byte: i64) -> bytes:
        """What is left of the stream. A `last_byte` that is not negative never fills a block."""
        if last_byte >= 0:
            self._counts[last_byte] += 1
            self._tokens[self._size] = i32(last_byte)
            self._size += 1
        self._write(True)
        return self.out.finish()

    def _add(self, token: i64) -> None:
        size = self._size
        self._tokens[size] = i32(token)
        self._size = size + 1
        if size + 1 == self._pause:
            if self._pause == self._full or self._has_halved(token):
                self._write(False)
            else:
                self._pause = min(self._pause + _REVIEW, self._full)

    def _has_halved(self, last_token: i64) -> bool:
        """Info-ZIP's guess that the block is under half its data, though most tokens are bytes."""
        matches: i64 = 0
        guess = 8 * self._size
        for symbol in range(i64(FIRST_DISTANCE), i64(bits.SYMBOLS)):
            matches += i64(self._counts[symbol])
            guess += i64(self._counts[symbol]) * (5 + i64(EXTRA_BITS[symbol]))
        seen = self._size + self._saved
        if last_token >= 256:  # only the first byte of this match counts
            seen -= (last_token & 0xFF) + MIN_MATCH - 1
        return matches < self._size >> 1 and guess >> 3 < seen >> 1

    def _write(self, is_last: bool) -> None:
        """In the form that takes the fewest whole bytes, and of those the simplest."""
        out, counts = self.out, self._counts
        counts[bits.END_OF_BLOCK] = 1
        literals = code_widths(counts[:FIRST_DISTANCE], MAX_WIDTH)
        distances = code_widths(counts[FIRST_DISTANCE:], MAX_WIDTH)
        widths = literals + distances
        header = Header(widths)
        dynamic = (3 + header.size + cost(counts, widths, EXTRA_BITS) + 7) >> 3
        fixed = (3 + cost(counts, FIXED_WIDTHS, EXTRA_BITS) + 7) >> 3
        end = self._start + self._size + self._saved
        out.put(i64(is_last), 1)
        if end - self._start + 4 <= min(fixed, dynamic) and self._start >= self.window_start:
            out.put_stored(self._data[self._start : end])
        elif fixed <= dynamic:
            out.put(bits.FIXED, 2)
            self._write_tokens(FIXED_WIDTHS, _FIXED_CODES[0], _FIXED_CODES[1])
        else:
            out.put(bits.DYNAMIC, 2)
            header.write(out)
            self._write_tokens(widths, codes_of(literals), codes_of(distances))
        self._start, self._size, self._saved = end, 0, 0
        self._pause = self._first_pause
        self._counts = zeros(bits.SYMBOLS)

    def _write_tokens(self, widths: bytes, literal_codes: Ints, distance_codes: Ints) -> None:
        out, tokens, extra_bits = self.out, self._tokens, EXTRA_BITS
        for place in range(self._size):
            token = i64(tokens[place])
            if token < 256:
                out.put(i64(literal_codes[token]), i64(widths[token]))
                continue
            # `put` keeps the low bits, and those of a length or distance are its extra bits.
            symbol = 256 + i64(_LENGTH_SYMBOLS[token & 0xFF])
            width = i64(widths[symbol])
            out.put(i64(literal_codes[symbol]) | token << width, width + i64(extra_bits[symbol]))
            distance = (token >> 8) - 1
            symbol = _distance_symbol(distance)
            width = i64(widths[FIRST_DISTANCE + symbol])
            extra = i64(extra_bits[FIRST_DISTANCE + symbol])
            out.put(i64(distance_codes[symbol]) | distance << width, width + extra)
        out.put(i64(literal_codes[bits.END_OF_BLOCK]), i64(widths[bits.END_OF_BLOCK]))


def _distance_symbol(distance: i64) -> i64:
    """Counted from the first, for a distance less 1. Each doubling adds two symbols."""
    if distance < 256:
        return i64(_NEAR_SYMBOLS[distance])
    return i64(_NEAR_SYMBOLS[distance >> 7]) + 14
