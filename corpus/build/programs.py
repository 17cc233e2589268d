"""Builds the programs in `programs/` and records what `java` makes of them.

Writes, in data/programs/, `javac8.jar`, `javac25.jar` and `expected.json`. Both builds
of a program must behave alike. JDK 25 runs them, because its messages and its printing of doubles
are the ones that `pack200 run` follows.
"""

import json
import re
import tempfile
import zipfile
from pathlib import Path

from kit.reference_tools import DATA, JDK8, JDK25

FIXTURES = DATA / "programs"
SOURCES = {JDK8: ["java8"], JDK25: ["java8", "java25"]}
STACK_FRAME = re.compile(r"^\t+(at |\.\.\. ).*\n", re.MULTILINE)


def build(jdk, sources, jar):
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(jar, "w") as out:
        jdk.run("javac", "-d", folder, *sources)
        for path in sorted(Path(folder).glob("*.class")):
            out.writestr(zipfile.ZipInfo(path.name), path.read_bytes(), zipfile.ZIP_DEFLATED)


def outcome(jar, program):
    done = JDK25.run("java", "-Xint", "-cp", jar, program, check=False)
    return {
        "status": done.returncode,
        "stdout": done.stdout.splitlines(keepends=True),
        "stderr": STACK_FRAME.sub("", done.stderr).splitlines(keepends=True),
    }


def main():
    FIXTURES.mkdir(parents=True, exist_ok=True)
    expected = {}
    for jdk, folders in SOURCES.items():
        sources = [
            path for name in folders for path in sorted((DATA / "programs" / name).glob("*.java"))
        ]
        jar = FIXTURES / f"javac{jdk.version}.jar"
        build(jdk, sources, jar)
        for source in sources:
            result = outcome(jar, source.stem)
            if expected.setdefault(source.stem, result) != result:
                raise SystemExit(f"the two builds of {source.name} behave differently")
    (FIXTURES / "expected.json").write_text(json.dumps(expected, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
