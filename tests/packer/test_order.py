"""The order of the pools: what it saves, and what it must not depend on."""

import pytest

from kit import fixtures, programs
from pack200 import Entry, Limits, PackOptions
from pack200.jar.model import Jar
from pack200.packer.segment import Plan, pack_segment
from pack200.wrappers.wrap import wrap
from support.packing import trip

ENTRIES = [Entry(name, data) for name, data in fixtures.classes("mixed").items()]


def classes(entries):
    return {entry.name: entry.data for entry in trip(entries) if entry.name.endswith(".class")}


@pytest.fixture(scope="module")
def rebuilt():
    return classes(ENTRIES)


def test_it_is_smaller_than_the_jdks():
    jar = Jar([Entry(f"{name}.class", data) for name, data in programs.classes(8).items()])

    def size(imitate_jdk):
        packed = pack_segment(list(jar.entries), Plan(PackOptions(3), Limits(), imitate_jdk))
        packed.is_last = True
        return len(b"".join(wrap([packed.parts()], "gzip", 3)))

    assert size(imitate_jdk=False) < size(imitate_jdk=True)


def test_rebuilt_classes_are_a_fixed_point(rebuilt):
    assert classes([Entry(name, data) for name, data in rebuilt.items()]) == rebuilt


def test_resources_change_no_class(rebuilt):
    names = ["META-INF/KEY.SF", "toString", "java/lang/Object", "this", "L;"]
    assert classes([Entry(name, b"text") for name in names] + ENTRIES) == rebuilt


def test_signing_may_move_a_versioned_class_to_the_front():
    versioned = Entry("META-INF/versions/9/" + ENTRIES[-1].name, ENTRIES[-1].data)
    assert classes([*ENTRIES, versioned]) == classes([versioned, *ENTRIES])
