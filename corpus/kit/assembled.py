"""Programs assembled by hand, which between them execute every opcode.

A case returns its classes, and `T` has `main`.
"""

import math
import tempfile
from pathlib import Path

from kit.assembler import ClassBuilder, assemble, table, u2, u4
from kit.reference_tools import DATA, JDK25

RECORD = DATA / "assembled.json"
CASES = {}
OBJECT = "java/lang/Object"
INTERFACE, ABSTRACT, INSTANCE, STATIC = 0x601, 0x401, 0x1, 0x9
ARRAY_TYPES = dict(zip("ZCFDBSIJ", range(4, 12), strict=True))

INTS = [0, 1, -1, 2, -7, 31, 32, 33, 63, 64, 127, 128, 65535, -32769, 16777217, 2**31 - 1, -(2**31)]
LONGS = [0, 1, -1, 3, -113, 2**32, 2**53 + 1, 2**60 + 2**36 + 1, -(2**60) - 2**36 - 1]
LONGS += [2**60 + 2**36, 0x1234_5678_9ABC_DEF0, 2**63 - 1, -(2**63)]
FLOATS = [0.0, -0.0, 1.0, -1.5, 0.1, 3.0, 16777216.0, 16777218.0, 2.0**31, -(2.0**63), 1.4e-45]
FLOATS += [1.1754944e-38, 3.4028234e38, -113.0, math.inf, -math.inf, math.nan]
DOUBLES = [*FLOATS, 5e-324, 1e308, 1 + 2**-24, 1 + 3 * 2**-24, 3.4028235677973366e38, 2**-150]
VALUES = {"I": INTS, "J": LONGS, "F": FLOATS, "D": DOUBLES}
LETTERS = {"I": "i", "J": "l", "F": "f", "D": "d"}


class Program(ClassBuilder):
    """A class whose instructions name members in words, as in `virtual a/B size ()I`."""

    def __init__(self, name="T", superclass=OBJECT, interfaces=(), **options):
        super().__init__(name, superclass, **options)
        self.name = name
        self.interfaces = [self.cls(interface) for interface in interfaces]
        if not self.flags & 0x200:
            parent = self.call(f"special {superclass} <init> ()V")
            self.define("<init> ()V", "aload_0", parent, "return", flags=INSTANCE)

    def define(self, signature, *parts, flags=STATIC, **options):
        self.method(*signature.split(), self.code(assemble(*parts), **options), flags=flags)
        return self

    def main(self, *parts, **options):
        options = {"stack": 12, **options}
        return self.define("main ([Ljava/lang/String;)V", *parts, "return", **options)

    def call(self, words, interface=False):
        kind, *member = words.split()
        index = u2(self.methodref(*member, interface or kind == "interface"))
        return assemble("invoke" + kind, index, b"\1\0" if kind == "interface" else b"")

    def access(self, words):
        mnemonic, *member = words.split()
        return assemble(mnemonic, u2(self.fieldref(*member)))

    def new(self, name):
        return assemble("new", u2(self.cls(name)), "dup", self.call(f"special {name} <init> ()V"))

    def push(self, kind, value):
        make = {"I": self.integer, "J": self.long, "F": self.float, "D": self.double}
        index = make.get(kind, self.string)(value)
        return assemble("ldc2_w" if kind in "JD" else "ldc_w", u2(index))

    def bootstrap(self, owner, name, descriptor, *arguments):
        """Declare the one bootstrap method, whose number is 0."""
        lookup = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
        row = u2(self.handle(6, owner, name, lookup + descriptor)) + table(map(u2, arguments))
        self.attributes.append(self.attribute("BootstrapMethods", table([row])))

    def handle(self, kind, *member):
        return self.constant(15, bytes([kind]) + u2(self.methodref(*member)))

    def says(self, signature, text, flags=INSTANCE):
        return self.define(
            signature, printed(self, "S", self.push("S", text)), "return", flags=flags
        )

    def attempt(self, *parts):
        """A call of a method that runs the parts, and prints the class of what they throw."""
        body = assemble(*parts, "return")
        name = [
            self.call(f"virtual {OBJECT} getClass ()Ljava/lang/Class;"),
            self.call("virtual java/lang/Class getName ()Ljava/lang/String;"),
        ]
        handler = assemble("astore_0", printed(self, "S", "aload_0", *name), "return")
        method = f"attempt{len(self.methods)} ()V"
        self.define(method, body, handler, handlers=[(0, len(body), len(body), 0)])
        return self.call(f"static {self.name} {method}")


def printed(c, kind, *parts):
    """Print the value that the parts push. Kind `S` is a String."""
    parameter = {"S": "Ljava/lang/String;", "L": f"L{OBJECT};"}.get(kind, kind)
    stream = c.access("getstatic java/lang/System out Ljava/io/PrintStream;")
    return assemble(stream, *parts, c.call(f"virtual java/io/PrintStream println ({parameter})V"))


def case(function):
    CASES[function.__name__] = function
    return function


def build(name):
    """A case's class files, by class name."""
    return {program.name: program.build() for program in CASES[name]()}


def operation(c, mnemonic, operands, result):
    """Print a hash of an instruction's results for all edge values, but a division by zero."""
    as_long = {
        "I": assemble("i2l"),
        "J": b"",
        "F": assemble(c.call("static java/lang/Float floatToIntBits (F)I"), "i2l"),
        "D": c.call("static java/lang/Double doubleToLongBits (D)J"),
    }
    first, second = operands[0], operands[-1]
    loads = [
        assemble(c.access(f"getstatic T {kind} [{kind}"), counter, LETTERS[kind] + "aload")
        for kind, counter in zip(operands, ["iload_2", "iload_3"], strict=False)
    ]
    start = int(mnemonic.split()[0] in ("idiv", "irem", "ldiv", "lrem"))
    end = len(VALUES[second]) if len(operands) == 2 else 1
    name = f"{mnemonic.split()[0]} ()V"
    c.define(
        name,
        *["lconst_0 lstore_0 iconst_0 istore_2 outer: bipush", start, "istore_3 inner:"],
        *[
            "lload_0 dup2 bipush",
            29,
            "lushr lxor",
            c.push("J", 1_000_003),
            "lmul",
            *loads,
            mnemonic,
            as_long[result],
        ],
        *["ladd lstore_0 iinc", 3, 1, "iload_3 bipush", end, "if_icmplt @inner"],
        *["iinc", 2, 1, "iload_2 bipush", len(VALUES[first]), "if_icmplt @outer"],
        *[printed(c, "S", c.push("S", name)), printed(c, "J", "lload_0"), "return"],
    )
    return c.call(f"static T {name}")


def operations(rows):
    c = Program()
    setup = []
    for kind, values in VALUES.items():
        c.field(kind, "[" + kind)
        setup += ["bipush", len(values), "newarray", ARRAY_TYPES[kind]]
        for at, value in enumerate(values):
            setup += ["dup bipush", at, c.push(kind, value), LETTERS[kind] + "astore"]
        setup.append(c.access(f"putstatic T {kind} [{kind}"))
    return [c.main(*setup, *[operation(c, *row) for row in rows])]


@case
def arithmetic():
    rows = [(LETTERS[kind] + "neg", kind, kind) for kind in "IJFD"]
    for names, kinds in [("add sub mul div rem", "IJFD"), ("and or xor", "IJ")]:
        rows += [(LETTERS[k] + name, k + k, k) for name in names.split() for k in kinds]
    rows += [(LETTERS[k] + name, k + "I", k) for name in ("shl", "shr", "ushr") for k in "IJ"]
    return operations(rows)


@case
def conversions():
    rows = [(f"{LETTERS[a]}2{LETTERS[b]}", a, b) for a in "IJFD" for b in "IJFD" if a != b]
    return operations([*rows, ("i2b", "I", "I"), ("i2c", "I", "I"), ("i2s", "I", "I")])


@case
def comparisons():
    rows = [("lcmp", "JJ", "I")]
    rows += [(LETTERS[k] + name, k + k, "I") for name in ("cmpl", "cmpg") for k in "FD"]
    outcome = " @yes iconst_0 goto @done yes: iconst_1 done:"
    for condition in ("eq", "ne", "lt", "ge", "gt", "le"):
        rows += [(f"if{condition}{outcome}", "I", "I"), (f"if_icmp{condition}{outcome}", "II", "I")]
    return operations(rows)


@case
def constants():
    c = Program()
    lines = [printed(c, "I", f"iconst_{n}") for n in ("m1", 0, 1, 2, 3, 4, 5)]
    lines += [printed(c, k, f"{LETTERS[k]}const_{n}") for k in "JFD" for n in (0, 1)]
    lines += [printed(c, "F", "nop fconst_2"), printed(c, "L", "aconst_null")]
    lines += [printed(c, "I", "bipush", -128), printed(c, "I", "sipush", u2(-32768))]
    lines += [printed(c, "I", "ldc", c.integer(-113)), printed(c, "L", "ldc", c.cls("[[I"))]
    for name, descriptor, index in [("a", "B", c.integer(-5)), ("b", "D", c.double(0.1))]:
        c.field(name, descriptor, c.attribute("ConstantValue", u2(index)))
        read = c.access(f"getstatic T {name} {descriptor}")
        lines.append(printed(c, descriptor.replace("B", "I"), read))
    return [c.main(*lines)]


@case
def local_variables():
    c = Program()
    lines = []
    for kind, letter in [*LETTERS.items(), ("S", "a")]:
        forms = [[f"{letter}%s_{n}"] for n in range(4)]
        forms += [[f"{letter}%s", 200], [f"wide {letter}%s", u2(300)]]
        for at, (mnemonic, *index) in enumerate(forms):
            value = c.push(kind, str(at) if kind == "S" else at)
            lines += [
                value,
                mnemonic % "store",
                *index,
                printed(c, kind, mnemonic % "load", *index),
            ]
    lines += [c.push("I", 2**31 - 1), "wide istore", u2(299), "wide iinc", u2(299, 30000)]
    lines += [printed(c, "I", "wide iload", u2(299))]
    lines += ["iconst_0 istore_1 iinc", 1, -128, printed(c, "I", "iload_1")]
    return [c.main(*lines, locals=302)]


@case
def stack_shuffles():
    """Every form of each, as the kinds that it finds and those that it leaves."""
    forms = """pop:IF:I pop2:IFS:I pop2:IJ:I swap:IS:SI dup:F:FF dup_x1:IS:SIS dup_x2:IFS:SIFS
        dup_x2:JF:FJF dup2:IS:ISIS dup2:D:DD dup2_x1:IFS:FSIFS dup2_x1:SJ:JSJ dup2_x2:IFSI:SIIFSI
        dup2_x2:ISD:DISD dup2_x2:JFS:FSJFS dup2_x2:DJ:JDJ"""
    c = Program()
    lines = []
    for mnemonic, found, left in (form.split(":") for form in forms.split()):
        lines += [c.push(k, str(at) if k == "S" else at + 1) for at, k in enumerate(found)]
        lines.append(mnemonic)
        for kind in reversed(left):
            letter = LETTERS.get(kind, "a")
            lines += [f"{letter}store_1", printed(c, kind, f"{letter}load_1")]
    return [c.main(*lines)]


@case
def branches():
    c = Program()
    ends = "a: iconst_1 ireturn b: iconst_2 ireturn other: iconst_0 ireturn"
    c.define(
        "high (I)I", "iload_0 tableswitch align @@other", u4(2**31 - 2, 2**31 - 1), "@@a @@b", ends
    )
    c.define("low (I)I", "nop iload_0 tableswitch align @@other", u4(-1, 0), "@@a @@b", ends)
    pairs = [u4(2, -(2**31)), "@@a", u4(64), "@@b"]
    c.define("sparse (I)I", "nop nop iload_0 lookupswitch align @@other", *pairs, ends)
    c.define("empty (I)I", "iload_0 lookupswitch align @@other", u4(0), "other: iconst_3 ireturn")
    lines = [
        printed(c, "I", c.push("I", value), c.call(f"static T {name} (I)I"))
        for name in ("high", "low", "sparse", "empty")
        for value in (0, -1, 64, 2**31 - 1, -(2**31))
    ]
    outcome = "@yes iconst_0 goto_w @@done yes: iconst_1 done:"
    for first in ("aload_0", "aconst_null"):
        for test in ("ifnull", "ifnonnull", "aload_0 if_acmpeq", "aload_0 if_acmpne"):
            lines.append(printed(c, "I", first, test, outcome))
    return [c.main(*lines)]


@case
def subroutines():
    c = Program()
    c.define(
        "nested ()I",
        "iconst_1 istore_0 jsr @outer jsr_w @@outer iload_0 ireturn",
        *["outer: astore_1 jsr @inner iinc", 0, 3, "jsr @inner ret", 1],
        *["inner: wide astore", u2(260), "iload_0 iconst_2 imul istore_0 wide ret", u2(260)],
        locals=261,
    )
    c.define("leaves ()I", "iconst_4 jsr @sub iadd ireturn sub: astore_0 iconst_5 ret", 0)
    c.define("escapes ()I", "jsr @sub iconst_0 ireturn sub: pop iconst_3 ireturn")
    names = ("nested", "leaves", "escapes")
    return [c.main(*[printed(c, "I", c.call(f"static T {name} ()I")) for name in names])]


@case
def narrowing():
    """Arrays, fields and results keep only the bits that their type has."""
    c = Program()
    lines = []
    for kind, letter in zip("ZBCS", "bbcs", strict=True):
        value = c.push("I", 0x1_80F2)
        c.field("s" + kind, kind)
        c.field("f" + kind, kind, flags=INSTANCE)
        c.define("m ()" + kind, value, "ireturn")
        array = ["iconst_1 newarray", ARRAY_TYPES[kind], "dup iconst_0", value, letter + "astore"]
        static, field = f"static T s{kind} {kind}", f"field T f{kind} {kind}"
        lines += [
            printed(c, "I", *array, "iconst_0", letter + "aload"),
            printed(c, "I", value, c.access("put" + static), c.access("get" + static)),
            printed(
                c, "I", c.new("T"), "dup", value, c.access("put" + field), c.access("get" + field)
            ),
            printed(c, "I", c.call("static T m ()" + kind)),
        ]
    for kind, letter in [("J", "l"), ("F", "f"), ("D", "d")]:
        c.define("m ()" + kind, f"{letter}const_1 {letter}return")
        lines.append(printed(c, kind, c.call("static T m ()" + kind)))
    return [c.main(*lines)]


@case
def arrays():
    c = Program()
    strings = assemble("iconst_1 anewarray", u2(c.cls("java/lang/String")))
    cube = assemble("multianewarray", u2(c.cls("[[[J")), 2)
    lines = [printed(c, "I", "iconst_2 iconst_3", cube, "iconst_1 aaload arraylength")]
    lines += [printed(c, "L", "iconst_2 iconst_3", cube, "iconst_1 aaload iconst_2 aaload")]
    for name in (
        OBJECT,
        f"[L{OBJECT};",
        f"[[L{OBJECT};",
        f"[[[L{OBJECT};",
        "[[[I",
        "[Ljava/lang/Cloneable;",
    ):
        lines.append(printed(c, "Z", "iconst_0 iconst_0", cube, "instanceof", u2(c.cls(name))))
    faults = [
        ["iconst_0 iconst_m1", cube],
        ["iconst_m1 newarray", 4],
        [c.push("I", 2**31 - 1), "newarray", 11],
        [strings, "iconst_m1 aaload"],
        [strings, "iconst_1", c.new("T"), "aastore"],
        [strings, "iconst_0", c.new("T"), "aastore"],
        [strings, "checkcast", u2(c.cls("[LT;"))],
        ["aconst_null arraylength"],
        ["aconst_null iconst_0 iconst_0 iastore"],
        ["aconst_null athrow"],
        ["iconst_1 iconst_0 irem"],
        ["lconst_1 lconst_0 ldiv"],
    ]
    return [c.main(*lines, *[c.attempt(*parts) for parts in faults])]


@case
def monitors():
    c = Program()
    lock, done = c.new("T"), printed(c, "S", c.push("S", "balanced"))
    c.define("keeps ()V", lock, "monitorenter return")
    c.define("throws ()V", lock, "monitorenter aconst_null athrow")
    attempts = [
        [lock, "dup dup dup monitorenter monitorenter monitorexit monitorexit", done],
        [lock, "monitorexit"],
        ["aconst_null monitorenter"],
        [c.call("static T keeps ()V")],
        [c.call("static T throws ()V")],
    ]
    return [c.main(*[c.attempt(*parts) for parts in attempts])]


@case
def handlers():
    """The first row that fits wins, and a row's end is not part of it."""
    c = Program()
    names = ("java/lang/Error", "java/lang/RuntimeException", "java/lang/ArithmeticException")
    error, runtime, exact = map(c.cls, names)
    code = "iconst_5 iconst_1 iconst_0 idiv ireturn" + "".join(
        f" iconst_{n} ireturn" for n in range(4)
    )
    rows = [(0, 3, 5, 0), (3, 4, 7, error), (3, 4, 9, runtime), (0, 5, 11, exact)]
    c.define("pick ()I", code, handlers=rows)
    c.define("deep ()V", c.call("static T deep ()V"), "return")
    return [
        c.main(printed(c, "I", c.call("static T pick ()I")), c.attempt(c.call("static T deep ()V")))
    ]


@case
def overriding():
    """Package-private and private methods, and a `super` call that names a class too far up."""
    a = Program("p/A").says("m ()V", "A.m", 0).says("n ()V", "A.n", 0).says("s ()V", "A.s")
    calls = [assemble("aload_0", a.call(f"virtual p/A {name} ()V")) for name in "mn"]
    a.define("both ()V", *calls, "return", flags=INSTANCE)
    b = Program("p/B", "p/A").says("n ()V", "B.n").says("s ()V", "B.s")
    c = Program("T", "p/B").says("m ()V", "T.m").says("n ()V", "T.n").says("s ()V", "T.s", 0x2)
    lines = [
        c.call("virtual p/A both ()V"),
        c.call("special p/A s ()V"),
        c.call("virtual p/A s ()V"),
    ]
    return [a, b, c.main(*[assemble(c.new("T"), line) for line in lines])]


@case
def default_methods():
    def interface(name, *parents):
        return Program(name, interfaces=parents, flags=INTERFACE, major=52)

    top, left, right = interface("Top"), interface("Left", "Top"), interface("Right", "Top")
    for each in (top, left, right):
        each.says("m ()V", each.name).says("<clinit> ()V", "initialise " + each.name, STATIC)
    again = interface("Again", "Top").says("<clinit> ()V", "never", STATIC)
    again.method("m", "()V", flags=ABSTRACT)
    users = {"A": ["Top", "Left"], "B": ["Left", "Right"], "C": ["Again"], "D": []}
    c = Program()
    attempts = [c.attempt(c.new(name), c.call("interface Top m ()V")) for name in "ACD"]
    attempts.append(c.attempt(c.new("B"), c.call("virtual B m ()V")))
    classes = [Program(name, interfaces=parents) for name, parents in users.items()]
    return [top, left, right, again, *classes, c.main(*attempts)]


@case
def linkage_errors():
    c = Program().says("instance ()V", "never").says("shared ()V", "never", STATIC)
    c.field("shared", "I")
    broken = Program("Broken").define("<clinit> ()V", "iconst_1 iconst_0 idiv return")
    others = [broken, Program("Heir", "Broken"), Program("Vague", flags=0x421)]
    others += [Program("Egg", "Hen"), Program("Hen", "Egg")]
    attempts = [[c.new(name)] for name in ("Heir", "Broken", "Heir", "Vague", "Absent", "Egg")]
    attempts += [
        [c.call("static T absent ()V")],
        [c.access("getstatic T absent I")],
        [c.call("static T instance ()V")],
        [c.new("T"), c.call("virtual T shared ()V")],
        [c.new("T"), c.access("getfield T shared I")],
        [printed(c, "Z", "aconst_null instanceof", u2(c.cls("Absent")))],
    ]
    return [*others, c.main(*[c.attempt(*parts) for parts in attempts])]


@case
def a_method_reference_that_converts():
    """The captured int is passed as it is, the Integer is widened, and the result is boxed."""
    c = Program(major=52).define("add (IJ)D", "iload_0 i2l lload_1 ladd l2d dreturn")
    erased, exact = f"(L{OBJECT};)L{OBJECT};", "(Ljava/lang/Integer;)Ljava/lang/Double;"
    types = [c.constant(16, u2(c.utf8(descriptor))) for descriptor in (erased, exact)]
    rest = "MethodType;", "MethodType;", "MethodHandle;", "MethodType;", ")", "CallSite;"
    descriptor = "".join(part if part == ")" else "Ljava/lang/invoke/" + part for part in rest)
    arguments = types[0], c.handle(6, "T", "add", "(IJ)D"), types[1]
    c.bootstrap("java/lang/invoke/LambdaMetafactory", "metafactory", descriptor, *arguments)
    site = c.constant(18, u2(0, c.name_and_type("apply", "(I)Ljava/util/function/Function;")))
    boxed = ["iconst_4", c.call("static java/lang/Integer valueOf (I)Ljava/lang/Integer;")]
    apply = u2(c.methodref("java/util/function/Function", "apply", erased, True))
    made = ["iconst_3 invokedynamic", u2(site, 0)]
    c.define(f"result ()L{OBJECT};", *made, *boxed, "invokeinterface", apply, 2, 0, "areturn")
    return [c.main(printed(c, "L", c.call(f"static T result ()L{OBJECT};")))]


@case
def a_dynamic_constant():
    c = Program(major=55)
    descriptor = f"Ljava/lang/Class;Ljava/lang/Class;)L{OBJECT};"
    c.field("big", "J", c.attribute("ConstantValue", u2(c.long(-(2**63)))), flags=0x19)
    c.bootstrap("java/lang/invoke/ConstantBootstraps", "getStaticFinal", descriptor, c.this)
    constant = c.constant(17, u2(0, c.name_and_type("big", "J")))
    return [c.main(printed(c, "J", "ldc2_w", u2(constant)))]


@case
def method_types_and_handles_as_constants():
    c = Program(major=52).define("add (IJ)D", "dconst_0 dreturn")
    method_type = c.constant(16, u2(c.utf8("([[ILjava/lang/String;)V")))
    handle = c.handle(6, "T", "add", "(IJ)D")
    is_handle = "instanceof", u2(c.cls("java/lang/invoke/MethodHandle"))
    shown = printed(c, "L", "ldc_w", u2(method_type))
    return [c.main(shown, printed(c, "Z", "ldc_w", u2(handle), *is_handle))]


def hotspot_output(name):
    with tempfile.TemporaryDirectory() as folder:
        for class_name, data in build(name).items():
            path = Path(folder, class_name + ".class")
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(data)
        return JDK25.run("java", "-Xint", "-cp", folder, "T").stdout
