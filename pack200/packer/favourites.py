"""Picks the favourite values of a population coding."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64

from pack200.coding.bhsd import narrowest
from pack200.coding.numbering import Numbering
from pack200.ints import Ints, zeros

# A value that comes again this soon is cheap anyway, as a small difference or in a match.
_NEARBY: Final = 32
_FEWEST_VISITS: Final = 3
_MOST_DISTINCT: Final = 1 << 17  # bounds the memory; the rest of such a band goes uncounted


def rank_favourites(values: Ints) -> Ints:
    """The values that are worth a place in the table, best first."""
    numbering = Numbering(min(len(values), _MOST_DISTINCT))
    visits = zeros(len(numbering.values))
    last_seen = zeros(len(numbering.values))
    for index in range(len(values)):
        if numbering.count == _MOST_DISTINCT:
            break
        number = numbering.add(i64(values[index]))
        visits[number] += i32(index >= i64(last_seen[number]))
        last_seen[number] = i32(index + _NEARBY)
    keys = [
        -i64(visits[number]) << 32 | number
        for number in range(1, numbering.count + 1)
        if visits[number] >= _FEWEST_VISITS
    ]
    return vec[i32]([numbering.values[key & 0xFFFF_FFFF] for key in sorted(keys)])


def table_of(ranked: Ints, size: i64) -> Ints:
    """The best `size`. Those with tokens of one length ascend, to travel as small differences."""
    chosen = list(ranked[:size])
    short: i64 = 255 if len(chosen) <= 255 else narrowest(0, len(chosen), 0, 0).low - 1
    return vec[i32](sorted(chosen[:short]) + sorted(chosen[short:]))
