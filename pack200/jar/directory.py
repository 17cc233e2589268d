"""Finds and reads a zip's central directory, trusting none of its numbers.

It accepts what `java.util.zip.ZipFile` does, since that decides whether a jar runs.
"""

from binascii import crc32
from typing import Final, final

from librt.strings import read_i32_le, read_i64_le, read_u16_le, read_u32_le
from mypy_extensions import i64, mypyc_attr

from pack200.errors import JarError, printable
from pack200.jar import zip_format as z
from pack200.jar import zip_time
from pack200.limits import Limits
from pack200.system.storage import Storage

_STORED_BLOCK_HEADER: Final = 5  # deflate puts this much before what it cannot compress
_LONGEST_LOCAL_HEADER: Final = z.LOCAL_HEADER_SIZE + 2 * z.MAX_16
_MACOS: Final = 19  # a host whose attributes are Unix modes too


@final
@mypyc_attr(acyclic=True)
class Member:
    """What one `record` of the directory says about an entry."""

    def __init__(self, record: bytes) -> None:
        extra_at = z.CENTRAL_HEADER_SIZE + _u16(record, 28)
        extra = record[extra_at : extra_at + _u16(record, 30)]
        self.record: Final = record
        self.name: Final = _name(record[z.CENTRAL_HEADER_SIZE : extra_at], extra)
        self.flags: Final = _u16(record, 8)
        self.method: Final = _u16(record, 10)
        self.mtime: int = zip_time.from_dos(_u32(record, 12))
        self.crc: Final = _u32(record, 16)
        self.stored_size = _u32(record, 20)
        self.size = _u32(record, 24)
        self.header_at = _u32(record, 42)
        """Where the local header is."""
        self.data_at: i64 = 0
        if extra:
            self._read_extras(extra)

    def mode(self) -> i64:
        return mode_of(self.record, self.name)

    def damaged(self, how: str, offset: int | None = None) -> JarError:
        return JarError(
            f"the jar is damaged: the entry {printable(self.name)} {how}",
            offset=offset,
            entry=self.name,
        )

    def _read_extras(self, extra: bytes) -> None:
        wide = _find_extra(extra, z.EXTRA_ZIP64)
        used: i64 = 0
        if self.size == z.MAX_32 and used + 8 <= len(wide):
            self.size = read_i64_le(wide, used)
            used += 8
        if self.stored_size == z.MAX_32 and used + 8 <= len(wide):
            self.stored_size = read_i64_le(wide, used)
            used += 8
        if self.header_at == z.MAX_32 and used + 8 <= len(wide):
            self.header_at = read_i64_le(wide, used)

        # The DOS fields hold the time that the jar's maker saw, and every tool shows them alike.
        # An extended timestamp counts only where they cannot reach.
        ntfs = _find_extra(extra, z.EXTRA_NTFS_TIMES)
        unix = _find_extra(extra, z.EXTRA_UNIX_TIME)
        if len(ntfs) >= 16 and _u16(ntfs, 4) == 1 and read_i64_le(ntfs, 8) >= 0:
            self.mtime = zip_time.choose(self.mtime, zip_time.from_ntfs(read_i64_le(ntfs, 8)))
        elif len(unix) >= 5 and unix[0] & 1:
            self.mtime = zip_time.choose(self.mtime, read_i32_le(unix, 1))


@final
class Directory:
    """The members of the zip whose end record is at `end`, and the bytes around it."""

    def __init__(self, file: Storage, end: i64, limits: Limits) -> None:
        record = file.read(end, z.END_SIZE + z.MAX_16)
        stop, size, offset = _extent(file, end)
        self.comment: Final = record[z.END_SIZE : z.END_SIZE + _u16(record, 20)]
        self.start: Final = stop - size
        self.stop: Final = stop
        # Offsets count from the start of the file or, after `cat script app.jar`, of the zip.
        self.shift: Final = self.start - offset
        self.prefix_size = self.start
        self.members: Final[list[Member]] = []
        self.expanded_size = 0
        """What the members state, in all."""
        self._file: Final = file
        try:
            if size < 0 or offset < 0 or self.start < 0 or self.shift < 0:
                raise JarError("the jar is damaged: its directory is not where its end record says")
            self._read_members(file.read(self.start, size), limits)
        except JarError:
            if _u16(record, 4) in (0, z.MAX_16):  # Java ignores the disk's number
                raise
            raise JarError("the jar is one part of a split zip; join the parts first") from None
        if _u16(record, 10) and not self.members and stop == end:
            raise JarError("the jar is damaged: its directory is missing")
        if self.shift and _is_inside_member(file, self.shift):
            raise cut_short(file)

    def _read_members(self, records: bytes, limits: Limits) -> None:
        most = limits.entries
        # Members may share their data, but not so as to expand further than others could.
        room = self._file.size * z.MAX_DEFLATE_RATIO
        at: i64 = 0
        # The end record's count is no guide: old tools let it wrap at 65,536.
        while at < len(records):
            if len(self.members) == most:
                raise limits.exceeded("entries")
            following = self._record_end(records, at)
            member = Member(records[at:following])
            self._locate(member)
            self.members.append(member)
            self.expanded_size += int(member.size)
            room -= max(int(member.size), int(member.stored_size))
            if room < 0:
                raise member.damaged("overlaps another")
            at = following
        limits.check("expanded_size", self.expanded_size)

    def _record_end(self, records: bytes, at: i64) -> i64:
        end = at + z.CENTRAL_HEADER_SIZE
        if end > len(records) or _u32(records, at) != z.CENTRAL_HEADER:
            raise JarError(
                f"the jar is damaged: no directory record at offset {self.start + at}",
                offset=self.start + at,
            )
        end += _u16(records, at + 28) + _u16(records, at + 30) + _u16(records, at + 32)
        if end > len(records):
            raise JarError(
                f"the jar is damaged: the directory record at offset {self.start + at} is too long",
                offset=self.start + at,
            )
        return end

    def _locate(self, member: Member) -> None:
        size: i64 = self._file.size
        if not 0 <= member.header_at <= size - self.shift - z.LOCAL_HEADER_SIZE:
            raise member.damaged("lies outside the file")
        member.header_at += self.shift
        header = self._file.read(member.header_at, z.LOCAL_HEADER_SIZE)
        if _u32(header, 0) != z.LOCAL_HEADER:
            raise member.damaged(f"has no header at offset {member.header_at}", member.header_at)
        self.prefix_size = min(self.prefix_size, member.header_at)
        member.data_at = member.header_at + _local_size(header, 0)
        if member.data_at > size:
            raise member.damaged("lies outside the file")
        if member.size < 0 or member.stored_size < 0:
            raise member.damaged("has an impossible size")
        # Java reads a stream until it or the file ends, whatever sizes are stated.
        member.stored_size = min(member.stored_size, size - member.data_at)
        if member.size > member.stored_size * z.MAX_DEFLATE_RATIO:
            member.size = 0


def cut_short(file: Storage) -> JarError:
    return JarError(
        f"the jar is cut short at offset {file.size}: its directory is missing", offset=file.size
    )


def mode_of(record: bytes, name: str) -> i64:
    """What an `Entry` keeps of the mode in a directory record."""
    if (record[5] != z.UNIX and record[5] != _MACOS) or name.endswith("/"):
        return 0
    return z.kept_mode(_u16(record, 40))


def find_end(file: Storage) -> i64:
    """The offset of the end record, or -1.

    That is the first whose comment ends the file or, as in Java, a later one that has a directory
    before it. Bytes after a zip are overlooked.
    """
    base: i64 = max(0, file.size - z.END_SIZE - z.MAX_16)
    tail = file.read(base, z.END_SIZE + z.MAX_16)
    found: i64 = -1
    is_sound = ends_file = False
    at = 0
    while (at := tail.find(b"PK\5\6", at, max(0, len(tail) - z.END_SIZE + 4))) >= 0:
        after = len(tail) - at - z.END_SIZE - _u16(tail, at + 20)
        size = _u32(tail, at + 12)
        if after >= 0 and (size <= base + at or size == z.MAX_32):
            follows_one = size != z.MAX_32 and file.read(base + at - size, 4) == b"PK\1\2"
            if follows_one or (not ends_file and (after == 0 or not is_sound)):
                found, is_sound, ends_file = base + at, follows_one, ends_file or after == 0
        at += 4
    return found


def ends_with_zip(file: Storage) -> bool:
    """Whether the very last bytes are a zip's. One inside a wrapper has a trailer after it."""
    end = find_end(file)
    return end >= 0 and _after_comment(file, end) == file.size


def first_zip_size(data: bytes) -> int:
    """The size of the zip that `data` starts with, whatever follows it; else of all `data`."""
    file = Storage(data)
    at = 0
    while (at := data.find(b"PK\5\6", at, max(0, len(data) - z.END_SIZE + 4))) >= 0:
        # The end record of a zip inside this one counts from that zip's start.
        stop, size, offset = _extent(file, at)
        if size >= 0 and stop - size == offset:
            return min(_after_comment(file, at), len(data))
        at += 4
    return len(data)


def _after_comment(file: Storage, end: i64) -> int:
    return int(end + z.END_SIZE + _u16(file.read(end, z.END_SIZE), 20))


def _is_inside_member(file: Storage, start: i64) -> bool:
    """Whether the zip at `start` is the content of an entry: all that is whole of a cut jar."""
    size = min(start, _LONGEST_LOCAL_HEADER)
    before = file.read(start - size, size)
    header: i64 = before.rfind(b"PK\3\4", 0, max(0, size - z.LOCAL_HEADER_SIZE + 4))
    return (
        header >= 0
        and 0 <= size - header - _local_size(before, header) <= _STORED_BLOCK_HEADER
        and (_u32(before, header + 18) != 0 or _u16(before, header + 6) & z.FLAG_DESCRIPTOR != 0)
    )


def _local_size(data: bytes, header: i64) -> i64:
    return z.LOCAL_HEADER_SIZE + _u16(data, header + 26) + _u16(data, header + 28)


def _extent(file: Storage, end: i64) -> tuple[i64, i64, i64]:
    """Where the directory stops, its size, and the offset that the zip claims for it."""
    record = file.read(end, z.END_SIZE)
    size, offset = _u32(record, 12), _u32(record, 16)
    locator = end - z.ZIP64_LOCATOR_SIZE
    if locator >= z.ZIP64_END_SIZE and _u32(file.read(locator, 4), 0) == z.ZIP64_LOCATOR:
        # A launcher may have moved the record from where it is said to be, and it may be longer.
        for at in (read_i64_le(file.read(locator + 8, 8), 0), locator - z.ZIP64_END_SIZE):
            wide = file.read(at, z.ZIP64_END_SIZE) if 0 <= at <= locator else b""
            if len(wide) == z.ZIP64_END_SIZE and _u32(wide, 0) == z.ZIP64_END:
                wide_size, wide_offset = read_i64_le(wide, 40), read_i64_le(wide, 48)
                if size in (wide_size, z.MAX_32) and offset in (wide_offset, z.MAX_32):
                    return at, wide_size, wide_offset
    return end, size, offset


def _find_extra(extra: bytes, tag: i64) -> bytes:
    """The body of one extra field, or nothing. Padding and broken fields are ignored."""
    at: i64 = 0
    while at + 4 <= len(extra):
        following = at + 4 + _u16(extra, at + 2)
        if _u16(extra, at) == tag and following <= len(extra):
            return extra[at + 4 : following]
        at = following
    return b""


def _name(raw: bytes, extra: bytes) -> str:
    name = z.decode_name(raw)
    if name is None:
        # A tool that writes a local code page may give the real name too, after the raw one's CRC.
        real = _find_extra(extra, z.EXTRA_UNICODE_NAME)
        if len(real) > 5 and _u32(real, 1) == crc32(raw):
            name = z.decode_name(real[5:])
    return raw.decode("cp437") if name is None else name


def _u16(data: bytes, at: i64) -> i64:
    return i64(read_u16_le(data, at))


def _u32(data: bytes, at: i64) -> i64:
    return i64(read_u32_le(data, at))
