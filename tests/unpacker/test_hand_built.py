"""Segments that no packer would write unpack to the JAR that `unpack200` made of them."""

import pytest

import pack200
from kit import fixtures, hand_built
from kit.segments import Segment
from pack200.classfile.reader import ClassFile


@pytest.mark.parametrize("name", hand_built.CASES)
def test_the_whole_jar(name):
    options = pack200.UnpackOptions(like_jdk=True)
    jar = pack200.unpack(hand_built.build(name), options=options).data
    assert hand_built.digest(jar) == hand_built.recorded()[name]


def test_the_small_example_gives_the_pool_that_the_notes_state():
    [entry] = pack200.entries(hand_built.build("the_small_example"))
    pool = ClassFile(entry.data).pool
    assert (entry.name, pool.count, pool.first(3, 7), pool.first(4, 7)) == ("A.class", 7, 1, 2)
    texts = [pool.utf8(index) for index in (1, 2, 5, 6)]
    assert texts == [b"A", b"java/lang/Object", b"A.java", b"SourceFile"]


@pytest.mark.parametrize(
    ("index", "layout", "value", "stored"),
    [
        (25, "SB", -128, b"\x80"),
        (25, "SH", -2, b"\xff\xfe"),
        (25, "SI", -2, b"\xff\xff\xff\xfe"),
        (25, "TSH(-2)[]()[]", -2, b"\xff\xfe"),
        (21, "SH", 258, b"\1\2"),
    ],
)
def test_valid_layouts_that_unpack200_rejects(index, layout, value, stored):
    segment = Segment().define("class", index, "X", layout).add_class(flags=1 << index)
    segment.layouts("class", (hand_built.SIGNED5, [value]))
    data = fixtures.files(pack200.unpack(segment.build()).data)["A.class"]
    assert data.endswith(len(stored).to_bytes(4) + stored)
