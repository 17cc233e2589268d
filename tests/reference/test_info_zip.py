"""Our deflater against Info-ZIP's own `zip`."""

import shutil

import pytest

import pack200
from kit import fixtures, info_zip
from pack200.jar.deflate import classic

pytestmark = [pytest.mark.reference, pytest.mark.skipif(not shutil.which("zip"), reason="no zip")]


@pytest.mark.parametrize(("level", "option"), classic.INFO_ZIP_LEVELS.items())
def test_the_streams_are_zips(level, option, tmp_path):
    _, streams = info_zip.zipped(info_zip.CASES, option, tmp_path)
    assert {name: classic.deflate(data, level) for name, data in info_zip.CASES.items()} == streams


@pytest.mark.parametrize("option", [6, 9])
def test_a_jar_inside_is_opened(option, tmp_path):
    jar = info_zip.CASES["just halved"] + fixtures.JARS["java1"].read_bytes()
    made, _ = info_zip.zipped({"app.jar": jar}, option, tmp_path)
    packed = pack200.pack(made, None, pack200.PackOptions(effort=1, deep=True))
    assert packed.classes and pack200.unpack(packed.data).data == made
