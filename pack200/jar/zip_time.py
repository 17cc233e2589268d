"""ZIP's times. The DOS fields have no zone: they are read and written as UTC, on every machine."""

from typing import Final

from librt.strings import (
    BytesWriter,
    write_i32_le,
    write_u16_le,
    write_u32_le,
    write_u64_le,
)
from mypy_extensions import i32, i64, u64

from pack200.jar.zip_format import EXTRA_NTFS_TIMES, EXTRA_UNIX_TIME

DOS_EPOCH: Final = 315_532_800  # 1980-01-01, the earliest time a plain ZIP header can hold
DOS_END: Final = 4_354_819_200  # 2108-01-01, the first time past the DOS fields
# Many tools leave the fields zero. Java reads day 0 of month 0 of 1980 as 1979-11-30, and so do we.
ZERO_FIELDS: Final = 312_768_000

_DAY: Final = 86_400
_DAYS_TO_1970: Final = 719_468  # from 1 March of year 0: years that start in March end in leap days
_NTFS_EPOCH: Final = -11_644_473_600  # 1601-01-01
_NTFS_TICKS: Final = 10_000_000  # in a second
_NTFS_END: Final = 910_692_730_085  # the first second past 63 bits of ticks


def from_dos(fields: i64) -> i64:
    """Seconds since 1970. A field out of its range carries into the next, as in Java."""
    months = (1980 + (fields >> 25)) * 12 + (fields >> 21 & 15) - 3
    days = _days_before(months // 12) + (153 * (months % 12) + 2) // 5 + (fields >> 16 & 31) - 1
    seconds = (fields >> 11 & 31) * 3600 + (fields >> 5 & 63) * 60 + (fields & 31) * 2
    return (days - _DAYS_TO_1970) * _DAY + seconds


def to_dos(mtime: int) -> i64:
    """The date and time fields nearest to `mtime`, with seconds rounded down to even."""
    if mtime == ZERO_FIELDS:
        return 0
    time: i64 = min(max(mtime, DOS_EPOCH), DOS_END - 1)
    days = time // _DAY + _DAYS_TO_1970
    year = days * 400 // 146_097 + 1
    while _days_before(year) > days:
        year -= 1
    day = days - _days_before(year)
    month = (5 * day + 2) // 153
    day -= (153 * month + 2) // 5
    months = year * 12 + month + 2
    date = (months // 12 - 1980) << 9 | (months % 12 + 1) << 5 | day + 1
    seconds = time % _DAY
    return date << 16 | seconds // 3600 << 11 | seconds // 60 % 60 << 5 | seconds % 60 // 2


def choose(dos: int, extended: int) -> int:
    """An entry's time: `dos`, unless that was only the nearest the fields came to `extended`."""
    too_early = extended < DOS_EPOCH and dos <= DOS_EPOCH
    too_late = extended >= DOS_END
    return extended if too_early or too_late else dos


def from_ntfs(ticks: int) -> int:
    return ticks // _NTFS_TICKS + _NTFS_EPOCH


def extra_field(mtime: int) -> bytes:
    """The extra field that holds `mtime`, if the DOS fields cannot."""
    if DOS_EPOCH <= mtime < DOS_END or mtime == ZERO_FIELDS:
        return b""
    out = BytesWriter()
    if -(1 << 31) <= mtime < DOS_EPOCH:
        write_u16_le(out, EXTRA_UNIX_TIME)
        write_u16_le(out, 5)
        out.append(1)  # only the modification time follows
        write_i32_le(out, i32(mtime))
        return out.getvalue()
    write_u16_le(out, EXTRA_NTFS_TIMES)
    write_u16_le(out, 32)
    write_u32_le(out, 0)  # reserved
    write_u16_le(out, 1)  # the tag of the three times: modified, accessed, created
    write_u16_le(out, 24)
    for _ in range(3):
        write_u64_le(
            out, u64((min(max(mtime, _NTFS_EPOCH), _NTFS_END) - _NTFS_EPOCH) * _NTFS_TICKS)
        )
    return out.getvalue()


def _days_before(year: i64) -> i64:
    return year * 365 + year // 4 - year // 100 + year // 400
