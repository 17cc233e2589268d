"""Writes zips field by field, with every oddity that Java's reader overlooks."""

import struct
import zlib
from dataclasses import dataclass

from kit.reference_tools import JDK8, TOOLS
from pack200 import JarError
from pack200.jar.zip_format import spell_name
from pack200.system.storage import Storage
from pack200.tasks.loading import open_zip

_WIDE = 0xFFFF_FFFF


@dataclass
class Item:
    """One member. `level` is zlib's, 0 stores it, and "foreign" deflates it as no level does."""

    name: bytes
    data: bytes = b""
    level: int | str = 6
    time: int = 0x5021_0000
    flags: int = 0
    attributes: int = 0
    local_name: bytes | None = None
    local_extra: bytes = b""
    extra: bytes = b""
    comment: bytes = b""
    descriptor: str = ""  # a struct format, such as "<4sIII" or "<IQQ"
    gap: bytes = b""
    crc_error: int = 0
    size_error: int = 0
    stored_size_error: int = 0
    is_wide: bool = False

    def stream(self):
        if self.level == 0:
            return self.data
        if self.level != "foreign":
            return zlib.compress(self.data, self.level, -15)
        deflater = zlib.compressobj(wbits=-15)
        return deflater.compress(self.data) + deflater.flush(zlib.Z_FULL_FLUSH) + deflater.flush()


def build(items, order=None, prefix=b"", shifted=False, comment=b"", trailer=b"", zip64=None):
    """`order` lists the items in the directory, where one may stand twice or not at all.

    If `shifted`, offsets do not count the prefix. `zip64` is the data sector of that end record.
    """
    out, records = bytearray(prefix), []
    base = len(prefix) if shifted else 0
    for item in items:
        block, record = _member(item, len(out) - base)
        out += block
        records.append(record)
    order = range(len(items)) if order is None else order
    start, directory = len(out) - base, b"".join(records[at] for at in order)
    out += directory
    count, size = len(order), len(directory)
    if zip64 is not None:
        at = len(out)
        out += struct.pack("<4sQHHII", b"PK\6\6", 44 + len(zip64), 45, 45, 0, 0)
        out += struct.pack("<4Q", count, count, size, start) + zip64
        out += struct.pack("<4sIQI", b"PK\6\7", 0, at, 1)
        count, size, start = 0xFFFF, _WIDE, _WIDE
    out += struct.pack("<4sIHHIIH", b"PK\5\6", 0, count, count, size, start, len(comment))
    return bytes(out + comment + trailer)


def _member(item, offset):
    stream = item.stream()
    stored_size, size = len(stream) + item.stored_size_error, len(item.data) + item.size_error
    facts = zlib.crc32(item.data) ^ item.crc_error, stored_size, size
    flags = item.flags | (8 if item.descriptor else 0)
    start = struct.pack("<HHHI", 20, flags, 8 if item.level else 0, item.time)
    name = item.name if item.local_name is None else item.local_name
    sizes = struct.pack("<III", *((0, 0, 0) if item.descriptor else facts))
    block = b"PK\3\4" + start + sizes + struct.pack("<HH", len(name), len(item.local_extra))
    block += name + item.local_extra + stream
    if item.descriptor:
        block += struct.pack(item.descriptor, *[b"PK\7\x08"] * ("s" in item.descriptor), *facts)
    extra = item.extra
    if item.is_wide:
        extra = struct.pack("<HHQQQ", 1, 24, facts[2], facts[1], offset) + extra
        facts, offset = (facts[0], _WIDE, _WIDE), _WIDE
    lengths = len(item.name), len(extra), len(item.comment)
    record = b"PK\1\2\x14\3" + start
    record += struct.pack("<III3HIII", *facts, *lengths, 0, item.attributes, offset)
    return block + item.gap, record + item.name + extra + item.comment


def cases(main_class, filler_lines=900):
    """By name, jars that Java runs, and of which a codec is likely to lose or refuse some part."""
    text = b"Manifest-Version: 1.0\r\nMain-Class: Main\r\n\r\n"
    manifest, main = Item(b"META-INF/MANIFEST.MF", text), Item(b"Main.class", main_class)
    filler = Item(b"filler.txt", b"".join(b"line %d\n" % n for n in range(filler_lines)), level=0)
    usual = [manifest, main, filler]
    plain = build(usual)

    def having(**fields):
        return build([*usual, Item(**{"name": b"odd", "data": b"some text " * 9, **fields})])

    return {
        "unlisted header": build([Item(b"", level=0, local_extra=bytes(16)), *usual], [1, 2, 3]),
        "disk one": plain[:-18] + b"\1\0\1\0" + plain[-14:],
        "zip64 sector": build(usual, zip64=b"\x99\x99\4\0\0\0abcd"),
        "wide sizes": having(is_wide=True),
        "wrong checksum": having(crc_error=1),
        "size too large": having(size_error=5),
        "size too small": having(size_error=-5),
        "size too large for any stream": having(size_error=1 << 30),
        "stream stated past the end": having(stored_size_error=1 << 20),
        "stream stated without its last zero": having(data=b"", stored_size_error=-1),
        "bytes after a stream": having(stored_size_error=4, gap=b"more"),
        "another zip in the comment": build([filler], comment=plain),
        "shared data": build(usual, [0, 1, 2, 2]),
        "directory backwards": build(usual, [2, 1, 0]),
        "launcher": build(usual, prefix=b"#!/bin/sh\n", shifted=True, comment=b"hello"),
        "trailer": build(usual, trailer=b"key=value\n" * 20),
        "signing block": having(gap=bytes(64) + b"APK Sig Block 42"),
        "alignment": having(level=0, local_extra=bytes(3)),
        "entry comment": having(comment=b"UNPACK:" + b"0" * 40),
        "private mode": having(attributes=0o100600 << 16),
        "another local name": having(local_name=b"other"),
        "foreign stream": having(level="foreign"),
        "wide descriptor": having(descriptor="<4sIQQ"),
    }


def seen_by_java(jdks, zips, scratch):
    """For each JDK, what its `ZipFile` reads of each zip, as a line of `ListZips.java`."""
    JDK8.run("javac", "-d", scratch, TOOLS / "ListZips.java")
    for place, data in enumerate(zips):
        (scratch / str(place)).write_bytes(data)
    command = ["java", "-cp", scratch, "ListZips", scratch, len(zips)]
    return [jdk.run(*command).stdout.splitlines() for jdk in jdks]


def seen_by_us(data):
    """The same line, of what `pack` reads."""
    try:
        entries = list(open_zip(Storage(data)).jar().entries)
    except JarError:
        return "refused"
    return " ".join(
        f"{int.from_bytes(spell_name(e.name)):x}:{zlib.crc32(e.data):x}" for e in entries
    )
