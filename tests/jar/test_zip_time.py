import calendar
import io
import struct
import time
import zipfile

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from pack200.jar import zip_time
from pack200.jar.model import Entry, Jar
from pack200.jar.zip_time import DOS_EPOCH
from pack200.tasks.loading import read_jar
from support.zips import WHEN, WHEN_SECONDS, info, make_zip, patched, written


def dos(year, month, day, hour=0, minute=0, second=0):
    return (year - 1980) << 25 | month << 21 | day << 16 | hour << 11 | minute << 5 | second // 2


def time_of(data):
    (entry,) = read_jar(data).entries
    return entry.mtime


@given(st.integers(DOS_EPOCH, zip_time.DOS_END - 1))
@example(calendar.timegm((2000, 2, 29, 0, 0, 0)))
@example(calendar.timegm((2100, 2, 28, 23, 59, 59)))
@example(calendar.timegm((2100, 3, 1, 0, 0, 0)))
def test_fields_are_the_utc_calendar(seconds):
    fields = dos(*time.gmtime(seconds)[:6])
    assert zip_time.to_dos(seconds) == fields
    assert zip_time.from_dos(fields) == seconds - seconds % 2


@pytest.mark.parametrize(
    ("fields", "meant"),
    [
        ((1980, 0, 0), (1979, 11, 30, 0, 0, 0)),
        ((2001, 2, 30), (2001, 3, 2, 0, 0, 0)),
        ((2001, 13, 1, 24, 60, 62), (2002, 1, 2, 1, 1, 2)),
    ],
)
def test_impossible_fields_carry(fields, meant):
    assert zip_time.from_dos(dos(*fields)) == calendar.timegm(meant)


def test_zero_fields_come_back_as_zeros():
    data = written(read_jar(patched(make_zip(("a", b"")), time=0)))
    assert zipfile.ZipFile(io.BytesIO(data)).getinfo("a").date_time == (1980, 0, 0, 0, 0, 0)


@pytest.mark.parametrize(
    ("when", "extended", "expected"),
    [
        (WHEN, WHEN_SECONDS - 7200, WHEN_SECONDS),
        ((1980, 1, 1, 0, 0, 0), 1, 1),
        ((1980, 1, 1, 0, 0, 0), -86400, -86400),
        ((2050, 1, 1, 0, 0, 0), 2524608000 - (1 << 32), 2524608000),  # wrapped to 32 bits
    ],
)
def test_an_extended_timestamp_counts_only_beyond_the_dos_fields(when, extended, expected):
    extra = struct.pack("<HHBi", 0x5455, 5, 1, extended)
    assert time_of(make_zip((info("a", when, extra=extra), b""))) == expected


@pytest.mark.parametrize(
    "seconds", [-(10**10), -(1 << 31), -1, 0, DOS_EPOCH - 1, 1 << 31, zip_time.DOS_END, 10**11]
)
def test_far_times_survive(seconds):
    assert time_of(written(Jar([Entry("a", b"", seconds)]))) == seconds


@pytest.mark.parametrize(("seconds", "year"), [(-(10**30), 1980), (10**30, 2107)])
def test_times_that_no_field_holds_become_the_nearest(seconds, year):
    data = written(Jar([Entry("a", b"", seconds)]))
    assert zipfile.ZipFile(io.BytesIO(data)).getinfo("a").date_time[0] == year
