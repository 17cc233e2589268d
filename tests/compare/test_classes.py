"""Classes are the same when only Pack200's freedoms differ, and differ on any other change."""

import pytest

from kit import fixtures
from kit.assembler import ClassBuilder, assemble, table, u2, u4
from pack200.classfile.reader import ClassFile
from pack200.compare.jars import compare_contents
from pack200.errors import LimitError
from pack200.jar.model import Entry
from pack200.limits import DEFAULT_LIMITS


def differences(old, new, limits=DEFAULT_LIMITS):
    return compare_contents(Entry("T.class", old), Entry("T.class", new), limits)


def built(fill, *arguments, shift=0):
    """A class whose pool starts with `shift` unused constants."""
    c = ClassBuilder()
    for n in range(shift):
        c.utf8(f"unused {n}")
    fill(c, *arguments)
    return c.build()


def test_what_the_jdk_normalised_is_the_same():
    old, new = fixtures.classes("signed"), fixtures.classes("signed-normalised")
    changed = [name for name in old if old[name] != new[name]]
    assert len(changed) > 5
    assert [found for name in changed for found in differences(old[name], new[name])] == []


@pytest.mark.parametrize(
    ("jar", "name"),
    [
        ("java5", "tiger/Main$Everything.class"),
        ("java25", "module-info.class"),
        ("jcov", "covered/Main.class"),
        ("odd", "odd/Widths.class"),
        ("odd", "odd/Scala.class"),
        ("odd", "odd/InnerRows.class"),
    ],
)
def test_every_byte_after_the_pool_counts(jar, name):
    data = fixtures.classes(jar)[name]
    for at in range(max(ClassFile(data).pool.offsets), len(data)):
        found = differences(data, data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
        assert found, at
        assert all(each.lines or "malformed" in each.where for each in found), at


def annotation(c, text):
    nested = b"@" + u2(c.utf8("LN;"), 1, c.utf8("e")) + b"e" + u2(c.utf8("LE;"), c.utf8(text))
    return u2(c.utf8("LA;"), 1, c.utf8("value")) + b"[" + table([b"J" + u2(c.long(1)), nested])


def annotations(c, text):
    return table([annotation(c, text)])


def type_annotations(c, text):
    return table([b"\x40" + table([u2(0, 1, 2)]) + b"\1\3\0" + annotation(c, text)])


def text_only(c, text):
    return u2(c.utf8(text))


def class_list(c, text):
    return table([u2(c.cls("First")), u2(c.cls(text))])


def variables(c, text):
    return table([u2(0, 1, c.utf8("name"), c.utf8(text), 0)])


def module(c, text):
    name, package = c.constant(19, u2(c.utf8("m"))), c.constant(20, u2(c.utf8("p")))
    opened = table([u2(package, 0, 1, name)])
    head = u2(name, 0, c.utf8("1.0")) + table([u2(name, 0, 0)]) + opened + opened
    return head + class_list(c, "Used") + table([u2(c.cls("Service")) + class_list(c, text)])


def record(c, text):
    nested = [
        c.attribute("Signature", u2(c.utf8("TT;"))),
        c.attribute("RuntimeVisibleAnnotations", annotations(c, text)),
    ]
    return table([u2(c.utf8("x"), c.utf8("I")) + table(nested)])


def scala_inline_info(c, text):
    head = b"\1\6" + u2(c.utf8("Self"), c.utf8("apply"), c.utf8("()V"))
    return head + table([u2(c.utf8("m"), c.utf8(text)) + b"\0"])


# Each body ends in a reference to `text`.
ATTRIBUTES = [
    ("class", "SourceFile", text_only),
    ("class", "SourceID", text_only),
    ("class", "CompilationID", text_only),
    ("class", "ModuleTarget", text_only),
    ("class", "NestHost", lambda c, text: u2(c.cls(text))),
    ("class", "ModuleMainClass", lambda c, text: u2(c.cls(text))),
    ("class", "NestMembers", class_list),
    ("class", "PermittedSubclasses", class_list),
    ("class", "EnclosingMethod", lambda c, text: u2(c.cls("O"), c.name_and_type(text, "()V"))),
    ("class", "InnerClasses", lambda c, text: table([u2(c.cls("O$I"), 0, c.utf8(text), 8)])),
    ("class", "Record", record),
    ("class", "Module", module),
    ("class", "ModulePackages", lambda c, text: u2(1, c.constant(20, u2(c.utf8(text))))),
    ("class", "ModuleHashes", lambda c, text: u2(c.utf8("SHA"), 1, c.utf8(text), 1) + b"h"),
    ("class", "ScalaInlineInfo", scala_inline_info),
    ("class", "RuntimeInvisibleAnnotations", annotations),
    ("field", "ConstantValue", lambda c, text: u2(c.string(text))),
    ("field", "Signature", text_only),
    ("method", "Exceptions", class_list),
    ("method", "MethodParameters", lambda c, text: b"\2" + u2(0, 0, c.utf8(text), 0)),
    ("method", "AnnotationDefault", lambda c, text: b"@" + annotation(c, text)),
    ("method", "RuntimeVisibleParameterAnnotations", lambda c, text: b"\1" + annotations(c, text)),
    ("code", "LocalVariableTable", variables),
    ("code", "LocalVariableTypeTable", variables),
    ("code", "RuntimeVisibleTypeAnnotations", type_annotations),
    ("code", "StackMapTable", lambda c, text: u2(2) + b"\0\xfd\0\0\1\7" + u2(c.cls(text))),
    ("code", "StackMap", lambda c, text: u2(1, 0, 0, 1) + b"\7" + u2(c.cls(text))),
]


@pytest.mark.parametrize(("context", "name", "body"), ATTRIBUTES, ids=[a[1] for a in ATTRIBUTES])
def test_references_in_attributes_are_resolved(context, name, body):
    def fill(c, text):
        attribute = c.attribute(name, body(c, text))
        if context == "class":
            c.attributes.append(attribute)
        elif context == "code":
            c.method("m", "()V", c.code(assemble("return"), attributes=[attribute]))
        else:
            getattr(c, context)("m", "I", attribute)

    assert differences(built(fill, "Apple"), built(fill, "Apple", shift=3)) == []
    (found,) = differences(built(fill, "Apple"), built(fill, "Pear"))
    assert name in found.where
    assert any(line[0] == "-" and "Apple" in line for line in found.lines)
    assert any(line[0] == "+" and "Pear" in line for line in found.lines)


def test_an_unknown_attribute_counts_as_bytes():
    def fill(c, body):
        c.attributes.append(c.attribute("Mystery", body))

    assert differences(built(fill, b"ab"), built(fill, b"ab", shift=1)) == []
    assert differences(built(fill, b"ab"), built(fill, b"ac"))[0].lines == ("- 'ab'", "+ 'ac'")


def test_attribute_order_counts_only_within_one_name():
    def fill(c, order):
        c.attributes += [c.attribute(name, body.encode()) for name, body in order.split()]

    assert differences(built(fill, "A1 B1 A2"), built(fill, "B1 A1 A2")) == []
    assert differences(built(fill, "A1 B1 A2"), built(fill, "A2 B1 A1"))


def test_inner_class_rows_count_in_any_order():
    def fill(c, names):
        rows = [u2(c.cls(f"T${name}"), c.this, c.utf8(name), 0) for name in names]
        c.attributes.append(c.attribute("InnerClasses", table(rows)))

    assert differences(built(fill, "ABC"), built(fill, "CAB")) == []
    assert differences(built(fill, "ABC"), built(fill, "AB"))
    assert differences(built(fill, "AB"), built(fill, "ABB"))


def test_member_order_counts():
    def fill(c, names):
        for name in names:
            c.field(name, "I")

    lines = [
        line for each in differences(built(fill, "ab"), built(fill, "ba")) for line in each.lines
    ]
    assert {line for line in lines if line[0] != " "} == {"+ field b I", "- field b I"}


def bootstrap_table(c, rows):
    handle = c.constant(15, b"\6" + u2(c.methodref("B", "link", "()V")))
    body = table(u2(handle, len(row), *row) for row in rows)
    c.attributes.append(c.attribute("BootstrapMethods", body))


def test_bootstrap_methods_count_by_what_they_say():
    def fill(c, arguments, row):
        bootstrap_table(c, [[c.string(argument)] for argument in arguments])
        site = c.constant(18, u2(row, c.name_and_type("run", "()V")))
        c.method("m", "()V", c.code(assemble("invokedynamic", u2(site, 0), "return")))

    assert differences(built(fill, "ab", 0), built(fill, "cba", 2)) == []
    (found,) = differences(built(fill, "ab", 0), built(fill, "ab", 1))
    assert '+ 0: invokedynamic run:()V from ["b"] by handle 6 B.link:()V' in found.lines


def loading(c, make):
    c.method("m", "()V", c.code(assemble("nop ldc", make(c), "pop return")))


def test_a_difference_names_the_method_and_the_instruction():
    (found,) = differences(
        built(loading, lambda c: c.integer(1)), built(loading, lambda c: c.cls("X"))
    )
    assert found.heading == "T.class: method m ()V > Code"
    assert found.lines[1:] == ("  0: nop", "- 1: ldc 1", "+ 1: ldc X", "  3: pop", "  4: return")


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [(0x7FC00000, 0x7FC00001, "+ 1: ldc NaN 0x7fc00001"), (0, 0x80000000, "+ 1: ldc -0.0f")],
)
def test_floats_count_by_their_bits(old, new, shown):
    classes = [built(loading, lambda c, bits=bits: c.constant(4, u4(bits))) for bits in (old, new)]
    assert shown in differences(*classes)[0].lines


def test_long_text_is_cut_around_the_difference():
    texts = ["x" * 5000 + end + "\x1b" for end in "ab"]
    (found,) = differences(*(built(loading, lambda c, t=t: c.string(t)) for t in texts))
    assert found.lines[3].endswith('xb\\x1b"')
    assert max(map(len, found.lines)) < 420


def dynamic_chain(c, length, last):
    """Each dynamic constant has the next as both of its arguments."""
    chain = [c.constant(17, u2(row, c.name_and_type("c", "I"))) for row in range(length)]
    bootstrap_table(c, [[index, index] for index in chain[1:]] + [[last(c, chain)]])
    c.method("m", "()V", c.code(assemble("ldc_w", u2(chain[0]), "pop return")))


def test_shared_bootstrap_arguments_are_read_once():
    one, two = (lambda c, _: c.integer(1)), (lambda c, _: c.integer(2))
    old = built(dynamic_chain, 100, one)
    assert differences(old, built(dynamic_chain, 100, one, shift=1)) == []
    assert differences(old, built(dynamic_chain, 100, two))
    with pytest.raises(LimitError, match="nesting"):
        differences(old, built(dynamic_chain, 200, one))


def test_a_cycle_of_constants_is_malformed():
    classes = [built(dynamic_chain, 3, lambda _, chain: chain[0], shift=n) for n in (0, 1)]
    assert "its own arguments" in differences(*classes)[0].where


def test_nested_annotations_are_bounded():
    def fill(c, depth, value):
        body = (b"[" + u2(1)) * depth + b"I" + u2(c.integer(value))
        c.method("m", "()I", c.attribute("AnnotationDefault", body))

    deepest = DEFAULT_LIMITS._replace(nesting=256)
    assert differences(built(fill, 256, 1), built(fill, 256, 2), deepest)
    with pytest.raises(LimitError, match="nesting"):
        differences(built(fill, 100_000, 1), built(fill, 100_000, 2))
