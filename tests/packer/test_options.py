"""What each of the `PackOptions` does to the entries that come back."""

import os
import subprocess
import sys

import pytest

import pack200
from kit import fixtures
from kit.assembler import u2
from kit.fuzz_targets import carry
from pack200 import AttributeRule, Entry, JarError, Limits, OptionError, PackOptions
from pack200.jar.model import Jar
from pack200.packer.archive import pack_entries
from support.packing import attribute, class_entries, made, pack, trip
from support.zips import fields

TIME = 1_600_000_000
PLAIN = made(lambda c: None, "p/A")
MYSTERY = made(attribute("Mystery", lambda c: u2(c.cls("Hidden"))), "p/M")
ENTRIES = [
    Entry("z.txt", b"last", TIME + 6, deflate=False),
    Entry("p/", b"", TIME, deflate=False),
    Entry("p/M.class", MYSTERY, TIME + 2),
    Entry("META-INF/MANIFEST.MF", b"Manifest-Version: 1.0\n", TIME - 100),
    Entry("pp/A.class", PLAIN, TIME),
    Entry("p/A.class", PLAIN, TIME + 4, deflate=False),
]
JAVA8 = list(pack200.entries(fixtures.JARS["java8"]))


def described(entries):
    """An empty entry is stored whatever its hint."""
    return [(entry.name, entry.mtime, entry.deflate and bool(entry.data)) for entry in entries]


def test_the_defaults_keep_order_times_and_hints():
    assert described(trip(ENTRIES)) == described(ENTRIES)


def test_effort_changes_the_size_and_no_entry():
    jar = fixtures.JARS["java5"]
    archives = [pack200.pack(jar, options=PackOptions(n, exact=False)).data for n in (1, 5, 9)]
    assert len(archives[0]) > len(archives[2])
    assert len({pack200.unpack(archive).data for archive in archives}) == 1


@pytest.mark.parametrize(("limit", "segments"), [(None, 1), (0, 5), (200, 2), (10_000, 1)])
def test_segment_limit(limit, segments):
    packed, archive = pack(ENTRIES, segment_limit=limit)
    assert packed.segments == len(pack200.inspect(archive).segments) == segments
    assert described(pack200.entries(archive)) == described(ENTRIES)


def test_input_too_large_for_one_segment_is_split():
    entries = [Entry("large", bytes(130 << 20))] * 2
    assert len(list(pack_entries(Jar(entries), PackOptions(effort=1), Limits()))) == 2


def test_strip_debug():
    names = (b"SourceFile", b"LineNumberTable", b"LocalVariableTable", b"LocalVariableTypeTable")
    before, after = (b"".join(e.data for e in trip(JAVA8, strip_debug=on)) for on in (False, True))
    assert [name for name in names if name in before] == list(names)
    assert [name for name in names if name in after] == [] and b"StackMapTable" in after


def test_dropping_the_order():
    names = [entry.name for entry in trip(ENTRIES, keep_order=False)]
    assert names == ["META-INF/MANIFEST.MF", "z.txt", "p/A.class", "p/M.class", "pp/A.class"]


@pytest.mark.parametrize("hint", [True, False])
def test_deflate_hint(hint):
    assert {entry.deflate for entry in trip(ENTRIES, deflate_hint=hint)} == {hint}


@pytest.mark.parametrize(("setting", "time"), [("latest", TIME + 6), (TIME + 99,) * 2, (0, 0)])
def test_modification_time(setting, time):
    assert {entry.mtime for entry in trip(ENTRIES, modification_time=setting)} == {time}


@pytest.mark.parametrize(
    ("names", "passed"),
    [(["p"], ["p/M", "p/A"]), (["p/"], ["p/M", "p/A"]), (["pp/A.class", "p/A"], ["pp/A"])],
)
def test_pass_files(names, passed):
    packed, _ = pack(ENTRIES, pass_files=tuple(names), unknown_attribute="strip")
    assert [each[:2] for each in packed.passed] == [(f"{n}.class", "requested") for n in passed]


def rule(layout):
    return {"attributes": (AttributeRule("class", "Mystery", layout),)}


@pytest.mark.parametrize("ask", [rule, lambda action: {"unknown_attribute": action}])
def test_actions_on_an_attribute(ask):
    entries = class_entries([MYSTERY])
    assert trip(entries, **ask("pass"))[0].data == MYSTERY
    assert pack200.diff(made(lambda c: None, "p/M"), trip(entries, **ask("strip"))[0].data).same
    with pytest.raises(JarError, match="class p/M has the class attribute Mystery"):
        pack(entries, **ask("error"))


@pytest.mark.parametrize("context", ["class", "field", "method", "code"])
def test_a_layout_of_the_callers_in_each_context(context):
    def fill(c):
        own = {context: [c.attribute("Own", u2(c.string("kept")))]}
        c.attributes += own.get("class", [])
        c.field("f", "I", *own.get("field", []))
        c.method(
            "m", "()V", c.code(b"\xb1", attributes=own.get("code", [])), *own.get("method", [])
        )

    entries = class_entries([made(fill)])
    packed, archive = pack(entries, attributes=(AttributeRule(context, "Own", "KSH"),))
    assert packed.classes == 1 and b"kept" in next(iter(pack200.entries(archive))).data


def test_a_layout_may_replace_a_predefined_one():
    source = made(attribute("SourceFile", u2(0)))
    assert carry([source]).classes == 0
    assert carry([source], attributes=(AttributeRule("class", "SourceFile", "RUNH"),)).classes == 1


def test_malformed_class():
    with pytest.raises(JarError, match=r"0\.class: not a class file"):
        pack(class_entries([b"text"]), malformed_class="error")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"effort": 10}, "effort must be"),
        ({"segment_limit": -1}, "segment limit cannot be"),
        ({"modification_time": "now"}, "modification time must be"),
        ({"modification_time": 1 << 41}, "modification time must be"),
        ({"unknown_attribute": "guess"}, "unknown attribute must be"),
        ({"max_version": "171.1"}, "max version must be"),
        (rule("NH["), "bad layout"),
        (rule("SH"), "signed element"),
        (rule("TH(0-65537)[]()[]"), "more than 65,537 tags"),
        ({"attributes": (AttributeRule("method", "Code", "H"),)}, "cannot be given a layout"),
        ({"attributes": (AttributeRule("record", "X", "H"),)}, "context must be"),
    ],
)
def test_options_that_cannot_be_honoured(options, message):
    with pytest.raises(OptionError, match=message):
        pack(ENTRIES, **options)


def test_no_entries():
    assert trip([]) == []


def test_odd_and_repeated_names():
    names = ["", "same", "same", "\0", "\U0001f600/\u4e2d", "\udc80", "../up", ".class", "x" * 9000]
    entries = [Entry(name, bytes([place]), TIME) for place, name in enumerate(names)]
    assert fields(trip(entries)) == fields(entries)


def test_more_than_65535_entries():
    entries = [Entry(f"{place % 9}", b"", TIME) for place in range(65_537)]
    entries.append(Entry("p/A.class", PLAIN, TIME))
    assert described(trip(entries)) == described(entries)


def test_the_archive_does_not_depend_on_hashes():
    jars = [str(fixtures.JARS[name]) for name in ("java25", "signed-normalised")]
    script = f"import pack200\nfor jar in {jars}: print(pack200.pack(jar).data.hex())"
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed}, timeout=100
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1
