import gzip
import json

import pytest

from kit import fixtures
from support.commands import make_jar

BARE = gzip.decompress(fixtures.ARCHIVES["mixed.pack.gz"].read_bytes())


def test_list_agrees_with_unpack200(pack200):
    expected = [line.split(" ", 3)[1:] for line in fixtures.expected_listing("java8.pack.gz")]
    rows = [line.split() for line in pack200("list old.pack.gz").out.splitlines()]
    assert [[f"{day}T{time}", method, name] for _, method, day, time, name in rows] == expected
    assert pack200("list --names old.pack.gz").out.split() == [name for *_, name in expected]


def test_list_as_json(pack200):
    assert json.loads(pack200("list --json -", stdin=make_jar({"\u4e2d\x1b": b"abc"})).out) == {
        "entries": [
            {
                "name": "\u4e2d\x1b",
                "size": 3,
                "deflate": True,
                "time": "2020-01-02T03:04:06+00:00",
                "mode": None,
            }
        ]
    }


@pytest.mark.parametrize("name", ["mixed.pack.gz", "mixed-segments.pack.gz"])
def test_the_bands_account_for_every_byte(pack200, name):
    archive = fixtures.ARCHIVES[name].read_bytes()
    found = json.loads(pack200("inspect --json -", stdin=archive).out)
    bands = [band for segment in found["segments"] for band in segment["bands"]]
    ends = [band["offset"] + band["size"] for band in bands]
    assert [band["offset"] for band in bands] == [0, *ends[:-1]]
    assert ends[-1] == found["bare_size"] == len(gzip.decompress(archive))
    assert all(0 < band["compressed"] <= band["size"] for band in bands)
    assert (found["wrappers"], found["fault"]) == (["gzip"], None)
    assert found["entries"] == len(fixtures.expected_listing(name))


def test_inspect_shows_the_structure_and_a_chart(pack200):
    text = pack200("inspect -", stdin=BARE).out
    for part in ("171.0", "have_file_headers", "Utf8=", "NestHost=RCH", "data/NotAClass.class"):
        assert part in text
    longest = max(text.splitlines(), key=lambda line: line.count("\u2588"))
    assert longest.startswith("cp_Utf8_chars")
    assert "\x1b" not in text


@pytest.mark.parametrize(
    ("band", "value"),
    [
        ("cp_Class", "java/lang/Object"),
        ("class_this", "odd/Main"),
        ("cp_Method_desc", "<init>:()V"),
        ("bc_methodref", "java/io/PrintStream.println:(Ljava/lang/String;)V"),
        ("bc_floatref", "nan"),
        ("file_name", "data/caf\xe9 \u20ac.properties"),
        ("cp_MethodHandle_refkind", 6),
    ],
)
def test_a_bands_references_are_resolved(pack200, band, value):
    (found,) = json.loads(pack200(f"inspect --json --band {band} -", stdin=BARE).out)["bands"]
    assert value in found["values"]
    assert f"  {value}\n" in pack200(f"inspect --band {band} -", stdin=BARE).out


def test_flag_words_are_shown_as_bits(pack200):
    assert " 00100001\n" in pack200("inspect --band class_flags_lo old.pack.gz").out


def test_an_unknown_band(pack200):
    assert (
        "no coded band called cp_Nothing"
        in pack200("inspect --band cp_Nothing old.pack.gz", status=2).err
    )


@pytest.mark.parametrize("wrap", [bytes, lambda data: gzip.compress(data, 0)], ids=["bare", "gzip"])
def test_a_cut_archive_is_shown_up_to_the_fault(pack200, wrap):
    (whole,) = json.loads(pack200("inspect --json -", stdin=BARE).out)["segments"]
    cut = next(band["offset"] for band in whole["bands"] if band["name"] == "bc_codes") + 40
    ended = pack200("inspect --json -", stdin=wrap(BARE)[:cut], status=1)
    found = json.loads(ended.out)
    assert "cut short" in found["fault"]
    assert found["fault"] in ended.err
    (part,) = found["segments"]
    assert part["bands"] == [band for band in whole["bands"] if band["offset"] < cut - 40]
    assert part["layouts"] == whole["layouts"]
    assert "class_this" in pack200("inspect -", stdin=wrap(BARE)[:cut], status=1).out
    assert "odd/Main" in pack200("inspect --band class_this -", stdin=BARE[:cut], status=1).out


def test_no_prefix_of_an_archive_upsets_inspect(pack200):
    archive = fixtures.ARCHIVES["java7-jdk8.pack"].read_bytes()
    for size in [*range(40), *range(40, len(archive), 37)]:
        for options in ("", "--band cp_Descr_type"):
            ended = pack200(f"inspect {options} -", stdin=archive[:size], status=1)
            assert ended.err.count("\n") == 1


def test_hostile_names_stay_text(pack200):
    name = "[bold red]\x1b]0;owned\x07\x9b2J\r\n\u202e.class"
    jar = make_jar({name: b"no class", name + ".pack.gz": BARE[:50]})
    packing = pack200("pack -v -", stdin=jar)
    outputs = [packing.err, pack200("unpack -v - out.jar", stdin=packing.data).err]
    for line in ("list -", "inspect -v -", "inspect --band file_name -"):
        outputs.append(pack200(line, stdin=packing.data).out)
    outputs.append(pack200("unpack --nested - out.jar", stdin=jar, status=1).err)
    for text in outputs:
        assert "\\x1b]0;owned\\x07\\x9b2J\\r\\n\\u202e.class" in text
        assert "[bold red]" in text
        assert all(line.isprintable() for line in text.split("\n"))


def test_inspect_takes_a_jar_behind_a_launcher(pack200):
    jar = make_jar({"a": b""}, prefix=b"#!/bin/sh\n")
    assert "a plain jar, 1 entry" in pack200("inspect -", jar).out


def test_references_that_stay_numbers_say_so(pack200):
    assert (
        "within the constructors of one class" in pack200("inspect --band bc_initref -", BARE).out
    )
