"""The part of the recipe that turns entries into the zip that they came from (spec-notes/annex.md).

A zip is a lead, a block for each member, the directory and an ending. A block is a local header,
a stream, and a tail that reaches to the next block.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64, mypyc_attr

from pack200.exact import forms
from pack200.exact.forms import RECORDING, RESTORING, Facts
from pack200.exact.notes import NotesIn, NotesOut, context_of
from pack200.exact.streams import FOREIGN, STORED
from pack200.format.annex import NoteReader, NoteWriter, damaged
from pack200.format.budget import Allowance
from pack200.jar.deflate.classic import INFO_ZIP_LEVELS
from pack200.jar.deflate.fast import crc32
from pack200.jar.deflate.jobs import Job
from pack200.jar.deflate.threads import deflated
from pack200.jar.directory import Member
from pack200.jar.model import Entry
from pack200.jar.outgoing import Outgoing
from pack200.jar.reader import ZipReader
from pack200.system.storage import Storage

# A form's first number is a level, with these bits.
_MOVED: Final = 16  # the block does not follow the last member's
_BLOCKLESS: Final = 32  # its bytes lie in other blocks, or past the directory's start


@final
class ZipRecorder:
    """Takes members in the directory's order. The restorer will have the `known` first bytes."""

    def __init__(self, reader: ZipReader, notes: NotesOut, known: i64) -> None:
        directory = reader.directory
        blocks = _with_blocks(reader)
        starts = [int(member.header_at) for member in blocks] + [int(directory.start)]
        self._reader: Final = reader
        self._notes: Final = notes
        self._ends: Final = dict(zip(blocks, starts[1:], strict=True))
        self._position: i64 = starts[0]
        self._header: Final = BytesWriter()
        self._form: Final = NoteWriter()
        notes.forms.number(directory.shift)
        notes.forms.counted(reader.file.read(known, starts[0] - known))

    def add(self, member: Member, entry: Entry, level: i64) -> None:
        """`entry` is what the restorer will have. If it is `STORED`, its data is the stream."""
        file, form, header = self._reader.file, self._form, self._header
        end: i64 = self._ends.get(member, 0)
        jump = member.header_at - self._position if end else i64(0)
        crc = crc32(entry.data)
        offset = member.header_at - self._reader.directory.shift
        facts = Facts(entry, crc, member.stored_size, offset) if end else Facts(entry, crc, 0, 0)
        form.number((level | _MOVED if jump else level) if end else i64(_BLOCKLESS))
        forms.turn_central(header, member.record, facts, RECORDING)
        self._end_header()
        if end:
            local = file.read(member.header_at, member.data_at - member.header_at)
            forms.turn_local(header, local, facts, RECORDING)
            self._end_header()
            tail_at = member.data_at + member.stored_size
            forms.turn_tail(header, file.read(tail_at, end - tail_at), facts)
            self._end_header()
            self._position = end
        self._notes.form(context_of(entry), form.drain())
        if jump:
            self._notes.steps.signed(jump)
        if end and level == FOREIGN:
            self._notes.stream(self._reader.raw(member))

    def finish(self) -> None:
        file, directory = self._reader.file, self._reader.directory
        size, offset = directory.stop - directory.start, directory.start - directory.shift
        ending = file.read(directory.stop, file.size)
        self._notes.forms.counted(forms.turn_ending(ending, len(directory.members), size, offset))

    def _end_header(self) -> None:
        self._form.counted(self._header.getvalue())
        self._header.truncate(0)


def _with_blocks(reader: ZipReader) -> list[Member]:
    """In the order of the file."""
    members = []
    position: i64 = 0
    for member in sorted(reader.members, key=_header_at):
        stop = member.data_at + member.stored_size
        if member.header_at >= position and stop <= reader.directory.start:
            members.append(member)
            position = stop
    return members


def _header_at(member: Member) -> int:
    return member.header_at


@final
@mypyc_attr(acyclic=True)
class Placement:
    """What `ZipRecorder.add` noted."""

    def __init__(self, notes: NotesIn, entry: Entry) -> None:
        form = NoteReader(notes.form(context_of(entry)))
        kind = form.number()
        has_block = kind != _BLOCKLESS
        self.has_block: Final = has_block
        self.level: Final = kind & ~_MOVED if has_block else i64(STORED)
        self.central: Final = form.counted()
        self.local: Final = form.counted() if has_block else b""
        self.tail: Final = form.counted() if has_block else b""
        self.jump: Final = notes.steps.signed() if kind & _MOVED else i64(0)
        self.stream: Final = notes.stream() if self.level == FOREIGN else None
        if self.level > FOREIGN and self.level not in INFO_ZIP_LEVELS:
            raise damaged("names an unknown way to deflate")


def placed(entries: Iterable[Entry], notes: NotesIn) -> Iterator[tuple[Entry, Placement]]:
    for entry in entries:
        yield entry, Placement(notes, entry)


def restore_zip(
    members: Iterable[tuple[Entry, Placement]], known: bytes, notes: NotesIn, threaded: bool
) -> Iterator[bytes]:
    restorer = _ZipRestorer(known, notes)
    for job in deflated(restorer.jobs(members), threaded):
        restorer.add(job)
        if restorer.out.is_full() or restorer.has_early():
            yield from restorer.drain()
    restorer.finish()
    yield from restorer.out.drain()


@final
class _ZipRestorer:
    def __init__(self, known: bytes, notes: NotesIn) -> None:
        self.out: Final = Outgoing()
        self._notes: Final = notes
        self._shift: Final = notes.forms.number()
        self.out.put(known)
        self.out.put(notes.forms.counted())
        self._position = self.out.size()
        self._placements: Final[deque[Placement]] = deque()  # of the jobs that are under way
        self._store: Final = Storage()  # for blocks that wait for those before them
        self._early: Final[dict[int, tuple[int, int]]] = {}  # by start: its offset and size there
        self._held: Final = Allowance(notes.limits, "expanded_size")  # those, and the directory
        self._directory: Final = BytesWriter()
        self._count: i64 = 0

    def jobs(self, members: Iterable[tuple[Entry, Placement]]) -> Iterator[Job]:
        for entry, placement in members:
            self._placements.append(placement)
            yield Job(entry, 0 if placement.level == FOREIGN else placement.level)

    def add(self, job: Job) -> None:
        placement = self._placements.popleft()
        if placement.stream is not None:
            job.stream, job.stored_size = placement.stream, len(placement.stream)
        facts = self._block(job, placement) if placement.has_block else None
        facts = facts or Facts(job.entry, job.crc, 0, 0)
        before: i64 = len(self._directory)
        forms.turn_central(self._directory, placement.central, facts, RESTORING)
        self._held.spend(len(self._directory) - before)
        self._count += 1

    def has_early(self) -> bool:
        """Whether the next block is one that came early."""
        return len(self._early) > 0 and self.out.size() in self._early

    def drain(self) -> Iterator[bytes]:
        while self.has_early():
            offset, size = self._early.pop(self.out.size())
            for piece in self._store.pieces(offset, size):
                self.out.put(piece)
                if self.out.is_full():
                    yield from self.out.drain()
        yield from self.out.drain()

    def finish(self) -> None:
        size, offset = len(self._directory), self.out.size() - self._shift
        self.out.put(self._directory.getvalue())
        self.out.put(forms.turn_ending(self._notes.forms.counted(), self._count, size, offset))

    def _block(self, job: Job, placement: Placement) -> Facts:
        start = self._position + placement.jump
        if not 0 <= start < 1 << 56:
            raise damaged("puts an entry outside its zip")
        facts = Facts(job.entry, job.crc, job.stored_size, start - self._shift)
        out = self.out if start == self.out.size() else Outgoing()
        before = out.size()
        forms.turn_local(out.buffer, placement.local, facts, RESTORING)
        out.put(job.stream)
        forms.turn_tail(out.buffer, placement.tail, facts)
        self._position = start + out.size() - before
        if out is not self.out:
            self._held.spend(out.size())
            self._early[start] = self._store.size, out.size()
            for piece in out.drain():
                self._store.append(piece)
        return facts
