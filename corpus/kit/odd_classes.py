"""Valid classes that javac does not write, assembled for the fixture `odd.jar`."""

from kit.assembler import ClassBuilder, assemble, table, u2, u4

PRINT_STREAM = "java/io/PrintStream"
FLOAT_NANS = (0x7FC00000, 0x7FC00001, 0xFFC12345)
DOUBLE_NANS = (0x7FF8000000000000, 0x7FF8000000000001, 0xFFF8000012345678)


def odd_classes():
    """Each class by its entry's name. `odd/Main` prints the `value()` of all the others."""
    makers = (nans, strings, widths, many_constants, handles, inner_rows, scala, unknown_attribute)
    builders = {}
    for make in makers:
        name = "odd/" + make.__name__.title().replace("_", "")
        builders[name] = ClassBuilder(name)
        make(builders[name])
    builders["odd/Main"] = _main(list(builders))
    return {f"{name}.class": builder.build() for name, builder in builders.items()}


def nans(c):
    floats = [c.constant(4, u4(bits)) for bits in FLOAT_NANS]
    doubles = [c.constant(6, bits.to_bytes(8)) for bits in DOUBLE_NANS]
    for descriptor, indexes in (("F", floats), ("D", doubles)):
        for index in indexes:
            c.field(f"nan{index}", descriptor, c.attribute("ConstantValue", u2(index)), flags=0x19)
    float_bits = c.methodref("java/lang/Float", "floatToRawIntBits", "(F)I")
    double_bits = c.methodref("java/lang/Double", "doubleToRawLongBits", "(D)J")
    single = ["ldc", floats[1], "invokestatic", u2(float_bits)]
    _value(
        c, *single, "ldc2_w", u2(doubles[2]), "invokestatic", u2(double_bits), "l2i ixor ireturn"
    )


def strings(c):
    """Long non-ASCII text becomes a big string; the longest fills a Utf8 constant."""
    han = "".join(chr(0x4E00 + step * step % 997) for step in range(700))
    texts = [han, han[:300] + "tail", "\u0416" * 400, "x" * 65535, "", b"\xc0\x80\xed\xb0\x80"]
    hash_code = u2(c.methodref("java/lang/String", "hashCode", "()I"))
    sums = [assemble("ldc", c.string(text), "invokevirtual", hash_code, "iadd") for text in texts]
    _value(c, "iconst_0", *sums, "ireturn")


def widths(c):
    """Wide forms where narrow ones would do, and a switch at each alignment."""
    code = ["ldc_w", u2(c.integer(123456)), "wide istore", u2(299), "wide iinc", u2(299, -300)]
    for kind in "lfd":
        code += [f"{kind}const_1 wide {kind}store", u2(256), f"wide {kind}load", u2(256)]
        code += ["pop" if kind == "f" else "pop2"]
    for n in range(4):
        code += [
            "nop " * n,
            f"iconst_0 tableswitch align @@t{n}",
            u4(-1, 0),
            f"@@t{n} @@t{n} t{n}:",
        ]
        code += ["nop " * n, f"iconst_0 lookupswitch align @@l{n}", u4(1, 5), f"@@l{n} l{n}:"]
    code += ["jsr_w @@routine goto_w @@end routine: wide astore", u2(1), "wide ret", u2(1)]
    _value(c, *code, "end: iconst_1 wide iload", u2(299), "swap isub ireturn", locals=300)


def many_constants(c):
    """More loaded constants than a one-byte `ldc` can reach."""
    indexes = [c.integer(100_000 + 7 * n) for n in range(300)]
    loads = [assemble("ldc", i) if i < 256 else assemble("ldc_w", u2(i)) for i in indexes]
    _value(c, "iconst_0", *(load + assemble("iadd") for load in loads), "ireturn")


def handles(c):
    c.major = 51
    c.field("shared", "I")
    members = {
        2: c.fieldref("odd/Handles", "shared", "I"),
        5: c.methodref("java/lang/String", "length", "()I"),
        6: c.methodref("odd/Handles", "value", "()I"),
        8: c.methodref("java/lang/Object", "<init>", "()V"),
        9: c.methodref("java/lang/Runnable", "run", "()V", interface=True),
    }
    indexes = [c.constant(15, bytes([kind]) + u2(member)) for kind, member in members.items()]
    indexes += [c.constant(16, u2(c.utf8("(J)[Lodd/Handles;"))), c.cls("[[I"), c.float(1.5)]
    loads = [assemble("ldc", index, "ldc_w", u2(index), "pop2") for index in indexes]
    _value(c, *loads, "bipush", 51, "ireturn")


def inner_rows(c):
    """Rows that are unused, or unlike what their names predict."""
    rows = [
        ("odd/Unrelated", "odd/InnerRows", "Renamed", 0x0009),
        ("odd/InnerRows$1", None, "NamedAnyway", 0),
        ("odd/InnerRows$Nameless", None, None, 0x1008),
        ("odd/InnerRows$2$Deep", "odd/InnerRows$2", "Deep", 0x0010),
        ("odd/InnerRows$$anon$1", None, None, 0x0011),
        ("java/util/Map$Entry", "java/util/Map", "Entry", 0x0601),
    ]
    body = table(
        u2(c.cls(inner), c.cls(outer) if outer else 0, c.utf8(name) if name else 0, flags)
        for inner, outer, name, flags in rows
    )
    c.attributes += [c.attribute("InnerClasses", body), _source_file(c, "Elsewhere.groovy")]
    _value(c, "bipush", len(rows), "ireturn")


def scala(c):
    """The attributes of Scala 2, as its compiler lays them out."""
    method = u2(c.utf8("value"), c.utf8("()I")) + b"\1"
    c.attributes += [
        _source_file(c, "Scala.scala"),
        c.attribute("ScalaInlineInfo", b"\1\0" + table([method])),
        c.attribute("ScalaSig", b"\5\0\0"),
        c.attribute("Scala"),
    ]
    _value(c, "iconst_2 ireturn")


def unknown_attribute(c):
    """No packer can know that this attribute holds a pool index."""
    c.attributes.append(c.attribute("Mystery", u2(c.utf8("hidden"))))
    _value(c, "iconst_m1 ireturn")


def _main(names):
    c = ClassBuilder("odd/Main")
    out = u2(c.fieldref("java/lang/System", "out", f"L{PRINT_STREAM};"))
    show = assemble("invokevirtual", u2(c.methodref(PRINT_STREAM, "println", "(I)V")))
    calls = [
        assemble("getstatic", out, "invokestatic", u2(c.methodref(name, "value", "()I")), show)
        for name in names
    ]
    c.method("main", "([Ljava/lang/String;)V", c.code(assemble(*calls, "return")))
    return c


def _value(c, *code, locals=0):
    c.method("value", "()I", c.code(assemble(*code), locals=locals))


def _source_file(c, name):
    return c.attribute("SourceFile", u2(c.utf8(name)))
