"""The jars that we write, beside unpack200's and in the hands of Java."""

import pytest

from kit import fixtures
from pack200.jar.model import Entry, Jar
from pack200.jar.writer import Style
from pack200.tasks.loading import read_jar
from support.zips import WHEN_SECONDS, make_zip, written

pytestmark = pytest.mark.reference


def test_the_jdk_style_is_unpack200s_jar(stock, tmp_path):
    members = [(f"漢é{size}", b"ab" * size) for size in range(12)]
    (tmp_path / "in.jar").write_bytes(make_zip(("folder/", b""), *members))
    archive = stock.pack(tmp_path / "in.jar", tmp_path / "in.pack")
    expected = stock.unpack(archive, tmp_path / "out.jar").read_bytes()
    assert written(read_jar((tmp_path / "in.jar").read_bytes()), Style.JDK) == expected


@pytest.mark.parametrize("style", Style)
def test_java_runs_a_jar_with_a_launcher_and_odd_entries(jdk25, tmp_path, style):
    entries = list(read_jar(fixtures.JARS["java8"].read_bytes()).entries)
    entries += [Entry("漢😀", b"", -1), Entry("run", b"", WHEN_SECONDS, mode=0o100755)]
    jar = tmp_path / "app.jar"
    jar.write_bytes(written(Jar(entries, b"#!/bin/sh\n", b"comment"), style))
    assert jdk25.run("java", "-jar", jar).stdout == fixtures.expected_output("java8")
    assert jdk25.run("jar", "tf", jar).stdout.splitlines() == [entry.name for entry in entries]
