"""Compiles the hot modules with mypyc. Without a C compiler the same source runs interpreted."""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

# What is compiled. The C compiler takes these units in parallel, and inlines only within one.
# The largest comes first.
UNITS = {
    "codec": ["ints", "classfile", "coding", "format", "packer", "unpacker", "exact"],
    "checkers": ["verifier", "compare"],
    "interpreter": ["interpreter"],
    "files": ["system/stream", "jar", "wrappers"],
}
# The parts of mypyc's runtime that the codec gains from inlining. The rest go with the checkers.
HOT_RUNTIME = ("bytes", "int_ops", "list_ops", "tuple_ops")
# A module that holds this line gains nothing from compiling.
INTERPRETED = "# Runs interpreted."
GCC_FLAGS = [
    "-fwrapv",
    # Nobody can mend a warning about generated code, and looking for this one is quadratic.
    "-w",
    "-Wno-misleading-indentation",
    # mypyc's error paths make even the smallest methods look too large to inline.
    "--param=max-inline-insns-auto=80",
    "--param=inline-unit-growth=100",
]
# Told that these only serve errors, GCC lays out the rest as straight lines.
COLD_CALLS = ("CPy_AddTraceback", "CPy_AttributeError", "CPy_TypeErrorTraceback", "PyErr_Occurred")
# pip runs these before it builds, and they have no use for the generated C.
METADATA_COMMANDS = {"egg_info", "dist_info", "sdist"}


def hot_modules(parts):
    paths = [Path("pack200", part) for part in parts]
    files = [
        file for path in paths for file in [path.with_suffix(".py"), *sorted(path.rglob("*.py"))]
    ]
    return [
        file
        for file in files
        if file.is_file() and file.stem != "__init__" and INTERPRETED not in file.read_text("utf-8")
    ]


def extensions():
    """One library, and for each module a stub that loads it."""
    from mypyc.build import mypycify

    units = {name: hot_modules(parts) for name, parts in UNITS.items()}
    # Only when one library is the whole program does mypyc drop its checks on attributes.
    library, *stubs = mypycify(
        [module.as_posix() for modules in units.values() for module in modules],
        group_name="pack200.native",
        opt_level="2",
        debug_level="0",
        multi_file=True,
    )
    library.depends = [*library.depends, *library.sources, "setup.py", "pyproject.toml"]
    library.sources = join_units(units, library.sources)
    library.include_dirs.append("build/pack200")  # where mypyc puts the headers
    return [library, *stubs]


def join_units(units, c_files):
    """Write a C file for each unit, which includes those of its modules."""
    from mypyc.build import write_file
    from mypyc.namegen import exported_name

    homes = {
        f"__native_{exported_name('.'.join(module.with_suffix('').parts))}.c": name
        for name, modules in units.items()
        for module in modules
    }
    cold = "".join(f"__attribute__((cold)) __typeof__({name}) {name};\n" for name in COLD_CALLS)
    texts = dict.fromkeys(units, f'#include "CPy.h"\n#ifdef __GNUC__\n{cold}#endif\n')
    for file in sorted(map(Path, c_files), key=lambda file: file.name in homes):
        unit = homes.get(file.name, "codec" if file.name.startswith(HOT_RUNTIME) else "checkers")
        texts[unit] += f'#include "{file.relative_to("build").as_posix()}"\n'
    for name, text in texts.items():
        write_file(f"build/unit_{name}.c", text)  # only if it has changed
    return [f"build/unit_{name}.c" for name in units]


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
            # Only the C library is linked, and a wheel must not search this Python's folder for it.
            words = self.compiler.linker_so
            self.compiler.linker_so = [word for word in words if not word.startswith("-Wl,-rpath,")]
        # setuptools builds extensions in parallel, but the files of each one in turn.
        self.parallel = os.cpu_count()
        compile_in_turn = self.compiler.compile
        with ThreadPoolExecutor(self.parallel) as cores:

            def compile_in_parallel(sources, **options):
                jobs = [cores.submit(compile_in_turn, [source], **options) for source in sources]
                return [made for job in jobs for made in job.result()]

            self.compiler.compile = compile_in_parallel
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


is_pure = os.environ.get("PACK200_PURE") or METADATA_COMMANDS.intersection(sys.argv)
setup(ext_modules=[] if is_pure else extensions(), cmdclass={"build_ext": BuildIfPossible})
