"""`pack200 diff`."""

import json
import zipfile

import pack200
from kit.fixtures import ARCHIVES, JARS, classes
from pack200.cli import run
from support.commands import make_jar


def write_jar(path, files):
    with zipfile.ZipFile(path, "w") as jar:
        for name, data in files.items():
            jar.writestr(zipfile.ZipInfo(name), data)
    return str(path)


def test_a_jar_is_the_same_as_its_normalised_form(tmp_path, capsys):
    jars = [write_jar(tmp_path / name, classes(name)) for name in ("signed", "signed-normalised")]
    assert run(["diff", *jars]) == 0
    out, err = capsys.readouterr()
    assert out == ""
    assert err.endswith("classes: the same\n")


def test_a_changed_instruction_is_shown(tmp_path, capsys):
    (data,) = classes("jcov").values()
    (tmp_path / "old.class").write_bytes(data)
    (tmp_path / "new.class").write_bytes(data.replace(b"\x84\x02\x01", b"\x84\x02\x02"))
    assert run(["diff", str(tmp_path / "old.class"), str(tmp_path / "new.class")]) == 1
    heading, *lines = capsys.readouterr().out.splitlines()
    assert heading == "covered/Main.class: method collatz (J)I > Code"
    assert [line.partition(": ")[2] for line in lines if line[2] in "-+"] == [
        "iinc 2 1",
        "iinc 2 2",
    ]


def test_json_and_many_differences(tmp_path, capsys):
    old = write_jar(tmp_path / "old.jar", {f"\x1b{n}": b"" for n in range(25)})
    new = write_jar(tmp_path / "new.jar", {})
    assert run(["diff", old, new]) == 1
    lines = capsys.readouterr().out.splitlines()
    assert (lines[0], len(lines)) == ("\\x1b0: only in the first", 21)
    assert run(["diff", "--json", old, new]) == 1
    document = json.loads(capsys.readouterr().out)
    assert (document["same"], len(document["differences"])) == (False, 25)
    assert document["differences"][0]["entry"] == "\x1b0"


def test_against_a_folder_only_files_count(tmp_path):
    with zipfile.ZipFile(JARS["mixed"]) as jar:
        jar.extractall(tmp_path)
    assert pack200.diff(JARS["mixed"], tmp_path).same
    (tmp_path / "data/tiny.txt").write_text("b")
    assert [each.entry for each in pack200.diff(JARS["mixed"], tmp_path).differences] == [
        "data/tiny.txt"
    ]


def test_the_comment_that_unpackers_add_is_no_difference():
    marked = make_jar({"a": b""}, comment=b"PACK200")
    for other in marked, pack200.pack(marked).data:
        assert pack200.diff(make_jar({"a": b""}), other).same


def test_the_unreadable_input_is_named(tmp_path, capsys):
    (tmp_path / "empty.jar").touch()
    assert run(["diff", str(JARS["java1"]), str(tmp_path / "empty.jar")]) == 1
    assert "empty.jar: " in capsys.readouterr().err


def test_diff_finds_the_jdk_packers_known_faults_and_no_others():
    """spec-notes/reference-tools.md lists them: NaNs, a predicted source file, an inner name."""
    found = pack200.diff(JARS["mixed"], ARCHIVES["mixed.pack.gz"]).differences
    assert {each.entry for each in found} == {
        "classic/Dollar$.class",
        "odd/Nans.class",
        "odd/InnerRows.class",
    }
