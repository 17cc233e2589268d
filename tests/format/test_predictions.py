"""The names that follow from a class's own, as `unpack200` was seen to give them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kit.assembler import u2
from kit.fuzz_targets import carry
from pack200.format import predictions
from support.packing import attribute, inner_rows, made

ROWS = [
    # The class, its outer class, its name, and whether the specification agrees.
    (b"java/util/Map$Entry", b"java/util/Map", b"Entry", True),
    (b"Foo$1", None, None, True),
    (b"Foo$1$2", None, None, True),
    (b"Foo$$anon$1", None, None, True),
    (b"X$1$Q", None, b"Q", True),
    (b"Foo$1Local", b"Foo", b"1Local", False),
    (b"Foo$Bar$", b"Foo$Bar", b"", False),
    (b"p/$1$Q", b"p/$1", b"Q", False),
    (b"$Foo", b"", b"Foo", False),
    (b"a-b/C", b"a", b"b/C", False),
    (b"A$B\xc0\x80C", b"A", b"B\xc0\x80C", False),
]


@pytest.mark.parametrize(("inner", "outer", "name", "plain"), ROWS)
def test_outer_class_and_name(inner, outer, name, plain):
    assert predictions.outer_and_name(inner) == (outer, name)
    assert predictions.is_plainly_nested(inner) == plain


@pytest.mark.parametrize(
    ("name", "source"),
    [(b"a/B$C", b"B"), (b"B$", b"B"), (b"$B", b""), (b"a$b.c-d$e", b"c"), (b"Foo$$anon$1", b"Foo")],
)
def test_source_file(name, source):
    assert predictions.source_file(name) == source + b".java"


NAMES = st.text("a1$$/-", max_size=4)


@settings(max_examples=40)
@given(st.lists(st.tuples(NAMES, NAMES, st.booleans(), st.booleans()), min_size=1, max_size=4))
def test_names_come_back_whether_or_not_they_are_predicted(parts):
    rows = [
        (f"{a}${b}", a if outer else None, b if name else None, 1) for a, b, outer, name in parts
    ]
    sources = [attribute("SourceFile", lambda c, a=a: u2(c.utf8(a + ".java"))) for a, *_ in parts]
    classes = [made(inner_rows(*rows[:at] or rows), row[0]) for at, row in enumerate(rows)]
    classes += [made(source, row[0]) for source, row in zip(sources, rows, strict=True)]
    assert not carry(classes).passed
