"""The faults that a codec could have, and which of roundtrip's checks catch them.

Each fault goes into one class of a jar that has been packed and unpacked. The verifier sees the
rest of the jar as a class path; execution sees that class alone.
"""

import random
import sys
from collections import Counter, defaultdict
from typing import NamedTuple

import pack200
from pack200.classfile import constants as cp
from pack200.classfile import instructions as shape
from pack200.classfile import opcodes as op
from pack200.classfile.instructions import SHAPES, branch_target, instruction_end
from pack200.classfile.reader import ClassFile, Code
from pack200.jar.model import Entry, Jar
from pack200.limits import DEFAULT_LIMITS
from pack200.tasks.inner_jars import Part
from pack200.tasks.loading import load_jar
from pack200.tasks.roundtrip import checks

CHECKS = ("comparison", "verifier", "execution")
LOADS = {op.LDC: 1, op.LDC_W: 2, op.LDC2_W: 2}  # and the size of the index


class Method(NamedTuple):
    code: Code
    start: int
    """Where its bytecode is in the class file."""
    offsets: list[int]
    """Where its instructions start."""

    def neighbours(self, offset):
        at = self.offsets.index(offset)
        return self.offsets[max(0, at - 1) : at] + self.offsets[at + 1 : at + 2]


def methods(file):
    for member in file.methods:
        if body := file.find(member.attributes, b"Code"):
            start, code, offsets = body.pos + 8, Code(body), [0]
            while (end := instruction_end(code.bytecode, offsets[-1])) < len(code.bytecode):
                offsets.append(end)
            yield Method(code, start, offsets)


def instructions(file):
    """Each instruction's method, offset, opcode, and the place of its operands in the file."""
    for method in methods(file):
        for pc in method.offsets:
            yield method, pc, method.code.bytecode[pc], method.start + pc + 1


def u2(value):
    return (value & 0xFFFF).to_bytes(2)


# Each kind of fault yields every way to plant it in a class, as {place in the file: new bytes}.


def branch_off_by_one(file):
    for method, pc, opcode, operands in instructions(file):
        if SHAPES[opcode] == shape.BRANCH:
            for target in method.neighbours(branch_target(method.code.bytecode, pc)):
                yield {operands: u2(target - pc)}


def wrong_constant(file):
    """The next constant of the same kind, or the next small number."""
    for _, _, opcode, operands in instructions(file):
        if opcode in (op.BIPUSH, op.SIPUSH):
            last = operands + (opcode == op.SIPUSH)
            yield {last: bytes([file.data[last] ^ 1])}
        elif size := LOADS.get(opcode):
            index = int.from_bytes(file.data[operands : operands + size])
            for other in _next_of_its_kind(file.pool, index):
                if other < 256**size:
                    yield {operands: other.to_bytes(size)}


def wrong_member(file):
    """An instruction names the next field or method of the pool."""
    for _, _, opcode, operands in instructions(file):
        if op.GETSTATIC <= opcode <= op.INVOKEINTERFACE:
            index = int.from_bytes(file.data[operands : operands + 2])
            yield from ({operands: u2(other)} for other in _next_of_its_kind(file.pool, index))


def swapped_members(file):
    """Two fields or methods of one type get each other's names."""
    place = _first_field(file)
    for members in (file.fields, file.methods):
        latest = {}
        for member in members:
            if earlier := latest.get(member.descriptor_index):
                yield {earlier[0]: u2(member.name_index), place + 2: u2(earlier[1])}
            latest[member.descriptor_index] = place + 2, member.name_index
            place += 8 + sum(6 + each.end - each.start for each in member.attributes)
        place += 2


def shifted_handler(file):
    """A handler's start, end or target moves by one instruction."""
    for method in methods(file):
        table = method.start + len(method.code.bytecode) + 2
        for row, handler in enumerate(method.code.handlers):
            for column, offset in enumerate((handler.start, handler.end, handler.target)):
                if offset in method.offsets:
                    place = table + 8 * row + 2 * column
                    yield from ({place: u2(moved)} for moved in method.neighbours(offset))


def wrong_local(file):
    for _, _, opcode, operands in instructions(file):
        if SHAPES[opcode] in (shape.LOCAL, shape.INCREMENT):
            yield {operands: bytes([file.data[operands] ^ 1])}


def wrong_line_number(file):
    for method in methods(file):
        body = file.find(method.code.attributes, b"LineNumberTable")
        if body and body.u2():
            yield {body.end - 1: bytes([file.data[body.end - 1] ^ 1])}


FAULTS = (
    branch_off_by_one,
    wrong_constant,
    wrong_member,
    swapped_members,
    shifted_handler,
    wrong_local,
    wrong_line_number,
)


def _next_of_its_kind(pool, index):
    other = index + (2 if pool.tag(index) in (cp.LONG, cp.DOUBLE) else 1)
    return [other] if pool.tag(other) == pool.tag(index) else []


def _first_field(file):
    """Counted back from the end, past the attributes and members and their three counts."""
    holders = [*file.fields, *file.methods]
    attributes = [each for holder in (file, *holders) for each in holder.attributes]
    return (
        len(file.data)
        - sum(6 + each.end - each.start for each in attributes)
        - 8 * len(holders)
        - 4
    )


def plant(entry, edits):
    data = bytearray(entry.data)
    for place, replacement in edits.items():
        data[place : place + len(replacement)] = replacement
    return Entry(entry.name, bytes(data), entry.mtime, entry.deflate, entry.mode)


def caught_by(original, faulty, classpath):
    """The checks that object, each on its own."""
    before, after = [Part("", [original])], [Part("", [faulty])]
    problems = {
        "comparison": checks.compare(Jar([original]), Jar([faulty]), DEFAULT_LIMITS),
        "verifier": checks.verify(before, after, DEFAULT_LIMITS, classpath).problems,
        "execution": checks.execute(before, after, 0, DEFAULT_LIMITS).problems,
    }
    return [check for check in CHECKS if problems[check]]


def study(jars, count, seed=0):
    """For each kind of fault, how many were `planted`, caught by each check, and by `any`."""
    tallies = defaultdict(Counter)
    chance, sound = random.Random(seed), set()
    for jar in jars:
        archive = pack200.pack(jar, options=pack200.PackOptions(exact=False)).data
        rebuilt = list(load_jar(archive).entries)
        pairs = zip(load_jar(jar).entries, rebuilt, strict=True)
        classes = [(old, new, ClassFile(new.data)) for old, new in pairs if old.data != new.data]
        for fault in FAULTS:
            sites = [(old, new, edits) for old, new, file in classes for edits in fault(file)]
            for old, new, edits in chance.sample(sites, min(count, len(sites))):
                if new not in sound and (alarms := caught_by(old, new, rebuilt)):
                    sys.exit(f"{old.name} has no fault yet, and the {alarms[0]} objects")
                sound.add(new)
                caught = caught_by(old, plant(new, edits), rebuilt)
                tallies[fault.__name__].update(["planted", *caught, *["any"] * bool(caught)])
    return tallies
