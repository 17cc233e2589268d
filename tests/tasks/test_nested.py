import base64
import gzip
import hashlib
import lzma

import pytest

import pack200
from kit import fixtures
from pack200.errors import ArchiveError, JarError, LimitError
from pack200.jar import manifest
from pack200.jar.model import Entry, Jar
from pack200.jar.writer import Style
from pack200.limits import Limits
from pack200.tasks.loading import read_jar
from pack200.tasks.nested import unpack_nested
from support.zips import WHEN_SECONDS, make_zip, one_file_archive, written

INNER = Jar([Entry("a.txt", b"text" * 20, WHEN_SECONDS, deflate=False)])
NESTED = pack200.UnpackOptions(nested=True)


def packed(name="a.txt", data=b"text" * 20):
    return gzip.compress(one_file_archive(name, data), mtime=0)


def signature(name, data):
    digest = base64.b64encode(hashlib.sha1(data).digest()).decode()
    text = f"Manifest-Version: 1.0\n\nName: {name}\nSHA1-Digest: {digest}\n\n"
    return [Entry(manifest.MANIFEST_NAME, text.encode()), Entry("META-INF/A.SF", b"")]


def nested(*entries, **limits):
    jar = unpack_nested(Jar(iter(entries)), Limits(**limits)).jar
    return {entry.name: entry.data for entry in jar.entries}


def test_a_member_becomes_unpack200s_jar_in_its_place():
    archive = fixtures.ARCHIVES["java8.pack.gz"].read_bytes()
    entries = [
        Entry("a", b""),
        Entry("lib/x.jar.pack.gz", archive, 10**9, mode=0o100755),
        Entry("z", b""),
    ]
    jar = unpack_nested(Jar(entries, b"script", b"comment")).jar
    first, inner, last = jar.entries
    assert (first, last, jar.prefix, jar.comment) == (entries[0], entries[2], b"script", b"comment")
    assert (inner.name, inner.mtime, inner.mode) == ("lib/x.jar", 10**9, 0o100755)
    assert hashlib.sha256(inner.data).hexdigest() == fixtures.expected_digest("java8.pack.gz")


@pytest.mark.parametrize("style", Style)
def test_the_signed_digest_picks_the_layout(style):
    wanted = written(INNER, style)
    result = nested(Entry("x.jar.pack.gz", packed()), *signature("x.jar", wanted))
    assert result["x.jar"] == wanted


def test_a_digest_with_no_signature_picks_the_layout_but_cannot_fail():
    member, wanted = Entry("x.jar.pack.gz", packed()), written(INNER, Style.ECLIPSE)
    assert nested(member, signature("x.jar", wanted)[0])["x.jar"] == wanted
    assert nested(member, signature("x.jar", b"stale")[0])["x.jar"] == written(INNER, Style.JDK)


def test_a_digest_that_no_layout_has():
    with pytest.raises(JarError, match=r"in x\.jar\.pack\.gz: no known layout"):
        nested(Entry("x.jar.pack.gz", packed()), *signature("x.jar", b"other"))


def test_a_signed_digest_that_cannot_be_checked():
    listed, signer = signature("x.jar", b"")
    listed = Entry(listed.name, listed.data.replace(b"SHA1", b"MD2"))
    with pytest.raises(JarError, match="cannot be checked"):
        nested(Entry("x.jar.pack.gz", packed()), listed, signer)


def plug_in(signed_name, data):
    entries = [*signature(signed_name, data), Entry("META-INF/A.RSA", b"block")]
    return written(Jar([*entries, Entry("x.jar.pack.gz", packed())]), Style.FAST)


def test_a_signature_over_the_archives_is_removed():
    result = pack200.unpack(plug_in("x.jar.pack.gz", packed()), options=NESTED)
    assert list(fixtures.files(result.data)) == [manifest.MANIFEST_NAME, "x.jar"]
    assert result.removed_signatures == ("META-INF/A.RSA", "META-INF/A.SF")


def test_so_is_that_of_an_inner_jar():
    outer = make_zip(("p.nbm.pack.gz", gzip.compress(plug_in("x.jar.pack.gz", packed()))))
    removed = pack200.unpack(outer, options=NESTED).removed_signatures
    assert removed == ("p.nbm!/META-INF/A.RSA", "p.nbm!/META-INF/A.SF")


@pytest.mark.parametrize("name", ["x.jar", "another"])
def test_a_signature_that_loses_nothing_stays(name):
    result = pack200.unpack(plug_in(name, written(INNER, Style.JDK)), options=NESTED)
    assert "META-INF/A.RSA" in fixtures.files(result.data) and not result.removed_signatures


def test_members_in_any_wrapper():
    bare = gzip.decompress(packed())
    members = {
        "a.pack": bare,
        "b.jar.pack.xz": lzma.compress(bare, preset=0),
        "c.PACK.LZMA": lzma.compress(bare, lzma.FORMAT_ALONE, preset=0),
    }
    jar = make_zip(*members.items(), ("sprites.pack", b"\x08 another format"))
    assert pack200.unpack(jar).packed_entries == tuple(members)
    result = pack200.unpack(jar, options=NESTED)
    assert list(fixtures.files(result.data)) == ["a.jar", "b.jar", "c.jar", "sprites.pack"]
    assert result.packed_entries == ()


def test_a_jar_that_was_never_packed_keeps_its_bytes():
    jar = make_zip(("a", b"text"))
    assert nested(Entry("x.pack.gz", gzip.compress(jar))) == {"x.jar": jar}


def test_archives_within_archives():
    member = Entry("x.jar.pack.gz", packed("y.jar.pack.gz", packed()))
    (deepest,) = read_jar(nested(member, nested_archives=2)["x.jar"]).entries
    assert (deepest.name, fixtures.files(deepest.data)) == ("y.jar", {"a.txt": b"text" * 20})
    with pytest.raises(LimitError, match=r"in x.* in y.*nested_archives=1"):
        nested(member, nested_archives=1)


def test_a_jar_that_was_signed_with_its_members_still_packed():
    wanted = written(Jar([Entry("y.pack.gz", packed(), WHEN_SECONDS, False)]), Style.ECLIPSE)
    member = Entry("x.jar.pack.gz", packed("y.pack.gz", packed()))
    assert nested(member, *signature("x.jar", wanted))["x.jar"] == wanted


def test_what_stays_as_it_is():
    members = {"x.jar": b"mine", "x.jar.pack.gz": packed(), "notes.pack.gz": b"no archive"}
    assert nested(*(Entry(*member) for member in members.items())) == members


def test_a_damaged_member_is_named():
    with pytest.raises(ArchiveError, match=r"in x\.pack\.gz: .*cut short"):
        nested(Entry("x.pack.gz", packed()[:-1]))


@pytest.mark.parametrize(
    ("limit", "edge"), [("entries", 4), ("expanded_size", 2 * (len(packed()) + 80))]
)
def test_limits_bound_all_members_together(limit, edge):
    members = Entry("x.pack.gz", packed()), Entry("y.pack.gz", packed())
    assert list(nested(*members, **{limit: edge})) == ["x.jar", "y.jar"]
    with pytest.raises(LimitError, match=limit):
        nested(*members, **{limit: edge - 1})
