import io
import os
import stat
import sys
from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pack200 as api
from kit import fixtures
from pack200 import Entry
from pack200.system.files import WINDOWS
from pack200.system.tree import safe_parts
from support.commands import make_jar, tree

JAVA8 = fixtures.files(fixtures.JARS["java8"])
FILES = {name: data for name, data in JAVA8.items() if not name.endswith("/")}
INNER = make_jar({"a/B.txt": b"inner"})
FAT = make_jar({"lib/x.jar": INNER, "top.txt": b"top"})
LINK = stat.S_IFLNK | 0o777

with_links = pytest.mark.skipif(WINDOWS, reason="links and modes are Unix's")


def archive(*entries):
    return api.pack(entries, None, api.PackOptions(effort=1)).data


def test_every_file_of_a_jar_and_of_its_archive(pack200, here):
    pack200("pack -E1 app.jar app.pack.gz")
    for source in "app.jar", "app.pack.gz":
        assert f"extracted {len(FILES)} files" in pack200(f"extract {source} -d to/{source}").err
        assert tree(here / "to" / source) == FILES


@pytest.mark.parametrize(
    ("patterns", "names"),
    [
        ("*.txt", "a.txt d/b.txt d/e/[c].txt"),
        ("d/*", "d/B.TXT2 d/b.txt d/e/[c].txt"),
        ("?.txt d/[a-c].txt a.*", "a.txt d/b.txt"),
        ("d/[!be]* d/[^be]*", "d/B.TXT2"),
        ("d/e/[c].txt", "d/e/[c].txt"),
    ],
)
def test_patterns(pack200, here, patterns, names):
    jar = make_jar({name: name for name in ["a.txt", "d/B.TXT2", "d/b.txt", "d/e/[c].txt"]})
    pack200(f"extract - {patterns} -d out", jar)
    assert set(tree(here / "out")) == set(names.split())
    assert pack200(f"extract -p - {patterns}", jar) == (names.replace(" ", "").encode(), "")


def test_a_pattern_that_matches_nothing(pack200, here):
    assert "no entry matches lib\n" in pack200("extract - lib top.txt", FAT, status=1).err
    assert (here / "top.txt").read_bytes() == b"top"
    assert pack200("extract -p - lib top.txt", FAT, status=1).data == b"top"


def test_inner_jars(pack200, here):
    deep = pack200("pack --deep -E1 -", FAT).data
    pack200("extract - -d all", deep)
    assert tree(here / "all") == {"lib/x.jar": INNER, "top.txt": b"top"}
    pack200("extract - *.txt -d some", deep)
    assert tree(here / "some") == {"lib/x.jar!/a/B.txt": b"inner", "top.txt": b"top"}
    assert pack200("extract -p - *.txt", FAT).data == b"top"
    assert pack200("extract -p - *!/*.txt", FAT).data == b"inner"


def test_times(pack200):
    pack200("extract -", archive(Entry("d/", b"", 10**9), Entry("d/f", b"", 12 * 10**8)))
    assert [os.stat(name).st_mtime for name in ("d", "d/f")] == [10**9, 12 * 10**8]


@with_links
def test_modes_and_links(pack200):
    given = [Entry("run", b"", mode=0o106755), Entry("plain", b""), Entry("l", b"run", mode=LINK)]
    for force in "", "-f":
        pack200(f"extract {force} -", archive(*given, Entry("no", b"a\0", mode=LINK)))
        assert [os.stat(name).st_mode & 0o7100 for name in ("run", "plain")] == [0o100, 0]
        assert (os.readlink("l"), Path("no").read_bytes()) == ("run", b"a\0")


def test_nothing_is_replaced_without_force(pack200, here):
    twice = archive(Entry("a", b"1"), Entry("./a", b"2"), Entry("A", b"3"), Entry("b", b"4"))
    assert "a already exists; use --force" in pack200("extract - -d out", twice, status=1).err
    assert [(here / "out" / name).read_bytes() for name in "ab"] == [b"1", b"4"]
    pack200("extract -f - -d out ./a", twice)
    assert (here / "out/a").read_bytes() == b"2"


def test_force_spares_folders_and_the_input(pack200, here):
    data = archive(*[Entry(name, b"x") for name in ("in", "d/f", "d", "d/f/g", "..", "n" * 999)])
    (here / "in").write_bytes(data)
    err = pack200("extract -f in", status=1).err
    for part in "is the input", "is a directory", "is a file", "names no file", "5 failed":
        assert part in err
    assert set(tree(here)) == {"app.jar", "old.pack.gz", "in", "d/f"}
    assert (here / "in").read_bytes() == data


def test_names_stay_inside(pack200, here):
    names = ["../up", "/root", "a/../../../b", "c\x1b\0"]
    err = pack200("extract - -d x/y/out", archive(*[Entry(name, b"") for name in names])).err
    assert set(tree(here / "x")) == {f"y/out/{name}" for name in ("up", "root", "a/b", "c__")}
    assert err.count("is not safe as a path") == len(names)


@with_links
@pytest.mark.parametrize("force", ["", "-f"])
@pytest.mark.parametrize("on_disk", [False, True])
def test_no_link_is_followed(pack200, here, force, on_disk):
    for folder in "outside", "out":
        os.mkdir(folder)
    Path("outside/kept").write_bytes(b"kept")
    os.link("outside/kept", "out/hard")
    links = {"folder": "../outside", "file": "../outside/kept", "dangling": "../outside/new"}
    first = [Entry(name, text.encode(), mode=LINK) for name, text in links.items()]
    while on_disk and first:
        link = first.pop()
        os.symlink(link.data, f"out/{link.name}")
    names = ["folder/new", "folder/sub/new", "FOLDER/new", "file", "dangling", "hard"]
    data = archive(*first, Entry("folder/", b""), *[Entry(name, b"bad") for name in names])
    before = os.stat("outside").st_mtime_ns, os.stat("outside/kept").st_mtime_ns
    assert "it is a link" in pack200(f"extract {force} - -d out", data, status=1).err
    assert tree(here / "outside") == {"kept": b"kept"}
    assert (os.stat("outside").st_mtime_ns, os.stat("outside/kept").st_mtime_ns) == before
    assert Path("out/file").read_bytes() == (b"bad" if force else b"kept")


ON_WINDOWS = {
    "CON": "_CON",
    "a/nul.txt": "a/_nul.txt",
    "Com1 .tar.gz/x": "_Com1 .tar.gz/x",
    "LPT\xb9": "_LPT\xb9",
    "CONOUT$": "_CONOUT$",
    "console/COM10": "console/COM10",
    "C:/boot.ini": "C_/boot.ini",
    "D:x": "D_x",
    "\\\\server\\share\\f": "server/share/f",
    "\\\\?\\E:\\f": "_/E_/f",
    "..\\..\\up": "up",
    ".. /.../b.": ".._/.._/b_",
    "aux ": "aux_",
    "a:b": "a_b",
    "e::$DATA": "e__$DATA",
    '<>"|?*': "______",
}


@pytest.mark.parametrize(("name", "path"), ON_WINDOWS.items())
def test_names_on_windows(name, path):
    assert "/".join(safe_parts(name, windows=True)) == path
    assert "/".join(safe_parts(name, windows=False)) == name


def test_those_names_can_be_written_here(pack200, here):
    pack200("extract - -d out", archive(*[Entry(name, b"x") for name in ON_WINDOWS]))
    assert set(tree(here / "out")) == set(ON_WINDOWS.values() if WINDOWS else ON_WINDOWS)


@given(st.lists(st.sampled_from([*"/\\.: a\0\n", "..", "C:", "NUL"])).map("".join))
def test_each_part_is_one_plain_name_to_windows(name):
    parts = safe_parts(name, windows=True)
    assert PureWindowsPath("out", *parts).parts == ("out", *parts)
    for part in parts:
        assert part == part.rstrip(". ") and ":" not in part
        assert part.partition(".")[0].rstrip() != "NUL"


def test_a_terminal_gets_text(pack200, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    shown = pack200("extract -p -", make_jar({"a": b"one\r\n\ttwo\x1b[2J\xff"})).out
    assert shown.splitlines() == ["one", "\ttwo\\x1b[2J\\xff"]


def test_the_api(here):
    stream = io.BytesIO()
    assert api.extract(b"junk" + FAT, stream, "top.txt", offset=4) == (1, 3, (), (), ())
    assert stream.getvalue() == b"top"
    assert api.extract(FAT, here / "out").ok
    errors = api.extract(FAT, here / "out").errors
    assert [(type(each), each.entry) for each in errors] == [
        (api.OutputExistsError, name) for name in ("lib/x.jar", "top.txt")
    ]
    with pytest.raises(api.FileError, match="not a folder"):
        api.extract(FAT, "app.jar")


def test_an_offset_may_be_hex(pack200):
    assert pack200("extract -p --offset 0x1A - top.txt", bytes(26) + FAT).data == b"top"
    for wrong in "-1", "1A", "0x":
        assert "such as" in pack200(f"list --offset {wrong} app.jar", status=2).err
