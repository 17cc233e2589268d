import ast
import gzip
import io
import lzma
import pickle
from pathlib import Path

import pytest

import pack200
from kit import fixtures
from pack200.tasks import names
from pack200.tasks.loading import load_jar

ARCHIVE = fixtures.ARCHIVES["java8.pack.gz"]
BARE = gzip.decompress(ARCHIVE.read_bytes())
EXPECTED = fixtures.expected_listing(ARCHIVE.name)


class Trickle(io.RawIOBase):
    """A stream that gives and takes a few bytes at a time, as a pipe may."""

    def __init__(self, data=b""):
        self.buffer = io.BytesIO(data)

    def readinto(self, space):
        return self.buffer.readinto(memoryview(space)[:7])

    def write(self, data):
        return self.buffer.write(data[:7])


def test_type_checkers_see_the_names_that_are_exported():
    nodes = ast.walk(ast.parse(Path(pack200.__file__).read_text("utf-8")))
    declared = {
        alias.asname: node.module
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module.startswith("pack200.")
        for alias in node.names
    }
    assert declared == {name: getattr(pack200, name).__module__ for name in pack200.__all__}
    assert set(declared) <= set(dir(pack200))
    assert not hasattr(pack200, "nothing")


@pytest.mark.parametrize("source", [ARCHIVE, str(ARCHIVE), BARE, bytearray(BARE)], ids=type)
def test_sources(source):
    assert fixtures.listing(pack200.unpack(source).data) == EXPECTED


def test_streams_with_short_reads_and_writes():
    out = Trickle()
    result = pack200.unpack(Trickle(BARE), out)
    assert fixtures.listing(out.buffer.getvalue()) == EXPECTED
    assert (result.input_size, result.output_size) == (len(BARE), out.buffer.tell())
    assert (result.entries, result.classes, result.data) == (6, 5, None)
    assert not out.closed


@pytest.mark.parametrize("wrap", [bytes, gzip.compress, lzma.compress])
def test_an_embedded_archive_says_how_many_bytes_it_took(wrap):
    archive = wrap(BARE)
    data = b"before" + archive + b"after"
    assert pack200.unpack(data, offset=6).input_size == len(archive)
    contents = pack200.entries(data, offset=6)
    assert len(list(contents)) == len(EXPECTED)
    assert contents.size == len(archive)
    assert pack200.inspect(data, offset=6).fault is None


def test_pack_reports_what_it_did(tmp_path):
    seen = []
    target = tmp_path / "odd.pack.xz"
    result = pack200.pack(fixtures.JARS["odd"], target, progress=lambda *step: seen.append(step))
    assert result.input_size == fixtures.JARS["odd"].stat().st_size
    assert result.output_size == target.stat().st_size
    assert (result.entries, result.classes, result.segments, result.wrapper) == (10, 8, 1, "xz")
    assert [item.name for item in result.passed] == ["odd/UnknownAttribute.class"]
    assert pickle.loads(pickle.dumps(result)) == result
    assert seen == sorted(seen)
    assert seen[-1] == (10, 10)
    with pytest.raises(pack200.OutputExistsError):
        pack200.pack(fixtures.JARS["odd"], target, overwrite=False)


@pytest.mark.parametrize("task", ["pack", "repack"])
def test_options_are_checked_before_any_work(task):
    with pytest.raises(pack200.OptionError):
        getattr(pack200, task)("missing.jar", None, pack200.PackOptions(effort=10))
    with pytest.raises(pack200.OptionError):
        getattr(pack200, task)("missing.jar", limits=pack200.Limits(entries=-1))


def test_the_loader_takes_any_source(tmp_path):
    def contents(source):
        return {entry.name: entry.data for entry in load_jar(source).entries}

    files = fixtures.files(fixtures.JARS["java11"])
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    assert contents(tmp_path) == files
    assert contents(fixtures.JARS["java11"]) == files
    assert contents(b"#!/bin/sh\n" + fixtures.JARS["java11"].read_bytes()) == files
    assert contents(fixtures.ARCHIVES["java11-E0.pack.gz"]) == files
    assert list(contents(fixtures.ARCHIVES["java11.pack.gz"])) == list(files)
    assert list(contents(tmp_path / "nest/Main.class")) == ["nest/Main.class"]
    assert list(contents(files["nest/Main.class"][:50])) == ["input.class"]
    with pytest.raises(pack200.LimitError):
        load_jar(tmp_path, pack200.Limits(entries=2))


@pytest.mark.parametrize(
    ("archive", "jar"),
    [
        ("app.pack.gz", "app.jar"),
        ("app.jar.pack.gz", "app.jar"),
        ("a.b/app-1.2.PACK.XZ", "a.b/app-1.2.jar"),
        ("app.pack.gz.gz", "app.jar"),
        ("rt.pack", "rt.jar"),
        ("app.war.pack.lzma", "app.war"),
        ("app.jar.gz", "app.jar"),
        ("download", "download.jar"),
        ("app.jar", "app.unpacked.jar"),
    ],
)
def test_derived_jar_names(archive, jar):
    assert names.jar_name(archive) == jar


@pytest.mark.parametrize("jar", ["app.jar", "a.b.jar", "app.war", "app.zip"])
def test_a_derived_archive_name_leads_back_to_the_jar(jar):
    assert names.jar_name(names.archive_name(jar, ".pack.gz")) == jar


@pytest.mark.parametrize("source", [fixtures.JARS["java8"], fixtures.ARCHIVES["java8.pack.gz"]])
def test_entries_is_an_iterator(source):
    entries = pack200.entries(source)
    names = [next(entries).name, *(entry.name for entry in entries)]
    assert names == list(fixtures.files(fixtures.JARS["java8"]))
