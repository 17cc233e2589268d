"""Compresses a deep archive as several xz streams in a row, on all cores.

Bands repeat little of one another, so cutting between them costs next to nothing. liblzma releases
the GIL, so the next segment is packed meanwhile.
"""

# Runs interpreted.

import lzma
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from pack200.system.beside import core_count
from pack200.system.stream import chunks
from pack200.wrappers.lzma_writer import settings
from pack200.wrappers.parts import Parts

_LEAST_BANDS = 1 << 20  # bytes in a stream of bands
_MOST_FILES = 32 << 20  # and in one of files
_DICTIONARY = 8 << 20  # a compressor takes eleven times as much
_MOST_THREADS = 4
_MOST_WAITING = 64 << 20


def compress(archive: Iterable[Parts], effort: int) -> Iterator[bytes]:
    threads = ThreadPoolExecutor(min(core_count(), _MOST_THREADS))
    waiting: deque[tuple[int, Callable[[], bytes]]] = deque()

    def start(data: bytes) -> tuple[int, Callable[[], bytes]]:
        work = partial(_stream, data, effort)
        try:
            return len(data), threads.submit(work).result
        except RuntimeError:  # the process may start no more threads
            return len(data), work

    try:
        for parts in archive:
            files = [start(chunk) for chunk in chunks(parts.files, _MOST_FILES)]
            bands = [start(group) for group in _groups(parts.bands)]
            waiting += [start(b"".join(parts.head())), *bands, *files]
            del parts
            while sum(size for size, _ in waiting) > _MOST_WAITING:
                yield waiting.popleft()[1]()
        while waiting:
            yield waiting.popleft()[1]()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _groups(bands: list[bytes]) -> Iterator[bytes]:
    group = bytearray()
    for band in bands:
        group += band
        if len(group) >= _LEAST_BANDS:
            yield bytes(group)
            group.clear()
    yield bytes(group)


def _stream(data: bytes, effort: int) -> bytes:
    filters = [settings(lzma.FILTER_LZMA2, min(len(data), _DICTIONARY), effort)]
    return lzma.compress(data, lzma.FORMAT_XZ, lzma.CHECK_CRC32, filters=filters) if data else b""
