"""What the API takes, and what its results and errors look like."""

import gzip
import inspect
import pickle
import re
import sys

import pytest

import pack200
from kit import fixtures
from support.commands import make_jar

JAR = fixtures.SAMPLE
RULE = pack200.AttributeRule("class", "SourceFile", "pass")


@pytest.mark.parametrize("task", [pack200.pack, pack200.repack])
@pytest.mark.parametrize(
    "fields",
    [
        {"pass_files": ["shapes/"]},
        {"pass_files": "shapes/"},
        {"pass_files": {"shapes"}},
        {"attributes": [RULE]},
        {"attributes": RULE},
        {"attributes": [list(RULE)]},
    ],
)
def test_lists_and_single_values_as_options(task, fields):
    jar = fixtures.JARS["java8"] if "attributes" in fields else JAR
    classes = [name for name in fixtures.files(jar) if name.endswith(".class")]
    assert [each.name for each in task(jar, None, pack200.PackOptions(**fields)).passed] == classes


@pytest.mark.parametrize("fields", [{"pass_files": [1]}, {"attributes": "SourceFile"}])
def test_options_of_the_wrong_kind(fields):
    with pytest.raises(pack200.OptionError):
        pack200.pack(JAR, None, pack200.PackOptions(**fields))


def test_one_value_where_many_may_stand():
    for one in str(JAR), JAR, JAR.read_bytes():
        assert pack200.verify(JAR, classpath=one).ok
    assert pack200.verify([JAR, JAR]).classes == 8
    assert pack200.diff(JAR, make_jar(fixtures.files(JAR)), ignore="time").same


def test_results_have_short_reprs():
    jar = fixtures.JARS["mixed"]
    packed = pack200.pack(jar, None, pack200.PackOptions(effort=1))
    others = pack200.unpack(packed.data), pack200.inspect(packed.data), pack200.repack(JAR)
    for result in packed, *others, pack200.diff(jar, JAR), pack200.verify(jar):
        assert len(repr(result)) < 500
    assert f"data=<{packed.output_size:,} bytes>" in repr(packed)


@pytest.mark.parametrize("kind", ["jar", "bare", "gzip"])
def test_every_offset_in_a_message_is_a_field(kind):
    archive = fixtures.ARCHIVES["java8.pack.gz"].read_bytes()
    data = {"jar": JAR.read_bytes(), "bare": gzip.decompress(archive), "gzip": archive}[kind]
    for size in [2, *range(5, len(data), 97)]:
        with pytest.raises(pack200.Pack200Error) as caught:
            list(pack200.entries(data[:size]))
        stated = re.search(r"offset (\d+)", str(caught.value))
        assert caught.value.offset == (stated and int(stated[1]))


def test_an_error_keeps_its_fields_when_pickled():
    options = pack200.PackOptions(malformed_class="error")
    with pytest.raises(pack200.JarError) as caught:
        pack200.pack(make_jar({"a/B.class": b"no"}), None, options)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), copy.entry, copy.limit) == (str(caught.value), "a/B.class", None)


def test_a_callers_recursion_limit_stays_and_is_a_clear_error():
    layout = "NH[" * 100 + "H" + "]" * 100
    options = pack200.PackOptions(attributes=pack200.AttributeRule("class", "Deep", layout))
    before = sys.getrecursionlimit()
    pack200.pack(JAR, None, options, limits=pack200.Limits(nesting=256))
    assert sys.getrecursionlimit() == before
    if not pack200.ints.__file__.endswith(".py"):
        return  # compiled calls do not count
    sys.setrecursionlimit(len(inspect.stack(0)) + 80)
    try:
        with pytest.raises(pack200.LimitError, match="recursion limit"):
            pack200.pack(JAR, None, options)
    finally:
        sys.setrecursionlimit(before)
