"""Our deflate streams, read back by zlib."""

import gzip
import random
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from librt.vecs import vec
from mypy_extensions import i32

from pack200.jar.deflate.bits import BitWriter
from pack200.jar.deflate.fast import deflate_compress
from pack200.jar.deflate.huffman import code_widths, codes_of
from pack200.jar.deflate.splice import splice
from pack200.wrappers import gzip_writer as blocks
from pack200.wrappers.parts import Parts
from pack200.wrappers.wrap import wrap


def gzip_parts(parts, effort):
    return b"".join(wrap([Parts(list, parts, [], 0, True)], "gzip", effort))


def noise(size, alphabet=range(256), seed=0):
    return bytes(random.Random(seed).choices(alphabet, k=size))


stretches = st.one_of(
    st.binary(max_size=40),
    st.builds(bytes.__mul__, st.binary(max_size=5), st.integers(0, 200)),
    st.builds(noise, st.integers(0, 400), st.binary(min_size=1, max_size=30) | st.just(range(256))),
)


def inflate(stream):
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    data = inflater.decompress(stream)
    assert inflater.eof and not inflater.unused_data
    return data


@given(st.lists(st.tuples(stretches, st.integers(0, 12)), min_size=1, max_size=5))
def test_spliced_streams_are_one(pieces):
    out = BitWriter()
    for place, (data, level) in enumerate(pieces, 1):
        splice(out, bytes(deflate_compress(data, level)), place == len(pieces))
    assert inflate(out.finish()) == b"".join(data for data, _ in pieces)


def test_the_codes_of_the_example_in_rfc_1951():
    widths = bytes([3, 3, 3, 3, 3, 2, 4, 4])
    codes = [
        f"{code:0{width}b}"[::-1] for code, width in zip(codes_of(widths), widths, strict=True)
    ]
    assert codes == ["010", "011", "100", "101", "110", "00", "1110", "1111"]


@pytest.mark.parametrize("counts", [[0, 0, 0], [0, 0, 9], [5, 0], [1 << n for n in range(19)]])
def test_codes_are_complete_and_within_their_limit(counts):
    widths = code_widths(vec[i32](counts), 7)
    assert all(width for width, count in zip(widths, counts, strict=True) if count)
    assert max(widths) <= 7 and sum(2**-width for width in widths if width) == 1


@pytest.mark.parametrize("effort", range(1, 10))
@pytest.mark.parametrize("parts", [[], [b""], [b"a", b"", b"abc" * 50]])
def test_one_gzip_member(parts, effort):
    member = zlib.decompressobj(16 + zlib.MAX_WBITS)
    assert member.decompress(gzip_parts(parts, effort)) == b"".join(parts)
    assert member.eof and not member.unused_data


@pytest.mark.parametrize("size", [300, 5000])
def test_parts_with_different_alphabets_get_codes_of_their_own(size):
    parts = [noise(size, range(start, start + 4)) for start in (0, 50, 100, 150)]
    packed = gzip_parts(parts, 5)
    assert gzip.decompress(packed) == b"".join(parts)
    assert len(packed) < 0.95 * len(gzip.compress(b"".join(parts), 9))


def test_a_part_of_many_megabytes_among_others():
    parts = [noise(70_000), bytes(9 << 20), noise(20_000, b"ab")]
    assert gzip.decompress(gzip_parts(parts, 2)) == b"".join(parts)


def test_the_same_bytes_without_a_second_thread(monkeypatch):
    class Unstartable(blocks.Thread):
        def start(self):
            refusals.append(self)
            raise RuntimeError("can't start new thread")

    refusals = []
    parts = [noise(20_000, b"abc", seed) for seed in range(3)]
    expected = gzip_parts(parts, 5)
    monkeypatch.setattr(blocks, "Thread", Unstartable)
    assert gzip_parts(parts, 5) == expected and refusals
