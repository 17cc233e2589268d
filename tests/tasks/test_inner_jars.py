"""`diff`, `verify` and `roundtrip` see the classes in jars inside jars."""

import pytest

import pack200
from kit import fixtures
from kit.assembler import ClassBuilder
from support.commands import make_jar

SAMPLE = fixtures.SAMPLE.read_bytes()
FILES = fixtures.files(SAMPLE)


def nest(jar, levels):
    for _ in range(levels):
        jar = make_jar({"in.jar": jar})
    return jar


def a_class(name, parent="java/lang/Object", flags=0x21):
    return ClassBuilder(name, parent, flags=flags).build()


@pytest.mark.parametrize(
    "inner",
    [SAMPLE, make_jar(FILES, prefix=b"#!/bin/sh\n"), pack200.pack(SAMPLE, wrapper="xz").data],
    ids=["jar", "launcher", "archive"],
)
def test_inner_jars_are_known_by_content(inner):
    fat = make_jar({"lib/data.bin": inner, "fake.jar": b"text"})
    assert pack200.verify(fat).classes == 4
    assert pack200.diff(fat, fat)[:2] == (7, 4)


def test_a_difference_is_named_through_every_level():
    old, new = (nest(make_jar(FILES | {"a.txt": text}), 2) for text in (b"old", b"new"))
    (found,) = pack200.diff(old, new).differences
    assert (found.entry, found.lines) == ("in.jar!/in.jar!/a.txt", ("- old", "+ new"))


def test_inner_jars_are_compared_by_meaning_and_damaged_ones_by_bytes():
    rebuilt = pack200.repack(SAMPLE).data
    assert rebuilt != SAMPLE
    assert pack200.diff(nest(SAMPLE, 1), nest(rebuilt, 1)).same
    (found,) = pack200.diff(nest(SAMPLE, 1), nest(SAMPLE[:-30], 1)).differences
    assert (found.kind, found.entry) == ("resource", "in.jar")


def test_inner_jars_supply_each_others_classes():
    base = make_jar({"a/Base.class": a_class("a/Base", flags=0x31)})  # final
    child = make_jar({"b/Child.class": a_class("b/Child", "a/Base")})
    assert pack200.verify(child).ok
    (failure,) = pack200.verify(make_jar({"lib/child.jar": child, "lib/base.jar": base})).failures
    assert failure.entry == "lib/child.jar!/b/Child.class"
    assert "final" in failure.message


def test_a_damaged_jar_stops_no_other(tmp_path):
    fat = make_jar({"cut.jar": SAMPLE[:-30], "sample.zip": SAMPLE[:-30], "good.jar": SAMPLE})
    verdict = pack200.verify(fat)
    assert (verdict.ok, verdict.classes) == (False, 4)
    assert [each.error.entry for each in verdict.unreadable] == ["cut.jar"]
    verdict = pack200.verify([tmp_path / "gone.jar", SAMPLE])
    assert (verdict.classes, type(verdict.unreadable[0].error)) == (4, pack200.FileError)
    with pytest.raises(pack200.FileError):
        pack200.verify(tmp_path / "gone.jar")


@pytest.mark.parametrize(
    ("jar", "limit", "enough"),
    [
        (nest(SAMPLE, 3), "nested_archives", 3),
        (make_jar({"a.jar": SAMPLE, "b.jar": SAMPLE}), "entries", 12),
        (
            make_jar({"a.jar": SAMPLE, "b.jar": SAMPLE}),
            "expanded_size",
            2 * (len(SAMPLE) + sum(map(len, FILES.values()))),
        ),
    ],
    ids=["depth", "entries", "size"],
)
def test_limits_bound_all_levels_together(jar, limit, enough):
    for check in pack200.verify, lambda jar, **options: pack200.diff(jar, jar, **options):
        check(jar, limits=pack200.Limits(**{limit: enough}))
        with pytest.raises(pack200.LimitError) as refusal:
            check(jar, limits=pack200.Limits(**{limit: enough - 1}))
        assert refusal.value.limit == limit
        assert refusal.value.entry.endswith(".jar")


def test_a_round_trip_checks_the_classes_inside(tmp_path):
    (tmp_path / "app.jar").write_bytes(SAMPLE)
    (tmp_path / "app.war").write_bytes(make_jar({"WEB-INF/lib/app.jar": SAMPLE}))
    plain, war = pack200.roundtrip(tmp_path).trips
    assert (war.ok, war.classes_verified) == (True, 4)
    assert war.instructions_covered == plain.instructions_covered > 0
