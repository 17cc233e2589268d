"""Compresses an archive as one gzip member whose deflate blocks end where its bands do.

Each band has its own alphabet, so it gains from Huffman codes of its own, and it repeats little
of its neighbours. So groups of bands are deflated apart, on two threads, and then spliced.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from threading import Thread
from typing import Final, final

from mypy_extensions import i64

from pack200.ints import Ints, zeros
from pack200.jar.deflate.bits import BitWriter
from pack200.jar.deflate.fast import crc32, deflate_compress
from pack200.jar.deflate.splice import splice
from pack200.system.stream import chunks, total_size
from pack200.wrappers.parts import Parts

# No name and no time, so that the same archive always gives the same bytes.
_GZIP_HEADER: Final = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"

# libdeflate's level for each effort. From 10 it parses near-optimally, at a quarter of the speed.
_LEVELS: Final = [6, 2, 5, 6, 10, 10, 10, 11, 12, 12]
# Past this size times 2^effort a part is no band but a mass of files, which gets a quick level.
_BULK: Final = 1 << 19
_BULK_LEVEL: Final = 7
_MAX_GROUP: Final = 4 << 20
_MOST_WAITING: Final = 4 * _MAX_GROUP
# Bands of this size are deflated at once, while their segment's head may still be in the making.
_WORTH_STARTING: Final = 128 << 10
# A part this long pays for a block of its own, whatever it holds.
_STANDS_ALONE: Final = 4096
# Parts that are this short on average may gain more from repeating one another.
_CRUMB: Final = 400
_MOST_CRUMBS: Final = 2000  # so many come from small segments, and always do
_WORTH_A_THREAD: Final = 16 << 10
# Turns natural logarithms into bits, for the share of the bytes that matches do not cover.
_LITERAL_BITS: Final = 1.1


@final
class GzipWriter:
    """Each segment given to `add` gives the next pieces of the member."""

    def __init__(self, effort: int) -> None:
        self._effort: Final = effort
        self._loose: list[bytes] = []  # parts that are not yet jobs
        self._jobs: list[_Job] = []
        self._waiting = 0  # bytes in both
        self._out: Final = BitWriter()
        self._header = _GZIP_HEADER
        self._checksum = 0
        self._size = 0

    def add(self, parts: Parts) -> Iterator[bytes]:
        has_few_files = parts.files_size <= _MAX_GROUP
        body = [*parts.bands, b"".join(parts.files)] if has_few_files else parts.bands
        size = total_size(body)
        if size < _WORTH_STARTING:
            self._gather(parts.head() + body)
        else:
            jobs = self._jobs_for(_group(body))
            _run_all(jobs, parts.has_spare_core)
            self._gather(parts.head())
            self._queue(jobs)
        if not has_few_files:
            level = self._level(parts.files_size)
            for chunk in chunks(parts.files, _MAX_GROUP):
                if self._waiting >= _MOST_WAITING:
                    yield self._flush(is_last=False)
                self._queue([_Job(memoryview(chunk), level)])
        if parts.is_last or self._waiting >= _MOST_WAITING:
            yield self._flush(parts.is_last)

    def _gather(self, parts: list[bytes]) -> None:
        self._loose += [part for part in parts if part]
        self._waiting += total_size(parts)

    def _queue(self, jobs: "list[_Job]") -> None:
        """Put these after the loose parts."""
        loose, self._loose = self._loose, []
        are_crumbs = total_size(loose) <= _CRUMB * len(loose)
        is_many = are_crumbs and len(loose) > _MOST_CRUMBS
        grouped = self._jobs_for([b"".join(loose)] if is_many else _group(loose))
        if len(grouped) > 1 and are_crumbs and not is_many:
            joined = self._jobs_for([b"".join(loose)])
            _run_all(grouped + joined)
            # Splicing will drop each stream's padding, which is half a byte on average.
            if _half_bytes(joined) < _half_bytes(grouped):
                grouped = joined
        self._jobs += grouped + jobs
        self._waiting += sum([len(job.data) for job in jobs])

    def _flush(self, is_last: bool) -> bytes:
        self._queue([])
        jobs = self._jobs or [_Job(memoryview(b""), 1)]
        _run_all(jobs)
        for job in jobs:
            splice(self._out, job.stream(), is_last and job is jobs[-1])
            self._checksum = crc32(job.data, self._checksum)
            self._size += len(job.data)
        header, self._header, self._jobs, self._waiting = self._header, b"", [], 0
        if not is_last:
            return header + self._out.drain()
        trailer = self._checksum | (self._size & 0xFFFF_FFFF) << 32
        return header + self._out.finish() + trailer.to_bytes(8, "little")

    def _jobs_for(self, groups: list[bytes]) -> "list[_Job]":
        return [
            _Job(memoryview(group)[start : start + _MAX_GROUP], self._level(len(group)))
            for group in groups
            for start in range(0, len(group), _MAX_GROUP)
        ]

    def _level(self, size: int) -> int:
        level = _LEVELS[self._effort]
        return min(level, _BULK_LEVEL) if size > _BULK << self._effort else level


def _half_bytes(jobs: "list[_Job]") -> int:
    return sum([2 * len(job.stream()) - 1 for job in jobs])


def _group(parts: list[bytes]) -> list[bytes]:
    """Join each short part to those before it if one Huffman code serves both more cheaply."""
    groups: list[list[bytes]] = []
    counts = zeros(256)
    cost = 0.0
    room: i64 = 0
    for part in parts:
        if len(part) >= _STANDS_ALONE:
            groups.append([part])
            room = 0
            continue
        own = _tally(part, zeros(256))
        counts = _tally(part, counts)
        own_cost, joint_cost = _cost(own), _cost(counts)
        if len(part) < room and joint_cost <= cost + own_cost:
            groups[-1].append(part)
            cost = joint_cost
        else:
            groups.append([part])
            counts, cost, room = own, own_cost, _MAX_GROUP
        room -= len(part)
    return [b"".join(group) for group in groups]


def _tally(data: bytes, counts: Ints) -> Ints:
    for at in range(i64(len(data))):
        counts[i64(data[at])] += 1
    return counts


def _cost(counts: Ints) -> float:
    """Roughly the bits of a block with so many of each byte, its header included."""
    total = 1.0
    bits = 130.0
    for count in counts:
        if count:
            weight = float(count)
            total += weight
            bits += 4.0 - _LITERAL_BITS * weight * math.log(weight)
    return bits + _LITERAL_BITS * total * math.log(total)


@final
class _Job:
    def __init__(self, data: memoryview, level: int) -> None:
        self.data: Final = data
        self._level: Final = level
        self._stream = b""

    def stream(self) -> bytes:
        """Made once. If the second thread failed to, this one will say why."""
        self._stream = self._stream or bytes(deflate_compress(self.data, self._level))
        return self._stream


def _run_all(jobs: list[_Job], threaded: bool = True) -> None:
    """Longest first, so that both threads end together. libdeflate releases the GIL."""
    waiting = iter(sorted(jobs, key=lambda job: -len(job.data)))

    def work() -> None:
        for job in waiting:
            job.stream()

    def help_out() -> None:
        with suppress(MemoryError):
            work()

    helper = Thread(target=help_out, daemon=True)
    if threaded and sum([len(job.data) for job in jobs[1:]]) >= _WORTH_A_THREAD:
        with suppress(RuntimeError):  # the process may start no more threads
            helper.start()
    work()
    if helper.ident is not None:
        helper.join()
