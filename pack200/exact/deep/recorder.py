"""Takes a zip or a tar apart, into entries to carry and the notes that put them together."""

# Runs interpreted.

from collections.abc import Generator, Iterable, Iterator
from typing import Final

from pack200.errors import JarError, LimitError
from pack200.exact.deep import digests, steps
from pack200.exact.notes import TAR_CONTEXT, NotesOut
from pack200.exact.streams import FOREIGN, STORED, StreamProver
from pack200.exact.zips import ZipRecorder
from pack200.jar import tar
from pack200.jar.deflate.fast import crc32
from pack200.jar.directory import Member
from pack200.jar.model import Entry
from pack200.jar.reader import ZipReader
from pack200.limits import Limits
from pack200.system.storage import Storage, digest_of
from pack200.wrappers import sniff

_WORTH_A_REPEAT: Final = 64  # bytes
_BATCH: Final = 16 << 20  # bytes of entries whose streams are proved together
_LARGEST_WHOLE: Final = 16 << 20  # of a tar's plain files
_END_RECORD_REACH: Final = 66_000

_Container = ZipReader | list[tar.TarMember]
_Proved = tuple[Member, Entry, int]  # with its level


class DeepRecorder:
    """What is noted between two entries is what the restorer reads between the same two."""

    def __init__(self, file: Storage, limits: Limits) -> None:
        self.notes = NotesOut()
        self._file = file
        self._top: _Container
        if sniff.is_jar(file):
            self._top = ZipReader(file, limits, strict=True)
            size, count = _weight(self._top), len(self._top.members)
        elif tar.is_tar(file):
            self._top = tar.members(file, limits)
            size, count = file.size, len(self._top) + file.size // steps.TAR_PIECE
        else:
            raise sniff.why_not_deep(file)
        self.opener = _Opener(limits, size, count)
        self._repeated: set[int] = set()  # by `_key`
        self._count(self._top, _Opener(limits, size, count), set(), 0)
        self._kept: dict[bytes, tuple[int, str]] = {}  # by digest: its number and its name
        self._kept_count = self._next_repeat = 0
        self._lines_left = limits.manifest_lines

    def entries(self) -> Iterator[Entry]:
        self.notes.steps.number(steps.ZIP if isinstance(self._top, ZipReader) else steps.TAR)
        return self._zip(self._top, 0) if isinstance(self._top, ZipReader) else self._tar(self._top)

    def _count(self, top: _Container, opener: "_Opener", seen: set[int], depth: int) -> None:
        """Find what occurs twice, so that the restorer need keep nothing else."""
        for member in top.members if isinstance(top, ZipReader) else top:
            content = None
            if isinstance(member, tar.TarMember):
                key = _key_of(content := member.content(self._file))
            else:
                assert isinstance(top, ZipReader)
                key = _key(member.crc, member.size)
                if key not in seen and not member.name.endswith(".class"):
                    content = Storage(_read(top, member).data)
            if key in seen:
                self._repeated.add(key)
                continue
            seen.add(key)
            if content and (inner := opener.open(content, depth + 1)):
                self._count(inner, opener, seen, depth + 1)

    def _tar(self, members: list[tar.TarMember]) -> Iterator[Entry]:
        file, notes = self._file, self.notes
        at = 0
        for member in members:
            entry = member.entry()
            size = yield from self._carry(entry, member.content(file), 0, may_cut=True)
            lead = file.read(at, member.data_at - at)
            notes.form(TAR_CONTEXT, steps.turn_tar_lead(lead, entry, size, True))
            yield from self._tar_pieces(member.data_at + size, member.data_at + member.info.size)
            at = member.end
        damage = max(0, file.size - at - 1) // steps.TAR_PIECE * steps.TAR_PIECE
        yield from self._tar_pieces(at, at + damage)
        notes.steps.number(steps.END)
        notes.forms.counted(file.read(at + damage, steps.TAR_PIECE))

    def _tar_pieces(self, start: int, stop: int) -> Iterator[Entry]:
        """These bytes of the tar, as members with no name and no header."""
        for at in range(start, stop, steps.TAR_PIECE):
            piece = self._file.part(at, min(steps.TAR_PIECE, stop - at))
            yield from self._carry(Entry("", b""), piece, 0)
            self.notes.form(TAR_CONTEXT, b"")

    def _zip(self, reader: ZipReader, depth: int) -> Iterator[Entry]:
        recorder = ZipRecorder(reader, self.notes, 0)
        proved: Iterable[_Proved] = _proved(reader)
        masked: list[Entry] = []
        if _has_digests(reader):
            proved = list(proved)
            entries = [entry for _, entry, _ in proved]
            if (lines := digests.lines(entries)) <= self._lines_left:
                self._lines_left -= lines
                masked = digests.turn(entries, True)
        self.notes.steps.number(bool(masked))
        for place, (member, entry, level) in enumerate(proved):
            yield from self._carry(entry, Storage((masked[place] if masked else entry).data), depth)
            recorder.add(member, entry, level)
        self.notes.steps.number(steps.END)
        recorder.finish()

    def _carry(
        self, entry: Entry, content: Storage, depth: int, may_cut: bool = False
    ) -> Generator[Entry, None, int]:
        """`content` stands for the entry's data, so that a large file in a tar is never held.

        Returns how many of its bytes were carried, which is all of them unless it `may_cut`.
        """
        note = self.notes.steps
        may_repeat = content.size >= _WORTH_A_REPEAT and _key_of(content) in self._repeated
        digest = digest_of(content) if may_repeat else b""
        number, name = self._kept.get(digest, (-1, ""))
        if number >= 0 and entry.name:
            note.number(steps.REPEATED)
            note.signed(number - self._next_repeat)
            self._next_repeat = number + 1
            yield entry.replace(name="" if entry.name == name else entry.name, data=b"")
            return content.size
        is_kept = digest != b"" and number < 0
        inner = self.opener.open(content, depth + 1)
        note.number((steps.OPENED if inner else steps.ITSELF) | (steps.KEPT if is_kept else 0))
        is_cut = may_cut and content.size > _LARGEST_WHOLE and not inner and not is_kept
        size = steps.TAR_PIECE if is_cut else content.size
        yield entry.replace(data=b"" if inner else content.read(0, size))
        if inner:
            yield from self._zip(inner, depth + 1)
        if is_kept:
            self._kept[digest] = self._kept_count, entry.name
            self._kept_count += 1
        return size


class _Opener:
    """Opens zips for as long as all levels together stay within the limits."""

    def __init__(self, limits: Limits, size: int, count: int) -> None:
        self.unopened_size = 0
        """Bytes of the zips that the limits kept closed."""
        self._limits = limits
        self._room = limits.expanded_size * 15 // 16 - size  # the rest is for names and notes
        self._entries = limits.entries - count

    def open(self, file: Storage, depth: int) -> ZipReader | None:
        ending = file.read(max(0, file.size - _END_RECORD_REACH), _END_RECORD_REACH)
        if b"PK\5\6" not in ending or not sniff.is_jar(file):
            return None
        try:
            self._limits.check("nested_archives", depth)
            reader = ZipReader(file, self._limits._replace(entries=max(0, self._entries)), True)
            # Its own bytes need no longer be carried, but must still be made.
            weight = _weight(reader)
            cost = max(weight - file.size, weight // 2)
            if cost > self._room:
                raise self._limits.exceeded("expanded_size")
        except JarError:
            return None
        except LimitError:
            self.unopened_size += file.size
            return None
        self._room -= cost
        self._entries -= len(reader.members)
        return reader


def _key(crc: int, size: int) -> int:
    return size << 32 | crc


def _key_of(content: Storage) -> int:
    crc = 0
    for piece in content.pieces():
        crc = crc32(piece, crc)
    return _key(crc, content.size)


def _weight(reader: ZipReader) -> int:
    return sum(max(member.size, member.stored_size) for member in reader.members)


def _read(reader: ZipReader, member: Member) -> Entry:
    try:
        return reader.entry(member)
    except JarError:
        return _raw(reader, member)


def _raw(reader: ZipReader, member: Member) -> Entry:
    """For a member that is damaged, encrypted or not zlib's: its stream, as if that were stored."""
    return Entry(member.name, reader.raw(member), member.mtime, deflate=False)


def _proved(reader: ZipReader) -> Iterator[_Proved]:
    """Methods and modes are in the forms, so the entries are all alike in those."""
    prover = StreamProver(reader)
    batch: list[Member] = []
    size = 0
    for last in reader.members:
        batch.append(last)
        size += last.size
        if size < _BATCH and last is not reader.members[-1]:
            continue
        entries = [_read(reader, member) for member in batch]
        for member, entry, level in zip(batch, entries, prover.levels(entries, True), strict=True):
            if level == FOREIGN:
                entry, level = _raw(reader, member), STORED
            yield member, entry.replace(deflate=True, mode=0), level
        batch, size = [], 0


def _has_digests(reader: ZipReader) -> bool:
    manifests = [member for member in reader.members if member.name == digests.MANIFEST]
    is_small = _weight(reader) <= digests.MOST_HELD
    return is_small and any(b"-Digest" in _read(reader, member).data for member in manifests[:1])
