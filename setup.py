"""Compiles the hot modules with mypyc. Without a C compiler the same source runs interpreted."""

import os
import sys
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

COMPILED = [
    *["ints.py", "classfile", "jar", "wrappers", "coding", "format", "packer", "unpacker"],
    *["verifier", "interpreter", "compare", "exact"],
]
# A module that holds this line gains nothing from compiling.
INTERPRETED = "# Runs interpreted."
GCC_FLAGS = [
    "-fwrapv",
    "-fno-semantic-interposition",
    # mypyc's error paths make even the smallest methods look too large to inline.
    "--param=max-inline-insns-auto=80",
    "--param=inline-unit-growth=100",
]


def hot_modules():
    paths = [Path("pack200", part) for part in COMPILED]
    files = [file for path in paths for file in [path, *sorted(path.rglob("*.py"))]]
    return [
        file.as_posix()
        for file in files
        if file.is_file() and file.stem != "__init__" and INTERPRETED not in file.read_text("utf-8")
    ]


def extensions():
    from mypyc.build import mypycify

    # One library: only when it sees the whole program does mypyc drop its checks on attributes.
    return mypycify(hot_modules(), group_name="pack200.native", opt_level="2", debug_level="0")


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


setup(
    ext_modules=[] if os.environ.get("PACK200_PURE") else extensions(),
    cmdclass={"build_ext": BuildIfPossible},
)
