"""Finds and reads a zip's central directory, trusting none of its numbers."""

from typing import Final, final

from librt.strings import read_i32_le, read_i64_le, read_u16_le, read_u32_le
from mypy_extensions import i64, mypyc_attr

from pack200.errors import JarError, printable
from pack200.jar import zip_format as z
from pack200.jar import zip_time
from pack200.jar.deflate.fast import crc32
from pack200.limits import Limits
from pack200.wrappers import sniff

_OTHER_METHODS: Final = {
    1: "Shrink",
    6: "Implode",
    9: "Deflate64",
    12: "bzip2",
    14: "LZMA",
    93: "Zstandard",
    95: "xz",
    98: "PPMd",
}
_STORED_BLOCK_HEADER: Final = 5  # deflate puts this much before what it cannot compress
_MACOS: Final = 19  # a host whose attributes are Unix modes too
_FILE_TYPE: Final = 0o170000
_REGULAR: Final = 0o100000
_SYMLINK: Final = 0o120000


@final
@mypyc_attr(acyclic=True)
class Member:
    """What the central header at `at` says about one entry."""

    def __init__(self, data: bytes, at: i64) -> None:
        self.name = ""
        self.flags: Final = _u16(data, at + 8)
        self.method: Final = _u16(data, at + 10)
        self.mtime: int = zip_time.from_dos(_u32(data, at + 12))
        self.crc: Final = _u32(data, at + 16)
        self.stored_size = _u32(data, at + 20)
        self.size = _u32(data, at + 24)
        self.attributes: Final = _u32(data, at + 38)
        self.offset = _u32(data, at + 42)
        """Where the local header is; once the directory is read, where the data is."""
        self.host: Final[i64] = data[at + 5]

    def mode(self) -> i64:
        """The Unix mode of a symlink or an executable file, else 0."""
        if (self.host != z.UNIX and self.host != _MACOS) or self.name.endswith("/"):
            return 0
        mode = self.attributes >> 16
        kind = mode & _FILE_TYPE
        if kind == _SYMLINK or ((kind == _REGULAR or kind == 0) and mode & 0o111):
            return mode
        return 0

    def damaged(self, how: str) -> JarError:
        return JarError(f"the jar is damaged: the entry {printable(self.name)} {how}")


@final
class Directory:
    """The members of the zip whose end record is at `end`, and the bytes around it."""

    def __init__(self, data: bytes, end: i64, limits: Limits) -> None:
        self.data: Final = data
        self.comment: Final = data[end + z.END_SIZE : _after_comment(data, end)]
        stop, size, offset = _extent(data, end)
        disk = _u16(data, end + 4) if stop == end else _u32(data, stop + 16)
        if disk:
            raise JarError("the jar is one part of a split zip; join the parts first")
        self.start: Final = stop - size
        # Offsets count from the start of the file or, after `cat script app.jar`, of the zip.
        self.shift: Final = self.start - offset
        if size < 0 or offset < 0 or self.start < 0 or self.shift < 0:
            raise JarError("the jar is damaged: its directory is not where its end record says")
        self.prefix_size = self.start
        self.members: Final[list[Member]] = []
        self._read_members(stop, limits)
        if _u16(data, end + 10) and not self.members:
            raise JarError("the jar is damaged: its directory is missing")
        if _is_inside_member(data, self.prefix_size):
            raise JarError(sniff.why_no_jar(data))

    def _read_members(self, stop: i64, limits: Limits) -> None:
        most = limits.entries
        room = self.start
        expanded: int = 0
        at = self.start
        # The end record's count is no guide: old tools let it wrap at 65,536.
        while at < stop:
            if len(self.members) == most:
                raise limits.exceeded("entries")
            at = self._read_member(at, stop)
            member = self.members[-1]
            expanded += int(member.size)
            room -= z.LOCAL_HEADER_SIZE + member.stored_size
            if room < 0:
                raise member.damaged("overlaps another")
        limits.check("expanded_size", expanded)

    def _read_member(self, at: i64, stop: i64) -> i64:
        data = self.data
        name_at = at + z.CENTRAL_HEADER_SIZE
        if name_at > stop or _u32(data, at) != z.CENTRAL_HEADER:
            raise JarError(f"the jar is damaged: no directory record at offset {at}")
        extra_at = name_at + _u16(data, at + 28)
        comment_at = extra_at + _u16(data, at + 30)
        following = comment_at + _u16(data, at + 32)
        if following > stop:
            raise JarError(f"the jar is damaged: the directory record at offset {at} is too long")
        member = Member(data, at)
        member.name = _name(data[name_at:extra_at], data, extra_at, comment_at)
        if comment_at > extra_at:
            _read_extras(member, data, extra_at, comment_at)
        _check_readable(member)
        self._locate(member)
        self.members.append(member)
        return following

    def _locate(self, member: Member) -> None:
        data = self.data
        if not 0 <= member.offset <= self.start - self.shift - z.LOCAL_HEADER_SIZE:
            raise member.damaged("lies outside the file")
        header = member.offset + self.shift
        if _u32(data, header) != z.LOCAL_HEADER:
            raise member.damaged(f"has no header at offset {header}")
        if header < self.prefix_size:
            self.prefix_size = header
        member.offset = _content_offset(data, header)
        if not 0 <= member.stored_size <= self.start - member.offset:
            raise member.damaged("lies outside the file")
        if member.method == z.STORED:
            possible = member.size == member.stored_size
        else:
            possible = 0 <= member.size <= member.stored_size * z.MAX_DEFLATE_RATIO
        if not possible:
            raise member.damaged("has an impossible size")


def find_end(data: bytes) -> i64:
    """The offset of the end record, or -1.

    That is the first whose comment, which may hold another, ends the file. Failing that it is the
    last, since Java and unzip overlook padding after a zip.
    """
    found: i64 = -1
    stop = max(0, len(data) - z.END_SIZE + 4)
    at = max(0, len(data) - z.END_SIZE - z.MAX_16)
    while (at := data.find(b"PK\5\6", at, stop)) >= 0:
        after = len(data) - _after_comment(data, at)
        size = _u32(data, at + 12)
        if after >= 0 and (size <= at or size == z.MAX_32):
            found = at
            if after == 0:
                break
        at += 4
    return found


def ends_with_zip(data: bytes) -> bool:
    """Whether the very last bytes are a zip's. One inside a wrapper has a trailer after it."""
    end = find_end(data)
    return end >= 0 and _after_comment(data, end) == len(data)


def first_zip_size(data: bytes) -> int:
    """The size of the zip that `data` starts with, whatever follows it; else of all `data`."""
    stop = max(0, len(data) - z.END_SIZE + 4)
    at = data.find(b"PK\5\6", 0, stop)
    while at >= 0:
        # The end record of a zip inside this one counts from that zip's start.
        directory_end, size, offset = _extent(data, at)
        if size >= 0 and directory_end - size == offset:
            return min(_after_comment(data, at), len(data))
        at = data.find(b"PK\5\6", at + 4, stop)
    return len(data)


def _after_comment(data: bytes, end: i64) -> int:
    return int(end + z.END_SIZE + _u16(data, end + 20))


def _is_inside_member(data: bytes, start: i64) -> bool:
    """Whether the zip at `start` is the content of an entry: all that is whole of a cut jar."""
    header: i64 = data.rfind(b"PK\3\4", 0, max(0, start - z.LOCAL_HEADER_SIZE + 4))
    return header >= 0 and 0 <= start - _content_offset(data, header) <= _STORED_BLOCK_HEADER


def _content_offset(data: bytes, header: i64) -> i64:
    return header + z.LOCAL_HEADER_SIZE + _u16(data, header + 26) + _u16(data, header + 28)


def _extent(data: bytes, end: i64) -> tuple[i64, i64, i64]:
    """Where the directory stops, its size, and the offset that the zip claims for it."""
    locator = end - z.ZIP64_LOCATOR_SIZE
    record = locator - z.ZIP64_END_SIZE
    if record >= 0 and _u32(data, locator) == z.ZIP64_LOCATOR and _u32(data, record) == z.ZIP64_END:
        return record, read_i64_le(data, record + 40), read_i64_le(data, record + 48)
    return end, _u32(data, end + 12), _u32(data, end + 16)


def _find_extra(data: bytes, at: i64, stop: i64, tag: i64) -> bytes:
    """The body of one extra field, or nothing. Padding and broken fields are ignored."""
    while at + 4 <= stop:
        following = at + 4 + _u16(data, at + 2)
        if _u16(data, at) == tag and following <= stop:
            return data[at + 4 : following]
        at = following
    return b""


def _name(raw: bytes, data: bytes, extra_at: i64, extra_stop: i64) -> str:
    name = z.decode_name(raw)
    if name is None:
        # A tool that writes a local code page may give the real name too, after the raw one's CRC.
        extra = _find_extra(data, extra_at, extra_stop, z.EXTRA_UNICODE_NAME)
        if len(extra) > 5 and _u32(extra, 1) == crc32(raw):
            name = z.decode_name(extra[5:])
    return raw.decode("cp437") if name is None else name


def _read_extras(member: Member, data: bytes, at: i64, stop: i64) -> None:
    wide = _find_extra(data, at, stop, z.EXTRA_ZIP64)
    used: i64 = 0
    if member.size == z.MAX_32 and used + 8 <= len(wide):
        member.size = read_i64_le(wide, used)
        used += 8
    if member.stored_size == z.MAX_32 and used + 8 <= len(wide):
        member.stored_size = read_i64_le(wide, used)
        used += 8
    if member.offset == z.MAX_32 and used + 8 <= len(wide):
        member.offset = read_i64_le(wide, used)

    # The DOS fields hold the time that the jar's maker saw, and every tool shows them alike.
    # An extended timestamp counts only where they cannot reach.
    ntfs = _find_extra(data, at, stop, z.EXTRA_NTFS_TIMES)
    unix = _find_extra(data, at, stop, z.EXTRA_UNIX_TIME)
    if len(ntfs) >= 16 and _u16(ntfs, 4) == 1 and read_i64_le(ntfs, 8) >= 0:
        member.mtime = zip_time.choose(member.mtime, zip_time.from_ntfs(read_i64_le(ntfs, 8)))
    elif len(unix) >= 5 and unix[0] & 1:
        member.mtime = zip_time.choose(member.mtime, read_i32_le(unix, 1))


def _check_readable(member: Member) -> None:
    if member.flags & z.FLAG_ENCRYPTED:
        raise JarError(f"the zip is encrypted: {printable(member.name)} needs a password")
    if member.method != z.STORED and member.method != z.DEFLATED:
        method = _OTHER_METHODS.get(member.method, f"method {member.method}")
        raise JarError(
            f"{printable(member.name)} is compressed with {method}, which jars do not use"
        )


def _u16(data: bytes, at: i64) -> i64:
    return i64(read_u16_le(data, at))


def _u32(data: bytes, at: i64) -> i64:
    return i64(read_u32_le(data, at))
