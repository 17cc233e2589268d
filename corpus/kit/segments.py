"""Builds a segment by hand, from the specification and with none of the package's code.

Nothing is checked, so it builds damaged and absurd segments as readily as sound ones.
"""

from collections import defaultdict

# (B, H, S, D)
BYTE1, CHAR3, BCI5, BRANCH5 = (1, 256, 0, 0), (3, 128, 0, 0), (5, 4, 0, 0), (5, 4, 2, 0)
UNSIGNED5, SIGNED5 = (5, 64, 0, 0), (5, 64, 1, 0)
UDELTA5, DELTA5, MDELTA5 = (5, 64, 0, 1), (5, 64, 1, 1), (5, 64, 2, 1)

CONTEXTS = ("class", "field", "method", "code")
OVERFLOW = 1 << 16
CODE = 1 << 17
TIME = 1_500_000_000

# Each pool, and the bands of a constant's parts.
POOLS = {
    "Utf8": [],
    "Int": [UDELTA5],
    "Float": [UDELTA5],
    "Long": [UDELTA5, DELTA5],
    "Double": [UDELTA5, DELTA5],
    "String": [UDELTA5],
    "Class": [UDELTA5],
    "Signature": [DELTA5, UDELTA5],
    "Descr": [DELTA5, UDELTA5],
    "Field": [DELTA5, UDELTA5],
    "Method": [DELTA5, UDELTA5],
    "Imethod": [DELTA5, UDELTA5],
    "MethodHandle": [DELTA5, UDELTA5],
    "MethodType": [UDELTA5],
    "BootstrapMethod": [DELTA5, UDELTA5, DELTA5],
    "InvokeDynamic": [DELTA5, UDELTA5],
}
GROUPS = {
    "All": list(POOLS),
    "LoadableValue": [*list(POOLS)[1:7], "MethodHandle", "MethodType"],
    "AnyMember": ["Field", "Method", "Imethod"],
}

_LETTERS = {"B": BYTE1, "P": BCI5, "R": BRANCH5, "V": UDELTA5, "D": DELTA5, "M": MDELTA5}
_FLAGS = "{0}_flags_hi {0}_flags_lo {0}_attr_count {0}_attr_indexes {0}_attr_calls {0}_layouts"
# The bands after the pools, UNSIGNED5 unless marked. `*_layouts` stands for all attributes' bands.
_BANDS = f"""
    attr_definition_headers:B attr_definition_name attr_definition_layout
    ic_this_class:V ic_flags ic_outer_class:D ic_name:D
    class_this:D class_super:D class_interface_count:D class_interface:D
    class_field_count:D class_method_count:D
    field_descr:D {_FLAGS.format("field")} method_descr:M {_FLAGS.format("method")}
    {_FLAGS.format("class")}
    code_headers:B code_max_stack code_max_na_locals code_handler_count
    code_handler_start_P:P code_handler_end_PO:R code_handler_catch_PO:R code_handler_class_RCN
    {_FLAGS.format("code")}
    bc_codes:B bc_case_count bc_case_value:D bc_byte:B bc_short:D bc_local bc_label:R
    bc_intref:D bc_floatref:D bc_longref:D bc_doubleref:D bc_stringref:D bc_loadablevalueref:D
    bc_classref bc_fieldref:D bc_methodref bc_imethodref:D bc_indyref:D
    bc_thisfield bc_superfield bc_thismethod bc_supermethod bc_initref
    bc_escref bc_escrefsize bc_escsize bc_escbyte:B
    file_name file_size_hi file_size_lo file_modtime:D file_options file_bits:B
"""
BANDS = {
    word.partition(":")[0]: _LETTERS.get(word.partition(":")[2], UNSIGNED5)
    for word in _BANDS.split()
}
_OPTION_OF_BAND = {"file_modtime": 6, "file_options": 7, "file_size_hi": 8} | {
    f"{context}_flags_hi": 9 + place for place, context in enumerate(CONTEXTS)
}


def number(value, coding=UNSIGNED5):
    """One value's bytes."""
    most, radix, sign_bits, _ = coding
    value = (value + (1 << 31)) % (1 << 32) - (1 << 31)
    step = 1 << sign_bits
    if sign_bits and -(1 << 32 - sign_bits) <= value < 0:
        whole = (-value - 1) * step + step - 1
    else:
        whole = value % (1 << 32)
        whole = whole // (step - 1) * step + whole % (step - 1) if sign_bits else whole
    low, out = 256 - radix, []
    while whole >= low and len(out) < most - 1:
        whole, digit = divmod(whole - low, radix)
        out.append(low + digit)
    return bytes([*out, whole])


def band(coding, values):
    """A band in its default coding. `bytes` are taken as already coded."""
    if isinstance(values, bytes) or coding == BYTE1 or not values:
        return bytes(values)
    _, radix, sign_bits, differences = coding
    escape = -1 if sign_bits else 256 - radix
    looks_like_one = 0 <= (escape - values[0] if sign_bits else values[0] - escape) < 256
    if differences:
        values = [value - before for before, value in zip([0, *values], values, strict=False)]
    coded = {value: number(value, coding) for value in {escape, *values}}
    return b"".join(map(coded.get, [escape] * looks_like_one + values))


class Index(int):
    """A constant's place in its `pool`."""

    pool: str


class Segment:
    """Methods named after a pool return a constant's index, and add it if it is new."""

    def __init__(self, version=(171, 0), options=0, time=TIME, class_version=(49, 0)):
        self.version, self.options, self.time = version, options, time
        self.class_version = class_version
        self.annex = b""
        self.counts = {}  # header fields that are to lie
        self.pools = {pool: [] for pool in POOLS}
        self.bands = defaultdict(list)
        self._known = {}
        self.utf8("")

    def constant(self, pool, *parts, again=False):
        """A part that is a tuple gives its band any number of values."""
        if again or (pool, parts) not in self._known:
            index = Index(len(self.pools[pool]))
            index.pool = pool
            self.pools[pool].append(parts)
            self._known.setdefault((pool, parts), index)
            return index
        return self._known[pool, parts]

    def among(self, group, index):
        """A constant's index in a group, which is known only at the end."""
        earlier = GROUPS[group][: GROUPS[group].index(index.pool)]
        return lambda: index + sum(len(self.pools[pool]) for pool in earlier)

    def utf8(self, suffix, shared=0, big=False, again=False):
        return self.constant("Utf8", suffix, shared, big or not suffix, again=again)

    def string(self, text):
        return self.constant("String", self.utf8(text))

    def cls(self, name):
        return self.constant("Class", self.utf8(name))

    def signature(self, form, *classes):
        return self.constant("Signature", self.utf8(form), tuple(map(self.cls, classes)))

    def descr(self, name, *signature):
        return self.constant("Descr", self.utf8(name), self.signature(*signature))

    def member(self, pool, owner, name, *signature):
        return self.constant(pool, self.cls(owner), self.descr(name, *signature))

    def handle(self, kind, member):
        return self.constant("MethodHandle", kind, self.among("AnyMember", member))

    def bootstrap(self, handle, *arguments):
        loadable = tuple(self.among("LoadableValue", argument) for argument in arguments)
        return self.constant("BootstrapMethod", handle, len(arguments), loadable)

    def put(self, **bands):
        """Add a value, or a list of them, to each band."""
        for name, values in bands.items():
            assert name in BANDS, name
            self.bands[name] += values if isinstance(values, list) else [values]
        return self

    def layouts(self, context, *bands):
        """The next bands of attributes: lists of values in UNSIGNED5, or (coding, values)."""
        coded = [each if isinstance(each, tuple) else (UNSIGNED5, each) for each in bands]
        return self.put(**{f"{context}_layouts": coded})

    def define(self, context, index, name, layout):
        """An `index` of None has no flag bit."""
        bit = 0 if index is None else index + 1
        return self.put(
            attr_definition_headers=bit << 2 | CONTEXTS.index(context),
            attr_definition_name=self.utf8(name),
            attr_definition_layout=self.utf8(layout),
        )

    def flags(self, context, word, overflow=None):
        if overflow is not None:
            word |= OVERFLOW
            self.put(**{f"{context}_attr_count": len(overflow)})
            self.put(**{f"{context}_attr_indexes": overflow})
        if self.options >> _OPTION_OF_BAND[f"{context}_flags_hi"] & 1:
            self.put(**{f"{context}_flags_hi": word >> 32})
        return self.put(**{f"{context}_flags_lo": word & 0xFFFF_FFFF})

    def add_class(self, name="A", flags=0x21, overflow=None, superclass="java/lang/Object"):
        self.put(class_this=self.cls(name), class_super=self.cls(superclass or name))
        self.put(class_interface_count=0, class_field_count=0, class_method_count=0)
        return self.flags("class", flags, overflow)

    def add_member(self, context, descr, flags, overflow=None):
        """A field or method of the last class."""
        self.bands[f"class_{context}_count"][-1] += 1
        return self.put(**{f"{context}_descr": descr}).flags(context, flags, overflow)

    def add_code(self, *opcodes, flags=0, overflow=None, locals=0, handlers=0):
        """The next Code attribute, with a long header."""
        self.put(code_headers=0, code_max_stack=9, code_max_na_locals=locals)
        self.put(code_handler_count=handlers, bc_codes=[*opcodes, 255])
        return self.flags("code", flags, overflow)

    def add_method(self, *opcodes, **code):
        """A static method of the last class, with its code."""
        name = f"m{len(self.bands['method_descr'])}"
        self.add_member("method", self.descr(name, "()V"), 8 | CODE)
        return self.add_code(*opcodes, **code)

    def add_inner(self, name, flags=9, sent=None):
        """A row of the table. `sent` is its outer class and name, if they are not predicted."""
        self.put(ic_this_class=self.cls(name), ic_flags=flags | (1 << 16 if sent else 0))
        if sent:
            outer, simple = sent
            self.put(ic_outer_class=0 if outer is None else self.cls(outer) + 1)
            self.put(ic_name=0 if simple is None else self.utf8(simple) + 1)
        return self

    def add_file(self, name, data=b"", **bands):
        self.put(file_name=self.utf8(name), file_size_lo=len(data), file_bits=list(data))
        return self.put(**{f"file_{band}": value for band, value in bands.items()})

    def build(self, sized=True):
        bands = [band(coding, self._resolved(values)) for coding, values in self._all_bands()]
        body = b"".join([self._header_counts(), self.annex, *bands])
        options = self.options | 0b10011 | (8 if self.version >= (170, 1) else 0)
        options |= sum({1 << bit for name, bit in _OPTION_OF_BAND.items() if self.bands[name]})
        size = self.counts.get("archive_size", len(body) if sized else 0)
        start = [*reversed(self.version), options, size >> 32, size]
        return b"\xca\xfe\xd0\x0d" + b"".join(map(number, start)) + body

    def _header_counts(self):
        pools = list(POOLS)[: 16 if self.version >= (170, 1) else 12]
        counts = {
            "next": 0,
            "time": self.time,
            "file": len(self.bands["file_name"]),
            "band_headers": len(self.annex),
            "attr_definition": len(self.bands["attr_definition_headers"]),
            **{pool: len(self.pools[pool]) for pool in pools},
            "ic": len(self.bands["ic_flags"]),
            "minor": self.class_version[1],
            "major": self.class_version[0],
            "class": len(self.bands["class_this"]),
        }
        return b"".join(number(self.counts.get(name, count)) for name, count in counts.items())

    def _all_bands(self):
        yield from self._text_bands()
        for pool, codings in POOLS.items():
            for place, coding in enumerate(codings):
                parts = [constant[place] for constant in self.pools[pool]]
                lists = [part if isinstance(part, tuple) else [part] for part in parts]
                yield coding, [value for values in lists for value in values]
        for name, coding in BANDS.items():
            values = self.bands[name]
            yield from values if name.endswith("_layouts") else [(coding, values)]

    def _text_bands(self):
        texts = [(_units(suffix), shared, big) for suffix, shared, big in self.pools["Utf8"][1:]]
        yield DELTA5, [shared for _, shared, _ in texts[1:]]
        yield UNSIGNED5, [0 if big else len(units) for units, _, big in texts]
        yield CHAR3, [unit for units, _, big in texts if not big for unit in units]
        yield DELTA5, [len(units) for units, _, big in texts if big]
        yield from [(DELTA5, units) for units, _, big in texts if big]

    def _resolved(self, values):
        if isinstance(values, bytes):
            return values
        return [value() if callable(value) else value for value in values]


def _units(text):
    return list(memoryview(text.encode("utf-16", "surrogatepass")).cast("H"))[1:]
