"""What the machine does for each opcode, and what the opcode does to the operand stack.

Stack depths are known before a method runs, so many opcodes share an action: a load and a store
both copy one slot to another, and `pop` has nothing to do.
"""

from typing import Final, final

from mypy_extensions import i64

from pack200.classfile.opcodes import MNEMONICS
from pack200.interpreter import kinds

LINKED: Final = 0  # carried out by the `Site` that the instruction resolves to
COPY_WHOLE: Final = 1
COPY_REAL: Final = 2
COPY_REFERENCE: Final = 3
WHOLE_CONSTANT: Final = 4
REAL_CONSTANT: Final = 5
NULL_CONSTANT: Final = 6
INT_OPERATION: Final = 7
LONG_OPERATION: Final = 8
FLOAT_OPERATION: Final = 9
DOUBLE_OPERATION: Final = 10
COMPARE_REALS: Final = 11
INCREMENT: Final = 12
CONVERT: Final = 13
IF_ZERO: Final = 14
IF_INTS: Final = 15
IF_NULL: Final = 16
IF_SAME: Final = 17
GOTO: Final = 18
SWITCH: Final = 19
CALL_SUBROUTINE: Final = 20
LEAVE_SUBROUTINE: Final = 21
RETURN: Final = 22
THROW: Final = 23
LOAD_ELEMENT: Final = 24
STORE_ELEMENT: Final = 25
ARRAY_LENGTH: Final = 26
DUPLICATE: Final = 27
DISCARD: Final = 28
MONITOR: Final = 29

# Each word is `mnemonic:popped>pushed`, in kinds; `iload` stands for `iload_0` and the like too.
# Digits are slots of any kind, counted from the deepest. With no effect, a constant decides it.
_TABLE: Final = {
    LINKED: """ldc ldc_w ldc2_w getstatic putstatic getfield putfield invokevirtual invokespecial
        invokestatic invokeinterface invokedynamic multianewarray
        new:>L newarray:I>L anewarray:I>L checkcast:L>L instanceof:L>I""",
    COPY_WHOLE: "iload:>I lload:>J istore:I> lstore:J>",
    COPY_REAL: "fload:>F dload:>D fstore:F> dstore:D>",
    COPY_REFERENCE: "aload:>L astore:L>",
    WHOLE_CONSTANT: "iconst:>I lconst:>J bipush:>I sipush:>I",
    REAL_CONSTANT: "fconst:>F dconst:>D",
    NULL_CONSTANT: "aconst_null:>L",
    INT_OPERATION: """iadd:II>I isub:II>I imul:II>I idiv:II>I irem:II>I ineg:I>I
        ishl:II>I ishr:II>I iushr:II>I iand:II>I ior:II>I ixor:II>I""",
    LONG_OPERATION: """ladd:JJ>J lsub:JJ>J lmul:JJ>J ldiv:JJ>J lrem:JJ>J lneg:J>J lcmp:JJ>I
        lshl:JI>J lshr:JI>J lushr:JI>J land:JJ>J lor:JJ>J lxor:JJ>J""",
    FLOAT_OPERATION: "fadd:FF>F fsub:FF>F fmul:FF>F fdiv:FF>F frem:FF>F fneg:F>F",
    DOUBLE_OPERATION: "dadd:DD>D dsub:DD>D dmul:DD>D ddiv:DD>D drem:DD>D dneg:D>D",
    COMPARE_REALS: "fcmpl:FF>I fcmpg:FF>I dcmpl:DD>I dcmpg:DD>I",
    INCREMENT: "iinc:>",
    CONVERT: """i2l:I>J i2f:I>F i2d:I>D l2i:J>I l2f:J>F l2d:J>D f2i:F>I f2l:F>J f2d:F>D
        d2i:D>I d2l:D>J d2f:D>F i2b:I>B i2c:I>C i2s:I>S""",
    IF_ZERO: "ifeq:I> ifne:I> iflt:I> ifge:I> ifgt:I> ifle:I>",
    IF_INTS: "if_icmpeq:II> if_icmpne:II> if_icmplt:II> if_icmpge:II> if_icmpgt:II> if_icmple:II>",
    IF_NULL: "ifnull:L> ifnonnull:L>",
    IF_SAME: "if_acmpeq:LL> if_acmpne:LL>",
    GOTO: "goto:> goto_w:>",
    SWITCH: "tableswitch:I> lookupswitch:I>",
    CALL_SUBROUTINE: "jsr:>L jsr_w:>L",
    LEAVE_SUBROUTINE: "ret:>",
    RETURN: "ireturn:I> lreturn:J> freturn:F> dreturn:D> areturn:L> return:>",
    THROW: "athrow:L>",
    LOAD_ELEMENT: """iaload:LI>I laload:LI>J faload:LI>F daload:LI>D aaload:LI>L
        baload:LI>B caload:LI>C saload:LI>S""",
    STORE_ELEMENT: """iastore:LII> lastore:LIJ> fastore:LIF> dastore:LID> aastore:LIL>
        bastore:LIB> castore:LIC> sastore:LIS>""",
    ARRAY_LENGTH: "arraylength:L>I",
    DUPLICATE: """dup:0>00 dup_x1:01>101 dup_x2:012>2012 swap:01>10
        dup2:01>0101 dup2_x1:012>12012 dup2_x2:0123>230123""",
    DISCARD: "nop:> pop:0> pop2:01> wide:>",  # `wide` is decoded as what it modifies
    MONITOR: "monitorenter:L> monitorexit:L>",
}


@final
class Behaviour:
    """One opcode's row of the table."""

    def __init__(self, action: i64, effect: str, suffix: str) -> None:
        popped, _, pushed = effect.partition(">")
        self.action: Final = action
        self.is_fixed: Final = effect != ""
        self.popped: Final = popped.encode()
        self.pushed: Final = pushed.encode()
        self.kind: Final[i64] = ord((popped + pushed)[-1]) if popped or pushed else kinds.VOID
        self.implied: Final[i64] = int(suffix.replace("m", "-") or "0")  # as in `iconst_m1`


def _behaviours() -> list[Behaviour]:
    rows: dict[str, tuple[int, str]] = {}
    for action, words in _TABLE.items():
        for word in words.split():
            name, _, effect = word.partition(":")
            rows[name] = action, effect
    behaviours = []
    for mnemonic in MNEMONICS.values():
        name, _, suffix = (mnemonic, "", "") if mnemonic in rows else mnemonic.partition("_")
        behaviours.append(Behaviour(rows[name][0], rows[name][1], suffix))
    return behaviours


BEHAVIOURS: Final = _behaviours()
