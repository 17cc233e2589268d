"""Other unpackers ignore our recipe and refuse a deep archive, and we read the zips Java reads."""

import zipfile

import pytest

import pack200
from kit import commons, fixtures, odd_zips
from kit.assembler import ClassBuilder
from kit.reference_tools import JDK8, JDK11, JDK25
from pack200 import PackOptions

pytestmark = pytest.mark.reference

ODD_ZIPS = odd_zips.cases(ClassBuilder("Main").build())
FIXTURES = ("java1", "java8", "resources", "signed", "signed-normalised")
JARS = {name: fixtures.JARS[name].read_bytes() for name in FIXTURES}
JARS |= {name: ODD_ZIPS[name] for name in ("launcher", "foreign stream")}
UNPACKERS = ["unpack200-8", "unpack200-11", "jdk-unpack", "commons-unpack"]
KINDS = {
    "inexact": PackOptions(exact=False),
    "exact": PackOptions(),
    "inexact-segments": PackOptions(segment_limit=3000, exact=False),
    "exact-segments": PackOptions(segment_limit=3000),
    "deep": PackOptions(deep=True),
}


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """By unpacker, jar and kind of archive: whether it ended well, and the file that it left."""
    folder = tmp_path_factory.mktemp("unpacked")
    jobs = {}
    for name, jar in JARS.items():
        for kind, options in KINDS.items():
            archive = folder / f"{name}.{kind}.pack"
            assert pack200.pack(jar, archive, options).version
            for tool in UNPACKERS:
                jobs[tool, name, kind] = tool, archive, folder / f"{name}.{kind}.{tool}.jar"
    in_java = [job for job in jobs.values() if job[0].endswith("-unpack")]
    is_ok = {jar: line == "ok" for jar, line in commons.run_batch(in_java, folder).items()}
    natives = {"unpack200-8": JDK8, "unpack200-11": JDK11}
    for tool, archive, jar in jobs.values():
        if tool in natives:
            is_ok[jar] = natives[tool].run("unpack200", archive, jar, check=False).returncode == 0
    return {key: (is_ok[jar], jar) for key, (_, _, jar) in jobs.items()}


@pytest.mark.parametrize("cut", ["", "-segments"])
@pytest.mark.parametrize("tool", UNPACKERS)
def test_the_recipe_changes_no_entry(unpacked, tool, cut):
    read = set()
    for name in JARS:
        (was_ok, plain), (is_ok, exact) = (
            unpacked[tool, name, k + cut] for k in ("inexact", "exact")
        )
        if was_ok:
            assert is_ok and fixtures.listing(exact) == fixtures.listing(plain), name
            read.add(name)
    old = {"java1", "resources", "signed", "launcher", "foreign stream"}  # of version 150.7
    assert read >= (old if tool == "commons-unpack" else set(JARS))


@pytest.mark.parametrize(
    ("tool", "name"),
    # A class keeps its bytes only where its pool is rebuilt in the JDK's order.
    [(tool, "signed") for tool in UNPACKERS] + [(t, "signed-normalised") for t in UNPACKERS[:3]],
)
def test_signatures_stay_valid(unpacked, tool, name):
    is_ok, jar = unpacked[tool, name, "exact"]
    log = JDK11.run("jarsigner", "-verify", jar).stdout
    assert is_ok and "jar verified" in log and "unsigned entries" not in log


@pytest.mark.parametrize("tool", UNPACKERS)
def test_a_deep_archive_is_refused(unpacked, tool):
    for name in JARS:
        is_ok, jar = unpacked[tool, name, "deep"]
        assert not is_ok and not (zipfile.is_zipfile(jar) and fixtures.files(jar)), name


def test_we_see_the_entries_that_java_sees(tmp_path):
    ours = {name: odd_zips.seen_by_us(data) for name, data in ODD_ZIPS.items()}
    assert "refused" not in ours.values()
    for lines in odd_zips.seen_by_java([JDK8, JDK11, JDK25], ODD_ZIPS.values(), tmp_path):
        assert dict(zip(ODD_ZIPS, lines, strict=True)) == ours
