"""What a release wrote opens, whole, in every later one. Never rebuild these fixtures."""

import hashlib
from pathlib import Path

import pack200

RELEASED = Path(__file__).parents[1] / "fixtures" / "released"


def test_an_archive_of_0_1_0_opens_whole():
    contents = pack200.entries(RELEASED / "0.1.0.pack.gz")
    entries = list(contents)
    from_unpack200 = (RELEASED / "0.1.0.sha256").read_text().splitlines()
    assert [f"{hashlib.sha256(e.data).hexdigest()}  {e.name}" for e in entries] == from_unpack200
    assert contents.jar.prefix == b'#!/bin/sh\nexec java -jar "$0"\n'
    assert contents.jar.comment == b"a comment"
    assert (entries[-1].mode, entries[-1].mtime) == (0o100755, 2_219_900_890)  # 2040-05-06 07:08:10


def test_a_jar_that_0_1_0_repacked_is_a_fixed_point():
    """People have signed such jars, so the order of the pools must not change."""
    result = pack200.repack(RELEASED / "0.1.0-repacked.jar")
    assert (result.entries, result.changed, result.passed) == (3, 0, ())
