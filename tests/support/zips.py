"""Zips made by `zipfile`, ways to damage them, and archives small enough to write by hand."""

import io
import struct
import warnings
import zipfile

from pack200.jar.writer import Style, write_jar

WHEN = (2020, 2, 29, 23, 59, 58)
WHEN_SECONDS = 1_583_020_798

# Offset and struct format of the fields of a central header.
_CENTRAL = {
    "flags": (8, "H"),
    "method": (10, "H"),
    "time": (12, "I"),
    "crc": (16, "I"),
    "stored_size": (20, "I"),
    "size": (24, "I"),
    "name_size": (28, "H"),
    "offset": (42, "I"),
}


def info(name, when=WHEN, method=zipfile.ZIP_DEFLATED, **attributes):
    member = zipfile.ZipInfo(name, when)
    member.compress_type = method
    member.create_system = 3
    for key, value in attributes.items():
        setattr(member, key, value)
    return member


def make_zip(*members, comment=b"", out=None):
    """A zip of (name or `info`, bytes) pairs."""
    out = io.BytesIO() if out is None else out
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(out, "w") as archive:
        archive.comment = comment
        for name, data in members:
            archive.writestr(info(name) if isinstance(name, str) else name, data)
    return out.getvalue()


def patched(data, **fields):
    """`data` with other values in its last central header."""
    data = bytearray(data)
    for name, value in fields.items():
        offset, form = _CENTRAL[name]
        struct.pack_into("<" + form, data, data.rindex(b"PK\1\2") + offset, value)
    return bytes(data)


def written(jar, style=Style.FAST, **options):
    out = io.BytesIO()
    assert write_jar(jar, out, style, **options) == out.tell()
    return out.getvalue()


def fields(entries):
    return [(e.name, e.data, e.mtime, e.deflate, e.mode) for e in entries]


class Pipe(io.RawIOBase):
    """A stream that cannot seek, and moves at most seven bytes at a time."""

    def __init__(self, data=b""):
        self.buffer = io.BytesIO(data)
        self.getvalue = self.buffer.getvalue

    def readinto(self, space):
        return self.buffer.readinto(memoryview(space)[:7])

    def write(self, data):
        return self.buffer.write(data[:7])


def unsigned5(*values):
    out = bytearray()
    for value in values:
        for _ in range(4):
            if value < 192:
                break
            out.append(192 + (value - 192) % 64)
            value = (value - 192) // 64
        out.append(value)
    return bytes(out)


def segment_header(size):
    """The start of a 150.7 segment that says `size` bytes follow."""
    return b"\xca\xfe\xd0\x0d" + unsigned5(7, 150, 0x10, size >> 32, size & 0xFFFF_FFFF)


def one_file_archive(name, data):
    """An archive of one stored resource with an ASCII name."""
    counts = [2, 0, 0, 0, 0, 0, 0, 0]  # the Utf8 pool holds "" and the name
    body = unsigned5(0, WHEN_SECONDS, 1, *counts, 0, 0, 0, 0, len(name))
    body += name.encode("ascii") + unsigned5(1, len(data)) + data
    return segment_header(len(body)) + body
