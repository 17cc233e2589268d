"""`pack200 roundtrip`: the table, JSON and JUnit XML."""

import json
import os
import shutil
from xml.etree import ElementTree

import pytest

from kit.fixtures import JARS, SAMPLE
from pack200.cli import run

ODD_NAME = "[red]\x1b<&.jar" if os.name == "posix" else "[red]&.jar"


@pytest.fixture
def folder(tmp_path):
    shutil.copy(JARS["resources"], tmp_path / "a.jar")
    shutil.copy(SAMPLE, tmp_path / "b.jar")
    (tmp_path / ODD_NAME).write_bytes(b"<html>")
    return tmp_path


def test_a_jar_that_survives(capsys):
    assert run(["roundtrip", str(SAMPLE)]) == 0
    out, err = capsys.readouterr()
    headings, row = (line.split() for line in out.splitlines())
    assert " ".join(headings) == "Jar Size Archive Packed As files Verified Coverage Verdict"
    assert (row[0], row[5:8], row[-1]) == ("sample.jar", ["4", "0", "4"], "ok")
    assert err.endswith("1 jar survived, 0 failed\n")


def test_the_table_and_junit_name_the_failure(folder, capsys):
    assert (
        run(["roundtrip", str(folder), "--no-execute", "--junit", str(folder / "new/out.xml")]) == 1
    )
    out, err = capsys.readouterr()
    assert out.splitlines()[1].startswith("[red]")
    assert out.splitlines()[1].endswith("FAILED: pack")
    assert "\x1b" not in out + err
    assert "1 class already failed verification" in err
    suite = ElementTree.parse(folder / "new/out.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "1")
    assert [case.find("failure") is not None for case in suite] == [True, False, False]


def test_json(folder, capsys):
    assert run(["roundtrip", str(folder), "--json"]) == 1
    document = json.loads(capsys.readouterr().out)
    broken, resources, sample = document["jars"]
    assert (document["ok"], broken["problems"][0]["check"]) == (False, "pack")
    assert resources["classes_passed"][0]["name"] == "data/NotAClass.class"
    assert sample["ok"]
    assert sample["coverage"] > 0.7


def test_a_report_never_replaces_a_jar(folder):
    assert run(["roundtrip", "--junit", str(folder / "b.jar"), str(folder / "a.jar")]) == 2
    assert (folder / "b.jar").read_bytes() == SAMPLE.read_bytes()
