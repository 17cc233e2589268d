"""Compiles the hot modules with mypyc. Without a C compiler the same source runs interpreted."""

import os
import sys
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

GROUPS = {
    "codec": ["ints.py", "classfile", "container", "coding", "format", "packer", "unpacker"],
    "verifier": ["verifier"],
    "interpreter": ["interpreter"],
    "compare": ["compare"],
}
# A module that holds this line gains nothing from compiling.
INTERPRETED = "# Runs interpreted."
GCC_FLAGS = ["-fno-semantic-interposition", "-fwrapv"]


def hot_modules(parts):
    paths = [Path("pack200", part) for part in parts]
    files = [file for path in paths for file in [path, *sorted(path.rglob("*.py"))]]
    return [
        file.as_posix()
        for file in files
        if file.is_file() and file.stem != "__init__" and INTERPRETED not in file.read_text("utf-8")
    ]


def extensions(groups):
    from mypyc.build import mypycify

    # One library: only when it sees the whole program does mypyc drop its checks on attributes.
    files = hot_modules([part for name in groups for part in GROUPS[name]])
    return mypycify(files, group_name="pack200.native", opt_level="2", debug_level="0")


class BuildIfPossible(build_ext):
    """Builds every extension or, with no working C compiler, none."""

    def build_extensions(self):
        if not self.compiler_works():
            print("pack200: no C compiler; installing the interpreted package", file=sys.stderr)
            self.extensions = []
            return
        if self.compiler.compiler_type == "unix":
            for extension in self.extensions:
                extension.extra_compile_args = [*extension.extra_compile_args, *GCC_FLAGS]
        self.parallel = os.cpu_count()
        super().build_extensions()

    def compiler_works(self):
        with tempfile.TemporaryDirectory() as folder:
            probe = Path(folder, "probe.c")
            probe.write_text("#include <Python.h>\n")
            try:
                self.compiler.compile([str(probe)], output_dir=folder)
            except (CCompilerError, ExecError, PlatformError):
                return False
        return True


if __name__ == "__main__":
    setup(
        ext_modules=[] if os.environ.get("PACK200_PURE") else extensions(GROUPS),
        cmdclass={"build_ext": BuildIfPossible},
    )
