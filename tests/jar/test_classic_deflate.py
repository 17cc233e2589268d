"""Our own deflater against classic zlib, and the probe that chooses between the two."""

import hashlib
import random
import subprocess
import sys
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pack200.jar.deflate import classic, matcher

LEVELS = range(1, 10)
REACH = 32506  # how far back zlib looks
FULL = 16383  # its tokens in a block

needs_classic = pytest.mark.skipif(
    zlib.crc32(zlib.compress(b"-abcd abce" * 9, 1)) != 0x7E9B6FDD,
    reason="this Python links a fork of zlib",
)


def noise(size, alphabet=bytes(range(256)), seed=0):
    raw = hashlib.shake_128(b"%d" % seed).digest(size)
    return raw.translate((alphabet * 256)[:256])


def prose(size, seed=0):
    """Words from a small stock, some far commoner than others."""
    words = [noise(2 + n % 23, b"etaoin shrdlu", n) for n in range(256)]
    picks = zip(noise(size, seed=seed), noise(size, seed=seed + 1), strict=True)
    return b"".join(words[a * b >> 8] for a, b in picks)[:size]


def unmatched(size):
    """No three bytes come twice, so each byte is a token."""
    return b"".join(bytes([n >> 7, 128 | n & 127]) for n in range(size // 2 + 1))[:size]


def fibonacci_lengths():
    """So many matches of each length that Huffman's own tree would be 16 deep."""
    counts = [1, 2]
    while len(counts) < 16:
        counts.append(counts[-1] + counts[-2])
    lengths = [35, 31, 27, 23, 19, 17, 15, 13, 11, 10, 9, 8, 7, 6, 5, 4]
    source, parts = unmatched(2 * FULL), []
    at = 4000
    for length, count in zip(lengths, counts, strict=True):
        for _ in range(count):
            parts.append(source[at : at + length])
            at += length + 1
    return source + b"".join(parts)


def echo_at_the_slide(size):
    """A match from the furthest place, just where the window slides if `size` is under 65,536."""
    return (bytes(32768) + noise(9) + bytes(REACH - 9) + noise(9) + bytes(600))[:size]


def ours(data, level):
    return b"".join(matcher.deflate_pieces(data, level))


CASES = {
    "empty": (b"", LEVELS),
    "one byte": (b"a", LEVELS),
    "one distance": (b"ab" * 300 + b"a", LEVELS),
    "stored": (noise(300), [1, 6]),
    "prose": (prose(4000), LEVELS),
    "long chains": (noise(1500, b"aaaaaaab"), LEVELS),
    "a block less one": (unmatched(FULL - 1), [6]),
    "a full block": (unmatched(FULL), [1, 6]),
    "a block and one": (unmatched(FULL + 1), [6]),
    "every kind of block": (noise(FULL) + unmatched(FULL) + b"the end", [2, 5]),
    "too deep a tree": (fibonacci_lengths(), [3, 6]),
    "far and short": (b"-abc.def" + bytes(4088) + b",def;abc", [1, 6]),
    "at the reach": (b"-" + noise(9) + bytes(REACH - 9) + noise(9), [1, 6]),
    "past the reach": (b"-" + noise(9) + bytes(REACH - 8) + noise(9), [1, 6]),
    "slides early": (echo_at_the_slide(65535), [6]),
    "slides late": (echo_at_the_slide(65536), [6]),
    "many windows": (prose(5000) * 28 + prose(3000, 7), [1, 4, 9]),
}
# The CRC-32 of each case's streams, as zlib 1.2.13 writes them.
RECORDED = {
    "empty": 0x751E6395,
    "one byte": 0x33C009F3,
    "one distance": 0x713FC40F,
    "stored": 0x8D02B020,
    "prose": 0x24C627F4,
    "long chains": 0x6100D8B0,
    "a block less one": 0xEEC448C6,
    "a full block": 0x643D1311,
    "a block and one": 0xFEAA42C6,
    "every kind of block": 0xDD63DCBC,
    "too deep a tree": 0x75211414,
    "far and short": 0x678FEDD7,
    "at the reach": 0xEBF43F64,
    "past the reach": 0xE0F9A220,
    "slides early": 0x668FEF1F,
    "slides late": 0x5BDF3574,
    "many windows": 0xE0185F4F,
}


@pytest.mark.parametrize("name", CASES)
def test_the_streams_that_classic_zlib_wrote(name):
    data, levels = CASES[name]
    assert zlib.crc32(b"".join(ours(data, level) for level in levels)) == RECORDED[name]


seeds = st.integers(0, 9)
stretches = st.one_of(
    st.binary(max_size=20),
    st.builds(bytes.__mul__, st.binary(min_size=1, max_size=5), st.integers(0, 200)),
    st.builds(noise, st.integers(0, 500), st.binary(min_size=1, max_size=40), seeds),
    st.builds(prose, st.integers(0, 900), seeds),
)


@needs_classic
@given(st.lists(stretches, max_size=5).map(b"".join), st.sampled_from(LEVELS))
def test_short_streams_are_zlibs(data, level):
    assert ours(data, level) == zlib.compress(data, level, -15)


@needs_classic
@settings(max_examples=6 if matcher.__file__.endswith(".py") else 300)
@given(st.integers(0, 1 << 32), st.sampled_from(LEVELS))
def test_streams_of_several_blocks_and_windows_are_zlibs(seed, level):
    rng = random.Random(seed)
    size = rng.randint(2, 4) * 32768 + rng.randint(-300, 40)
    data = noise(rng.choice([10, FULL]), seed=seed)
    while len(data) < size:
        back = rng.choice([rng.randint(1, len(data)), REACH + rng.randint(-1, 1)])
        data += data[-back:][: rng.randint(3, 600)] + noise(rng.randint(0, 60), seed=len(data))
    assert ours(data[:size], level) == zlib.compress(data[:size], level, -15)


@pytest.mark.parametrize("pieces", [classic.deflate_pieces, matcher.deflate_pieces])
def test_pieces_are_one_stream(pieces):
    data = (noise(700) + bytes(9000)) * 28
    parts = list(pieces(data, 1))
    assert len(parts) > 2 and b"".join(parts) == classic.deflate(data, 1)


@pytest.mark.parametrize("level", [-1, 0, 10])
def test_only_the_levels_that_deflate(level):
    with pytest.raises(ValueError, match="level"):
        classic.deflate(b"", level)


ON_A_FORK = """
import sys, zlib
real = zlib.compress
odd = int(sys.argv[1])
zlib.compress = lambda data, level, bits: real(data, 2 if level == odd else level, bits)
from pack200.jar.deflate import classic
data = sys.stdin.buffer.read()
assert classic.deflate(data, 9) == real(data, 9, -15)
print("pack200.jar.deflate.matcher" in sys.modules)
"""


@needs_classic
@pytest.mark.parametrize(("odd_level", "is_ours"), [(0, False), (1, True), (6, True), (9, True)])
def test_ours_is_loaded_only_where_zlib_differs(odd_level, is_ours):
    command = [sys.executable, "-c", ON_A_FORK, str(odd_level)]
    assert subprocess.check_output(command, input=prose(900)).strip() == b"%a" % is_ours
