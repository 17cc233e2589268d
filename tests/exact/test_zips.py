"""Any zip comes back byte for byte (spec-notes/annex.md)."""

import gzip
import os
import random
import struct
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pack200
from kit import fixtures, odd_zips
from kit.assembler import ClassBuilder
from kit.odd_zips import Item, build
from pack200 import ArchiveError, Entry, JarError, PackOptions, UnpackOptions
from pack200.system import beside
from pack200.tasks import recording
from support.zips import fields

QUICK = PackOptions(effort=1)
MAIN = ClassBuilder("Main").build()
CASES = odd_zips.cases(MAIN)
JAR = fixtures.JARS["java5"].read_bytes()
STOCK = UnpackOptions(exact=False)


def recipe_size(archive):
    bands = [band for segment in pack200.inspect(archive).segments for band in segment.bands]
    return sum(band.compressed for band in bands if band.name.startswith("recipe_"))


@pytest.mark.parametrize("name", fixtures.JARS)
def test_each_fixture_comes_back(name):
    jar = fixtures.JARS[name].read_bytes()
    packed = pack200.pack(jar, None, QUICK, wrapper="none")
    unpacked = pack200.unpack(packed.data)
    assert packed.version and packed.exact and unpacked.exact and unpacked.data == jar


@pytest.mark.parametrize("segment_limit", [None, 0])
@pytest.mark.parametrize("name", CASES)
def test_each_oddity_comes_back(name, segment_limit):
    packed = pack200.pack(CASES[name], None, QUICK._replace(segment_limit=segment_limit))
    assert packed.classes == 1 and pack200.unpack(packed.data).data == CASES[name]
    assert packed.wrong_checksums == (("odd",) if "wrong" in name or "size too" in name else ())


few = st.binary(max_size=12)
marks = st.sampled_from([0, 0x2A2A_2A2A, 0xFFFF_FFFF, 0x5021_0000])
times = st.builds(struct.Struct("<HHBI").pack, st.just(0x5455), st.just(5), st.just(1), marks)
items = st.builds(
    Item,
    name=st.sampled_from([b"a", b"d/", b"Main.class", b"", "中文".encode("gbk"), b"\xc0\x80"])
    | few,
    data=st.sampled_from([b"", MAIN, b"text " * 40]) | few,
    level=st.sampled_from([0, 1, 6, 9, "foreign"]),
    time=marks | st.integers(0, 2**32 - 1),
    flags=st.sampled_from([0, 2, 0x800]),
    attributes=st.sampled_from([0, 0o100755 << 16, 0o120777 << 16, 0x10]),
    local_name=st.none() | few,
    local_extra=few | times,
    extra=st.just(b"") | times | few.map(lambda body: b"\7\7\0\0" + body),
    comment=few,
    descriptor=st.sampled_from(["", "<III", "<4sIII", "<IQQ", "<4sIQQ"]),
    gap=few | st.just(b"*" * 16),
    crc_error=st.sampled_from([0, 0, 1]),
    size_error=st.sampled_from([0, 0, 3]),
    is_wide=st.booleans(),
)


@st.composite
def zips(draw):
    members = draw(st.lists(items, max_size=5))
    places = st.sampled_from(range(len(members))) if members else st.nothing()
    return build(
        members,
        order=draw(st.none() | st.lists(places, max_size=6 * bool(members))),
        prefix=draw(st.sampled_from([b"", b"#!/bin/sh\n"])),
        shifted=draw(st.booleans()),
        comment=draw(few | st.just(b"PACK200")),
        trailer=draw(few),
        zip64=draw(st.none() | few),
    )


@settings(max_examples=150)
@given(zips(), st.sampled_from([None, 0]), st.booleans())
def test_odd_zips_come_back(jar, segment_limit, deep):
    options = PackOptions(1, segment_limit, deep=deep)
    assert pack200.unpack(pack200.pack(jar, None, options, wrapper="none").data).data == jar


def test_a_member_whose_data_runs_into_the_directory():
    jar = bytearray(build([Item(b"a", b"1234", level=0), Item(b"b", b"5678", level=0)]))
    struct.pack_into("<II", jar, jar.index(b"PK\1\2") + 20, 60, 60)
    assert pack200.unpack(pack200.pack(jar, wrapper="none").data).data == jar


@pytest.mark.parametrize("level", range(1, 10))
def test_each_level_of_zlib_costs_next_to_nothing(level):
    texts = [b" ".join(b"%d" % (n * step % 977) for n in range(3000)) for step in range(1, 6)]
    jar = build([Item(b"%d" % n, text, level) for n, text in enumerate(texts)])
    archive = pack200.pack(jar, None, QUICK, wrapper="none").data
    assert recipe_size(archive) < 150 and pack200.unpack(archive).data == jar


def test_a_jar_of_foreign_streams_is_wrapped_and_says_what_that_cost():
    files = fixtures.files(JAR).items()
    jar = build([Item(name.encode(), data, "foreign") for name, data in files])
    packed = pack200.pack(jar)
    assert packed.version is None and gzip.decompress(packed.data) == jar
    assert pack200.unpack(packed.data).data == jar
    inexact = pack200.pack(jar, None, PackOptions(exact=False))
    assert "zlib" in packed.fallback.reason
    assert packed.fallback.saving == packed.output_size - inexact.output_size
    assert pack200.pack(JAR).fallback is None


def test_without_the_recipe_the_jar_is_the_one_that_stock_unpackers_give():
    exact, inexact = (pack200.pack(JAR, None, QUICK._replace(exact=e)) for e in (True, False))
    stock = pack200.unpack(inexact.data)
    assert not inexact.exact and not stock.exact and stock.data != JAR
    assert recipe_size(inexact.data) == 0 < recipe_size(exact.data)
    assert pack200.unpack(exact.data, None, STOCK).data == stock.data
    like_jdk = UnpackOptions(like_jdk=True)
    assert fixtures.files(pack200.unpack(exact.data, None, like_jdk).data) == fixtures.files(
        stock.data
    )
    assert fields(pack200.entries(exact.data)) == fields(pack200.entries(JAR))


@pytest.mark.parametrize(
    "change",
    [
        {"strip_debug": True},
        {"keep_order": False},
        {"deflate_hint": True},
        {"modification_time": "latest"},
        {"unknown_attribute": "strip"},
        {"attributes": (pack200.AttributeRule("class", "SourceFile", "strip"),)},
    ],
    ids=lambda change: next(iter(change)),
)
def test_options_that_change_the_content_leave_the_recipe_out(change):
    assert recipe_size(pack200.pack(JAR, None, QUICK._replace(**change)).data) == 0
    with pytest.raises(pack200.OptionError, match="always exact"):
        pack200.pack(JAR, None, QUICK._replace(deep=True, **change))


def test_damage_to_a_bare_archive_never_gives_another_jar(tmp_path):
    archive = pack200.pack(CASES["launcher"], None, QUICK, wrapper="none").data
    [segment] = pack200.inspect(archive).segments
    recipe = [band for band in segment.bands if band.name.startswith("recipe_")]
    places = [*range(recipe[0].offset, recipe[-1].offset + recipe[-1].size), len(archive) - 1]
    refused = 0
    for at in places:
        damaged = bytearray(archive)
        damaged[at] ^= 1 << random.Random(at).randrange(8)
        try:
            pack200.unpack(damaged, tmp_path / "out.jar")
        except pack200.Pack200Error:
            refused += 1
        assert all(path.read_bytes() == CASES["launcher"] for path in tmp_path.iterdir())
    assert refused > 0.8 * len(places)


def test_a_bare_archive_cut_between_segments_is_refused():
    archive = pack200.pack(JAR, None, PackOptions(1, 0), wrapper="none").data
    with pytest.raises(ArchiveError, match="ends before its recipe does"):
        pack200.unpack(archive[: pack200.inspect(archive).segments[-1].offset])


def test_joined_archives_make_one_jar():
    whole, split = (pack200.pack(JAR, None, PackOptions(1, limit)).data for limit in (None, 0))
    count = len(fixtures.files(JAR))
    assert pack200.unpack(whole + split).entries == 2 * count
    with pytest.raises(ArchiveError, match=r"joined.*--no-exact"):
        pack200.unpack(split + whole)
    assert pack200.unpack(split + whole, None, STOCK).entries == 2 * count


def test_a_wrong_checksum_is_not_hidden_from_those_who_read_the_entries():
    for read in pack200.repack, lambda jar: list(pack200.entries(jar)):
        with pytest.raises(JarError, match="wrong checksum"):
            read(CASES["wrong checksum"])


def test_an_entry_larger_than_it_says_counts_against_the_limit():
    jar = build([Item(b"a", bytes(100_000), size_error=-99_000)])
    with pytest.raises(pack200.LimitError, match="expanded_size"):
        pack200.pack(jar, limits=pack200.Limits(expanded_size=50_000))


def test_a_huge_entry_comes_back():
    data = bytes(33 << 20)
    jar = build([Item(b"zeros", data, 1), Item(b"after", b"text")])
    archive = pack200.pack(jar, None, QUICK, wrapper="none").data
    assert len(archive) > len(data) and pack200.unpack(archive).data == jar
    [entry, _] = pack200.entries(pack200.unpack(archive, None, STOCK).data)
    assert zlib.crc32(entry.data) == zlib.crc32(data)


def test_entries_can_be_packed():
    entries = [Entry("Main.class", MAIN, 0, False), Entry("run", b"echo", mode=0o100755)]
    assert list(pack200.entries(pack200.pack(iter(entries)).data)) == entries
    edited = pack200.pack(pack200.entries(CASES["launcher"])).data
    assert pack200.diff(edited, CASES["launcher"]).same
    with pytest.raises(pack200.OptionError, match="cannot pack a str"):
        pack200.pack(["a.txt"])


@pytest.mark.parametrize("options", [{}, {"effort": 0}, {"deep": True}])
def test_only_the_entries_that_an_iterator_has_left_are_packed(options):
    entries = [Entry(name, name.encode(), deflate=False) for name in "abc"]
    contents = pack200.entries(pack200.pack(entries, None, pack200.PackOptions(**options)).data)
    next(contents)
    assert list(pack200.entries(pack200.pack(contents).data)) == entries[1:]


def test_a_time_with_a_fraction_is_refused_at_once():
    with pytest.raises((pack200.OptionError, TypeError)):  # compiled, `Entry` itself refuses it
        pack200.pack([Entry("a", b"", 1_600_000_000.5)])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork")
@pytest.mark.parametrize("segment_limit", [None, 3000])
def test_a_recipe_is_the_same_on_one_core_or_two(monkeypatch, segment_limit):
    """A child records the classes before their codings are chosen, and a lone core after."""
    monkeypatch.setattr(recording, "_WORTH_A_CORE", 0)
    jar, options = (
        fixtures.JARS["java7"].read_bytes(),
        pack200.PackOptions(2, segment_limit=segment_limit),
    )
    archives = set()
    for can_fork in False, True:
        monkeypatch.setattr(beside, "can_fork", lambda can_fork=can_fork: can_fork)
        archives.add(pack200.pack(jar, None, options).data)
    assert [pack200.unpack(archive).data for archive in archives] == [jar]
