"""The instructions that always take and leave the same types."""

from typing import Final

from pack200.classfile.opcodes import MNEMONICS
from pack200.verifier import types as t
from pack200.verifier.types import ARRAY_OF, DOUBLE, FLOAT, INT, LONG, OBJECT, VOID, Signature

_NUMBERS: Final = {"i": INT, "l": LONG, "f": FLOAT, "d": DOUBLE}
_INT_ARRAYS: Final = {"b": t.BYTE_OR_BOOLEAN_ARRAY, "c": ARRAY_OF + t.CHAR, "s": ARRAY_OF + t.SHORT}
_ROWS: Final[list[tuple[str, list[int], int]]] = [
    ("nop goto", [], VOID),
    ("aconst_null", [], t.NULL),
    ("iconst_m1 iconst_0 iconst_1 iconst_2 iconst_3 iconst_4 iconst_5 bipush sipush", [], INT),
    ("lconst_0 lconst_1", [], LONG),
    ("fconst_0 fconst_1 fconst_2", [], FLOAT),
    ("dconst_0 dconst_1", [], DOUBLE),
    ("aastore", [ARRAY_OF + OBJECT, INT, OBJECT], VOID),
    ("ishl ishr iushr iand ior ixor", [INT, INT], INT),
    ("land lor lxor", [LONG, LONG], LONG),
    ("lshl lshr lushr", [LONG, INT], LONG),
    ("i2b i2c i2s", [INT], INT),
    ("lcmp", [LONG, LONG], INT),
    ("fcmpl fcmpg", [FLOAT, FLOAT], INT),
    ("dcmpl dcmpg", [DOUBLE, DOUBLE], INT),
    ("ifeq ifne iflt ifge ifgt ifle tableswitch lookupswitch", [INT], VOID),
    ("if_icmpeq if_icmpne if_icmplt if_icmpge if_icmpgt if_icmple", [INT, INT], VOID),
    ("ifnull ifnonnull", [t.ANY_REFERENCE], VOID),
    ("arraylength", [t.ANY_ARRAY], INT),
    ("athrow", [t.THROWABLE], VOID),
    ("instanceof", [OBJECT], INT),
]


def _by_opcode() -> list[Signature | None]:
    rows = list(_ROWS)
    for x, type in _NUMBERS.items():
        rows.append((f"{x}add {x}sub {x}mul {x}div {x}rem", [type, type], type))
        rows.append((f"{x}neg", [type], type))
        rows += [(f"{x}2{y}", [type], other) for y, other in _NUMBERS.items() if y != x]
    for x in "ilfdbcs":
        type = _NUMBERS.get(x, INT)
        array = _INT_ARRAYS.get(x, ARRAY_OF + type)
        rows += [(f"{x}aload", [array, INT], type), (f"{x}astore", [array, INT, type], VOID)]
    effects = {
        name: Signature(takes, leaves) for row, takes, leaves in rows for name in row.split()
    }
    return [effects.get(MNEMONICS[opcode]) for opcode in range(len(MNEMONICS))]


EFFECTS: Final = _by_opcode()
