"""Compresses an archive as one gzip member whose deflate blocks end where its bands do.

Each band has its own alphabet, so it gains from Huffman codes of its own, and it repeats little
of its neighbours. So groups of bands are deflated apart, on two threads, and then spliced.
"""

import math
from contextlib import suppress
from threading import Thread
from typing import Final, final

from mypy_extensions import i64

from pack200.ints import Ints, zeros
from pack200.jar.deflate.bits import BitWriter
from pack200.jar.deflate.fast import crc32, deflate_compress
from pack200.jar.deflate.splice import splice

# No name and no time, so that the same archive always gives the same bytes.
_GZIP_HEADER: Final = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"

# libdeflate's level for each effort. From 10 it parses near-optimally, at a quarter of the speed.
_LEVELS: Final = [6, 2, 5, 6, 10, 10, 10, 11, 12, 12]
# Past this size times 2^effort a part is no band but a mass of files, which gets a quick level.
_BULK: Final = 1 << 19
_BULK_LEVEL: Final = 7
_MAX_GROUP: Final = 4 << 20
# A part this long pays for a block of its own, whatever it holds.
_STANDS_ALONE: Final = 4096
# Parts that are this short on average may gain more from repeating one another.
_CRUMB: Final = 400
_WORTH_A_THREAD: Final = 16 << 10
# Turns natural logarithms into bits, for the share of the bytes that matches do not cover.
_LITERAL_BITS: Final = 1.1


def gzip_parts(parts: list[bytes], effort: int) -> bytes:
    """`parts` is the archive, cut where the nature of its bytes changes."""
    size = sum([len(part) for part in parts])
    streams = [_deflate(_group(parts), effort)]
    if size <= _CRUMB * len(parts):
        streams.append(_deflate([b"".join(parts)], effort))
    checksum = 0
    for part in parts:
        checksum = crc32(part, checksum)
    trailer = checksum | (size & 0xFFFF_FFFF) << 32
    return b"".join([_GZIP_HEADER, min(streams, key=len), trailer.to_bytes(8, "little")])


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


def _deflate(groups: list[bytes], effort: int) -> bytes:
    jobs = []
    for group in groups or [b""]:
        level = _LEVELS[effort]
        if len(group) > _BULK << effort:
            level = min(level, _BULK_LEVEL)
        for start in range(0, len(group) or 1, _MAX_GROUP):
            jobs.append(_Job(memoryview(group)[start : start + _MAX_GROUP], level))
    _run_all(jobs)
    out = BitWriter()
    for job in jobs:
        splice(out, job.take(), job is jobs[-1])
    return out.finish()


@final
class _Job:
    def __init__(self, data: memoryview, level: int) -> None:
        self.data: Final = data
        self._level: Final = level
        self._stream = b""

    def run(self) -> None:
        self._stream = bytes(deflate_compress(self.data, self._level))

    def take(self) -> bytes:
        if not self._stream:  # the second thread failed, and this one will say why
            self.run()
        stream, self._stream = self._stream, b""
        return stream


def _run_all(jobs: list[_Job]) -> None:
    """Longest first, so that both threads end together. libdeflate releases the GIL."""
    waiting = iter(sorted(jobs, key=lambda job: -len(job.data)))

    def work() -> None:
        for job in waiting:
            job.run()

    def help_out() -> None:
        with suppress(MemoryError):
            work()

    helper = Thread(target=help_out, daemon=True)
    if sum([len(job.data) for job in jobs[1:]]) >= _WORTH_A_THREAD:
        with suppress(RuntimeError):  # the process may start no more threads
            helper.start()
    work()
    if helper.ident is not None:
        helper.join()
