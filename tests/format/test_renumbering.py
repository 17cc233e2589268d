"""Code offsets and their numbers (spec-notes/attributes.md, section 5)."""

from itertools import accumulate

from hypothesis import given
from hypothesis import strategies as st

from pack200.format.renumbering import Renumbering


def renumbering_of(lengths):
    renumbering = Renumbering()
    for start in accumulate(lengths):
        renumbering.starts.put(start)
    return renumbering


def test_the_example_that_unpack200_confirmed():
    renumbering = renumbering_of([3, 1, 2, 1])
    assert [renumbering.offset(number) for number in range(9)] == [0, 3, 4, 6, 7, 1, 2, 5, 8]


@given(st.lists(st.integers(1, 9), max_size=30))
def test_starts_come_first_and_then_the_offsets_inside_instructions(lengths):
    starts = [0, *accumulate(lengths)]
    offsets = starts + [offset for offset in range(starts[-1]) if offset not in starts]
    renumbering = renumbering_of(lengths)
    assert [renumbering.offset(number) for number in range(len(offsets))] == offsets
    assert [renumbering.number(offset) for offset in offsets] == list(range(len(offsets)))


@given(st.lists(st.integers(1, 9), max_size=5), st.integers(1, 2**31 - 50))
def test_what_lies_outside_the_code_stands_for_itself(lengths, distance):
    renumbering = renumbering_of(lengths)
    for outside in (-distance, sum(lengths) + distance):
        assert renumbering.number(outside) == renumbering.offset(outside) == outside
