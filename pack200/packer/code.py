"""Sends a method's instructions to the bytecode bands (spec-notes/bytecode.md)."""

from typing import Final, final

from librt.strings import read_u16_be
from mypy_extensions import i64

from pack200.classfile import instructions as shape
from pack200.classfile import opcodes as op
from pack200.classfile.instructions import Switch, branch_target, instruction_end
from pack200.errors import ClassFormatError
from pack200.format import bytecode as bc
from pack200.format import pools
from pack200.format.bytecode import BytecodeBands
from pack200.format.constants import Constants
from pack200.format.header import JAVA8_VERSION
from pack200.format.renumbering import Renumbering
from pack200.ints import IntList
from pack200.packer import refusal
from pack200.packer.refusal import Refusal
from pack200.packer.source import ClassSource


def _forms() -> bytes:
    """By opcode and pool, the value of bc_codes that sends that reference; 0 if none does."""
    table = bytearray(256 * pools.POOL_COUNT)
    for form, (opcode, pool) in bc.REFERENCE_FORMS.items():
        for own in [pools.METHOD_HANDLE, pools.METHOD_TYPE] if pool in pools.GROUPS else [pool]:
            table[opcode * pools.POOL_COUNT + own] = form
    return bytes(table)


_FORMS: Final = _forms()


@final
class CodePacker:
    def __init__(self, bands: BytecodeBands, constants: Constants) -> None:
        self.renumbering: Final = Renumbering()  # of the method last packed
        self._bands: Final = bands
        self._constants: Final = constants
        self._branches: Final = IntList()  # which instruction, its target, ...
        self._new_class: i64 = 0

    def pack(self, source: ClassSource, code: bytes) -> None:
        bands = self._bands
        starts = self.renumbering.starts
        starts.size = self._branches.size = self._new_class = 0
        pc: i64 = 0
        while pc < len(code):
            starts.put(pc)
            end = instruction_end(code, pc)
            opcode: i64 = code[pc]
            kind: i64 = shape.SHAPES[opcode]
            if shape.NARROW_CONSTANT <= kind <= shape.CONSTANT_AND_SHORT:
                self._constant(source, code, pc, kind)
            else:
                bands.codes.put(opcode)
                if kind != shape.PLAIN:
                    self._operands(code, pc, kind)
            pc = end
        starts.put(pc)
        bands.codes.put(bc.END)
        branches = self._branches
        for at in range(0, branches.size, 2):
            bands.label.put(self.renumbering.number(branches.at(at + 1)) - branches.at(at))

    def _operands(self, code: bytes, pc: i64, kind: i64) -> None:
        bands = self._bands
        if kind == shape.LOCAL:
            bands.local.put(code[pc + 1])
        elif kind == shape.BRANCH or kind == shape.FAR_BRANCH:
            self._branch(code, branch_target(code, pc))
        elif kind == shape.BYTE:
            bands.byte.put(code[pc + 1])
        elif kind == shape.SHORT:
            bands.short.put(i64(read_u16_be(code, pc + 1)))
        elif kind == shape.INCREMENT:
            bands.local.put(code[pc + 1])
            bands.byte.put(code[pc + 2])
        elif kind == shape.SWITCH:
            self._switch(code, Switch(code, pc))
        else:
            bands.codes.put(code[pc + 1])
            bands.local.put(i64(read_u16_be(code, pc + 2)))
            if code[pc + 1] == op.IINC:
                bands.short.put(i64(read_u16_be(code, pc + 4)))

    def _switch(self, code: bytes, switch: Switch) -> None:
        if any(switch.padding):
            raise Refusal(refusal.IRREGULAR, "a switch is padded with other bytes than zero")
        self._bands.case_count.put(switch.count)
        self._branch(code, switch.default)
        for case in range(switch.count):
            if case == 0 or not switch.is_table:
                self._bands.case_value.put(switch.key(case))
            self._branch(code, switch.target(case))

    def _branch(self, code: bytes, target: i64) -> None:
        if not 0 <= target <= len(code):
            raise ClassFormatError("a branch leads out of its method")
        self._branches.put(self.renumbering.starts.size - 1)
        self._branches.put(target)

    def _constant(self, source: ClassSource, code: bytes, pc: i64, kind: i64) -> None:
        bands = self._bands
        opcode: i64 = code[pc]
        index: i64 = code[pc + 1]
        if kind != shape.NARROW_CONSTANT:
            index = i64(read_u16_be(code, pc + 1))
        pool = source.pool_of(index)
        form: i64 = _FORMS[opcode * pools.POOL_COUNT + pool]
        if form == 0:
            raise source.pool.mismatch(index, f"an operand for {op.MNEMONICS[opcode]}")
        constant = source.constant(index, pool)
        if pool == pools.FIELD or pool == pools.METHOD:
            form = self._member_form(source, opcode, constant)
        elif form == bc.INTERFACE_SPECIAL or form == bc.INTERFACE_STATIC:
            source.needs(JAVA8_VERSION)
        elif kind == shape.CONSTANT_AND_SHORT:
            self._check_implied_bytes(opcode, constant, i64(read_u16_be(code, pc + 3)))
        elif opcode == op.MULTIANEWARRAY:
            bands.byte.put(code[pc + 3])
        elif opcode == op.NEW:
            self._new_class = constant
        if constant == source.this_class:
            constant = 0
        bands.codes.put(form)
        bands.references[form].put(constant)

    def _member_form(self, source: ClassSource, opcode: i64, member: i64) -> i64:
        """The shortest way to name the member. It may take back the aload_0 before it."""
        owner = self._constants.first(member)
        if opcode == op.INVOKESPECIAL and bc.is_constructor(self._constants, member):
            if owner == source.this_class:
                return bc.THIS_INIT
            if owner == source.super_class:
                return bc.SUPER_INIT
            if owner == self._new_class:
                return bc.NEW_INIT
        form = bc.THIS_MEMBER + opcode - op.GETSTATIC
        if owner == source.super_class:
            form += bc.OF_SUPERCLASS
        elif owner != source.this_class:
            return opcode
        codes = self._bands.codes
        if codes.size and codes.at(codes.size - 1) == op.ALOAD_0:
            codes.size -= 1
            form += bc.AFTER_ALOAD_0
        return form

    def _check_implied_bytes(self, opcode: i64, constant: i64, found: i64) -> None:
        implied: i64 = 0
        if opcode == op.INVOKEINTERFACE:
            implied = 1 + self._constants.argument_slots(self._constants.second(constant)) << 8
        if found != implied:
            raise ClassFormatError(f"{op.MNEMONICS[opcode]} ends in the wrong two bytes")
