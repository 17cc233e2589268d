"""Compresses a deep archive as several xz streams in a row, on all cores.

Bands repeat little of one another, so cutting between them costs next to nothing. liblzma releases
the GIL, so the next segment is packed meanwhile.
"""

# Runs interpreted.

import lzma
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from pack200.system.beside import core_count
from pack200.wrappers.lzma_writer import settings
from pack200.wrappers.parts import Parts

_DICTIONARY = 4 << 20  # a compressor takes twelve times as much
_LEAST_BANDS = 1 << 20  # bytes in a stream of bands
_MOST_FILES = 3 * _DICTIONARY  # and in one of files
_MOST_THREADS = 4
_MOST_WAITING = 2 * _MOST_FILES + _LEAST_BANDS  # bytes, while the next segment is packed
_HUGE = 6 * _MOST_FILES  # more than a segment of ordinary files holds

_Pieces = Sequence[bytes | memoryview]


def compress(archive: Iterable[Parts], effort: int) -> Iterator[bytes]:
    threads = ThreadPoolExecutor(min(core_count(), _MOST_THREADS))
    waiting: deque[tuple[int, Callable[[], bytes]]] = deque()

    def start(pieces: _Pieces) -> tuple[int, Callable[[], bytes]]:
        size, work = sum(map(len, pieces)), partial(_stream, pieces, effort)
        try:
            return size, threads.submit(work).result
        except RuntimeError:  # the process may start no more threads
            return size, work

    try:
        for parts in archive:
            files = list(map(start, _file_groups(parts.files)))
            bands = list(map(start, _band_groups(parts.bands)))
            waiting += [start(parts.head()), *bands, *files]
            # A part of a huge file that waited would keep all of it in memory.
            most = _MOST_WAITING if parts.files_size < _HUGE else 0
            del parts, files, bands
            while sum(size for size, _ in waiting) > most:
                yield waiting.popleft()[1]()
        while waiting:
            yield waiting.popleft()[1]()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _band_groups(bands: list[bytes]) -> Iterator[_Pieces]:
    start = size = 0
    for stop, band in enumerate(bands, 1):
        size += len(band)
        if size >= _LEAST_BANDS:
            yield bands[start:stop]
            start, size = stop, 0
    yield bands[start:]


def _file_groups(files: Iterable[bytes]) -> Iterator[_Pieces]:
    """Nothing is copied until a thread is free for it."""
    group: list[memoryview] = []
    room = _MOST_FILES
    for file in files:
        rest = memoryview(file)
        while len(rest) >= room:
            yield [*group, rest[:room]]
            group, rest, room = [], rest[room:], _MOST_FILES
        group.append(rest)
        room -= len(rest)
    yield group


def _stream(pieces: _Pieces, effort: int) -> bytes:
    data = b"".join(pieces)
    filters = [settings(lzma.FILTER_LZMA2, min(len(data), _DICTIONARY), effort)]
    return lzma.compress(data, lzma.FORMAT_XZ, lzma.CHECK_CRC32, filters=filters) if data else b""
