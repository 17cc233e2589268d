"""What one instruction does to the frame. Type checking and type inference both use this."""

from typing import Final

from mypy_extensions import i64

from pack200.classfile import opcodes as op
from pack200.errors import ClassFormatError
from pack200.verifier import types as t
from pack200.verifier.constraints import Instructions
from pack200.verifier.context import Method
from pack200.verifier.effects import EFFECTS
from pack200.verifier.frame import Frame
from pack200.verifier.members import access_field, invoke

# Loads, stores and returns each come in this order; only returns have the last.
_KINDS: Final = bytes([t.INT, t.LONG, t.FLOAT, t.DOUBLE, t.ANY_REFERENCE, t.VOID])


def step(method: Method, instructions: Instructions, frame: Frame, pc: i64) -> None:
    """Apply the instruction at `pc`. Where control goes next is the caller's concern."""
    opcode = instructions.opcode(pc)
    operand = instructions.operands[pc]
    effect = EFFECTS[opcode]
    if effect is not None:
        frame.pop_parameters(effect)
        frame.push_result(effect)
    elif opcode == op.LDC:
        frame.push(operand)
    elif opcode <= op.ALOAD:
        frame.push(frame.load(operand, _KINDS[opcode - op.ILOAD]))
    elif opcode == op.AALOAD:
        frame.pop(t.INT)
        array = frame.pop(t.ARRAY_OF + t.OBJECT)
        frame.push(t.NULL if array == t.NULL else array - t.ARRAY_OF)
    elif opcode <= op.ASTORE:
        saves_address = opcode == op.ASTORE and t.is_return_address(frame.top())
        frame.store(
            operand, frame.pop(frame.top() if saves_address else _KINDS[opcode - op.ISTORE])
        )
    elif opcode <= op.SWAP:
        _shuffle(frame, opcode)
    elif op.INVOKEVIRTUAL <= opcode <= op.INVOKEDYNAMIC:
        invoke(method, instructions, frame, opcode, operand)
    elif op.GETSTATIC <= opcode <= op.PUTFIELD:
        access_field(method.owner, frame, opcode, operand)
    elif op.IRETURN <= opcode <= op.RETURN:
        _return(method, frame, _KINDS[opcode - op.IRETURN])
    elif opcode == op.IINC:
        frame.load(operand, t.INT)
    elif opcode == op.JSR or opcode == op.RET:
        _subroutine_step(frame, opcode, operand)
    else:
        _object_step(method, frame, opcode, operand, pc)


def _object_step(method: Method, frame: Frame, opcode: i64, operand: i64, pc: i64) -> None:
    if opcode == op.NEW:
        frame.push(t.UNINITIALIZED + pc)
    elif opcode == op.CHECKCAST:
        frame.pop(t.OBJECT)
        frame.push(operand)
    elif opcode == op.NEWARRAY or opcode == op.ANEWARRAY or opcode == op.MULTIANEWARRAY:
        for _ in range(method.code.bytecode[pc + 3] if opcode == op.MULTIANEWARRAY else 1):
            frame.pop(t.INT)
        frame.push(operand)
    else:
        # Only type checking lets an uninitialized object be compared or locked.
        expected = t.OBJECT if frame.inferring else t.ANY_REFERENCE
        frame.pop(expected)
        if opcode == op.IF_ACMPEQ or opcode == op.IF_ACMPNE:
            frame.pop(expected)


def _subroutine_step(frame: Frame, opcode: i64, operand: i64) -> None:
    if not frame.inferring:
        raise ClassFormatError("jsr and ret cannot be used after class version 50")
    if opcode == op.JSR:
        frame.push(t.RETURN_ADDRESS + operand)
    elif not t.is_return_address(frame.local(operand)):
        found = frame.hierarchy.types.describe(frame.local(operand))
        raise ClassFormatError(f"expected a return address in local {operand}, found {found}")


def _return(method: Method, frame: Frame, kind: i64) -> None:
    result = method.signature.result
    if kind != (t.ANY_REFERENCE if result >= t.OBJECT else result):
        raise frame.mismatch(result, "to be returned", kind)
    if result != t.VOID:
        frame.pop(result)
    elif frame.this_uninitialized and method.is_constructor:
        raise ClassFormatError("the constructor returns before calling super() or this()")


def _shuffle(frame: Frame, opcode: i64) -> None:
    """The `pop`, `dup` and `swap` instructions move `taken` slots past `skipped` others."""
    taken: i64 = 2 if opcode == op.POP2 or op.DUP2 <= opcode <= op.DUP2_X2 else 1
    skipped: i64 = 0
    if opcode >= op.DUP:
        skipped = 1 if opcode == op.SWAP else (opcode - op.DUP) % 3
    stack, depth = frame.stack, frame.depth
    bottom = depth - taken - skipped
    if bottom < 0:
        raise ClassFormatError(f"expected {taken + skipped} slots on the stack, found {depth}")
    if stack[depth - taken] == t.HALF or stack[bottom] == t.HALF:
        raise ClassFormatError("expected whole values on the stack, found half a long or double")
    for at in range(bottom, depth):
        if stack[at] == t.TOP and not frame.inferring:
            raise ClassFormatError("expected a value on the stack, found top")
    if opcode == op.SWAP:
        stack[bottom], stack[bottom + 1] = stack[bottom + 1], stack[bottom]
    elif opcode < op.DUP:
        frame.depth = bottom
    else:
        frame.grow(taken)
        for at in range(depth - 1, bottom - 1, -1):
            stack[at + taken] = stack[at]
        for at in range(taken):
            stack[bottom + at] = stack[depth + at]
