"""Each archive that the JDK made unpacks to what `unpack200` gave."""

import hashlib

import pytest

import pack200
from kit import fixtures

every_archive = pytest.mark.parametrize("name", fixtures.ARCHIVES)


@every_archive
def test_names_bytes_times_and_methods(name):
    jar = pack200.unpack(fixtures.ARCHIVES[name]).data
    assert fixtures.listing(jar) == fixtures.expected_listing(name)


@every_archive
def test_the_whole_jar_in_the_style_of_the_jdk(name):
    options = pack200.UnpackOptions(like_jdk=True)
    jar = pack200.unpack(fixtures.ARCHIVES[name], options=options).data
    assert hashlib.sha256(jar).hexdigest() == fixtures.expected_digest(name)


def test_no_two_archives_are_the_same():
    """A setting that the JDK ignored would leave part of the format untested."""
    archives = [path.read_bytes() for path in fixtures.ARCHIVES.values()]
    assert len(set(archives)) == len(archives) > 25
