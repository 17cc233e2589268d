"""Signed entries keep their bytes, and a jar normalised before it was signed still packs small."""

import pytest

import pack200
from kit import fixtures
from pack200 import PackOptions
from pack200.jar.model import Jar
from pack200.packer.archive import pack_entries
from support.commands import make_jar, signed
from support.packing import HARD_CLASSES, inner_rows, made

QUICK = PackOptions(effort=1, exact=False)


def normalised(files, options=QUICK):
    return fixtures.files(pack200.repack(make_jar(files), options=options).data)


def packed_intact(jar, options=QUICK):
    """The entries are those of a stock unpacker, which follows no recipe."""
    result = pack200.pack(jar, options=options._replace(exact=False))
    assert fixtures.files(pack200.unpack(result.data).data) == fixtures.files(jar)
    return result


def test_a_jar_signed_as_it_was_built():
    result = packed_intact(fixtures.JARS["signed"])
    assert result.classes == 0 and {each.reason for each in result.passed} == {"signed"}


@pytest.mark.parametrize("section", ["{}\nMD2", "./{}\nSHA-256", "/{}\nSHA-256"])
def test_any_digest_under_any_spelling_is_kept(section):
    jar = signed(fixtures.classes("jcov"), section=f"Name: {section}-Digest: {{}}\n\n")
    assert packed_intact(jar).classes == 0
    with pytest.raises(pack200.JarError, match="would invalidate the signature"):
        pack200.repack(jar)


def test_a_jar_that_the_jdk_normalised():
    assert packed_intact(fixtures.JARS["signed-normalised"]).passed == ()


@pytest.mark.parametrize("name", ["java1", "java8", "java25", "kotlin", "jcov"])
def test_a_jar_that_we_normalised(name):
    files = normalised(fixtures.classes(name))
    assert normalised(files) == files
    assert "signed" not in {each.reason for each in packed_intact(signed(files)).passed}


@pytest.mark.parametrize(
    "options", [PackOptions(effort=9), QUICK._replace(keep_order=False)], ids=["effort", "order"]
)
def test_other_options_than_it_was_normalised_with(options):
    result = packed_intact(signed(normalised(fixtures.classes("java6"))), options)
    assert result.passed == ()


@pytest.mark.parametrize("change", [{"strip_debug": True}, {"segment_limit": 0}])
def test_options_that_would_change_the_classes_cost_size_only(change):
    jar = signed(normalised(fixtures.classes("java5")))
    assert packed_intact(jar, QUICK._replace(**change)).passed
    options = QUICK._replace(**change)
    assert not packed_intact(signed(normalised(fixtures.classes("java5"), options)), options).passed


@pytest.mark.parametrize(
    ("archive", "options"),
    [
        ("mixed.pack.gz", QUICK),
        ("mixed-G.pack.gz", QUICK._replace(strip_debug=True)),
        ("mixed-segments.pack.gz", QUICK._replace(segment_limit=3000)),
    ],
)
def test_imitating_the_jdk_gives_its_classes(archive, options):
    jar = Jar(pack200.entries(fixtures.JARS["mixed"]))
    segments = pack_entries(jar, options, pack200.Limits(), imitate_jdk=True)
    ours = b"".join(piece for segment in segments for piece in segment.pieces())
    theirs = pack200.entries(fixtures.ARCHIVES[archive])
    assert [entry.data for entry in pack200.entries(ours)] == [entry.data for entry in theirs]


@pytest.mark.parametrize("options", [QUICK, QUICK._replace(segment_limit=1500)], ids=["one", "cut"])
def test_a_jar_that_we_normalised_like_the_jdk(options):
    jar = make_jar(fixtures.classes("java1") | fixtures.classes("java5"))
    files = fixtures.files(pack200.repack(jar, options=options, like_jdk=True).data)
    assert packed_intact(signed(files), options).passed == ()


def test_the_jdks_faults_never_reach_an_unsigned_class():
    jar = make_jar(fixtures.classes("java1") | fixtures.classes("java5"))
    files = fixtures.files(pack200.repack(jar, like_jdk=True).data)
    [files["Nans.class"]] = normalised(
        {"T.class": HARD_CLASSES["NaNs keep their bits"][0]}
    ).values()
    result = packed_intact(signed(files, unsigned=["Nans.class"]))
    assert [each.name for each in result.passed] == ["Nans.class"]


def test_only_signed_classes_must_keep_their_bytes():
    files = fixtures.classes("java5")
    loose = sorted(files)[:2]
    result = pack200.pack(signed(files, unsigned=loose), options=QUICK)
    assert {each.name for each in result.passed} == set(files) - set(loose)


@pytest.mark.parametrize("length", [3, 12])
def test_leaving_one_class_out_changes_the_next(length):
    """Each class's pool order rests on a name that only the class before it sends as a text."""

    def link(place):
        def fill(c):
            c.field(f"L{place + 1};", f"L{place};")
            c.field("z", "I")
            inner_rows((f"C{place}$A", f"C{place}", "A", 1))(c)

        return made(fill, f"C{place}")

    files = normalised({f"C{place}.class": link(place) for place in range(length + 1)})
    assert packed_intact(signed(files)).classes == length + 1
    del files["C0.class"]
    assert packed_intact(signed(files)).classes == 0


def test_two_signed_entries_of_one_name():
    files = normalised(fixtures.classes("jcov"))
    [(name, data)] = files.items()
    twins = signed({name: data, "x" + name[1:]: fixtures.classes("jcov")[name]})
    jar = twins.replace(b"x" + name[1:].encode(), name.encode())
    contents = [entry.data for entry in pack200.entries(pack200.pack(jar, options=QUICK).data)]
    assert contents == [entry.data for entry in pack200.entries(jar)]
