"""A member's form: its headers, with all that its entry and its place predict taken out.

Most members of a zip then have one of a few forms. Each step here is its own inverse, so one
function makes a form from the headers and the headers from the form, whatever bytes they hold.
"""

from typing import Final, final

from librt.strings import BytesWriter, read_u16_le, read_u32_le, write_u16_le, write_u32_le
from mypy_extensions import i64, mypyc_attr, u8, u16, u32

from pack200.format.annex import damaged
from pack200.jar import zip_format as z
from pack200.jar import zip_time
from pack200.jar.model import Entry

_PREDICTED: Final = 0x2A2A_2A2A  # stands for the predicted value, and that value for it

RECORDING: Final = -1
RESTORING: Final = 1


@final
@mypyc_attr(acyclic=True)
class Facts:
    """What both sides know of a member. `offset` is that of its local header."""

    def __init__(self, entry: Entry, crc: i64, stored_size: i64, offset: i64) -> None:
        self.name: Final = z.spell_name(entry.name)[: z.MAX_16]
        self.mtime: Final[i64] = entry.mtime
        self.dos_time: Final = zip_time.to_dos(entry.mtime)
        self.crc: Final = crc
        self.size: Final[i64] = len(entry.data)
        self.stored_size: Final = stored_size
        self.offset: Final = offset


def turn_local(out: BytesWriter, header: bytes, facts: Facts, direction: i64) -> None:
    _turn_header(out, header, z.LOCAL_HEADER_SIZE, 10, facts, direction)


def turn_central(out: BytesWriter, header: bytes, facts: Facts, direction: i64) -> None:
    start: i64 = len(out)
    _turn_header(out, header, z.CENTRAL_HEADER_SIZE, 12, facts, direction)
    _swap(out, start + 42, facts.offset)


def turn_tail(out: BytesWriter, tail: bytes, facts: Facts) -> None:
    """What follows a member's data: mostly nothing, or one of the four kinds of descriptor."""
    size: i64 = len(tail)
    out.write(tail)
    if size == 12 or size == 16 or size == 20 or size == 24:
        width = i64(4) if size < 20 else i64(8)
        end: i64 = len(out)
        _swap(out, end - 2 * width - 4, facts.crc)
        _swap(out, end - 2 * width, facts.stored_size)
        _swap(out, end - width, facts.size)


def turn_ending(ending: bytes, count: i64, size: i64, offset: i64) -> bytes:
    """All that follows a directory of `count` records and this size, at this offset."""
    out = BytesWriter()
    out.write(ending)
    if len(ending) >= z.END_SIZE:
        _swap(out, 8, (count & z.MAX_16) * 0x1_0001)
        _swap(out, 12, size)
        _swap(out, 16, offset)
    return out.getvalue()


def _turn_header(
    out: BytesWriter, header: bytes, fixed: i64, time_at: i64, facts: Facts, direction: i64
) -> None:
    """From the time to the length of the extra fields, the two kinds of header are alike."""
    if len(header) < fixed or len(header) < fixed + i64(read_u16_le(header, time_at + 16)):
        raise damaged("holds a zip header that is cut short")
    name_end = fixed + i64(read_u16_le(header, time_at + 16))
    name = header[fixed:name_end]
    name = b"" if name == facts.name else name or facts.name
    out.write(header[:time_at])
    write_u32_le(out, u32(_swapped(i64(read_u32_le(header, time_at)), facts.dos_time)))
    write_u32_le(out, u32(_swapped(i64(read_u32_le(header, time_at + 4)), facts.crc)))
    write_u32_le(out, u32(_swapped(i64(read_u32_le(header, time_at + 8)), facts.stored_size)))
    write_u32_le(out, u32(_swapped(i64(read_u32_le(header, time_at + 12)), facts.size)))
    write_u16_le(out, u16(len(name)))
    out.write(header[time_at + 18 : fixed])
    out.write(name)
    if name_end < len(header):
        start: i64 = len(out)
        out.write(header[name_end:])
        stop = min(start + i64(read_u16_le(header, time_at + 18)), i64(len(out)))
        _turn_extras(out, start, stop, facts, direction)


def _turn_extras(out: BytesWriter, at: i64, stop: i64, facts: Facts, direction: i64) -> None:
    """Times and Zip64's numbers are sent as differences."""
    while at + 4 <= stop:
        field = _get(out, at)
        body, at = at + 4, at + 4 + (field >> 16)
        if at > stop:
            break
        if field & z.MAX_16 == z.EXTRA_UNIX_TIME:
            for time in range(body + 1, at - 3, 4):
                _add(out, time, direction * facts.mtime)
        elif field & z.MAX_16 == z.EXTRA_ZIP64 and at - body >= 16:
            _add(out, body, direction * facts.size)
            _add(out, body + 8, direction * facts.stored_size)
            if at - body >= 24:
                _add(out, body + 16, direction * facts.offset)


def _swapped(value: i64, predicted: i64) -> i64:
    predicted &= z.MAX_32
    return i64(_PREDICTED) if value == predicted else predicted if value == _PREDICTED else value


def _swap(out: BytesWriter, at: i64, predicted: i64) -> None:
    _set(out, at, _swapped(_get(out, at), predicted))


def _add(out: BytesWriter, at: i64, amount: i64) -> None:
    _set(out, at, _get(out, at) + amount)


def _get(out: BytesWriter, at: i64) -> i64:
    return i64(out[at]) | i64(out[at + 1]) << 8 | i64(out[at + 2]) << 16 | i64(out[at + 3]) << 24


def _set(out: BytesWriter, at: i64, value: i64) -> None:
    for byte in range(i64(4)):
        out[at + byte] = u8(value >> 8 * byte & 0xFF)
