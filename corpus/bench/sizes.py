"""The size of JDK 11's default .pack.gz divided by ours, as Markdown tables."""

import argparse
import io
from statistics import median

import pack200
from kit.jdk_archives import DEFAULT
from kit.reference_tools import BENCHMARK_JARS, ToolFailed, benchmark_jar, module_jars, package_jars

EFFORTS = (1, 3, 5, 7, 9)
DEFAULT_EFFORT = pack200.PackOptions().effort
GOAL = 1.02


def our_size(jar, effort=DEFAULT_EFFORT):
    out = io.BytesIO()
    pack200.pack(jar, out, pack200.PackOptions(effort=effort))
    return out.tell()


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def benchmark_table():
    row("Jar", "JAR", "JDK", "Ours", *(f"`-E{effort}`" for effort in EFFORTS))
    row("---", *["--:"] * (3 + len(EFFORTS)))
    for name in BENCHMARK_JARS:
        jar = benchmark_jar(name)
        theirs = DEFAULT.archive(jar).stat().st_size
        ours = {effort: our_size(jar, effort) for effort in EFFORTS}
        sizes = (f"{size:,}" for size in (jar.stat().st_size, theirs, ours[DEFAULT_EFFORT]))
        row(name, *sizes, *(f"{theirs / size:.2f}" for size in ours.values()))


def survey(largest):
    ratios = []
    row(f"Below {GOAL}", "JDK", "Ours", "Ratio")
    row("---", "--:", "--:", "--:")
    # The JDK's archives are kept by the jar's name, so each name counts once.
    for jar in {jar.stem: jar for jar in package_jars() + module_jars()}.values():
        if jar.stat().st_size > largest:
            continue
        try:
            theirs = DEFAULT.archive(jar).stat().st_size
        except ToolFailed:
            continue
        ours = our_size(jar)
        ratios.append(theirs / ours)
        if theirs / ours < GOAL:
            row(jar.name, f"{theirs:,}", f"{ours:,}", f"{theirs / ours:.3f}")
    print(f"\n{len(ratios)} jars: least {min(ratios):.3f}, median {median(ratios):.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--survey",
        type=int,
        metavar="BYTES",
        help="instead of the benchmark jars, take every reference jar up to this size",
    )
    largest = parser.parse_args().survey
    if largest:
        survey(largest)
    else:
        benchmark_table()


if __name__ == "__main__":
    main()
