"""Deep archives: zips inside zips and tars (spec-notes/deep.md)."""

import base64
import gzip
import hashlib
import io
import random
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pack200
from kit import fixtures
from kit.odd_zips import Item, build
from pack200 import ArchiveError, Entry, JarError, Limits, PackOptions, UnpackOptions
from pack200.exact.deep import digests

DEEP = PackOptions(effort=1, deep=True)
OLD, NEW, SIGNED = (fixtures.JARS[name].read_bytes() for name in ("java1", "java7", "signed"))
FAT = build([Item(b"lib/old.jar", OLD, level=0), Item(b"lib/new.bin", NEW), Item(b"a", b"text")])
NOISE = random.Random(0).randbytes(5000)


def classes_in(*jars):
    return sum(name.endswith(".class") for jar in jars for name in fixtures.files(jar))


def tar_of(files, form=tarfile.GNU_FORMAT):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w", format=form) as tar:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.mtime = 1_600_000_000
            if isinstance(content, bytes):
                info.size = len(content)
            else:
                info.type, info.linkname = content
            tar.addfile(info, io.BytesIO(content) if info.size else None)
    return out.getvalue()


def trip(data, options=DEEP, **settings):
    packed = pack200.pack(data, None, options, **settings)
    assert pack200.unpack(packed.data, limits=settings.get("limits", Limits())).data == data
    return packed


@pytest.mark.parametrize("segment_limit", [None, 0])
def test_inner_jars_are_known_by_content(segment_limit):
    packed = trip(FAT, DEEP._replace(segment_limit=segment_limit))
    assert (packed.classes, packed.wrapper, packed.version) == (
        classes_in(OLD, NEW),
        "xz",
        "1200.1",
    )


@pytest.mark.parametrize("form", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_a_tar_comes_back_and_lists_every_level(form):
    long = "app/" + "é" * 80 + "/fat.war"
    links = {"app/link": (tarfile.SYMTYPE, long), "app/hard": (tarfile.LNKTYPE, "app/a")}
    data = tar_of({"app": (tarfile.DIRTYPE, ""), "app/a": b"1", long: FAT, **links}, form)
    packed = trip(data)
    entries = {entry.name: entry.data for entry in pack200.entries(packed.data)}
    assert packed.classes == classes_in(OLD, NEW)
    assert (entries["app/"], entries["app/link"], entries["app/hard"]) == (b"", long.encode(), b"1")
    for name, content in fixtures.files(OLD).items():
        assert entries[f"{long}!/lib/old.jar!/{name}"] == content


def test_a_large_jar_in_a_tar_is_opened_and_its_files_go_to_several_cores():
    large = build([Item(b"zeros", bytes(25 << 20), level=0), Item(b"old.jar", OLD)])
    packed = trip(tar_of({"a": b"1", "large.jar": large, "again.jar": large, "z": b"2"}))
    assert packed.classes == classes_in(OLD)
    assert packed.data.count(b"\xfd7zXZ\0") == 2 + 3  # the head, the bands, and 12 MiB at a time


@pytest.mark.parametrize("size", [17 << 20, (17 << 20) + 1])
def test_a_large_file_in_a_tar_travels_in_pieces_and_is_saved_only_whole(size):
    data = tar_of({"a": b"1", "large": bytes(size), "z": b"2"})
    packed = trip(data, DEEP._replace(segment_limit=4 << 20), wrapper="none")
    assert packed.segments > 4
    sizes = {entry.name: len(entry.data) for entry in pack200.entries(packed.data)}
    assert sizes == {"a": 1, "large": size, "z": 1}
    saved = pack200.salvage(packed.data[: 10 << 20]).unpacked.data
    assert saved == data[:1024] + bytes(1024)


def test_files_to_pass_are_looked_for_in_every_segment():
    first, *_, last = [name for name in fixtures.files(OLD) if name.endswith(".class")]
    options = DEEP._replace(segment_limit=0, pass_files=(last, "nowhere", first))
    assert trip(FAT, options).unmatched == ("nowhere",)


@pytest.mark.parametrize("spoil", [lambda t: t[:-9000], lambda t: t + bytes(3 << 20) + b"end"])
def test_a_damaged_tar_comes_back(spoil):
    trip(spoil(tar_of({"a": b"1", "fat.jar": FAT})))


@pytest.mark.parametrize(
    "inner",
    [
        OLD[:-5],
        OLD[:100] + bytes(50) + OLD[150:],
        build([Item(b"secret", NOISE, level=0, flags=1)]),
        build([Item(b"a", b"text", crc_error=1), Item(b"b", NOISE, "foreign")]),
        b"#!/bin/sh\n" + NEW,
    ],
    ids=["cut", "damaged", "encrypted", "foreign", "launcher"],
)
def test_any_inner_file_comes_back(inner):
    trip(build([Item(b"inner.jar", inner), Item(b"foreign.jar", inner, "foreign")]))


def test_what_occurs_twice_is_sent_once():
    again = build([Item(name.encode(), data, 9) for name, data in fixtures.files(OLD).items()])
    once = trip(tar_of({"a.jar": OLD, "noise": NOISE}), wrapper="none")
    files = {"a.jar": OLD, "noise": NOISE, "b.jar": OLD, "c.jar": again, "more": NOISE}
    thrice = trip(tar_of(files), wrapper="none")
    assert thrice.classes == once.classes and thrice.output_size < once.output_size + 1000


def test_signed_classes_are_packed_and_their_digests_are_not_sent():
    packed = trip(SIGNED, wrapper="none")
    assert packed.classes == classes_in(SIGNED) and not packed.passed
    texts = [data for name, data in fixtures.files(SIGNED).items() if name.endswith((".MF", ".SF"))]
    lines = [line for text in texts for line in text.splitlines() if b"-Digest" in line]
    assert len(lines) > 10 and not [line for line in lines if line in packed.data]


_RIGHT = base64.b64encode(hashlib.sha1(b"1").digest())
_PARTS = [
    b"Name: a",
    b"\r\n",
    b"\n",
    b" ",
    b"SHA1-Digest: ",
    _RIGHT,
    _RIGHT[:9],
    _RIGHT[9:],
    b"*" * 28,
]


@given(*[st.lists(st.sampled_from(_PARTS), max_size=14).map(b"".join)] * 2)
def test_digests_come_back_whatever_the_text(manifest, signature):
    entries = [
        Entry(digests.MANIFEST, manifest),
        Entry("META-INF/A.SF", signature),
        Entry("a", b"1"),
    ]
    assert digests.turn(digests.turn(entries, True), False) == entries


@pytest.mark.parametrize(
    "limit", [{"nested_archives": 1}, {"entries": 6}, {"expanded_size": 12_000}]
)
def test_jars_past_a_limit_stay_closed(limit):
    packed = trip(build([Item(b"fat.jar", FAT, level=0)]), limits=Limits(**limit))
    assert packed.unopened_size and packed.classes < classes_in(OLD, NEW)


def test_unpacking_keeps_to_the_limit_on_depth():
    archive = trip(build([Item(b"fat.jar", FAT)])).data
    with pytest.raises(pack200.LimitError, match="nested_archives"):
        pack200.unpack(archive, limits=Limits(nested_archives=1))


def test_refusals_say_what_to_do():
    tar = tar_of({"a.jar": OLD})
    with pytest.raises(JarError, match=r"gzip -dc IN \| pack200 pack --deep -"):
        pack200.pack(gzip.compress(tar), None, DEEP)
    with pytest.raises(JarError, match="--deep packs a tar"):
        pack200.pack(tar)
    with pytest.raises(ArchiveError, match="deep archive"):
        pack200.unpack(trip(FAT).data, None, UnpackOptions(like_jdk=True))
    with pytest.raises(ArchiveError, match="joined"):
        pack200.unpack(pack200.pack(OLD, wrapper="xz").data + trip(FAT).data)
    with pytest.raises(pack200.OptionError, match="holds a tar"):
        pack200.unpack(trip(tar).data, None, UnpackOptions(deflate_hint=True))


@pytest.mark.parametrize("options", [{"exact": False}, {"nested": True}, {"verify": True}])
def test_options_that_change_nothing_still_give_the_file(options):
    assert pack200.unpack(trip(FAT).data, None, UnpackOptions(**options)).data == FAT


def test_a_standard_archive_counts_what_a_deep_one_would_pack():
    assert pack200.pack(FAT, wrapper="none").unopened_size == len(OLD) + len(NEW)
    assert pack200.pack(SIGNED).unopened_size and not pack200.pack(OLD).unopened_size


def test_a_round_trip_judges_the_classes_of_inner_jars(tmp_path):
    (tmp_path / "app.tar").write_bytes(tar_of({"fat.jar": FAT}))
    [result] = pack200.roundtrip(tmp_path / "app.tar", pack200.TripOptions(1, deep=True)).trips
    assert result.explanation() == [] and result.classes_verified == classes_in(OLD, NEW)


@pytest.mark.parametrize("data", [FAT, tar_of({"a.jar": OLD, "b.jar": NEW, "c": b"text"})])
def test_its_entries_are_packed_without_those_of_the_inner_jars(data):
    again = pack200.pack(pack200.entries(trip(data).data)).data
    assert [entry.data for entry in pack200.entries(again)] == [OLD, NEW, b"text"]


def test_a_tar_that_was_unpacked_before_is_up_to_date(tmp_path):
    data = tar_of({"a": b"1"})
    for name, there in ("same", data), ("other", tar_of({"a": b"2"})):
        (tmp_path / f"{name}.tar.pack.xz").write_bytes(trip(data).data)
        (tmp_path / f"{name}.tar").write_bytes(there)
    other, same = pack200.unpack_folder(tmp_path, workers=1)
    assert same.up_to_date and isinstance(other.error, pack200.OutputExistsError)


def test_repacking_ignores_the_option():
    assert pack200.repack(OLD, None, DEEP).data == pack200.repack(OLD).data
