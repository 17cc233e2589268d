"""The instructions that always take and leave the same types."""

from typing import Final

from pack200.classfile.opcodes import MNEMONICS
from pack200.verifier.types import (
    ANY_ARRAY,
    ANY_REFERENCE,
    ARRAY_OF,
    BYTE_OR_BOOLEAN_ARRAY,
    CHAR,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    NULL,
    OBJECT,
    SHORT,
    THROWABLE,
    VOID,
    Signature,
)

_ROWS: Final[list[tuple[str, list[int], int]]] = [
    ("nop goto", [], VOID),
    ("aconst_null", [], NULL),
    ("iconst_m1 iconst_0 iconst_1 iconst_2 iconst_3 iconst_4 iconst_5 bipush sipush", [], INT),
    ("lconst_0 lconst_1", [], LONG),
    ("fconst_0 fconst_1 fconst_2", [], FLOAT),
    ("dconst_0 dconst_1", [], DOUBLE),
    ("iaload", [ARRAY_OF + INT, INT], INT),
    ("laload", [ARRAY_OF + LONG, INT], LONG),
    ("faload", [ARRAY_OF + FLOAT, INT], FLOAT),
    ("daload", [ARRAY_OF + DOUBLE, INT], DOUBLE),
    ("baload", [BYTE_OR_BOOLEAN_ARRAY, INT], INT),
    ("caload", [ARRAY_OF + CHAR, INT], INT),
    ("saload", [ARRAY_OF + SHORT, INT], INT),
    ("iastore", [ARRAY_OF + INT, INT, INT], VOID),
    ("lastore", [ARRAY_OF + LONG, INT, LONG], VOID),
    ("fastore", [ARRAY_OF + FLOAT, INT, FLOAT], VOID),
    ("dastore", [ARRAY_OF + DOUBLE, INT, DOUBLE], VOID),
    ("aastore", [ARRAY_OF + OBJECT, INT, OBJECT], VOID),
    ("bastore", [BYTE_OR_BOOLEAN_ARRAY, INT, INT], VOID),
    ("castore", [ARRAY_OF + CHAR, INT, INT], VOID),
    ("sastore", [ARRAY_OF + SHORT, INT, INT], VOID),
    ("iadd isub imul idiv irem ishl ishr iushr iand ior ixor", [INT, INT], INT),
    ("ladd lsub lmul ldiv lrem land lor lxor", [LONG, LONG], LONG),
    ("fadd fsub fmul fdiv frem", [FLOAT, FLOAT], FLOAT),
    ("dadd dsub dmul ddiv drem", [DOUBLE, DOUBLE], DOUBLE),
    ("lshl lshr lushr", [LONG, INT], LONG),
    ("ineg i2b i2c i2s", [INT], INT),
    ("lneg", [LONG], LONG),
    ("fneg", [FLOAT], FLOAT),
    ("dneg", [DOUBLE], DOUBLE),
    ("i2l", [INT], LONG),
    ("i2f", [INT], FLOAT),
    ("i2d", [INT], DOUBLE),
    ("l2i", [LONG], INT),
    ("l2f", [LONG], FLOAT),
    ("l2d", [LONG], DOUBLE),
    ("f2i", [FLOAT], INT),
    ("f2l", [FLOAT], LONG),
    ("f2d", [FLOAT], DOUBLE),
    ("d2i", [DOUBLE], INT),
    ("d2l", [DOUBLE], LONG),
    ("d2f", [DOUBLE], FLOAT),
    ("lcmp", [LONG, LONG], INT),
    ("fcmpl fcmpg", [FLOAT, FLOAT], INT),
    ("dcmpl dcmpg", [DOUBLE, DOUBLE], INT),
    ("ifeq ifne iflt ifge ifgt ifle tableswitch lookupswitch", [INT], VOID),
    ("if_icmpeq if_icmpne if_icmplt if_icmpge if_icmpgt if_icmple", [INT, INT], VOID),
    ("ifnull ifnonnull", [ANY_REFERENCE], VOID),
    ("arraylength", [ANY_ARRAY], INT),
    ("athrow", [THROWABLE], VOID),
    ("instanceof", [OBJECT], INT),
]


def _by_opcode() -> list[Signature | None]:
    effects = {
        name: Signature(takes, leaves) for row, takes, leaves in _ROWS for name in row.split()
    }
    return [effects.get(MNEMONICS[opcode]) for opcode in range(len(MNEMONICS))]


EFFECTS: Final = _by_opcode()
