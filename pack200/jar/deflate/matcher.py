"""Finds the very matches that classic zlib does, with a 32 kB window and its default memory.

Places that start with the same hash of three bytes are chained, newest first, and a search walks
part of one chain. Even the hash's collisions matter, since each uses up a step of the walk.
Info-ZIP finds the same matches, and differs only in where its blocks end.
"""

from collections.abc import Iterator
from typing import Final, final

from librt.strings import read_i64_le, read_u16_le, read_u32_be
from librt.vecs import vec
from mypy_extensions import i64, u16

from pack200.jar.deflate.bits import MAX_MATCH, MIN_MATCH
from pack200.jar.deflate.blocks import Blocks

_HALF: Final = 1 << 15  # the window has two halves, and slides by one
_AHEAD: Final = MAX_MATCH + MIN_MATCH + 1  # it slides when fewer bytes than this are left
_REACH: Final = _HALF - _AHEAD
_FAR: Final = 4096  # from further back, a lazy level does not take a match of three bytes
_NONE: Final = MIN_MATCH - 1  # the length of no match
_PADDING: Final = bytes(8)  # bytes are compared eight at a time
_ZEROS: Final = memoryview(bytes(4 * _HALF)).cast("H")  # copying these is quicker than clearing

_FIRST_LAZY_LEVEL: Final = 4
# By level: the steps in a search, the length that ends it, the length after which the next search
# gets a quarter of the steps, and the length that is `long`.
_EFFORTS: Final = {
    1: (4, 8, 4, 4),
    2: (8, 16, 4, 5),
    3: (32, 32, 4, 6),
    4: (16, 16, 4, 4),
    5: (32, 32, 8, 16),
    6: (128, 128, 8, 16),
    7: (256, 128, 8, 32),
    8: (1024, 258, 32, 128),
    9: (4096, 258, 32, 258),
}


def deflate_pieces(data: bytes, level: int, is_info_zip: bool = False) -> Iterator[bytes]:
    """Info-ZIP's streams are known only for the lazy levels."""
    blocks = Blocks(data, is_info_zip)
    matcher = _Matcher(blocks, level, len(data))
    while matcher.scan(data[blocks.window_start : blocks.window_start + 2 * _HALF]):
        blocks.window_start += _HALF
        yield blocks.out.drain()
    yield blocks.finish(matcher.held_byte)


@final
class _Matcher:
    """Places count from the window's start. Place 0 ends a chain, and so is never matched."""

    def __init__(self, blocks: Blocks, level: int, size: i64) -> None:
        steps, enough, good, long = _EFFORTS[level]
        self._steps: Final[i64] = steps
        self._enough: Final[i64] = enough
        self._good: Final[i64] = good
        self._long: Final[i64] = long
        self._is_lazy: Final = level >= _FIRST_LAZY_LEVEL
        self._blocks: Final = blocks
        self._newest: Final = vec[u16](_ZEROS[:_HALF])
        """By hash."""
        self._older: Final = vec[u16](_ZEROS[:size])
        """By place."""
        self._place: i64 = 0
        self._chained: i64 = 0
        """Lazy levels chain every place, and have done those before this one."""
        self._held_match: i64 = _NONE
        self.held_byte: i64 = -1
        """Lazy levels hold the last place's byte and match, in case this place has a longer one."""

    def scan(self, window: bytes) -> bool:
        """Go as far as this window allows. True if it must then slide."""
        end: i64 = len(window)
        slide_at = 2 * _HALF - _AHEAD + i64(end == 2 * _HALF)
        if self._is_lazy:
            self._scan_lazily(window + _PADDING, min(end, slide_at), end)
        else:
            self._scan_greedily(window + _PADDING, min(end, slide_at), end)
        if self._place < slide_at:
            return False
        newest, older = self._newest, self._older
        for slot in range(i64(_HALF)):
            newest[slot] = u16(max(i64(newest[slot]) - _HALF, i64(0)))
        for slot in range(end - _HALF):
            older[slot] = u16(max(i64(older[slot + _HALF]) - _HALF, i64(0)))
        self._place -= _HALF
        self._chained -= _HALF
        return True

    def _scan_greedily(self, window: bytes, stop: i64, end: i64) -> None:
        """Takes each match at once. The inside of one that is more than `long` is not chained."""
        blocks, older, place = self._blocks, self._older, self._place
        while place < stop:
            match: i64 = _NONE
            if place + MIN_MATCH <= end:
                self._chain(window, place, place + 1)
                if older[place]:
                    match = self._search(window, place, end, _NONE)
            length = match & 0xFFFF
            if length == _NONE:
                blocks.add_byte(i64(window[place]))
                place += 1
                continue
            blocks.add_match(length, match >> 16)
            if length <= self._long and place + length + MIN_MATCH <= end:
                self._chain(window, place + 1, place + length)
            place += length
        self._place = place

    def _scan_lazily(self, window: bytes, stop: i64, end: i64) -> None:
        """Takes a match once the next place has none longer, which is not asked if it is `long`."""
        self._chain(window, self._chained, end - _NONE)
        self._chained = end - _NONE
        blocks, older, place = self._blocks, self._older, self._place
        held, held_byte = self._held_match, self.held_byte
        while place < stop:
            held_length = held & 0xFFFF
            match: i64 = _NONE
            if older[place] and held_length < self._long and place + held_length < end:
                match = self._search(window, place, end, held_length)
                if match & 0xFFFF == MIN_MATCH and match >> 16 > _FAR:
                    match = _NONE
            if held != _NONE and match == _NONE:
                blocks.add_match(held_length, held >> 16)
                place += held_length - 1
                held_byte = -1
            else:
                if held_byte >= 0:
                    blocks.add_byte(held_byte)
                held_byte = i64(window[place])
                place += 1
            held = match
        self._place, self._held_match, self.held_byte = place, held, held_byte

    def _chain(self, window: bytes, start: i64, stop: i64) -> None:
        newest, older = self._newest, self._older
        for place in range(start, stop):
            word = i64(read_u32_be(window, place))
            slot = (word >> 14 & 0x7C00) ^ (word >> 11 & 0x1FE0) ^ (word >> 8 & 0xFF)
            older[place] = newest[slot]
            newest[slot] = u16(place)

    def _search(self, window: bytes, place: i64, end: i64, best: i64) -> i64:
        """A match longer than `best`, as its distance times 65,536 plus its length; or _NONE."""
        older = self._older
        other = i64(older[place])
        match: i64 = _NONE
        if place - other > _REACH:
            return match
        horizon = max(place - _REACH, i64(0))
        steps = self._steps >> 2 if best >= self._good else self._steps
        most = min(end - place, i64(MAX_MATCH))
        tail = read_u16_le(window, place + best - 1)  # a longer match has these two bytes too
        while True:
            if read_u16_le(window, other + best - 1) == tail:
                length = _common(window, other, place, most)
                if length > best:
                    match = (place - other) << 16 | length
                    if length >= self._enough or length == most:
                        return match
                    best = length
                    tail = read_u16_le(window, place + best - 1)
            other = i64(older[other])
            steps -= 1
            if other <= horizon or not steps:
                return match


def _common(window: bytes, first: i64, second: i64, most: i64) -> i64:
    """How many bytes are the same from both places on."""
    length: i64 = 0
    while length < most:
        difference = read_i64_le(window, first + length) ^ read_i64_le(window, second + length)
        if difference:
            # Ones in the bytes that are the same, summed by the product into its top byte.
            same = ((difference - 1) & ~difference) >> 7 & 0x01_0101_0101_0101
            same += same >> 32
            return min(length + ((same & 0xFFFF_FFFF) * 0x0101_0101 >> 24 & 0xFF), most)
        length += 8
    return most
