"""Finds the level at which zlib or Info-ZIP writes each member's stream, by writing it again."""

from collections.abc import Iterable, Iterator
from typing import Final, final

from mypy_extensions import i64

from pack200.jar import zip_format as z
from pack200.jar.deflate import classic
from pack200.jar.deflate.jobs import Job
from pack200.jar.deflate.threads import deflated
from pack200.jar.directory import Member
from pack200.jar.model import Entry
from pack200.jar.reader import ZipReader
from pack200.system.storage import Storage

STORED: Final = 0
FOREIGN: Final = 10  # no level gives the stream

_LIKELIEST_FIRST: Final = [6, 9, *classic.INFO_ZIP_LEVELS, 1, 5, 4, 3, 2, 7, 8]
_PATIENCE: Final = 4  # after so many foreign streams in a row, few get a search


@final
class StreamProver:
    """For the members of one zip, which mostly share their level."""

    def __init__(self, reader: ZipReader) -> None:
        self._reader: Final = reader
        self._level: i64 = _LIKELIEST_FIRST[0]
        """Always zlib's, which is quicker, and gives the smaller streams of Info-ZIP too."""
        self._info_zip_level: i64 = 0
        """Once it is found, it is tried for every stream that `_level` does not give."""
        self._misses: i64 = 0

    def levels(self, entries: Iterable[Entry], threaded: bool) -> bytes:
        """A level, `STORED` or `FOREIGN` for each of these, which were read from the zip."""
        return bytes([self._judge(job) for job in deflated(self._guesses(entries), threaded)])

    def _guesses(self, entries: Iterable[Entry]) -> Iterator[Job]:
        for entry in entries:
            is_guessed = entry.deflate and len(entry.data) <= z.HUGE
            yield Job(entry, self._level if is_guessed else 0)

    def _judge(self, job: Job) -> i64:
        """The result must not depend on the guess, which depends on the threads' timing."""
        member = job.entry.member
        if member is None or not job.entry.deflate:
            return STORED
        if self._gives(self._level, job, member):
            self._misses = 0
            return self._level
        if self._info_zip_level and self._gives(self._info_zip_level, job, member):
            self._misses = 0
            return self._info_zip_level
        self._misses += 1
        if self._misses <= _PATIENCE or self._misses & self._misses - 1 == 0:
            return self._search(job, member)
        return FOREIGN

    def _search(self, job: Job, member: Member) -> i64:
        for level in _LIKELIEST_FIRST:
            if level not in (self._level, self._info_zip_level) and self._gives(level, job, member):
                self._level, self._misses = classic.INFO_ZIP_LEVELS.get(level, level), 0
                if level != self._level:
                    self._info_zip_level = level
                return level
        return FOREIGN

    def _gives(self, level: i64, job: Job, member: Member) -> bool:
        if job.level == level and not isinstance(job.stream, Storage):
            return job.stored_size == member.stored_size and job.stream == self._reader.raw(member)
        if job.size <= classic.INFO_ZIP_AGREES and level in classic.INFO_ZIP_LEVELS:
            return False
        at = member.data_at
        for piece in classic.deflate_pieces(job.entry.data, level):
            if piece != self._reader.file.read(at, len(piece)):
                return False
            at += len(piece)
        return at == member.data_at + member.stored_size
