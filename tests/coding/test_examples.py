"""Bands whose bytes were checked against unpack200, in both directions."""

import pytest
from librt.vecs import vec
from mypy_extensions import i32

from pack200.coding.bhsd import CANONICAL, UDELTA5, UNSIGNED5, Coding
from pack200.coding.pop import Pop
from pack200.coding.reader import BandReader
from pack200.coding.run import Run
from pack200.coding.scheme import Source
from pack200.errors import ArchiveError
from support.schemes import write


def canonical(number):
    return CANONICAL[number - 1]


def pop_of(*favourites):
    pop = Pop(UNSIGNED5, None, 4, UNSIGNED5)
    pop.favourites = vec[i32](favourites)
    return pop


# The default coding, the scheme, the values, the band and its band_headers.
EXAMPLES = [
    (UNSIGNED5, UNSIGNED5, [191, 192, 256, 12479, -1], "BF C000 C001 FFBF FFFCFCFCFC", ""),
    (UNSIGNED5, UNSIGNED5, [200, 5], "C000 C800 05", ""),
    (UNSIGNED5, canonical(1), [200, 5], "C100 C8 05", ""),
    (UNSIGNED5, canonical(3), [250, 4, 5], "C300 FA 0A 01", ""),
    (UNSIGNED5, canonical(4), [250, 4, 2], "C400 0B 14 03", ""),
    (UNSIGNED5, canonical(32), [86000, 44], "E000 FCFDFCFDFC FCBB", ""),
    (UNSIGNED5, Coding(2, 10, 0, 0), [5, 276, 0], "F401 05 F603 00", "08 09"),
    (
        UNSIGNED5,
        Run([4], [UNSIGNED5], canonical(3)),
        [1, 2, 3, 4, 10, 11],
        "FD01 01020304 0A01",
        "03",
    ),
    (UNSIGNED5, pop_of(1000, 7), [1000, 1000, 7, 9, 7, 1000], "D402 E80C0707 010102000201 09", ""),
    (UDELTA5, UDELTA5, [10, 11, 9], "0A 01 FEFCFCFCFC", ""),
    (UDELTA5, UDELTA5, [200, 201], "C000 C800 01", ""),
]
each_example = pytest.mark.parametrize(("default", "scheme", "values", "band", "headers"), EXAMPLES)


def reader_of(band, headers=""):
    reader = BandReader(bytes.fromhex(band), 0, Source(bytes.fromhex(headers), 0))
    return reader


@each_example
def test_writing(default, scheme, values, band, headers):
    assert write(default, scheme, values) == (bytes.fromhex(headers), bytes.fromhex(band))


@each_example
def test_reading_stops_at_the_end_of_the_band(default, scheme, values, band, headers):
    reader = reader_of(band + "55", headers)
    assert list(reader.read(default, len(values))) == values
    assert reader.take(1) == b"\x55"
    assert reader.scheme_name() == scheme.name()


@each_example
def test_every_prefix_is_refused(default, scheme, values, band, headers):
    for end in range(len(bytes.fromhex(band))):
        reader = reader_of(band, headers)
        reader.end = end
        with pytest.raises(ArchiveError, match="cut short"):
            reader.read(default, len(values))


def test_the_negative_wins_a_tie_for_the_most_central_favourite():
    reader = reader_of("D402 01 FFFCFCFCFC 05 FFFCFCFCFC 010203")
    assert list(reader.read(UNSIGNED5, 3)) == [1, -1, 5]
