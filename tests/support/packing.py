"""Packs entries and unpacks them again, and makes the classes that try a packer."""

import pack200
from kit.assembler import ClassBuilder, assemble, table, u2, u4
from pack200 import Entry, Limits, PackOptions
from pack200.jar.model import Jar
from pack200.tasks.archiving import Archiver


def pack(entries, prefix=b"", comment=b"", limits=None, **options):
    """The tally of what was packed, and the bare archive. It has no recipe to hide a fault."""
    archiver = Archiver(
        PackOptions(**{"effort": 1, "exact": False, **options}), "none", limits or Limits(), None
    )
    archive = b"".join(archiver.of_entries(Jar(list(entries), prefix, comment)))
    return archiver.tally, archive


def trip(entries, **options):
    return list(pack200.entries(pack(entries, **options)[1]))


def class_entries(classes):
    return [Entry(f"{place}.class", data) for place, data in enumerate(classes)]


def made(fill, name="T", **options):
    """The class that `fill` makes of a `ClassBuilder`."""
    builder = ClassBuilder(name, **options)
    fill(builder)
    return builder.build()


def attribute(name, body):
    """A `fill` that adds a class attribute. `body` may be a function of the builder."""
    return lambda c: c.attributes.append(c.attribute(name, body(c) if callable(body) else body))


def method(c, *parts, **code):
    c.method(f"m{len(c.methods)}", "()V", c.code(assemble(*parts), **code))


def inner_rows(*rows):
    """Each row is a class, its outer class, its name and its flags."""

    def row(c, inner, outer, name, flags):
        names = (0 if outer is None else c.cls(outer), 0 if name is None else c.utf8(name))
        return u2(c.cls(inner), *names, flags)

    return attribute("InnerClasses", lambda c: table(row(c, *each) for each in rows))


def _nans(c):
    for bits in (0x7FC0_0000, 0x7FC0_0001, 0xFF80_0001, 0x8000_0000, 0):
        method(
            c, "ldc", c.constant(4, u4(bits)), "ldc2_w", u2(c.constant(6, u4(bits | 7 << 28, 1)))
        )


def _far_branches(c):
    """Both distances are outside BRANCH5, in a band so long that the JDK would not look."""
    near = [f"goto @near{step} near{step}:" for step in range(200)]
    method(c, "top:", *near, bytes(30_000), "goto @top")
    method(c, "goto_w @@end", bytes(65_300), "end: return", handlers=[(65_300, 1, 0, 0)])


def _far_local_variable(c):
    row = u2(1, 65_400, c.utf8("v"), c.utf8("I"), 0)
    method(c, bytes(65_500), attributes=[c.attribute("LocalVariableTable", table([row]))])


def _many_empty_attributes(c):
    names = [f"Empty{place % 70}" for place in range(100)]
    c.flags = 0x7FFF
    c.attributes += map(c.attribute, names)
    c.field("f", "I", *map(c.attribute, names), flags=0xFFFF)
    code = c.code(b"\xb1", attributes=list(map(c.attribute, names)))
    c.method("m", "()V", *map(c.attribute, names), code, code, flags=0)


def _members_in_every_form(c):
    for owner in ("T", "java/lang/Object", "Other"):
        field, call = c.fieldref(owner, "f", "I"), c.methodref(owner, "m", "()V")
        create = u2(c.methodref(owner, "<init>", "()V"))
        code = ["goto @in aload_0 in: getfield", u2(field), "aload_0 invokestatic", u2(call)]
        code += ["aload_0 invokespecial", create, "new", u2(c.cls(owner)), "invokespecial", create]
        code += ["new", u2(c.cls("Inner")), "invokespecial", create, "invokevirtual", create]
        method(c, *code, "aload_0")
        method(c, "putstatic", u2(field), "invokespecial", create)


def _odd_signatures(c):
    for text in ("L", "LL", "L;", "TELEM;", "L<L;>", "", "La\u4e2d;L", "(L)L;L"):
        c.field("f", text, c.attribute("Signature", u2(c.utf8(text))))


def _source_file(text):
    return attribute("SourceFile", lambda c: u2(c.utf8(text)))


_MEMBER = ("A$B", "A", "B", 9)

# Sets of classes that must be packed as classes. The first four are faults of the JDK's packer.
HARD_CLASSES = {
    "NaNs keep their bits": [made(_nans)],
    "source files": [
        made(_source_file(source), name)
        for name in ("Foo$", "Foo$$anon$1", "p/a-b", "$B")
        for source in ("Foo$.java", "Foo.java", "a.java", ".java", "")
    ],
    "branches beyond BRANCH5": [made(_far_branches), made(_far_local_variable)],
    "inner names": [
        made(inner_rows((inner, outer, name, 8)), inner)
        for inner in ("K$f$1", "K$1$Q", "K$Bar$", "K$1Local", "$K", "Plain")
        for outer, name in [(None, None), (None, "1"), ("K", "Q"), ("K", None), ("K$Bar", "")]
    ],
    "classes that disagree about rows": [
        made(inner_rows(_MEMBER), "A"),
        made(inner_rows(_MEMBER, _MEMBER, _MEMBER), "A"),
        made(inner_rows(("A$B", "A", "B", 0), _MEMBER), "A"),
        made(inner_rows(("A$B$C", "A$B", "C", 1)), "A$B$C"),
        made(inner_rows(("P", "Q", "p", 1), ("Q", "P", "q", 1)), "P"),
        made(inner_rows(_MEMBER), "Unrelated"),
        made(lambda c: None, "A"),
        made(lambda c: None, "Sub", superclass="A$B$C"),
    ],
    "more attributes than flag bits": [made(_many_empty_attributes)],
    "members in every form": [made(_members_in_every_form)],
    "odd signatures": [made(_odd_signatures)],
    "any class version": [
        made(lambda c: None, major=major, minor=minor, superclass=None)
        for major, minor in [(0, 0), (45, 3), (69, 65535), (65535, 1), (45, 3)]
    ],
    "as many constants as ldc can reach": [
        made(lambda c: method(c, *[assemble("ldc", c.integer(n)) for n in range(251)]))
    ],
    "an empty attribute before another of its name": [
        made(lambda c: c.attributes.extend(c.attribute("ScalaSig", b) for b in (b"a", b"", b"b"))),
        made(attribute("ScalaSig", b"")),
    ],
}

EXTRAS = {"prefix": b"#!/bin/sh\n" + bytes(range(256)) * 2, "comment": b'\0"\\\xff'}
WITH_EXTRAS = [
    Entry("run", b"echo", 1_600_000_000, mode=0o100755),
    Entry("link", b"run", 0, mode=0o120777),
    Entry("crowded.class", made(_many_empty_attributes), -86_401),
    Entry("T.class", made(_nans), 5_000_000_001),
    Entry("T.class", made(_nans), 5_000_000_001, mode=0o100744),
]
