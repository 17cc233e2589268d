"""Make the archives that the reference packers give for the benchmark jars, and keep them.

The other scripts make what they lack; running this one first does the slow part ahead of time.
It can be stopped and started again.
"""

import argparse

from kit.jdk_archives import RECIPES
from kit.reference_tools import BENCHMARK_JARS, ToolFailed, benchmark_jar


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jars", nargs="*", default=list(BENCHMARK_JARS), help="default: all")
    for name in parser.parse_args().jars:
        for recipe in RECIPES:
            try:
                print(recipe.archive(benchmark_jar(name)), flush=True)
            except ToolFailed as error:
                print(f"{name} {recipe.name}: {error}", flush=True)


if __name__ == "__main__":
    main()
