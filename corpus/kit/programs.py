"""The programs of corpus/data/programs, as corpus/build/programs.py built and recorded them."""

import json
import zipfile
from functools import cache

from kit.reference_tools import DATA

FOLDER = DATA / "programs"
JARS = {8: FOLDER / "javac8.jar", 25: FOLDER / "javac25.jar"}
# By main class: `status`, and the lines of `stdout` and of `stderr` without its stack frames.
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


@cache
def classes(javac):
    """The class files that one compiler built, by class name."""
    with zipfile.ZipFile(JARS[javac]) as jar:
        return {name.removesuffix(".class"): jar.read(name) for name in jar.namelist()}


BUILDS = [(javac, name) for javac in JARS for name in EXPECTED if name in classes(javac)]
