"""Time the installed commands beside JDK 11's tools: wall time, peak memory and size.

Each figure is the median of whole-process runs, ours and theirs taking turns. Run it with the
Python of the environment that pack200 is installed in, on a quiet machine.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from contextlib import chdir
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

from kit.jdk_archives import DEFAULT
from kit.reference_tools import (
    BENCHMARK_JARS,
    JDK11,
    JDK25,
    TIMEOUT,
    TOOLS,
    ToolFailed,
    benchmark_jar,
    module_jars,
    package_jars,
    run,
)

COMMANDS = Path(sys.executable).parent
PACK200, UNPACK200 = COMMANDS / "pack200", COMMANDS / "unpack200"
FOLDER_SIZE = 200
TINY = "60,000 tiny entries"
LONG_RUN = 10  # seconds; a pair of commands that takes longer runs at most three times
OUT = Path("out")  # in the scratch folder; emptied before each run


class Figures(NamedTuple):
    seconds: float
    memory: float
    size: float


class Case(NamedTuple):
    """Two commands that do the same work."""

    name: str
    ours: tuple
    theirs: tuple


def jar_of(name):
    """A benchmark jar, the jar of tiny entries, or any other of the reference packages."""
    if name in BENCHMARK_JARS:
        return benchmark_jar(name)
    if name == TINY:
        with zipfile.ZipFile("tiny.jar", "w") as jar:
            for n in range(60_000):
                entry = zipfile.ZipInfo(f"d{n % 99}/{n}.txt", (2020, 1, 1, 0, 0, 0))
                jar.writestr(entry, b"value=%d\n" % n, zipfile.ZIP_DEFLATED)
        return Path("tiny.jar").resolve()
    return next(jar for jar in [*module_jars(), *package_jars()] if jar.name.startswith(name))


@cache
def our_archive(name):
    run(PACK200, "pack", jar_of(name), f"{name}.pack.gz")
    return Path(f"{name}.pack.gz")


def unpacking(*names, command=(PACK200, "unpack"), deflate=False, exact=False):
    """The JDK's archive of each or, if `exact`, ours."""
    hint = ["--deflate-hint=true"] if deflate else []
    for name in names:
        archive = our_archive(name) if exact else DEFAULT.archive(jar_of(name))
        files = *hint, archive, OUT / "out.jar"
        title = f"{name}{' deflated' if deflate else ''}"
        yield Case(title, (*command, *files), (JDK11.tool("unpack200"), *files))


def packing(*names, flags=()):
    for name in names:
        jar, archive = jar_of(name), OUT / "out.pack.gz"
        ours = PACK200, "pack", *flags, jar, archive
        yield Case(name, ours, (JDK11.tool("pack200"), *flags, archive, jar))


def verifying(*names):
    """The yardstick here is `ClassFile.verify` of JDK 25, compiled beforehand."""
    JDK25.run("javac", "-d", "classes", TOOLS / "VerifyAll.java")
    for name in names:
        jar = benchmark_jar(name)
        theirs = (JDK25.tool("java"), "-cp", "classes", "VerifyAll", jar)
        yield Case(name, (PACK200, "verify", jar), theirs)


def folder():
    """The JDK's archives of jars of all kinds, spread evenly over the sizes below 10 MB."""
    by_name = {jar.stem: jar for jar in [*package_jars(), *module_jars()]}
    jars = sorted((size, jar) for jar in by_name.values() if (size := jar.stat().st_size) < 10**7)
    Path("folder").mkdir()
    for n in range(FOLDER_SIZE):
        _, jar = jars[n * len(jars) // FOLDER_SIZE]
        shutil.copyfile(DEFAULT.archive(jar), f"folder/{n}.pack.gz")
    each = f'ls folder | xargs -P{os.cpu_count()} -I@ "$0" folder/@ {OUT}/@.jar'
    theirs = ("sh", "-c", each, JDK11.tool("unpack200"))
    yield Case(f"{FOLDER_SIZE} archives", (PACK200, "unpack", "folder", OUT), theirs)


def faster(times):
    def judge(ours, theirs):
        ratio = theirs.seconds / ours.seconds
        return f"{ratio:.2f}x", f"{times}x", ratio >= times

    return judge


def memory_within(share):
    def judge(ours, theirs):
        ratio = ours.memory / theirs.memory
        return f"{ratio:.2f} of it", f"{share:.2f}", ratio <= share

    return judge


def untargeted(ours, theirs):
    return f"{theirs.seconds / ours.seconds:.2f}x", "none", True


# Each row's cases, which are made only if it is run, and its target.
ROWS = {
    "unpack-large": (
        lambda: unpacking("guava", "jdk.compiler", "scala-library", "groovy", "java.desktop"),
        faster(2),
    ),
    "unpack-medium": (
        lambda: unpacking("kotlinx-coroutines", "jackson-databind", "ant"),
        faster(1.75),
    ),
    "unpack-small": (lambda: unpacking("xstream", "guice"), faster(1.1)),
    "unpack-tiny": (lambda: unpacking("commons-cli"), untargeted),
    "unpack-stored": (lambda: unpacking("tools", "rt"), faster(1.3)),
    "unpack-entries": (lambda: unpacking(TINY), faster(1)),
    "unpack-folder": (folder, faster(1.3)),
    "unpack200": (lambda: unpacking("scala-library", "groovy", command=(UNPACK200,)), faster(1.2)),
    "exact-large": (lambda: unpacking("scala-library", "groovy", exact=True), faster(1.4)),
    "exact-medium": (
        lambda: unpacking("jackson-databind", "ant", "guava", "jdk.compiler", exact=True),
        faster(1.1),
    ),
    "exact-stored": (lambda: unpacking("tools", "rt", exact=True), faster(1)),
    "pack": (lambda: packing("commons-cli", "ant", "guava", "groovy", "rt"), faster(7)),
    "pack-modern": (
        lambda: packing("kotlinx-coroutines", "scala-library", "jdk.compiler"),
        faster(2),
    ),
    "pack-segments": (lambda: packing("guava", flags=["-S20000"]), faster(5)),
    "verify": (lambda: verifying("guava"), faster(4)),
    "pack-memory": (lambda: packing("rt"), memory_within(1 / 3)),
    "unpack-memory": (lambda: unpacking("rt"), memory_within(1.3)),
}


def measure(command):
    """One run."""
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    alarm = threading.Timer(TIMEOUT, child.kill)
    alarm.start()
    try:
        _, status, usage = os.wait4(child.pid, 0)
    finally:
        alarm.cancel()
    seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise ToolFailed(f"{' '.join(map(str, command))}: exit status {child.returncode}")
    memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Figures(seconds, memory, sum(path.stat().st_size for path in OUT.iterdir()))


@cache
def race(ours, theirs, runs):
    """The medians of each command."""
    pairs = []
    while len(pairs) < runs:
        pairs.append((measure(ours), measure(theirs)))
        if sum(figures.seconds for figures in pairs[0]) > LONG_RUN:
            runs = min(runs, 3)
    return [Figures(*map(median, zip(*side, strict=True))) for side in zip(*pairs, strict=True)]


def print_cells(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_table(rows, only, runs):
    figures = [f"{side}, {unit}" for unit in ("s", "MB", "bytes") for side in ("Ours", "Theirs")]
    print_cells("Row", "Case", *figures, "Result", "Target")
    print("|---|---|" + "--:|" * 8)
    for row in rows:
        cases, judge = ROWS[row]
        for case in cases():
            if only not in case.name:
                continue
            ours, theirs = both = race(case.ours, case.theirs, runs)
            result, target, met = judge(ours, theirs)
            cells = [row, case.name, *(f"{each.seconds:.3f}" for each in both)]
            cells += [f"{each.memory / 1e6:.0f}" for each in both]
            cells += [f"{each.size:,.0f}" for each in both]
            print_cells(*cells, result, target if met else f"{target}, missed")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"default: {' '.join(ROWS)}")
    parser.add_argument("--only", default="", metavar="TEXT", help="the cases whose name holds it")
    parser.add_argument("--runs", type=int, default=9, help="of each command (default: 9)")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"no row is called {min(unknown)}")
    print(run(PACK200, "--version").stdout.strip())
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        print_table(arguments.rows or ROWS, arguments.only, arguments.runs)
        floor = measure(("true",)).memory
    print(
        f"\nA child inherits this script's peak memory, so none shows under {floor / 1e6:.0f} MB."
    )


if __name__ == "__main__":
    main()
