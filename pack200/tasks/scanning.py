"""Finds archives inside other data, such as an installer.

A place counts if a segment's bands can be read there. They must end before the next place that
looks the same, which true bands do, so no byte is read for more than a few false starts.
"""

import heapq
import lzma
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Final

from pack200.errors import ArchiveError, LimitError
from pack200.format.budget import Budget
from pack200.format.header import ARCHIVE_MAGIC, version_name
from pack200.limits import Limits
from pack200.system.rereading import Seeker, matches
from pack200.system.storage import Storage
from pack200.system.stream import Stream
from pack200.tasks.inner_jars import SAMPLE
from pack200.unpacker.segment import ReadSegment, read_segment
from pack200.wrappers import sniff
from pack200.wrappers.expanding import expand

# The magic and a version. Each pattern starts with plain bytes, which are quickest to look for.
SEGMENT_START: Final = ARCHIVE_MAGIC + rb"(?=\x07\x96|\x01[\xa0\xaa\xf0]|\x00\xab)"
# For each wrapper: a pattern, and how far into the wrapper it matches.
_WRAPPER_STARTS: Final = {
    "gzip": (rb"\x1f\x8b\x08(?=[\x00-\x1f]....[\x00\x02\x04])", 0),
    "xz": (rb"\xfd7zXZ\x00\x00", 0),
    # It has no magic, but with any settings an archive's first byte is coded as 00 65.
    "lzma": (rb"\x00\x65(?<=[\x00-\xe0]....(?:\xff{8}|.....\x00{3})..)", 13),
}
_SHORTEST: Final = 20  # bytes; no segment with an entry is shorter
_LEAST_DECODED: Final = 1 << 20  # any bands may cost this much; more takes more bytes


@dataclass
class EmbeddedArchive:
    offset: int
    size: int | None
    """`None` if it is cut short, or its wrapper is damaged."""
    wrapper: str | None
    version: str


def scan(file: Storage, limits: Limits) -> list[EmbeddedArchive]:
    """The archives in `file`, in order, without those that lie inside another."""
    return _Scanner(file, limits).archives()


class _Scanner:
    def __init__(self, file: Storage, limits: Limits) -> None:
        self._file = file
        self._limits = limits
        self._seeker = Seeker(file)
        self._expanded = self._wasted = 0
        self._is_whole = False

    def archives(self) -> list[EmbeddedArchive]:
        found: list[EmbeddedArchive] = []
        passed = 0
        for start, stop, kind in heapq.merge(*map(self._places, ["", *_WRAPPER_STARTS])):
            if start < passed or (start > passed and stop - start < _SHORTEST):
                continue
            if (segment := self._segment(start, stop, kind)) is None:
                continue
            end = self._wrapper_end(start, stop, kind) if kind else segment.end()
            if found and not kind and not found[-1].wrapper and start == passed:
                start = found.pop().offset  # it is that archive's next segment
            elif not segment.header.fields["file_count"] + segment.header.fields["class_count"]:
                continue  # a magic and a few zeros make an empty segment
            size = None if end is None or end > self._file.size else end - start
            version = version_name(segment.header.version)
            found.append(EmbeddedArchive(start, size, kind or None, version))
            self._limits.check("segments", len(found))
            passed = start + size if size else passed
        return found

    def _places(self, kind: str) -> Iterator[tuple[int, int, str]]:
        """Each likely start, and the one after it."""
        pattern, lead = _WRAPPER_STARTS.get(kind, (SEGMENT_START, 0))
        starts = (at - lead for at in matches(self._file, pattern))
        likely = (at for at in starts if not kind or self._holds_magic(at, kind))
        for start, stop in pairwise(chain(likely, [self._file.size])):
            yield start, stop, kind

    def _holds_magic(self, start: int, kind: str) -> bool:
        sample = self._file.read(start, SAMPLE) if start >= 0 else b""
        if sniff.kind(sample) != kind:
            return False
        try:
            decoder = (
                zlib.decompressobj(16 + zlib.MAX_WBITS)
                if kind == "gzip"
                else lzma.LZMADecompressor(memlimit=min(self._limits.lzma_memory, 1 << 62))
            )
            return decoder.decompress(sample, len(ARCHIVE_MAGIC)) == ARCHIVE_MAGIC
        except (zlib.error, lzma.LZMAError):
            return False

    def _segment(self, start: int, stop: int, kind: str) -> ReadSegment | None:
        stream = self._seeker.seek(start, stop)
        if kind:
            stream = Stream(self._content(stream, kind))
        limits = self._limits._replace(decoded_size=_LEAST_DECODED)
        try:
            return read_segment(stream, Budget(limits, stop - start))
        except (ArchiveError, LimitError):
            self._limits.check("expanded_size", self._expanded)
            return None

    def _content(self, stream: Stream, kind: str) -> Iterator[bytes]:
        """As far as it can be read. One limit bounds all the wrappers together."""
        self._is_whole = False
        with suppress(ArchiveError):
            for piece in expand(stream, kind, self._limits, embedded=True):
                self._expanded += len(piece)
                self._limits.check("expanded_size", self._expanded)
                yield piece
            self._is_whole = True

    def _wrapper_end(self, start: int, stop: int, kind: str) -> int | None:
        """Damaged wrappers may overlap, so once they have cost much, none is read past another."""
        stream = self._seeker.seek(start, stop if self._wasted > 4 * self._file.size else None)
        deque(self._content(stream, kind), maxlen=0)
        if self._is_whole:
            return stream.offset()
        self._wasted += stream.offset() - start
        return None
