"""A sound codec passes, each check can fail, and no jar stops another."""

import io
import os
import shutil
import sys

import pytest

import pack200
from kit import faults
from kit.assembler import ClassBuilder, assemble
from kit.fixtures import JARS, SAMPLE
from pack200.jar.model import Entry, Jar
from pack200.jar.writer import Style, write_jar
from pack200.limits import DEFAULT_LIMITS
from pack200.tasks.loading import load_jar
from pack200.tasks.roundtrip import one_jar as trip
from support.commands import make_jar

QUICK = pack200.TripOptions(execute=False)


def travel(jar, options=QUICK, keep=None):
    return trip.make_trip(str(jar), keep and str(keep), options, DEFAULT_LIMITS)


def failed_checks(result):
    return {problem.check for problem in result.problems}


def jar_bytes(entries):
    out = io.BytesIO()
    write_jar(Jar(entries), out, Style.FAST)
    return out.getvalue()


@pytest.fixture
def break_unpacker(monkeypatch):
    """Makes the unpacker pass each entry's bytes through a function."""

    def install(spoil):
        def faulty(archive, **settings):
            result = pack200.unpack(archive, **settings)
            entries = load_jar(result.data).entries
            spoiled = [Entry(e.name, spoil(e.data), e.mtime, e.deflate) for e in entries]
            return result._replace(data=jar_bytes(spoiled))

        monkeypatch.setattr(trip, "unpack", faulty)

    return install


@pytest.mark.parametrize("name", [name for name in JARS if name != "mixed"])
def test_every_fixture_survives(name):
    result = travel(JARS[name], pack200.TripOptions())
    assert result.explanation() == []
    assert result.signature == ("valid" if "signed" in name else "unsigned")
    assert name == "resources" or (result.classes_verified and result.coverage > 0.3)


def test_a_class_that_already_failed_is_not_blamed_on_the_codec(tmp_path):
    c = ClassBuilder("Bad")
    c.method("m", "()I", c.code(assemble("aconst_null ireturn")))
    (tmp_path / "bad.jar").write_bytes(jar_bytes([Entry("Bad.class", c.build())]))
    result = travel(tmp_path / "bad.jar", pack200.TripOptions())
    assert (result.ok, result.classes_packed, result.classes_verified) == (True, 1, 0)
    assert [line.partition(" ")[0] for line in result.already_failing] == ["Bad.m()I"]


def test_a_wrong_opcode_fails_three_checks_and_is_kept(break_unpacker, tmp_path):
    break_unpacker(lambda data: data.replace(assemble("imul ireturn"), assemble("pop2 ireturn")))
    result = travel(SAMPLE, pack200.TripOptions(), keep=tmp_path)
    assert failed_checks(result) == {"compare", "verify", "execute"}
    assert "  + 8: pop2" in result.explanation()
    assert not pack200.diff(SAMPLE, tmp_path / "rebuilt.jar").same
    assert pack200.diff(SAMPLE, tmp_path / "packed.pack.gz").same


def test_a_broken_signature_is_found(break_unpacker):
    break_unpacker(lambda data: data.replace(b"Main.java", b"Mein.java"))
    result = travel(JARS["signed"])
    assert (failed_checks(result), result.signature) == ({"compare", "signature"}, "broken")


def test_digests_in_an_unknown_algorithm_are_not_called_valid(break_unpacker, tmp_path):
    section = "\nName: a\nMD2-Digest: AAAA\n"
    jar = tmp_path / "md2.jar"
    jar.write_bytes(
        make_jar({"META-INF/MANIFEST.MF": section, "META-INF/A.SF": section, "a": "signed"})
    )
    result = travel(jar)
    assert (result.ok, result.signature) == (True, "unchecked")
    break_unpacker(lambda data: data.replace(b"signed", b"singed"))
    assert travel(jar).signature == "broken"


def test_a_jar_that_keeps_changing_fails_the_second_trip(break_unpacker):
    break_unpacker(lambda data: data + b"\n" if data.startswith(b"Manifest") else data)
    assert "second trip: META-INF/MANIFEST.MF changed" in travel(SAMPLE).explanation()


def stand_in_for_unpack200(folder, body):
    program = folder / "unpack200"
    program.write_text(f"#!{sys.executable}\nimport os, shutil, sys, time\n{body}\n")
    program.chmod(0o755)
    if os.name == "nt":
        program = folder / "unpack200.cmd"
        program.write_text(f'@"{sys.executable}" "{folder / "unpack200"}" %*\n')
    return QUICK._replace(reference=str(program))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"shutil.copy({str(SAMPLE)!r}, sys.argv[2])", "reference: unpack200 rebuilds shapes/"),
        ("sys.exit('bad band')", "reference: unpack200 ended with status 1: bad band"),
        ("time.sleep(60)", "worker: gave up after 2 seconds"),
        pytest.param(
            "os.kill(os.getppid(), 9)",
            "worker: the worker process died",
            marks=pytest.mark.skipif(os.name == "nt", reason="a script's parent is cmd.exe"),
        ),
    ],
)
def test_a_reference_that_disagrees_hangs_or_kills(tmp_path, body, expected):
    options = stand_in_for_unpack200(tmp_path, body)
    timeout = 2 if "sleep" in body else None
    result = pack200.roundtrip(SAMPLE, options, timeout=timeout, keep=tmp_path)
    assert result.trips[0].explanation()[0].startswith(expected)
    assert expected in (tmp_path / "1-sample/problems.txt").read_text()
    assert (tmp_path / "1-sample/original.jar").read_bytes() == SAMPLE.read_bytes()


def test_a_broken_jar_stops_no_other(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/cut.jar").write_bytes(SAMPLE.read_bytes()[:900])
    (tmp_path / "lib/notes.txt").touch()
    good = shutil.copy(SAMPLE, tmp_path / "lib")
    result = pack200.roundtrip([tmp_path / "lib", good, tmp_path / "gone.jar"], QUICK)
    verdicts = [(os.path.basename(each.jar), each.ok) for each in result.trips]
    assert verdicts == [("cut.jar", False), ("sample.jar", True), ("gone.jar", False)]
    assert not result.ok
    assert str(result).startswith("1 passed, 2 failed\n")


def test_checking_nothing_is_no_pass(tmp_path):
    with pytest.raises(pack200.FileError, match="no jar under"):
        pack200.roundtrip(tmp_path)
    with pytest.raises(pack200.OptionError, match="is not a program"):
        pack200.roundtrip(SAMPLE, QUICK._replace(reference=str(tmp_path / "unpack200")))


def test_planted_faults_are_all_caught():
    tallies = faults.study([JARS["java1"], JARS["java6"]], count=2)
    assert list(tallies) == [fault.__name__ for fault in faults.FAULTS]
    assert all(tally["comparison"] == tally["planted"] >= 2 for tally in tallies.values())
    assert tallies["branch_off_by_one"]["verifier"] > 0
    assert tallies["wrong_constant"]["execution"] > 0
    assert tallies["wrong_line_number"]["verifier"] == 0
