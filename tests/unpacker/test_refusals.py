"""A damaged archive gets one line that names the cause, and no class is quietly cut to fit."""

import gzip
import lzma

import pytest

import pack200
from kit import fixtures, hand_built
from kit.hand_built import GOTO, LOCAL_ROWS, NOP, RETURN, SIPUSH, WIDE
from kit.segments import BCI5, BYTE1, SIGNED5, Segment


def layout(s, text, *bands, calls=()):
    s.define("class", 25, "X", text).add_class(flags=1 << 25).put(class_attr_calls=list(calls))
    return s.layouts("class", *bands)


def loads(s, opcode, count):
    s.add_class().add_method(*[opcode] * count)
    return s.put(bc_intref=[s.constant("Int", value) for value in range(count)])


def method(s, *opcodes, **bands):
    return s.add_class().add_method(*opcodes).put(**bands)


def lying(s, **counts):
    s.counts = counts
    return s.add_class()


def field(s, *signature):
    return s.add_class().add_member("field", s.descr("f", *signature), 1 << 17)


DAMAGE = {
    "version 172.0 is not one of those known.* not damage": lambda _: Segment((172, 0)),
    "version 150.263 is not": lambda _: Segment((150, 263)),
    "illegal option bits 0x201b": lambda _: Segment(options=1 << 13),
    "illegal option bits 0x1b": lambda _: Segment((160, 1), options=8),
    "cut short in the constant pools": lambda s: lying(s, Method=1 << 31),
    "cut short in band class_this, which starts at offset": lambda s: lying(s, **{"class": -1}),
    "cut short in band band_headers": lambda s: lying(s, band_headers=1 << 30),
    "cut short in band file_name": lambda s: lying(s, file=1 << 30),
    "cut short in the segment": lambda s: lying(s, archive_size=1 << 63),
    "cut short in band file_bits": lambda s: s.add_file("f", size_hi=-1),
    "cp_Utf8_prefix shares more": lambda s: s.utf8("a") and s.utf8("b", shared=2),
    "cp_Utf8_prefix holds the impossible count -1": lambda s: s.utf8("a") and s.utf8("b", -1),
    "cp_Class refers to entry 1, outside the Utf8 pool of 1": lambda s: s.constant("Class", 1),
    "cp_String refers to entry -1, outside": lambda s: s.constant("String", -1),
    "bc_classref refers to entry -2, outside": lambda s: method(s, 187, bc_classref=-1),
    "bc_thisfield refers to entry 0, outside": lambda s: method(s, 202, bc_thisfield=0),
    "bc_initref refers to entry -1, outside": lambda s: method(s, 232, bc_initref=-1),
    "impossible size 3": lambda s: method(s, 253, bc_escref=0, bc_escrefsize=3),
    "bc_case_count holds the impossible count": lambda s: method(s, 170, bc_case_count=-1),
    "wide cannot modify opcode 255": lambda s: method(s, WIDE),
    "undefined attribute 25": lambda s: s.add_class(flags=1 << 25),
    "undefined attribute -1": lambda s: s.add_class(overflow=[-1]),
    "undefined attribute 4": lambda s: s.add_class().add_method(RETURN, flags=1 << 4),
    "sets bit 63": lambda _: Segment(options=1 << 9).add_class(flags=1 << 63),
    "cannot define class index 32": lambda s: s.define("class", 32, "X", ""),
    "cannot define code index 5": lambda s: s.define("code", 5, "X", "").define("code", 5, "Y", ""),
    "bad layout 'NH\\[\\]'.* empty brackets": lambda s: layout(s, "NH[]", [1 << 30]),
    "a call leads to no callable": lambda s: layout(s, "[(-1)]"),
    "a tag appears twice": lambda s: layout(s, "TB(1-5)[](5)[]()[]"),
    r"bad layout '\\x1b": lambda s: layout(s, "\x1b[2J"),
    "has too few values": lambda s: layout(s, "[NH[(0)]]", [1], calls=[0]),
    "class_attr_calls holds the impossible": lambda s: layout(s, "[NH[(0)]]", calls=[-1]),
    "constant value to what can have none": lambda s: field(s, "[I").layouts("field", [0]),
    "outside the Long pool of 0": lambda s: field(s, "J").layouts("field", [0]),
    "lists a class twice": lambda s: s.add_inner("A$B").add_inner("A$B").add_class(),
    "outer class of a top-level name": lambda s: s.add_inner("A").add_class(),
    "not in the table": lambda s: s.add_class(flags=LOCAL_ROWS).layouts("class", [1], [0], [0]),
    "stub that has contents": lambda s: s.add_class().add_file("", b"x", options=2),
    "stub that has contents or no class": lambda s: s.add_file("", options=2),
    "malformed descriptor": lambda s: (
        s.add_class().add_member("method", s.descr("m", "(Q"), 1 << 17).add_code(RETURN)
    ),
    "3 bytes follow the end of the archive": lambda s: s.build() + b"abc",
    # What no class file can hold
    "more than 255 constants with ldc": lambda s: loads(s, 234, 256),
    "needs 65536 constant pool slots": lambda s: loads(s, 237, 65528),
    "string of 65536 bytes": lambda s: method(s, 19, bc_stringref=s.string("\0" * 32768)),
    "branch over 32768 bytes": lambda s: method(s, GOTO, *[NOP] * 32765, bc_label=32766),
    "256 does not fit in one byte": lambda s: method(s, 21, bc_local=256),
    "65536 does not fit in two": lambda s: method(s, SIPUSH, bc_short=65536),
    "-32769 does not fit in two": lambda s: method(s, SIPUSH, bc_short=-32769),
    "-1 does not fit in two": lambda s: s.add_class().add_method(RETURN, locals=-1),
    "128 does not fit in one": lambda s: layout(s, "SB", (SIGNED5, [128])),
    "300 does not fit in one": lambda s: layout(s, "PB", (BCI5, [300])),
    "65537 does not fit": lambda s: layout(s, "NH[B]", [65537], (BYTE1, [0] * 65537)),
    "65538 does not fit": lambda s: s.add_class(overflow=[20] * 65538),
    "its version is 65536.0": lambda _: Segment(class_version=(65536, 0)).add_class(),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_the_cause_is_named(cause):
    segment = Segment()
    made = DAMAGE[cause](segment)
    archive = made if isinstance(made, bytes) else made if isinstance(made, Segment) else segment
    with pytest.raises(pack200.ArchiveError, match=cause) as caught:
        pack200.unpack(archive if isinstance(archive, bytes) else archive.build())
    assert str(caught.value).isprintable()


@pytest.mark.parametrize(
    "fill",
    [
        lambda s: loads(s, 234, 255),
        lambda s: loads(s, 237, 65527),
        lambda s: method(s, GOTO, *[NOP] * 32764, bc_label=32765),
    ],
)
def test_what_just_fits_a_class_file(fill):
    assert pack200.unpack(fill(Segment()).build()).classes == 1


@pytest.mark.parametrize("wrap", [bytes, gzip.compress, lzma.compress])
@pytest.mark.parametrize("sized", [True, False])
def test_every_prefix_is_refused(wrap, sized):
    segment = Segment()
    hand_built.escapes(segment)
    archive = wrap(segment.add_file("last", b"file").build(sized))
    assert pack200.unpack(archive).entries == 2
    for size in range(len(archive)):
        with pytest.raises(pack200.ArchiveError, match="cut short" if size else "empty"):
            pack200.unpack(archive[:size])


def test_every_prefix_of_a_jdk_archive_is_refused():
    archive = gzip.decompress(fixtures.ARCHIVES["jcov.pack.gz"].read_bytes())
    for size in range(1, len(archive)):
        with pytest.raises(pack200.ArchiveError, match="cut short"):
            list(pack200.entries(archive[:size]))
