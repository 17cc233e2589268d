"""Runs a Java program in the interpreter."""

import io
import os
from collections.abc import Sequence
from typing import NamedTuple, TextIO

from pack200.errors import ExecutionError
from pack200.interpreter.budget import DEFAULT_BUDGET, Budget
from pack200.interpreter.machine import Frame
from pack200.interpreter.program import STDERR, STDOUT, run_main
from pack200.interpreter.runtime import Runtime
from pack200.interpreter.trace import trace_line
from pack200.jar import manifest
from pack200.javalib import JAVA_RELEASE, LIBRARY
from pack200.limits import DEFAULT_LIMITS, Limits, within_memory
from pack200.system.files import Source, path_of, reporting
from pack200.system.input import read_source
from pack200.tasks.loading import load_jar
from pack200.values import several, short_repr


@short_repr
class RunResult(NamedTuple):
    """How a program ended. The text is empty for a stream that the caller supplied."""

    status: int
    stdout: str
    stderr: str


@within_memory()
def run(
    source: Source,
    arguments: Sequence[str] = (),
    *,
    main: str | None = None,
    stdout: TextIO | None = None,
    stderr: TextIO | None = None,
    trace: TextIO | None = None,
    budget: Budget = DEFAULT_BUDGET,
    limits: Limits = DEFAULT_LIMITS,
) -> RunResult:
    """Run `main` from a class file, a folder, a jar or an archive.

    An exception that the program does not catch is its own affair: a report, and status 1. Needing
    what the library lacks raises `ExecutionError`, and using up the steps raises `LimitError`.
    """
    classes, default_main = _load_program(source, limits)
    main = main or default_main
    if main is None:
        raise ExecutionError("no manifest names a Main-Class; say which class to run with --main")
    kept = {STDOUT: io.StringIO(), STDERR: io.StringIO()}
    streams = {STDOUT: stdout or kept[STDOUT], STDERR: stderr or kept[STDERR]}

    def write(number: int, text: str) -> None:
        streams[number].write(text.encode(errors="replace").decode())  # a lone surrogate is `?`
        if kept[number].tell() > budget.heap // 4:
            raise ExecutionError("the program printed more than its heap budget can hold")

    def observe(vm: Runtime, frame: Frame) -> None:
        print(trace_line(vm, frame), file=trace)

    observer = None if trace is None else observe
    status = run_main(classes, main, several(arguments), LIBRARY, write, budget, limits, observer)
    return RunResult(status, kept[STDOUT].getvalue(), kept[STDERR].getvalue())


def _load_program(source: Source, limits: Limits) -> tuple[dict[str, bytes], str | None]:
    """The classes by name, and the one to run unless the caller names another."""
    entries = list(load_jar(source, limits).entries)
    found = manifest.find(entries, limits)
    classes = {each.name[:-6]: each.data for each in entries if each.name.endswith(".class")}
    if found is not None and found.is_multi_release:
        for release, plain, name in sorted((*manifest.split_release(x), x) for x in classes):
            if release <= JAVA_RELEASE:
                classes[plain] = classes[name]
    named = None if found is None else found.main_class
    if named is not None or len(classes) != 1:
        return classes, named
    (name,) = classes
    path = path_of(source)
    if path.endswith(".class") and os.path.isfile(path):
        classes = _neighbours(path, name[: name.rfind("/") + 1], limits) | classes
    return classes, name


def _neighbours(path: str, package: str, limits: Limits) -> dict[str, bytes]:
    """The class files beside this one, which javac will have put in the same package."""
    folder = os.path.dirname(path) or os.curdir
    with reporting("read", folder), os.scandir(folder) as children:
        files = [child for child in children if child.name.endswith(".class") and child.is_file()]
        limits.check("expanded_size", sum(file.stat().st_size for file in files))
    return {package + file.name[:-6]: read_source(file.path, limits) for file in files}
