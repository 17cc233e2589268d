"""The layout language: what it refuses, and that any layout carries any body that fits it."""

import pytest
from hypothesis import given

import pack200
from pack200 import ArchiveError, Limits
from pack200.format.layout import Layout
from support import layouts
from support.packing import class_entries, pack


@given(layouts.attributes())
def test_random_layouts_carry_their_bodies(example):
    rule, occurrences = example
    original = layouts.class_with(occurrences)
    packed, archive = pack(class_entries([original]), attributes=(rule,))
    assert packed.passed == []
    [rebuilt] = pack200.entries(archive)
    assert layouts.read_back(rebuilt.data, occurrences) == layouts.read_back(original, occurrences)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("H H", "expected B, H, I or V at index 1"),
        ("RXH", "expected B, H, I or V"),
        ("RC", "expected B, H, I or V"),
        ("NH", r"expected \["),
        ("NH[H", "expected ]"),
        ("H]", "unexpected text"),
        ("[H]H", r"expected \["),
        ("[]", "empty brackets"),
        ("(0)", "leads to no callable"),
        ("[(1)]", "leads to no callable"),
        ("OH", "must follow a code offset"),
        ("PHNH[POH]", "must follow a code offset"),
        ("TB(1)[]", r"expected \("),
        ("TB(1,1)[]()[]", "appears twice"),
        ("TB(2-2)[]()[]", "must ascend"),
        ("TI(2147483648)[]()[]", "32-bit number"),
        ("TI(-)[]()[]", "32-bit number"),
    ],
)
def test_what_is_no_layout(text, cause):
    with pytest.raises(ArchiveError, match=cause):
        Layout(text, "X", [], Limits())
