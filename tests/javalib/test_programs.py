"""Every program, from both compilers, does after pack and unpack what it did under `java`."""

import re
from functools import cache

import pytest

import pack200
from kit import programs
from pack200.interpreter.program import STDERR, STDOUT, run_main
from pack200.javalib import LIBRARY

STACK_FRAME = re.compile(r"^\t+(at |\.\.\. ).*\n", re.MULTILINE)


@cache
def after_round_trip(javac):
    packed = pack200.pack(programs.JARS[javac], options=pack200.PackOptions(exact=False))
    # The format cannot send the dynamic constants of this one.
    assert {passed.name for passed in packed.passed} <= {"EnumSwitch.class"}
    return {entry.name.removesuffix(".class"): entry.data for entry in pack200.entries(packed.data)}


def run(javac, name):
    written = {STDOUT: [], STDERR: []}
    status = run_main(
        after_round_trip(javac), name, [], LIBRARY, lambda fd, text: written[fd].append(text)
    )
    # Like `java`, write a lone surrogate as a question mark.
    return status, *("".join(written[fd]).encode(errors="replace").decode() for fd in written)


@pytest.mark.parametrize(("javac", "name"), programs.BUILDS)
def test_program_matches_java(javac, name):
    status, stdout, stderr = run(javac, name)
    assert {
        "status": status,
        "stdout": stdout.splitlines(keepends=True),
        "stderr": STACK_FRAME.sub("", stderr).splitlines(keepends=True),
    } == programs.EXPECTED[name]


def test_both_compilers_built_at_least_forty_programs():
    assert len([name for javac, name in programs.BUILDS if javac == 8]) >= 40
    assert [name for javac, name in programs.BUILDS if javac == 25] == list(programs.EXPECTED)


def test_stack_trace_names_the_source_line():
    assert run(8, "Uncaught")[2] == (
        'Exception in thread "main" java.lang.IllegalStateException: gave up\n'
        "\tat Uncaught.main(Uncaught.java:5)\n"
        "Caused by: java.lang.ArithmeticException: root\n"
        "\t... 1 more\n"
    )
