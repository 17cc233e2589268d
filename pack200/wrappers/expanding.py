"""Expands any wrapper piece by piece, so that a fault gets its name and a bomb no memory."""

# Runs interpreted.

import io
import lzma
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress

from pack200.errors import ArchiveError, LimitError
from pack200.limits import Limits
from pack200.wrappers import framing, sniff

_PIECE = 1 << 20
_FIRST_FEED = 256  # decoders copy the input they do not use, so tiny members are fed little
_LARGEST_FEED = 1 << 16
_SEGMENT_START = 20  # holds a segment's size, and no segment is shorter
_XZ_PADDING = re.compile(rb"(?:\0\0\0\0)*+")


def expand(
    data: bytes, kind: str, limits: Limits, on_trust: int, embedded: bool
) -> tuple[bytes, int]:
    """The content of the wrapper at the start of `data`, and where the wrapper ends.

    The content may run `on_trust` bytes past what its own headers account for.
    """
    reader = _Reader(data, kind, limits)
    try:
        content = reader.collect(on_trust, embedded)
    except MemoryError:
        raise LimitError(f"the {kind} wrapper expands to more than fits in memory") from None
    if reader.at < len(data) and not embedded:
        raise ArchiveError(f"bytes after the end of the {kind} wrapper, at offset {reader.at}")
    return content, reader.at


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
        data = _Reader(data, kind, limits).readable(size)
    return data, wrappers


class _Reader:
    """A position in one wrapper, which for gzip and xz may have several members."""

    def __init__(self, data: bytes, kind: str, limits: Limits) -> None:
        self.data = data
        self.kind = kind
        self.limits = limits
        self.at = 0
        self.size = 0
        self.accounted = 0

    def collect(self, on_trust: int, embedded: bool) -> bytes:
        content = io.BytesIO()  # its `getvalue` makes no copy
        while True:
            for piece in self._member():
                content.write(piece)
                if self.size > self.accounted + on_trust:
                    self._account_for(content.getvalue(), on_trust)
            # In a larger file, a member that follows a whole archive belongs to something else.
            if (embedded and self._is_whole(content)) or not self._find_member():
                return content.getvalue()

    def readable(self, size: int) -> bytes:
        content = io.BytesIO()
        with suppress(ArchiveError, LimitError):
            while True:
                for piece in self._member():
                    content.write(piece)
                    if self.size >= size:
                        return content.getvalue()
                if not self._find_member():
                    break
        return content.getvalue()

    def _account_for(self, head: bytes, on_trust: int) -> None:
        """Refuse content that grows on with no reason to."""
        found = sniff.kind(head)
        if found is None:
            raise ArchiveError(sniff.why_no_archive(head, self.kind))
        follow = framing.stated_entry_end if found == "zip" else framing.stated_end
        self.accounted = follow(head, self.accounted)
        self.limits.check("expanded_size", self.accounted)
        if self.size > self.accounted + on_trust:
            raise self.limits.exceeded("unstated_size")

    def _is_whole(self, content: io.BytesIO) -> bool:
        if self.size < _SEGMENT_START:
            return False
        self.accounted = framing.stated_end(content.getvalue(), self.accounted)
        return self.accounted <= self.size

    def _find_member(self) -> bool:
        if self.kind == "xz" and (padding := _XZ_PADDING.match(self.data, self.at)):
            self.at = padding.end()
            return self.data.startswith(sniff.XZ_MAGIC, self.at)
        return self.kind != "lzma" and self.data.startswith(sniff.GZIP_MAGIC, self.at)

    def _member(self) -> Iterator[bytes]:
        try:
            for piece in self._lzma() if self.kind in ("xz", "lzma") else self._gzip():
                self.size += len(piece)
                self.limits.check("expanded_size", self.size)
                yield piece
        except (zlib.error, lzma.LZMAError) as error:
            raise self._explain(str(error)) from None

    def _gzip(self) -> Iterator[bytes]:
        decoder = zlib.decompressobj(16 + zlib.MAX_WBITS)
        if self.kind == "headless gzip" and self.at == 0:
            decoder.decompress(sniff.GZIP_MAGIC)
        feeds = self._feeds()
        while not decoder.eof:
            yield decoder.decompress(decoder.unconsumed_tail or next(feeds), _PIECE)
        self.at -= len(decoder.unused_data)

    def _lzma(self) -> Iterator[bytes]:
        form = lzma.FORMAT_XZ if self.kind == "xz" else lzma.FORMAT_ALONE
        decoder = lzma.LZMADecompressor(form, min(self.limits.lzma_memory, sys.maxsize))
        feeds = self._feeds()
        while not decoder.eof:
            yield decoder.decompress(next(feeds) if decoder.needs_input else b"", _PIECE)
        self.at -= len(decoder.unused_data)

    def _feeds(self) -> Iterator[bytes]:
        size = _FIRST_FEED
        while feed := self.data[self.at : self.at + size]:
            self.at += len(feed)
            yield feed
            size = min(2 * size, _LARGEST_FEED)
        raise ArchiveError(f"the {self.kind} wrapper is cut short at offset {self.at}")

    def _explain(self, complaint: str) -> ArchiveError | LimitError:
        if "Memory usage limit" in complaint:
            return self.limits.exceeded("lzma_memory")
        if "data check" in complaint or "length check" in complaint:
            return ArchiveError(f"the {self.kind} wrapper is damaged: wrong checksum")
        cause = complaint.rpartition(": ")[2].lower()
        if self.kind == "xz" and cause == "corrupt input data":  # liblzma does not tell them apart
            cause = "corrupt data or wrong checksum"
        return ArchiveError(f"the {self.kind} wrapper is damaged before offset {self.at}: {cause}")
