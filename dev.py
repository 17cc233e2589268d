"""Sets up `.venv` from this checkout to try the sample or run the tests, or builds a wheel.

python3 dev.py sample               pack and unpack corpus/sample.jar, and compare the bytes
python3 dev.py test [PYTEST ARGS]   run the tests, compiled and then interpreted
python3 dev.py wheel                build this Python's manylinux wheel, in dist/
"""

import hashlib
import os
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts" if os.name == "nt" else "bin") / "python"
# With -P, Python imports the installed package; without it, the source folder.
INSTALLED, SOURCE = [PYTHON, "-P"], [PYTHON]


def run(*command, env=None):
    status = subprocess.call([str(word) for word in command], cwd=ROOT, env=env)
    if status:
        sys.exit(status)


def pip_install(python, *requirements):
    run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *requirements)


def install():
    """Only when a source has changed. The library is compiled again only if its own have."""
    sources = [ROOT / "pyproject.toml", ROOT / "setup.py", *sorted(ROOT.glob("pack200/**/*.py"))]
    digest = hashlib.sha256(b"".join(bytes(path) + path.read_bytes() for path in sources))
    stamp = VENV / "installed-sources"
    if stamp.exists() and stamp.read_text() == digest.hexdigest():
        return
    print("Installing into .venv; compiling takes a minute or two.", flush=True)
    if not stamp.exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    for built in list(ROOT.glob("build/lib*/**/*")):  # setuptools would ship modules that are gone
        if built.is_file() and not built.name.startswith("native__mypyc"):
            built.unlink()
    pip_install(PYTHON, ".")
    stamp.write_text(digest.hexdigest())


def sample():
    (ROOT / "build").mkdir(exist_ok=True)
    jar, archive, rebuilt = "corpus/sample.jar", "build/sample.pack.gz", "build/sample.jar"
    for arguments in (["pack", jar, archive], ["unpack", archive, rebuilt]):
        print("$ pack200", *arguments, flush=True)
        run(*INSTALLED, "-m", "pack200", *arguments)
    original = (ROOT / jar).read_bytes()
    if (ROOT / rebuilt).read_bytes() != original:
        sys.exit(f"{rebuilt} differs from {jar}")
    print(f"{rebuilt} is {jar} again, byte for byte: all {len(original):,} are the same")


def test(*arguments):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    pip_install(PYTHON, *project["optional-dependencies"]["test"])
    pytest = ["-m", "pytest", "--numprocesses=auto", *arguments]
    if b"compiled" not in subprocess.check_output([*INSTALLED, "-m", "pack200", "--version"]):
        print("Nothing was compiled, so the tests run interpreted only.", flush=True)
        run(*SOURCE, *pytest, "--build=interpreted")
        return
    run(*INSTALLED, *pytest, "--build=compiled")
    run(*SOURCE, *pytest, "--build=interpreted", "-m", "not reference")


def wheel():
    """From an sdist, so that nothing left in the checkout gets in. auditwheel picks the tag."""
    if sys.platform != "linux":
        sys.exit("This builds Linux's wheel. For the others, see docs/install.md.")
    with tempfile.TemporaryDirectory() as scratch:
        tools = Path(scratch, "bin")
        venv.create(scratch, with_pip=True, symlinks=True)
        pip_install(tools / "python", "auditwheel", "build", "patchelf")
        run(tools / "pyproject-build", "--quiet", "--outdir", scratch)
        path = {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
        repair = [tools / "auditwheel", "repair", "--strip", "--wheel-dir", "dist"]
        run(*repair, *Path(scratch).glob("*.whl"), env=os.environ | path)


def main():
    match sys.argv[1:]:
        case ["sample"]:
            install()
            sample()
        case ["test", *arguments]:
            install()
            test(*arguments)
        case ["wheel"]:
            wheel()
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
