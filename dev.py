"""Sets up `.venv` from this checkout, then tries the sample or runs the tests.

python3 dev.py sample               pack, unpack and compare corpus/sample.jar
python3 dev.py test [PYTEST ARGS]   run the tests, compiled and then interpreted
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts" if os.name == "nt" else "bin") / "python"
# With -P, Python imports the installed package; without it, the source folder.
INSTALLED, SOURCE = [PYTHON, "-P"], [PYTHON]


def run(*command):
    status = subprocess.call([str(word) for word in command], cwd=ROOT)
    if status:
        sys.exit(status)


def install():
    """Compiling takes minutes, so it is done again only when a source has changed."""
    sources = [ROOT / "pyproject.toml", ROOT / "setup.py", *sorted(ROOT.glob("pack200/**/*.py"))]
    digest = hashlib.sha256(b"".join(bytes(path) + path.read_bytes() for path in sources))
    stamp = VENV / "installed-sources"
    if stamp.exists() and stamp.read_text() == digest.hexdigest():
        return
    print("Installing into .venv; compiling takes a few minutes.", flush=True)
    if not stamp.exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    for stale in ROOT.glob("build/lib*"):  # setuptools would ship modules that are gone
        shutil.rmtree(stale)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", ".[test]")
    stamp.write_text(digest.hexdigest())


def sample():
    (ROOT / "build").mkdir(exist_ok=True)
    jar, archive, rebuilt = "corpus/sample.jar", "build/sample.pack.gz", "build/sample.jar"
    for arguments in (["pack", jar, archive], ["unpack", archive, rebuilt], ["diff", jar, rebuilt]):
        print("$ pack200", *arguments, flush=True)
        run(*INSTALLED, "-m", "pack200", *arguments)


def test(*arguments):
    pytest = ["-m", "pytest", "--numprocesses=auto", *arguments]
    if b"compiled" not in subprocess.check_output([*INSTALLED, "-m", "pack200", "--version"]):
        print("Nothing was compiled, so the tests run interpreted only.", flush=True)
        run(*SOURCE, *pytest, "--build=interpreted")
        return
    run(*INSTALLED, *pytest, "--build=compiled")
    run(*SOURCE, *pytest, "--build=interpreted", "-m", "not reference")


def main():
    match sys.argv[1:]:
        case ["sample"]:
            install()
            sample()
        case ["test", *arguments]:
            install()
            test(*arguments)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
