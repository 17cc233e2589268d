"""HotSpot confirms the verdicts that the verifier's tests expect."""

import pytest

from kit import hotspot
from pack200.classfile.reader import ClassFile
from support import verifier_code_cases, verifier_format_cases
from support.verifier_classes import COMPANIONS

pytestmark = pytest.mark.reference


def test_the_small_classes():
    cases = verifier_code_cases.CASES | verifier_format_cases.CASES
    verdicts = hotspot.verdicts(
        [(ClassFile(data).name(), data) for data, _ in cases.values()],
        [(name.encode(), data) for name, data in COMPANIONS.items()],
    )
    disputed = {
        title: verdict
        for (title, (_, expected)), verdict in zip(cases.items(), verdicts, strict=True)
        if (expected is None) != (verdict == "ok") or verdict.startswith("NoClassDefFoundError")
    }
    assert disputed == {}
