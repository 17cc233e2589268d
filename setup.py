"""Compiles the hot modules with mypyc. Without a C compiler the same source runs interpreted."""

import os
import sys
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

# Each group is one shared library, so unpacking never pays for loading the interpreter.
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

    libraries = [(hot_modules(GROUPS[name]), f"pack200.{name}_native") for name in groups]
    libraries = [(files, name) for files, name in libraries if files]
    return mypycify(
        [file for files, _ in libraries for file in files],
        separate=libraries,
        opt_level="2",
        debug_level="0",
    )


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
