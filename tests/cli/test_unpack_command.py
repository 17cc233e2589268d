import gzip
import lzma
import zipfile

import pytest

from kit import fixtures
from support.commands import make_jar, signed, tree

EXPECTED = fixtures.expected_listing("java8.pack.gz")
BARE = gzip.decompress(fixtures.ARCHIVES["java8.pack.gz"].read_bytes())
WRAPPED = {
    "bare": BARE,
    "gzip twice": gzip.compress(gzip.compress(BARE)),
    "gzip in two members": gzip.compress(BARE[:99]) + gzip.compress(BARE[99:]),
    "headless gzip": gzip.compress(BARE)[2:],
    "xz": lzma.compress(BARE),
    "lzma": lzma.compress(BARE, lzma.FORMAT_ALONE),
}


def test_the_name_is_derived_and_one_line_gives_the_sizes(pack200, here):
    ended = pack200("unpack old.pack.gz")
    assert fixtures.listing(here / "old.jar") == EXPECTED
    assert ended.out == ""
    assert ended.err.startswith("old.pack.gz -> old.jar: 2.0 kB -> ")
    assert ended.err.endswith(f", {len(EXPECTED)} entries\n")
    assert ended.err.count("\n") == 1


def test_a_derived_name_replaces_nothing_without_force(pack200, here):
    (here / "old.jar").write_bytes(b"mine")
    ended = pack200("unpack old.pack.gz", status=1)
    assert ended.err == "error: old.jar already exists; use --force to replace it\n"
    assert (here / "old.jar").read_bytes() == b"mine"
    pack200("unpack --force old.pack.gz")
    assert fixtures.listing(here / "old.jar") == EXPECTED


def test_a_typed_name_is_replaced_unless_it_is_the_input(pack200, here):
    pack200("unpack old.pack.gz app.jar")
    assert fixtures.listing(here / "app.jar") == EXPECTED
    before = tree(here)
    assert "it is the input" in pack200("unpack -f old.pack.gz ./old.pack.gz", status=1).err
    assert tree(here) == before


@pytest.mark.parametrize("form", WRAPPED)
def test_every_wrapper_through_pipes(pack200, form):
    assert fixtures.listing(pack200("unpack -", stdin=WRAPPED[form]).data) == EXPECTED
    assert len(pack200("list -", stdin=WRAPPED[form]).out.splitlines()) == len(EXPECTED)
    assert "cp_Utf8_chars" in pack200("inspect -", stdin=WRAPPED[form]).out


def test_an_archive_at_an_offset(pack200, here):
    (here / "setup.bin").write_bytes(b"x" * 70 + BARE + b"more")
    ended = pack200("unpack -v --offset 70 setup.bin out.jar")
    assert fixtures.listing(here / "out.jar") == EXPECTED
    assert f"ends at offset {70 + len(BARE)}" in ended.err


def test_an_effort_0_archive_is_copied(pack200):
    archive = fixtures.ARCHIVES["java11-E0.pack.gz"].read_bytes()
    ended = pack200("unpack -", stdin=archive)
    assert ended.data == gzip.decompress(archive)
    assert "plain jar" in ended.err


def test_the_deflate_hint(pack200, here):
    pack200("unpack -H false old.pack.gz")
    with zipfile.ZipFile(here / "old.jar") as jar:
        assert {entry.compress_type for entry in jar.infolist()} == {zipfile.ZIP_STORED}


def test_nested_archives_are_pointed_out_and_unpacked_on_request(pack200, here):
    (here / "a.nbm").write_bytes(make_jar({"lib/x.jar.pack.gz": gzip.compress(BARE), "y": b"y"}))
    assert "lib/x.jar.pack.gz; --nested" in pack200("unpack a.nbm copy.nbm").err
    assert "--nested" not in pack200("unpack --nested a.nbm").err
    files = fixtures.files(here / "a.unpacked.nbm")
    assert list(files) == ["lib/x.jar", "y"]
    assert fixtures.listing(files["lib/x.jar"]) == EXPECTED


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"<!DOCTYPE html><html>Not found</html>", "an HTML page"),
        (b"\x1f\xef\xbf\xbd\x08\0\0\0", "handled as text"),
        (BARE[:700], "cut short"),
        (BARE + b"rubbish", "the end of the archive"),
        (gzip.compress(BARE)[:-8] + bytes(8), "wrong checksum"),
        (BARE[:4] + b"\0\xb4" + BARE[6:], "version 180.0"),
        (make_jar({"a": b"a" * 99})[:-30], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("line", ["unpack bad app.jar", "list bad", "inspect bad"])
def test_bad_input_gets_one_line_and_changes_nothing(pack200, here, line, data, cause):
    (here / "bad").write_bytes(data)
    before = tree(here)
    (message,) = pack200(line, status=1).err.splitlines()
    assert message.startswith("error: bad: ")
    assert cause in message
    assert tree(here) == before


def test_a_missing_input(pack200):
    assert pack200("unpack no.pack", status=1).err == (
        "error: cannot read no.pack: no such file or directory\n"
    )


def test_limits_can_be_changed(pack200):
    assert "entries=2" in pack200("unpack --limit entries=2 old.pack.gz", status=1).err
    pack200("unpack --limit expanded-size=1M --limit entries=1k old.pack.gz")


@pytest.mark.parametrize(
    "line",
    [
        "unpack",
        "unpack a b c",
        "unpack --limit speed=1 old.pack.gz",
        "unpack --limit entries=many old.pack.gz",
        "unpack --limit nesting=1M old.pack.gz",
        "unpack --offset 3 .",
        "unpack . -",
        "unpakc old.pack.gz",
    ],
)
def test_usage_errors(pack200, line):
    assert pack200(line, status=2).err


@pytest.mark.parametrize("line", ["unpack -q old.pack.gz", "-q unpack old.pack.gz"])
def test_quiet(pack200, here, line):
    assert pack200(line) == (b"", "")
    assert (here / "old.jar").exists()


def test_nested_says_that_a_signed_module_is_now_unsigned(pack200, here):
    (here / "a.nbm").write_bytes(signed({"x.jar.pack.gz": gzip.compress(BARE)}))
    assert "b.nbm is now unsigned" in pack200("unpack --nested a.nbm b.nbm").err
    assert list(fixtures.files(here / "b.nbm")) == ["META-INF/MANIFEST.MF", "x.jar"]


def test_nested_says_what_it_left_packed(pack200):
    jar = make_jar({"LOST.PACK.GZ": b"<html>"})
    assert "still packed inside: LOST.PACK.GZ" in pack200("unpack --nested - a.zip", jar).err
