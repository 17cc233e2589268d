"""Check that the last commit installs and works outside the checkout.

With each interpreter: from a wheel, from an sdist, from a `git+file://` URL, and from the sdist
with no C compiler. The first three each compile the package, unless PACK200_PURE=1 is set.
"""

import argparse
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

from kit import reference_tools
from kit.reference_tools import CORPUS, ToolFailed

run = partial(reference_tools.run, timeout=3600)
CHECKOUT = CORPUS.parent


def new_environment(python, folder):
    """Make a virtual environment, and give the folder of its commands."""
    run(python, "-m", "venv", folder)
    return folder / ("Scripts" if os.name == "nt" else "bin")


def build(python, scratch):
    """The sdist of a clean clone, and the wheel of that sdist."""
    commands = new_environment(python, scratch / "builder")
    run(commands / "pip", "install", "build")
    run("git", "clone", CHECKOUT, scratch / "clone")
    run(commands / "pyproject-build", "--outdir", scratch / "dist", scratch / "clone")
    return next(scratch.glob("dist/*.tar.gz")), next(scratch.glob("dist/*.whl"))


def try_install(python, source, expected_build, settings):
    with tempfile.TemporaryDirectory() as folder:
        commands = new_environment(python, Path(folder, "venv"))
        here = partial(run, cwd=folder, env={**os.environ, "PYTHONPATH": "", **settings})
        here(commands / "pip", "install", "--no-cache-dir", source)
        version = here(commands / "python", "-m", "pack200", "--version").stdout
        if expected_build not in version:
            raise ToolFailed(f"expected a package that runs {expected_build}, got {version}")
        here(commands / "pack200", "pack", CORPUS / "sample.jar", "sample.pack.gz")
        here(commands / "pack200", "unpack", "sample.pack.gz")
        here(commands / "unpack200", "sample.pack.gz", "other.jar")
        if Path(folder, "sample.jar").read_bytes() != (CORPUS / "sample.jar").read_bytes():
            raise ToolFailed("the sample came back with other bytes")
        here(commands / "pack200", "diff", CORPUS / "sample.jar", "other.jar")
        # These need the package's data files and its other compiled groups.
        here(commands / "pack200", "verify", "sample.jar")
        here(commands / "pack200", "run", "sample.pack.gz")


def check(python):
    """Try each way to install with one interpreter, and count the failures."""
    usual = "interpreted" if os.environ.get("PACK200_PURE") else "compiled"
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        sdist, wheel = build(python, Path(scratch))
        no_compiler = {"CC": str(Path(scratch, "no-compiler")), "PACK200_PURE": ""}
        ways = {
            "wheel": (wheel, usual, {}),
            "sdist": (sdist, usual, {}),
            "git": (f"git+{CHECKOUT.as_uri()}", usual, {}),
            "no C compiler": (sdist, "interpreted", no_compiler),
        }
        for name, (source, expected_build, settings) in ways.items():
            try:
                try_install(python, source, expected_build, settings)
                print(f"ok      {python}: {name}, {expected_build}", flush=True)
            except ToolFailed as error:
                failures += 1
                print(f"FAILED  {python}: {name}: {error}", flush=True)
    return failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="*", default=[sys.executable], metavar="PYTHON")
    sys.exit(1 if sum(map(check, parser.parse_args().pythons)) else 0)


if __name__ == "__main__":
    main()
