"""Both `unpack200` binaries make the same JAR as we do, of segments that no real jar leads to."""

import random

import pytest
from hypothesis import given, settings

import pack200
from kit import hand_built
from kit.assembler import u4
from kit.fuzz_targets import class_mutants
from pack200 import Entry
from pack200.packer.options import AttributeRule
from support import layouts
from support.packing import EXTRAS, HARD_CLASSES, WITH_EXTRAS, attribute, class_entries, made, pack
from support.schemes import SHAPED_BANDS

pytestmark = pytest.mark.reference


@pytest.fixture(scope="module")
def agrees(stock, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stock")

    def check(archive):
        (folder / "in.pack").write_bytes(archive)
        theirs = stock.unpack(folder / "in.pack", folder / "out.jar").read_bytes()
        return theirs == pack200.unpack(archive, options=pack200.UnpackOptions(like_jdk=True)).data

    return check


def test_the_record_of_hand_built_segments(stock, tmp_path):
    digests = {name: hand_built.stock_digest(stock, name, tmp_path) for name in hand_built.CASES}
    assert digests == hand_built.recorded()


@pytest.mark.parametrize("name", HARD_CLASSES)
@pytest.mark.parametrize("effort", [1, 9])
def test_hard_classes(agrees, name, effort):
    assert agrees(pack(class_entries(HARD_CLASSES[name]), effort=effort)[1])


@pytest.mark.parametrize("batch", range(4))
def test_mutants(agrees, batch):
    classes = class_mutants(f"stock {batch}", 300)
    assert agrees(pack(class_entries(classes), effort=1 + batch * 2)[1])


@settings(max_examples=150)
@given(example=layouts.attributes())
def test_random_layouts(agrees, example):
    rule, occurrences = example
    assert agrees(pack(class_entries([layouts.class_with(occurrences)]), attributes=(rule,))[1])


@pytest.mark.parametrize("shape", SHAPED_BANDS)
@pytest.mark.parametrize("effort", [2, 5, 9])
def test_chosen_codings(agrees, shape, effort):
    values = [value % 2**32 for value in SHAPED_BANDS[shape]]
    entries = class_entries([made(attribute("Numbers", u4(len(values), *values)))])
    rule = AttributeRule("class", "Numbers", "NI[I]")
    packed, archive = pack(entries, attributes=(rule,), effort=effort)
    assert packed.classes == 1 and agrees(archive)


@pytest.mark.parametrize("segment_limit", [None, 0])
def test_our_record_of_extras_is_ignored(agrees, segment_limit):
    assert agrees(pack(WITH_EXTRAS, **EXTRAS, segment_limit=segment_limit)[1])


def test_a_binary_launcher_of_megabytes(agrees):
    launcher = b"\x7fELF" + random.Random(0).randbytes(2 << 20)
    _, archive = pack(WITH_EXTRAS, prefix=launcher)
    assert agrees(archive) and pack200.entries(archive).jar.prefix == launcher


@pytest.mark.parametrize("count", [0, 65_535, 65_536])
def test_the_count_of_entries(agrees, count):
    assert agrees(pack([Entry(str(place), b"") for place in range(count)])[1])
