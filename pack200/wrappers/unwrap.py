"""Takes off the compression around an archive. Wrappers are known by content."""

from collections.abc import Iterator
from typing import Final, final

from pack200.errors import ArchiveError
from pack200.format.header import ARCHIVE_MAGIC
from pack200.jar.deflate.fast import DeflateError, crc32, gzip_decompress
from pack200.limits import DEFAULT_LIMITS, Limits
from pack200.system.stream import Stream
from pack200.wrappers import framing, sniff

# This much is expanded before any is used. So an archive of ordinary size has had its checksum
# checked, and Forge's lines after it have been seen, before its first entry is made.
_LOOK_AHEAD: Final = 64 << 20
_PIECE: Final = 2 << 20
_FORGE_MARK: Final = b"SIGN"
_GZIP_TRAILER: Final = 8


@final
class Unwrapped:
    """A bare archive, or the jar that effort 0 sends in its place, and what was around it."""

    def __init__(self, content: Stream, wrappers: list[str], checksums: bytes | None) -> None:
        self.content: Final = content
        self.wrappers: Final = tuple(wrappers)
        """From the outside in: `gzip`, `headless gzip`, `xz`, `lzma`, and last perhaps `forge`."""
        self.checksums: Final = checksums
        """Forge's lines, for `forge.checked`."""


def unwrap(source: Stream, limits: Limits = DEFAULT_LIMITS, embedded: bool = False) -> Unwrapped:
    """Take every wrapper off. Bytes after the end are an error, unless `embedded`."""
    ahead = min(_LOOK_AHEAD, max(limits.unstated_size, 1 << 20))
    wrappers: list[str] = []
    while (kind := sniff.kind(source.peek(sniff.HEAD))) != "archive" and kind != "zip":
        if kind is None:
            wrapper = wrappers[-1] if wrappers else None
            raise sniff.why_no_archive(source.peek(sniff.HEAD), wrapper)
        limits.check("wrapper_depth", len(wrappers) + 1)
        source = _expand(source, kind, limits, ahead, embedded and not wrappers)
        wrappers.append(kind)
    may_be_forged = kind == "archive" and (wrappers or not embedded)
    if may_be_forged and source.look_ahead(ahead) == _FORGE_MARK:
        archive, checksums = _split_checksums(source.rest())
        if checksums is not None:
            return Unwrapped(Stream(data=archive), [*wrappers, "forge"], checksums)
        source.pos -= len(archive)
    return Unwrapped(source, wrappers, None)


def _expand(source: Stream, kind: str, limits: Limits, ahead: int, embedded: bool) -> Stream:
    if kind == "gzip" and (size := source.fill(ahead // 2)) < ahead // 2:
        whole = _gunzip_ordinary(source.peek(size), min(ahead, limits.expanded_size))
        if whole is not None:
            source.pos += size
            source.forget()
            content = Stream(_cut(whole))
            content.look_ahead(ahead)
            return content
    from pack200.wrappers.expanding import expand

    content = Stream(expand(source, kind, limits, embedded))
    content.look_ahead(ahead)
    return content


def _cut(whole: bytearray) -> Iterator[bytes]:
    """In pieces, each of which can be freed once it has been read."""
    for start in range(0, len(whole), _PIECE):
        yield bytes(memoryview(whole)[start : start + _PIECE])
    whole.clear()


def _gunzip_ordinary(data: bytes, most: int) -> bytearray | None:
    """One sound member of the size that its trailer states, at libdeflate's speed; else None."""
    size = int.from_bytes(data[-4:], "little")
    if not 0 < size <= most:
        return None
    try:
        content = gzip_decompress(data, size)
    except DeflateError:
        return None
    # libdeflate stops quietly after the first member. That was the only one if its trailer
    # stands nowhere but at the end.
    own_trailer = crc32(content).to_bytes(4, "little") + len(content).to_bytes(4, "little")
    return content if data.find(own_trailer) == len(data) - _GZIP_TRAILER else None


def _split_checksums(data: bytes) -> tuple[bytes, bytes | None]:
    """Forge follows the archive with lines of checksums, their length, and a mark."""
    stated = framing.stated_end(data)
    start = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    if stated >= len(data):  # the mark is only the end of the last file
        return data, None
    if start == stated:
        return data[:start], data[start:-8]
    if not data.startswith(ARCHIVE_MAGIC, stated):
        raise ArchiveError("Forge's checksums are damaged: their stated length is wrong")
    # The last segment states no size, so only the trailer's own length can vouch for it.
    return (data[:start], data[start:-8]) if start > stated else (data, None)
