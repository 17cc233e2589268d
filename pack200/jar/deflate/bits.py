"""Deflate's alphabets, and its stream of bits."""

from typing import Final, final

from librt.strings import BytesWriter, write_u32_le
from mypy_extensions import i64, u8, u32

MIN_MATCH: Final = 3
MAX_MATCH: Final = 258

# The kinds of block.
STORED: Final = 0
FIXED: Final = 1
DYNAMIC: Final = 2

# Here the two alphabets of a block are numbered as one: bytes, the end, lengths, then distances.
END_OF_BLOCK: Final = 256
FIRST_LENGTH: Final = 257
FIRST_DISTANCE: Final = 288
SYMBOLS: Final = 320
FIXED_WIDTHS: Final = b"\x08" * 144 + b"\x09" * 112 + b"\x07" * 24 + b"\x08" * 8 + b"\x05" * 32
# How many bits follow each symbol.
EXTRA_BITS: Final = bytes(
    [0] * 261 + [step // 4 for step in range(24)] + [0] * 5 + [step // 2 for step in range(30)]
)

# A dynamic block's header has a third alphabet: the widths 0 to 15, and three kinds of repeat.
REPEAT: Final = 16
FEW_ZEROS: Final = 17
HEADER_ORDER: Final = bytes([16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15])
HEADER_EXTRA_BITS: Final = bytes([0] * 16 + [2, 3, 7])
HEADER_LEAST_RUN: Final = bytes([1] * 16 + [3, 3, 11])


def length_symbol(length: i64) -> i64:
    return FIRST_LENGTH + (28 if length == MAX_MATCH else _bracket(length - MIN_MATCH, 2))


def distance_symbol(distance: i64) -> i64:
    return FIRST_DISTANCE + _bracket(distance - 1, 1)


def _bracket(number: i64, precision: i64) -> i64:
    """A symbol holds a number's magnitude and leading bits. The extra bits are all the others."""
    shift: i64 = 0
    while number >> shift >= 2 << precision:
        shift += 1
    return (shift << precision) + (number >> shift)


@final
class BitWriter:
    def __init__(self) -> None:
        self._out: Final = BytesWriter()
        self._pending: i64 = 0
        self._pending_bits: i64 = 0

    def put(self, value: i64, count: i64) -> None:
        """The low bits of `value`, at most 31."""
        pending = self._pending | (value & ((1 << count) - 1)) << self._pending_bits
        count += self._pending_bits
        if count >= 32:
            write_u32_le(self._out, u32(pending & 0xFFFF_FFFF))
            pending >>= 32
            count -= 32
        self._pending = pending
        self._pending_bits = count

    def put_stored(self, data: bytes) -> None:
        """All of a stored block but its first bit."""
        self.put(STORED, 2)
        self._align()
        self.put(len(data), 16)
        self.put(~len(data), 16)
        self._out.write(data)

    def drain(self) -> bytes:
        """What was put since the last call, but for a few bits."""
        done = self._out.getvalue()
        self._out.truncate(0)
        return done

    def finish(self) -> bytes:
        self._align()
        return self.drain()

    def _align(self) -> None:
        while self._pending_bits > 0:
            self._out.append(u8(self._pending & 0xFF))
            self._pending >>= 8
            self._pending_bits -= 8
        self._pending_bits = 0


def reversed_bits(code: i64, width: i64) -> i64:
    """Huffman codes are sent from their highest bit, and all else from the lowest."""
    code = (code & 0x5555) << 1 | code >> 1 & 0x5555
    code = (code & 0x3333) << 2 | code >> 2 & 0x3333
    code = (code & 0x0F0F) << 4 | code >> 4 & 0x0F0F
    return ((code & 0xFF) << 8 | code >> 8) >> 16 - width


def literal_block(data: bytes) -> bytes:
    """A whole stream that spells each byte in the fixed code."""
    out = BitWriter()
    out.put(1 | FIXED << 1, 3)
    for at in range(i64(len(data))):
        byte = i64(data[at])
        width = i64(FIXED_WIDTHS[byte])
        out.put(reversed_bits(byte + 0x30 if byte < 144 else byte + 0x100, width), width)
    out.put(0, FIXED_WIDTHS[END_OF_BLOCK])
    return out.finish()
