"""Classes assembled by hand do what they do on HotSpot, and execute every opcode."""

import json
from functools import cache

import pytest

from kit import assembled
from pack200.classfile.opcodes import MNEMONICS
from pack200.interpreter.program import run_main
from pack200.javalib import LIBRARY

PRINTED_BY_HOTSPOT = json.loads(assembled.RECORD.read_text())


@cache
def execute(name):
    """The status, the output, and the opcodes that the case's own classes executed."""
    classes, written, opcodes = assembled.build(name), [], set()

    def observe(_vm, frame):
        if frame.routine.method.owner.name in classes:
            opcodes.add(frame.routine.code.bytecode[frame.instruction().pc])

    def write(_stream, text):
        written.append(text)

    return run_main(classes, "T", [], LIBRARY, write, observer=observe), "".join(written), opcodes


@pytest.mark.parametrize("name", assembled.CASES)
def test_prints_what_hotspot_prints(name):
    status, output, _ = execute(name)
    assert output.splitlines() == PRINTED_BY_HOTSPOT[name].splitlines()
    assert status == 0


def test_every_opcode_is_executed():
    executed = set().union(*(execute(name)[2] for name in assembled.CASES))
    assert [name for opcode, name in MNEMONICS.items() if opcode not in executed] == []
    assert len(executed) == 202
