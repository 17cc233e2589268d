"""Writes a jar front to back, so any stream will do."""

from typing import BinaryIO, Final, final

from librt.strings import BytesWriter, write_i64_le, write_u16_le, write_u32_le
from mypy_extensions import i64, u16, u32

from pack200.classfile import mutf8
from pack200.errors import JarError
from pack200.jar import zip_format as z
from pack200.jar import zip_time
from pack200.jar.deflate.jobs import Job
from pack200.jar.deflate.jobs import Style as Style
from pack200.jar.deflate.threads import Deflaters
from pack200.jar.model import Entry, Jar
from pack200.system.output import write_all

_JAR_MARK: Final = b"\xfe\xca\0\0"  # an empty extra field on the first entry tells a jar from a zip
_ZIP64_VERSION: Final = 45
_BUFFER: Final = 1 << 16


def write_jar(jar: Jar, out: BinaryIO, style: Style = Style.FAST, threaded: bool = True) -> int:
    """Write `jar` as its entries come, and return its size."""
    if len(jar.comment) > z.MAX_16:
        raise JarError("the comment is too long for a jar")
    writer = _Writer(out, style)
    writer.put(jar.prefix)
    deflaters = Deflaters(style, threaded)
    try:
        for entry in jar.entries:
            writer.add(deflaters.put(entry))
        writer.add(deflaters.finish())
    finally:
        deflaters.close()
    writer.finish(jar.comment or (b"" if style is Style.ECLIPSE else z.UNPACKER_COMMENT))
    return writer.flushed


@final
class _Writer:
    def __init__(self, out: BinaryIO, style: Style) -> None:
        self.out: Final = out
        self.style: Final = style
        self.buffer: Final = BytesWriter()
        self.flushed: i64 = 0
        self.directory: Final = BytesWriter()
        self.count: i64 = 0
        # Neighbours mostly share their time.
        self.mtime: int = zip_time.ZERO_FIELDS
        self.dos_time: i64 = 0
        self.time_extra = b""

    def add(self, jobs: list[Job]) -> None:
        for job in jobs:
            self._add(job)

    def _add(self, job: Job) -> None:
        entry = job.entry
        if entry.mtime != self.mtime:
            self.mtime = entry.mtime
            self.dos_time = zip_time.to_dos(entry.mtime)
            self.time_extra = zip_time.extra_field(entry.mtime)
        name = z.encode_name(entry.name)
        extra = self.time_extra if self.count else _JAR_MARK + self.time_extra
        offset = self.flushed + len(self.buffer)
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
        self.put(job.entry.data if job.deflated is None else job.deflated)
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
        _u16(out, z.STORED if job.deflated is None else z.DEFLATED)
        _u32(out, self.dos_time)

    def _flags(self, job: Job) -> i64:
        if self.style is Style.ECLIPSE:
            return z.FLAG_DESCRIPTOR
        if self.style is Style.JDK and job.deflated is not None:
            return z.FLAG_UTF8 | z.FLAG_DESCRIPTOR
        return z.FLAG_UTF8

    def finish(self, comment: bytes) -> None:
        out = self.buffer
        start = self.flushed + len(out)
        size: i64 = len(self.directory)
        self.put(self.directory.getvalue())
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
        self._flush()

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

    def put(self, data: bytes | bytearray) -> None:
        if len(data) >= _BUFFER:
            self._flush()
            write_all(self.out, data)
            self.flushed += len(data)
            return
        self.buffer.write(data)
        if len(self.buffer) >= _BUFFER:
            self._flush()

    def _flush(self) -> None:
        write_all(self.out, self.buffer.getvalue())
        self.flushed += len(self.buffer)
        self.buffer.truncate(0)


def _is_wide(job: Job) -> bool:
    return job.size >= z.MAX_32 or job.stored_size >= z.MAX_32


def _version(job: Job, wide: bool) -> i64:
    return _ZIP64_VERSION if wide else 10 if job.deflated is None else 20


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
