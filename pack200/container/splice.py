"""Joins separate deflate streams (RFC 1951) into one, to the bit.

libdeflate only writes whole streams. To join them, the mark on each one's last block must be
cleared and its padding dropped, and neither can be found without walking all its symbols. The
streams are our own, so nothing here checks them.
"""

from typing import Final, final

from librt.strings import BytesWriter, read_u32_le, write_u16_le
from mypy_extensions import i32, i64, u8, u16

from pack200.ints import Ints, zeros

STORED: Final = 0
FIXED: Final = 1
END_OF_BLOCK: Final = 256
CODE_LENGTH_ORDER: Final = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15]
FIXED_LITERAL_LENGTHS: Final = b"\x08" * 144 + b"\x09" * 112 + b"\x07" * 24 + b"\x08" * 8
FIXED_DISTANCE_LENGTHS: Final = b"\x05" * 32

# How many bits follow each symbol of the three alphabets.
CODE_LENGTH_EXTRAS: Final = bytes(16) + bytes([2, 3, 7])
LITERAL_EXTRAS: Final = bytes(261) + bytes([bits // 4 for bits in range(24)]) + bytes(3)
DISTANCE_EXTRAS: Final = bytes(2) + bytes([bits // 2 for bits in range(30)])


@final
class Splicer:
    """Builds the one stream."""

    def __init__(self) -> None:
        self._out: Final = BytesWriter()
        self._pending: i64 = 0
        self._pending_bits: i64 = 0

    def add(self, stream: bytes, is_last: bool) -> None:
        bits = _Bits(stream)
        more = True
        while more:
            more = bits.take(1) == 0
            self._put(i64(is_last and not more), 1)
            start = bits.pos
            kind = bits.take(2)
            if kind == STORED:
                self._copy_stored(bits)
            else:
                _skip_compressed(bits, kind)
                self._copy(bits, start)

    def finish(self) -> bytes:
        self._align()
        return self._out.getvalue()

    def _copy(self, bits: "_Bits", start: i64) -> None:
        """Copy from `start` to where `bits` stands."""
        data, end = bits.data, bits.pos
        while end - start >= 16:
            self._put(_peek(data, start) & 0xFFFF, 16)
            start += 16
        self._put(_peek(data, start) & ((1 << (end - start)) - 1), end - start)

    def _copy_stored(self, bits: "_Bits") -> None:
        self._put(STORED, 2)
        self._align()
        start = (bits.pos + 7) >> 3
        end = start + 4 + (_peek(bits.data, start << 3) & 0xFFFF)
        self._out.write(bits.data[start:end])
        bits.pos = end << 3

    def _put(self, value: i64, count: i64) -> None:
        self._pending |= value << self._pending_bits
        self._pending_bits += count
        if self._pending_bits >= 16:
            write_u16_le(self._out, u16(self._pending & 0xFFFF))
            self._pending >>= 16
            self._pending_bits -= 16

    def _align(self) -> None:
        while self._pending_bits > 0:
            self._out.append(u8(self._pending & 0xFF))
            self._pending >>= 8
            self._pending_bits -= 8
        self._pending_bits = 0


@final
class _Bits:
    def __init__(self, stream: bytes) -> None:
        self.data: Final = stream + bytes(4)  # so that `_peek` works up to the end
        self.pos: i64 = 0

    def take(self, count: i64) -> i64:
        self.pos += count
        return _peek(self.data, self.pos - count) & ((1 << count) - 1)


def _peek(data: bytes, pos: i64) -> i64:
    """At least 25 bits, from bit `pos` on."""
    return i64(read_u32_le(data, pos >> 3)) >> (pos & 7)


def _skip_compressed(bits: _Bits, kind: i64) -> None:
    literal_lengths, distance_lengths = FIXED_LITERAL_LENGTHS, FIXED_DISTANCE_LENGTHS
    if kind != FIXED:
        literal_lengths, distance_lengths = _read_code_lengths(bits)
    literals = _decoding_table(literal_lengths, LITERAL_EXTRAS)
    distances = _decoding_table(distance_lengths, DISTANCE_EXTRAS)
    literal_mask, distance_mask = len(literals) - 1, len(distances) - 1
    data, pos = bits.data, bits.pos
    while True:
        entry = i64(literals[_peek(data, pos) & literal_mask])
        pos += entry & 0xFF
        if entry >> 8 > END_OF_BLOCK:
            pos += i64(distances[_peek(data, pos) & distance_mask]) & 0xFF
        elif entry >> 8 == END_OF_BLOCK:
            bits.pos = pos
            return


def _read_code_lengths(bits: _Bits) -> tuple[bytes, bytes]:
    """The header of a dynamic block."""
    literal_count = bits.take(5) + 257
    total = literal_count + bits.take(5) + 1
    header_lengths = bytearray(len(CODE_LENGTH_ORDER))
    for place in range(bits.take(4) + 4):
        header_lengths[CODE_LENGTH_ORDER[place]] = bits.take(3)
    table = _decoding_table(bytes(header_lengths), CODE_LENGTH_EXTRAS)
    lengths = BytesWriter()
    while len(lengths) < total:
        entry = i64(table[_peek(bits.data, bits.pos) & (len(table) - 1)])
        symbol = entry >> 8
        extra_bits = i64(CODE_LENGTH_EXTRAS[symbol])
        bits.pos += (entry & 0xFF) - extra_bits
        if symbol < 16:
            lengths.append(u8(symbol))
        else:
            repeated = bytes([lengths[-1] if symbol == 16 else 0])
            lengths.write(repeated * (bits.take(extra_bits) + (11 if symbol == 18 else 3)))
    both = lengths.getvalue()
    return both[:literal_count], both[literal_count:]


def _decoding_table(lengths: bytes, extras: bytes) -> Ints:
    """For the next bits of input: the symbol times 256, plus its width with its extra bits."""
    longest: i64 = max(lengths)
    table = zeros(1 << longest)
    code: i64 = 0  # with its bits reversed, as they lie in the stream
    for length in range(1, longest + 1):
        for symbol in range(i64(len(lengths))):
            if i64(lengths[symbol]) == length:
                entry = i32(symbol << 8 | (length + i64(extras[symbol])))
                slot = code
                while slot < len(table):
                    table[slot] = entry
                    slot += 1 << length
                code = _next_reversed(code, length)
    return table


def _next_reversed(code: i64, length: i64) -> i64:
    bit: i64 = 1 << (length - 1)
    while code & bit:
        code ^= bit
        bit >>= 1
    return code | bit
