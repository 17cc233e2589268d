"""Reads the entries of a zip, one at a time."""

import io
import zlib
from collections.abc import Iterator
from itertools import chain
from typing import Final, final

from pack200.errors import JarError, printable
from pack200.jar import zip_format as z
from pack200.jar.deflate.fast import DeflateError, crc32, deflate_decompress
from pack200.jar.directory import Directory, Member, cut_short, find_end
from pack200.jar.model import Entry, Jar
from pack200.limits import Limits
from pack200.system.storage import PIECE, Storage

_OTHER_METHODS: Final = {
    1: "Shrink",
    6: "Implode",
    9: "Deflate64",
    12: "bzip2",
    14: "LZMA",
    93: "Zstandard",
    95: "xz",
    98: "PPMd",
}


@final
class ZipReader:
    """The directory is checked against `limits` now, and each entry when it is reached.

    Java reads an entry whose checksum or size is stated wrongly. So do we, unless `strict`.
    """

    def __init__(self, file: Storage, limits: Limits, strict: bool = False) -> None:
        end = find_end(file)
        if end < 0:
            raise cut_short(file)
        self.file: Final = file
        self.directory: Final = Directory(file, end, limits)
        self.members: Final = self.directory.members
        self.misstated: Final[dict[Member, None]] = {}
        """Those read so far whose checksum or size is wrong."""
        self._limits: Final = limits
        self._strict: Final = strict
        self._room = limits.expanded_size - self.directory.expanded_size

    def __iter__(self) -> Iterator[Entry]:
        for member in self.members:
            yield self.entry(member)

    def jar(self) -> Jar:
        for member in self.members:
            _check_readable(member)
        comment = self.directory.comment
        return Jar(self, self.prefix(), b"" if comment == z.UNPACKER_COMMENT else comment)

    def prefix(self) -> bytes:
        return self.file.read(0, self.directory.prefix_size)

    def raw(self, member: Member) -> bytes:
        """Its bytes as the zip holds them."""
        return self.file.read(member.data_at, member.stored_size)

    def entry(self, member: Member) -> Entry:
        _check_readable(member)
        deflated = member.method == z.DEFLATED
        data = self._inflate(member) if deflated and member.stored_size else self.raw(member)
        if len(data) != member.size or crc32(data) != member.crc:
            if self._strict:
                what = "checksum" if len(data) == member.size else "size"
                raise member.damaged(f"has the wrong {what}")
            if member not in self.misstated:
                self._check_room(member, len(data))
                self._room -= len(data) - int(member.size)
                self.misstated[member] = None
        entry = Entry(member.name, data, member.mtime, deflated, member.mode())
        entry.member = member
        return entry

    def _inflate(self, member: Member) -> bytes:
        """libdeflate is quicker, but must know the size, and needs thrice the memory."""
        if 0 < member.size <= z.HUGE:
            try:
                return bytes(deflate_decompress(self.raw(member), member.size))
            except DeflateError:
                pass
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        data = io.BytesIO()
        try:
            # Java gives its inflater one more byte.
            for piece in chain(self.file.pieces(member.data_at, member.stored_size), [b"\0"]):
                while not inflater.eof and (more := inflater.decompress(piece, PIECE)):
                    data.write(more)
                    self._check_room(member, data.tell())
                    piece = inflater.unconsumed_tail
                if inflater.eof:
                    return data.getvalue()
        except zlib.error:
            pass
        raise member.damaged("does not inflate")

    def _check_room(self, member: Member, size: int) -> None:
        if self._strict and size > member.size:
            raise member.damaged("has the wrong size")
        if size - int(member.size) > self._room and member not in self.misstated:
            raise self._limits.exceeded("expanded_size")


def _check_readable(member: Member) -> None:
    if member.flags & z.FLAG_ENCRYPTED:
        raise JarError(
            f"the zip is encrypted: {printable(member.name)} needs a password", entry=member.name
        )
    if member.method != z.STORED and member.method != z.DEFLATED:
        method = _OTHER_METHODS.get(member.method, f"method {member.method}")
        raise JarError(
            f"{printable(member.name)} is compressed with {method}, which jars do not use",
            entry=member.name,
        )
