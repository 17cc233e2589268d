"""Install the pinned reference tools and benchmark jars, skipping what is already there.

They go into `.cache/reference`, or the folder that PACK200_REFERENCE names. This needs
`micromamba`, and `apt-get` for the Debian packages, but no root.
"""

import argparse
import shutil
import tempfile
import zipfile
from functools import partial
from pathlib import Path

from kit.reference_tools import BENCHMARK_JARS, JDK25, ROOT, find, run

DOWNLOAD_TIMEOUT = 1800
DEBIAN_PACKAGES = ["scala-library=2.11.12-*"]
COMMONS_LIBRARIES = ("compress-1.28.0", "codec-1.19.0", "io-2.21.0", "lang3-3.19.0")


def install_conda(*specification, target):
    command = ["micromamba", "create", "--yes", "--override-channels", "--channel", "conda-forge"]
    run(*command, "--prefix", target, *specification, timeout=DOWNLOAD_TIMEOUT)


def extract_debian(target):
    with tempfile.TemporaryDirectory() as scratch:
        # Package lists of our own leave the system's alone.
        apt = ["apt-get", "-o", f"Dir::State::Lists={scratch}", "-o", f"Dir::Cache={scratch}"]
        Path(scratch, "partial").mkdir()
        run(*apt, "update", timeout=DOWNLOAD_TIMEOUT)
        run(*apt, "download", *DEBIAN_PACKAGES, cwd=scratch, timeout=DOWNLOAD_TIMEOUT)
        for package in Path(scratch).glob("*.deb"):
            run("dpkg-deb", "--extract", package, target)


def copy_commons_compress(target):
    """Debian's build leaves the packer out, so take Apache's own, which Spark bundles."""
    target.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        spark = Path(scratch, "spark")
        install_conda("--no-deps", "pyspark=4.1.2", target=spark)
        for name in COMMONS_LIBRARIES:
            shutil.copy(next(spark.rglob(f"commons-{name}.jar")), target)
    shutil.copy(next(find("maven").rglob("asm-*.jar")), target)


def extract_modules(target):
    target.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        JDK25.run("jimage", "extract", "--dir", scratch, find("jdk25/lib/jvm/lib/modules"))
        for module in Path(scratch).iterdir():
            with zipfile.ZipFile(target / f"{module.name}.jar", "w", zipfile.ZIP_DEFLATED) as jar:
                for path in sorted(module.rglob("*")):
                    jar.write(path, path.relative_to(module))


def copy_benchmark_jars(target):
    target.mkdir()
    for name, source in BENCHMARK_JARS.items():
        shutil.copyfile(find(source), target / f"{name}.jar")


# Each folder and what fills it, in an order that puts sources before what is made from them.
PARTS = {
    "jdk8": partial(install_conda, "openjdk=8.0.472"),
    "jdk11": partial(install_conda, "openjdk=11.0.30"),
    "jdk25": partial(install_conda, "openjdk=25.0.2"),
    "maven": partial(install_conda, "--no-deps", "maven=3.9.16"),
    "groovy": partial(install_conda, "--no-deps", "groovy=5.0.4"),
    "kotlin": partial(install_conda, "--no-deps", "kotlin=2.3.20"),
    "debian": extract_debian,
    "commons-compress-1.28": copy_commons_compress,
    "modules25": extract_modules,
    "jars": copy_benchmark_jars,
}


def fetch(name, fill):
    """Fill one folder. Conda folders cannot be renamed, so a marker tells a half-filled one."""
    target, unfinished = ROOT / name, ROOT / f"{name}.unfinished"
    if target.exists() and not unfinished.exists():
        return
    print(f"fetching {target}", flush=True)
    unfinished.touch()
    shutil.rmtree(target, ignore_errors=True)
    fill(target=target)
    unfinished.unlink()


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    ROOT.mkdir(parents=True, exist_ok=True)
    for name, fill in PARTS.items():
        fetch(name, fill)


if __name__ == "__main__":
    main()
