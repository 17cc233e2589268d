"""The jars and archives that `corpus/build/fixtures.py` made, and what the JDK did with them."""

import hashlib
import io
import json
import zipfile
from functools import cache

from kit.reference_tools import CORPUS, DATA

FOLDER = DATA / "fixtures"
SAMPLE = CORPUS / "sample.jar"

JARS = {path.stem: path for path in sorted(FOLDER.glob("*.jar"))}
"""By name without a suffix, such as `java8`."""
ARCHIVES = {path.name: path for path in sorted(FOLDER.glob("*.pack*"))}
"""By file name, such as `java8.pack.gz`."""


def files(jar):
    """The bytes of each entry of a jar (a path or bytes), by name, as `zipfile` reads them."""
    with _open(jar) as opened:
        return {info.filename: opened.read(info) for info in opened.infolist()}


def classes(name):
    """The bytes of each class of a fixture jar, by entry name."""
    return {entry: data for entry, data in files(JARS[name]).items() if entry.endswith(".class")}


def main_class(entries):
    """The class to run among these entry names, or an empty string."""
    mains = (name for name in entries if name.endswith(("/Main.class", "/MainKt.class")))
    return next(mains, "").removesuffix(".class").replace("/", ".")


def listing(jar):
    """A line per entry of a jar (a path or bytes): digest, time, method and name."""
    with _open(jar) as opened:
        return [
            "{} {}-{:02}-{:02}T{:02}:{:02}:{:02} {} {}".format(
                hashlib.sha256(opened.read(info)).hexdigest()[:16],
                *info.date_time,
                "deflated" if info.compress_type else "stored",
                info.filename,
            )
            for info in opened.infolist()
        ]


def expected_digest(archive):
    """The SHA-256 of the whole JAR that `unpack200` made from the archive with this name."""
    return _recorded()["archives"][archive]


def expected_listing(archive):
    """The `listing` of that JAR."""
    return _recorded()["listings"][expected_digest(archive)]


def expected_output(name):
    """What `java` printed when it ran the fixture jar."""
    return _recorded()["outputs"][name]


@cache
def _recorded():
    return json.loads((FOLDER / "expected.json").read_text("utf-8"))


def _open(jar):
    return zipfile.ZipFile(io.BytesIO(jar) if isinstance(jar, bytes) else jar)
