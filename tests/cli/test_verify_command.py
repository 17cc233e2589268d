"""`pack200 verify` and `pack200 unpack --verify`."""

import json
import os
import pickle

import pytest

import pack200 as api
from kit import fixtures
from support.commands import make_jar
from support.verifier_classes import add_method, build

WRONG = "iconst_1 istore_1 lconst_0 aload_0 iload_1 iadd ireturn"
BROKEN = build(
    WRONG,
    "(Ljava/lang/String;)I",
    this="a/b/C",
    edit=lambda builder: add_method(builder, "nop", name="first"),
)
NEEDY = build("aload_0 areturn", "(Lx/A;)Ljava/lang/Number;")
REPORT = """\
a/b/C.first()V at offset 0 (nop)
  control runs off the end of the code
  in:     bad.jar
  locals: []
  stack:  []
  >     0: nop

a/b/C.m(Ljava/lang/String;)I at offset 5 (iadd)
  expected int on the stack, found java/lang/String
  in:     bad.jar
  locals: [java/lang/String, int]
  stack:  [long, (second half), java/lang/String, int]
        1: istore_1
        2: lconst_0
        3: aload_0
        4: iload_1
  >     5: iadd
        6: ireturn

"""


@pytest.fixture
def bad(here):
    (here / "bad.jar").write_bytes(make_jar({"a/b/C.class": BROKEN}))
    api.pack("bad.jar", "bad.pack.gz")


@pytest.mark.parametrize("path", ["app.jar", "old.pack.gz"])
def test_good_input(pack200, path):
    ended = pack200(f"verify {path}")
    assert (ended.out, ended.err) == ("", "verified 5 classes, 9 methods: no failures\n")


def test_every_failing_method_is_shown_with_its_frame_and_code(pack200, bad):
    ended = pack200("verify bad.jar", status=1)
    assert (ended.out, ended.err) == (REPORT, "verified 1 class, 2 methods: 2 failures\n")


def test_json_and_the_api_say_the_same(pack200, bad):
    document = json.loads(pack200("verify --json bad.pack.gz", status=1).out)
    found = [
        [each[key] for key in ("class", "method", "offset", "message")]
        for each in document["failures"]
    ]
    assert found == [
        ["a/b/C", "first", 0, "control runs off the end of the code"],
        ["a/b/C", "m", 5, "expected int on the stack, found java/lang/String"],
    ]
    failures = api.verify("bad.pack.gz").failures
    assert [[each.class_name, each.method, each.offset, each.message] for each in failures] == found
    assert json.loads(pack200("verify --json app.jar").out)["failures"] == []


def test_a_folder_with_its_jars_and_archives(pack200, here, bad):
    (here / "Loose.class").write_bytes(build())
    document = json.loads(pack200("verify --json .", status=1).out)
    assert document["classes"] == 1 + 5 + 5 + 1 + 1
    sources = {os.path.basename(failure["source"]) for failure in document["failures"]}
    assert sources == {"bad.jar", "bad.pack.gz"}


@pytest.mark.parametrize("data", [b"", b"junk", BROKEN[:40]])
def test_an_unreadable_class_file_is_a_failure(pack200, here, data):
    (here / "C.class").write_bytes(data)
    [failure] = json.loads(pack200("verify --json C.class", status=1).out)["failures"]
    assert (failure["class"], failure["method"], failure["offset"]) == ("C", None, None)


def test_input_that_cannot_be_read_is_an_error(pack200, here):
    assert "gone.jar" in pack200("verify app.jar --classpath gone.jar", status=1).err
    (here / "cut.jar").write_bytes((here / "app.jar").read_bytes()[:99])
    failure, closing = pack200("verify .", status=1).err.splitlines()
    assert "cut.jar: the jar is cut short" in failure
    assert closing == "verified 10 classes, 18 methods: no failures; 1 file could not be checked"


def test_no_classes_is_worth_a_warning(pack200):
    assert "warning: found no class" in pack200("verify -", stdin=make_jar({"a.txt": b""})).err


def test_assumptions_are_counted_listed_and_settled(pack200, here):
    (here / "T.class").write_bytes(NEEDY)
    assert "made 1 assumption about 1 class not found" in pack200("verify T.class").err
    listed = "assumed for T: x/A is assignable to java/lang/Number\n"
    assert pack200("verify --assumptions T.class").out == listed
    [assumption] = json.loads(pack200("verify --json T.class").out)["assumptions"]
    assert assumption["missing_class"] == "x/A"
    (here / "lib").mkdir()
    (here / "lib/a.jar").write_bytes(make_jar({"x/A.class": build(this="x/A")}))
    for classpath in ("lib/*", "lib", f"app.jar{os.pathsep}lib/a.jar"):
        assert "found x/A" in pack200(f"verify T.class --classpath '{classpath}'", status=1).out


def test_a_signed_jar(pack200):
    files = fixtures.files(fixtures.JARS["signed"])
    assert "certificates are not checked" in pack200("verify -", stdin=make_jar(files)).err
    name = next(name for name in files if name.endswith(".class"))
    ended = pack200("verify -", stdin=make_jar({**files, name: build()}), status=1)
    assert "does not have the digest" in ended.out
    manifest = files["META-INF/MANIFEST.MF"].replace(b"-Digest: ", b"-Other: ")
    ended = pack200(
        "verify -", stdin=make_jar({**files, "META-INF/MANIFEST.MF": manifest}), status=1
    )
    assert "the manifest does not have the digests" in ended.out


def test_a_file_added_to_a_signed_jar_is_named(pack200):
    files = fixtures.files(fixtures.JARS["signed"])
    assert "does not cover" not in pack200("verify -", stdin=make_jar(files)).err
    ended = pack200("verify -", stdin=make_jar({**files, "a/": b"", "\x1b.txt": b"x"}))
    assert "the signature does not cover \\x1b.txt\n" in ended.err


def test_names_stay_text(pack200):
    data = build("ldc_w S:\x1b]0 athrow", this="\x1b]2J", name="\x07")
    ended = pack200("verify -", stdin=data, status=1)
    assert "\\x1b]2J.\\x07()V" in ended.out
    assert ended.out.replace("\n", "").isprintable()


def test_unpack_verifies_first(pack200, here, bad):
    assert "verified 5 classes" in pack200("unpack --verify old.pack.gz good.jar").err
    pack200("unpack old.pack.gz plain.jar")
    assert (here / "good.jar").read_bytes() == (here / "plain.jar").read_bytes()
    before = sorted(os.listdir())
    ended = pack200("unpack --verify bad.pack.gz out.jar", status=1)
    assert "a/b/C.first()V at offset 0 (nop): control runs off" in ended.err
    assert sorted(os.listdir()) == before


@pytest.mark.parametrize("line", ["bad.pack.gz out.jar", "-q bad.pack.gz -", ". out"])
def test_unpack_reports_every_failure_as_verify_does(pack200, bad, line):
    ended = pack200(f"unpack --verify {line}", status=1)
    assert REPORT.replace("  in:     bad.jar\n", "") in ended.err
    assert ended.data == b""


def test_the_error_holds_every_failure_even_from_a_worker(bad):
    with pytest.raises(api.VerifyError) as raised:
        api.unpack("bad.pack.gz", options=api.UnpackOptions(verify=True))
    error = pickle.loads(pickle.dumps(raised.value))
    assert [failure.method for failure in error.failures] == ["first", "m"]
