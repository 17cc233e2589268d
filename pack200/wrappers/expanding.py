"""Expands any wrapper piece by piece, so that a fault gets its name and a bomb no memory."""

# Runs interpreted.

import lzma
import sys
import zlib
from collections.abc import Iterator
from itertools import chain

from pack200.errors import ArchiveError, LimitError
from pack200.limits import Limits
from pack200.system.storage import PIECE, Storage
from pack200.system.stream import Stream, chunks
from pack200.wrappers import sniff
from pack200.wrappers.framing import Follower

_FIRST_FEED = 256  # decoders copy the input they do not use, so tiny members are fed little
_LARGEST_FEED = 1 << 16
_DAMAGED = "wrapper is damaged"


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


def salvage(
    file: Storage, limits: Limits, size: int, embedded: bool = False
) -> tuple[Storage, list[str]]:
    """What can be read under the wrappers of a cut or damaged file, and those wrappers.

    Stops at `size` bytes.
    """
    wrappers: list[str] = []
    for _ in range(limits.wrapper_depth):
        kind = sniff.kind(file.read(0, sniff.HEAD))
        if kind is None or kind in ("archive", "zip"):
            break
        file = _readable(file, kind, limits, size, embedded and not wrappers)
        wrappers.append(kind)
    return file, wrappers


def _readable(file: Storage, kind: str, limits: Limits, size: int, embedded: bool) -> Storage:
    """A decoder that meets damage drops what its last feed gave, so that is fed again by bytes."""
    source = Stream(file.pieces())
    for _ in range(2):
        content = Storage()
        try:
            for piece in Stream(expand(source, kind, limits, embedded)).pieces(size):
                content.append(piece)
        except (ArchiveError, LimitError) as error:
            if _DAMAGED in str(error):
                near = max(0, source.offset() - _LARGEST_FEED)
                last = chunks([file.read(near, _LARGEST_FEED)], 1)
                source = Stream(chain(file.pieces(0, near), last))
                continue
        break
    return content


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
        return ArchiveError(f"the {kind} {_DAMAGED}: wrong checksum")
    cause = complaint.rpartition(": ")[2].lower()
    if kind == "xz" and cause == "corrupt input data":  # liblzma does not tell them apart
        cause = "corrupt data or wrong checksum"
    return ArchiveError(f"the {kind} {_DAMAGED} before offset {offset}: {cause}", offset=offset)
