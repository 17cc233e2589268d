"""Each reason for which a class travels as a file, and that it leaves no trace in the bands."""

import pytest

import pack200
from kit import fixtures
from kit.assembler import table, u2, u4
from kit.fuzz_targets import carry
from support.packing import attribute, class_entries, inner_rows, made, method, pack


def annotation(value):
    return lambda c: u2(1, c.utf8("LA;"), 1, c.utf8("value")) + value


def component(name, body):
    def record(c):
        return table([u2(c.utf8("x"), c.utf8("I")) + table([c.attribute(name, body(c))])])

    return attribute("Record", record)


def frames(body):
    return lambda c: method(c, "return", attributes=[c.attribute("StackMapTable", u2(1) + body)])


def constant_value(descriptor):
    return lambda c: c.field("f", descriptor, c.attribute("ConstantValue", u2(c.integer(1))))


def module(c):
    c.flags, c.major = 0x8000, 53


def dynamic(c):
    method(c, "ldc", c.constant(17, u2(0, c.name_and_type("x", "I"))))


def own_superclass(c):
    c.superclass = c.this


ROW = inner_rows(("T$A", "T", "A", 1))
ANNOTATIONS = "RuntimeVisibleAnnotations"
TYPE_ANNOTATIONS = "RuntimeVisibleTypeAnnotations"
FAULTS = {
    "module-info": {"a module": module},
    "dynamic constant": {"ldc": dynamic},
    "unknown attribute": {
        "of a class": attribute("Mystery", b"\0\1"),
        "of a field": lambda c: c.field("f", "I", c.attribute("Mystery", b"?")),
        "of code": lambda c: method(c, "return", attributes=[c.attribute("Mystery", b"?")]),
        "in the wrong place": lambda c: c.field("f", "I", c.attribute("Exceptions", u2(0))),
        "of a record's component": component("Mystery", lambda c: b"?"),
        "a later ScalaInlineInfo": attribute("ScalaInlineInfo", b"\2\0\0\0"),
    },
    "irregular": {
        "empty InnerClasses": inner_rows(),
        "overlong UTF-8": lambda c: method(c, "ldc_w", u2(c.string(b"\xc1\x81"))),
        "true UTF-8": lambda c: c.field("\U0001f600", "I"),
        "padding": lambda c: method(c, "lookupswitch", b"\0\1\0", u4(0, 0)),
        "a constant of another type": constant_value("J"),
        "a constant array": constant_value("[I"),
        "a long attribute": attribute("NestMembers", u2(0, 0)),
        "a short attribute": attribute("NestMembers", u2(1)),
        "a wrong reference": attribute("NestHost", lambda c: u2(c.utf8("T"))),
        "a null reference": attribute("Signature", u2(0)),
        "a reserved frame": frames(b"\xf6"),
        "an unknown stack type": frames(b"\x40\x09"),
        "an unknown value": attribute(ANNOTATIONS, annotation(b"?")),
        "a deep value": attribute(ANNOTATIONS, annotation(b"[\0\1" * 5000 + b"[\0\0")),
        "an unknown target": attribute(TYPE_ANNOTATIONS, lambda c: u2(1, 0x9900, c.utf8("A"), 0)),
        "a component's target": component(TYPE_ANNOTATIONS, lambda c: u2(1, 0, c.utf8("A"), 0)),
        "an offset outside code": attribute(TYPE_ANNOTATIONS, u2(1) + b"\x43\0\0\0\0\1\0\0"),
        "later Scala flags": attribute("ScalaInlineInfo", b"\1\x08\0\0"),
    },
    "malformed": {
        "an unknown opcode": lambda c: method(c, 202),
        "a cut instruction": lambda c: method(c, "sipush", 0),
        "a branch out": lambda c: method(c, "goto", u2(-1)),
        "a wrong operand": lambda c: method(c, "ldc2_w", u2(c.integer(1))),
        "a wrong count": lambda c: method(
            c, "invokeinterface", u2(c.methodref("I", "m", "()V", True), 0x200)
        ),
        "a cut descriptor": lambda c: c.method("m", "(I", c.code(b"\xb1")),
        "no bootstrap method": lambda c: method(
            c, "invokedynamic", u2(c.constant(18, u2(0, c.name_and_type("m", "()V"))), 0)
        ),
        "its own superclass": own_superclass,
        "two InnerClasses": lambda c: (ROW(c), ROW(c)),
        "two SourceFiles": lambda c: c.attributes.extend([c.attribute("SourceFile", u2(1))] * 2),
        "an unknown constant": lambda c: c.constant(2, b""),
    },
}
CASES = [
    pytest.param(reason, fill, id=name)
    for reason, faults in FAULTS.items()
    for name, fill in faults.items()
]


def busy(c):
    """Reaches many bands, some of them recursive and some of them new, before the fault does."""
    nested = c.attribute(ANNOTATIONS, annotation(b"[\0\1[\0\0")(c))
    c.field("busy", "J", nested, c.attribute("Novel"))
    lines = c.attribute("LineNumberTable", table([u2(0, 7)]))
    call = u2(c.methodref("T", "busy", "()V"))
    method(c, "top: ldc", c.string("busy"), "aload_0 invokevirtual", call, "goto @top aload_0")
    method(c, "return", handlers=[(0, 1, 0, c.cls("T$A"))], attributes=[lines])


BEFORE, AFTER = made(lambda c: (method(c, "return"), ROW(c))), made(busy)


@pytest.mark.parametrize(("reason", "fill"), CASES)
def test_the_class_travels_as_a_file_and_disturbs_no_other(reason, fill):
    entries = class_entries([BEFORE, made(lambda c: (busy(c), fill(c))), AFTER])
    packed, archive = pack(entries)
    assert [(each.name, each.reason) for each in packed.passed] == [("1.class", reason)]
    assert packed.passed[0].detail.isprintable()
    assert archive == pack(entries, pass_files=("1.class",))[1]  # as if it had never been tried
    assert list(pack200.entries(archive))[1].data == entries[1].data


def test_the_neighbours_in_that_test_are_packed():
    assert carry([BEFORE, AFTER]).classes == 2


def test_no_prefix_of_a_class_is_taken_for_one():
    packed = carry([AFTER[:size] for size in range(len(AFTER))] + [AFTER + b"\0"])
    assert {each.reason for each in packed.passed} == {"malformed"} and packed.classes == 0


def test_of_modern_classes_only_what_the_format_cannot_hold_is_passed():
    for name in ("java11", "java25", "kotlin", "jcov"):
        reasons = {each.reason for each in pack200.pack(fixtures.JARS[name]).passed}
        assert reasons <= {"module-info", "dynamic constant"}
