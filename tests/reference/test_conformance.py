"""A quick sample of `corpus/check/conformance.py`, and our archives of the fixtures."""

import zipfile

import pytest

import pack200
from kit import checks, fixtures
from kit.assembler import assemble
from kit.reference_tools import KOTLIN_JARS, benchmark_jar, class_path, find

pytestmark = pytest.mark.reference


@pytest.mark.parametrize("flag", ["-E1", "-E9", "-S20000", "-G", "-O"])
def test_the_jdks_archives(stock, flag, tmp_path):
    jar = benchmark_jar("commons-cli")
    checks.unpacks_like_the_jdk(jar, stock.pack(jar, tmp_path / "a.pack.gz", flag), tmp_path)


def test_random_codings(stock, tmp_path):
    jar = benchmark_jar("commons-cli")
    archive = stock.pack_at_random(jar, tmp_path / "a.pack.gz", seed=stock.version)
    checks.unpacks_like_the_jdk(jar, archive, tmp_path)


@pytest.mark.parametrize(
    "name", ["commons-cli", "kotlinx-coroutines", "guava", "scala-library", "jdk.compiler"]
)
def test_our_archives_of_real_jars(name, tmp_path):
    checks.survives_every_unpacker(benchmark_jar(name), tmp_path)


@pytest.mark.parametrize("name", fixtures.JARS)
def test_our_archives_of_the_fixtures(name, tmp_path):
    checks.survives_every_unpacker(fixtures.JARS[name], tmp_path)


@pytest.mark.parametrize("name", ["java1", "java5", "java7", "java8", "java25", "odd", "kotlin"])
def test_rebuilt_fixtures_run_as_before(name, jdk25, tmp_path):
    jar = checks.rebuild(fixtures.JARS[name], tmp_path)
    path = class_path([jar, find(KOTLIN_JARS) / "kotlin-stdlib.jar"])
    output = jdk25.run("java", "-cp", path, fixtures.main_class(fixtures.files(jar))).stdout
    assert output == fixtures.expected_output(name)


def test_hotspot_accepts_rebuilt_classes(tmp_path):
    assert checks.hotspot_accepts(benchmark_jar("commons-cli"), tmp_path) == "56 accepted"


def test_hotspot_would_refuse_a_damaged_class(tmp_path, monkeypatch):
    def damaged(jar, folder):
        with zipfile.ZipFile(folder / jar.name, "w") as out:
            for name, data in fixtures.files(jar).items():
                out.writestr(name, data.replace(assemble("imul ireturn"), assemble("pop2 ireturn")))
        return folder / jar.name

    monkeypatch.setattr(checks, "rebuild", damaged)
    with pytest.raises(checks.CheckFailed, match="VerifyError"):
        checks.hotspot_accepts(fixtures.SAMPLE, tmp_path)


def test_rebuilt_ant_runs_a_build(tmp_path):
    checks.ant_runs_a_build(tmp_path)


@pytest.mark.parametrize("normaliser", checks.NORMALISERS)
def test_jarsigner_verifies(normaliser, tmp_path):
    checks.signature_survives(fixtures.JARS["java8"], checks.NORMALISERS[normaliser], tmp_path)


def test_roundtrip_agrees_with_a_stock_unpacker(stock):
    options = pack200.TripOptions(execute=False, reference=str(stock.tool("unpack200")))
    result = pack200.roundtrip(fixtures.FOLDER, options)
    assert result.ok, str(result)
