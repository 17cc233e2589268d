"""Time every command, and the API, on jars that nothing was tuned to and on odd shapes.

Each figure is the median wall time of the whole process, in seconds.
"""

import argparse
import random
import struct
import sys
import tempfile
import zipfile
from contextlib import chdir
from pathlib import Path
from statistics import median

from bench.deep import made
from bench.speed import OUT, PACK200, TINY, jar_of, measure, print_cells
from kit.reference_tools import JDK11, benchmark_jar, run

UNTUNED = ("java.desktop", "kotlin-reflect.jar", "jackson-databind", "charsets")
ARCHIVE = "in.pack.gz"
API = "import sys, pack200; sum(len(entry.data) for entry in pack200.entries(sys.argv[1]))"


def write(name, entries):
    with zipfile.ZipFile(name, "w") as jar:
        for entry, data in entries:
            jar.writestr(zipfile.ZipInfo(entry, (2020, 1, 1, 0, 0, 0)), data, zipfile.ZIP_DEFLATED)
    return Path(name)


def huge_class(methods=20_000):
    """Each method adds up 100 seeded numbers."""
    chance = random.Random(1)
    texts = [b"Huge", b"java/lang/Object", b"Code", b"()I", *(b"m%d" % n for n in range(methods))]
    pool = b"".join(struct.pack(">BH", 1, len(text)) + text for text in texts)
    parts = [struct.pack(">IHHH", 0xCAFEBABE, 0, 49, len(texts) + 3), pool, b"\7\0\1\7\0\2"]
    parts.append(struct.pack(">6H", 0x21, len(texts) + 1, len(texts) + 2, 0, 0, methods))
    for n in range(methods):
        code = b"\3" + b"".join(b"\x10%c\x60" % chance.randrange(99) for _ in range(100)) + b"\xac"
        head = struct.pack(">5HIHHI", 9, n + 5, 4, 1, 3, len(code) + 12, 2, 0, len(code))
        parts.append(head + code + bytes(4))
    return b"".join(parts) + bytes(2)


def inputs():
    """A title, a jar, and how to pack it."""
    for name in UNTUNED:
        yield name.removesuffix(".jar"), jar_of(name), ()
    yield "Maven's lib/ as a fat jar", made("maven-lib.jar"), ()
    yield TINY, jar_of(TINY), ()
    yield "one class of 7 MB", write("huge.jar", [("Huge.class", huge_class())]), ()
    chance = random.Random(1)
    bulky = ((f"{n}.bin", chance.randbytes(50_000).hex().encode()) for n in range(300))
    yield "30 MB of resources", write("resources.jar", bulky), ()
    yield "guava in 400 segments", benchmark_jar("guava"), ("-S20000",)


def commands(jar, flags):
    return {
        "JDK pack": (JDK11.tool("pack200"), *flags, OUT / "out.pack.gz", jar),
        "pack": (PACK200, "pack", *flags, jar, OUT / "out.pack.gz"),
        "JDK unpack": (JDK11.tool("unpack200"), ARCHIVE, OUT / "out.jar"),
        "unpack": (PACK200, "unpack", ARCHIVE, OUT / "out.jar"),
        "salvage": (PACK200, "unpack", "--salvage", ARCHIVE, OUT / "out.jar"),
        "extract": (PACK200, "extract", ARCHIVE, "-d", OUT),
        "deep": (PACK200, "pack", "--deep", jar, OUT / "out.pack.xz"),
        "API entries": (sys.executable, "-c", API, ARCHIVE),
        "list": (PACK200, "list", ARCHIVE),
        "inspect": (PACK200, "inspect", ARCHIVE),
        "verify": (PACK200, "verify", jar),
        "diff": (PACK200, "diff", jar, ARCHIVE),
        "repack": (PACK200, "repack", *flags, jar, OUT / "out.jar"),
        "roundtrip": (PACK200, "roundtrip", jar),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="of each command (default: 3)")
    parser.add_argument("--only", default="", metavar="TEXT", help="the inputs whose title has it")
    arguments = parser.parse_args()
    runs = range(arguments.runs)
    names = list(commands("", ()))
    print_cells("Input", *names)
    print("|---|" + "--:|" * len(names))
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for title, jar, flags in inputs():
            if arguments.only not in title:
                continue
            run(PACK200, "pack", *flags, jar, ARCHIVE)
            lines = commands(jar, flags).values()
            seconds = [median(measure(line).seconds for _ in runs) for line in lines]
            print_cells(title, *(f"{each:.2f}" for each in seconds))


if __name__ == "__main__":
    main()
