"""Our record of launchers, comments, modes and odd times (spec-notes/annex.md)."""

import pytest

import pack200
from kit.segments import Segment
from pack200 import ArchiveError, Entry, Limits
from pack200.system.stream import Stream
from pack200.unpacker.archive import Archive
from support.packing import EXTRAS, WITH_EXTRAS, attribute, made, method, pack, trip
from support.zips import fields


def with_record(record):
    segment = Segment().add_file("a", b"1").add_file("b", b"2")
    return segment.define("code", None, "pack200.extras " + record, "").build()


@pytest.mark.parametrize("segment_limit", [None, 0])
def test_everything_is_restored(segment_limit):
    _, archive = pack(WITH_EXTRAS, **EXTRAS, segment_limit=segment_limit)
    jar = pack200.entries(pack200.unpack(archive).data).jar
    assert (jar.prefix, jar.comment) == (EXTRAS["prefix"], EXTRAS["comment"])
    assert [(e.name, e.mtime, e.mode) for e in jar.entries] == [
        (e.name, e.mtime, e.mode) for e in WITH_EXTRAS
    ]


def test_without_the_record_times_are_the_nearest_that_the_format_has():
    jar = Archive(Stream(data=pack(WITH_EXTRAS, **EXTRAS)[1]), Limits()).jar()
    found = {(entry.mtime, entry.mode) for entry in jar.entries}
    assert found == {(315_532_800, 0), (1_600_000_000, 0), (2**31 - 1, 0)}
    assert jar.prefix == jar.comment == b""


def test_a_jar_with_no_extras_has_no_record():
    [segment] = pack200.inspect(pack([Entry("a", b"1")])[1]).segments
    assert segment.header["band_headers_size"] == 0


def test_the_example_in_the_notes():
    record = r'{"version":1,"prefix":"#!/bin/sh\n","modes":{"1":33261},"times":{"0":-1}}'
    jar = pack200.entries(with_record(record)).jar
    assert jar.prefix == b"#!/bin/sh\n"
    assert [(e.mtime, e.mode) for e in jar.entries] == [(-1, 0), (1_500_000_000, 0o100755)]


@pytest.mark.parametrize(
    "record",
    [
        "",
        "[]",
        "[" * 50_000,
        '{"version":1,"prefix":7}',
        '{"version":1,"prefix":"\u4e2d"}',
        '{"version":1,"modes":{"0":65536}}',
        '{"version":1,"modes":{"x":1}}',
        '{"version":1,"times":{"0":1e3}}',
        '{"version":1,"times":{"0":9223372036854775808}}',
    ],
    ids=lambda record: ascii(record[:50]),
)
def test_a_damaged_record_is_refused(record):
    with pytest.raises(ArchiveError, match="record of extras cannot be read"):
        pack200.unpack(with_record(record))


@pytest.mark.parametrize("time", [-(1 << 40), (1 << 40) - 1])
def test_the_furthest_times_can_be_written(time):
    assert pack200.unpack(with_record(f'{{"version":1,"times":{{"0":{time}}}}}')).entries == 2


def test_a_later_record_is_named_and_can_be_ignored():
    archive = with_record('{"version":2}')
    with pytest.raises(ArchiveError, match="later release"):
        pack200.unpack(archive)
    assert pack200.unpack(archive, options=pack200.UnpackOptions(like_jdk=True)).entries == 2


def test_a_class_cannot_forge_a_record():
    name = 'pack200.extras {"version":1,"modes":{"0":41471}}'
    in_code = made(lambda c: method(c, "return", attributes=[c.attribute(name)]))
    entries = [Entry("T.class", in_code), Entry("T.class", made(attribute(name, b"")))]
    assert [entry.mode for entry in trip(entries)] == [0, 0]
    entries = [Entry("first", b"1", mode=0o100755), *entries]
    assert fields(trip(entries))[0] == fields(entries)[0]
