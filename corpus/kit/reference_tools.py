"""Finds and runs the tools that `build/reference.py` installs. Every call has a timeout."""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

CORPUS = Path(__file__).resolve().parents[1]
DATA = CORPUS / "data"
ROOT = Path(os.environ.get("PACK200_REFERENCE") or CORPUS.parent / ".cache/reference").resolve()
TIMEOUT = 300  # seconds; JDK 8's unpack200 never returns from a cut gzip file
SOURCES = DATA / "sources"
TOOLS = SOURCES / "tools"
DEBIAN_JARS = "debian/usr/share/java"
KOTLIN_JARS = "kotlin/libexec/kotlin/lib"

# The jars in `jars/`, smallest first, and where in the reference folder each comes from.
BENCHMARK_JARS = {
    "commons-cli": "maven/opt/maven/lib/commons-cli-1.11.0.jar",
    "kotlinx-coroutines": f"{KOTLIN_JARS}/kotlinx-coroutines-core-jvm.jar",
    "ant": "groovy/libexec/groovy/lib/ant-1.10.15.jar",
    "guava": "maven/opt/maven/lib/guava-33.6.0-jre.jar",
    "jdk.compiler": "modules25/jdk.compiler.jar",
    "scala-library": f"{DEBIAN_JARS}/scala-library.jar",
    "groovy": "groovy/libexec/groovy/lib/groovy-5.0.4.jar",
    "tools": "jdk8/lib/tools.jar",
    "rt": "jdk8/jre/lib/rt.jar",
}
PACKAGES = ("maven", "groovy", "kotlin", "jdk8")


class MissingTool(Exception):
    """Something that `build/reference.py` installs is not there."""


class ToolFailed(Exception):
    """A program exited with an error, or ran out of time."""


def find(relative):
    """A file or folder inside the reference folder."""
    path = ROOT / relative
    if not path.exists():
        raise MissingTool(f"{path} is missing: run `python corpus build reference`")
    return path


def run(*command, check=True, timeout=TIMEOUT, **options):
    """Run a program to its end and return it, with its output as text."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            stdin=subprocess.DEVNULL,
            timeout=timeout,
            **options,
        )
    except subprocess.TimeoutExpired:
        raise ToolFailed(f"{' '.join(words)}: no end after {timeout} s") from None
    if check and done.returncode:
        output = (done.stdout + done.stderr).strip()[-2000:]
        raise ToolFailed(f"{' '.join(words)}: exit status {done.returncode}\n{output}")
    return done


class Jdk(NamedTuple):
    """One JDK. Versions 8 and 11 have `pack200` and `unpack200`."""

    version: int

    def tool(self, name):
        return find(f"jdk{self.version}/bin/{name}")

    def run(self, name, *arguments, **options):
        # The JDK's packer shifts some entry times by the local zone.
        environment = {**os.environ, "TZ": "UTC", "LC_ALL": "C.UTF-8"}
        return run(self.tool(name), *arguments, env=environment, **options)

    def pack(self, jar, archive, *flags, **options):
        """Run `pack200`, with gzip if the archive's name ends in `.gz`."""
        wrapper = "--gzip" if Path(archive).suffix == ".gz" else "--no-gzip"
        self.run("pack200", "-J-Xmx6g", wrapper, *flags, archive, jar, **options)
        return Path(archive)

    def pack_at_random(self, jar, archive, seed, *flags, **options):
        """Pack with random codings, nested run, pop and arb among them."""
        with tempfile.TemporaryDirectory() as scratch:
            settings = Path(scratch, "stress.properties")  # given with -D, the property is ignored
            settings.write_text(f"com.sun.java.util.jar.pack.stress.coding={seed}\n")
            return self.pack(jar, archive, f"--config-file={settings}", *flags, **options)

    def unpack(self, archive, jar, *flags):
        """Run `unpack200`."""
        self.run("unpack200", *flags, archive, jar)
        return Path(jar)

    def sign(self, *jars):
        """Sign in place, with a key that is then thrown away."""
        key = ["-alias", "fixture", "-dname", "CN=pack200 fixture", "-keyalg", "RSA"]
        validity = ["-startdate", "2020/01/01", "-validity", 36500]
        with tempfile.TemporaryDirectory() as scratch:
            store = ["-keystore", Path(scratch, "keys"), "-storepass", "fixture"]
            self.run("keytool", "-genkeypair", *store, *key, *validity)
            for jar in jars:
                self.run("jarsigner", *store, jar, "fixture")


JDK8, JDK11, JDK25 = Jdk(8), Jdk(11), Jdk(25)


def commons_class_path():
    return class_path(find("commons-compress-1.28").iterdir())


def commons_compress_pack(jar, archive):
    """Pack with Commons Compress, a second producer of 150.7 archives."""
    JDK11.run("java", "-cp", commons_class_path(), TOOLS / "CommonsPack.java", jar, archive)
    return Path(archive)


def kotlinc(*arguments, library=None):
    """Run the Kotlin compiler, from its own `lib` folder or from a rebuilt one."""
    compiler = (library or find(KOTLIN_JARS)) / "kotlin-compiler.jar"
    main = "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler"
    return JDK25.run("java", "-cp", compiler, main, *arguments)


def class_path(jars):
    return os.pathsep.join(map(str, jars))


def benchmark_jar(name):
    return find(f"jars/{name}.jar")


def package_jars():
    """Every jar of the packages that the benchmark jars come from, smallest first."""
    jars = [jar for name in PACKAGES for jar in find(name).rglob("*.jar")]
    jars += find(DEBIAN_JARS).glob("*.jar")
    return _by_size({jar.resolve() for jar in jars if jar.exists()})


def module_jars():
    """Every module of JDK 25 as a jar, smallest first."""
    return _by_size(find("modules25").glob("*.jar"))


def _by_size(paths):
    return sorted(paths, key=lambda path: (path.stat().st_size, path))
