"""The JDK's documented command lines, given to the JDK's tools and to ours."""

import re
import shlex
import shutil
import zipfile

import pytest

from kit import fixtures
from support.commands import make_jar, spawn, tree
from support.packing import HARD_CLASSES, inner_rows, made

pytestmark = pytest.mark.reference

PROPERTIES = """\
# as the Pack200 API names them
pack.effort = 7
pack.keep.file.order = false
pack.modification.time = latest
pack.deflate.hint = false
pack.pass.file.0 = tiger/Main.class
pack.code.attribute.LineNumberTable = strip
"""
ATTRIBUTES = (b"LineNumberTable", b"LocalVariableTable", b"SourceFile")
SMALL = fixtures.JARS["java5"]


@pytest.fixture
def both(tmp_path):
    """Run a line with a JDK and with our tools, check the statuses, and give the two folders."""

    def run(jdk, line):
        program, *arguments = shlex.split(line)
        theirs, ours = tmp_path / "theirs", tmp_path / "ours"
        for folder in (theirs, ours):
            folder.mkdir()
            shutil.copyfile(SMALL, folder / "in.jar")
            shutil.copyfile(fixtures.ARCHIVES["mixed.pack.gz"], folder / "in.pack.gz")
            shutil.copyfile(fixtures.ARCHIVES["java11-E0.pack.gz"], folder / "plain.pack.gz")
            (folder / "cut.pack").write_bytes(
                fixtures.ARCHIVES["java8-jdk8.pack"].read_bytes()[:99]
            )
            (folder / "my.properties").write_text(PROPERTIES)
        status = jdk.run(program, *arguments, cwd=theirs, check=False).returncode
        assert spawn(program, *arguments, cwd=ours).returncode == status
        return theirs, ours

    return run


def effects(jar):
    """What the options decide about each entry. The order of a class's constants is ours."""
    original = fixtures.files(SMALL)
    with zipfile.ZipFile(jar) as opened:
        return {
            entry.filename: (
                entry.date_time,
                entry.compress_type,
                opened.read(entry) == original[entry.filename],
                [name in opened.read(entry) for name in ATTRIBUTES],
            )
            for entry in opened.infolist()
        }


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "-Htrue",
        "-H false",
        "--deflate-hint=keep",
        "-Hnonsense",
        "-r",
        "--remove-pack-file -vq -J-Xmx1g --",
    ],
)
@pytest.mark.parametrize("archive", ["in.pack.gz", "plain.pack.gz"])
def test_unpack200_leaves_the_same_files(stock, both, flags, archive):
    theirs, ours = both(stock, f"unpack200 {flags} {archive} out.jar")
    assert "out.jar" in tree(theirs)
    assert tree(ours) == tree(theirs)


@pytest.mark.parametrize(
    "line",
    [
        "out.pack.gz in.jar",
        "--no-gzip out.pack in.jar",
        "-gG out.pack in.jar",
        "--gzip --modification-time=latest --deflate-hint=true --strip-debug out.pack.gz in.jar",
        "-O -E9 -S 2000 -Hfalse out.pack.gz in.jar",
        "--effort=0 out.pack.gz in.jar",
        "-Ptiger/Main.class --pass-file=tiger/package-info.class -Uerror out.pack.gz in.jar",
        "-P tiger/ out.pack.gz in.jar",
        "--class-attribute=SourceFile=strip -DLocalVariableTable=strip out.pack.gz in.jar",
        "-f my.properties -v -l log -J-Xmx256m out.pack.gz in.jar",
    ],
)
def test_pack200_has_the_same_effects(jdk11, both, line):
    archive = line.split()[-2]
    theirs, ours = (
        jdk11.unpack(folder / archive, folder / "out.jar")
        for folder in both(jdk11, f"pack200 {line}")
    )
    assert effects(ours) == effects(theirs)


@pytest.mark.parametrize(
    ("line", "jar"),
    [
        ("--repack in.jar", "in.jar"),
        ("-r -G out.jar in.jar", "out.jar"),
    ],
)
def test_repack_has_the_same_effects(jdk11, both, line, jar):
    theirs, ours = both(jdk11, f"pack200 {line}")
    assert effects(ours / jar) == effects(theirs / jar)
    assert (ours / jar).read_bytes().endswith(b"PACK200")


@pytest.mark.parametrize(
    "line",
    [
        "unpack200 --help",
        "unpack200 -V",
        "unpack200 in.pack.gz",
        "unpack200 --deflate-hint true in.pack.gz out.jar",
        "unpack200 none.pack out.jar",
        "unpack200 in.pack.gz none/out.jar",
        "unpack200 cut.pack out.jar",
        "unpack200 my.properties out.jar",
        "pack200 -?",
        "pack200 -V",
        "pack200 out.pack in.jar",
        "pack200 -g out.pack.gz in.jar",
        "pack200 out.pack.gz my.properties",
        "pack200 -r out.pack.gz in.jar",
        "pack200 --eff=3 out.pack.gz in.jar",
        "pack200 -Umaybe out.pack.gz in.jar",
        "pack200 -f none out.pack.gz in.jar",
        "pack200 out.pack.gz none.jar",
    ],
)
def test_exit_statuses_agree(jdk11, both, line):
    _, ours = both(jdk11, line)
    assert not list(ours.glob("out*"))


def test_repack_sign_pack_unpack_verify(stock, jdk11, tmp_path):
    def ours(*arguments):
        return spawn("pack200", *arguments, cwd=tmp_path, check=True).stderr.decode()

    store = ["-keystore", "keys", "-storepass", "example"]
    key = ["-genkeypair", "-keyalg", "EC", "-alias", "me", "-dname", "CN=Example"]
    jdk11.run("keytool", *key, *store, cwd=tmp_path)
    ours("repack", SMALL, "app.jar")
    jdk11.run("jarsigner", *store, "app.jar", "me", cwd=tmp_path)
    assert "travel" not in ours("pack", "app.jar")
    jar = stock.unpack(tmp_path / "app.pack.gz", tmp_path / "out.jar")
    assert "jar verified" in jdk11.run("jarsigner", "-verify", jar).stdout


def travelling(*arguments):
    """How many classes our `pack200` says that it sent as files."""
    said = spawn("pack200", *arguments, check=True).stderr.decode()
    return int(re.search(r"(\d+) classes travel", said)[1])


def awkward_classes():
    """Each meets a choice that the JDK's packer makes otherwise than ours."""
    kinds = ["NaNs keep their bits", "source files", "inner names", "any class version"]
    classes = [data for kind in kinds for data in HARD_CLASSES[kind]]
    classes += [made(inner_rows(("A$B", "A", "B", flags)), "A$B") for flags in (8, 9)]
    classes += [made(inner_rows(), "Empty")]
    files = {f"{place}.class": data for place, data in enumerate(classes)}
    for name in ("java5", "java8", "java11", "java25", "kotlin"):
        files |= fixtures.classes(name)
    return files


@pytest.mark.parametrize("flags", [[], ["-G"], ["-S3000"]], ids=str)
def test_either_tool_may_pack_what_the_jdk_form_repacked(stock, jdk11, tmp_path, flags):
    jar = tmp_path / "app.jar"
    jar.write_bytes(make_jar(awkward_classes()))
    left_alone = travelling("--repack", *flags, jar)
    jdk11.sign(jar)
    rebuilt = stock.unpack(stock.pack(jar, tmp_path / "theirs.pack", *flags), tmp_path / "out.jar")
    assert fixtures.files(rebuilt) == fixtures.files(jar)
    assert travelling("-g", *flags, tmp_path / "ours.pack", jar) <= left_alone
    assert fixtures.files(stock.unpack(tmp_path / "ours.pack", rebuilt)) == fixtures.files(jar)
