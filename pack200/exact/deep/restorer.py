"""Puts a zip or a tar together again. It mirrors `recorder.py`."""

# Runs interpreted.

from collections.abc import Iterator

from pack200.exact.deep import digests, steps
from pack200.exact.notes import TAR_CONTEXT, NotesIn
from pack200.exact.zips import Placement, placed, restore_zip
from pack200.format.annex import damaged
from pack200.format.budget import Allowance
from pack200.jar.model import Entry
from pack200.system.storage import Storage
from pack200.system.stream import Stream


class DeepRestorer:
    def __init__(self, carried: Iterator[Entry], notes: NotesIn, threaded: bool) -> None:
        self.path: list[str] = []
        """The zips that hold the entry which is being taken, from the outside in."""
        self._carried = carried
        self._notes = notes
        self._lines = Allowance(notes.limits, "manifest_lines")
        self._threaded = threaded
        self._store = Storage()
        self._kept: list[tuple[str, int, int]] = []  # a name, and an offset and size in the store
        self._next_repeat = 0

    def pieces(self) -> Iterator[bytes]:
        yield from self._tar() if self._notes.steps.number() == steps.TAR else self._zip(0)
        if next(self._carried, None) is not None:
            raise damaged("ends before the entries do")

    def _tar(self) -> Iterator[bytes]:
        for member in self._tar_members():
            yield from member
        yield self._notes.forms.counted()

    def _tar_members(self) -> Iterator[tuple[bytes, bytes, bytes]]:
        """The lead, the data and the padding of each."""
        for entry in self._members(0):
            size = len(entry.data)
            lead = steps.turn_tar_lead(self._notes.form(TAR_CONTEXT), entry, size, False)
            yield lead, entry.data, bytes(-size % steps.BLOCK)

    def _zip(self, depth: int) -> Iterator[bytes]:
        self._notes.limits.check("nested_archives", depth)
        return restore_zip(self._placed(depth), b"", self._notes, self._threaded)

    def _placed(self, depth: int) -> Iterator[tuple[Entry, Placement]]:
        has_digests = self._notes.steps.number()
        members = placed(self._members(depth), self._notes)
        yield from self._with_digests(members) if has_digests else members

    def _with_digests(
        self, members: Iterator[tuple[Entry, Placement]]
    ) -> Iterator[tuple[Entry, Placement]]:
        entries, placements, size = [], [], 0
        for entry, placement in members:
            entries.append(entry)
            placements.append(placement)
            size += len(entry.data)
            if size > digests.MOST_HELD:
                raise damaged("asks for the digests of too large a zip")
        self._lines.spend(digests.lines(entries))
        return zip(digests.turn(entries, False), placements, strict=True)

    def _members(self, depth: int) -> Iterator[Entry]:
        while (step := self._notes.steps.number()) != steps.END:
            entry = self._member(step & ~steps.KEPT, depth)
            self._notes.allowance.spend(len(entry.data))
            if step & steps.KEPT:
                self._kept.append((entry.name, self._store.size, len(entry.data)))
                self._store.append(entry.data)
            yield entry

    def _member(self, step: int, depth: int) -> Entry:
        number = self._next_repeat + self._notes.steps.signed() if step == steps.REPEATED else 0
        entry = next(self._carried, None)
        if entry is None:
            raise damaged("goes on after the last entry")
        if step == steps.ITSELF:
            return entry
        if step == steps.OPENED:
            self.path.append(entry.name)
            data = Stream(self._zip(depth + 1)).rest()
            self.path.pop()
            return entry.replace(data=data)
        if step != steps.REPEATED or not 0 <= number < len(self._kept):
            raise damaged("holds an impossible step")
        self._next_repeat = number + 1
        name, offset, size = self._kept[number]
        return entry.replace(name=entry.name or name, data=self._store.read(offset, size))
