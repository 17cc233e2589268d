"""Sound segments that hold what no packer sends.

Each case fills in a `Segment`, or returns the bytes of a whole archive.
"""

import hashlib
import json

from kit.reference_tools import DATA
from kit.segments import BCI5, BRANCH5, BYTE1, CODE, CONTEXTS, SIGNED5, TIME, Segment

RECORD = DATA / "hand_built.json"
CASES = {}
NOP, SIPUSH, GOTO, RETURN, NEW, WIDE = 0, 17, 167, 177, 187, 196
SOURCE_FILE, LOCAL_ROWS, CLASS_VERSION = 1 << 17, 1 << 23, 1 << 24


def case(function):
    CASES[function.__name__] = function
    return function


def build(name, cases=CASES):
    segment = Segment()
    archive = cases[name](segment)
    return archive if isinstance(archive, bytes) else segment.build()


@case
def the_small_example(_):
    head = bytes.fromhex("CAFED00D 079600 0300020000000000 00003101 000110")
    return head + b"Ajava/lang/Object" + bytes.fromhex("0101 0002000000 E1FD1C00")


@case
def nothing_at_all(s):
    s.counts["Utf8"] = 0


@case
def escapes(s):
    s.add_class().add_method(254, 253, 254, 253, 253, 250, 254, GOTO, GOTO, RETURN)
    references = [s.string("narrow"), s.member("Field", "B", "f", "I")]
    s.put(bc_escref=[*(s.among("All", each) for each in references), -1], bc_escrefsize=[1, 2, 2])
    s.put(bc_escsize=[1, 1, 300], bc_escbyte=[18, 178] + [0] * 300, bc_label=[-5, -2])


@case
def every_pseudo_opcode(s):
    s.member("Field", "Other", "f", "I")
    for owner in ("A", "B", "C"):
        for name in ("first", "<init>", "last"):
            s.member("Field", owner, name, "J")
            s.member("Method", owner, name, "()V")
        s.member("Method", owner, "<init>", "(I)V")
    s.add_class(superclass="B").add_method(*range(202, 232), NEW, 232, NEW, 232, GOTO)
    s.put(bc_thisfield=[0, 1, 2, 1] * 2, bc_superfield=[2, 1, 0, 0] * 2, bc_label=-7)
    s.put(bc_thismethod=[3, 1, 0] * 2, bc_supermethod=[2, 3, 1] * 2)
    s.put(bc_initref=[1, 0, 1, 0], bc_classref=[s.cls("C") + 1, 0])
    s.add_method(18, 19, 20, *range(233, 244), 185)
    s.put(bc_stringref=[s.string("b"), s.string("a")], bc_classref=[0, s.cls("A") + 1])
    s.put(bc_intref=[s.constant("Int", -1), s.constant("Int", 1 << 31)])
    s.put(bc_floatref=[s.constant("Float", 0x7FC00001), s.constant("Float", 0xFF800001)])
    s.put(bc_longref=s.constant("Long", -1, 2), bc_doubleref=s.constant("Double", 0x7FF00000, 1))
    loaded = [s.constant("MethodType", s.signature("()V")), s.string("c")]
    s.put(bc_loadablevalueref=[s.among("LoadableValue", each) for each in loaded])
    s.put(bc_imethodref=[s.member("Imethod", "I", "m", "(J[DL;)V", "x/L")] * 3)


@case
def switches_and_wide(s):
    s.add_class().add_method(170, NOP, 171, NOP, NOP, 171, 170, WIDE, 132, WIDE, 169, 200, 201)
    s.put(bc_case_count=[2, 1, 0, 0], bc_case_value=[0x7FFF_FFFF, -5, 7])
    s.put(bc_label=[1, 2, 0, -2, 3, 4, 1, -9, 2], bc_local=[0, 65535], bc_short=65535)


@case
def offsets_inside_and_beyond_instructions(s):
    s.add_class().add_method(SIPUSH, NOP, 16, RETURN, flags=2, handlers=2, locals=3)
    s.put(bc_short=1, bc_byte=255).layouts("code", [10], (BCI5, [*range(9), 65535]), [7] * 10)
    s.put(code_handler_start_P=[5, 9], code_handler_end_PO=[2, -9], code_handler_catch_PO=[-6, 6])
    s.put(code_handler_class_RCN=[0, s.cls("E") + 1])


@case
def every_code_header(s):
    s.add_class()
    for header in range(1, 256):
        s.add_member("method", s.descr(f"m{header}", "(J[JL;D)V", "X"), header & 8 | CODE)
        handlers = [0] * ((header > 144) + (header > 208))
        s.put(code_headers=header, bc_codes=[RETURN, 255], code_handler_class_RCN=handlers)
        s.put(code_handler_start_P=handlers, code_handler_end_PO=handlers)
        s.put(code_handler_catch_PO=handlers)
    s.add_member("method", s.descr("fewer", "(JJ)V"), CODE).add_code(RETURN, locals=-4)


@case
def high_flag_words(s):
    s.options = 0b1111 << 9
    for context in CONTEXTS:
        s.define(context, 62, "Top", "H").define(context, 32, "Low", "B")
        s.define(context, None, "Beyond", "I").define(context, 31, "Sign", "")
        s.layouts(context, (BYTE1, [32]), [62], [-63])
    word = 1 << 62 | 3 << 31
    s.add_class(flags=word | 1, overflow=[63]).add_member("field", s.descr("f", "I"), word, [63])
    s.add_member("method", s.descr("m", "()V"), word | CODE, [63])
    s.add_code(RETURN, flags=word, overflow=[63])


@case
def overflow_lists(s):
    s.define("class", None, "First", "H").define("class", 1, "Bit", "B")
    s.define("class", None, "First", "").define("class", None, "Unused", "not a layout")
    s.add_class(flags=0x23 | SOURCE_FILE, overflow=[33, 17, 16, 32, 1, 24, 20, 32])
    s.layouts("class", [0, s.utf8("Z.java") + 1], [3], [45], (BYTE1, [1, 2]), [3, 4])
    s.add_member("method", s.descr("m", "()V"), CODE, [20, 17]).add_code(NOP).add_code(RETURN)
    s.add_class("B", overflow=[])


@case
def redefined_indexes(s):
    s.define("class", 17, "SourceFile", "RUNH").define("class", 16, "Sixteen", "H")
    s.define("class", 23, "Rows", "B").define("class", 24, "Version", "H")
    s.define("class", 0, "Public", "").define("field", 17, "ConstantValue", "RQH")
    s.define("code", 1, "Lines", "B").define("method", 19, "Nineteen", "")
    s.add_class(flags=0x21 | 1 << 16 | SOURCE_FILE | LOCAL_ROWS | CLASS_VERSION)
    s.layouts("class", [16], [0], (BYTE1, [23]), [24])
    s.add_member("field", s.descr("f", "I"), 1 << 17)
    s.layouts("field", [s.among("All", s.string("no int"))])
    s.add_member("method", s.descr("m", "()V"), CODE | 1 << 19).add_code(RETURN, flags=2)
    s.layouts("code", (BYTE1, [1]))


@case
def big_strings(s):
    texts = [
        s.utf8("\u4e2d\u6587\0\U0001f600\ud800", big=True),
        s.utf8("", shared=4),
        s.utf8("\uffff\x7f\x80\u07ff\u0800", shared=2, big=True),
        s.utf8("plain", shared=3),
        s.utf8("x" * 65535, big=True),
    ]
    s.add_class().add_method(*[19] * len(texts))
    s.put(bc_stringref=[s.constant("String", text) for text in texts])


def _references(s, size, nullable=False):
    method = s.member("Method", "B", "m", "()V")
    handle = s.handle(6, method)
    s.bootstrap(handle)
    bootstrap = s.bootstrap(handle, s.constant("Long", 1, 2), handle, s.cls("Argument"))
    targets = {
        "KI": s.constant("Int", 5),
        "KJ": s.constant("Long", 3, 4),
        "KF": s.constant("Float", 6),
        "KD": s.constant("Double", 7, 8),
        "KS": s.string("text"),
        "KM": handle,
        "KT": s.constant("MethodType", s.signature("(I)V")),
        "KL": s.among("LoadableValue", s.cls("Loaded")),
        "RC": s.cls("C"),
        "RS": s.signature("L<TL;>;", "List", "EM"),
        "RD": s.descr("d", "[Z"),
        "RF": s.member("Field", "B", "f", "I"),
        "RM": method,
        "RI": s.member("Imethod", "I", "i", "()V"),
        "RU": s.utf8("utf8"),
        "RQ": s.among("All", s.signature("[L;", "Q")),
        "RY": s.constant("InvokeDynamic", bootstrap, s.descr("y", "()V")),
        "RB": bootstrap,
        "RN": s.among("AnyMember", s.member("Imethod", "I", "n", "()V")),
    }
    s.define("class", 25, "All", "".join(kind + "N" * nullable + size for kind in targets))
    s.add_class(flags=1 << 25).add_class("Nulls", flags=1 << 25)
    for target in targets.values():
        index = target if callable(target) else target.__int__
        s.layouts("class", [lambda index=index: index() + nullable, nullable - 1])


for _size in "BHIV":
    CASES[f"references_of_size_{_size}"] = lambda s, size=_size: _references(s, size)
CASES["nullable_references"] = lambda s: _references(s, "H", nullable=True)


@case
def constant_values(s):
    s.add_class()
    pools = {"J": "Long", "D": "Double", "F": "Float"}
    for place, letter in enumerate("BCISZJDF"):
        parts = [place] * (2 if letter in "JD" else 1)
        s.add_member("field", s.descr("f", letter), 1 << 17)
        s.constant(pools.get(letter, "Int"), *parts)
    s.add_member("field", s.descr("f", "L;", "java/lang/Class"), 1 << 17)
    s.layouts("field", [0, 1, 2, 3, 4, 0, 0, 0, s.string("s")])


@case
def layout_elements(s):
    layout = "[NV[TSB(-1,5-7)[FH](0)[]()[(1)]]PIPOHPBOSH][VNB[(0)]TV(300)[I(-1)]()[]]"
    s.define("code", 4, "Elements", layout)
    s.add_class().add_method(SIPUSH, SIPUSH, RETURN, flags=1 << 4)
    s.put(bc_short=[1, 2], code_attr_calls=[1, 2])
    s.layouts("code", [4, 1], (SIGNED5, [6, 0, 9, 5, 7]), [1, 2, 3])
    s.layouts("code", (BCI5, [1, 5]), (BRANCH5, [1, -3]), (BCI5, [0, 4]), (BRANCH5, [3, -2]))
    s.layouts("code", [9, 9, 9], (BYTE1, [2, 0, 0]), [0, 300, 1], [-2])


@case
def duplicates(s):
    first, second = s.utf8("twice"), s.utf8("twice", again=True)
    strings = [s.constant("String", text, again=True) for text in (second, first, first)]
    s.utf8("SourceFile"), s.utf8("SourceFile", again=True)
    s.add_class(flags=SOURCE_FILE).add_method(19, 19, 19).put(bc_stringref=strings)
    s.layouts("class", [0]).add_class().add_file("same", b"1").add_file("same", b"2")


@case
def signatures_that_are_other_constants(s):
    s.add_class(flags=SOURCE_FILE).layouts("class", [0])
    s.utf8("La/B;"), s.signature("L.java", ""), s.signature("A.java")
    for signature in [("L;", "a/B"), ("LL;", "", "x"), ("L;", "Lx"), ("L", ""), ("",)]:
        s.add_member("field", s.descr("f", *signature), 0)
    s.add_class("L", flags=SOURCE_FILE).bands["class_layouts"][0][1].append(0)


ODD_NAMES = [
    *["java/util/Map$Entry", "Foo$1", "Foo$1$2", "Foo$$anon$1", "X$1$Q", "Foo$1Local", "Foo$Bar$"],
    *["p/$1$Q", "$Foo", "a-b/C", "a.b#c", "N\0ul$l", "a$1/b$C", "p/a$12$3x", "$", "$$", "q$\u0663"],
    *["\uffff$\U0001f600", "\U0001f600$\uffff", "a b", "p.$1$Q", "x$1$", "1$2$C"],
]


@case
def predicted_names(s):
    for name in ODD_NAMES:
        s.add_inner(name).add_class(name, flags=SOURCE_FILE).add_file("c", options=2)
    s.add_class("User").bands["class_interface_count"][-1] = len(ODD_NAMES)
    s.put(class_interface=[s.cls(name) for name in ODD_NAMES])
    s.layouts("class", [0] * len(ODD_NAMES))


@case
def local_inner_class_rows(s):
    s.add_inner("A$B").add_inner("A$B$C", 0).add_inner("X$Y", 1).add_inner("Odd", 2, ("A", None))
    s.add_inner("P", 3, ("Q", "p")).add_inner("Q", 4, ("P", "q"))  # each inside the other
    b, c, y, new = map(s.cls, ["A$B", "A$B$C", "X$Y", "New"])
    named = (s.cls("A") + 1, s.utf8("B") + 1)
    rows = {
        "suppressed": [],
        "removed and added": [(y, 0), (b, 0)],
        "all removed": [(b, 0), (s.cls("Odd"), 0)],
        "twice": [(b, 0), (b, 0), (b, 0), (y, 0), (y, 0)],
        "spelled out": [(b, 9, *named), (b, 8, *named), (new, 1 << 16, 0, 0)],
        "no outer row follows": [(c, 0)],
    }.values()
    for _ in rows:
        s.add_class(flags=LOCAL_ROWS)
    s.add_class("A$B$C").add_class("Sub", superclass="P").add_class("Root", superclass=None)
    flat = [row for each in rows for row in each]
    columns = [[row[at] for row in flat if len(row) > at] for at in range(4)]
    s.layouts("class", [len(each) for each in rows], *columns)


@case
def stubs_and_left_over_classes(s):
    s.options = 1 << 5
    for name in ("A", "B", "p/C", "D"):
        s.add_class(name)
    s.add_file("", options=2, modtime=-10, size_hi=0).add_file("", b"nameless", options=0)
    s.add_file("other/name", options=3).add_file("../dir/", options=4)
    s.put(file_modtime=[10, 20, 30], file_size_hi=[0] * 3)


def _times(base, *offsets):
    s = Segment(time=base).add_class()
    for offset in offsets:
        s.add_file(str(offset), b"x" * 40, modtime=offset, options=offset & 1)
    return s.build()


CASES |= {
    "times_with_no_base": lambda _: _times(0, 0, 1, -1_060_000_000, 1 << 30),
    "times_of_zero": lambda _: _times(TIME, -TIME, 7, -TIME, 9),
    "times_out_of_range": lambda _: _times(TIME, -TIME - 5, 1 - TIME, 1 << 30, 647_483_647),
    "no_time_at_all": lambda _: _times(0),
    "a_time_from_an_earlier_segment": lambda _: _times(TIME, 4) + _times(0),
    "a_base_time_after_2038": lambda _: _times(3 << 30, 0, -(2 << 30)),
    "zeros_after_the_end": lambda _: _times(TIME) + bytes(4),
    "a_last_segment_of_no_size": lambda s: _times(TIME) + s.add_class("B").build(sized=False),
}


@case
def segments_of_every_version(_):
    versions = [(150, 7), (160, 1), (170, 1), (171, 0)]
    parts = [Segment(each, class_version=(each[0], 65535)).add_class() for each in versions]
    return b"".join(part.build() for part in parts)


def digest(jar):
    return hashlib.sha256(jar).hexdigest()[:32]


def stock_digest(jdk, name, scratch):
    (scratch / "in.pack").write_bytes(build(name))
    return digest(jdk.unpack(scratch / "in.pack", scratch / "out.jar").read_bytes())


def recorded():
    """The digest of the JAR that `unpack200` made of each case."""
    return json.loads(RECORD.read_text("utf-8"))
