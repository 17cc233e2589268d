"""The plain codings, against the specification's arithmetic."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i32

from pack200.coding import bhsd
from pack200.coding.bhsd import CANONICAL, UNSIGNED5, Coding, write_number
from pack200.coding.scheme import Source
from pack200.ints import zeros
from support.schemes import GREATEST, LEAST, codings


def encode(coding, values):
    return coding.to_bytes(vec[i32](values))


def decode(coding, data, count):
    source, values = Source(data, 0), zeros(count)
    coding.read(source, values, 0, count)
    return list(values), source.pos


def decode_as_specified(coding, data, count):
    """The specification's formulas, word for word, on unbounded integers."""
    b, h, s = coding.max_bytes, coding.radix, coding.sign_bits
    card = (256 - h) * sum(h**i for i in range(b)) + h**b
    values, total, pos = [], 0, 0
    for _ in range(count):
        size = next((i + 1 for i in range(b) if data[pos + i] < 256 - h), b)
        whole = sum(data[pos + i] * h**i for i in range(size)) % 2**32
        pos += size
        if s:
            whole = -(whole // 2**s) - 1 if whole % 2**s == 2**s - 1 else whole - whole // 2**s
        total = total * coding.delta + whole
        total = total % card if coding.delta and card < 2**31 else (total - LEAST) % 2**32 + LEAST
        values.append(total)
    return values, pos


@pytest.mark.parametrize(
    ("number", "name"),
    [
        (1, "(1,256,0,0)"),
        (2, "(1,256,1,0)"),
        (3, "(1,256,0,1)"),
        (16, "(4,256,1,1)"),
        (17, "(5,4,0,0)"),
        (26, "(5,64,0,0)"),
        (43, "(5,64,2,1)"),
        (47, "(2,192,0,0)"),
        (69, "(2,248,1,1)"),
        (74, "(3,252,0,0)"),
        (115, "(4,248,1,1)"),
    ],
)
def test_canonical_numbers(number, name):
    assert CANONICAL[number - 1].name() == name


@pytest.mark.parametrize(
    ("coding", "least", "greatest"),
    [
        (bhsd.BYTE1, 0, 255),
        (bhsd.CHAR3, 0, 4_210_815),
        (bhsd.BCI5, 0, 86_955),
        (bhsd.BRANCH5, -21_739, 65_216),
        (Coding(1, 256, 1, 0), -128, 127),
        (Coding(1, 256, 1, 1), 0, 255),
        (Coding(5, 32, 0, 1), 0, 276_012_255),
    ],
)
def test_ranges(coding, least, greatest):
    assert coding.carries(least, greatest)
    assert not coding.carries(least - 1, greatest)
    assert not coding.carries(least, greatest + 1)
    values = [least, greatest, least, 0, greatest]
    assert decode(coding, encode(coding, values), 5)[0] == values


def test_packers_avoid_differences_that_unpackers_reduce_unreliably():
    useless = [n for n, coding in enumerate(CANONICAL, 1) if not coding.carries(0, 0)]
    assert useless == list(range(108, 116))


@given(
    st.integers(LEAST, 0) | st.just(0), st.integers(0, GREATEST), st.integers(0, 2), st.booleans()
)
def test_the_narrowest_coding_carries_its_range_and_a_lower_radix_does_not(low, high, s, d):
    coding = bhsd.narrowest(low, high, s, d)
    assert coding.carries(low, high)
    if coding.max_bytes in (2, 3) and coding.radix > 1:
        assert not Coding(coding.max_bytes, coding.radix - 1, s, d).carries(low, high)


@pytest.mark.parametrize(
    ("sign_bits", "values"), [(1, [0, -1, 1, -2, 2]), (2, [0, 1, 2, -1, 3, 4, 5, -2])]
)
def test_sign_bits(sign_bits, values):
    assert encode(Coding(5, 64, sign_bits, 0), values) == bytes(range(len(values)))


@given(codings, st.binary(min_size=60, max_size=60) | st.just(b"\xff" * 60))
def test_any_bytes_decode_as_specified(coding, data):
    assert decode(coding, data, 12) == decode_as_specified(coding, data, 12)


@given(codings, st.data())
def test_what_a_coding_carries_comes_back(coding, data):
    least, greatest = (0, coding.card - 1) if coding.modulus else (coding.least, coding.greatest)
    values = data.draw(st.lists(st.integers(least, greatest) | st.sampled_from([least, greatest])))
    if coding.carries(least, greatest):
        encoded = encode(coding, values)
        assert decode_as_specified(coding, encoded, len(values)) == (values, len(encoded))


@pytest.mark.parametrize("coding", [coding for coding in CANONICAL if coding.card >= 2**32])
def test_full_range_codings_carry_the_extremes(coding):
    values = [LEAST, GREATEST, LEAST, -(2**30) - 1, 0, -(2**30), -1, GREATEST]
    assert decode(coding, encode(coding, values), len(values))[0] == values


@pytest.mark.parametrize(("value", "data"), [(7, "07"), (192, "C000"), (-1, "FFFCFCFCFC")])
def test_header_numbers_are_unsigned_and_have_no_escape(value, data):
    out = BytesWriter()
    write_number(out, value)
    assert out.getvalue() == bytes.fromhex(data)
    assert UNSIGNED5.read_whole(Source(out.getvalue(), 0)) == value % 2**32
