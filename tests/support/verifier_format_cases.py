"""Classes that test the format checks and inheritance. tests/reference has HotSpot confirm each."""

from kit.assembler import table, u2
from support.verifier_classes import OBJECT, add_method, build

OK = None
CASES = {}
INTERFACE = 0x601


def case(title, verdict, edit=None, code="", **options):
    """`verdict` holds at version 61, unless it is a dictionary by version."""
    for major, expected in (verdict if isinstance(verdict, dict) else {61: verdict}).items():
        CASES[f"{title}, version {major}"] = (
            build(code, major=major, edit=edit, **options),
            expected,
        )


def attribute(title, verdict, name, body, times=1, **options):
    """An attribute of the class. `body` makes its bytes from the builder."""
    case(
        title,
        verdict,
        lambda b: b.attributes.extend([b.attribute(name, body(b))] * times),
        **options,
    )


def in_code(title, verdict, **bodies):
    """Attributes of the code `bipush 0; return`, which has two locals."""

    def edit(b):
        attributes = [b.attribute(name, body(b)) for name, body in bodies.items()]
        b.method("m", "()V", b.code(b"\x10\x00\xb1", locals=2, attributes=attributes))

    case(title, verdict, edit)


def variables(*rows):
    return lambda b: table(
        u2(start, length, b.utf8("v"), b.utf8(type), slot) for start, length, type, slot in rows
    )


def handle(b, kind, member):
    return b.constant(15, bytes([kind]) + u2(member))


def constant_field(descriptor, flags):
    return lambda b: b.field(
        "f", descriptor, b.attribute("ConstantValue", u2(b.integer(1))), flags=flags
    )


case("version", {44: "no class version 44.0", 45: OK, 69: OK})
case("minor version", {55: OK, 56: "no class version 56.1"}, lambda b: setattr(b, "minor", 1))

# Constants and names.
case("zero byte", "not modified UTF-8", lambda b: b.utf8(b"\0"))
case("four-byte character", {47: "UTF-8", 61: "UTF-8"}, lambda b: b.utf8("\U0001f600"))
case("overlong character", {47: OK, 48: "UTF-8"}, lambda b: b.utf8(b"\xc1\x81"))
case("lone surrogate", OK, lambda b: b.utf8(b"\xed\xa0\x80\xc0\x80"))
case("string of a class", "expected Utf8", lambda b: b.constant(8, u2(b.this)))
case("second slot of a long", "found no constant", lambda b: b.constant(7, u2(b.long(1) + 1)))
case(
    "method type",
    {50: "needs class version 51", 51: OK},
    lambda b: b.constant(16, u2(b.utf8("()V"))),
)
case("package outside a module", "only a module", lambda b: b.constant(20, u2(b.utf8("p"))))
case(
    "call site with no bootstrap",
    "no bootstrap method 0",
    lambda b: b.constant(18, u2(0, b.name_and_type("m", "()V"))),
)
case("field with a method's type", "a field descriptor", lambda b: b.fieldref("T", "f", "()V"))
case("reference to <clinit>", "cannot name <clinit>", lambda b: b.methodref("T", "<clinit>", "()V"))
case(
    "constructor with a result",
    "cannot have the descriptor",
    lambda b: b.methodref("T", "<init>", "()I"),
)
case("interface's constructor with a result", OK, lambda b: b.methodref("T", "<init>", "()I", True))
case(
    "interface's <clinit> with a parameter",
    OK,
    lambda b: b.methodref("T", "<clinit>", "(I)V", True),
)
case("name and type that do not suit", OK, lambda b: b.name_and_type("<init>", "()I"))
case("handle kind", "unknown method handle", lambda b: handle(b, 10, b.fieldref("T", "f", "I")))
case(
    "handle of a constructor",
    "cannot name <init>",
    lambda b: handle(b, 5, b.methodref("T", "<init>", "()V")),
)
case(
    "interface handle of a constructor",
    OK,
    lambda b: handle(b, 9, b.methodref("T", "<init>", "()V", True)),
)
case(
    "static interface handle",
    {51: "expected Methodref", 52: OK},
    lambda b: handle(b, 6, b.methodref("T", "m", "()V", True)),
)
ILLEGAL = "illegal class name"
for name, old, new in [
    ("", ILLEGAL, ILLEGAL),
    ("a.b", ILLEGAL, ILLEGAL),
    ("a//b", ILLEGAL, ILLEGAL),
    ("/a", OK, ILLEGAL),
    ("a/", ILLEGAL, ILLEGAL),
    ("a/1", OK, OK),
    ("1a", ILLEGAL, OK),
    ("a-b", ILLEGAL, OK),
    ("caf\u00e9", OK, OK),
    ("a\u00d7b", ILLEGAL, OK),
    ("[V", ILLEGAL, ILLEGAL),
    ("[L;", ILLEGAL, ILLEGAL),
    ("[La/;", OK, ILLEGAL),
    ("[La;b", ILLEGAL, ILLEGAL),
    ("[" * 256 + "I", ILLEGAL, ILLEGAL),
]:
    case(f"class name {name[:8]!a}", {48: old, 49: new}, lambda b, name=name: b.cls(name))
case("field name", {48: "illegal field name", 49: OK}, lambda b: b.field("<a>", "I"))
case("method name", "illegal method name", code="return", name="<a>")
case("void parameter", "illegal method descriptor", code="return", descriptor="(V)V")
case("255 slots", OK, code="return", descriptor=f"({'J' * 127}I)V", locals=256)
case("256 slots", "255 slots", code="return", descriptor=f"({'J' * 127}I)V", locals=256, flags=1)
case(
    "<clinit> with a parameter",
    {50: OK, 51: "cannot have the"},
    code="return",
    name="<clinit>",
    descriptor="(I)V",
)

# Flags.
case("final abstract class", "an abstract class cannot have 0x0010", access=0x411)
case("concrete interface", {49: OK, 50: "an interface must have 0x0400"}, access=0x201)
case("interface with ACC_SUPER", {48: OK, 49: "cannot have 0x0020"}, access=0x621)
case("annotation class", {48: OK, 49: "cannot have 0x2000"}, access=0x2021)
case("two visibilities", "more than one of", lambda b: b.field("f", "I", flags=0x3))
case("final volatile field", "a final field", lambda b: b.field("f", "I", flags=0x50))
case(
    "instance field of an interface",
    "must have 0x0008",
    lambda b: b.field("f", "I", flags=0x11),
    access=INTERFACE,
)
case("static constructor", "<init> cannot", code="return", name="<init>")
case("instance <clinit>", {50: OK, 51: "<clinit> must"}, code="return", name="<clinit>", flags=0)
case("default method", {51: "must have 0x0400", 52: OK}, code="return", flags=1, access=INTERFACE)
case(
    "strict abstract method",
    {48: OK, 60: "an abstract method", 61: OK},
    lambda b: b.method("m", "()V", flags=0xC01),
)
case(
    "constructor of an interface",
    "cannot have a constructor",
    code="return",
    name="<init>",
    flags=1,
    access=INTERFACE,
)

# Members and attributes.
case(
    "duplicate field",
    "own Ljava/lang/Object; is declared twice",
    lambda b: b.field("own", f"L{OBJECT};"),
)
case("duplicate method", "m ()V is declared twice", lambda b: add_method(b, "return"), "return")
case("no code", "must have code", lambda b: b.method("m", "()V"))
case("empty code", "found 0", lambda b: b.method("m", "()V", b.code(b"")))
case("long code", "found 65536", lambda b: b.method("m", "()V", b.code(bytes(65535) + b"\xb1")))
case("native code", "cannot have code", code="return", flags=0x109)
case("two codes", "more than one Code", lambda b: b.method("m", "()V", *[b.code(b"\xb1")] * 2))
case("constant of another type", "expected Long", constant_field("J", 0x8))
case("constant of an instance", OK, constant_field("J", 0))
case("constant array", "cannot be a constant", constant_field("[I", 0x8))
attribute("two source files", "more than one SourceFile", "SourceFile", lambda b: u2(1), 2)
attribute("long signature", {48: OK, 49: "extra bytes"}, "Signature", lambda b: u2(1, 1))
attribute("deprecated with a body", "extra bytes", "Deprecated", lambda b: b"x")
attribute("damaged annotations", OK, "RuntimeVisibleAnnotations", lambda b: b"\xff")
attribute("unknown attribute", OK, "Other", lambda b: b"\xff", 2)
attribute("nest host of text", {54: OK, 55: "expected Class"}, "NestHost", lambda b: u2(1))
attribute("enclosed by nothing", "expected Class", "EnclosingMethod", lambda b: u2(0, 0))
attribute(
    "its own member", "member of itself", "InnerClasses", lambda b: u2(1, b.this, b.this, 0, 0)
)
attribute(
    "inner class twice",
    {48: OK, 49: "listed twice"},
    "InnerClasses",
    lambda b: table([u2(b.cls("T$1"), 0, 0, 0)] * 2),
)
attribute(
    "inner flags", "illegal flags", "InnerClasses", lambda b: u2(1, b.cls("T$1"), 0, 0, 0x410)
)
attribute(
    "bootstrap argument",
    "a loadable",
    "BootstrapMethods",
    lambda b: u2(1, handle(b, 6, b.methodref("T", "m", "()V")), 1, 1),
)
attribute(
    "record component", {59: OK, 60: "illegal field descriptor"}, "Record", lambda b: u2(1, 1, 1, 0)
)
attribute(
    "sealed and final",
    "a final class",
    "PermittedSubclasses",
    lambda b: u2(1, b.cls("U")),
    access=0x31,
)
attribute("sealed with no subclass", OK, "PermittedSubclasses", lambda b: u2(0))
in_code("line past the code", "outside the code", LineNumberTable=lambda b: u2(1, 3, 1))
in_code("line inside an instruction", OK, LineNumberTable=lambda b: u2(1, 1, 1))
in_code("variable past the code", "outside the code", LocalVariableTable=variables((0, 4, "I", 0)))
in_code(
    "variable past the locals", "beyond max_locals", LocalVariableTable=variables((0, 3, "J", 1))
)
in_code(
    "variable inside an instruction",
    {50: OK, 51: "inside an instruction"},
    LocalVariableTable=variables((1, 2, "I", 0)),
)
in_code(
    "variable twice",
    {48: OK, 49: "listed twice"},
    LocalVariableTable=variables(*[(0, 3, "I", 0)] * 2),
)
in_code("only generic variables", OK, LocalVariableTypeTable=variables((0, 3, "TT;", 0)))
in_code(
    "unmatched generic variable",
    "LocalVariableTypeTable",
    LocalVariableTable=variables((0, 3, "I", 0)),
    LocalVariableTypeTable=variables((0, 3, "TT;", 1)),
)

# Inheritance.
case("no superclass", "only java/lang/Object", extends=None)
case("extend an array", "found [I", extends="[I")
case("extend a final class", "the final class java/lang/String", extends="java/lang/String")
case("extend an interface", "the interface p/Far", extends="p/Far")
case("interface extends a class", "an interface cannot extend", extends="p/Base", access=INTERFACE)
case("implement a class", "cannot implement the class p/Base", implements=["p/Base"])
case("extend a hidden class", "package-private", extends="p/Hidden")
case("extend a hidden neighbour", OK, this="p/T", extends="p/Hidden")
case("extend a hidden platform class", "package-private", extends="java/lang/AbstractStringBuilder")
case("extend a sealed class", "the sealed type p/Sealed", this="p/U", extends="p/Sealed")
case("permitted by a sealed class", OK, this="p/T", extends="p/Sealed")
case("implement twice", "listed twice", implements=["p/Far", "p/Far"])
case("extend itself", "inherits from itself", extends="T")
case("cycle of classes", "inherits from itself", this="p/Base", extends="p/Middle")
case(
    "cycle of interfaces",
    "inherits from itself",
    this="p/Far",
    implements=["p/Near"],
    access=INTERFACE,
)
FINAL = "overrides a final method of"
for title, verdict, options in [
    ("final method", f"{FINAL} p/Base", {"name": "fixed"}),
    ("final method of the platform", f"{FINAL} {OBJECT}", {"name": "notify"}),
    ("final method, privately", OK, {"name": "fixed", "flags": 0x2}),
    ("final method, statically", OK, {"name": "fixed", "flags": 0x9}),
    ("final static method", OK, {"name": "shared"}),
    ("final private method", OK, {"name": "secret", "this": "p/T"}),
    ("final method of another package", OK, {"name": "local"}),
    ("final method of this package", FINAL, {"name": "local", "this": "p/T"}),
]:
    case(
        f"override a {title}", verdict, code="return", extends="p/Middle", **{"flags": 1, **options}
    )
