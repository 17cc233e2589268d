"""Specifiers: the bytes that name the scheme of a band that does not use its default coding."""

from typing import Final, final

from mypy_extensions import i64

from pack200.coding.bhsd import CANONICAL, Coding, to_signed, to_whole
from pack200.coding.pop import Pop
from pack200.coding.run import Run
from pack200.coding.scheme import Scheme, Source
from pack200.errors import ArchiveError
from pack200.ints import wrap32

# Where each kind of first byte starts. The canonical codings lie between DEFAULT and ARBITRARY.
DEFAULT: Final = 0
ARBITRARY: Final = 116
RUN: Final = 117
POP: Final = 141
UNDEFINED: Final = 189

# A run's first byte is RUN plus these, plus its count's power of 16.
HAS_COUNT: Final = 4
DEFAULT_HEAD: Final = 8
DEFAULT_TAIL: Final = 16
USUAL_COUNT: Final = 4

# A pop's first byte is POP plus these, plus four times the place of its tokens' L in TOKEN_LOWS.
DEFAULT_FAVOURED: Final = 1
DEFAULT_UNFAVOURED: Final = 2
TOKEN_LOWS: Final = [0, 4, 8, 16, 32, 64, 128, 192, 224, 240, 248, 252]

_CANONICAL_NUMBERS: Final = {coding: number for number, coding in enumerate(CANONICAL, 1)}


@final
class SpecifierParser:
    """Reads one band's specifier. All bytes but the first come from `band_headers`."""

    def __init__(self, headers: Source, default: Coding, room: i64) -> None:
        """`room` is the number of bytes left for the band, which bounds the parts of its runs."""
        self.headers: Final = headers
        self.default: Final = default
        self.room = room

    def parse(self, first: i64, in_pop: bool) -> Scheme:
        if first == DEFAULT:
            return self.default
        if first < ARBITRARY:
            return CANONICAL[first - 1]
        if first == ARBITRARY:
            return self._arbitrary()
        if first < POP:
            return self._run(first, in_pop)
        if first >= UNDEFINED:
            raise ArchiveError(f"an undefined coding specifier ({first})")
        if in_pop:
            raise ArchiveError("a population coding inside another")
        return self._pop(first - POP)

    def _byte(self) -> i64:
        headers = self.headers
        if headers.pos == headers.end:
            raise ArchiveError("a coding specifier runs past the end of band_headers")
        headers.pos += 1
        return i64(headers.data[headers.pos - 1])

    def _arbitrary(self) -> Coding:
        shape = self._byte()
        b, h, s, d = (shape >> 3) + 1, self._byte() + 1, shape >> 1 & 3, shape & 1
        if b > 5 or s > 2 or (b == 1 and h != 256) or (b == 5 and h == 256):
            raise ArchiveError(f"an impossible coding ({b},{h},{s},{d})")
        return Coding(b, h, s, d)

    def _run(self, first: i64, in_pop: bool) -> Run:
        counts: list[int] = []
        heads: list[Scheme] = []
        while RUN <= first < POP:
            flags = first - RUN
            count = (self._byte() + 1 if flags & HAS_COUNT else USUAL_COUNT) << 4 * (flags & 3)
            self.room -= 1
            if self.room < 0:
                raise ArchiveError("cut short, or a run coding is longer than its band")
            head: i64 = DEFAULT if flags & DEFAULT_HEAD else self._byte()
            if RUN <= head < POP:
                raise ArchiveError("a run coding starts with another")
            counts.append(count)
            heads.append(self.parse(head, in_pop))
            first = DEFAULT if flags & DEFAULT_TAIL else self._byte()
        return Run(counts, heads, self.parse(first, in_pop))

    def _pop(self, flags: i64) -> Pop:
        token_low: i64 = TOKEN_LOWS[flags >> 2]
        favoured = self.parse(DEFAULT if flags & DEFAULT_FAVOURED else self._byte(), True)
        tokens = None if token_low else self.parse(self._byte(), True)
        unfavoured = self.parse(DEFAULT if flags & DEFAULT_UNFAVOURED else self._byte(), True)
        return Pop(favoured, tokens, token_low, unfavoured)


def specify(scheme: Scheme, default: Coding) -> list[int]:
    """The specifier of `scheme` in a band with that default coding."""
    if isinstance(scheme, Run):
        return _specify_run(scheme, default)
    if isinstance(scheme, Pop):
        return _specify_pop(scheme, default)
    assert isinstance(scheme, Coding)
    if scheme is default:
        return [DEFAULT]
    if scheme in _CANONICAL_NUMBERS:
        return [_CANONICAL_NUMBERS[scheme]]
    shape = scheme.delta + 2 * scheme.sign_bits + 8 * (scheme.max_bytes - 1)
    return [ARBITRARY, shape, scheme.radix - 1]


def _specify_run(run: Run, default: Coding) -> list[int]:
    """Each count must be 1 to 256 times a power of 16, up to the third."""
    specifier: list[int] = []
    for part, head in enumerate(run.heads):
        count, flags = run.counts[part], 0
        while count % 16 == 0 and flags < 3:
            count, flags = count // 16, flags + 1
        following = [] if count == USUAL_COUNT else [count - 1]
        flags += HAS_COUNT if following else 0
        if head is default:
            flags += DEFAULT_HEAD
        else:
            following += specify(head, default)
            if part == len(run.heads) - 1 and run.tail is default:
                return [*specifier, RUN + flags + DEFAULT_TAIL, *following]
        specifier += [RUN + flags, *following]
    return specifier + specify(run.tail, default)


def _specify_pop(pop: Pop, default: Coding) -> list[int]:
    specifier = [POP + 4 * TOKEN_LOWS.index(pop.token_low)]
    if pop.favoured is default:
        specifier[0] += DEFAULT_FAVOURED
    else:
        specifier += specify(pop.favoured, default)
    if pop.tokens is not None:
        specifier += specify(pop.tokens, default)
    if pop.unfavoured is default:
        specifier[0] += DEFAULT_UNFAVOURED
    else:
        specifier += specify(pop.unfavoured, default)
    return specifier


def escape_in(whole: i64, default: Coding) -> i64:
    """The specifier byte that a band's first number stands for, or -1 if it is a value."""
    number = wrap32(to_signed(whole, default.sign_bits))
    first = -1 - number if default.sign_bits else number - default.low
    return first if 0 <= first <= 255 else -1


def escape_for(first: i64, default: Coding) -> i64:
    """The number that stands for a specifier's first byte at the start of a band."""
    return to_whole(-1 - first if default.sign_bits else first + default.low, default.sign_bits)
