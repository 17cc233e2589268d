"""Reads a jar that is in memory."""

import zlib
from collections.abc import Iterator
from typing import Final, final

from pack200.errors import JarError
from pack200.jar import zip_format as z
from pack200.jar.deflate.fast import DeflateError, crc32, deflate_decompress
from pack200.jar.directory import Directory, Member, ends_with_zip, find_end
from pack200.jar.model import Entry, Jar
from pack200.limits import DEFAULT_LIMITS, Limits
from pack200.wrappers import sniff


def is_jar(data: bytes) -> bool:
    """Whether `data` is meant as a zip, sound or not, rather than as an archive or a wrapper."""
    kind = sniff.kind(data)
    if kind == "lzma" or kind == "headless gzip":  # with no magic, a launcher may look like these
        return ends_with_zip(data)
    return kind == "zip" or (kind is None and find_end(data) >= 0)


def read_jar(data: bytes, limits: Limits = DEFAULT_LIMITS) -> Jar:
    """Check the directory against `limits` now; inflate and check each entry when it is reached."""
    end = find_end(data) if is_jar(data) else -1
    if end < 0:
        raise JarError(sniff.why_no_jar(data))
    directory = Directory(data, end, limits)
    comment = b"" if directory.comment == z.UNPACKER_COMMENT else directory.comment
    return Jar(JarEntries(data, directory.members), data[: directory.prefix_size], comment)


@final
class JarEntries:
    """A jar's entries in the order of its directory. They can be gone through many times."""

    def __init__(self, data: bytes, members: list[Member]) -> None:
        self.data: Final = data
        self.members: Final = members

    def __len__(self) -> int:
        return len(self.members)

    def __iter__(self) -> Iterator[Entry]:
        for member in self.members:
            yield self._entry(member)

    def _entry(self, member: Member) -> Entry:
        content = self.data[member.offset : member.offset + member.stored_size]
        deflated = member.method == z.DEFLATED
        if deflated and content:
            content = _inflate(content, member)
        if len(content) != member.size:
            raise member.damaged("has the wrong size")
        if crc32(content) != member.crc:
            raise member.damaged("has the wrong checksum")
        return Entry(member.name, content, member.mtime, deflated, member.mode())


def _inflate(stream: bytes, member: Member) -> bytes:
    try:
        if 0 < member.size <= z.LIBDEFLATE_MAX:
            return bytes(deflate_decompress(stream, member.size))
        return zlib.decompressobj(-zlib.MAX_WBITS).decompress(stream, member.size + 1)
    except (DeflateError, zlib.error):
        raise member.damaged("does not inflate") from None
