"""Each limit on an archive at its edge, and the oversized inputs under caps (docs/limits.md)."""

import bisect
import gzip
import random
import sys
from pathlib import Path

import pytest

import pack200
from kit import fixtures, oversized
from kit.assembler import u2
from kit.odd_zips import Item, build
from kit.segments import Segment
from pack200 import LimitError, Limits, OptionError, PackOptions, UnpackOptions, ints
from pack200.limits import allow_any_nesting
from pack200.system.input import Input
from pack200.tasks import loading
from support.packing import attribute, class_entries, inner_rows, made, pack

COMPILED = not ints.__file__.endswith(".py")


def texts(*shared):
    segment = Segment()
    segment.utf8("x" * 100)
    for count in shared:
        segment.utf8("y", shared=count)
    return segment.build()


TWO_FILES = Segment().add_file("a", b"123").add_file("b", b"45").build()
ONE_CLASS = Segment().add_class().build()


@pytest.mark.parametrize(
    ("archive", "limit", "edge"),
    [
        (TWO_FILES * 2, "entries", 4),
        (ONE_CLASS * 3, "entries", 3),
        (ONE_CLASS * 3, "segments", 3),
        (texts(100, 50) * 2, "constant_text", 252),
        (oversized.nested_layout(20), "nesting", 20),
        (oversized.nested_layout(256), "nesting", 256),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_at_the_edge_and_just_past_it(archive, limit, edge):
    pack200.unpack(archive, limits=Limits(**{limit: edge}))
    with pytest.raises(LimitError, match=f"{limit}={edge - 1}$"):
        pack200.unpack(archive, limits=Limits(**{limit: edge - 1}))


def test_expanded_size_counts_files_and_classes():
    segment = oversized.classes_sharing(Segment(), 20).add_file("f", b"1234")
    size = sum(len(entry.data) for entry in pack200.entries(segment.build()))
    pack200.unpack(segment.build(), limits=Limits(expanded_size=size))
    with pytest.raises(LimitError, match="expanded_size"):
        pack200.unpack(segment.build(), limits=Limits(expanded_size=size - 1))


def test_decoded_size_goes_by_the_size_in_the_wrapper():
    segment = Segment()
    segment.layouts("class", [segment.utf8("x" * 10_000) + 1] * 100)
    bare = oversized.classes_sharing(segment, 100, 1 << 17).build()
    wrapped = gzip.compress(bare)
    assert pack200.unpack(bare, limits=Limits(decoded_size=0)).classes == 100
    assert pack200.unpack(wrapped, limits=Limits(decoded_size=1_200_000)).classes == 100
    with pytest.raises(LimitError, match="decoded_size"):
        pack200.unpack(wrapped, limits=Limits(decoded_size=1_000_000))


def test_the_deepest_nesting_overflows_no_stack():
    allow_any_nesting()
    limits = Limits(nesting=256)
    jar = pack200.unpack(oversized.nested_annotation(256), limits=limits).data
    packed = pack200.pack(jar, wrapper="none", limits=limits)
    stock = pack200.unpack(packed.data, None, UnpackOptions(exact=False), limits=limits).data
    assert packed.classes == 1 and pack200.diff(jar, stock, limits=limits).same
    assert pack200.unpack(packed.data, limits=limits).data == jar
    with pytest.raises(OptionError, match="at most 256"):
        pack200.unpack(ONE_CLASS, limits=Limits(nesting=257))


def test_limits_too_large_for_a_machine_word_are_no_limits():
    huge = Limits(*[1 << 80] * len(Limits._fields))._replace(nesting=128)
    jar = pack200.unpack(gzip.compress(ONE_CLASS), limits=huge).data
    archive = pack200.pack(jar, wrapper="xz", limits=huge).data
    assert pack200.diff(jar, archive, limits=huge).same and pack200.verify(jar, limits=huge).ok


@pytest.mark.parametrize("call", ["pack", "verify", "repack"])
def test_manifest_lines(call):
    jar = oversized.zipped({"META-INF/MANIFEST.MF": "A: b\r\n" * 3, "META-INF/A.SF": "A: b\r" * 2})
    getattr(pack200, call)(jar, limits=Limits(manifest_lines=5))
    with pytest.raises(LimitError, match="manifest_lines=4"):
        getattr(pack200, call)(jar, limits=Limits(manifest_lines=4))


def test_nested_archives_share_the_decoded_size():
    member = oversized.large_constant_in(20)
    options = {
        "options": pack200.UnpackOptions(nested=True),
        "limits": Limits(decoded_size=2 << 20),
    }
    assert pack200.unpack(oversized.zipped({"a.pack.gz": member}), **options).entries == 1
    with pytest.raises(LimitError, match="decoded_size"):
        pack200.unpack(oversized.zipped({"a.pack.gz": member, "b.pack.gz": member}), **options)


def test_huge_classes_are_compared_and_not_explained():
    old, new = (made(attribute("Large", fill * 600_000)) for fill in (b"a", b"b"))
    [difference] = pack200.diff(old, new).differences
    assert "too large to show" in difference.heading


def test_the_packer_keeps_to_the_limit_on_segments():
    entries = class_entries([made(attribute("Empty", b""))] * 3)
    with pytest.raises(LimitError, match="segments=2"):
        pack(entries, segment_limit=0, limits=Limits(segments=2))


def copies(data, count):
    return build([Item(b"%d.class" % number, data) for number in range(count)])


def deep_annotations():
    [entry] = pack200.entries(oversized.nested_annotation(100))
    return copies(entry.data, 5)


def long_names():
    source_file = attribute("SourceFile", lambda c: u2(c.utf8("x" * 500 + ".java")))
    return copies(made(source_file, "x" * 500), 20)


def many_rows():
    return copies(made(inner_rows(*[(f"T${n}", "T", f"{n}", 1) for n in range(60)])), 12)


def foreign_streams():
    noise = random.Random(0).randbytes(2000)
    return build([Item(b"a", noise, "foreign"), Item(b"b", noise * 3, level=0)])


STRAINS = {
    "deep annotations": deep_annotations,
    "many rows": many_rows,
    "long names": long_names,
    "foreign streams": foreign_streams,
    "noise": lambda: build([Item(b"a", random.Random(0).randbytes(3000), level=0)]),
    "inner jars": lambda: build([Item(b"%d" % n, copies(ONE_CLASS, 2 + n % 2)) for n in range(4)]),
    "signed": fixtures.JARS["signed"].read_bytes,
}


@pytest.mark.parametrize(
    ("strain", "limit"),
    [
        *[(name, "decoded_size") for name in ("deep annotations", "many rows")],
        *[("long names", limit) for limit in ("decoded_size", "constant_text", "expanded_size")],
        *[(name, "expanded_size") for name in ("foreign streams", "noise", "inner jars")],
        ("inner jars", "entries"),
        ("signed", "manifest_lines"),
    ],
)
@pytest.mark.parametrize("kind", [{"exact": False}, {}, {"deep": True}], ids=str)
def test_what_is_packed_under_a_limit_opens_under_it(strain, limit, kind, monkeypatch):
    """Each try of a search for the lowest limit that lets it be packed."""
    monkeypatch.setattr(Input, "least_size", lambda _: 0)  # or any small archive is within bounds
    jar, options = STRAINS[strain](), PackOptions(1, **kind)
    wrapper = "xz" if strain == "noise" else "none"

    def is_packed(value):
        limits = Limits(**{limit: value})
        try:
            archive = pack200.pack(jar, None, options, wrapper=wrapper, limits=limits).data
        except LimitError:
            return False
        assert pack200.unpack(archive, limits=limits).data == jar or not options.exact
        pack200.unpack(archive, None, UnpackOptions(exact=False), limits=limits)
        return True

    values = [int(1.02**power) for power in range(750)]
    assert bisect.bisect(values, False, key=is_packed) < len(values)


def test_a_segment_that_would_decode_to_too_much_is_split():
    entries = list(pack200.entries(long_names()))
    for limits in Limits(decoded_size=50_000), Limits(constant_text=9000):
        tally, archive = pack(entries, limits=limits)
        assert tally.segments > 1 and pack200.unpack(archive, limits=limits).entries == 20


@pytest.mark.parametrize("call", ["unpack", "entries", "verify", "run"])
def test_running_out_of_memory_is_one_of_our_errors(call, monkeypatch):
    monkeypatch.setattr(loading, "unwrap", lambda *_: bytes(sys.maxsize // 2))
    with pytest.raises(LimitError, match="fits in memory"):
        getattr(pack200, call)(ONE_CLASS)


@pytest.mark.skipif(not COMPILED or sys.platform != "linux", reason="caps are for compiled Linux")
@pytest.mark.parametrize(
    "name",
    [
        *["shared_prefixes", "calls_that_double", "a_large_constant_in_many_classes"],
        *["blocks_that_wait_for_one_that_never_comes", "a_kept_file_repeated_very_often"],
        *["unread_notes_carried_through_many_segments", "a_bomb_inside_a_jar"],
    ],
)
def test_oversized_input_under_the_caps(name, tmp_path):
    is_right, line = oversized.attempt(name, tmp_path)
    assert is_right, line


def test_the_docs_give_every_limit():
    page = (Path(__file__).parent.parent / "docs/limits.md").read_text("utf-8")
    assert [name for name in Limits._fields if f"| `{name}` |" not in page] == []
