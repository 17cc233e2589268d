"""Says where two classes that differ in meaning part, down to the instruction."""

# Runs interpreted.

import struct
from collections.abc import Callable, Iterator
from functools import partial
from math import isnan
from typing import Final

from pack200.classfile import constants as cp
from pack200.classfile import instructions
from pack200.classfile.listing import describe_constant, describe_instruction
from pack200.classfile.opcodes import MNEMONICS
from pack200.classfile.reader import ClassFile
from pack200.compare import transcript
from pack200.compare.classes import transcribe
from pack200.compare.hunks import align, around, clip, hunk
from pack200.compare.shapes import index_size
from pack200.compare.transcript import Line, Outline
from pack200.limits import Limits

Place = tuple[str, tuple[str, ...]]  # where in the class, and the lines that show it

_MOST_ARGUMENTS: Final = 8  # shown of a bootstrap method


class _Side:
    """One class as lines of text."""

    def __init__(self, data: bytes, known: dict[bytes, int], limits: Limits) -> None:
        self.outline = Outline(ClassFile(data), known, limits)
        self.pool = self.outline.file.pool
        self._meaning = transcribe(self.outline)

    def meaning(self, line: Line) -> bytes:
        return self._meaning[line.start : line.end]

    def text(self, line: Line) -> str:
        parts = [line.title]
        for label, style, value, data in line.words:
            parts += [label, self._word(style, value, data)]
        return " ".join(filter(None, parts))

    def in_full(self, lines: list[Line], indent: str = "", members: bool = False) -> Iterator[str]:
        """Each line, followed by those under it. A whole member's only with `members`."""
        for line in lines:
            yield indent + self.text(line)
            if members or line.title not in ("field", "method"):
                yield from self.in_full(line.children, indent + "  ")

    def _word(self, style: int, value: int, data: bytes) -> str:
        match style:
            case transcript.FLAGS:
                return f"0x{value:04x}"
            case transcript.LETTER:
                return chr(value)
            case transcript.CONSTANT:
                return self._constant(value)
            case transcript.DATA:
                return repr(data)[1:]
            case transcript.INSTRUCTION:
                return f"{value}: {self._instruction(data, value)}"
        return str(value)

    def _instruction(self, bytecode: bytes, pc: int) -> str:
        size = index_size(bytecode[pc])
        if not size:
            return describe_instruction(self.pool, bytecode, pc)
        constant = self._constant(int.from_bytes(bytecode[pc + 1 : pc + 1 + size]))
        rest = bytecode[pc + 1 + size : instructions.instruction_end(bytecode, pc)].rstrip(b"\0")
        return " ".join([MNEMONICS[bytecode[pc]], constant, *map(str, rest)])

    def _constant(self, index: int, nested: bool = False) -> str:
        """With what `describe_constant` leaves out, and two constants may differ by."""
        if index == 0:
            return "none"
        text, tag = describe_constant(self.pool, index), self.pool.tag(index)
        if tag == cp.INTERFACE_METHODREF:
            return f"interface {text}"
        if tag in (cp.FLOAT, cp.DOUBLE):
            number = struct.Struct(">f" if tag == cp.FLOAT else ">d")
            start = self.pool.offset(index, tag)
            raw = self.pool.data[start : start + number.size]
            return f"NaN 0x{raw.hex()}" if isnan(*number.unpack(raw)) else text
        if tag in (cp.DYNAMIC, cp.INVOKE_DYNAMIC):
            site = describe_constant(self.pool, self.pool.second(index, tag))
            return site if nested else f"{site} from {self._bootstrap(self.pool.first(index, tag))}"
        return text

    def _bootstrap(self, row: int) -> str:
        method = self.outline.identities.bootstrap_methods[row]
        indexes = method.argument_indexes
        count = min(len(indexes), _MOST_ARGUMENTS)
        arguments = [self._constant(indexes[n], nested=True) for n in range(count)]
        arguments += ["..."] * (len(indexes) > count)
        return f"[{', '.join(arguments)}] by {describe_constant(self.pool, method.handle_index)}"


def listing(data: bytes, limits: Limits) -> Callable[[], Iterator[str]]:
    """Reads a class now, and gives a function that makes all its lines."""
    side = _Side(data, {}, limits)
    return partial(side.in_full, side.outline.root.children, members=True)


def explain(old: bytes, new: bytes, limits: Limits) -> Iterator[Place]:
    known: dict[bytes, int] = {}
    before, after = _Side(old, known, limits), _Side(new, known, limits)

    def places(where: tuple[str, ...], was: list[Line], now: list[Line]) -> Iterator[Place]:
        for same, here, there in align([*map(_heading, was)], [*map(_heading, now)]):
            if not same:
                above, below = (map(before.text, was[context]) for context in around(here))
                lines = hunk(above, before.in_full(was[here]), after.in_full(now[there]), below)
                yield " > ".join(where), lines
                continue
            for left, right in zip(was[here], now[there], strict=True):
                if before.meaning(left) != after.meaning(right):
                    inside = (*where, clip(before.text(left)))
                    yield from places(inside, left.children, right.children)

    return places((), before.outline.root.children, after.outline.root.children)


def _heading(line: Line) -> tuple[object, ...]:
    return line.title, *line.own_meaning
