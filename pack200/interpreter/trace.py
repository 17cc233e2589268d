"""One line for each instruction that is executed, with the operand stack before it."""

# Runs interpreted.

from typing import Final

from pack200.classfile.listing import describe_instruction
from pack200.errors import printable
from pack200.interpreter import kinds
from pack200.interpreter.arithmetic import to_float
from pack200.interpreter.machine import Frame, Machine
from pack200.interpreter.model import STRING, Instance
from pack200.interpreter.routine import SECOND_HALF
from pack200.interpreter.text import from_units

_LONGEST_STRING: Final = 40


def trace_line(machine: Machine, frame: Frame) -> str:
    """Such as `Sum.main  4: imul  [3, 2]`."""
    routine, instruction = frame.routine, frame.instruction()
    place = printable(f"{routine.method.owner.name}.{routine.method.name}")
    text = describe_instruction(routine.symbols.pool, routine.code.bytecode, instruction.pc)
    operands = []
    stack = instruction.stack
    while stack is not None and stack.depth:
        if stack.kind != SECOND_HALF:
            value = machine.slots.get(frame.base + routine.locals + stack.depth - 1, stack.kind)
            operands.append(_describe(stack.kind, value))
        stack = stack.below
    return f"{place} {instruction.pc:4}: {text:24} [{', '.join(reversed(operands))}]"


def _describe(kind: int, value: Instance | float | None) -> str:
    if value is None:
        return "null"
    if isinstance(value, Instance):
        return printable(_describe_instance(value))
    if kind == kinds.FLOAT:
        spellings = (float(f"{value:.{digits}g}") for digits in range(1, 10))
        return f"{next((each for each in spellings if to_float(each) == value), value)}f"
    return f"{value}L" if kind == kinds.LONG else str(value)


def _describe_instance(instance: Instance) -> str:
    if instance.cls.is_array():
        return f"{instance.cls.name}({len(instance.values)})"
    if instance.cls.name != STRING or not isinstance(instance.state, str):
        return instance.cls.name
    more = "..." if len(instance.state) > _LONGEST_STRING else ""
    return f'"{from_units(instance.state[:_LONGEST_STRING])}{more}"'
