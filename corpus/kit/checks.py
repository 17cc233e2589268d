"""Holds the codec to the reference tools. Each check returns a note, or raises `CheckFailed`.

`check/conformance.py` runs these over the whole corpus, and `tests/reference/` over a sample. The
last argument of each is an empty folder to work in.
"""

import shutil
import zipfile
from collections import Counter
from itertools import zip_longest

import pack200
from kit.reference_tools import (
    BENCHMARK_JARS,
    JDK8,
    JDK11,
    JDK25,
    KOTLIN_JARS,
    SOURCES,
    TOOLS,
    benchmark_jar,
    class_path,
    find,
    kotlinc,
)

LIKE_JDK = pack200.UnpackOptions(like_jdk=True)
STOCK = pack200.UnpackOptions(exact=False)  # the recipe would hide any fault in a rebuilt class
LARGEST_JAR = 1.02  # times unpack200's


class CheckFailed(Exception):
    """Our result is not the reference's."""


class ReferenceIsWrong(Exception):
    """Our result is not the reference's, because ours is right."""


def require(holds, fault):
    if not holds:
        raise CheckFailed(fault)


def unpacks_like_the_jdk(jar, archive, scratch):
    """The archive of this jar gives the entries that unpack200 gives and, on request, its JAR."""
    theirs, ours = JDK11.unpack(archive, scratch / "theirs.jar"), scratch / "ours.jar"
    result = pack200.unpack(archive, ours)
    pairs = zip_longest(_entries(theirs), _entries(ours))
    if differing := [(expected or found)[0] for expected, found in pairs if expected != found]:
        # unpack200 overflows in some codings (spec-notes/codings.md). Then the original decides.
        wrong = _changed_entries(jar, theirs) - _changed_entries(jar, ours)
        require(wrong.issuperset(differing), f"the entry {differing[0]} differs from unpack200's")
        raise ReferenceIsWrong(f"unpack200 corrupts {', '.join(differing)}; ours is the original")
    ratio = result.output_size / theirs.stat().st_size
    require(ratio <= LARGEST_JAR, f"our JAR is {ratio:.3f} times the size of unpack200's")
    _require_same_jar(archive, theirs)
    return f"{result.entries:,} entries, JAR size {ratio:.3f}"


def survives_every_unpacker(jar, scratch, effort=5):
    """Our archive gives the very jar through ours, and the same files through both stock ones."""
    archive = scratch / "ours.pack.gz"
    options = pack200.PackOptions(effort=effort)
    result = pack200.pack(jar, archive, options)
    require(pack200.unpack(archive).data == jar.read_bytes(), "the jar came back with other bytes")
    if result.version is None:  # only wrapped, it says nothing of the codec
        result = pack200.pack(jar, archive, options._replace(exact=False))
    _require_same_meaning(jar, pack200.unpack(archive, options=STOCK).data)
    for jdk in (JDK8, JDK11):
        _require_same_jar(archive, jdk.unpack(archive, scratch / "theirs.jar"))
    # Only we restore these.
    _require_same_meaning(jar, scratch / "theirs.jar", ["time", "mode", "comment", "launcher"])
    return f"{result.classes:,} classes packed, {len(result.passed):,} passed"


def hotspot_accepts(jar, scratch):
    """HotSpot gives each rebuilt class the verdict that it gives the original."""
    JDK8.run("javac", "-d", scratch, TOOLS / "LinkAll.java")
    after = _verdicts(jar, rebuild(jar, scratch), scratch)
    counts = Counter(line.split()[0] for line in after)
    if set(counts) - {"accepted"}:  # some classes need a library that is not here
        changed = set(after) ^ set(_verdicts(jar, jar, scratch))
        require(not changed, f"{len(changed)} verdicts differ: {sorted(changed)[:4]}")
    tallies = [f"{count:,} {verdict}" for verdict, count in counts.most_common()]
    return ", ".join(tallies) or "no classes"


def ant_runs_a_build(scratch):
    launcher = find("groovy/libexec/groovy/lib/ant-launcher-1.10.15.jar")
    path = class_path(rebuild(jar, scratch) for jar in (benchmark_jar("ant"), launcher))
    ant = ["-cp", path, "org.apache.tools.ant.Main", "-f", TOOLS / "build.xml", f"-Dout={scratch}"]
    log = JDK11.run("java", *ant).stdout
    require("total: 16" in log and "BUILD SUCCESSFUL" in log, log)
    return "compiled, jarred and ran the sample"


def javac_compiles(scratch):
    """The rebuilt compiler writes the very bytes that the original does."""
    patch = f"-J--patch-module=jdk.compiler={rebuild(benchmark_jar('jdk.compiler'), scratch)}"
    sources = sorted((SOURCES / "java25").rglob("*.java"))
    JDK25.run("javac", "-d", scratch / "expected", *sources)
    log = JDK25.run("javac", patch, "-J-verbose:class", "-d", scratch / "found", *sources).stdout
    require(_loaded_from("com.sun.tools.javac.comp.Attr", scratch, log), "javac was not replaced")
    return _same_folders(scratch / "expected", scratch / "found")


def kotlinc_compiles(scratch):
    library = shutil.copytree(find(KOTLIN_JARS), scratch / "lib")
    for name in ("kotlin-compiler.jar", "kotlin-stdlib.jar", "kotlin-reflect.jar"):
        rebuild(find(KOTLIN_JARS) / name, library)
    kotlinc(SOURCES / "kotlin", "-d", scratch / "expected")
    kotlinc(SOURCES / "kotlin", "-d", scratch / "found", library=library)
    return _same_folders(scratch / "expected", scratch / "found")


def signature_survives(jar, normalise, scratch):
    """Sign a copy, after `normalise(jar, copy)`; pack it; and verify what each unpacker gives."""
    signed, archive = scratch / "signed.jar", scratch / "signed.pack.gz"
    normalise(jar, signed)
    JDK11.sign(signed)
    result = pack200.pack(signed, archive)
    require(result.version, "the jar was only wrapped")
    pack200.unpack(archive, scratch / "ours.jar", STOCK)
    stock = [jdk.unpack(archive, scratch / f"{jdk.version}.jar") for jdk in (JDK8, JDK11)]
    for rebuilt in (scratch / "ours.jar", *stock):
        log = JDK25.run("jarsigner", "-verify", rebuilt).stdout
        require("jar verified" in log and "unsigned entries" not in log, f"{rebuilt.name}: {log}")
    return f"{result.classes:,} classes packed, {len(result.passed):,} passed"


# What may be done to a jar before it is signed.
NORMALISERS = {
    "as-built": shutil.copyfile,
    "jdk-repack": lambda jar, copy: JDK11.run("pack200", "--repack", copy, jar),
    "our-repack": lambda jar, copy: pack200.repack(jar, copy),
}


def rebuild(jar, folder):
    """Put into the folder, under the same name, the jar that a stock unpacker would make."""
    archive = pack200.pack(jar, options=pack200.PackOptions(exact=False)).data
    pack200.unpack(archive, folder / jar.name)
    return folder / jar.name


def _entries(path):
    with zipfile.ZipFile(path) as jar:
        for info in jar.infolist():
            yield info.filename, info.date_time, info.compress_type, jar.read(info)


def _changed_entries(old, new):
    return {each.entry for each in pack200.diff(old, new).differences if each.kind == "class"}


def _require_same_jar(archive, theirs):
    ours = pack200.unpack(archive, options=LIKE_JDK).data
    require(ours == theirs.read_bytes(), "in the JDK's style, our JAR is not unpack200's")


def _require_same_meaning(old, new, ignore=()):
    found = pack200.diff(old, new, ignore=ignore).differences
    lines = [line for each in found[:3] for line in (each.heading, *each.lines)]
    require(not found, "\n".join([f"{len(found)} differences", *lines]))


def _same_folders(expected, found):
    def files(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.class")}

    require(files(found) and files(found) == files(expected), "the compiler's output differs")
    return f"{len(files(found))} classes, the same as the original compiler's"


def _loaded_from(name, folder, log):
    return any(f" {name} " in line and folder.name in line for line in log.splitlines())


def _verdicts(original, jar, scratch):
    """The JDK's own classes replace those of the JDK they come from; others run on JDK 25."""
    home = find(BENCHMARK_JARS[original.stem]) if original.stem in BENCHMARK_JARS else original
    jdk, flags = JDK25, ["-cp", class_path([scratch, jar, home.parent / "*"])]
    if original.stem in ("rt", "tools"):
        jdk, flags = JDK8, [f"-Xbootclasspath/p:{jar}", "-cp", scratch]
    elif (find("modules25") / original.name).exists():
        patch = f"--patch-module={original.stem}={jar}"
        flags = [patch, f"--add-modules={original.stem}", "-cp", scratch]
    log = jdk.run("java", "-Xshare:off", "-Xverify:all", *flags, "LinkAll", jar).stdout
    return log.splitlines()
