"""Methods, each with the verdicts of type checking and of type inference.

A verdict is OK or a part of our message. tests/reference has HotSpot confirm each one.
"""

from kit.assembler import table, u2
from support.verifier_classes import OBJECT, build

OK = None
CASES = {}
STRING = "java/lang/String"
NEW = f"new C:{OBJECT}"
INIT = f"invokespecial M:{OBJECT}.<init>:()V"
CONSTRUCTOR = {"name": "<init>", "flags": 0x1}
HEIR = {"extends": "p/Middle", "flags": 0x1}


def case(title, verdict, *arguments, **options):
    """`verdict` holds at versions 49 and 52, unless it is a dictionary by version."""
    verdicts = verdict if isinstance(verdict, dict) else {49: verdict, 52: verdict}
    for major, expected in verdicts.items():
        CASES[f"{title}, version {major}"] = build(*arguments, major=major, **options), expected


def passes(title, verdict, found, expected):
    case(title, verdict, "aload_0 areturn", f"({found}){expected}")


# Values, and the limits of the frame.
case("wrong operand", "expected int on the stack, found float", "iconst_0 fconst_0 iadd return")
case("underflow", "expected int, found an empty stack", "ineg return")
case("overflow", "beyond max_stack", "lconst_0 return", stack=1)
case("overflow by dup", "beyond max_stack", "iconst_0 dup return", stack=1)
case("unset local", "expected int in local 1, found top", "iload_1 return")
case("local past the end", "local 2 lies beyond", "lconst_0 lstore_1 return", locals=2)
case("parameters past the end", "fill 2 slots", "return", "(J)V", locals=1)
case("wide local", OK, "iconst_0 wide istore 1 0 wide iinc 1 0 0 1 return", locals=257)
case("second half overwritten", "expected long", "iconst_0 istore_1 lload_0 return", "(J)V")
case(
    "first half overwritten", "expected int in local 1", "iconst_0 istore_0 iload_1 return", "(J)V"
)
case("overlapping longs", "expected long", "lconst_0 lstore_1 lload_0 return", "(J)V")
case("pop of half", "half a long", "lconst_0 pop return")
case("swap of halves", "half a long", "lconst_0 swap return")
case("dup2 across values", "half a long", "lconst_0 iconst_0 dup2 return")
case("dup_x1 into a long", "half a long", "lconst_0 iconst_0 dup_x1 return")
case("dup_x2 order", OK, "dconst_0 iconst_0 dup_x2 ineg pop dneg pop2 ireturn", "()I")
case(
    "dup2_x1 order",
    OK,
    "aconst_null iconst_0 fconst_0 dup2_x1 fneg pop ineg pop monitorenter freturn",
    "()F",
)
case("dup2_x2 order", OK, "lconst_0 dconst_0 dup2_x2 dneg pop2 lneg pop2 dreturn", "()D")
case("wrong return", "expected void to be returned, found int", "iconst_0 ireturn")
case("boolean is int", OK, "iconst_2 ireturn", "()Z")

# Static constraints.
case("off the end", "runs off the end", "nop")
case("unknown opcode", "unknown opcode 202", "return 202")
case("cut instruction", "runs past the end", "return sipush 0")
case("into an instruction", "where no instruction starts", "goto 0 2 return")
case("before the code", "where no instruction starts", "goto 255 255")
case("dead code", {49: OK, 50: OK, 52: "expected a stack map frame"}, "return iadd")
case("array type", "unknown array type 3", "iconst_0 newarray 3 return")
case("new array", "expected a class, found int[]", "new C:[I return")
case("dimensions", "cannot make 2 dimensions", "iconst_0 dup multianewarray C:[I 2 return")
case("no dimensions", "cannot make 0 dimensions", "multianewarray C:[I 0 return")
case("256 dimensions", "more than 255", f"iconst_0 anewarray C:{'[' * 255}I return")
case("class constant", {48: "a loadable constant", 49: OK}, "ldc_w C:T return")
case("narrow ldc2", "two words", "ldc2_w S:text return")
case("interface count", "to be 1 and 0", "aconst_null invokeinterface I:p/Far.m:()V 2 0 return")
case(
    "static of an interface",
    {51: "expected Methodref", 52: OK},
    "invokestatic I:p/Far.m:()V return",
)
case(
    "virtual constructor", "cannot call <init>", f"{NEW} invokevirtual M:{OBJECT}.<init>:()V return"
)
case(
    "field of an array",
    {49: OK, 52: "one of an array"},
    "aconst_null getfield F:[I.length:I return",
)
case("static field of an array", OK, "getstatic F:[I.f:I return")
case(
    "constructor with a result",
    {52: "a constructor's result"},
    f"{NEW} invokespecial I:{OBJECT}.<init>:()I return",
)
case(
    "switch padding",
    {49: "zeros", 50: "zeros", 51: OK},
    "iconst_0 lookupswitch 1 1 @@a 0 0 0 0 a: return",
    frames={12: ""},
)
case(
    "switch order",
    "increasing order",
    "iconst_0 lookupswitch align @@a 0 0 0 2 0 0 0 1 @@a 0 0 0 1 @@a a: return",
    frames={28: ""},
)

# Assignability.
passes("subclass", OK, "Lp/Middle;", "Lp/Base;")
passes("superclass", "expected p/Middle on the stack, found p/Base", "Lp/Base;", "Lp/Middle;")
passes("anything for an interface", OK, f"L{OBJECT};", "Lp/Far;")
passes("interface for a class", "expected p/Base", "Lp/Far;", "Lp/Base;")
passes("array as Cloneable", OK, "[I", "Ljava/lang/Cloneable;")
passes("primitives as an interface", {49: OK, 52: "found int[]"}, "[I", "Lp/Far;")
passes("nested primitives as interfaces", {49: OK, 52: "found int[][]"}, "[[I", "[Lp/Far;")
passes("nested primitives as an interface", "found int[][]", "[[I", "Lp/Far;")
passes("objects as an interface", "found java/lang/Object[]", f"[L{OBJECT};", "Lp/Far;")
passes("covariant arrays", OK, "[[Lp/Middle;", "[[Lp/Base;")
passes("arrays as objects", OK, "[[I", f"[L{OBJECT};")
passes("arrays as Serializables", OK, "[[I", "[Ljava/io/Serializable;")
passes("primitives as objects", "found int[]", "[I", f"[L{OBJECT};")
passes("booleans as bytes", "expected byte[]", "[Z", "[B")
passes("Cloneable as an array", "expected int[]", "Ljava/lang/Cloneable;", "[I")
passes("Cloneable as a class", "expected p/Base", "Ljava/lang/Cloneable;", "Lp/Base;")
case("baload of booleans", OK, "aload_0 iconst_0 baload ireturn", "([Z)I")
case("element of null", OK, "aconst_null iconst_0 aaload areturn", "()[I")
case("length of a string", "expected an array", "ldc_w S:text arraylength return")
case("throw a string", "expected java/lang/Throwable", "ldc_w S:text athrow")

# Joins.
EITHER = "iload_2 ifeq @a aload_0 goto @b a: aload_1 b:"
case("common superclass", {49: OK}, f"{EITHER} areturn", "(Lp/Middle;Lp/Other;I)Lp/Base;")
case(
    "no common subclass",
    {49: "found p/Base"},
    f"{EITHER} areturn",
    "(Lp/Middle;Lp/Other;I)Lp/Other;",
)
case("arrays merge", {49: OK}, f"{EITHER} areturn", "([Lp/Middle;[Lp/Other;I)[Lp/Base;")
case("unlike arrays merge", {49: "an array"}, f"{EITHER} arraylength return", "([I[FI)V")
case("uneven arrays merge", {49: OK}, f"{EITHER} areturn", f"([[[I[Lp/Base;I)[L{OBJECT};")
case(
    "unlike values",
    {49: "another path"},
    "iload_0 ifeq @a iconst_0 goto @b a: fconst_0 b: return",
    "(I)V",
)
case("unlike depths", {49: "expected 0 slots"}, "iload_0 ifeq @a iconst_0 a: return", "(I)V")
case("no frame", {49: OK, 50: OK, 51: "frame at offset 3"}, "goto @a a: return")
case("wrong frame", {50: OK, 51: "expected int in local 0"}, "goto @a a: return", frames={3: "I"})
case("frame forgets", {52: "found top"}, "nop iload_0 return", "(I)V", frames={1: "top"})
case(
    "frame off an instruction",
    {50: OK, 52: "not at an instruction"},
    "bipush 0 return",
    frames={1: ""},
)
case("frame past the code", {50: OK, 52: "not at an instruction"}, frames={9: ""})
case(
    "frame of too many locals",
    {50: OK, 52: "max_locals"},
    "nop return",
    frames={1: "top top"},
    locals=1,
)
case(
    "frame of too deep a stack",
    {50: OK, 52: "max_stack"},
    "return return",
    frames={1: "| J"},
    stack=1,
)
case("frame names no new", {50: OK, 52: "expects a new"}, "return return", frames={1: "| 0"})
case("top on the stack", {52: "found top"}, "iconst_0 pop return", frames={1: "| top"})
case("long as two tops", {52: OK}, "lconst_0 return", frames={1: "| top top"})
case("chop too many", {50: OK, 52: "removes more"}, frames=table([b"\xfa" + u2(0)]))
case(
    "append too many", {50: OK, 52: "max_locals"}, frames=table([b"\xfc" + u2(0) + b"\0"]), locals=0
)
case("reserved frame type", {49: OK, 50: "reserved"}, frames=table([b"\x80"]))
case("unknown item", {50: "unknown tag 9"}, frames=table([b"\x40\x09"]))
case("item of no class", {50: "expected Class"}, frames=table([b"\x40\x07" + u2(1)]))
case("map cut short", {50: "cut short"}, frames=u2(1))
case("map too long", {50: "extra bytes"}, frames=u2(1, 0))
case("bytes after no frames", {52: OK}, frames=u2(0, 0))
case("map with no bytes", {52: OK}, frames=b"")
case(
    "too many locals, then no stack", {50: OK}, frames=table([b"\xff" + u2(0, 1) + b"\0"]), locals=0
)
case("misplaced frame, then a malformed one", {50: OK}, frames=table([b"\x09", b"\x80"]))

# Handlers.
CATCH = {"handlers": [(0, 1, 2, None)]}
case("handler", OK, "nop return athrow", frames={2: "| java/lang/Throwable"}, **CATCH)
case("handler without a stack", "max_stack is 0", "nop return return", stack=0, **CATCH)
case(
    "handler's frame too narrow",
    {52: "expected java/lang/Error"},
    "nop return athrow",
    frames={2: "| java/lang/Error"},
    **CATCH,
)
case(
    "catch a string",
    "to catch a java/lang/Throwable",
    "return return",
    handlers=[(0, 1, 1, STRING)],
)
case("empty range", "no run of instructions", "return return", handlers=[(0, 0, 1, None)])
for end, verdict in {2: OK, 3: "found"}.items():
    case(
        f"store under a handler to {end}",
        verdict,
        "fconst_0 fstore_0 return iload_0 return",
        "(I)V",
        handlers=[(0, end, 3, None)],
        frames={3: f"I | {OBJECT}"},
    )

# Uninitialized objects.
case("use before the constructor", "found uninitialized(0)", f"{NEW} areturn", f"()L{OBJECT};")
case("every copy is initialized", OK, f"{NEW} dup astore_0 {INIT} aload_0 areturn", f"()L{OBJECT};")
case("constructed twice", "expected an uninitialized", f"{NEW} dup {INIT} {INIT} return")
case("another's constructor", f"constructor of {STRING}", f"new C:{STRING} {INIT} return")
case("cast before the constructor", "found uninitialized", f"{NEW} checkcast C:T return")
case(
    "lock before the constructor", {49: "found uninitialized", 52: OK}, f"{NEW} monitorenter return"
)
case(
    "compare before the constructor",
    {49: "found uninitialized", 52: OK},
    f"{NEW} dup if_acmpeq @a a: return",
    frames={7: ""},
)
case("test before the constructor", OK, f"{NEW} ifnull @a a: return", frames={6: ""})
case("loop before the constructor", OK, f"{NEW} a: goto @a", frames={3: "| 0"})
case("loop before super", OK, "a: nop goto @a", frames={0: "this"}, **CONSTRUCTOR)
case("new object left behind by a loop", OK, f"a: {NEW} astore_0 goto @a", frames={0: ""})
case("no super", "before calling super()", **CONSTRUCTOR)
case("throw in place of super", OK, "aconst_null athrow", **CONSTRUCTOR)
case(
    "super on one path",
    "super()",
    f"iload_1 ifeq @a aload_0 {INIT} a: return",
    "(I)V",
    frames={8: ""},
    **CONSTRUCTOR,
)
case(
    "skip a superclass", "its superclass", f"aload_0 {INIT} return", extends="p/Base", **CONSTRUCTOR
)
for title, verdict, code in [
    ("own field before super", OK, f"aload_0 aconst_null putfield F:T.own:L{OBJECT};"),
    ("other field before super", "found uninitializedThis", "aload_0 iconst_0 putfield F:T.x:I"),
    ("read before super", "found uninitializedThis", f"aload_0 getfield F:T.own:L{OBJECT};"),
    (
        "this in its own field",
        {49: OK, 52: "found uninitializedThis"},
        f"aload_0 dup putfield F:T.own:L{OBJECT};",
    ),
]:
    case(title, verdict, f"{code} aload_0 {INIT} return", **CONSTRUCTOR)
case(
    "super under a handler",
    {49: OK, 52: "expected uninitializedThis"},
    f"aload_0 {INIT} return athrow",
    handlers=[(0, 4, 5, None)],
    frames={5: "this | java/lang/Throwable"},
    **CONSTRUCTOR,
)
case(
    "return after a failed super",
    "super()",
    f"aload_0 {INIT} return return",
    handlers=[(1, 4, 5, None)],
    frames={5: f"| {OBJECT}"},
    **CONSTRUCTOR,
)
case(
    "retry a failed constructor",
    "in local 0",
    f"{NEW} dup astore_0 {INIT} return aload_0 {INIT} return",
    handlers=[(5, 8, 9, None)],
    frames={9: f"0 | {OBJECT}"},
)

# invokespecial.
for title, verdict, reference in [
    ("grandparent", OK, "M:p/Base"),
    ("stranger", "found one of p/Other", "M:p/Other"),
    ("direct interface", {49: "found one of p/Near", 52: OK}, "M:p/Near"),
    ("default method", {52: OK}, "I:p/Near"),
    ("indirect default method", {52: "found one of p/Far"}, "I:p/Far"),
    ("indirect interface", "found one of p/Far", "M:p/Far"),
    ("grandparent as an interface", {52: OK}, "I:p/Base"),
]:
    case(
        f"special {title}",
        verdict,
        f"aload_0 invokespecial {reference}.m:()V return",
        implements=["p/Near"],
        **HEIR,
    )
case(
    "special on another object",
    "expected T",
    "aload_1 invokespecial M:p/Base.m:()V return",
    "(Lp/Base;)V",
    **HEIR,
)

# Protected access.
for use in [
    "getfield F:p/Base.guarded:I",
    "iconst_0 putfield F:p/Middle.guarded:I",
    "invokevirtual M:p/Middle.guarded:()V",
]:
    title, code = f"protected {use.split()[-2]}", f"aload_1 {use} return"
    case(f"{title} of ours", OK, code, "(LT;)V", **HEIR)
    case(f"{title} of another", "for the protected p/Base.guarded", code, "(Lp/Middle;)V", **HEIR)
    case(f"{title} in its package", OK, code, "(Lp/Middle;)V", this="p/T", **HEIR)
case(
    "protected of a stranger",
    OK,
    "aload_1 getfield F:p/Other.guarded:I return",
    "(Lp/Other;)V",
    **HEIR,
)
case(
    "protected constructor",
    "for the protected",
    "new C:p/Base invokespecial M:p/Base.<init>:()V return",
    **HEIR,
)
case(
    "inherited constructor",
    "for the protected",
    "new C:p/Middle invokespecial M:p/Middle.<init>:()V return",
    **HEIR,
)
CLONE = f"aload_0 invokevirtual M:{OBJECT}.clone:()L{OBJECT}; return"
case("clone an array", OK, CLONE, "([I)V")
case("clone a string", "for the protected", CLONE, f"(L{STRING};)V")
case(
    "an interface clones an Object",
    {52: "for the protected"},
    CLONE,
    f"(L{OBJECT};)V",
    access=0x601,
)
case("an interface clones a string", {52: OK}, CLONE, f"(L{STRING};)V", access=0x601)
case(
    "finalize an array",
    "for the protected",
    f"aload_0 invokevirtual M:{OBJECT}.finalize:()V return",
    "([I)V",
)

# Subroutines.
RET = "s: astore_3 ret 3"
case("subroutine", {45: OK, 50: OK, 51: "jsr and ret"}, f"jsr @s return {RET}")
for title, verdict, code in [
    (
        "keeps each caller's locals",
        OK,
        f"iconst_0 istore_0 jsr @s iload_0 i2f fstore_0 jsr @s fload_0 return {RET}",
    ),
    ("sets a local", OK, "jsr @s iload_0 return s: astore_3 iconst_0 istore_0 ret 3"),
    (
        "spoils a local",
        "found float",
        "iconst_0 istore_0 jsr @s iload_0 return s: astore_3 fconst_0 fstore_0 ret 3",
    ),
    (
        "spoils half a long",
        "expected long",
        "lconst_0 lstore_0 jsr @s lload_0 return s: astore_1 ret 1",
    ),
    (
        "reads a local",
        f"found {OBJECT}",
        "ldc_w C:T astore_0 jsr @s ldc_w S:a astore_0 jsr @s "
        f"aload_0 invokevirtual M:{STRING}.m:()V return s: astore_3 aload_0 pop ret 3",
    ),
    ("nested", OK, f"jsr @a return a: astore_2 jsr @s ret 2 {RET}"),
    ("leaves two at once", OK, "jsr @a return a: astore_2 jsr @s s: pop ret 2"),
    ("never returns", OK, "goto @a s: return a: jsr @s"),
    ("returns off the end", "runs off the end", f"goto @a {RET} a: jsr @s"),
    ("recursive", "calls itself", "jsr @s return s: astore_3 jsr @s ret 3"),
    ("returns twice", "more than one ret", f"jsr @s ret 3 {RET}"),
    (
        "has two rets",
        "more than one ret",
        "jsr @s return s: astore_3 iconst_0 ifeq @a ret 3 a: ret 3",
    ),
    ("loads its address", "found returnAddress(4)", "jsr @s return s: astore_3 aload_3 return"),
    ("returns through an int", "a return address", "iconst_0 istore_0 ret 0"),
    (
        "shared by two levels",
        "not every path",
        f"jsr @s jsr @a return a: astore_2 jsr @s ret 2 {RET}",
    ),
    ("keeps a new object in a local", OK, f"{NEW} astore_0 jsr @s aload_0 {INIT} return {RET}"),
    ("takes a new object", "found top", f"{NEW} astore_0 jsr @s return s: aload_0 return"),
    ("passes a new object on the stack", "found top", f"{NEW} jsr @s {INIT} return {RET}"),
    ("loops over a new object", OK, f"{NEW} jsr @s return s: astore_3 a: goto @a"),
    ("drops a new object", OK, f"{NEW} jsr @s pop return {RET}"),
]:
    case(f"subroutine {title}", {49: verdict}, code)
case(
    "subroutine calls super",
    {49: OK},
    f"jsr @s aload_0 checkcast C:T return s: astore_3 aload_0 {INIT} ret 3",
    **CONSTRUCTOR,
)
