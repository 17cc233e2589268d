import calendar
import gzip
import io
import struct
import zipfile
import zlib

import pytest

from kit import fixtures
from pack200.errors import JarError, LimitError
from pack200.limits import Limits
from pack200.system.storage import Storage
from pack200.tasks.loading import read_jar
from pack200.wrappers import sniff
from support.zips import WHEN_SECONDS, fields, info, make_zip, one_file_archive, patched

TEXT = b"some text, some text, some text"
SIMPLE = make_zip(("a", TEXT))
SCRIPT = b'#!/bin/sh\nexec java -jar "$0" "$@"\n'


def is_jar(data):
    return sniff.is_jar(Storage(data))


def read(data, **limits):
    return list(read_jar(data, Limits(**limits)).entries)


@pytest.mark.parametrize("name", fixtures.JARS)
def test_reads_what_zipfile_reads(name):
    with zipfile.ZipFile(fixtures.JARS[name]) as jar:
        expected = [
            (i.filename, jar.read(i), calendar.timegm(i.date_time), i.compress_type == 8)
            for i in jar.infolist()
        ]
    assert [row[:4] for row in fields(read(fixtures.JARS[name].read_bytes()))] == expected


def test_duplicates_stay_in_order_and_entries_can_be_read_twice():
    stored = info("a", method=zipfile.ZIP_STORED)
    jar = read_jar(make_zip(("a", b"1"), ("d/", b""), (stored, b"2")))
    for _ in range(2):
        assert fields(jar.entries) == [
            ("a", b"1", WHEN_SECONDS, True, 0),
            ("d/", b"", WHEN_SECONDS, True, 0),
            ("a", b"2", WHEN_SECONDS, False, 0),
        ]


def test_empty_jar():
    assert read(make_zip()) == []
    assert read_jar(SCRIPT + make_zip()).prefix == SCRIPT


def test_data_descriptors():
    class Unseekable(io.BytesIO):
        def seek(self, *_):
            raise OSError

    data = make_zip(("a", TEXT), ("b", b""), out=Unseekable())
    assert data.count(b"PK\7\x08") == 2
    assert [entry.data for entry in read(data)] == [TEXT, b""]


@pytest.mark.parametrize("zip64", [False, True])
@pytest.mark.parametrize("adjusted", [False, True])
def test_launcher_script_with_either_kind_of_offset(adjusted, zip64, monkeypatch):
    if zip64:
        monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 1)
    out = io.BytesIO()
    out.write(SCRIPT if adjusted else b"")
    data = (b"" if adjusted else SCRIPT) + make_zip(("a", TEXT), ("b", TEXT * 2), out=out)
    assert (b"PK\6\6" in data) == zip64
    jar = read_jar(data)
    assert jar.prefix == SCRIPT
    assert [entry.data for entry in jar.entries] == [TEXT, TEXT * 2]


@pytest.mark.parametrize(
    "comment", [b"hello", b"PACK200 and more", b"x" * 65535, b"PK\5\6" + bytes(18)]
)
def test_comment(comment):
    jar = read_jar(make_zip(("b", TEXT), comment=comment))
    assert (jar.comment, [entry.name for entry in jar.entries]) == (comment, ["b"])


def test_a_script_that_happens_to_hold_the_end_signature():
    script = b"#PK\5\6" + b"x" * 16 + struct.pack("<H", len(SIMPLE))
    assert read_jar(script + SIMPLE).prefix == script


def test_the_unpackers_comment_counts_as_none():
    assert read_jar(make_zip(comment=b"PACK200")).comment == b""


@pytest.mark.parametrize("prefix", [b"", SCRIPT])
def test_padding_after_the_zip_is_overlooked(prefix):
    assert read(prefix + SIMPLE + bytes(100))[0].data == TEXT


@pytest.mark.parametrize("flags", [0, 0x800])
@pytest.mark.parametrize(
    ("raw", "name"),
    [
        ("漢字/😀.txt".encode(), "漢字/😀.txt"),
        (b"\xed\xa0\xbd\xed\xb8\x80\xc0\x80", "😀\0"),
        (b"caf\x82\xe1", "caféß"),
    ],
)
def test_names(raw, name, flags):
    data = make_zip(("x" * len(raw), b"")).replace(b"x" * len(raw), raw)
    assert read(patched(data, flags=flags))[0].name == name


@pytest.mark.parametrize(("covered", "name"), [(b"\x8a\xbf\x8e\x9a", "漢字"), (b"stale", "è┐ÄÜ")])
def test_unicode_name_field(covered, name):
    extra = struct.pack("<HHBI", 0x7075, 11, 1, zlib.crc32(covered)) + "漢字".encode()
    data = make_zip((info("xxxx", extra=extra), b"")).replace(b"xxxx", b"\x8a\xbf\x8e\x9a")
    assert read(data)[0].name == name


@pytest.mark.parametrize(
    ("name", "system", "mode", "kept"),
    [
        ("run.sh", 3, 0o100755, True),
        ("run.sh", 3, 0o750, True),
        ("link", 3, 0o120777, True),
        ("plain", 3, 0o100644, False),
        ("folder/", 3, 0o40755, False),
        ("folder/", 3, 0o755, False),
        ("unset", 3, 0xFFFF, False),
        ("windows", 0, 0o100755, False),
    ],
)
def test_modes(name, system, mode, kept):
    member = info(name, create_system=system, external_attr=mode << 16)
    assert read(make_zip((member, b"")))[0].mode == (mode if kept else 0)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (one_file_archive("inner.jar", SIMPLE), "already a Pack200 archive"),
        (gzip.compress(one_file_archive("inner.jar", SIMPLE), 0), "gzip data.*Pack200 archive"),
        (b"<!DOCTYPE html><html>", "HTML page"),
        (b"\xca\xfe\xba\xbe\0\0\0\x34", "a class file"),
        (SCRIPT + SIMPLE[:-1], "cut short"),
        (patched(SIMPLE, flags=1), "encrypted: a needs"),
        (make_zip((info("a", method=zipfile.ZIP_BZIP2), TEXT)), "a is compressed with bzip2"),
        (patched(SIMPLE, method=77), "method 77"),
        (patched(SIMPLE, crc=0), "wrong checksum"),
        (patched(SIMPLE, size=len(TEXT) + 1), "wrong size|does not inflate"),
        (patched(SIMPLE, size=len(TEXT) - 1), "wrong size"),
        (patched(SIMPLE, size=0, crc=0), "wrong size"),
        (patched(SIMPLE, size=1 << 30), "wrong size"),
        (patched(SIMPLE, stored_size=3), "does not inflate"),
        (patched(SIMPLE, offset=1000), "outside the file"),
        (patched(SIMPLE, offset=1), "no header at offset 1"),
        (patched(SIMPLE, name_size=1000), "too long"),
        (SIMPLE.replace(b"PK\1\2", b"PK\1\3"), "no directory record"),
        (SIMPLE[:35] + SIMPLE[36:], "not where its end record says"),
        (SIMPLE[40:-18] + b"\1" + SIMPLE[-17:], "split zip"),
        (patched(make_zip(("\x1b[2J", b"")), flags=1), r"\\x1b\[2J"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(data, message):
    with pytest.raises(JarError, match=message):
        read(data)


@pytest.mark.parametrize("value", [1 << 62, (1 << 63) - 1, -1, -(1 << 63)])
@pytest.mark.parametrize("field", ["size", "stored_size", "offset"])
def test_wild_zip64_values(field, value):
    data = make_zip((info("a", extra=struct.pack("<HHq", 0xAAAA, 8, value)), TEXT))
    data = patched(data.replace(b"\xaa\xaa", b"\1\0"), **{field: 0xFFFF_FFFF})
    if field == "stored_size" and value > 0:  # the stream's own end counts, as in Java
        assert read(data)[0].data == TEXT
    else:
        with pytest.raises(JarError, match="damaged"):
            read(data)


@pytest.mark.parametrize("prefix", [b"", SCRIPT])
def test_every_cut_is_refused_though_a_jar_is_stored_inside(prefix):
    data = prefix + make_zip((info("in.jar", method=zipfile.ZIP_STORED), SIMPLE), comment=b"end")
    for size in range(len(data)):
        with pytest.raises(JarError):
            read(data[:size])


def test_entries_that_share_their_data_are_refused_unread():
    data = make_zip(("a", bytes(1 << 20)))
    start = data.index(b"PK\1\2")
    records = data[start:-22] * 1000
    end = struct.pack("<4sIHHIIH", b"PK\5\6", 0, 1000, 1000, len(records), start, 0)
    with pytest.raises(JarError, match="overlaps"):
        read_jar(data[:start] + records + end)


@pytest.mark.parametrize(("limit", "edge"), [("entries", 2), ("expanded_size", 2 * len(TEXT))])
def test_limits_are_weighed_before_inflating(limit, edge):
    data = make_zip(("a", TEXT), ("b", TEXT))
    assert len(read(data, **{limit: edge})) == 2
    with pytest.raises(LimitError, match=limit):
        read_jar(data, Limits(**{limit: edge - 1}))


def test_is_jar():
    assert all(map(is_jar, [SIMPLE, SIMPLE[:10], SCRIPT + SIMPLE, make_zip()]))
    assert not any(map(is_jar, [b"", SCRIPT, one_file_archive("in.jar", SIMPLE)]))


@pytest.mark.parametrize("launcher", [b"\x08 binary", b"\x5d\0\0\1\0" + b"\xff" * 8 + b"\0"])
def test_a_launcher_may_look_like_a_wrapper_that_has_no_magic(launcher):
    assert read_jar(launcher + make_zip(("a", b"text"))).prefix == launcher


def test_a_jar_stored_in_headless_gzip_is_not_behind_a_launcher():
    assert not is_jar(gzip.compress(make_zip(("a", b"text")), 0)[2:])
