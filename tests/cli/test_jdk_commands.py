import gzip
import hashlib
import os
import zipfile

import pytest

from kit import fixtures
from support.commands import make_jar, tree

EXPECTED = fixtures.expected_digest("java8.pack.gz")


def digest(data):
    return hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize("name", fixtures.ARCHIVES)
def test_unpack200_writes_the_jdks_jar_byte_for_byte(unpack200, name):
    ended = unpack200("- -", stdin=fixtures.ARCHIVES[name].read_bytes())
    assert (digest(ended.data), ended.err) == (fixtures.expected_digest(name), "")


def test_unpack200_reads_its_flags_from_the_environment_first(unpack200, here, monkeypatch):
    monkeypatch.setenv("UNPACK200_FLAGS", " -Hfalse\t-v ")
    assert "old.pack.gz -> a.jar" in unpack200("old.pack.gz a.jar").out
    with zipfile.ZipFile("a.jar") as jar:
        assert not any(entry.compress_type for entry in jar.infolist())
    assert unpack200("--deflate-hint=keep -q -J-Xmx1g old.pack.gz a.jar").out == ""
    assert digest((here / "a.jar").read_bytes()) == EXPECTED


def test_unpack200_keeps_messages_out_of_the_jar(unpack200):
    assert digest(unpack200("-v old.pack.gz -").data) == EXPECTED


def test_unpack200_appends_to_its_log(unpack200, here):
    unpack200("-vllog old.pack.gz a.jar")
    assert "cannot read" in unpack200("--log-file=log no.pack a.jar", status=3).err
    first, second = (here / "log").read_text().splitlines()
    assert first.startswith("old.pack.gz -> a.jar")
    assert second.startswith("error: cannot read no.pack")
    assert "cannot open the log" in unpack200("-l no/log old.pack.gz a.jar").err


def test_unpack200_removes_the_input_after_success(unpack200, here):
    unpack200("-r old.pack.gz a.jar")
    assert list(tree(here)) == ["a.jar", "app.jar"]


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("old.pack.gz", 2),
        ("old.pack.gz a.jar -v", 2),
        ("-x old.pack.gz a.jar", 2),
        ("no.pack app.jar", 3),
        ("old.pack.gz no/a.jar", 3),
        ("old.pack.gz old.pack.gz", 3),
        ("cut.pack.gz app.jar", 255),
        ("--limit=entries=1 old.pack.gz app.jar", 255),
        pytest.param(
            "old.pack.gz /dev/full",
            1,
            marks=pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no such device"),
        ),
    ],
)
def test_unpack200_fails_with_the_jdks_status_and_loses_nothing(unpack200, here, line, status):
    (here / "cut.pack.gz").write_bytes((here / "old.pack.gz").read_bytes()[:900])
    before = tree(here)
    assert unpack200(f"-r {line}", status=status).err.count("\n") == 1
    assert tree(here) == before


def test_help_and_version(pack200, unpack200):
    assert "--remove-pack-file" in unpack200("-?").out
    assert "--config-file=FILE" in pack200("-?").out
    assert unpack200("-V").out.startswith("unpack200 ")
    assert pack200("-V").out == pack200("--version").out


@pytest.mark.parametrize(
    ("flags", "ours"),
    [
        ("", ""),
        ("-GO -E 1", "-G -O -E1"),
        ("-G --no-strip-debug -O --keep-file-order -S-1 -J-Xmx1g", ""),
        ("-S1000 -Hfalse -m1000000000000", "-S1000 -Hfalse -m1000000000"),
        (
            "-Ptyped/Main.class --pass-file=typed/Seen.class",
            "-Ptyped/Main.class -Ptyped/Seen.class",
        ),
        (
            "-CSourceFile=strip -D LineNumberTable=strip",
            "-CSourceFile=strip -DLineNumberTable=strip",
        ),
        ("-E3 -f my.properties -Hkeep", "-E1 -Ptyped/Main.class"),
    ],
)
def test_the_jdks_form_means_what_our_options_do(pack200, here, flags, ours):
    (here / "my.properties").write_text(
        "pack.effort = 1\npack.deflate.hint: false\npack.pass.file.1=typed/Main.class\n"
    )
    pack200(f"{flags} a.pack.gz app.jar")
    assert (here / "a.pack.gz").read_bytes() == pack200(f"pack {ours} app.jar -").data


def test_the_jdks_form_without_gzip(pack200, here):
    assert pack200("a.gz app.jar") == (b"", "")
    pack200("-g a.pack app.jar")
    bare = gzip.decompress((here / "a.gz").read_bytes())
    assert (here / "a.pack").read_bytes() == pack200("-v -l- - app.jar").data == bare


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("app.jar", 2),
        ("app.jar old.pack.gz", 2),
        ("a.pack app.jar", 2),
        ("-g a.pack.gz app.jar", 2),
        ("-r a.pack.gz app.jar", 2),
        ("--effort 3 a.pack.gz app.jar", 2),
        ("-Ex a.pack.gz app.jar", 1),
        ("-fnone a.pack.gz app.jar", 1),
        ("old.pack.gz none.jar", 1),
    ],
)
def test_the_jdks_form_fails_with_the_jdks_status(pack200, here, line, status):
    before = tree(here)
    assert pack200(line, status=status).err.count("\n") == 1
    assert tree(here) == before


def test_repack_in_the_jdks_form(pack200, unpack200, here):
    pack200("-r copy.jar app.jar")
    pack200("--repack app.jar")
    pack200("a.pack.gz app.jar")
    normal = unpack200("a.pack.gz -").data
    assert (here / "app.jar").read_bytes() == (here / "copy.jar").read_bytes() == normal


def test_a_jar_marked_as_repacked_is_left_alone(pack200, here):
    marked = make_jar(fixtures.files("app.jar"), comment=b"by PACK200")
    (here / "app.jar").write_bytes(marked)
    assert "Skipping because already repacked" in pack200("-r app.jar").err
    assert (here / "app.jar").read_bytes() == marked
