"""Run the checks of `kit/checks.py` over the benchmark jars, their packages and JDK 25's modules.

Checks that have passed are remembered until the source of pack200 changes, so a run that is stopped
goes on where it was. The exit status is 1 if any check fails.
"""

import argparse
import hashlib
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import pack200
from kit import checks, jdk_archives
from kit.reference_tools import (
    BENCHMARK_JARS,
    JDK11,
    ROOT,
    ToolFailed,
    benchmark_jar,
    module_jars,
    package_jars,
)

# Commons Compress packs no class newer than Java 7.
OLD_JARS = ("hamcrest-core", "junit-4", "jsr166y", "gpars", "multiverse", "httpcore", "httpclient")
EFFORTS = (1, 9)  # besides the default


class Skipped(Exception):
    """The reference tools give nothing to compare with."""


def unpacking(cached_only):
    """What the reference packers make, through our unpacker."""
    jars = [benchmark_jar(name) for name in BENCHMARK_JARS]
    old = [jar for jar in package_jars() if jar.name.startswith(OLD_JARS)]
    pairs = [(jar, recipe) for jar in jars for recipe in jdk_archives.RECIPES]
    pairs += [(jar, jdk_archives.COMMONS_COMPRESS) for jar in [*old, *jars]]
    for jar, recipe in pairs:
        yield f"{jar.stem} {recipe.name}", partial(unpack_one, jar, recipe, cached_only)


def unpack_one(jar, recipe, cached_only, scratch):
    if cached_only and not recipe.path(jar).exists():
        raise Skipped("not in the cache")
    try:
        archive = recipe.archive(jar)
        JDK11.unpack(archive, scratch / "theirs.jar")
    except ToolFailed as error:
        said = [line for line in str(error).splitlines()[1:] if line and "deprecated" not in line]
        raise Skipped(f"the reference tools fail: {said[0] if said else error}") from None
    return checks.unpacks_like_the_jdk(jar, archive, scratch)


def packing():
    """Our archives, through every unpacker."""
    for jar in [*module_jars(), *package_jars()]:
        yield str(jar.relative_to(ROOT)), partial(checks.survives_every_unpacker, jar)
    for name in BENCHMARK_JARS:
        for effort in EFFORTS:
            check = partial(checks.survives_every_unpacker, benchmark_jar(name), effort=effort)
            yield f"{name} -E{effort}", check


def linking():
    for jar in [*map(benchmark_jar, BENCHMARK_JARS), *module_jars()]:
        yield str(jar.relative_to(ROOT)), partial(checks.hotspot_accepts, jar)


def running():
    for check in (checks.ant_runs_a_build, checks.javac_compiles, checks.kotlinc_compiles):
        yield check.__name__, check


def signing():
    for name in ("commons-cli", "kotlinx-coroutines", "guava"):
        for label, normalise in checks.NORMALISERS.items():
            yield (
                f"{name} {label}",
                partial(checks.signature_survives, benchmark_jar(name), normalise),
            )


def attempt(check):
    """A verdict and a note. A crash is a failure like any other, so that the run goes on."""
    with tempfile.TemporaryDirectory() as scratch:
        try:
            return "ok", check(Path(scratch))
        except (Skipped, checks.ReferenceIsWrong) as reason:
            return "skipped", reason
        except Exception as error:
            return "FAILED", f"{type(error).__name__}: {error}"


def passed_file():
    """The list of the checks that this very source has passed."""
    sources = [*sorted(Path(pack200.__file__).parent.rglob("*.py")), Path(checks.__file__)]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    path = ROOT / "conformance" / f"{digest[:16]}.txt"
    path.parent.mkdir(exist_ok=True)
    path.touch()
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the checks whose names hold them all")
    parser.add_argument("--cached", action="store_true", help="make no new reference archives")
    arguments = parser.parse_args()
    parts = {
        "unpack": unpacking(arguments.cached),
        "sign": signing(),
        "link": linking(),
        "trip": packing(),
        "run": running(),
    }
    record = passed_file()
    passed, counts = set(record.read_text().splitlines()), Counter()
    for name, check in ((f"{part}: {n}", each) for part in parts for n, each in parts[part]):
        if not all(word in name for word in arguments.words):
            continue
        verdict, note = ("ok", "in an earlier run") if name in passed else attempt(check)
        counts[verdict] += 1
        print(f"{verdict:8}{name}: {note}", flush=True)
        if verdict == "ok" and name not in passed:
            with record.open("a") as file:
                print(name, file=file)
    print(f"{counts['ok']} passed, {counts['FAILED']} failed, {counts['skipped']} skipped")
    sys.exit(1 if counts["FAILED"] or not counts["ok"] else 0)


if __name__ == "__main__":
    main()
