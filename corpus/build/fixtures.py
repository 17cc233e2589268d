"""Rebuild `fixtures/` and `sample.jar` from `sources/`, and record what the JDK makes of them."""

import argparse
import hashlib
import json
import random
import shutil
import tempfile
import zipfile
from pathlib import Path

from kit.fixtures import FOLDER, SAMPLE, files, listing, main_class
from kit.odd_classes import odd_classes
from kit.reference_tools import (
    JDK8,
    JDK11,
    JDK25,
    KOTLIN_JARS,
    SOURCES,
    class_path,
    commons_compress_pack,
    find,
    kotlinc,
)

MANIFEST = "META-INF/MANIFEST.MF"

# The folders of `sources/` that javac compiles, and how.
COMPILERS = {
    "java1": (JDK8, "-source", "1.3", "-target", "1.1", "-XDjsrlimit=0"),
    "java5": (JDK8, "-source", "1.5", "-target", "1.5", "-g"),
    "java6": (JDK8, "-source", "1.6", "-target", "1.6", "-g"),
    "java7": (JDK8, "-g:none"),
    "java8": (JDK8, "-g", "-parameters"),
    "java11": (JDK11,),
    "java25": (JDK25, "-g"),
    "jcov": (JDK8, "-Xjcov"),
}
# What `mixed.jar` joins: all that JDK 11 packs as classes, and the resources.
MIXED = ("java8", "resources", "java1", "java5", "java6", "java7", "java11", "jcov", "odd")

# Besides JDK 11's default archive of each jar. A name starts with its jar's.
ARCHIVES = {
    "java1-jdk8.pack": (JDK8.pack,),
    "java6-commons.pack.gz": (commons_compress_pack,),
    "java6-jdk8.pack": (JDK8.pack,),
    "java7-jdk8.pack": (JDK8.pack,),
    "java8-jdk8.pack": (JDK8.pack,),
    "java11-E0.pack": (JDK11.pack, "-E0"),
    "java11-E0.pack.gz": (JDK11.pack, "-E0"),
    "java11-segments.pack": (JDK11.pack, "-S1"),
    "mixed-jdk8.pack.gz": (JDK8.pack,),
    "mixed-segments.pack.gz": (JDK11.pack, "-S3000"),
    "mixed-E1.pack.gz": (JDK11.pack, "-E1"),
    "mixed-E9.pack.gz": (JDK11.pack, "-E9"),
    "mixed-G.pack.gz": (JDK11.pack, "-G"),
    "mixed-O.pack.gz": (JDK11.pack, "-O", "-mlatest", "-Hfalse"),
    **{f"mixed-stress{seed}.pack.gz": (JDK11.pack_at_random, seed) for seed in range(1, 5)},
}


def compiled(compile_into):
    """The files that a compiler writes into the folder it is given."""
    with tempfile.TemporaryDirectory() as folder:
        compile_into(folder)
        paths = sorted(Path(folder).rglob("*.*"))
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def javac(name, jdk, *flags):
    sources = sorted((SOURCES / name).rglob("*.java"))
    return compiled(lambda folder: jdk.run("javac", *flags, "-d", folder, *sources))


def resources():
    return {
        "data/": b"",
        "data/empty": b"",
        "data/tiny.txt": b"a",
        "data/stored.bin": random.Random(0).randbytes(300),
        "data/caf\u00e9 \u20ac.properties": "price=3 \u20ac\n".encode() * 40,
        "data/NotAClass.class": b"This entry only has the name of a class.\n",
    }


def contents():
    """The entries of each unsigned jar, but for its manifest."""
    jars = {name: javac(name, *compiler) for name, compiler in COMPILERS.items()}
    jars["java7"] = {
        name: data[:7] + bytes([51]) + data[8:] for name, data in jars["java7"].items()
    }
    for name, data in javac("java25-versioned", JDK25).items():
        jars["java25"][f"META-INF/versions/25/{name}"] = data
    jars["kotlin"] = compiled(lambda folder: kotlinc(SOURCES / "kotlin", "-d", folder))
    jars["odd"] = odd_classes()
    jars["resources"] = resources()
    jars["mixed"] = {name: data for part in MIXED for name, data in jars[part].items()}
    return jars


def write_jar(path, entries):
    """Times vary from entry to entry, and are the same on every run."""
    manifest = "Manifest-Version: 1.0\r\n"
    if main := main_class(entries):
        manifest += f"Main-Class: {main}\r\n"
    if any(name.startswith("META-INF/versions/") for name in entries):
        manifest += "Multi-Release: true\r\n"
    with zipfile.ZipFile(path, "w") as jar:
        for n, (name, data) in enumerate({MANIFEST: manifest + "\r\n", **entries}.items()):
            info = zipfile.ZipInfo(name, (2020 - n % 3, 1 + n % 12, 15, 12, 30, 2 * (n % 30)))
            stored = name.endswith(("/", ".bin"))
            jar.writestr(info, data, zipfile.ZIP_STORED if stored else zipfile.ZIP_DEFLATED)


def write_signed_jars():
    """Once as javac wrote the classes, and once after `--repack`."""
    signed, normalised = FOLDER / "signed.jar", FOLDER / "signed-normalised.jar"
    shutil.copyfile(FOLDER / "java5.jar", signed)
    JDK11.run("pack200", "--repack", normalised, signed)
    JDK11.sign(signed, normalised)


def write_archives():
    for jar in FOLDER.glob("*.jar"):
        JDK11.pack(jar, jar.with_suffix(".pack.gz"))
    for name, (pack, *flags) in ARCHIVES.items():
        pack(FOLDER / f"{name.partition('-')[0]}.jar", FOLDER / name, *flags)


def record(scratch):
    """What both stock unpackers make of each archive, and what each jar prints."""
    archives, listings, outputs = {}, {}, {}
    for archive in sorted(FOLDER.glob("*.pack*")):
        (jar,) = {jdk.unpack(archive, scratch / "out.jar").read_bytes() for jdk in (JDK8, JDK11)}
        archives[archive.name] = digest = hashlib.sha256(jar).hexdigest()
        listings[digest] = listing(jar)
    for jar in sorted(FOLDER.glob("*.jar")):
        if main := main_class(files(jar)):
            path = class_path([jar, find(KOTLIN_JARS) / "kotlin-stdlib.jar"])
            outputs[jar.stem] = JDK25.run("java", "-cp", path, main).stdout
    expected = {"archives": archives, "listings": listings, "outputs": outputs}
    (FOLDER / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    jars = contents()
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    for name, entries in jars.items():
        write_jar(FOLDER / f"{name}.jar", entries)
    write_jar(SAMPLE, javac("sample", JDK8))
    write_signed_jars()
    write_archives()
    with tempfile.TemporaryDirectory() as scratch:
        record(Path(scratch))


if __name__ == "__main__":
    main()
