"""The (B,H,S,D) family of integer codings, on which all others are built.

A value becomes a difference (D), then a whole number (S), then one to B bytes in radix H.
"""

from typing import Final, final

from librt.strings import BytesWriter, read_u16_le, write_u16_le
from mypy_extensions import i32, i64, u8, u16

from pack200.coding.scheme import CUT_SHORT, Scheme, Source
from pack200.errors import ArchiveError
from pack200.ints import Ints, wrap32

MASK32: Final = 0xFFFF_FFFF


def to_signed(whole: i64, sign_bits: i64) -> i64:
    """The number that a 32-bit `whole` stands for, not yet wrapped."""
    if sign_bits == 0:
        return whole
    # Here and below, masks take the place of branches that no processor could predict.
    negative = (((whole + 1) & ((1 << sign_bits) - 1)) - 1) >> 63
    return whole - (whole >> sign_bits) - ((whole + 1) & negative)


def to_whole(number: i64, sign_bits: i64) -> i64:
    if sign_bits == 0:
        return number & MASK32
    if sign_bits == 1:
        return (number << 1) ^ (number >> 63)
    if number < -0x4000_0000:
        number &= MASK32  # two sign bits send the lowest values as large ones that wrap
    negative = number >> 63
    return ((~number << 2 | 3) & negative) | ((number + (number & MASK32) // 3) & ~negative)


def _reduce(total: i64, modulus: i64) -> i64:
    """Bring a running total back into a subrange coding's range or, for modulus 0, 32 bits."""
    if modulus == 0:
        return wrap32(total)
    return total + (modulus & (total >> 63)) - (modulus & ((modulus - 1 - total) >> 63))


def _cardinality(max_bytes: i64, radix: i64) -> i64:
    """How many byte sequences a coding has."""
    card: i64 = 256
    for _ in range(max_bytes - 1):
        card = 256 - radix + radix * card
    return card


@final
class Coding(Scheme):
    """One member of the family."""

    def __init__(self, max_bytes: i64, radix: i64, sign_bits: i64, delta: i64) -> None:
        self.max_bytes: Final = max_bytes
        self.radix: Final = radix
        self.sign_bits: Final = sign_bits
        self.delta: Final = delta
        # The specification's L: a byte below it ends a number.
        self.low: Final[i64] = 256 - radix
        card = _cardinality(max_bytes, radix)
        self.card: Final = card
        # Differences in a subrange coding are taken modulo its size; all others wrap.
        self.modulus: Final[i64] = card if delta and card < 1 << 31 else 0
        negatives: i64 = card >> sign_bits if sign_bits else 0
        # The numbers that travel, be they values or differences.
        self.least: Final[i64] = -(1 << 31) if card > MASK32 else -negatives
        self.greatest: Final[i64] = min(card - negatives - 1, 0x7FFF_FFFF)

    def name(self) -> str:
        return f"({self.max_bytes},{self.radix},{self.sign_bits},{self.delta})"

    def carries(self, smallest: i64, largest: i64) -> bool:
        """Whether a packer may use this coding for values in that range."""
        if self.modulus:
            # unpack200 adds in 32 bits before it reduces, which larger totals would overflow.
            return smallest >= 0 and largest < self.card <= 1 << 30
        if self.delta:
            return self.card > MASK32
        return smallest >= self.least and largest <= self.greatest

    def read_whole(self, source: Source) -> i64:
        data, pos, end = source.data, source.pos, source.end
        last = pos + self.max_bytes - 1
        whole: i64 = 0
        weight: i64 = 1
        while pos < end:
            byte = i64(data[pos])
            whole += byte * weight
            if byte < self.low or pos == last:
                source.pos = pos + 1
                return whole & MASK32
            weight *= self.radix
            pos += 1
        raise ArchiveError(CUT_SHORT)

    def write_whole(self, out: BytesWriter, whole: i64) -> None:
        low, radix = self.low, self.radix
        room = self.max_bytes - 1
        while whole >= low and room:
            rest = (whole - low) // radix
            out.append(u8(whole - rest * radix))
            whole = rest
            room -= 1
        out.append(u8(whole))

    def to_value(self, whole: i64, previous: i64) -> i64:
        """The value that `whole` stands for when it comes after `previous`."""
        return _reduce(to_signed(whole, self.sign_bits) + (previous & -self.delta), self.modulus)

    def read(self, source: Source, values: Ints, start: i64, stop: i64) -> None:
        if self is BYTE1:
            _read_bytes(source, values, start, stop)
            return
        data, pos, last = source.data, source.pos, source.end - 1
        radix, sign_bits, kept, modulus = self.radix, self.sign_bits, -self.delta, self.modulus
        first_low: i64 = 256 if self.max_bytes == 1 else self.low
        second_low: i64 = 256 if self.max_bytes == 2 else self.low
        is_plain = not (sign_bits or kept)
        value: i64 = 0
        for index in range(start, stop):
            # Numbers of one or two bytes are nearly all, and are read on the spot.
            pair: i64 = 0
            if pos < last:
                pair = i64(read_u16_le(data, pos))
            goes_on = (first_low - 1 - (pair & 0xFF)) >> 63
            second = (pair >> 8) & goes_on
            if second < second_low and pos < last:
                whole = (pair & 0xFF) + second * radix
                pos += 1 - goes_on
            else:
                source.pos = pos
                whole = self.read_whole(source)
                pos = source.pos
            if is_plain:
                value = wrap32(whole)
            else:
                value = _reduce(to_signed(whole, sign_bits) + (value & kept), modulus)
            values[index] = i32(value)
        source.pos = pos

    def encode(self, values: Ints) -> list[bytes]:
        return [self.to_bytes(values)]

    def to_bytes(self, values: Ints) -> bytes:
        out = BytesWriter()
        radix, sign_bits, kept = self.radix, self.sign_bits, -self.delta
        least, greatest, card = self.least, self.greatest, self.card
        low: i64 = 256 if self.max_bytes == 1 else self.low
        two_bytes: i64 = card if self.max_bytes == 2 else low + low * radix
        reciprocal = (1 << 32) // radix + 1  # exact for what fits two bytes, and much quicker
        previous: i64 = 0
        for index in range(len(values)):
            value = i64(values[index])
            number = wrap32(value - (previous & kept))
            number += (card & (number - least) >> 63) - (card & (greatest - number) >> 63)
            whole = to_whole(number, sign_bits)
            previous = value
            if whole < low:
                out.append(u8(whole))
            elif whole < two_bytes:
                rest = (whole - low) * reciprocal >> 32
                write_u16_le(out, u16(whole - rest * radix | rest << 8))
            else:
                self.write_whole(out, whole)
        return out.getvalue()


def _read_bytes(source: Source, values: Ints, start: i64, stop: i64) -> None:
    source.require(stop - start)
    data, offset = source.data, source.pos - start
    for index in range(start, stop):
        values[index] = i32(data[offset + index])
    source.pos = offset + stop


def _canonical_codings() -> list[Coding]:
    codings = [Coding(b, 256, s, d) for b in (1, 2, 3, 4) for d in (0, 1) for s in (0, 1)]
    codings += [Coding(5, h, s, d) for d in (0, 1) for h in (4, 16, 32, 64, 128) for s in (0, 1, 2)]
    for b in (2, 3, 4):
        codings += [Coding(b, h, 0, 0) for h in (192, 224, 240, 248, 252)]
        codings += [
            Coding(b, h, s, 1) for h in (8, 16, 32, 64, 128, 192, 224, 240, 248) for s in (0, 1)
        ]
    return codings


# The specification counts these from 1.
CANONICAL: Final = _canonical_codings()

BYTE1: Final = CANONICAL[1 - 1]
CHAR3: Final = Coding(3, 128, 0, 0)
BCI5: Final = CANONICAL[17 - 1]
BRANCH5: Final = CANONICAL[19 - 1]
UNSIGNED5: Final = CANONICAL[26 - 1]
SIGNED5: Final = CANONICAL[27 - 1]
UDELTA5: Final = CANONICAL[41 - 1]
DELTA5: Final = CANONICAL[42 - 1]
MDELTA5: Final = CANONICAL[43 - 1]


_CANONICAL_BY_SHAPE: Final = {
    (coding.max_bytes, coding.radix, coding.sign_bits, coding.delta): coding for coding in CANONICAL
}


def coding_of(max_bytes: i64, radix: i64, sign_bits: i64, delta: i64) -> Coding:
    """The canonical coding of this shape, whose specifier is shorter, or else a new one."""
    shape = (max_bytes, radix, sign_bits, delta)
    return _CANONICAL_BY_SHAPE.get(shape) or Coding(max_bytes, radix, sign_bits, delta)


def narrowest(smallest: i64, largest: i64, sign_bits: i64, delta: i64) -> Coding:
    """The coding with the fewest bytes, and then the lowest radix, that carries this range."""
    needed = largest if delta else max(to_whole(smallest, sign_bits), to_whole(largest, sign_bits))
    if not (delta and smallest < 0):
        for max_bytes in range(1, 4):
            if _cardinality(max_bytes, 256) > needed:
                radix: i64 = 256 if max_bytes == 1 else 1
                while _cardinality(max_bytes, radix) <= needed:
                    radix += 1
                return coding_of(max_bytes, radix, sign_bits, delta)
    return coding_of(4, 256, sign_bits, delta)


def write_number(out: BytesWriter, value: i64) -> None:
    """Send one number of a segment's header, modulo 2^32."""
    UNSIGNED5.write_whole(out, value & MASK32)
