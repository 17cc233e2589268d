"""Joins separate deflate streams into one, to the bit.

libdeflate only writes whole streams. To join them, the mark on each one's last block must be
cleared and its padding dropped, and neither can be found without walking all its symbols. The
streams are our own, so nothing here checks them.
"""

from typing import Final, final

from librt.strings import BytesWriter, read_u32_le
from mypy_extensions import i32, i64, u8

from pack200.ints import Ints, zeros
from pack200.jar.deflate import bits
from pack200.jar.deflate.bits import END_OF_BLOCK, FIRST_DISTANCE, BitWriter
from pack200.jar.deflate.huffman import codes_of


def splice(out: BitWriter, stream: bytes, is_last: bool) -> None:
    """Add the blocks of `stream` to `out`."""
    reader = _Reader(stream)
    more = True
    while more:
        more = reader.take(1) == 0
        out.put(i64(is_last and not more), 1)
        start = reader.pos
        kind = reader.take(2)
        if kind == bits.STORED:
            out.put_stored(reader.take_stored())
            continue
        reader.skip_symbols(bits.FIXED_WIDTHS if kind == bits.FIXED else reader.take_header())
        for pos in range(start, reader.pos - 15, 16):
            out.put(_peek(reader.data, pos), 16)
        rest = (reader.pos - start) & 15
        out.put(_peek(reader.data, reader.pos - rest), rest)


@final
class _Reader:
    def __init__(self, stream: bytes) -> None:
        self.data: Final = stream + bytes(4)  # so that `_peek` works up to the end
        self.pos: i64 = 0

    def take(self, count: i64) -> i64:
        self.pos += count
        return _peek(self.data, self.pos - count) & ((1 << count) - 1)

    def take_stored(self) -> bytes:
        self.pos += -self.pos & 7
        size = self.take(16)
        start = (self.pos >> 3) + 2
        self.pos = (start + size) << 3
        return self.data[start : start + size]

    def take_header(self) -> bytes:
        """The width of each symbol's code in a dynamic block."""
        literal_count = self.take(5) + bits.FIRST_LENGTH
        total = literal_count + self.take(5) + 1
        own = bytearray(len(bits.HEADER_ORDER))
        for place in range(self.take(4) + 4):
            own[bits.HEADER_ORDER[place]] = self.take(3)
        table = _decoding_table(bytes(own), bytes(len(own)))
        widths = BytesWriter()
        while len(widths) < total:
            entry = i64(table[_peek(self.data, self.pos) & (len(table) - 1)])
            self.pos += entry & 0xFF
            symbol = entry >> 8
            run = i64(bits.HEADER_LEAST_RUN[symbol]) + self.take(bits.HEADER_EXTRA_BITS[symbol])
            if symbol >= bits.REPEAT:
                symbol = i64(widths[-1]) if symbol == bits.REPEAT else 0
            for _ in range(run):
                widths.append(u8(symbol))
        both = widths.getvalue()
        return both[:literal_count].ljust(FIRST_DISTANCE, b"\0") + both[literal_count:]

    def skip_symbols(self, widths: bytes) -> None:
        literals = _decoding_table(widths[:FIRST_DISTANCE], bits.EXTRA_BITS)
        distances = _decoding_table(widths[FIRST_DISTANCE:], bits.EXTRA_BITS[FIRST_DISTANCE:])
        literal_mask, distance_mask = len(literals) - 1, len(distances) - 1
        data, pos = self.data, self.pos
        while True:
            entry = i64(literals[_peek(data, pos) & literal_mask])
            pos += entry & 0xFF
            if entry >> 8 > END_OF_BLOCK:
                pos += i64(distances[_peek(data, pos) & distance_mask]) & 0xFF
            elif entry >> 8 == END_OF_BLOCK:
                self.pos = pos
                return


def _peek(data: bytes, pos: i64) -> i64:
    """At least 25 bits, from bit `pos` on."""
    return i64(read_u32_le(data, pos >> 3)) >> (pos & 7)


def _decoding_table(widths: bytes, extra_bits: bytes) -> Ints:
    """For the next bits of input: the symbol times 256, plus its width with its extra bits."""
    longest: i64 = max(widths)
    table = zeros(1 << longest)
    codes = codes_of(widths)
    for symbol in range(len(codes)):
        width = i64(widths[symbol])
        slot = i64(codes[symbol])
        while width and slot < len(table):
            table[slot] = i32(symbol << 8 | (width + i64(extra_bits[symbol])))
            slot += 1 << width
    return table
