"""Whatever is chosen carries the values, and each kind of scheme is found where it pays."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from librt.vecs import vec
from mypy_extensions import i32

from pack200.coding.bhsd import BRANCH5, UNSIGNED5, coding_of
from pack200.coding.reader import BandReader
from pack200.coding.scheme import Source
from pack200.packer import choice
from pack200.packer.choice import encode_bands
from support.schemes import ESCAPABLE, SHAPED_BANDS, value_lists


def scheme_after_a_trip(default, values, effort):
    headers, pieces = encode_bands([(default, vec[i32](values))], effort)
    reader = BandReader(b"".join(pieces), 0, Source(headers, 0))
    assert list(reader.read(default, len(values))) == values
    assert reader.pos == reader.end
    return reader.scheme_name()


@given(st.sampled_from(ESCAPABLE), value_lists, st.integers(1, 9), st.integers(0, 200))
def test_any_band_comes_back(default, values, effort, more):
    scheme_after_a_trip(default, values + random.Random(0).choices(values, k=more), effort)


@pytest.mark.parametrize(
    ("shape", "effort", "name"),
    [
        ("small steps", 1, "(5,64,0,0)"),
        ("small steps", 2, ",1)"),
        ("few large values", 3, "pop(20 favourites"),
        ("many favourites", 6, "favourites: "),
        ("steps, then few values", 7, "run(2048 x "),
    ],
)
def test_what_is_chosen(shape, effort, name):
    assert name in scheme_after_a_trip(UNSIGNED5, SHAPED_BANDS[shape], effort)


@pytest.mark.parametrize("effort", [1, 2, 3])
@pytest.mark.parametrize("stray", [-21_740, 65_217, -(2**31)])
def test_a_value_that_no_sample_holds_still_fits(effort, stray):
    values = [stray, *random.Random(0).choices([3, 5000, 9000, 20_000, 31_000], k=7000)]
    scheme_after_a_trip(BRANCH5, values, effort)


@pytest.mark.patches
def test_a_coding_that_cannot_carry_its_band_is_noticed(monkeypatch):
    monkeypatch.setattr(choice, "choose", lambda *_: coding_of(2, 256, 0, 0))
    with pytest.raises(AssertionError, match="did not come back"):
        encode_bands([(UNSIGNED5, vec[i32]([1, -1]))], 5)
