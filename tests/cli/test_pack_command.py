import gzip
import json
import lzma
import shutil

import pytest

from kit import fixtures
from pack200.jar import manifest
from pack200.tasks.loading import load_jar
from support.commands import make_jar, tree

MAGIC = b"\xca\xfe\xd0\x0d"


@pytest.fixture
def packed(pack200):
    """Pack a fixture with some options; gives the archive's entries and its structure."""

    def call(options, jar="java8"):
        archive = pack200(f"pack {options} -", stdin=fixtures.JARS[jar].read_bytes()).data
        structure = json.loads(pack200("inspect --json -", stdin=archive).out)
        return {entry.name: entry for entry in load_jar(archive).entries}, structure["segments"]

    return call


def test_packing_then_unpacking_never_replaces_the_original(pack200, here):
    original = (here / "app.jar").read_bytes()
    assert pack200("pack app.jar").err.endswith(", 5 classes packed\n")
    assert gzip.decompress((here / "app.pack.gz").read_bytes()).startswith(MAGIC)
    pack200("unpack app.pack.gz", status=1)
    pack200("pack app.jar", status=1)
    pack200("pack --force app.jar")
    assert "it is the input" in pack200("pack app.jar app.jar", status=1).err
    assert (here / "app.jar").read_bytes() == original


@pytest.mark.parametrize(
    ("options", "name", "expand"),
    [
        ("app.jar a.pack", "a.pack", bytes),
        ("app.jar a.pack.xz", "a.pack.xz", lambda data: lzma.decompress(data, lzma.FORMAT_XZ)),
        ("app.jar a.LZMA", "a.LZMA", lambda data: lzma.decompress(data, lzma.FORMAT_ALONE)),
        ("app.jar a.bin", "a.bin", gzip.decompress),
        ("--wrapper xz app.jar", "app.pack.xz", lzma.decompress),
        ("--wrapper none app.jar a.gz", "a.gz", bytes),
        ("--suffix .jar.pack app.jar", "app.jar.pack", bytes),
    ],
)
def test_the_wrapper_follows_the_name(pack200, here, options, name, expand):
    pack200(f"pack {options}")
    assert expand((here / name).read_bytes()).startswith(MAGIC)


def test_effort_0_wraps_the_jar_as_it_is(pack200, here):
    assert "only wrapped" in pack200("pack -E0 app.jar").err
    assert gzip.decompress((here / "app.pack.gz").read_bytes()) == (here / "app.jar").read_bytes()


def test_effort_0_keeps_a_launcher_and_every_byte(pack200):
    files = fixtures.files(fixtures.JARS["java8"])
    archive = pack200("pack -E0 -", stdin=make_jar(files, b"#!/bin/sh\n")).data
    jar = pack200("unpack -", stdin=archive).data
    assert jar.startswith(b"#!/bin/sh\nPK")
    assert fixtures.files(jar) == files


def test_the_summary_counts_classes_that_travel_as_files(pack200):
    odd = fixtures.JARS["odd"].read_bytes()
    brief = pack200("pack -", stdin=odd).err
    assert "1 class travels as a file (" in brief
    assert "UnknownAttribute.class" not in brief
    assert "odd/UnknownAttribute.class: " in pack200("pack -v -", stdin=odd).err


def test_order_times_and_hints(packed):
    entries, _ = packed("-O -H false -m 2001-02-03T04:05:06", "resources")
    assert "data/" not in entries
    assert {(entry.mtime, entry.deflate) for entry in entries.values()} == {(981173106, False)}
    entries, _ = packed("-m 1000000000")
    assert {entry.mtime for entry in entries.values()} == {1_000_000_000}


def test_segments_and_debug_attributes(packed):
    assert b"LineNumberTable" in packed("")[0]["typed/Main.class"].data
    entries, segments = packed("-G -S 1K")
    assert b"LineNumberTable" not in entries["typed/Main.class"].data
    assert len(segments) > 1


def test_pass_file_and_highest_version(packed):
    _, (segment,) = packed("-P typed/Main.class")
    assert segment["classes_as_files"] == ["typed/Main.class"]
    _, (segment,) = packed("--max-version 150.7")
    assert segment["version"] == "150.7"
    assert "typed/Main.class" in segment["classes_as_files"]


def test_attribute_actions_and_layouts(pack200, packed):
    _, (segment,) = packed("-U strip", "odd")
    assert segment["classes_as_files"] == []
    pack200("pack -U error -", stdin=fixtures.JARS["odd"].read_bytes(), status=1)
    pack200("pack --malformed-class error -", stdin=fixtures.JARS["mixed"].read_bytes(), status=1)
    entries, (segment,) = packed("-C SourceFile=RUH -D LineNumberTable=strip")
    assert [(row["name"], row["layout"]) for row in segment["layouts"]] == [("SourceFile", "RUH")]
    assert b"LineNumberTable" not in entries["typed/Main.class"].data


@pytest.mark.parametrize(
    "options",
    [
        "-E10",
        "-Sx",
        "-S-2",
        "-m soon",
        "-m 1500-01-01",
        "-S 99999999T",
        "-C Name",
        "-C Name=[[",
        "-U maybe",
        "-H maybe",
    ],
)
def test_bad_options_are_usage_errors(pack200, here, options):
    pack200(f"pack {options} app.jar", status=2)
    assert not (here / "app.pack.gz").exists()


def test_an_archive_is_not_packed_again(pack200):
    assert "already a Pack200 archive" in pack200("pack old.pack.gz", status=1).err


def test_a_signed_jar_stays_valid_and_the_cure_is_named(pack200):
    ended = pack200("pack -", stdin=fixtures.JARS["signed"].read_bytes())
    assert "`pack200 repack`" in ended.err
    stock = pack200("unpack --no-exact -", stdin=ended.data).data
    digests = manifest.check_digests(list(load_jar(stock).entries))
    assert digests.changed == digests.broken_signatures == []
    assert len(digests.matched) == 10


@pytest.mark.parametrize("options", ["", "-S 3000", "-G -O -E9"])
def test_repack_gives_a_fixed_point(pack200, here, options):
    shutil.copyfile(fixtures.JARS["java5"], "app.jar")
    pack200(f"repack {options} app.jar")
    normal = (here / "app.jar").read_bytes()
    assert fixtures.files(normal) != fixtures.files(fixtures.JARS["java5"])
    archive = pack200(f"pack {options} app.jar -").data
    stock = pack200("unpack --no-exact -", stdin=archive).data
    assert fixtures.listing(stock) == fixtures.listing(normal)


def test_repack_keeps_the_launcher_and_the_comment(pack200, here):
    (here / "run.jar").write_bytes(make_jar(fixtures.files("app.jar"), b"#!/bin/sh\n", b"note"))
    before = (here / "run.jar").read_bytes()
    pack200("repack run.jar out.jar")
    jar = load_jar("out.jar")
    assert (jar.prefix, jar.comment) == (b"#!/bin/sh\n", b"note")
    assert (here / "run.jar").read_bytes() == before


@pytest.mark.parametrize("line", ["repack app.jar", "repack app.jar out.jar", "--repack app.jar"])
def test_repack_refuses_to_invalidate_a_signature(pack200, here, line):
    shutil.copyfile(fixtures.JARS["signed"], "app.jar")
    before = tree(here)
    assert "invalidate the signature" in pack200(line, status=1).err
    assert tree(here) == before


def test_repack_accepts_a_signed_jar_that_it_would_not_change(pack200):
    jar = pack200("repack -P tiger -", stdin=fixtures.JARS["signed"].read_bytes()).data
    assert fixtures.files(jar) == fixtures.files(fixtures.JARS["signed"])
