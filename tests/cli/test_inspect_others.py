"""`inspect` on what is not a plain archive: classes, installers, recipes and floods."""

import gzip
import json
import lzma
import random
import re
from functools import partial

import pytest

import pack200 as api
from kit import fixtures
from pack200.system import rereading
from pack200.system.storage import PIECE, Storage
from support.commands import make_jar

CLASSES = fixtures.classes("java7")
NAME = fixtures.main_class(CLASSES).replace(".", "/")
MAIN = CLASSES[f"{NAME}.class"]
BARE = fixtures.ARCHIVES["java7-jdk8.pack"].read_bytes()
SEGMENTS = fixtures.ARCHIVES["java11-segments.pack"].read_bytes()
EMPTY = b"\xca\xfe\xd0\x0d\x07\x96\0\1" + bytes(11)
NOISE = b"MZ" + random.Random(0).randbytes(3000)
WRAP = {
    None: bytes,
    "gzip": gzip.compress,
    "xz": lzma.compress,
    "lzma": lambda data: lzma.compress(data, lzma.FORMAT_ALONE, preset=1),
}


def test_a_class_by_each_of_its_names(pack200):
    lines = pack200("inspect -", MAIN).out
    assert f"\nclass {NAME}\n" in lines and "\nmethod main ([Ljava/lang/String;)V\n" in lines
    assert re.search(r"\n +\d+: getstatic java/lang/System.out:", lines)
    jar = make_jar(CLASSES)
    archive = pack200("pack -E1 -", jar).data
    fat = make_jar({"lib/x.jar": jar})
    deep = pack200("pack -E1 --deep -", fat).data
    for name in NAME, NAME.replace("/", "."), f"{NAME}.class", "Main":
        for source in jar, archive, fat, MAIN:
            assert pack200(f"inspect --class {name} -", source).out == lines
    whole = f"lib/x.jar!/{NAME}.class"
    found = json.loads(pack200(f"inspect --json --class {whole} -", deep).out)
    assert found == {"entry": whole, "lines": lines.splitlines()}


@pytest.mark.reference
def test_the_instructions_are_javaps(pack200, here, jdk11):
    (here / "Main.class").write_bytes(MAIN)
    theirs = jdk11.run("javap", "-p", "-c", "Main.class").stdout
    instruction = re.compile(r"^ +(\d+: [a-z]\w+)", re.MULTILINE)
    ours = instruction.findall(pack200("inspect Main.class").out)
    assert ours and ours == instruction.findall(theirs)


def test_a_class_that_cannot_be_shown(pack200):
    jar = make_jar({"a/B.class": MAIN, "c/B.class": MAIN[:99]})
    assert "no class called D" in pack200("inspect --class D -", jar, status=1).err
    assert "a/B.class or c/B.class" in pack200("inspect --class B -", jar, status=1).err
    assert "in c/B.class: " in pack200("inspect --class c.B -", jar, status=1).err
    assert pack200("inspect -", MAIN[:99], status=1).err.count("\n") == 1


def test_archives_in_an_installer(pack200):
    inner = api.pack(make_jar({"inner.pack": BARE}), wrapper="none").data
    data, expected = NOISE, []
    for archive, wrapper in [*[(BARE, each) for each in WRAP], (SEGMENTS, None), (inner, None)]:
        expected.append((len(data), len(WRAP[wrapper](archive)), wrapper))
        data += WRAP[wrapper](archive) + WRAP[wrapper](b"no archive") + NOISE[:77]
    for ending in b"", make_jar({"a": b""}):
        found = json.loads(pack200("inspect --json -", data + ending).out)["embedded"]
        assert [(each["offset"], each["size"], each["wrapper"]) for each in found] == expected
    offsets = re.findall(r" (0x\w+) ", pack200("inspect -", data).out)
    assert [int(each, 16) for each in offsets] == [offset for offset, *_ in expected]
    for offset in offsets[:4]:
        assert pack200(f"unpack --offset {offset} -", data).data == api.unpack(BARE).data


@pytest.mark.parametrize("wrapper", [None, "gzip"])
@pytest.mark.parametrize("content", [BARE, make_jar({"a": b""})], ids=["archive", "jar"])
def test_what_follows_an_embedded_archive_is_not_its_content(content, wrapper):
    found = api.inspect(NOISE + WRAP[wrapper](content) + NOISE, offset=len(NOISE))
    assert (found.bare_size, found.fault) == (len(content), None)


def test_no_archive_and_a_damaged_one(pack200):
    assert "not a Pack200 archive" in pack200("inspect -", NOISE, status=1).err
    assert " damaged  gzip" in pack200("inspect -", NOISE + gzip.compress(BARE)[:-4]).out


def test_a_start_on_the_edge_of_a_piece():
    for before in range(PIECE - 16, PIECE + 2, 3):
        for wrapper in None, "lzma":
            (found,) = api.inspect(b"-" * before + WRAP[wrapper](BARE)).embedded
            assert found.offset == before


@pytest.mark.parametrize("wrapper", WRAP)
@pytest.mark.parametrize("size", [4, 7, 14, 40, 200])
def test_false_starts_hide_nothing_and_cost_little(monkeypatch, wrapper, size):
    fetched = []

    def read(file, *place):
        fetched.append(len(data := Storage.read(file, *place)))
        return data

    class Counting(rereading.Seeker):
        def __init__(self, file):
            super().__init__(type("File", (), {"size": file.size, "read": partial(read, file)}))

    monkeypatch.setattr("pack200.tasks.scanning.Seeker", Counting)
    archive = WRAP[wrapper](BARE)
    for lead in b"MZ", b"":
        false = lead + archive[:size] * 100 + EMPTY
        assert [each.offset for each in api.inspect(false + archive).embedded] == [len(false)]
        assert 0 < sum(fetched) <= 3 * len(false + archive)
        fetched.clear()


def test_what_the_recipe_costs(pack200):
    jar = make_jar(CLASSES | {"odd/No.class": b"no class"})
    fat = make_jar({"lib/x.jar": jar, "Top.class": b"none"})
    for options, source, line in [("", jar, "exact;"), ("--deep", fat, "deep and exact;")]:
        archive = pack200(f"pack -E1 {options} -", source).data
        found = json.loads(pack200("inspect --json -", archive).out)
        (segment,) = found["segments"]
        rows = [row for row in segment["bands"] if row["name"].startswith("recipe_")]
        assert found["recipe_size"] == sum(row["size"] for row in rows) > 32
        assert (found["exact"], found["deep"]) == (True, bool(options))
        assert found["entries"] == len(pack200("list --names -", archive).out.splitlines())
        assert re.search(rf"recipe +{line} .* \([\d.]+%\)\n", pack200("inspect -", archive).out)
    assert segment["classes_as_files"] == ["lib/x.jar!/odd/No.class", "Top.class"]
    assert "recipe" not in pack200("inspect old.pack.gz").out


def test_like_segments_keep_their_fields(pack200):
    first, *others = json.loads(pack200("inspect --json -", EMPTY * 3).out)["segments"]
    assert [each["offset"] for each in others] == [len(EMPTY), 2 * len(EMPTY)]
    assert first["pools"]["Utf8"] == 1
    assert all(each[key] == first[key] for each in others for key in ("pools", "header", "version"))


def test_an_offset_past_any_file_is_refused(pack200, here):
    (here / "data").write_bytes(b"text")
    assert "outside the input" in pack200(f"inspect --offset {1 << 70} data", status=2).err
