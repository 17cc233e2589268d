"""Random layouts, and classes whose attributes follow them."""

from functools import partial

from hypothesis import strategies as st

from kit.assembler import ClassBuilder, assemble, u2
from pack200 import AttributeRule
from pack200.classfile.reader import ClassFile

SIZES = {"B": 1, "H": 2, "I": 4}
CODE = assemble("sipush", u2(0), "nop bipush", 0, "wide iinc", u2(1, 1), "return")
# How to make a constant of each kind. The number tells one from another.
CONSTANTS = {
    "KI": lambda c, n: c.integer(n),
    "KJ": lambda c, n: c.long(n),
    "KF": lambda c, n: c.float(n),
    "KD": lambda c, n: c.double(n),
    "KS": lambda c, n: c.string(f"s{n}"),
    "KT": lambda c, n: c.constant(16, u2(c.utf8(f"(Lt{n};)V"))),
    "KM": lambda c, n: c.constant(15, b"\1" + u2(c.fieldref("H", f"h{n}", "I"))),
    "KL": lambda c, n: c.cls("L") if n else c.long(9),
    "RC": lambda c, n: c.cls(f"C{n}"),
    "RS": lambda c, n: c.utf8(f"LS{n};"),
    "RD": lambda c, n: c.name_and_type(f"d{n}", "I"),
    "RF": lambda c, n: c.fieldref("F", f"f{n}", "J"),
    "RM": lambda c, n: c.methodref("M", f"m{n}", "()V"),
    "RI": lambda c, n: c.methodref("I", f"i{n}", "()V", interface=True),
    "RU": lambda c, n: c.utf8(f"u{n}"),
    "RN": lambda c, n: c.methodref("N", "n", "()V", interface=n > 0),
    "RQ": lambda c, n: c.string("q") if n else c.fieldref("Q", "q", "I"),
}


class RandomLayout:
    """An element is its text, and a function that gives the fields of one occurrence.

    A field is a size and a number, or a size and a function that adds a constant to a class.
    """

    def __init__(self, random):
        self.random = random
        count = random.choice([0, 1, 2, 3])
        self.callables = [self._body(0, place, count) for place in range(max(count, 1))]
        texts = [text for text, _ in self.callables]
        self.text = "".join(f"[{text}]" for text in texts) if count else texts[0]

    def fields(self):
        return self.callables[0][1](0)

    def _body(self, nesting, place, count):
        length = self.random.randint(1, 3)
        parts = [self._element(nesting, place, count) for _ in range(length)]
        text = "".join(text for text, _ in parts)
        return text, lambda depth: [field for _, make in parts for field in make(depth + 1)]

    def _element(self, nesting, place, count):
        random = self.random
        letter = random.choice("BHI")
        size = SIZES[letter]
        kind = random.choice("IIRRPPCC" + "NNTT" * (nesting < 2))
        # Only a body that may be skipped can call backward, or it would never end.
        targets = range(0 if nesting else place + 1, count)
        if kind == "C" and targets:
            target = random.choice(targets)
            return f"({target - place})", lambda depth: self.callables[target][1](depth)
        if kind == "N":
            text, body = self._body(nesting + 1, place, count)
            return f"N{letter}[{text}]", partial(self._repeat, size, body)
        if kind == "T":
            (first, one), (second, other) = (self._body(nesting + 1, place, count) for _ in "12")
            cases = {0: None, 1: one, 200: one, 201: one, 255: one, 7: other}
            text = f"T{letter}(1,200-255)[{first}](0)[]()[{second}]"
            return text, partial(self._union, size, cases)
        if kind == "R":
            pool, nullable = random.choice(list(CONSTANTS)), random.choice([0, 1])
            return pool + "N" * nullable + letter, partial(self._reference, size, pool, nullable)
        if kind == "P":
            more = random.choice([[], ["PO"], ["O"], ["PO", "PO"]])
            text = "".join(word + letter for word in ["P", *more])
            return text, lambda _: [(size, random.randrange(16)) for _ in range(1 + len(more))]
        values = [0, 1, 191, 192, 255, 256**size // 2, 256**size - 1]
        return random.choice(["", "F"]) + letter, lambda _: [(size, random.choice(values))]

    def _repeat(self, size, body, depth):
        count = self.random.randrange(3) if depth < 6 else 0
        return [(size, count), *(field for _ in range(count) for field in body(depth))]

    def _union(self, size, cases, depth):
        tag = self.random.choice(list(cases)) if depth < 6 else 0
        return [(size, tag), *(cases[tag](depth) if tag else [])]

    def _reference(self, size, pool, nullable, _):
        number = self.random.randrange(2 + nullable)
        return [(size, 0 if number == 2 else lambda c: CONSTANTS[pool](c, number))]


@st.composite
def attributes(draw):
    """A rule for a code attribute, and the fields of a few occurrences."""
    layout = RandomLayout(draw(st.randoms(use_true_random=True)))
    return AttributeRule("code", "X", layout.text), [layout.fields() for _ in range(3)]


def class_with(occurrences):
    c = ClassBuilder()
    for fields in occurrences:
        numbers = [(value(c) if callable(value) else value, size) for size, value in fields]
        body = b"".join(number.to_bytes(size) for number, size in numbers)
        c.method("m", "()V", c.code(CODE, attributes=[c.attribute("X", body)]))
    return c.build()


def read_back(data, occurrences):
    """The class's fields, where these occurrences have theirs, with constants spelled out."""
    file = ClassFile(data)
    found = []
    for method, fields in zip(file.methods, occurrences, strict=True):
        body = file.find(file.code(method).attributes, b"X")
        for size, value in fields:
            number = int.from_bytes(data[body.skip(size) : body.pos])
            found.append(_spelled(file.pool, number) if callable(value) else number)
        body.finish("X")
    return found


def _spelled(pool, index):
    match tag := pool.tag(index):
        case 1:
            return pool.utf8(index)
        case 3 | 4 | 5 | 6:
            return tag, pool.bits(index, tag)
        case 7 | 8 | 16:
            return tag, _spelled(pool, pool.first(index, tag))
        case 15:
            kind, member = pool.method_handle(index)
            return tag, kind, _spelled(pool, member)
    return tag, _spelled(pool, pool.first(index, tag)), _spelled(pool, pool.second(index, tag))
