import gzip
import io
import lzma
import random
import tarfile
import zipfile
from functools import cache

import pytest

import pack200 as api
from kit import fixtures
from support.commands import make_jar, signed

HINT = "--salvage"
DOUBT = "no checksum vouches"
CLASSES = fixtures.classes("java7") | fixtures.classes("java1")
TEXTS = {f"text{n}": random.Random(n).randbytes(300) for n in range(4)}
FILES = {"first": b"1"} | TEXTS | CLASSES
JAR = make_jar(FILES)
STOCK = fixtures.ARCHIVES["java11-segments.pack"].read_bytes()


@cache
def packed(jar=JAR, **options):
    return api.pack(jar, None, api.PackOptions(effort=1, **options), wrapper="none").data


@cache
def segments(archive):
    """Each one's report, and its entries as it gives them alone."""
    found = api.inspect(archive).segments
    alone = [api.entries(archive[each.offset : each.offset + each.size]) for each in found]
    return [(each, {e.name: e.data for e in own}) for each, own in zip(found, alone, strict=True)]


def band(segment, name):
    return next(row for row in segment.bands if row.name == name)


def spoiled(data, at, size=1):
    return data[:at] + b"\xff" * size + data[at + size :]


@pytest.fixture
def save(pack200):
    """The saved entries and the messages. The usual error must have offered this."""

    def call(archive, options=""):
        assert HINT in pack200(f"unpack {options} - out", archive, status=1).err
        ended = pack200(f"unpack --salvage {options} -", archive, status=1)
        return fixtures.files(ended.data), ended.err

    return call


def test_a_sound_archive(pack200):
    ended = pack200("unpack --salvage -", packed())
    assert (ended.data, DOUBT in ended.err) == (JAR, False)


@pytest.mark.parametrize("option", ["", "--nested", "--verify", "-v --offset 0"])
def test_a_sound_archive_gets_the_usual_messages(pack200, option):
    archive = packed(make_jar(CLASSES | {"left.pack.gz": b"<html>"}))
    usual = pack200(f"unpack {option} -", archive)
    assert usual.err.count("\n") > 1
    assert pack200(f"unpack --salvage {option} -", archive) == usual


def test_a_signature_is_never_removed_in_silence(pack200):
    cut = gzip.compress(packed(signed({"x.jar.pack.gz": gzip.compress(packed())})))[:-8]
    assert "b is now unsigned" in pack200("unpack --salvage --nested - b", cut, status=1).err


@pytest.mark.parametrize(
    "wrapped",
    [
        lambda bare: gzip.compress(bare)[:-8],
        lambda bare: spoiled(gzip.compress(bare), -8, 4),
        lambda bare: gzip.compress(bare) + b"junk",
        lambda bare: lzma.compress(bare)[:-12],
        lambda bare: spoiled(lzma.compress(bare), -12, 4),
    ],
)
def test_a_trailer_costs_nothing(pack200, save, wrapped):
    ended = pack200("unpack --salvage -", wrapped(packed()), status=1)
    assert ended.data == JAR
    assert "nothing was lost" in ended.err and DOUBT not in ended.err
    files, err = save(wrapped(STOCK))
    assert files == fixtures.files(api.unpack(STOCK).data) and DOUBT in err


def test_a_plain_jar_with_no_trailer(save):
    assert save(gzip.compress(JAR)[:-8])[0] == FILES


@pytest.mark.parametrize("wrap", [bytes, lambda data: gzip.compress(data, 0)], ids=["bare", "gzip"])
@pytest.mark.parametrize("own", [False, True])
def test_the_segments_before_a_cut(save, wrap, own):
    archive = packed(segment_limit=2000) if own else STOCK
    *before, (last, _) = segments(archive)
    files, err = save(wrap(archive)[: last.offset + 30])
    assert files == {name: data for _, entries in before for name, data in entries.items()}
    assert files and (not own or files.items() <= FILES.items())
    assert f"offset {last.offset} lost all its entries" in err and DOUBT in err


def test_a_cut_in_the_files_spares_the_original_classes(save):
    ((segment, _),) = segments(packed())
    cut = packed()[: band(segment, "file_bits").offset + 700]
    files, err = save(cut)
    assert files == {name: FILES[name] for name in FILES if name not in ("text2", "text3")}
    assert "lost 2 of its" in err and "lost text2" in err
    assert api.salvage(cut).lost == ("text2", "text3")
    stock = fixtures.files(api.unpack(packed(), None, api.UnpackOptions(like_jdk=True)).data)
    assert save(cut, "--no-exact")[0] == {name: stock[name] for name in files}
    assert save(b"junk" + cut, "--offset 4")[0] == files


@pytest.mark.parametrize("number", [0, 1])
@pytest.mark.parametrize("part", ["magic", "header", "bands", "gap"])
def test_the_segments_around_a_damaged_one(save, number, part):
    segment, lost = segments(STOCK)[number]
    at = segment.offset + {"magic": 0, "header": 6, "bands": 40, "gap": 40}[part]
    damaged = STOCK[:at] + STOCK[at + 9 :] if part == "gap" else spoiled(STOCK, at, 9)
    files, err = save(damaged)
    whole = fixtures.files(api.unpack(STOCK).data)
    assert files == {name: data for name, data in whole.items() if name not in lost}
    assert f"offset {segment.offset}" in err


def test_an_archive_among_the_files_is_no_segment(save):
    outer = packed(make_jar({"inner.pack": STOCK}), exact=False)
    assert save(outer + b"junk")[0] == {"inner.pack": STOCK}


def test_a_damaged_recipe_leaves_the_stock_classes(save):
    ((segment, _),) = segments(packed())
    row = band(segment, "recipe_classes")
    files, err = save(spoiled(packed(), row.offset, row.size))
    assert files == fixtures.files(api.unpack(packed(), None, api.UnpackOptions(exact=False)).data)
    assert "not the originals" in err


def test_a_changed_file_is_not_vouched_for(save):
    files, err = save(spoiled(packed(), len(packed()) - 9, 9))
    assert files.keys() == FILES.keys() and files != FILES and DOUBT in err


def test_a_deep_archive_gives_its_first_members(pack200, save):
    members = {"a.jar": JAR, "b.jar": JAR, "c": b"c", "d.jar": make_jar({"x": b"x" * 99})}
    whole = {name: members[name] for name in ("a.jar", "b.jar", "c")}
    files, err = save(packed(make_jar(members), deep=True)[:-9])
    assert files == whole and "deep archive" in err
    # The manifest and the signature file need the digest of what was lost.
    files, _ = save(packed(signed(members), deep=True)[:-9])
    assert files == {"META-INF/KEY.RSA": b"block"} | whole

    with tarfile.open(fileobj=(made := io.BytesIO()), mode="w") as tar:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            tar.addfile(info, io.BytesIO(data))
    saved = pack200("unpack --salvage -", packed(made.getvalue(), deep=True)[:-9], status=1).data
    with tarfile.open(fileobj=io.BytesIO(saved)) as tar:
        assert {info.name: tar.extractfile(info).read() for info in tar} == whole


@pytest.mark.parametrize(("host", "mode"), [(3, 0o100755), (19, 0o100755), (0, 0)])
def test_what_is_saved_of_a_deep_archive_keeps_its_mode(host, mode):
    with zipfile.ZipFile(made := io.BytesIO(), "w") as jar:
        for name in "run", "lost":
            info = zipfile.ZipInfo(name)
            info.create_system, info.external_attr = host, 0o100755 << 16
            jar.writestr(info, name * 9)
    saved = api.salvage(packed(made.getvalue(), deep=True)[:-9]).unpacked.data
    assert [(entry.name, entry.mode) for entry in api.entries(saved)] == [("run", mode)]


@pytest.mark.parametrize(
    "hopeless",
    [
        lambda: b"",
        lambda: b"<html>",
        lambda: packed()[:500],
        lambda: gzip.compress(packed())[:300],
        lambda: gzip.compress(JAR)[:-99],
        lambda: gzip.compress(spoiled(JAR, 2000, 99))[:-8],
        lambda: packed(deep=True)[:500],
        lambda: packed(make_jar({"a.jar": JAR}), deep=True)[:-9],
        lambda: STOCK[:30] * 300,
    ],
)
def test_no_offer_where_nothing_can_be_saved(pack200, here, hopeless):
    (here / "in").write_bytes(hopeless())
    assert HINT not in pack200("unpack in out", status=1).err
    assert pack200("unpack --salvage in out", status=1).err.count("\n") == 1
    assert not (here / "out").exists()


def test_any_damage_gives_a_jar_or_our_error():
    chance = random.Random(0)
    for archive in packed(segment_limit=2000), packed(make_jar({"a": b"", "b": JAR}), deep=True):
        for _ in range(12):
            damaged = spoiled(archive, chance.randrange(len(archive)), chance.choice([1, 5]))
            try:
                result = api.salvage(damaged)
            except api.Pack200Error:
                continue
            assert len(list(api.entries(result.unpacked.data))) == result.unpacked.entries > 0
            assert result.fault or result.unpacked.exact


@pytest.mark.reference
@pytest.mark.parametrize("share", [0.5, 0.9])
def test_as_much_as_unpack200_saves(jdk11, here, share):
    (here / "cut.pack").write_bytes(STOCK[: int(share * len(STOCK))])
    jdk11.run("unpack200", "cut.pack", "out.jar", check=False)  # it leaves no directory
    saved = fixtures.files(api.salvage("cut.pack").unpacked.data)
    names = fixtures.files(api.unpack(STOCK).data)
    theirs = {name for name in names if name.encode() in (here / "out.jar").read_bytes()}
    assert theirs and theirs <= saved.keys()
