"""Verdicts that come from HotSpot: small classes, recorded mutants, and compilers' output."""

import json
from collections import Counter

import pytest

import pack200
from kit import fixtures, programs
from kit.assembler import ClassBuilder, u2
from kit.reference_tools import DATA
from pack200.jar.model import Entry
from support import verifier_code_cases, verifier_format_cases
from support.verifier_classes import build, verify, verify_entries

CASES = verifier_code_cases.CASES | verifier_format_cases.CASES
MUTANTS = DATA / "mutants"


@pytest.mark.parametrize("title", CASES)
def test_a_small_class(title):
    data, expected = CASES[title]
    result = verify(data)
    assert result.assumptions == ()
    if expected is None:
        assert result.failures == ()
    else:
        [failure] = result.failures
        assert expected in failure.message


@pytest.mark.parametrize("jar", ["v48", "v50", "v69"])
def test_recorded_mutants(jar):
    classes = fixtures.files(MUTANTS / f"{jar}.jar")
    classpath = [Entry(name, data) for name, data in classes.items()]
    rows = map(json.loads, (MUTANTS / "verdicts.jsonl").read_text().splitlines())
    agreed = Counter()
    for _, name, version, start, end, new, verdict in (row for row in rows if row[0] == jar):
        data = bytearray(classes[f"{name}.class"])
        data[7] = version
        data[start:end] = bytes.fromhex(new)
        result = verify_entries([Entry(f"{name}.class", bytes(data))], classpath)
        if verdict == "NoClassDefFoundError":
            assert result.assumptions or result.failures, (name, start, new)
        else:
            assert result.ok == (verdict == "ok"), (name, start, new, verdict, result.failures)
            agreed[result.ok] += 1
    assert min(agreed[True], agreed[False]) > 50


@pytest.mark.parametrize(
    "jar",
    [jar for name, jar in fixtures.JARS.items() if name not in ("mixed", "resources")]
    + [*programs.JARS.values(), *sorted(MUTANTS.glob("*.jar"))],
    ids=lambda jar: jar.stem,
)
def test_compiled_code_passes(jar):
    result = pack200.verify(jar)
    assert result.failures == ()
    assert result.classes == sum(name.endswith(".class") for name in fixtures.files(jar))


def test_a_wrong_supertype_does_not_hide_a_failing_method():
    result = verify(build("nop", extends="java/lang/String"))
    assert [failure.method for failure in result.failures] == [None, "m"]


@pytest.mark.parametrize("major", [70, 99])
def test_later_versions_follow_the_latest_rules(major):
    assert verify(build("return", major=major)).ok
    assert not verify(build("nop", major=major)).ok


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda module: module.attributes.clear(), "must have a Module attribute"),
        (lambda module: module.field("f", "I"), "cannot have supertypes, fields or methods"),
        (lambda module: setattr(module, "flags", 0x8001), "no other flag"),
        (
            lambda module: module.attributes.append(module.attribute("ModulePackages", u2(1, 1))),
            "expected Package",
        ),
    ],
)
def test_a_module_descriptor(damage, message):
    module = ClassBuilder("module-info", None, 53, 0x8000)
    name = module.constant(19, u2(module.utf8("app")))
    module.attributes.append(module.attribute("Module", u2(name, 0, 0, 0, 0, 0, 0, 0)))
    assert verify(module.build()).ok
    damage(module)
    assert message in verify(module.build()).failures[0].message
