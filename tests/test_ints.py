"""The integer containers against Python's own."""

from hypothesis import given
from hypothesis import strategies as st

from pack200.ints import IdSet, IntList, lowest_bit

BOUND = 100_000
members = st.sets(st.integers(0, BOUND - 1) | st.sampled_from([31, 32, 1023, 1024, 32767, 32768]))


@given(members, members)
def test_a_set_gives_its_members_in_order_and_can_be_used_again(first, second):
    ids, out = IdSet(BOUND), IntList()
    for wanted in first, second:
        for member in wanted:
            ids.add(member)
        ids.drain(out)
        assert list(out.trimmed()) == sorted(wanted)


@given(members, st.sampled_from([1, 31, 1000]))
def test_lower_members_can_be_added_on_the_way_down(start, step):
    ids, found = IdSet(BOUND), []
    for member in start:
        ids.add(member)
    member = ids.top
    while (member := ids.pop(member)) >= 0:
        found.append(member)
        if member in start and member >= step:
            ids.add(member - step)
    assert found == sorted(start | {n - step for n in start if n >= step}, reverse=True)


def test_every_bit_can_be_the_lowest():
    assert [lowest_bit(1 << bit | 1 << 62) for bit in range(63)] == list(range(63))
