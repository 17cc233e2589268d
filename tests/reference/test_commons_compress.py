"""Commons Compress reads our archives wherever it reads the JDK's."""

import pytest

from kit import commons, fixtures
from kit.assembler import u2
from pack200 import PackOptions
from support.commands import make_jar, signed
from support.packing import attribute, made

pytestmark = pytest.mark.reference

OPTIONS = {f"effort {effort}": PackOptions(effort=effort) for effort in (1, 5, 9)}
OPTIONS["segments"] = PackOptions(segment_limit=0)


def out_of_order(c):
    """Flag bits cannot give this order, and Commons Compress reads no overflow list."""
    c.attributes += [c.attribute("Deprecated"), c.attribute("SourceFile", u2(c.utf8("X")))]


def jars():
    yield "java1", fixtures.JARS["java1"].read_bytes()
    yield "resources", fixtures.JARS["resources"].read_bytes()
    yield "ends in classes", make_jar({"readme.txt": "hello"} | fixtures.classes("java1"))
    yield "launcher", b"#!/bin/sh\n" + make_jar(fixtures.classes("java1"))
    yield (
        "defined attributes",
        make_jar(
            {
                "A.class": made(attribute("Synthetic", b""), "A"),
                "B.class": made(attribute("SourceDebugExtension", b"SMAP"), "B", major=45, minor=3),
            }
        ),
    )
    partly = signed({"a.txt": b"a", "T.class": made(out_of_order)}, unsigned=["T.class"])
    yield "signed in part", partly


def outcomes(contents, options, folder):
    paths = [folder / f"{name}.jar" for name in contents]
    for path, data in zip(paths, contents.values(), strict=True):
        path.write_bytes(data)
    return dict(zip(contents, commons.compare(paths, options, folder), strict=True))


def test_it_gives_the_same_entries(tmp_path):
    found = outcomes(dict(jars()), OPTIONS, tmp_path)
    assert {name: each for name, each in found.items() if each != (True, [])} == {}


def test_the_comparison_can_fail(tmp_path):
    contents = {name: fixtures.JARS[name].read_bytes() for name in ("java1", "java8")}
    found = outcomes(contents, {"stripped": PackOptions(strip_debug=True)}, tmp_path)
    assert "differences" in found["java1"].faults[0]
    assert not found["java8"].compared
