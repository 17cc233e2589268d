"""Small classes for the verifier's tests, written in a compact notation."""

from kit.assembler import ClassBuilder, assemble, table, u2
from pack200.jar.model import Entry
from pack200.limits import DEFAULT_LIMITS
from pack200.verifier.entries import verify_inputs
from pack200.verifier.results import Input

OBJECT = "java/lang/Object"
ITEMS = {"top": 0, "I": 1, "F": 2, "D": 3, "J": 4, "null": 5, "this": 6}


def operand(builder, word):
    """`C:class`, `S:string`, `F:`, `M:` or `I:owner.name:descriptor`, a byte, or a mnemonic."""
    kind, _, text = word.partition(":")
    if word.lstrip("-").isdigit():
        return int(word)
    if not text:
        return word
    if kind in "CS":
        return u2(builder.cls(text) if kind == "C" else builder.string(text))
    member, descriptor = text.split(":")
    parts = *member.rsplit(".", 1), descriptor
    return u2(builder.fieldref(*parts) if kind == "F" else builder.methodref(*parts, kind == "I"))


def items(builder, words):
    """A primitive as in ITEMS, the offset of a `new`, or a class."""
    return table(
        bytes([ITEMS[word]])
        if word in ITEMS
        else b"\x08" + u2(int(word))
        if word.isdigit()
        else b"\x07" + u2(builder.cls(word))
        for word in words.split()
    )


def stack_map(builder, frames):
    """From the attribute's bytes, or from {offset: "locals | stack"}."""
    if isinstance(frames, bytes):
        return builder.attribute("StackMapTable", frames)
    rows, previous = [], -1
    for offset, frame in frames.items():
        locals, _, stack = frame.partition("|")
        rows.append(
            b"\xff" + u2(offset - previous - 1) + items(builder, locals) + items(builder, stack)
        )
        previous = offset
    return builder.attribute("StackMapTable", table(rows))


def add_method(
    builder, code, descriptor="()V", name="m", flags=0x9, frames=None, handlers=(), **sizes
):
    """A handler is (start, end, target, class name or None)."""
    bytecode = assemble(*(operand(builder, word) for word in code.split()))
    rows = [(*row[:3], builder.cls(row[3]) if row[3] else 0) for row in handlers]
    attributes = [] if frames is None else [stack_map(builder, frames)]
    body = builder.code(bytecode, handlers=rows, attributes=attributes, **sizes)
    builder.method(name, descriptor, body, flags=flags)


def build(
    code="return",
    *arguments,
    major=52,
    this="T",
    extends=OBJECT,
    implements=(),
    access=0x21,
    edit=None,
    **method,
):
    """A class with the field `own` and one method. `edit` may change the builder first."""
    builder = ClassBuilder(this, extends, major, access)
    builder.interfaces = [builder.cls(name) for name in implements]
    if not access & 0x200:
        builder.field("own", f"L{OBJECT};", flags=0)
    if edit:
        edit(builder)
    if code:
        add_method(builder, code, *arguments, **method)
    return builder.build()


def _base(builder):
    builder.field("guarded", "I", flags=0x4)
    for name, flags in {
        "guarded": 0x4,
        "<init>": 0x4,
        "fixed": 0x11,
        "local": 0x10,
        "shared": 0x19,
        "secret": 0x12,
    }.items():
        start = f"aload_0 invokespecial M:{OBJECT}.<init>:()V" if name == "<init>" else ""
        add_method(builder, f"{start} return", name=name, flags=flags)


def _sealed(builder):
    builder.attributes.append(builder.attribute("PermittedSubclasses", u2(1, builder.cls("p/T"))))


# The classes that the others refer to.
COMPANIONS = {
    "p/Base": build("", this="p/Base", edit=_base),
    "p/Middle": build("", this="p/Middle", extends="p/Base"),
    "p/Other": build("", this="p/Other", extends="p/Base"),
    "p/Hidden": build("", this="p/Hidden", access=0x20),
    "p/Sealed": build("", this="p/Sealed", major=61, edit=_sealed),
    "p/Far": build("", this="p/Far", access=0x601),
    "p/Near": build("", this="p/Near", access=0x601, implements=["p/Far"]),
}


def entries(*classes):
    return [Entry(f"{at}.class", data) for at, data in enumerate(classes)]


def verify_entries(entries, classpath=(), limits=DEFAULT_LIMITS):
    result = verify_inputs([Input("", list(entries))], [Input("", list(classpath))], limits)
    if result.unreadable:
        raise result.unreadable[0].error
    return result


def verify(*classes, **options):
    return verify_entries(entries(*classes), entries(*COMPANIONS.values()), **options)
