import gzip
import lzma
import os
import re

import pytest

from kit import fixtures
from support.commands import make_jar, tree

ARCHIVE = fixtures.ARCHIVES["java8.pack.gz"].read_bytes()
EXPECTED = fixtures.expected_listing("java8.pack.gz")
needs_links = pytest.mark.skipif(os.name != "posix", reason="makes symbolic links and FIFOs")


@pytest.fixture
def site(here):
    def plant(files):
        for name, data in files.items():
            (here / "site" / name).parent.mkdir(parents=True, exist_ok=True)
            (here / "site" / name).write_bytes(data)
        return here / "site"

    return plant


def test_archives_are_found_by_content_and_one_bad_file_stops_no_other(pack200, site, here):
    site(
        {
            "plugins/a.jar.pack.gz": ARCHIVE,
            "lib/deep/b.pack": gzip.decompress(ARCHIVE),
            "client.dat": lzma.compress(ARCHIVE[2:]),
            "lost.pack.gz": b"<html>404</html>",
            "content.xml.xz": lzma.compress(b"<xml/>"),
            "plain.jar": (here / "app.jar").read_bytes(),
            "empty": b"",
        }
    )
    failure, closing = pack200("unpack site out", status=1).err.splitlines()
    assert failure.startswith(f"error: {os.path.join('site', 'lost.pack.gz')}: ")
    assert closing.startswith("unpacked 3 files: ")
    assert closing.endswith("; 1 failed")
    jars = tree(here / "out")
    assert list(jars) == ["client.dat.jar", "lib/deep/b.jar", "plugins/a.jar"]
    assert all(fixtures.listing(jar) == EXPECTED for jar in jars.values())


def test_derived_names_need_force(pack200, site):
    folder = site({"a.pack.gz": ARCHIVE, "a.jar": b"mine"})
    assert "--force" in pack200("unpack site", status=1).err
    assert (folder / "a.jar").read_bytes() == b"mine"
    assert "a.jar: " in pack200("unpack -v --force site").err
    assert fixtures.listing(folder / "a.jar") == EXPECTED


def test_two_archives_never_share_a_jar_and_no_input_is_replaced(pack200, site):
    other = fixtures.ARCHIVES["java5.pack.gz"].read_bytes()
    folder = site(
        {"a.jar.pack.gz": ARCHIVE, "a.pack.gz": other, "b.jar": ARCHIVE, "b.pack.gz": other}
    )
    messages = pack200("unpack --force site", status=1).err
    assert "a.jar.pack.gz gives the same name" in messages
    assert "b.jar: it is an input" in messages
    assert fixtures.listing(folder / "a.jar") == EXPECTED
    assert (folder / "b.jar").read_bytes() == ARCHIVE


@needs_links
def test_no_link_leads_a_write_outside(pack200, site, here):
    folder = site({"a.pack.gz": ARCHIVE, "sub/deep/b.pack.gz": ARCHIVE, "c.pack.gz": ARCHIVE})
    for name in ("outside", "out"):
        (here / name).mkdir()
    (here / "outside/mine").write_bytes(b"mine")
    (here / "out/a.jar").symlink_to(here / "outside/mine")
    (here / "out/sub").symlink_to(here / "outside")
    os.mkfifo(here / "out/c.jar")
    os.mkfifo(folder / "pipe.pack.gz")
    (folder / "loop").symlink_to(here)
    (folder / "linked.pack.gz").symlink_to(here / "old.pack.gz")
    assert "unpacked 1 file: " in pack200("unpack --force site out", status=1).err
    assert os.listdir(here / "outside") == ["mine"]
    assert (here / "outside/mine").read_bytes() == b"mine"
    assert fixtures.listing(here / "out/linked.jar") == EXPECTED


def test_an_unreadable_folder_stops_no_other(pack200, site, monkeypatch):
    def scandir(path, scandir=os.scandir):
        if os.path.basename(path) == "locked":  # modes would not stop a test that runs as root
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    folder = site({"locked/a.pack.gz": ARCHIVE, "open/b.pack.gz": ARCHIVE})
    monkeypatch.setattr(os, "scandir", scandir)
    assert "locked: permission denied" in pack200("unpack site", status=1).err
    assert fixtures.listing(folder / "open/b.jar") == EXPECTED


def test_a_folder_with_nothing_to_do(pack200, site):
    site({"notes.txt": b"hello"})
    assert pack200("unpack site", status=1).err == "error: there is no archive under site\n"
    assert pack200("pack site", status=1).err == "error: there is no jar under site\n"
    assert "app.jar is not a folder" in pack200("unpack site app.jar", status=1).err


def test_packing_a_folder(pack200, site):
    odd = fixtures.JARS["odd"].read_bytes()
    folder = site({"x/a.jar": odd, "b.JAR": odd, "broken.jar": b"no", "c.zip": odd})
    before = set(tree(folder))
    messages = pack200("pack -j1 --suffix .jar.pack.xz site", status=1).err
    assert "broken.jar: the input is not a jar" in messages
    assert "2 classes travel as files" in messages
    made = {name: data for name, data in tree(folder).items() if name not in before}
    assert list(made) == ["b.jar.pack.xz", "x/a.jar.pack.xz"]
    assert made["b.jar.pack.xz"] == pack200("pack --wrapper xz -", stdin=odd).data
    pack200("pack --suffix /../x site", status=2)


def test_a_jar_with_the_same_meaning_is_up_to_date_and_any_other_is_named(pack200, site):
    files = fixtures.files(fixtures.JARS["java8"])
    name = next(name for name in files if name.endswith(".class"))
    jars = {
        "same.jar": make_jar(dict(reversed(files.items())) | {"empty/": b""}, comment=b"ours"),
        "more.jar": make_jar(files | {"notes.txt": b""}),
        "less.jar": make_jar({key: data for key, data in files.items() if key != name}),
    }
    folder = site(jars | {f"{jar}.pack.gz": ARCHIVE for jar in [*jars, "new.jar"]})
    less, more, closing = pack200("unpack site", status=1).err.splitlines()
    assert f"less.jar already exists, and differs ({name}: missing); use --force" in less
    assert "(notes.txt: not in the input)" in more
    assert closing.startswith("unpacked 1 file: ")
    assert closing.endswith("; 1 up to date; 2 failed")
    assert jars.items() <= tree(folder).items()


def test_packing_again_changes_nothing(pack200, site):
    folder = site({"a.jar": fixtures.JARS["java8"].read_bytes()})
    pack200("pack -G site")
    before = tree(folder)
    assert pack200("pack -G site").err == "packed 0 files; 1 up to date\n"
    assert "a.pack.gz already exists, and differs (" in pack200("pack site", status=1).err
    assert tree(folder) == before


def test_every_java_archive_is_packed_and_gets_its_name_back(pack200, site, here):
    jar = make_jar({"a.txt": b"a"})
    names = ["a.ear", "a.hpi", "a.jar", "a.nbm", "a.rar", "a.war"]
    site(dict.fromkeys(names, jar) | {"other.rar": b"Rar!\x1a\x07\0"})
    pack200("pack --suffix .jar.pack.gz site packed")
    assert list(tree(here / "packed")) == [f"{name}.pack.gz" for name in names]
    pack200("unpack packed back")
    assert list(tree(here / "back")) == names


@pytest.mark.parametrize("line", ["app.jar x.pack.zst", "app.jar x.BZ2", "--suffix .pack.br ."])
def test_a_suffix_that_names_another_compression(pack200, here, line):
    before = tree(here)
    assert "compression; end the name in" in pack200(f"pack {line}", status=2).err
    assert tree(here) == before


@pytest.mark.parametrize(
    "line", ["pack {} site", "pack --deep {} a.jar", "repack {} a.jar", "{} a.pack.gz a.jar"]
)
def test_a_name_to_pass_that_matches_nothing(pack200, site, here, line):
    jar = make_jar({"org/a.txt": b"", "b.txt": b""})
    site({"a.jar": jar, "other.jar": make_jar({})})
    (here / "a.jar").write_bytes(jar)
    messages = pack200(line.format("-P org -P org/ -P b.txt -P or")).err
    assert re.findall("warning: no entry matches -P (.*)", messages) == ["or"]
