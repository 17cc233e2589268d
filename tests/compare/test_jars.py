"""Entries, and all else that a jar holds."""

import pytest

from pack200.compare.jars import compare_jars
from pack200.errors import OptionError
from pack200.jar.model import Entry, Jar
from pack200.jar.zip_time import DOS_EPOCH
from pack200.limits import DEFAULT_LIMITS


def jar(names="a b", **surroundings):
    return Jar(iter([Entry(name[0], name.encode()) for name in names.split()]), **surroundings)


def one(data=b"", name="a", **attributes):
    return Jar([Entry(name, data, **attributes)])


def found(old, new, ignore=()):
    return compare_jars(old, new, ignore, DEFAULT_LIMITS).differences


def headings(old, new):
    return [difference.heading for difference in found(old, new)]


def test_missing_entries_are_named_and_do_not_upset_the_order():
    assert headings(jar("a b c"), jar("d a c")) == ["b: only in the first", "d: only in the second"]


def test_repeated_names_pair_in_order():
    assert found(jar("a1 b a2"), jar("a1 b a2")) == []
    assert [each.kind for each in found(jar("a1 a2"), jar("a2 a1"))] == ["resource"] * 2
    assert headings(jar("a a"), jar("a")) == ["a: only in the first"]


@pytest.mark.parametrize(
    ("kind", "make_old", "make_new", "heading"),
    [
        ("order", jar, lambda: jar("b a"), "the entries are in another order"),
        ("launcher", jar, lambda: jar(prefix=b"#!/bin/sh\n"), "launcher, line 1"),
        ("comment", jar, lambda: jar(comment=b"built today"), "comment, line 1"),
        ("mode", one, lambda: one(mode=0o100755), "a: mode plain became 100755"),
        (
            "time",
            one,
            lambda: one(mtime=-2),
            "a: time 1980-01-01 00:00:00 became 1969-12-31 23:59:58",
        ),
    ],
)
def test_what_can_be_ignored(kind, make_old, make_new, heading):
    assert headings(make_old(), make_new()) == [heading]
    assert found(make_old(), make_new(), [kind]) == []


def test_what_every_unpacker_changes_is_no_difference():
    assert found(one(deflate=True, mtime=DOS_EPOCH + 1), one(deflate=False)) == []


def test_contents_cannot_be_ignored():
    with pytest.raises(OptionError, match="cannot ignore 'class'"):
        found(jar(), jar(), ["class"])


def test_text_is_shown_by_line():
    (difference,) = found(one(b"1\n2\n3\n4\n5"), one(b"1\n2\n3\n4\r\n5"))
    assert difference.where == "line 4"
    assert difference.lines == ("  2", "  3", "- 4", "+ 4\\r", "  5")


def test_binary_data_is_shown_from_the_first_difference():
    (difference,) = found(one(bytes(9000)), one(bytes(9000) + b"\xff"))
    assert difference.where == "byte 9,000 of 9,000 and 9,001"
    assert difference.lines == ("- (the end)", "+ ff")


def test_a_malformed_class_counts_as_bytes():
    cut = b"\xca\xfe\xba\xbe\0"
    assert found(one(cut, "A.class"), one(cut, "A.class")) == []
    assert "malformed" in headings(one(cut, "A.class"), one(cut + b"\0", "A.class"))[0]
