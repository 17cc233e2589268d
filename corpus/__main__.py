"""Runs a script: `python corpus check fuzz ...` is `check/fuzz.py`. README.md lists them.

Python puts a folder that it runs first on its path. So a script finds `kit`, and imports the
installed `pack200` rather than the source folder beside this one.
"""

import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    paths = [
        path
        for group in ("build", "check", "bench")
        for path in sorted(Path(__file__).parent.glob(f"{group}/[a-z]*.py"))
    ]
    scripts = [f"{path.parent.name} {path.stem}" for path in paths]
    name = " ".join(sys.argv[1:3])
    if name not in scripts:
        sys.exit("usage: python corpus SCRIPT [ARGUMENTS], of:\n  " + "\n  ".join(scripts))
    del sys.argv[1:3]
    runpy.run_module(name.replace(" ", "."), run_name="__main__", alter_sys=True)
