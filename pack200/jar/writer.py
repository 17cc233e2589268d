"""Writes a jar front to back, so any stream will do."""

from collections.abc import Iterator
from enum import Enum
from typing import BinaryIO, Final, final

from librt.strings import BytesWriter, write_i64_le, write_u16_le, write_u32_le
from mypy_extensions import i64, u16, u32

from pack200.classfile import mutf8
from pack200.errors import JarError
from pack200.jar import zip_format as z
from pack200.jar import zip_time
from pack200.jar.deflate.jobs import Job
from pack200.jar.deflate.threads import deflated
from pack200.jar.model import Entry, Jar
from pack200.jar.outgoing import Outgoing
from pack200.system.output import write_pieces

_JAR_MARK: Final = b"\xfe\xca\0\0"  # an empty extra field on the first entry tells a jar from a zip
_ZIP64_VERSION: Final = 45
_SMALL_JAR: Final = 256 << 10  # this many bytes of entries deflate in a few milliseconds


class Style(Enum):
    """Whose jar to write."""

    FAST = "fast"
    """unpack200's entries, compressed by libdeflate."""
    ZLIB = "zlib"
    """The same, compressed as Java does, so that the jar can be packed exactly at little cost."""
    JDK = "jdk"
    """unpack200's jar, byte for byte."""
    ECLIPSE = "eclipse"
    """The jar that Eclipse's build signs, byte for byte."""


def write_jar(jar: Jar, out: BinaryIO, style: Style = Style.FAST, threaded: bool = True) -> int:
    """Write `jar` as its entries come, and return its size."""
    return write_pieces(jar_pieces(jar, style, threaded), out)


def jar_pieces(jar: Jar, style: Style, threaded: bool = True) -> Iterator[bytes]:
    if len(jar.comment) > z.MAX_16:
        raise JarError("the comment is too long for a jar")
    writer = _Writer(style)
    writer.out.put(jar.prefix)
    for job in deflated(_jobs(jar, style), threaded):
        writer.add(job)
        if writer.out.is_full():
            yield from writer.out.drain()
    writer.finish(jar.comment or (b"" if style is Style.ECLIPSE else z.UNPACKER_COMMENT))
    yield from writer.out.drain()


def _jobs(jar: Jar, style: Style) -> Iterator[Job]:
    position: i64 = 0
    for entry in jar.entries:
        size: i64 = len(entry.data)
        if style is not Style.ECLIPSE and not (entry.deflate and size):
            yield Job(entry, 0)
        elif style is Style.FAST:
            yield Job(entry, _fast_level(entry, position), is_fast=True)
        else:
            yield Job(entry, 6)
        position += size


def _fast_level(entry: Entry, position: i64) -> i64:
    """The cheapest of libdeflate's levels that keeps a jar of such entries within 2% of zlib's.

    The low levels hold on average, so there must be many bytes before an entry that gets them.
    """
    size: i64 = len(entry.data)
    if not entry.name.endswith(".class"):
        return 6 if size < 64 << 10 else 7
    if position < _SMALL_JAR or size >= 32 << 10:
        return 6
    return 1 if size < 4 << 10 else 4


@final
class _Writer:
    def __init__(self, style: Style) -> None:
        self.out: Final = Outgoing()
        self.style: Final = style
        self.buffer: Final = self.out.buffer
        self.directory: Final = BytesWriter()
        self.count: i64 = 0
        # Neighbours mostly share their time.
        self.mtime: int = zip_time.ZERO_FIELDS
        self.dos_time: i64 = 0
        self.time_extra = b""

    def add(self, job: Job) -> None:
        if self.style is not Style.ECLIPSE and job.stored_size >= job.size + job.size // 2:
            job.store()  # as unpack200 does
        entry = job.entry
        if entry.mtime != self.mtime:
            self.mtime = entry.mtime
            self.dos_time = zip_time.to_dos(entry.mtime)
            self.time_extra = zip_time.extra_field(entry.mtime)
        name = z.encode_name(entry.name)
        extra = self.time_extra if self.count else _JAR_MARK + self.time_extra
        offset = self.out.size()
        self._local(job, name, extra)
        self._central(job, name, extra, offset)
        self.count += 1

    def _local(self, job: Job, name: bytes, extra: bytes) -> None:
        out = self.buffer
        wide = _is_wide(job)
        # The JDK's layouts give a deflated entry's sizes after it. Ours saves those 16 bytes.
        descriptor = self._flags(job) & z.FLAG_DESCRIPTOR != 0
        if wide:
            extra += _zip64_extra([0, 0] if descriptor else [job.size, job.stored_size])
        _u32(out, z.LOCAL_HEADER)
        self._common_fields(out, job, wide)
        _u32(out, 0 if descriptor else job.crc)
        _u32(out, z.MAX_32 if wide else 0 if descriptor else job.stored_size)
        _u32(out, z.MAX_32 if wide else 0 if descriptor else job.size)
        _u16(out, len(name))
        _u16(out, len(extra))
        out.write(name)
        out.write(extra)
        self.out.put(job.stream)
        if descriptor:
            _u32(out, z.DATA_DESCRIPTOR)
            _u32(out, job.crc)
            if wide:
                write_i64_le(out, job.stored_size)
                write_i64_le(out, job.size)
            else:
                _u32(out, job.stored_size)
                _u32(out, job.size)

    def _central(self, job: Job, name: bytes, extra: bytes, offset: i64) -> None:
        out = self.directory
        wide = _is_wide(job) or offset >= z.MAX_32
        if wide:
            extra += _zip64_extra([job.size, job.stored_size, offset])
        mode = self._mode(job.entry, name)
        _u32(out, z.CENTRAL_HEADER)
        _u16(out, (z.UNIX << 8 if mode else 0) | _version(job, wide))
        self._common_fields(out, job, wide)
        _u32(out, job.crc)
        _u32(out, z.MAX_32 if wide else job.stored_size)
        _u32(out, z.MAX_32 if wide else job.size)
        _u16(out, len(name))
        _u16(out, len(extra))
        _u16(out, 0)  # comment length
        _u32(out, 0)  # disk, internal attributes
        _u32(out, mode << 16)
        _u32(out, z.MAX_32 if wide else offset)
        out.write(name)
        out.write(extra)

    def _mode(self, entry: Entry, name: bytes) -> i64:
        """The entry's Unix mode, or 0 to say that DOS made it."""
        if entry.mode or len(name) == len(entry.name) or self.style is Style.ECLIPSE:
            return entry.mode & z.MAX_16
        if self.style is Style.JDK and name == mutf8.encode(entry.name):
            return 0
        # `unzip` reads a name from DOS as CP437, whatever the UTF-8 flag says.
        return 0o040755 if entry.name.endswith("/") else 0o100644

    def _common_fields(self, out: BytesWriter, job: Job, wide: bool) -> None:
        _u16(out, _version(job, wide))
        _u16(out, self._flags(job))
        _u16(out, z.STORED if job.level == 0 else z.DEFLATED)
        _u32(out, self.dos_time)

    def _flags(self, job: Job) -> i64:
        if self.style is Style.ECLIPSE:
            return z.FLAG_DESCRIPTOR
        if self.style is Style.JDK and job.level:
            return z.FLAG_UTF8 | z.FLAG_DESCRIPTOR
        return z.FLAG_UTF8

    def finish(self, comment: bytes) -> None:
        out = self.buffer
        start = self.out.size()
        size: i64 = len(self.directory)
        self.out.put(self.directory.getvalue())
        if self.count > z.MAX_16 or start >= z.MAX_32 or size >= z.MAX_32:
            self._zip64_end(start, size)
        _u32(out, z.END)
        _u32(out, 0)  # this disk, the directory's disk
        _u16(out, min(self.count, z.MAX_16))
        _u16(out, min(self.count, z.MAX_16))
        _u32(out, min(size, z.MAX_32))
        _u32(out, min(start, z.MAX_32))
        _u16(out, len(comment))
        out.write(comment)

    def _zip64_end(self, start: i64, size: i64) -> None:
        out = self.buffer
        _u32(out, z.ZIP64_END)
        write_i64_le(out, z.ZIP64_END_SIZE - 12)  # what follows this field
        _u16(out, _ZIP64_VERSION)
        _u16(out, _ZIP64_VERSION)
        write_i64_le(out, 0)  # this disk, the directory's disk
        write_i64_le(out, self.count)
        write_i64_le(out, self.count)
        write_i64_le(out, size)
        write_i64_le(out, start)
        _u32(out, z.ZIP64_LOCATOR)
        _u32(out, 0)  # the record's disk
        write_i64_le(out, start + size)
        _u32(out, 1)  # disks


def _is_wide(job: Job) -> bool:
    return job.size >= z.MAX_32 or job.stored_size >= z.MAX_32


def _version(job: Job, wide: bool) -> i64:
    return _ZIP64_VERSION if wide else 10 if job.level == 0 else 20


def _zip64_extra(values: list[i64]) -> bytes:
    out = BytesWriter()
    _u16(out, z.EXTRA_ZIP64)
    _u16(out, 8 * len(values))
    for value in values:
        write_i64_le(out, value)
    return out.getvalue()


def _u16(out: BytesWriter, value: i64) -> None:
    write_u16_le(out, u16(value))


def _u32(out: BytesWriter, value: i64) -> None:
    write_u32_le(out, u32(value))
