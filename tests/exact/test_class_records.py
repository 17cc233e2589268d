"""Classes get their original bytes back from their drafts and a record."""

import gzip
import hashlib
import random
from functools import cache

import pytest

from kit import fixtures
from kit.assembler import assemble, table, u2, u4
from pack200 import ArchiveError, AttributeRule, LimitError, Limits
from pack200.exact.classes import record as records
from pack200.exact.classes.recorder import record_classes
from pack200.exact.classes.restorer import ClassRestorer
from pack200.exact.classes.walks import STYLES
from pack200.format.budget import Budget
from pack200.system.stream import Stream
from pack200.unpacker.classes import ClassBuilder
from pack200.unpacker.segment import read_segment
from support.packing import HARD_CLASSES, attribute, class_entries, inner_rows, made, method, pack


class Packed:
    """The classes that the packer takes as classes, and their record."""

    def __init__(self, classes, **options):
        entries = class_entries(classes)
        tally, self.archive = pack(entries, **options)
        passed = {each.name for each in tally.passed}
        self.classes = [entry.data for entry in entries if entry.name not in passed]
        self.record, self.fallback_size = self.record_of(self.classes)

    def open(self):
        budget = Budget(Limits())
        segment = read_segment(Stream([self.archive]), budget)
        return ClassBuilder(segment.bands, segment.constants, budget), segment.bands.constants

    def record_of(self, originals):
        def read():
            builder, constants = self.open()
            return constants, (builder.draft() for _ in originals)

        pieces, fallback_size = record_classes(read, originals, Limits())
        return b"".join(pieces), fallback_size

    def restore(self, record, **limits):
        builder, constants = self.open()
        restorer = ClassRestorer(record, constants, Budget(Limits(**limits)))
        return [restorer.restore(builder.draft()) for _ in self.classes]

    def stock(self):
        builder, _ = self.open()
        return [builder.build() for _ in self.classes]


def comes_back(classes, **options):
    packed = Packed(classes, **options)
    assert packed.classes == classes
    assert packed.restore(packed.record) == classes
    return packed


def is_held_whole(packed):
    return any(each in packed.record for each in packed.classes)


@cache
def fixture(name):
    return Packed(list(fixtures.classes(name).values()))


@pytest.mark.parametrize(
    "name", ["java1", "java5", "java6", "java7", "java8", "java11", "java25", "jcov", "kotlin"]
)
def test_a_compilers_classes_cost_little(name):
    packed = fixture(name)
    assert packed.restore(packed.record) == packed.classes != packed.stock()
    assert packed.fallback_size == 0
    assert len(packed.record) < 60 + sum(map(len, packed.classes)) // 100


@pytest.mark.parametrize("name", ["odd", "mixed"])
def test_odd_and_mixed_classes_come_back(name):
    packed = fixture(name)
    assert packed.restore(packed.record) == packed.classes


def test_classes_that_the_jdk_repacked_cost_little():
    packed = fixture("signed-normalised")
    assert packed.restore(packed.record) == packed.classes
    assert len(packed.record) < 60


@pytest.mark.parametrize("name", HARD_CLASSES)
def test_hard_classes_come_back(name):
    comes_back(HARD_CLASSES[name])


def test_one_draft_gives_the_stock_class_and_the_original():
    packed = fixture("java8")
    builder, constants = packed.open()
    restorer = ClassRestorer(packed.record, constants, Budget(Limits()))
    for original, stock in zip(packed.classes, packed.stock(), strict=True):
        draft = builder.draft()
        assert [builder.stock(), restorer.restore(draft), builder.stock()] == [
            *[stock, original, stock]
        ]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("java8", "52f50e9e73fc743a"),
        ("java11", "76cac1f48758bf55"),
        ("java6", "4b708508b1e9ebf3"),
        ("kotlin", "62aef3f0df6076a6"),
    ],
)
def test_every_style_predicts_what_it_always_has(name, expected):
    """Records are stored, so a change to this digest breaks archives that people hold."""
    digest = hashlib.sha256()
    archive = gzip.decompress(fixtures.ARCHIVES[f"{name}.pack.gz"].read_bytes())
    budget = Budget(Limits())
    segment = read_segment(Stream([archive]), budget)
    builder = ClassBuilder(segment.bands, segment.constants, budget)
    # The mask for heads and styles' values, two sizes, the first head, and the style.
    styled = [bytes([0x81, 1, 1, 1, 2 * style]) for style in range(len(STYLES))]
    restorers = [ClassRestorer(each, segment.bands.constants, budget) for each in styled]
    while builder.remaining():
        draft = builder.draft()
        for restorer in restorers:
            digest.update(restorer.restore(draft))
    assert digest.hexdigest()[:16] == expected


def again(c, make):
    """A second entry for a constant that the class has."""
    index = make()
    entry = next(entry for entry, at in c.constants.items() if at == index)
    c.constants[_Distinct(entry)] = c.count
    c.count += 2 if entry[0] in (5, 6) else 1
    return c.count - (2 if entry[0] in (5, 6) else 1)


class _Distinct(bytes):
    __hash__ = object.__hash__

    def __eq__(self, other):
        return self is other


def handle(c, name="make"):
    return c.constant(15, b"\6" + u2(c.methodref("Boot", name, "()V")))


def call_site(c, row):
    return c.constant(18, u2(row, c.name_and_type("run", "()V")))


def bootstrap(c, *rows):
    body = table(u2(row[0], len(row) - 1, *row[1:]) for row in rows)
    c.attributes.append(c.attribute("BootstrapMethods", body))


def _duplicates(c):
    first, second = c.long(7), again(c, lambda: c.long(7))
    name = again(c, lambda: c.utf8("T"))
    owners = [c.this, c.constant(7, u2(name)), again(c, lambda: c.this)]
    fields = [c.constant(9, u2(owner, c.name_and_type("f", "J"))) for owner in owners]
    uses = [assemble("getstatic", u2(fields[at])) for at in (0, 1, 0, 2, 2, 1)]
    method(c, "ldc2_w", u2(second), "ldc2_w", u2(first), *uses)


def _unused(c):
    c.integer(-1), c.float(-0.0), c.long(-(1 << 40)), c.double(1.5), c.utf8(""), c.string("T")
    c.utf8(b"\xff is no UTF-8"), c.fieldref("Gone", "f", "I"), c.methodref("T", "m", "()V", True)
    c.constant(16, u2(c.utf8("()I"))), handle(c), again(c, lambda: c.this)


def _bootstrap_methods(c):
    used, spare = [handle(c), c.string("a")], [handle(c, "other"), c.integer(1), c.long(2)]
    bootstrap(c, spare, used, used, spare[:1], [handle(c)])
    call_site(c, 3)
    method(c, *[assemble("invokedynamic", u2(call_site(c, row), 0)) for row in (4, 2, 1)])


def _repeated_attributes(c):
    lines = [c.attribute("LineNumberTable", table([u2(0, line)])) for line in (3, 1, 2)]
    variables = c.attribute("LocalVariableTable", table([u2(0, 1, c.utf8("v"), c.utf8("I"), 0)]))
    method(c, "return", attributes=[lines[0], variables, *lines[1:]])
    signatures = [c.attribute("Signature", u2(c.utf8(text))) for text in ("TB;", "TA;")]
    c.field("f", "I", signatures[0], c.attribute("Deprecated"), signatures[1])


def _narrow_and_wide_loads(c):
    text = c.string("both ways")
    method(c, "ldc_w", u2(c.integer(1)), "ldc", text, "ldc_w", u2(text), "ldc", c.this)


ODDITIES = {
    "duplicate constants": _duplicates,
    "unused constants": _unused,
    "unused and duplicate bootstrap methods": _bootstrap_methods,
    "repeated attribute names": _repeated_attributes,
    "ldc and ldc_w": _narrow_and_wide_loads,
    "rows in any order": inner_rows(
        ("T$Z", "T", "Z", 1), ("A$B", "A", "B", 9), ("T$1", None, None, 0), ("A$B", "A", "B", 9)
    ),
}


@pytest.mark.parametrize("name", ODDITIES)
def test_oddities_need_no_fallback(name):
    assert not is_held_whole(comes_back([made(ODDITIES[name], major=52)] * 2))


def test_references_in_a_users_layout_are_renumbered():
    fill = attribute("Mine", lambda c: bytes([c.integer(5)]) + u4(c.cls("X")) + u2(0, c.utf8("y")))
    rule = AttributeRule("class", "Mine", "KIBRCIRUNHRUH")
    assert not is_held_whole(comes_back([made(fill)], attributes=(rule,)))


def test_what_the_model_cannot_say_is_held_whole_and_spoils_no_other_class():
    odd = made(lambda c: (_unused(c), c.constant(19, u2(c.utf8("a.module")))))
    plain = made(_unused)
    packed = comes_back([plain, odd, plain])
    assert odd in packed.record
    assert packed.fallback_size == len(odd)


@pytest.mark.patches
def test_a_record_that_is_written_wrongly_is_not_trusted(monkeypatch):
    def encode(stream, start, right=records.Stream.encode):
        is_of_whole_classes = stream.size and stream.at(0) >= 64
        return right(stream, start)[: None if is_of_whole_classes else -1]

    monkeypatch.setattr(records.Stream, "encode", encode)
    classes = list(fixtures.classes("java8").values())
    assert is_held_whole(comes_back(classes))


def test_any_bytes_can_stand_as_the_original():
    packed = fixture("java8")
    rng = random.Random(1)
    originals = [*packed.classes[1:], b""]
    for _ in range(4):
        assert packed.restore(packed.record_of(originals)[0]) == originals
        originals = [mutated(rng, each) for each in packed.classes]


def shuffled_class(rng):
    """One class, with its pool and its attributes in any order."""

    def fill(c, entries):
        def some(*items):
            return rng.sample(items, len(items))

        c.constants, c.count = {}, 1
        for make in entries:
            make(c)
        c.this, c.superclass = c.cls("T"), c.cls("java/lang/Object")
        signature, old = c.attribute("Signature", u2(c.utf8("TT;"))), c.attribute("Deprecated")
        frames = c.attribute("StackMapTable", table([b"\x40\7" + u2(c.cls("T$A"))]))
        lines = c.attribute("LineNumberTable", table([u2(0, 1)]))
        calls = [assemble("invokestatic", u2(each(c))) for each in some(*members)]
        code = c.code(assemble(*calls, "ldc", c.string("s")), attributes=some(frames, lines))
        c.method("m", "()V", *some(code, signature, old, c.attribute("Exceptions", u2(1, c.this))))
        inner_rows(*some(*[(f"T${name}", "T", name, 1) for name in "ABC"]))(c)
        c.attributes = some(*c.attributes, signature, old, c.attribute("Empty"))

    members = [lambda c, n=n: c.methodref(f"C{n % 3}", f"m{n}", "()V") for n in range(8)]
    early = [
        *members,
        *[lambda c, text=text: c.utf8(text) for text in ("T", "Code", "m1", "B", "s", "spare")],
        *[lambda c, name=name: c.cls(name) for name in ("T", "T$B", "C2", "Spare")],
        lambda c: c.double(rng.random()),
        lambda c: c.name_and_type("m3", "()V"),
        lambda c: again(c, lambda: c.cls("C1")),
    ]
    return made(lambda c: fill(c, rng.sample(early, rng.randrange(len(early)))), major=52)


@pytest.mark.parametrize("seed", range(4))
def test_any_order_of_pool_and_attributes_comes_back(seed):
    rng = random.Random(seed)
    assert not is_held_whole(comes_back([shuffled_class(rng) for _ in range(10)]))


def test_a_pool_in_no_order_costs_about_its_permutation():
    def fill(c):
        for number in random.Random(0).sample(range(300), 300):
            c.integer(number)
        method(c, *[assemble("ldc_w", u2(c.integer(number))) for number in range(300)])

    packed = comes_back([made(fill)])
    assert 300 < packed.fallback_size <= len(packed.record) < 5 * 300


def mutated(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data))
        data[at] = rng.choice([0, 1, 255, rng.randrange(256), data[at] ^ 1 << rng.randrange(8)])
    return bytes(data[: rng.randrange(len(data))] if rng.random() < 0.05 else data)


def test_a_damaged_record_gives_an_error_or_other_bytes():
    rng = random.Random(2)
    packed = Packed([shuffled_class(rng), *(made(fill, major=52) for fill in ODDITIES.values())])
    outcomes = set()
    for _ in range(100):
        try:
            outcomes.add(packed.restore(mutated(rng, packed.record)) == packed.classes)
        except (ArchiveError, LimitError):
            outcomes.add("refused")
    assert outcomes >= {False, "refused"}


def test_restored_classes_count_as_output():
    packed = fixture("java5")
    size = sum(map(len, packed.classes))
    assert packed.restore(packed.record, expanded_size=size) == packed.classes
    with pytest.raises(LimitError, match="expanded_size"):
        packed.restore(packed.record, expanded_size=size - 1)
