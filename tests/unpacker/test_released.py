"""What a release wrote opens, whole, in every later one. Never rebuild these fixtures."""

import hashlib
from pathlib import Path

import pytest

import pack200

RELEASED = Path(__file__).parents[1] / "fixtures" / "released"


@pytest.mark.parametrize("name", ["0.1.0", "0.2.0-inexact"])
def test_an_archive_with_no_recipe_opens_whole(name):
    contents = pack200.entries(RELEASED / f"{name}.pack.gz")
    entries = list(contents)
    from_unpack200 = (RELEASED / f"{name}.sha256").read_text().splitlines()
    assert [f"{hashlib.sha256(e.data).hexdigest()}  {e.name}" for e in entries] == from_unpack200
    assert contents.jar.prefix == b'#!/bin/sh\nexec java -jar "$0"\n'
    assert contents.jar.comment == b"a comment"
    assert (entries[-1].mode, entries[-1].mtime) == (0o100755, 2_219_900_890)  # 2040-05-06 07:08:10


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("0.2.0.pack.gz", "82cd89004762204df6274249ddbf30d7db61c5a426d76fa5051bc0f71c22b389"),
        ("0.2.0-deep.pack.xz", "efdb1f97f29f60b99118a653ead51ae5c8e8d2ff393a739dd525b4503c587b57"),
    ],
)
def test_an_archive_with_a_recipe_gives_the_file_that_was_packed(name, digest):
    assert hashlib.sha256(pack200.unpack(RELEASED / name).data).hexdigest() == digest


def test_a_jar_that_0_1_0_repacked_is_a_fixed_point():
    """People have signed such jars, so the order of the pools must not change."""
    result = pack200.repack(RELEASED / "0.1.0-repacked.jar")
    assert (result.entries, result.changed, result.passed) == (3, 0, ())
