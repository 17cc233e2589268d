"""Run the uncompiled package on Windows Python, under Wine: its bytes must be Linux's, and its
tests must pass. Other arguments go to pytest.

What is missing is installed first: Wine with `apt-get`, as root, and the rest into `windows/` in
the reference folder.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from importlib.metadata import version
from pathlib import Path

from build.reference import DOWNLOAD_TIMEOUT, fetch, install_conda
from kit import fixtures
from kit.reference_tools import CORPUS, ROOT, run

CHECKOUT = CORPUS.parent
HOME = ROOT / "windows"
PYTHON = HOME / "python"
PYTHON_VERSION = "3.11"  # under Wine 8, pytest does not start on 3.13
# Later releases need libraries that Wine 8 lacks. Colorama is for pytest, on Windows only.
FOR_WINE = ["bitstring<4.4", "hypothesis==6.100.0", "pytest", "colorama"]
WINE = {
    "WINEPREFIX": str(HOME / "prefix"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=",  # or it offers to download them
    "WINEPATH": f"Z:{PYTHON};Z:{PYTHON}/Library/bin",
    "LC_ALL": "C.UTF-8",  # how Wine spells file names on Linux
    "PYTHONPATH": f"Z:{CHECKOUT}",
    "PYTHONPYCACHEPREFIX": f"Z:{HOME}/bytecode",
}

SAMPLE_TESTS = ["tests/cli/test_windows.py", "tests/system/test_files.py"]
SAMPLE_JARS = ["java8", "odd", "resources"]
MODES = {"Exact": [], "Stock": ["--no-exact"], "Xz": ["--suffix=.pack.xz"], "Deep": ["--deep"]}


def install_wine():
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    run(*apt, "update", timeout=DOWNLOAD_TIMEOUT)
    packages = ["--no-install-recommends", "wine", "wine64"]
    run(*apt, "install", "--yes", *packages, timeout=DOWNLOAD_TIMEOUT)


def install_python(target):
    install_conda("--platform=win-64", f"python={PYTHON_VERSION}", target=target)
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    same_deflate = f"deflate=={version('deflate')}"
    run(
        *[sys.executable, "-m", "pip", "install", "--target", target / "Lib/site-packages"],
        *["--platform=win_amd64", f"--python-version={PYTHON_VERSION}", "--only-binary=:all:"],
        *[*project["dependencies"], same_deflate, *FOR_WINE],
        timeout=DOWNLOAD_TIMEOUT,
    )


def make_prefix(target):
    for command in ["wine", "winecfg", "-v", "win10"], ["wineserver", "--wait"]:
        run(*command, env=os.environ | WINE, timeout=DOWNLOAD_TIMEOUT)


def on_windows(*arguments, cwd):
    """Run Python, and give its exit status. Under Wine 8 its output must be a pipe."""
    command = ["wine", PYTHON / "python.exe", *arguments]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=cwd, env=os.environ | WINE, **pipes) as child:
        while piece := child.stdout.read1():
            sys.stdout.buffer.write(piece)
            sys.stdout.flush()
    return child.returncode


def on_linux(*arguments, cwd):
    return subprocess.run([sys.executable, *arguments], cwd=cwd).returncode


def same_bytes(jars):
    """Whether each mode gives the same archives and jars, under the same names, on both systems."""
    lines = [["pack", *options, "../In", f"Packed/{mode}"] for mode, options in MODES.items()]
    lines.append(["unpack", "Packed", "Unpacked"])
    with tempfile.TemporaryDirectory() as scratch:
        given = Path(scratch, "In/Lib")
        given.mkdir(parents=True)
        for name in jars:
            shutil.copy(fixtures.JARS[name], given)
        fat = shutil.make_archive(f"{scratch}/fat", "zip", given)
        shutil.move(fat, given.parent / "F\xe4t \u4e2d.war")
        made = []
        for python in on_linux, on_windows:
            folder = Path(scratch, python.__name__)
            folder.mkdir()
            if any(python("-m", "pack200", "--quiet", *line, cwd=folder) for line in lines):
                return False
            files = filter(Path.is_file, folder.rglob("*"))
            made.append({(str(file.relative_to(folder)), file.read_bytes()) for file in files})
    linux, windows = made
    for name in sorted({name for name, _ in linux ^ windows}):
        print(f"DIFFERS  {name}")
    print(f"{len(linux & windows)} of {len(linux)} files are the same on Windows", flush=True)
    return linux == windows and len(linux) == 2 * len(MODES) * (len(jars) + 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--sample", action="store_true", help="a few jars and tests: a minute")
    parser.add_argument("--tests-only", action="store_true", help="do not compare with Linux")
    options, rest = parser.parse_known_args()
    if not shutil.which("wine"):
        install_wine()
    HOME.mkdir(parents=True, exist_ok=True)
    fetch("windows/python", install_python)
    fetch("windows/prefix", make_prefix)
    is_same = options.tests_only or same_bytes(SAMPLE_JARS if options.sample else fixtures.JARS)
    tests = [*SAMPLE_TESTS, *rest] if options.sample else rest
    status = on_windows("-m", "pytest", "-m", "not reference", *tests, cwd=CHECKOUT)
    sys.exit(status or not is_same)


if __name__ == "__main__":
    main()
