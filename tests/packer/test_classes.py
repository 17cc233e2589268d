"""Whatever is packed as a class comes back with its meaning, in the lowest version that fits."""

import pytest

import pack200
from kit import fixtures
from kit.assembler import table, u2
from kit.fuzz_targets import carry, class_mutants
from support.packing import HARD_CLASSES, attribute, class_entries, made, method, pack


@pytest.mark.parametrize("name", HARD_CLASSES)
def test_hard_classes_are_packed(name):
    assert not carry(HARD_CLASSES[name]).passed


@pytest.mark.parametrize("name", fixtures.JARS)
def test_the_fixtures_come_back(name):
    jar = fixtures.JARS[name]
    archive = pack200.pack(jar, options=pack200.PackOptions(effort=2, exact=False)).data
    assert pack200.diff(jar, archive).same


def test_mutants_that_share_a_segment():
    packed = carry(class_mutants("shared", 100))
    assert packed.classes > 25 and len(packed.passed) > 25


def handle(c):
    return c.constant(15, b"\6" + u2(c.methodref("A", "m", "()V")))


def call_site(c):
    c.attributes.append(c.attribute("BootstrapMethods", table([u2(handle(c), 0)])))
    method(c, "invokedynamic", u2(c.constant(18, u2(0, c.name_and_type("m", "()V"))), 0))


NEEDS = [
    ("150.7", lambda c: method(c, "return")),
    ("150.7", handle),  # nothing uses it
    ("150.7", attribute("NestHost", lambda c: u2(c.cls("Host")))),
    ("150.7", attribute("Record", u2(0))),
    ("160.1", lambda c: method(c, "return", attributes=[c.attribute("StackMapTable", u2(0))])),
    ("170.1", lambda c: method(c, "ldc", handle(c))),
    ("170.1", lambda c: method(c, "ldc_w", u2(c.constant(16, u2(c.utf8("()V")))))),
    ("170.1", call_site),
    ("171.0", lambda c: method(c, "invokestatic", u2(c.methodref("I", "m", "()V", True)))),
    ("171.0", lambda c: c.method("m", "()V", c.attribute("MethodParameters", b"\0"))),
    ("171.0", attribute("RuntimeInvisibleTypeAnnotations", u2(0))),
]
VERSIONS = ["150.7", "160.1", "170.1", "171.0"]


@pytest.mark.parametrize(("needed", "fill"), NEEDS)
@pytest.mark.parametrize("highest", VERSIONS)
def test_the_lowest_version_that_fits(needed, fill, highest):
    packed = carry([made(fill, major=69)], max_version=highest)
    fits = needed <= highest
    major, minor = map(int, (needed if fits else "150.7").split("."))
    assert packed.data[4:6] == bytes([minor, major]) and packed.version == f"{major}.{minor}"
    assert [each.reason for each in packed.passed] == ([] if fits else ["archive version"])


def test_each_segment_has_its_own_version():
    packed, archive = pack(class_entries([made(call_site), made(handle)]), segment_limit=0)
    versions = [segment.version for segment in pack200.inspect(archive).segments]
    assert (packed.version, versions) == ("170.1", ["170.1", "150.7"])
