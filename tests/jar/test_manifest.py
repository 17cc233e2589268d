import base64
import hashlib

import pytest

from kit import fixtures
from pack200.jar import manifest
from pack200.jar.model import Entry
from pack200.jar.reader import read_jar


@pytest.fixture
def signed():
    """A jar that `jarsigner` signed."""
    return list(read_jar(fixtures.JARS["signed"].read_bytes()).entries)


def edited(entries, name, edit):
    return [Entry(name, edit(e.data)) if e.name == name else e for e in entries]


def named(entries, suffix):
    return [entry.name for entry in entries if entry.name.endswith(suffix)]


@pytest.mark.parametrize("end", [b"\r\n", b"\n", b"\r"])
def test_parse(end):
    lines = [
        b"main-class: a.b",
        b" .Main ",
        b"junk",
        b"",
        b"",
        b"Name: caf\xc3",
        b" \xa9",
        b"K: v: w",
    ]
    parsed = manifest.parse(end.join(lines))
    assert parsed.main_class == "a.b.Main"
    assert parsed.main.raw == end.join(lines[:4]) + end
    assert list(parsed.sections) == ["café"]
    assert parsed.sections["café"].get("k") == "v: w"


@pytest.mark.parametrize("data", [b"", b"\n", b" x", b"\xff\0:", b"\nMain-Class: NotInMain\n"])
def test_any_bytes_parse(data):
    assert manifest.parse(data).main_class is None


def test_find():
    assert manifest.find([Entry("meta-inf/manifest.mf", b"Main-Class: A\n")]).main_class == "A"
    assert manifest.find([Entry("a", b"")]) is None


@pytest.mark.parametrize(
    ("name", "expected"),
    [("META-INF/A.SF", True), ("meta-inf/a.sf", True), ("META-INF/x/A.SF", False), ("A.SF", False)],
)
def test_is_signed(name, expected):
    assert manifest.is_signed([Entry(name, b"")]) == expected


def test_an_intact_signature(signed):
    report = manifest.check_digests(iter(signed))
    assert report.ok
    assert set(named(signed, ".class")) <= set(report.matched) == manifest.signed_names(signed)


def test_digests_without_a_signature_sign_nothing(signed):
    assert not manifest.signed_names([e for e in signed if not e.name.endswith(".SF")])


def test_a_changed_and_a_missing_entry(signed):
    first, second, *_ = named(signed, ".class")
    entries = [e for e in edited(signed, first, lambda data: data + b"!") if e.name != second]
    report = manifest.check_digests(entries)
    assert (report.ok, report.changed) == (False, [first])


@pytest.mark.parametrize(
    ("edit", "holds"),
    [
        (lambda data: data + b"Name: added\r\nK: v\r\n\r\n", True),
        (lambda data: b"K: v\r\n" + data, False),
        (lambda data: data.replace(b".class\r\n", b".class\r\nK: v\r\n", 1), False),
        (lambda data: b"", False),
    ],
)
def test_a_changed_manifest(signed, edit, holds):
    report = manifest.check_digests(edited(signed, manifest.MANIFEST_NAME, edit))
    assert report.broken_signatures == ([] if holds else named(signed, ".SF"))


@pytest.mark.parametrize("java", ["SHA1", "SHA-1", "MD5", "SHA-256", "SHA-512"])
def test_algorithms(java):
    digest = base64.b64encode(hashlib.new(java.replace("-", ""), b"data").digest()).decode()
    parsed = manifest.parse(
        f"\nName: a\n{java}-Digest: {digest}\n\nName: b\nX-Digest: 1\n".encode()
    )
    assert parsed.confirms("a", b"data") is True
    assert parsed.confirms("a", b"other") is False
    assert parsed.confirms("b", b"data") is None
    assert parsed.confirms("c", b"data") is None
