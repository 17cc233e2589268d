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
from contextlib import chdir
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

from kit.jdk_archives import DEFAULT
from kit.reference_tools import (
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


@cache
def our_archive(name):
    run(PACK200, "pack", benchmark_jar(name), f"{name}.pack.gz")
    return Path(f"{name}.pack.gz")


def unpacking(*names, command=(PACK200, "unpack"), deflate=False):
    hint = ["--deflate-hint=true"] if deflate else []
    for name in names:
        archives = {"JDK's": DEFAULT.archive(benchmark_jar(name)), "our": our_archive(name)}
        for maker, archive in archives.items():
            files = *hint, archive, OUT / "out.jar"
            title = f"{name}{' deflated' if deflate else ''}, {maker} archive"
            yield Case(title, (*command, *files), (JDK11.tool("unpack200"), *files))


def packing(*names):
    for name in names:
        jar, archive = benchmark_jar(name), OUT / "out.pack.gz"
        yield Case(name, (PACK200, "pack", jar, archive), (JDK11.tool("pack200"), archive, jar))


def verifying(*names):
    """The yardstick here is `ClassFile.verify` of JDK 25, compiled beforehand."""
    JDK25.run("javac", "-d", "classes", TOOLS / "VerifyAll.java")
    for name in names:
        jar = benchmark_jar(name)
        theirs = (JDK25.tool("java"), "-cp", "classes", "VerifyAll", jar)
        yield Case(name, (PACK200, "verify", jar), theirs)


def starting():
    """The yardstick here is Python with click."""
    bare = (sys.executable, "-c", "import click")
    return [case._replace(theirs=bare) for case in unpacking("commons-cli")]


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


def later_by(milliseconds):
    def judge(ours, theirs):
        gap = 1000 * (ours.seconds - theirs.seconds)
        return f"{gap:+.0f} ms", f"+{milliseconds} ms", gap <= milliseconds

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
        lambda: [*unpacking("scala-library", "groovy"), *unpacking("rt", deflate=True)],
        faster(2),
    ),
    "unpack-medium": (lambda: unpacking("ant", "guava", "jdk.compiler"), faster(1.5)),
    "unpack-stored": (lambda: unpacking("tools", "rt"), faster(1)),
    "unpack-small": (lambda: unpacking("commons-cli"), untargeted),
    "start-up": (starting, later_by(15)),
    "unpack-folder": (folder, faster(1.3)),
    "unpack200": (lambda: unpacking("scala-library", "groovy", command=(UNPACK200,)), faster(1.2)),
    "pack": (lambda: packing("commons-cli", "ant", "guava", "groovy", "rt"), faster(5)),
    "pack-modern": (
        lambda: packing("kotlinx-coroutines", "scala-library", "jdk.compiler"),
        faster(1.5),
    ),
    "verify": (lambda: verifying("guava"), faster(4)),
    "pack-memory": (lambda: packing("rt"), memory_within(1 / 3)),
    "unpack-memory": (lambda: unpacking("rt"), memory_within(2)),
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
