"""A quick sample of `corpus/check/fuzz.py`: damaged input gets a result, or one of our errors."""

import pytest

from kit.fuzz_targets import TARGETS, mutant, verdict


@pytest.mark.parametrize("name", TARGETS)
def test_seeded_mutants(name):
    count = 8 + 2 * TARGETS[name].share
    verdicts = {verdict(name, *mutant(name, number)) for number in range(count)}
    assert len(verdicts) > 1
