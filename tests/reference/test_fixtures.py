"""What the fixtures record is what the reference tools still say."""

import hashlib

import pytest

from kit import fixtures

pytestmark = pytest.mark.reference


def test_unpack200_gives_the_recorded_jars(stock, tmp_path):
    for name, archive in fixtures.ARCHIVES.items():
        jar = stock.unpack(archive, tmp_path / "out.jar")
        assert fixtures.listing(jar) == fixtures.expected_listing(name), name
        assert hashlib.sha256(jar.read_bytes()).hexdigest() == fixtures.expected_digest(name), name
