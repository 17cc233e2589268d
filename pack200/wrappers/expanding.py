"""Expands any wrapper piece by piece, so that a fault gets its name and a bomb no memory."""

# Runs interpreted.

import lzma
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress

from pack200.errors import ArchiveError, LimitError
from pack200.limits import Limits
from pack200.system.storage import PIECE
from pack200.system.stream import Stream
from pack200.wrappers import sniff
from pack200.wrappers.framing import Follower

_FIRST_FEED = 256  # decoders copy the input they do not use, so tiny members are fed little
_LARGEST_FEED = 1 << 16


def expand(source: Stream, kind: str, limits: Limits, embedded: bool = False) -> Iterator[bytes]:
    """The content of the wrapper that `source` holds. For gzip and xz it may have several members.

    Bytes after its end are an error, unless it is `embedded`: then they stay in `source`.
    """
    follower = Follower()
    size = 0
    while True:
        for piece in _member(source, kind, limits):
            size += len(piece)
            limits.check("expanded_size", size)
            if embedded:
                follower.see(piece)
            yield piece
        # In a larger file, a member that follows a whole archive belongs to something else.
        if (embedded and follower.is_whole()) or not _find_member(source, kind):
            break
    if not embedded and source.peek(1):
        raise ArchiveError(
            f"bytes after the end of the {kind} wrapper, at offset {source.offset()}",
            offset=source.offset(),
        )


def salvage(data: bytes, limits: Limits, size: int) -> tuple[bytes, list[str]]:
    """What can be read under the wrappers of a cut or damaged file, and those wrappers.

    Stops at about `size` bytes.
    """
    wrappers: list[str] = []
    for _ in range(limits.wrapper_depth):
        kind = sniff.kind(data)
        if kind is None or kind in ("archive", "zip"):
            break
        wrappers.append(kind)
        data = Stream(_readable(expand(Stream(data=data), kind, limits))).take(size)
    return data, wrappers


def _readable(pieces: Iterator[bytes]) -> Iterator[bytes]:
    with suppress(ArchiveError, LimitError):
        yield from pieces


def _find_member(source: Stream, kind: str) -> bool:
    if kind != "xz":
        return kind != "lzma" and source.peek(2) == sniff.GZIP_MAGIC
    for padding in bytes(4096), bytes(4):
        while source.peek(len(padding)) == padding:
            source.skip(len(padding))
    return source.peek(len(sniff.XZ_MAGIC)) == sniff.XZ_MAGIC


def _member(source: Stream, kind: str, limits: Limits) -> Iterator[bytes]:
    feeds = _feeds(source, kind)
    try:
        if kind in ("xz", "lzma"):
            form = lzma.FORMAT_XZ if kind == "xz" else lzma.FORMAT_ALONE
            decoder = lzma.LZMADecompressor(form, min(limits.lzma_memory, sys.maxsize))
            while not decoder.eof:
                yield decoder.decompress(next(feeds) if decoder.needs_input else b"", PIECE)
            source.pos -= len(decoder.unused_data)
        else:
            inflater = zlib.decompressobj(16 + zlib.MAX_WBITS)
            if kind == "headless gzip" and source.offset() == 0:
                inflater.decompress(sniff.GZIP_MAGIC)
            while not inflater.eof:
                yield inflater.decompress(inflater.unconsumed_tail or next(feeds), PIECE)
            source.pos -= len(inflater.unused_data)
    except (zlib.error, lzma.LZMAError) as error:
        raise _explain(str(error), kind, source.offset(), limits) from None


def _feeds(source: Stream, kind: str) -> Iterator[bytes]:
    size = _FIRST_FEED
    while feed := source.piece(size):
        yield feed
        size = min(2 * size, _LARGEST_FEED)
    raise ArchiveError(
        f"the {kind} wrapper is cut short at offset {source.offset()}", offset=source.offset()
    )


def _explain(complaint: str, kind: str, offset: int, limits: Limits) -> ArchiveError | LimitError:
    if "Memory usage limit" in complaint:
        return limits.exceeded("lzma_memory")
    if "data check" in complaint or "length check" in complaint:
        return ArchiveError(f"the {kind} wrapper is damaged: wrong checksum")
    cause = complaint.rpartition(": ")[2].lower()
    if kind == "xz" and cause == "corrupt input data":  # liblzma does not tell them apart
        cause = "corrupt data or wrong checksum"
    return ArchiveError(
        f"the {kind} wrapper is damaged before offset {offset}: {cause}", offset=offset
    )
