"""Verifies every class of the reference jars, and prints each failure. There should be none.

Each jar is verified alone, so what it needs from other jars is assumed. JDK 25's modules are
verified together.
"""

import sys

import pack200
from kit import reference_tools as tools


def main():
    runs = [[jar] for jar in tools.package_jars()] + [tools.module_jars()]
    classes = methods = assumptions = failures = 0
    for jars in runs:
        result = pack200.verify(*jars)
        classes += result.classes
        methods += result.methods
        assumptions += len(result.assumptions)
        failures += len(result.failures)
        for failure in result.failures:
            print(f"{failure.source}: {failure}", flush=True)
    print(
        f"{sum(map(len, runs)):,} jars, {classes:,} classes, {methods:,} methods: "
        f"{failures:,} failures, {assumptions:,} assumptions"
    )
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
