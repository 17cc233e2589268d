"""The (B,H,S,D) family of integer codings, on which all others are built.

A value becomes a difference (D), then a whole number (S), then one to B bytes in radix H.
"""

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i32, i64

from pack200.coding.scheme import CUT_SHORT, Scheme, Source
from pack200.errors import ArchiveError
from pack200.ints import Ints, wrap32

MASK32: Final = 0xFFFF_FFFF


def to_signed(whole: i64, sign_bits: i64) -> i64:
    """The number that `whole` stands for, not yet wrapped to 32 bits."""
    whole &= MASK32
    if sign_bits == 0:
        return whole
    rest = whole >> sign_bits
    if sign_bits == 1:
        return rest ^ -(whole & 1)
    return ~rest if whole & 3 == 3 else whole - rest


def to_whole(number: i64, sign_bits: i64) -> i64:
    if sign_bits == 0:
        return number & MASK32
    if sign_bits == 1:
        return (number << 1) ^ (number >> 63)
    if -0x4000_0000 <= number < 0:
        return (~number << 2) | 3
    number &= MASK32  # two sign bits send the lowest values as large ones that wrap
    return number + number // 3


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
        card: i64 = 256
        for _ in range(max_bytes - 1):
            card = self.low + radix * card
        self.card: Final = card
        # Differences in a subrange coding are taken modulo its size; all others wrap.
        self.modular: Final = delta == 1 and card < 1 << 31
        negatives: i64 = card >> sign_bits if sign_bits else 0
        # The numbers that travel, be they values or differences.
        self.least: Final[i64] = -(1 << 31) if card > MASK32 else -negatives
        self.greatest: Final[i64] = min(card - negatives - 1, 0x7FFF_FFFF)

    def name(self) -> str:
        return f"({self.max_bytes},{self.radix},{self.sign_bits},{self.delta})"

    def carries(self, smallest: i64, largest: i64) -> bool:
        """Whether a packer may use this coding for values in that range."""
        if self.modular:
            return smallest >= 0 and largest < self.card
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
                return whole
            weight *= self.radix
            pos += 1
        raise ArchiveError(CUT_SHORT)

    def write_whole(self, out: BytesWriter, whole: i64) -> None:
        low, radix = self.low, self.radix
        room = self.max_bytes - 1
        while whole >= low and room:
            rest = (whole - low) // radix
            out.append(whole - rest * radix)
            whole = rest
            room -= 1
        out.append(whole)

    def to_value(self, whole: i64, previous: i64) -> i64:
        """The value that `whole` stands for when it comes after `previous`."""
        value = to_signed(whole, self.sign_bits) + (previous & -self.delta)
        if not self.modular:
            return wrap32(value)
        if value < 0:
            return value + self.card
        return value - self.card if value >= self.card else value

    def from_value(self, value: i64, previous: i64) -> i64:
        number = wrap32(value - (previous & -self.delta))
        if number > self.greatest:
            number -= self.card
        elif number < self.least:
            number += self.card
        return to_whole(number, self.sign_bits)

    def read(self, source: Source, values: Ints, start: i64, stop: i64) -> None:
        value: i64 = 0
        for index in range(start, stop):
            value = self.to_value(self.read_whole(source), value)
            values[index] = i32(value)

    def write(self, out: BytesWriter, values: Ints, start: i64, stop: i64) -> None:
        previous: i64 = 0
        for index in range(start, stop):
            value = i64(values[index])
            self.write_whole(out, self.from_value(value, previous))
            previous = value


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


def write_number(out: BytesWriter, value: i64) -> None:
    """Send one number of a segment's header, modulo 2^32."""
    UNSIGNED5.write_whole(out, value & MASK32)
