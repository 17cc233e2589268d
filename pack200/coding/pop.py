"""The population coding: a table of favourite values, a token per value, then all the others."""

from typing import Final, final

from librt.vecs import append, extend
from mypy_extensions import i32, i64

from pack200.coding.bhsd import BYTE1, Coding, to_whole
from pack200.coding.numbering import Numbering
from pack200.coding.run import Run
from pack200.coding.scheme import Scheme, Source
from pack200.errors import ArchiveError
from pack200.ints import IntList, Ints, zeros


def implied_token_coding(low: i64, favourites: i64) -> Coding:
    """The shortest coding with that L which can number so many favourites."""
    if favourites <= 255:
        return BYTE1
    for max_bytes in range(2, 6):
        coding = Coding(max_bytes, 256 - low, 0, 0)
        if coding.card > favourites:
            return coding
    raise ArchiveError("a population coding has more favourites than tokens")


@final
class Pop(Scheme):
    """Token n stands for the nth favourite, and token 0 for the next unfavoured value."""

    def __init__(
        self, favoured: Scheme, tokens: Scheme | None, token_low: i64, unfavoured: Scheme
    ) -> None:
        """Without `tokens`, their coding follows from `token_low` and the table's length."""
        self.favoured: Final = favoured
        self.tokens: Final = tokens
        self.token_low: Final = token_low
        self.unfavoured: Final = unfavoured
        # Set by reading; to be set before writing, with no value twice and none unused.
        self.favourites = zeros(0)

    def name(self) -> str:
        parts = (self.favoured, self._token_scheme(), self.unfavoured)
        return f"pop({len(self.favourites)} favourites: {', '.join(p.name() for p in parts)})"

    def read(self, source: Source, values: Ints, start: i64, stop: i64) -> None:
        favourites = self.favourites = _read_favourites(self.favoured, source)
        self._token_scheme().read(source, values, start, stop)
        missing: i64 = 0
        for index in range(start, stop):
            token = i64(values[index])
            if token < 0 or token > len(favourites):
                raise ArchiveError(f"a population coding has no favourite number {token}")
            missing += i64(token == 0)
        # With the unfavoured values behind the favourites, one look-up serves both.
        table = extend(favourites[:], zeros(missing))
        following = len(favourites)
        if missing:
            self.unfavoured.read(source, table, following, len(table))
        for index in range(start, stop):
            token = i64(values[index])
            unfavoured = i64(token == 0)
            values[index] = table[token - 1 + ((following + 1) & -unfavoured)]
            following += unfavoured

    def encode(self, values: Ints) -> list[bytes]:
        tokens, others = split(self.favourites, values)
        return [
            *self.favoured.encode(with_sentinel(self.favourites)),
            *self._token_scheme().encode(tokens),
            *self.unfavoured.encode(others),
        ]

    def _token_scheme(self) -> Scheme:
        if self.tokens is not None:
            return self.tokens
        return implied_token_coding(self.token_low, len(self.favourites))


def split(favourites: Ints, values: Ints) -> tuple[Ints, Ints]:
    """The tokens and the unfavoured values."""
    numbers = Numbering(len(favourites))
    for favourite in favourites:
        numbers.add(i64(favourite))
    tokens = zeros(len(values))
    others = zeros(len(values))
    missing: i64 = 0
    for index in range(len(values)):
        token = numbers.find(i64(values[index]))
        tokens[index] = i32(token)
        others[missing] = values[index]
        missing += i64(token == 0)
    return tokens, others[:missing]


def with_sentinel(favourites: Ints) -> Ints:
    """The table as it travels: a repeat of its last value ends it."""
    return append(favourites[:], favourites[-1])


def _read_favourites(scheme: Scheme, source: Source) -> Ints:
    """Read up to a value that repeats the one before it or the most central one so far."""
    table = IntList()
    if isinstance(scheme, Run):
        counted: i64 = sum(scheme.counts)
        source.require(counted)
        table.values = zeros(counted)
        table.size = scheme.read_heads(source, table.values, 0)
        scheme = scheme.tail
    assert isinstance(scheme, Coding), "the specifier's parser allows no pop in a pop"
    central: i64 = 1 << 32
    for index in range(table.size):
        central = min(central, _eccentricity(table.at(index)))
    value: i64 = 0
    while True:
        value = scheme.to_value(scheme.read_whole(source), value)
        distance = _eccentricity(value)
        if table.size and (distance == central or value == table.at(table.size - 1)):
            return table.trimmed()
        central = min(central, distance)
        table.put(value)


def _eccentricity(value: i64) -> i64:
    """The place of a value in the order 0, -1, 1, -2, 2, ..."""
    return to_whole(value, 1)
