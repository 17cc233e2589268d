import io
import random
import struct
import threading
import zipfile
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit import fixtures
from pack200.errors import ArchiveError, JarError
from pack200.jar.deflate import threads as deflaters
from pack200.jar.model import Entry, Jar
from pack200.jar.writer import Style, write_jar
from pack200.tasks.loading import read_jar
from support.zips import WHEN, WHEN_SECONDS, Pipe, fields, written

styles = pytest.mark.parametrize("style", Style)
NOISE = random.Random(0).randbytes(3000).hex().encode()


def opened(data):
    return zipfile.ZipFile(io.BytesIO(data))


def many(count=300):
    """Enough bytes, in all sizes, for a second thread to start."""
    for number in range(count):
        data = (NOISE * 12)[: 1 << number % 17]
        yield Entry(f"{number}.class", data, WHEN_SECONDS, deflate=number % 7 > 0)


def helpers():
    return [thread for thread in threading.enumerate() if thread.name == deflaters.THREAD_NAME]


@pytest.fixture(autouse=True)
def no_thread_is_left():
    yield
    assert helpers_end()


def helpers_end():
    for thread in helpers():
        thread.join(5)
    return not helpers()


@styles
def test_zipfile_reads_all_that_a_jar_keeps(style):
    entries = [
        Entry("bin/", b"", WHEN_SECONDS),
        Entry("bin/run", NOISE, WHEN_SECONDS, mode=0o100755),
        Entry("bin/link", b"run", WHEN_SECONDS, deflate=False, mode=0o120777),
        Entry("bin/run", b"again" * 9, WHEN_SECONDS + 1),
    ]
    data = written(Jar(entries, b"#!/bin/sh\n", b"a comment"), style)
    jar = opened(data)
    assert data.startswith(b"#!/bin/sh\nPK\3\4")
    assert jar.comment == b"a comment"
    assert [
        (i.filename, jar.read(i), i.date_time, i.external_attr >> 16, i.create_system)
        for i in jar.infolist()
    ] == [(e.name, e.data, WHEN, e.mode, 3 if e.mode else 0) for e in entries]


def test_the_jdks_layout():
    data = b"a" * 40
    stream = zlib.compress(data, 6, -15)
    sizes = struct.pack("<III", zlib.crc32(data), len(stream), len(data))
    common = bytes.fromhex("1400 0808 0800 7dbf5d50")
    local = b"PK\3\4" + common + bytes(12) + b"\1\0\4\0a\xfe\xca\0\0" + stream + b"PK\7\x08" + sizes
    central = b"PK\1\2\x14\0" + common + sizes + b"\1\0\4\0" + bytes(14) + b"a\xfe\xca\0\0"
    end = struct.pack("<4sIHHIIH", b"PK\5\6", 0, 1, 1, len(central), len(local), 7) + b"PACK200"
    assert written(Jar([Entry("a", data, WHEN_SECONDS)]), Style.JDK) == local + central + end
    assert written(Jar([]), Style.JDK) == b"PK\5\6" + bytes(16) + b"\7\0PACK200"


def test_eclipses_layout():
    entries = [Entry("d/", b"", deflate=False), Entry("d/a", NOISE, deflate=False)]
    data = written(Jar(entries), Style.ECLIPSE)
    jar = opened(data)
    assert jar.comment == b""
    assert [
        (i.create_version, i.extract_version, i.flag_bits, i.compress_type, i.extra)
        for i in jar.infolist()
    ] == [(20, 20, 8, 8, b"\xfe\xca\0\0"), (20, 20, 8, 8, b"")]
    for entry in entries:
        assert zlib.compress(entry.data, 6, -15) + b"PK\7\x08" in data


@pytest.mark.parametrize("style", [Style.FAST, Style.JDK])
def test_tiny_entries_are_stored_when_unpack200_stores_them(style):
    sources = NOISE, b"a" * 80, b"ab" * 40, random.Random(1).randbytes(80)
    contents = [source[:size] for source in sources for size in range(80)]
    jar = opened(written(Jar([Entry("a", data) for data in contents]), style))
    assert [i.compress_type == 8 for i in jar.infolist()] == [
        len(zlib.compress(data, 6, -15)) < len(data) + len(data) // 2 for data in contents
    ]


@pytest.mark.parametrize("name", fixtures.JARS)
def test_the_default_has_the_jdks_entries_within_two_percent(name):
    jar = read_jar(fixtures.JARS[name].read_bytes())
    fast, exact = written(jar), written(jar, Style.JDK)
    assert fixtures.listing(fast) == fixtures.listing(exact)
    assert len(fast) <= 1.02 * len(exact)


@pytest.mark.parametrize("style", [Style.FAST, Style.JDK])
def test_names_are_strict_utf8(style):
    names = {"漢😀": "漢😀", "\ud83d\ude00": "😀", "half\ud83d": "half\ufffd", "": ""}
    jar = opened(written(Jar([Entry(name, b"") for name in names]), style))
    assert jar.namelist() == list(names.values())


@pytest.mark.parametrize(("style", "systems"), [(Style.FAST, [0, 3, 3]), (Style.JDK, [0, 0, 3])])
def test_other_names_than_ascii_come_from_unix_so_that_unzip_reads_them(style, systems):
    data = written(Jar([Entry(name, b"") for name in ("a", "é", "😀/")]), style)
    assert [i.create_system for i in opened(data).infolist()] == systems
    assert opened(data).getinfo("😀/").external_attr >> 16 == 0o40755
    assert not any(entry.mode for entry in read_jar(data).entries)


def test_what_no_zip_can_hold_is_refused():
    assert opened(written(Jar([Entry("a" * 65535, b"")], comment=b"c" * 65535))).namelist()
    with pytest.raises(JarError, match=r"name .* too long"):
        written(Jar([Entry("é" * 32768, b"")]))
    with pytest.raises(JarError, match="comment is too long"):
        written(Jar([], comment=b"c" * 65536))


@pytest.mark.parametrize("count", [65535, 65536])
def test_zip64_starts_past_65535_entries(count):
    data = written(Jar([Entry("a", b"")] * count))
    assert (b"PK\6\6" in data) == (count > 65535)
    assert len(opened(data).infolist()) == count


def test_offsets_beyond_4_gib():
    class Sparse(io.BufferedIOBase):
        """Keeps only what follows the last big entry."""

        def __init__(self):
            self.start, self.tail = 0, io.BytesIO()
            self.read = lambda size=-1: self.tail.read(size)

        def write(self, data):
            if data is big.data:
                self.start, self.tail = self.tell() + len(data), io.BytesIO()
            else:
                self.tail.write(data)

        def seek(self, at, whence=io.SEEK_SET):
            self.tail.seek(at - self.start if whence == io.SEEK_SET else at, whence)
            return self.start + self.tail.tell()

    big = Entry("zeros", bytes(64 << 20), deflate=False)
    out = Sparse()
    assert (
        write_jar(Jar([big] * 64 + [Entry("last", NOISE * 12, deflate=False)]), out) == out.tell()
    )
    jar = zipfile.ZipFile(out)
    assert jar.getinfo("last").header_offset > 1 << 32
    assert jar.read("last") == NOISE * 12


def test_a_stream_that_cannot_seek_and_takes_little():
    jar = Jar([Entry("a", NOISE), Entry("b", NOISE * 12, deflate=False)])
    out = Pipe()
    assert write_jar(jar, out) == len(out.getvalue())
    assert out.getvalue() == written(jar)


@styles
def test_a_second_thread_changes_no_byte(style):
    def watched():
        yield from many()
        seen.append(len(helpers()))

    seen = []
    data = written(Jar(watched()), style)
    assert helpers_end()
    assert data == written(Jar(watched()), style, threaded=False)
    assert seen == [1, 0]
    assert [row[:2] for row in fields(read_jar(data).entries)] == [r[:2] for r in fields(many())]


def test_a_small_jar_starts_no_thread():
    def watched():
        yield Entry("a", NOISE * 5)
        assert not helpers()

    written(Jar(watched()))


@pytest.mark.parametrize("error", [ArchiveError, KeyboardInterrupt])
def test_a_failure_of_the_entries_stops_the_thread(error):
    def failing():
        yield from many()
        raise error

    with pytest.raises(error):
        written(Jar(failing()))
    assert helpers_end()


def test_a_failure_of_the_stream_stops_the_thread():
    class Full(io.BytesIO):
        def write(self, data):
            if helpers():
                raise OSError("full")
            return super().write(data)

    with pytest.raises(OSError, match="full"):
        write_jar(Jar(many(3000)), Full())
    assert helpers_end()


def test_a_failure_on_the_second_thread_reaches_the_caller(monkeypatch):
    def compress(*arguments):
        if threading.current_thread() in helpers():
            raise MemoryError
        return real(*arguments)

    real = zlib.compress
    monkeypatch.setattr(zlib, "compress", compress)
    with pytest.raises(MemoryError):
        written(Jar([Entry("a", bytes(1 << 20))]), Style.JDK)


def test_entries_stream_out():
    def watched():
        for number in range(100):
            yield Entry("a", bytes(1 << 20))
            yield Entry("b", bytes(1 << 16), deflate=False)
            assert out.tell() >= (number - 20) << 16

    out = io.BytesIO()
    write_jar(Jar(watched()), out)


@given(st.binary(min_size=1, max_size=70) | st.text("ab", min_size=1, max_size=70).map(str.encode))
def test_a_tiny_entry_is_stored_where_unpack200_stores_it(data):
    fast, stock = (opened(written(Jar([Entry("a", data)]), s)) for s in (Style.FAST, Style.JDK))
    assert fast.read("a") == data
    assert fast.getinfo("a").compress_type == stock.getinfo("a").compress_type
