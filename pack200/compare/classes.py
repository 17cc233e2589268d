"""Reads a whole class into a transcript."""

from librt.vecs import append, vec
from mypy_extensions import i64

from pack200.classfile.reader import Attribute, ClassFile, Member
from pack200.compare.attributes import CLASS_ATTRIBUTES, FIELD_ATTRIBUTES, METHOD_ATTRIBUTES
from pack200.compare.shapes import Attributes
from pack200.compare.transcript import FLAGS, NUMBER, Transcript
from pack200.limits import Limits


def same_meaning(old: bytes, new: bytes, limits: Limits) -> bool:
    """Whether two class files differ only in what Pack200 may change. Both must be well formed."""
    known: dict[bytes, int] = {}
    before = transcribe(Transcript(ClassFile(old), known, limits))
    return before == transcribe(Transcript(ClassFile(new), known, limits))


def transcribe(out: Transcript) -> bytes:
    """Read the transcript's class, and give its meaning."""
    file = out.file
    out.begin("version")
    out.number("", file.major, NUMBER)
    out.number("minor", file.minor, NUMBER)
    out.end()
    _flags(file.flags, out)
    _reference("class", file.this_index, out)
    _reference("extends", file.super_index, out)
    out.count(len(file.interface_indexes))
    for index in file.interface_indexes:
        _reference("implements", i64(index), out)
    _members("field", file.fields, FIELD_ATTRIBUTES, out)
    _members("method", file.methods, METHOD_ATTRIBUTES, out)
    CLASS_ATTRIBUTES.transcribe(_without_bootstrap_methods(file), out)
    return out.out.getvalue()


def _members(title: str, members: list[Member], attributes: Attributes, out: Transcript) -> None:
    out.count(len(members))
    for member in members:
        out.begin(title)
        out.constant("", member.name_index)
        out.constant("", member.descriptor_index)
        _flags(member.flags, out)
        attributes.transcribe(member.attributes, out)
        out.end()


def _flags(flags: i64, out: Transcript) -> None:
    out.begin("flags")
    out.number("", flags, FLAGS)
    out.end()


def _reference(title: str, index: i64, out: Transcript) -> None:
    out.begin(title)
    out.constant("", index)
    out.end()


def _without_bootstrap_methods(file: ClassFile) -> vec[Attribute]:
    """That table's rows count as parts of the constants that use them."""
    rest = vec[Attribute]()
    found = False
    for attribute in file.attributes:
        if not found and file.pool.utf8(attribute.name_index) == b"BootstrapMethods":
            found = True
        else:
            rest = append(rest, attribute)
    return rest
