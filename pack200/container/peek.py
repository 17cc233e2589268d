"""Looks under the wrappers at the start of a file, without expanding the rest."""

# Runs interpreted.

import lzma
import zlib
from typing import BinaryIO

from pack200.container import sniff
from pack200.limits import DEFAULT_LIMITS

_SAMPLE = 1 << 12


def holds_archive(file: BinaryIO) -> bool:
    """Whether the file starts as an archive does, bare or wrapped."""
    start = file.read(_SAMPLE)
    for _ in range(DEFAULT_LIMITS.wrapper_depth):
        kind = sniff.kind(start)
        if kind in (None, "zip", "archive"):
            break
        try:
            start = _expand_start(start, kind)
        except (zlib.error, lzma.LZMAError):
            return False
    return sniff.kind(start) == "archive"


def _expand_start(start: bytes, kind: str | None) -> bytes:
    if kind in ("xz", "lzma"):
        decoder = lzma.LZMADecompressor(memlimit=DEFAULT_LIMITS.lzma_memory)
        return decoder.decompress(start, _SAMPLE)
    head = sniff.GZIP_MAGIC if kind == "headless gzip" else b""
    return zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(head + start, _SAMPLE)
