"""The programs of corpus/programs, as corpus/build_programs.py built and recorded them."""

import json
import zipfile
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "fixtures/programs"
JARS = {8: FOLDER / "javac8.jar", 25: FOLDER / "javac25.jar"}
# By main class: `status`, and the lines of `stdout` and of `stderr` without its stack frames.
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


@cache
def classes(javac):
    """The class files that one compiler built, by class name."""
    with zipfile.ZipFile(JARS[javac]) as jar:
        return {name.removesuffix(".class"): jar.read(name) for name in jar.namelist()}


BUILDS = [(javac, name) for javac in JARS for name in EXPECTED if name in classes(javac)]
