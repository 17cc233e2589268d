"""Compares the verifier's verdict with HotSpot's, on seeded mutants of real classes.

Many of the classes first have their class version lowered to 50 or less, which sends code
from every compiler through type inference. `--record` rewrites the sample that the tests replay.
"""

import argparse
import json
import re
import sys
import tempfile
import zipfile
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from kit import hotspot
from kit import reference_tools as tools
from kit.mutations import mutate
from pack200.classfile.reader import ClassFile
from pack200.errors import ClassFormatError
from pack200.limits import DEFAULT_LIMITS
from pack200.verifier.classes import Verifier

RECORDED = tools.DATA / "mutants"
RECORDED_COUNT = 900
# How `sources/verifier` is compiled. With no limit, javac makes every `finally` a subroutine.
OWN_BUILDS = {
    "v48": (tools.JDK8, "-source", "1.4", "-target", "1.4", "-XDjsrlimit=0"),
    "v50": (tools.JDK8, "-source", "1.6", "-target", "1.6", "-g"),
    "v69": (tools.JDK25, "-g", "-parameters"),
}
GROOVY = "groovy/libexec/groovy/lib"
REAL_JARS = [
    *(f"jars/{name}.jar" for name in ("ant", "guava", "groovy", "scala-library", "jdk.compiler")),
    f"{tools.KOTLIN_JARS}/kotlin-stdlib.jar",
    f"{GROOVY}/xstream-1.4.21.jar",
    f"{GROOVY}/junit-4.13.2.jar",
]
LARGEST_CLASS = 30_000
MUTANTS_OF_A_CLASS = 4
OLD_VERSIONS = (46, 48, 49, 49, 50, 50)


class Mutant(NamedTuple):
    name: bytes
    kind: str
    version: int
    edit: tuple
    data: bytes


class Judge:
    """Our verifier, with a jar's classes as the hierarchy."""

    def __init__(self, classes):
        self.verifier = Verifier(DEFAULT_LIMITS)
        self.files = {name: ClassFile(data) for name, data in classes.items()}
        for name, file in self.files.items():
            self.verifier.hierarchy.add(name, file)

    def __call__(self, name, data, others=()):
        """The first failure or None, and what was assumed. `others` are verified beside it."""
        self.verifier.assumptions.clear()
        try:
            failures = self.verifier.verify(name, ClassFile(data))
        except ClassFormatError as error:
            failures = [error]
        for other in others:
            failures += self.verifier.verify(other, self.files[other])
        self.verifier.hierarchy.add(name, self.files[name])
        return next(iter(failures), None), list(self.verifier.assumptions)

    def superclasses(self, file):
        name = file.pool.class_name(file.super_index)
        return [name, *self.superclasses(self.files[name])] if name in self.files else []


def read_classes(jar):
    with zipfile.ZipFile(jar) as archive:
        return {
            name.removesuffix(".class").encode(): archive.read(name)
            for name in sorted(archive.namelist())
            if name.endswith(".class") and "-" not in name  # no module-info, nothing in META-INF
        }


def with_version(data, version):
    return data[:6] + version.to_bytes(2) + data[8:]


def choose_parents(classes, count, random):
    """Names and versions of classes that HotSpot accepts as they are, larger ones more often."""
    names = [name for name, data in classes.items() if len(data) <= LARGEST_CLASS]
    parents = []
    for _ in range(count):
        name = max(random.choices(names, k=3), key=lambda name: len(classes[name]))
        is_lowered = random.random() < 0.4
        parents.append((name, random.choice(OLD_VERSIONS) if is_lowered else classes[name][7]))
    distinct = sorted(set(parents))
    subjects = [(name, with_version(classes[name], version)) for name, version in distinct]
    verdicts = dict(zip(distinct, hotspot.verdicts(subjects, classes.items()), strict=True))
    return [parent for parent in parents if verdicts[parent] == "ok"]


def make_mutants(classes, count, random):
    parents = choose_parents(classes, 1 + count // MUTANTS_OF_A_CLASS, random)
    for name, version in islice(cycle(parents), count):
        data = with_version(classes[name], version)
        kind, (start, end, new) = mutate(data, random)
        yield Mutant(name, kind, version, (start, end, new), data[:start] + new + data[end:])


def outcome(judge, mutant, verdict):
    """How our verdict compares with HotSpot's, and our failure."""
    failure, _ = judge(mutant.name, mutant.data)
    if verdict == "ok":
        return "both accept" if failure is None else "FALSE ALARM", failure
    if failure is not None:
        return "both reject", failure
    if verdict.startswith("LinkageError Illegal class file encountered"):
        return "verified by both, but a later stage of HotSpot refuses the subroutines", None
    if "cannot inherit from final class java." in verdict:
        return "extends a platform class that is final in JDK 25, but not in our table", None
    # Linking a class links its superclasses, and loads others, which the change may have broken.
    words = re.findall(rb"[\w$/]+", f"{verdict} {verdict.replace('.', '/')}".encode())
    words += judge.superclasses(ClassFile(mutant.data))
    others = sorted(set(words) & judge.files.keys() - {mutant.name})
    failure, assumptions = judge(mutant.name, mutant.data, others)
    if failure is not None:
        return "both reject another class, which the change broke", failure
    if assumptions:
        return "a miss that rests on a reported assumption", None
    error, _, missing = verdict.partition(" ")
    if error == "NoClassDefFoundError" and missing.encode() not in mutant.data:
        return "HotSpot cannot find a class that only another class names", None
    return "MISSED", None


def compare(jar, count, seed):
    """Each mutant of the jar, with HotSpot's verdict and how ours compares."""
    classes = read_classes(jar)
    judge = Judge(classes)
    mutants = list(make_mutants(classes, count, Random(f"{seed} {jar.name}")))
    verdicts = hotspot.verdicts([(each.name, each.data) for each in mutants], classes.items())
    for mutant, verdict in zip(mutants, verdicts, strict=True):
        result, failure = outcome(judge, mutant, verdict)
        if result not in ("both accept", "both reject"):
            print(f"{result}: {jar.name}", *mutant[:-1])
            print(f"  HotSpot: {verdict[:300]}\n  ours:    {failure}", flush=True)
        yield mutant, verdict, result


def build_own_jars():
    sources = sorted((tools.SOURCES / "verifier").rglob("*.java"))
    for build, (jdk, *flags) in OWN_BUILDS.items():
        with (
            tempfile.TemporaryDirectory() as folder,
            zipfile.ZipFile(RECORDED / f"{build}.jar", "w") as jar,
        ):
            jdk.run("javac", *flags, "-d", folder, *sources)
            for path in sorted(Path(folder).rglob("*.class")):
                entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
                jar.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)


def record(seed):
    """Rows of jar, class, version, start, end, new bytes, and the error that HotSpot gave."""
    RECORDED.mkdir(exist_ok=True)
    build_own_jars()
    rows = []
    for build in OWN_BUILDS:
        for mutant, verdict, _ in compare(
            RECORDED / f"{build}.jar", RECORDED_COUNT // len(OWN_BUILDS), seed
        ):
            start, end, new = mutant.edit
            rows.append(
                [
                    build,
                    mutant.name.decode(),
                    mutant.version,
                    start,
                    end,
                    new.hex(),
                    verdict.split()[0],
                ]
            )
    (RECORDED / "verdicts.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jars", nargs="*", type=Path, help="instead of the usual ones")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=22_000)
    parser.add_argument("--record", action="store_true")
    arguments = parser.parse_args()
    if arguments.record:
        return record(arguments.seed)
    jars = arguments.jars or [*sorted(RECORDED.glob("*.jar")), *map(tools.find, REAL_JARS)]
    outcomes, versions = Counter(), Counter()
    for jar in jars:
        for mutant, _, result in compare(jar, arguments.count // len(jars), arguments.seed):
            outcomes[result] += 1
            versions[
                "up to 49" if mutant.version < 50 else "50" if mutant.version == 50 else "from 51"
            ] += 1
    print(f"{outcomes.total():,} mutants; by class version: {dict(versions)}")
    for result, count in outcomes.most_common():
        print(f"{count:8,}  {result}")
    return any(result.isupper() for result in outcomes)


if __name__ == "__main__":
    sys.exit(main())
