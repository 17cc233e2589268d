"""Time the interpreter beside `java -Xint`, and differential execution beside the JDK's packer.

Each time is the least CPU time of several runs. Run it with the Python of the environment that
pack200 is installed in, on a quiet machine.
"""

import argparse
import os
import tempfile
from functools import partial
from pathlib import Path

import pack200
from kit.reference_tools import BENCHMARK_JARS, JDK11, JDK25, SOURCES, benchmark_jar
from pack200.interpreter.differential.comparison import execute_differentially

WORKLOADS = ("ints", "longs", "reals", "sieve", "recursion", "dispatch", "lambdas", "objects")
SCALE = 100


def best(work, runs):
    """The least CPU time of the work, child processes included, and its result."""
    times = []
    for _ in range(runs):
        start = sum(os.times()[:4])
        result = work()
        times.append(sum(os.times()[:4]) - start)
    return min(times), result


def time_loops(scratch, runs):
    """Start-up, measured as a run of scale 0, is taken off both sides."""
    JDK25.run("javac", "-d", scratch, SOURCES / "benchmarks/Loops.java")

    def java(*arguments):
        return JDK25.run("java", "-Xint", "-cp", scratch, "Loops", *arguments).stdout

    def ours(*arguments):
        return pack200.run(scratch, [str(each) for each in arguments], main="Loops").stdout

    def net_time(run, name):
        seconds, output = best(partial(run, name, SCALE), runs)
        return seconds - best(partial(run, name, 0), runs)[0], output

    print("| Workload | `java -Xint` | `pack200 run` | Ratio |\n|---|---|---|---|")
    for name in WORKLOADS:
        (theirs, expected), (seconds, output) = net_time(java, name), net_time(ours, name)
        if output != expected:
            raise SystemExit(f"{name} printed {output!r}, not {expected!r}")
        print(
            f"| {name} | {theirs:.2f} s | {seconds:.2f} s | {seconds / theirs:.1f}x |", flush=True
        )


def time_differential(scratch, runs, names):
    """The rebuilt jar is the JDK's, so any difference is a false one."""
    print("| Jar | Instructions | Covered | Inconclusive methods | Differences | Time | JDK pack |")
    print("|---|---|---|---|---|---|---|")
    for name in names:
        jar, archive = benchmark_jar(name), scratch / "packed.pack.gz"
        packing, _ = best(partial(JDK11.pack, jar, archive), runs)
        rebuilt = JDK11.unpack(archive, scratch / "rebuilt.jar")
        versions = [list(pack200.entries(each)) for each in (jar, rebuilt)]
        seconds, found = best(partial(execute_differentially, *versions), runs)
        print(
            f"| {name} | {found.instructions:,} | {found.coverage:.1%} "
            f"| {len(found.inconclusive):,} of {found.methods:,} | {len(found.differences)} "
            f"| {seconds:.1f} s | {packing:.1f} s |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["loops", "differential"])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--jars", nargs="+", choices=BENCHMARK_JARS, default=["guava", "ant"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.part == "loops":
            time_loops(Path(scratch), options.runs)
        else:
            time_differential(Path(scratch), options.runs, options.jars)


if __name__ == "__main__":
    main()
