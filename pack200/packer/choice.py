"""Chooses how each band is coded, by what the bytes would cost once deflated (docs/size.md).

The quickest level of deflate ranks codings almost as the best does, so it judges the trials.
"""

from typing import Final, TypeAlias, final

from librt.vecs import extend
from mypy_extensions import i64

from pack200.coding.bhsd import BYTE1, SIGNED5, Coding, coding_of, narrowest
from pack200.coding.pop import Pop, split, with_sentinel
from pack200.coding.reader import BandReader
from pack200.coding.run import Run
from pack200.coding.scheme import Scheme, Source
from pack200.coding.specifier import TOKEN_LOWS, specify
from pack200.coding.writer import write_band
from pack200.ints import Ints, zeros
from pack200.jar.deflate.fast import deflate_compress
from pack200.packer.favourites import rank_favourites, table_of


@final
class _Plan:
    """How hard to look."""

    def __init__(self, glance: i64, sample: i64, tables: list[int], cuts: i64) -> None:
        self.glance: Final = glance  # values on which all candidates are tried
        self.sample: Final = sample  # values on which the best of each kind are
        self.tables: Final = tables  # how many favourites to try
        self.cuts: Final = cuts  # how many times over a band may be halved into a run
        # Give up on no table, and try close rivals again: whole, and at the archive's own level.
        self.thorough: Final = cuts > 0


# By effort, from 2. Effort 1 tries nothing.
_PLANS: Final = [
    _Plan(256, 1024, [], 0),
    _Plan(512, 4096, [255], 0),
    _Plan(512, 8192, [255], 0),
    _Plan(1024, 16384, [64, 255], 0),
    _Plan(2048, 32768, [64, 255, 1275], 0),
    _Plan(4096, 65536, [24, 64, 255, 1275], 1),
    _Plan(8192, 131072, [24, 64, 128, 255, 1275], 2),
    _Plan(32768, 524288, [8, 24, 64, 128, 255, 765, 1275, 4095], 3),
]
_RETRIAL_LEVEL: Final = 10
_STRETCHES: Final = 4  # that make up a sample
_INCOMPRESSIBLE: Final = 52  # libdeflate stores fewer bytes than this
_SMALL_RANGE: Final = 191  # Huffman codes alone serve such values as well as tokens would
_FEWEST_FOR_POP: Final = 100
_FEWEST_FOR_RUN: Final = 2048
# In bytes, what a trial does not show: rare bytes in the stream, and further deflate blocks.
_SPECIFIER_COST: Final = 4
_PIECE_COST: Final = 8
_HOPELESS: Final = 1 << 60

CodedBands: TypeAlias = tuple[bytes, list[bytes]]
"""The specifiers for `band_headers`, and the bands' pieces."""


def encode_bands(bands: list[tuple[Coding, Ints]], effort: int) -> CodedBands:
    """Given the default coding and the values of each band."""
    headers = []
    pieces = []
    for default, values in bands:
        if len(values):
            scheme = choose(default, values, effort)
            header, band = write_band(default, scheme, values)
            if scheme is not default and not _reads_back(default, header, band, values):
                raise AssertionError(f"a band did not come back from {scheme.name()}")
            headers.append(header)
            pieces += [piece for piece in band if piece]
    return b"".join(headers), pieces


def _reads_back(default: Coding, header: bytes, band: list[bytes], values: Ints) -> bool:
    """The recipe may have been proved on the same values in their default codings."""
    headers = Source(header, 0)
    reader = BandReader(b"".join(band), 0, headers)
    is_same = reader.read(default, len(values)) == values
    return is_same and reader.pos == reader.end and headers.pos == headers.end


def choose(default: Coding, values: Ints, effort: int) -> Scheme:
    if default is BYTE1:
        return default
    if effort < 2:
        smallest, largest = _span(values)
        return default if default.carries(smallest, largest) else SIGNED5
    if _cannot_be_beaten(default, values):
        return default
    plan = _PLANS[effort - 2]
    trials = _Search(default, plan).trials(values, plan.cuts)
    best = _best(trials)
    close = [trial.scheme for trial in trials if trial.size <= best.size + best.size // 10]
    if not plan.thorough or len(close) == 1:
        return best.scheme
    return min(close, key=lambda scheme: _true_size(default, scheme, values))


def _cannot_be_beaten(default: Coding, values: Ints) -> bool:
    """In a short band, no other coding can earn its specifier: each value takes a byte."""
    if len(values) >= _INCOMPRESSIBLE:
        return False
    smallest, largest = _span(values)
    most = len(values) + _SPECIFIER_COST
    return default.carries(smallest, largest) and len(default.encode(values)[0]) <= most


def _true_size(default: Coding, scheme: Scheme, values: Ints) -> int:
    header, pieces = write_band(default, scheme, values)
    return len(header) + sum([len(deflate_compress(piece, _RETRIAL_LEVEL)) for piece in pieces])


@final
class _Trial:
    def __init__(self, scheme: Scheme, size: i64) -> None:
        self.scheme: Final = scheme
        self.size: Final = size


def _best(trials: list[_Trial]) -> _Trial:
    """The first of the smallest."""
    best = trials[0]
    for trial in trials:
        if trial.size < best.size:
            best = trial
    return best


@final
class _Search:
    """For the scheme of one band."""

    def __init__(self, default: Coding, plan: _Plan) -> None:
        self._default: Final = default
        self._plan: Final = plan

    def trials(self, values: Ints, cuts: i64) -> list[_Trial]:
        """The best plain coding, then populations, then a run."""
        count = len(values)
        smallest, largest = _span(values)
        sample = _sample(values, self._plan.sample)
        trials = [self._plain(sample, count, smallest, largest)]
        if count >= _FEWEST_FOR_POP and self._plan.tables and largest - smallest > _SMALL_RANGE:
            ranked = rank_favourites(values)
            for size in self._plan.tables if len(ranked) else []:
                trials.append(self._pop(table_of(ranked, size), sample, count, smallest, largest))
                far_behind = 12 * trials[-1].size > 13 * _best(trials).size
                if size >= len(ranked) or (far_behind and not self._plan.thorough):
                    break
        if cuts and _FEWEST_FOR_RUN <= count <= self._plan.sample:
            trials += self._halves(values, cuts - 1)
        return trials

    def _plain(self, sample: Ints, count: i64, smallest: i64, largest: i64) -> _Trial:
        """The best plain coding for `count` values in that range, of which these are some."""
        glance = _sample(sample, self._plan.glance)
        direct = self._best_of(_direct(self._default, smallest, largest), glance, count)
        delta = self._best_of(_delta(self._default, smallest, largest), glance, count)
        best = _best([direct, delta])
        if len(glance) == len(sample):
            return best
        # Repeats from afar, which a glance misses, can overturn all but a wide lead.
        rivals = [trial.scheme for trial in (direct, delta) if 3 * trial.size <= 4 * best.size]
        return self._best_of(rivals, sample, count)

    def _best_of(self, schemes: list[Scheme], sample: Ints, count: i64) -> _Trial:
        trials = []
        for scheme in schemes:
            size = _deflated_size(scheme.encode(sample)[0]) * count // len(sample)
            if scheme is not self._default:
                size += _SPECIFIER_COST + len(specify(scheme, self._default))
            trials.append(_Trial(scheme, size))
        return _best(trials) if trials else _Trial(self._default, _HOPELESS)

    def _pop(self, table: Ints, sample: Ints, count: i64, smallest: i64, largest: i64) -> _Trial:
        tokens, others = split(table, sample)
        ascending = _delta(self._default, smallest, largest)
        favoured = self._best_of(ascending, with_sentinel(table), len(table) + 1)
        token_coding = narrowest(0, len(table), 0, 0)
        size = favoured.size + self._best_of([token_coding], tokens, count).size
        if len(others):
            missing = len(others) * count // len(sample)
            unfavoured = self._plain(others, missing, smallest, largest)
        else:  # the band may have some that the sample has not
            fits = len(sample) == count or self._default.carries(smallest, largest)
            unfavoured = _Trial(self._default if fits else SIGNED5, 0)
        if token_coding is BYTE1:  # any L implies it, and saves a byte
            pop = Pop(favoured.scheme, None, TOKEN_LOWS[1], unfavoured.scheme)
        else:
            pop = Pop(favoured.scheme, token_coding, 0, unfavoured.scheme)
        pop.favourites = table
        return _Trial(pop, size + unfavoured.size + _PIECE_COST)

    def _halves(self, values: Ints, cuts: i64) -> list[_Trial]:
        """A run of the best for each half, if its lengths can be stated."""
        middle = _run_length(len(values) // 2)
        head = _best(self.trials(values[:middle], cuts))
        tail = _best(self.trials(values[middle:], cuts))
        counts, schemes = _parts(head.scheme, middle)
        more_counts, more_schemes = _parts(tail.scheme, len(values) - middle)
        if _run_length(counts[-1]) != counts[-1]:
            return []
        schemes += more_schemes
        run = Run(counts + more_counts[:-1], schemes[:-1], schemes[-1])
        return [_Trial(run, head.size + tail.size + _PIECE_COST)]


def _direct(default: Coding, smallest: i64, largest: i64) -> list[Scheme]:
    """The codings without differences that are worth a trial."""
    if smallest < 0:
        codings = [narrowest(smallest, largest, 1, 0), coding_of(5, 4, 1, 0), SIGNED5]
    elif largest < default.low and not (default.sign_bits or default.delta):
        codings = []  # the default already sends each value as one byte
    elif largest < 256:
        codings = [BYTE1]
    elif largest < 65536:
        codings = [narrowest(0, largest, 0, 0), coding_of(5, 4, 0, 0)]
    else:
        codings = [narrowest(0, largest, 0, 0), coding_of(5, 128, 0, 0), coding_of(5, 16, 0, 0)]
    return _usable(codings if default.delta else [default, *codings], smallest, largest)


def _delta(default: Coding, smallest: i64, largest: i64) -> list[Scheme]:
    """Differences modulo just the range that is needed are the smallest there can be."""
    codings = [narrowest(smallest, largest, 2, 1)]
    if largest - smallest > 255:
        codings += [narrowest(smallest, largest, 0, 1), coding_of(5, 32, 2, 1)]
    if smallest < 0 or largest > 65535:
        codings += [coding_of(5, 64, 1, 1), coding_of(5, 128, 0, 1)]
    return _usable([default, *codings] if default.delta else codings, smallest, largest)


def _usable(codings: list[Coding], smallest: i64, largest: i64) -> list[Scheme]:
    return [coding for coding in dict.fromkeys(codings) if coding.carries(smallest, largest)]


def _deflated_size(data: bytes) -> i64:
    if len(data) < _INCOMPRESSIBLE:
        return len(data)
    return min(len(data), len(deflate_compress(data, 1)))


def _span(values: Ints) -> tuple[i64, i64]:
    """The smallest and the largest of the values and zero."""
    smallest: i64 = 0
    largest: i64 = 0
    for value in values:
        smallest = min(smallest, i64(value))
        largest = max(largest, i64(value))
    return smallest, largest


def _sample(values: Ints, size: i64) -> Ints:
    """About `size` values, in a few stretches so that repeats and small steps still show."""
    if 2 * len(values) <= 3 * size:
        return values
    sample = zeros(0)
    length, stride = size // _STRETCHES, len(values) // _STRETCHES
    for stretch in range(_STRETCHES):
        start = stretch * stride + (stride - length) // 2
        sample = extend(sample, values[start : start + length])
    return sample


def _run_length(wanted: i64) -> i64:
    """A power of two near `wanted`: a run's specifier can state it, and its halves too."""
    length: i64 = 1
    while 2 * length <= min(wanted + wanted // 2, 1 << 20):
        length *= 2
    return length


def _parts(scheme: Scheme, count: i64) -> tuple[list[int], list[Scheme]]:
    """The length and scheme of each part of a run. Any other scheme is one part."""
    if isinstance(scheme, Run):
        return [*scheme.counts, count - sum(scheme.counts)], [*scheme.heads, scheme.tail]
    return [count], [scheme]
