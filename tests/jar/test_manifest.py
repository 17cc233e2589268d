import hashlib

import pytest

from kit import fixtures
from pack200.jar import manifest
from pack200.jar.model import Entry
from pack200.tasks.loading import read_jar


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
    assert (
        manifest.find([Entry("META-\N{LATIN SMALL LETTER DOTLESS I}NF/MANIFEST.MF", b"")]) is None
    )


def test_of_two_manifests_the_last_counts():
    first, last = (Entry(manifest.MANIFEST_NAME, b"Main-Class: %c\n" % name) for name in b"AB")
    assert manifest.find([first, last]).main_class == "B"


@pytest.mark.parametrize(
    ("name", "expected"),
    [("META-INF/A.SF", True), ("meta-inf/a.sf", True), ("META-INF/x/A.SF", False), ("A.SF", False)],
)
def test_is_signed(name, expected):
    assert manifest.is_signed([Entry(name, b"")]) == expected


def test_an_intact_signature(signed):
    report = manifest.check_digests(signed)
    assert report.changed == report.broken_signatures == []
    assert set(named(signed, ".class")) <= set(report.matched) <= manifest.signed_names(signed)


def test_digests_without_a_signature_sign_nothing(signed):
    assert not manifest.signed_names([e for e in signed if not e.name.endswith(".SF")])


def test_a_changed_and_a_missing_entry(signed):
    first, second, *_ = named(signed, ".class")
    entries = [e for e in edited(signed, first, lambda data: data + b"!") if e.name != second]
    report = manifest.check_digests(entries)
    assert report.changed == [first]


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


# What JDK 25's MessageDigest makes of b"data".
DIGESTS = {
    "MD5": "jXd/OF09/siBXSD3SWAm3A==",
    "SHA": "oXyaqmHoChv3HQ2FCvTluqmAC70=",
    "SHA1": "oXyaqmHoChv3HQ2FCvTluqmAC70=",
    "SHA-224": "9HOWc6zAPEJDQ7RSeH7iPdYpmaip8U9CUJlXaQ==",
    "SHA256": "Om6weQ85rIfJTzhWst0sXREOaBFgImGpqSPTuyOtyLc=",
    "SHA-512/224": "nrl5tqedl4q0ynZHzQAXdAR9F0gtyPGS3yANzw==",
    "SHA3-256": "79qJOqhQsMDmHzMyVhW52TvPa0LWDY9dN+vHIP1OPa8=",
    "SHAKE128": "bV0puAWL32UX8kh/jcU3q2N0lwBAN0GiN4QxY5FrDTs=",
    "SHAKE128-256": "bV0puAWL32UX8kh/jcU3q2N0lwBAN0GiN4QxY5FrDTs=",
    "SHAKE256": "xz2+2FJ/WuBWhnnzDsxctpeLIQjpXIYIhKZcEx+ZubnB4E6jfuVKTHyVsP0/8LnDbKPZbALSeOtX2lZ2"
    "awltlg==",
}
GOOD, BAD, MD2 = f"MD5-Digest: {DIGESTS['MD5']}", "SHA1-Digest: AAAA", "MD2-Digest: AAAA"


def jar(*sections, name="X", signature=""):
    text = "".join(f"\nName: {name}\n{lines}\n" for name, lines in sections)
    parts = {manifest.MANIFEST_NAME: text, "META-INF/A.SF": signature, name: "data"}
    return [Entry(name, text.encode()) for name, text in parts.items()]


@pytest.mark.parametrize("java", DIGESTS)
def test_algorithms(java):
    parsed = manifest.find(jar(("X", f"{java}-Digest: {DIGESTS[java]}")))
    assert parsed.confirms("X", b"data") is True
    assert parsed.confirms("X", b"other") is False
    assert parsed.confirms("Y", b"data") is None


# Java 8, 11 and 25 accept the entries that are `matched` here, and refuse those that are `changed`.
@pytest.mark.parametrize(
    ("name", "sections", "verdict"),
    [
        ("X", [("./X", GOOD)], "matched"),
        ("X", [("/X", BAD)], "changed"),
        ("./X", [("/X", GOOD)], "matched"),
        ("/X", [("X", BAD)], "changed"),
        (".//X", [("X", GOOD)], "matched"),
        ("X", [("./X", BAD), ("X", GOOD)], "matched"),
        ("X", [("/X", GOOD), ("./X", BAD)], "changed"),
        ("X", [("././X", BAD), ("//X", BAD), ("x", BAD)], "unsigned"),
        ("X", [("X", GOOD.rstrip("=").replace("/", "/*"))], "matched"),
        ("X", [("X", f"{GOOD}\n{BAD}")], "changed"),
        ("X", [("X", MD2)], "unchecked"),
        ("X", [("X", f"{GOOD}\n{MD2}")], "unchecked"),
        ("X", [("X", f"{BAD}\n{MD2}")], "changed"),
    ],
)
def test_which_digests_an_entry_must_have(name, sections, verdict):
    entries = jar(*sections, name=name)
    report = manifest.check_digests(entries)._asdict()
    assert [key for key, names in report.items() if name in names] == [verdict]
    assert (name in manifest.signed_names(entries[:2])) == (verdict != "unsigned")


@pytest.mark.parametrize("signature", ["MD2-Digest-Manifest: AAAA\n", f"\nName: X\n{MD2}\n"])
def test_a_signature_file_that_cannot_be_checked(signature):
    report = manifest.check_digests(jar(("X", GOOD), signature=signature))
    assert (report.broken_signatures, report.unchecked) == ([], ["META-INF/A.SF"])


def test_a_signature_in_a_subfolder_needs_its_block():
    names = ["META-INF/x/A.SF", "META-INF/x/A.RSA", "META-INF/x/B.SF", "META-INF/x/C.EC"]
    assert manifest.signature_names(names) == set(names[:2])


def test_the_manifest_is_hashed_once_for_all_signers(monkeypatch):
    hashed, new = [], hashlib.new
    monkeypatch.setattr(hashlib, "new", lambda *given, **more: hashed.append(given) or new(*given))
    text = f"MD5-Digest-Manifest: AAAA\n\nName: X\n{BAD}\n".encode()
    signers = [Entry(f"META-INF/{number}.SF", text) for number in range(9)]
    assert len(manifest.check_digests(jar(("X", GOOD)) + signers).broken_signatures) == 10
    assert len(hashed) == len(set(hashed)) == 3
