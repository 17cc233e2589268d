import gzip
import hashlib
import io
import lzma
import random
import struct
import tracemalloc
import zipfile
from types import SimpleNamespace

import pytest

import pack200
from kit import fixtures
from pack200.errors import ArchiveError, LimitError, OptionError
from pack200.jar.model import Entry, Jar
from pack200.limits import DEFAULT_LIMITS, Limits
from pack200.system.stream import Stream
from pack200.tasks.loading import Contents
from pack200.wrappers import forge
from pack200.wrappers import unwrap as unwrapping
from pack200.wrappers.parts import Parts
from pack200.wrappers.wrap import KINDS, wrap
from support.zips import make_zip, one_file_archive, segment_header

ARCHIVE = one_file_archive("a.txt", random.Random(0).randbytes(300).hex().encode())
GZIP = gzip.compress(ARCHIVE, mtime=0)
XZ = lzma.compress(ARCHIVE, preset=0)
LZMA = lzma.compress(ARCHIVE, lzma.FORMAT_ALONE, preset=0)
SUMS = hashlib.sha1(b"one").hexdigest().encode() + " a b/é\n".encode()


def unwrap(data, limits=DEFAULT_LIMITS, embedded=False):
    """The input arrives a few bytes at a time, as from a pipe."""
    source = Stream(data[at : at + 97] for at in range(0, len(data), 97))
    found = unwrapping.unwrap(source, limits, embedded)
    content = found.content.rest()
    return SimpleNamespace(
        data=content, wrappers=found.wrappers, checksums=found.checksums, taken=source.offset()
    )


def named_gzip(data):
    out = io.BytesIO()
    with gzip.GzipFile("app.pack", "wb", fileobj=out) as file:
        file.write(data)
    return out.getvalue()


def forged(archive, sums=SUMS):
    return archive + sums + struct.pack("<I", len(sums)) + b"SIGN"


def flipped(data, at):
    data = bytearray(data)
    data[at] ^= 1
    return bytes(data)


FORMS = {
    "gzip": (GZIP, ("gzip",)),
    "gzip with a name": (named_gzip(ARCHIVE), ("gzip",)),
    "gzip members": (gzip.compress(ARCHIVE[:2]) + gzip.compress(ARCHIVE[2:]), ("gzip",)),
    "gzip, the longer first": (
        gzip.compress(ARCHIVE[:-9]) + gzip.compress(ARCHIVE[-9:]),
        ("gzip",),
    ),
    "gzip twice": (gzip.compress(GZIP), ("gzip", "gzip")),
    "headless gzip": (GZIP[2:], ("headless gzip",)),
    "xz": (XZ, ("xz",)),
    "xz streams": (lzma.compress(ARCHIVE[:9]) + bytes(8) + lzma.compress(ARCHIVE[9:]), ("xz",)),
    "xz around gzip": (lzma.compress(GZIP, preset=0), ("xz", "gzip")),
    "lzma": (LZMA, ("lzma",)),
    "lzma with a length": (LZMA[:5] + struct.pack("<q", len(ARCHIVE)) + LZMA[13:], ("lzma",)),
    "forge": (lzma.compress(forged(ARCHIVE), preset=0), ("xz", "forge")),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form(form):
    data, wrappers = FORMS[form]
    result = unwrap(data)
    assert (result.data, result.wrappers, result.taken) == (ARCHIVE, wrappers, len(data))


@pytest.mark.parametrize("after", [b"", b"\0\0\0\0 more", GZIP, XZ], ids=len)
@pytest.mark.parametrize("form", FORMS)
def test_each_form_inside_a_larger_file(form, after):
    data, wrappers = FORMS[form]
    result = unwrap(data + after, embedded=True)
    assert (result.data, result.wrappers, result.taken) == (ARCHIVE, wrappers, len(data))


def test_a_bare_archive_and_a_plain_jar_are_left_to_their_readers():
    result = unwrap(ARCHIVE + b"more", embedded=True)
    assert (result.data, result.wrappers) == (ARCHIVE + b"more", ())
    assert unwrap(gzip.compress(make_zip())).data == make_zip()


def stored_zip(*contents):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as jar:
        jar.comment = b"a comment"
        for number, content in enumerate(contents):
            jar.writestr(str(number), content)
    return out.getvalue()


@pytest.mark.parametrize("after", [b"", bytes(70_000), stored_zip(b"another")], ids=len)
def test_a_plain_jar_inside_a_larger_file_ends_at_its_own_end_record(after):
    jar = stored_zip(stored_zip(b"inner"), b"PK\5\6" + b"\xff" * 30)
    result = pack200.unpack(b"MZ" + jar + after, offset=2)
    assert (result.data, result.input_size) == (jar, len(jar))


@pytest.mark.parametrize("start", [-1, len(GZIP) + 1])
def test_an_offset_outside_the_input(start):
    with pytest.raises(OptionError, match="outside"):
        pack200.entries(GZIP, offset=start)


def test_members_that_are_alike_are_all_read():
    assert unwrap(GZIP + GZIP).data == ARCHIVE + ARCHIVE
    assert unwrap(GZIP + gzip.compress(b"")).data == ARCHIVE


@pytest.mark.parametrize("form", ["gzip", "headless gzip", "gzip twice", "xz", "lzma"])
def test_every_cut_is_called_one(form):
    data, _ = FORMS[form]
    for size in range(1, len(data)):
        with pytest.raises(ArchiveError, match=f"cut short at offset {size}$"):
            unwrap(data[:size])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "the input is empty"),
        (gzip.compress(b""), "content of the gzip wrapper is empty"),
        (flipped(GZIP, -5), "wrong checksum"),
        (flipped(GZIP, -4), "wrong checksum"),
        (flipped(GZIP[2:], -5), "wrong checksum"),
        (flipped(XZ, -25), "wrong checksum"),
        (GZIP[:10] + b"\xff" + GZIP[11:], "damaged before offset .*invalid block type"),
        (b"\xef\xbb\xbf\n<!DOCTYPE HTML PUBLIC>", "an HTML page"),
        (gzip.compress(b"<html>404</html>"), "gzip wrapper is not .* an HTML page"),
        (GZIP.decode(errors="replace").encode(), "gzip file that was damaged by .* text"),
        (GZIP.decode("latin-1").encode(), "gzip file that was damaged by .* text"),
        (ARCHIVE.decode(errors="replace").encode(), "archive that was damaged by .* text"),
        (GZIP + b"\0", f"bytes after the end of the gzip wrapper, at offset {len(GZIP)}"),
        (GZIP + GZIP[-8:], "bytes after the end"),
        (XZ + b"more", "bytes after the end of the xz"),
        (LZMA + LZMA, "bytes after the end of the lzma"),
        (b"404: Not Found\r\nmore", 'starts with the text "404: Not Found"$'),
        (b"hello \x1b[1m", "starts with 68 65 6C 6C"),
        (bytes(100), "starts with 00 00 00 00"),
        (ARCHIVE + SUMS + b"\1\0\0\0SIGN", "Forge's checksums are damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(data, message):
    with pytest.raises(ArchiveError, match=message):
        unwrap(data)


@pytest.mark.parametrize(
    ("data", "limit", "edge"),
    [
        (GZIP, "expanded_size", len(ARCHIVE)),
        (XZ, "expanded_size", len(ARCHIVE)),
        (gzip.compress(GZIP), "wrapper_depth", 2),
        (gzip.compress(ARCHIVE + bytes(100_000)), "unstated_size", 100_000),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits_at_their_edge(data, limit, edge):
    assert len(list(Contents(data, Limits(**{limit: edge})))) == 1
    with pytest.raises(LimitError, match=limit):
        list(pack200.entries(data, limits=Limits(**{limit: edge - 1})))


def test_a_huge_lzma_dictionary_is_refused():
    with pytest.raises(LimitError, match="lzma_memory"):
        unwrap(LZMA[:1] + struct.pack("<I", 3 << 30) + LZMA[5:])


@pytest.mark.parametrize(
    ("start", "message"),
    [
        (b"", "not a Pack200 archive"),
        (b"\xca\xfe\xd0\x0d", "version 0.0"),
        (ARCHIVE, "unstated_size"),
        (segment_header(1 << 40), "expanded_size"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bomb_is_refused_without_being_held(start, message):
    bomb = gzip.compress(start) + gzip.compress(bytes(1 << 20)) * 60
    tracemalloc.start()
    try:
        with pytest.raises((ArchiveError, LimitError), match=message):
            list(Contents(bomb, Limits(expanded_size=50 << 20, unstated_size=1 << 20)))
        assert tracemalloc.get_traced_memory()[1] < 10 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "content",
    [one_file_archive("a", bytes(1 << 20)) * 4, stored_zip(bytes(3 << 20), b"a", bytes(3 << 20))],
    ids=len,
)
def test_content_that_accounts_for_its_size_may_expand_greatly(content):
    assert unwrap(gzip.compress(content), Limits(unstated_size=0)).data == content


@pytest.mark.parametrize("effort", [0, 1, 5, 9])
@pytest.mark.parametrize("kind", KINDS)
def test_wrap(kind, effort):
    expand = {"gzip": gzip.decompress, "none": bytes}.get(kind, lzma.decompress)
    data = b"".join(
        wrap(
            [Parts(lambda: [ARCHIVE[:9]], [ARCHIVE[9:20], b""], [ARCHIVE[20:]], 400, True)],
            kind,
            effort,
        )
    )
    assert expand(data) == ARCHIVE
    assert unwrap(data).wrappers == (() if kind == "none" else (kind,))


def test_wrap_refuses_an_unknown_kind():
    with pytest.raises(OptionError, match="bzip2"):
        pack200.pack(make_zip(), wrapper="bzip2")


@pytest.mark.parametrize("name", [name for name in fixtures.ARCHIVES if "E0" not in name])
def test_forges_checksums_are_split_from_real_archives(name):
    archive = unwrap(fixtures.ARCHIVES[name].read_bytes()).data
    result = unwrap(forged(archive))
    assert (result.data, result.checksums) == (archive, SUMS)


def test_forges_checksums_after_a_segment_that_states_no_size():
    assert unwrap(forged(segment_header(0) + bytes(20))).checksums == SUMS


def test_a_last_file_that_ends_like_forges_checksums():
    archive = one_file_archive("a", forged(b""))
    result = unwrap(archive)
    assert (result.data, result.checksums) == (archive, None)


def test_forges_checksums_become_the_last_entry():
    jar = forge.checked(Jar([Entry("a b/é", b"one"), Entry("unlisted", b"")]), SUMS)
    assert [(entry.name, entry.data) for entry in jar.entries] == [
        ("a b/é", b"one"),
        ("unlisted", b""),
        ("checksums.sha1", SUMS),
    ]


@pytest.mark.parametrize(
    ("entries", "sums", "message"),
    [
        ([Entry("a b/é", b"two")], SUMS, "wrong checksum: a b/é"),
        ([], SUMS, "list a b/é, which"),
        ([], SUMS + b"nonsense\n", "line 2"),
    ],
)
def test_forges_checksums_are_checked(entries, sums, message):
    with pytest.raises(ArchiveError, match=message):
        list(forge.checked(Jar(entries), sums).entries)
