"""Each recipe of docs/recipes.md, with its commands read from that page."""

import gzip
import hashlib
import json
import lzma
import os
import re
import shutil
import subprocess
import sys

import pytest

import pack200 as api
from kit import fixtures
from support.commands import make_jar, tree

PAGE = (fixtures.CORPUS.parent / "docs" / "recipes.md").read_text("utf-8")
BLOCKS = {
    section.partition("\n")[0]: re.findall(r"```sh\n(.*?)\n```", section, re.DOTALL)
    for section in PAGE.split("\n## ")[1:]
}
JAR = fixtures.JARS["java8"].read_bytes()
ARCHIVE = fixtures.ARCHIVES["java8.pack.gz"].read_bytes()  # by the JDK
SUMS = b"".join(
    f"{hashlib.sha1(data).hexdigest()} {name}\n".encode()
    for name, data in fixtures.files(JAR).items()
    if not name.endswith(".class")
)
FORGE = lzma.compress(gzip.decompress(ARCHIVE) + SUMS + len(SUMS).to_bytes(4, "little") + b"SIGN")
CLASSES = len(fixtures.classes("java8"))


@pytest.fixture
def follow(pack200):
    """Runs the `pack200` lines of one block of a recipe."""

    def run(title, block, status=0):
        lines = re.findall(r"^pack200 (.*)", BLOCKS[title][block], re.MULTILINE)
        return [pack200(line, status=status) for line in lines]

    return run


def plant(files):
    for name, data in files.items():
        os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
        with open(name, "wb") as file:
            file.write(data)


def test_every_recipe_is_followed_here():
    with open(__file__, encoding="utf-8") as file:
        text = file.read()
    blocks = [f'"{title}", {n}' for title in BLOCKS for n in range(len(BLOCKS[title]))]
    assert [block for block in blocks if block not in text] == []


def test_an_update_site(follow, here):
    bundle = api.pack(make_jar({"lib/inner.jar.pack.gz": ARCHIVE})).data
    published = {"plugins/a.jar": JAR, "plugins/a.jar.pack.gz": ARCHIVE, "site.xml": b"<site/>"}
    published |= {"plugins/b.jar.pack.gz": bundle, "features/f.jar": make_jar({"f.xml": b"<f/>"})}
    plant({f"site/{name}": data for name, data in published.items()})
    assert follow("An update site", 0)[0].err.endswith("; 1 up to date\n")
    inner = fixtures.files(here / "site/plugins/b.jar")["lib/inner.jar"]
    assert fixtures.listing(inner) == fixtures.expected_listing("java8.pack.gz")
    assert follow("An update site", 0)[0].err == "unpacked 0 files; 2 up to date\n"
    os.remove("site/plugins/b.jar.pack.gz")
    assert follow("An update site", 1)[0].err.endswith("; 1 up to date\n")
    assert api.diff("site/features/f.jar", "site/features/f.jar.pack.gz").same
    assert published["plugins/a.jar"] == (here / "site/plugins/a.jar").read_bytes()
    assert published["plugins/a.jar.pack.gz"] == (here / "site/plugins/a.jar.pack.gz").read_bytes()


def test_a_plug_in(follow, here):
    module = make_jar({"Info/info.xml": b"<module/>", "netbeans/m.jar.pack.gz": ARCHIVE})
    plant({"module.nbm": module, "modules/m.nbm": module, "modules/plain.jar": JAR})
    assert "netbeans/m.jar.pack.gz" in follow("A plug-in", 0)[0].out
    plain = fixtures.files(here / "plain.nbm")
    assert fixtures.listing(plain["netbeans/m.jar"]) == fixtures.expected_listing("java8.pack.gz")
    follow("A plug-in", 1)
    assert list(tree(here / "modules")) == ["m.nbm", "m.unpacked.nbm", "plain.jar"]
    assert fixtures.files(here / "modules/m.unpacked.nbm") == plain
    assert follow("A plug-in", 1)[0].err == "unpacked 0 files; 1 up to date\n"
    plant({"library.jar.pack.xz": FORGE})
    follow("A plug-in", 2)
    assert "checksums.sha1" in fixtures.files(here / "library.jar")


def test_a_fat_jar(follow, pack200):
    sample = fixtures.files(fixtures.SAMPLE)
    for name, notes in ("app.jar", b"new"), ("old.jar", b"old"):
        library = make_jar(sample | {"notes.txt": notes})
        plant({name: make_jar({"BOOT-INF/lib/a.jar": JAR, "BOOT-INF/lib/b.jar": library})})
    verified, trip = follow("A fat jar or a war", 0)
    assert f"verified {CLASSES + 4} classes" in verified.err
    assert trip.out.splitlines()[1].split()[-3] == str(CLASSES + 4)
    (compared,) = follow("A fat jar or a war", 1, status=1)
    assert compared.out == "BOOT-INF/lib/b.jar!/notes.txt: line 1\n  - old\n  + new\n"
    document = json.loads(pack200("verify --json gone.jar app.jar", status=1).out)
    assert (document["classes"], document["unreadable"][0]["source"]) == (CLASSES + 4, "gone.jar")


def test_a_signed_jar(follow, here):
    # This jar was repacked and then signed, so it stands for the result of the `jarsigner` line.
    shutil.copyfile(fixtures.JARS["signed-normalised"], "app.jar")
    signed = fixtures.files(here / "app.jar")
    assert "travel" not in follow("A signed jar", 0)[1].err
    follow("A signed jar", 1)
    assert fixtures.files(here / "received.jar") == signed
    stock = api.unpack("app.pack.gz", options=api.UnpackOptions(like_jdk=True)).data
    assert fixtures.files(stock) == signed
    assert api.verify("received.jar")[2:5] == ((), (), True)


@pytest.mark.skipif(os.name != "posix", reason="runs a shell script")
def test_a_script_that_calls_unpack200(here):
    program = f"#!{sys.executable}\nfrom pack200.__main__ import unpack200\nunpack200()\n"
    plant({"tools/unpack200": program.encode(), "jdk/bin/java": b"", "lib/a.jar.pack.gz": ARCHIVE})
    os.chmod("tools/unpack200", 0o755)
    environment = os.environ | {"PATH": f"{here}/tools:{os.defpath}", "JAVA_HOME": "jdk"}
    for title, block in ("A script that calls unpack200", 0), ("A script that calls unpack200", 1):
        subprocess.run(["sh", "-c", BLOCKS[title][block]], env=environment, check=True)
    (jar,) = tree(here / "lib").values()
    assert hashlib.sha256(jar).hexdigest() == fixtures.expected_digest("java8.pack.gz")
    assert os.path.samefile("jdk/bin/unpack200", "tools/unpack200")


def test_a_download_that_will_not_unpack(follow):
    plant({"library.jar.pack.xz": FORGE[: len(FORGE) * 3 // 4]})
    (ended,) = follow("A download that will not unpack", 0, status=1)
    assert "cp_Utf8_chars" in ended.out
    assert "cut short" in ended.err
