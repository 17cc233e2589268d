"""The streams of Info-ZIP's `zip`: written, found and restored."""

import zlib

import pytest

import pack200
from kit import fixtures
from kit.info_zip import CASES
from kit.odd_zips import Item, build
from pack200 import Limits, PackOptions
from pack200.exact.streams import FOREIGN, StreamProver
from pack200.jar.deflate import classic
from pack200.jar.reader import ZipReader
from pack200.system.storage import stored

# The CRC-32 of each case's two streams, as Zip 3.0 writes them at -6 and -9.
RECORDED = {
    "the most that zlib shares": 0x8C1EC780,
    "not quite halved": 0x9F70EEAB,
    "just halved": 0xB0252A29,
    "mostly matches": 0x6B09BA79,
    "a full block": 0xADBDBC03,
    "stored before the slide": 0x42898FA6,
    "slides at the very end": 0x905F60D4,
    "slides past a block's start": 0x6698A408,
}
SMALL, LARGE = CASES["the most that zlib shares"], CASES["just halved"]


@pytest.mark.parametrize("name", CASES)
def test_the_streams_that_zip_wrote(name):
    streams = classic.deflate(CASES[name], 11) + classic.deflate(CASES[name], 12)
    assert zlib.crc32(streams) == RECORDED[name]


class Zipped(Item):
    def stream(self):
        if self.level == FOREIGN:
            return zlib.compress(self.data, 0, -15)
        return classic.deflate(self.data, self.level)


def levels_found(members):
    jar = build([Zipped(b"%d" % number, *member) for number, member in enumerate(members)])
    reader = ZipReader(stored([jar]), Limits())
    return list(StreamProver(reader).levels(reader, False))


def test_zlib_is_named_where_both_give_the_stream():
    assert levels_found([(SMALL, 11), (LARGE, 11)] * 2) == [6, 11, 6, 11]


def test_the_best_level_is_found():
    deep = b"".join(b"%d," % (n * n) for n in range(300)).translate(b"aaaaaaab" * 32)
    assert levels_found([(LARGE + deep, 12), (deep, 12)]) == [12, 9]


def test_foreign_streams_do_not_end_the_search_for_it():
    members = [(LARGE, 11), *[(SMALL, FOREIGN)] * 5, (LARGE, 11)]
    assert levels_found(members) == [level for _, level in members]


def test_a_jar_inside_is_opened_and_comes_back():
    jar = LARGE + fixtures.JARS["java1"].read_bytes()
    outer = build([Zipped(b"app.jar", jar, 11)])
    assert levels_found([(jar, 11)]) == [11]
    packed = pack200.pack(outer, None, PackOptions(effort=1, deep=True))
    assert packed.classes and pack200.unpack(packed.data).data == outer
