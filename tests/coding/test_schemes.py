"""Whole bands: escapes, specifiers, runs and populations."""

import pytest
from bitstring import pack
from hypothesis import given, settings
from hypothesis import strategies as st

from pack200.coding.bhsd import BYTE1, CANONICAL, DELTA5, UNSIGNED5
from pack200.coding.pop import implied_token_coding
from pack200.coding.reader import BandReader
from pack200.coding.run import Run
from pack200.coding.scheme import Source
from pack200.errors import ArchiveError
from support.schemes import ESCAPABLE, schemes, value_lists, write


def read(default, headers, band, count):
    reader = BandReader(band, 0, Source(headers, 0))
    return list(reader.read(default, count))


def read_specified(specifier, body, count):
    """Read an UNSIGNED5 band, whose escape is 192 plus the first byte, in radix 64."""
    first, *headers = specifier
    escape = pack("0b11, u6, u8", first % 64, first // 64).tobytes()
    return read(UNSIGNED5, bytes(headers), escape + bytes(body), count)


def arbitrary(b, h, s, d):
    return pack("u8, u5, u2, u1, u8", 116, b - 1, s, d, h - 1).tobytes()


def run(power=0, has_count=False, default_head=False, default_tail=False):
    return 117 + pack("3*bool, u2", default_tail, default_head, has_count, power).u


def pop(token_low=0, default_favoured=True, default_unfavoured=True):
    return 141 + pack("u4, 2*bool", token_low, default_unfavoured, default_favoured).u


@settings(max_examples=300)
@given(st.sampled_from(ESCAPABLE), value_lists, st.data())
def test_any_scheme_comes_back(default, values, data):
    scheme = data.draw(schemes(default, values))
    headers, band = write(default, scheme, values)
    reader = BandReader(band * 2, 0, Source(headers * 2, 0))
    for _ in range(2):
        assert list(reader.read(default, len(values))) == values
        assert reader.scheme_name() == scheme.name()
    assert reader.pos == reader.end


@settings(max_examples=300)
@given(st.integers(0, 255), st.binary(max_size=12), st.binary(max_size=40), st.integers(0, 20))
def test_noise_is_read_or_refused(first, headers, body, count):
    try:
        assert len(read_specified([first, *headers], body, count)) == count
    except ArchiveError as error:
        assert "\n" not in str(error)


def test_an_empty_band_has_no_bytes_and_no_escape():
    assert write(UNSIGNED5, DELTA5, []) == (b"", b"")
    assert read(UNSIGNED5, b"", b"", 0) == []


def test_a_band_of_bytes_has_no_escape():
    assert write(BYTE1, BYTE1, [0, 200]) == (b"", b"\x00\xc8")
    assert read(BYTE1, b"", b"\x00\xc8", 2) == [0, 200]


def test_an_arbitrary_coding():
    assert read_specified(arbitrary(2, 256, 1, 1), [4, 0, 1, 0], 2) == [2, 1]


@pytest.mark.parametrize("count", [1, 4, 16, 64, 255, 256, 1024, 4080, 4096, 4096 * 17])
def test_each_part_of_a_run_starts_its_differences_anew(count):
    values = [5] * (count + 2)
    headers, band = write(DELTA5, Run([count], [DELTA5], DELTA5), values)
    assert band.endswith(b"\x0a" + bytes(count - 1) + b"\x0a\x00")
    assert read(DELTA5, headers, band, len(values)) == values


def test_a_run_count_is_a_byte_times_a_power_of_sixteen():
    specifier = [run(power=1, has_count=True, default_tail=True), 2, 3]
    assert read_specified(specifier, [1] * 49, 49) == [*range(1, 49), 1]


def test_a_long_chain_of_runs_needs_no_recursion():
    links = 100_000
    specifier = [run(default_head=True)] * links + [0]
    assert read_specified(specifier, bytes(4 * links + 1), 4 * links + 1) == [0] * (4 * links + 1)


def test_favourites_in_a_run_end_only_in_its_last_part():
    specifier = [pop(1, default_favoured=False), run(default_head=True), 0]
    assert read_specified(specifier, [9, 3, 3, 8, 7, 3, 5, 4, 1], 3) == [7, 8, 9]


@pytest.mark.parametrize(
    ("low", "favourites", "name"),
    [(4, 255, "(1,256,0,0)"), (252, 1275, "(2,4,0,0)"), (252, 1276, "(3,4,0,0)")],
)
def test_implied_token_codings(low, favourites, name):
    assert implied_token_coding(low, favourites).name() == name


def test_too_many_favourites_for_any_implied_coding():
    with pytest.raises(ArchiveError, match="more favourites than tokens"):
        implied_token_coding(252, CANONICAL[17 - 1].card)


@pytest.mark.parametrize(
    ("specifier", "body", "count", "cause"),
    [
        ([189], [0], 1, "undefined coding specifier"),
        ([116, 0], [0], 1, "past the end of band_headers"),
        (arbitrary(1, 255, 0, 0), [0], 1, "impossible coding"),
        (arbitrary(5, 256, 0, 0), [0], 1, "impossible coding"),
        (arbitrary(6, 64, 0, 0), [0], 1, "impossible coding"),
        (arbitrary(2, 64, 3, 0), [0], 1, "impossible coding"),
        ([run(default_head=True), 0], [0] * 4, 4, "longer than its band"),
        ([run(), run()], [0] * 9, 9, "starts with another"),
        ([run(default_head=True)] * 99, [0] * 9, 9, "longer than its band"),
        ([pop(1, default_favoured=False), pop(1)], [0] * 9, 1, "inside another"),
        ([pop(), run(), pop(1)], [0] * 9, 5, "inside another"),
        ([pop(1)], [7, 7, 2], 1, "no favourite number 2"),
        ([pop(), 27], [7, 7, 1], 1, "no favourite number -1"),
        ([pop(1)], [1, 2, 3, 4], 1, "cut short"),
        ([pop(1, default_favoured=False), run(3, True, True), 255, 0], [0] * 9, 1, "cut short"),
        ([0], [0], -1, "negative count"),
        ([0], [0], 2**40, "cut short"),
    ],
)
def test_faults(specifier, body, count, cause):
    with pytest.raises(ArchiveError, match=cause):
        read_specified(specifier, body, count)


@pytest.mark.parametrize("count", [-1, 3])
def test_taking_bytes_is_weighed_too(count):
    with pytest.raises(ArchiveError):
        Source(b"abcd", 2).take(count)
