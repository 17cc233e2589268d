"""The format checks of attributes (JVMS 4.7). As in a JVM, annotations are not looked into."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pack200.classfile import constants as cp
from pack200.classfile.cursor import Cursor
from pack200.classfile.reader import Attribute, ClassFile, Code, read_attributes
from pack200.errors import ClassFormatError
from pack200.verifier import names
from pack200.verifier.constants import Texts, is_loadable
from pack200.verifier.flags import check_class_flags
from pack200.verifier.names import Grammar, shown

# Where an attribute stands. Anywhere but in its own places, it means nothing.
CLASS: Final = 1
FIELD: Final = 2
STATIC_FIELD: Final = 4
METHOD: Final = 8
CODE: Final = 16
COMPONENT: Final = 32
MODULE: Final = 64
_MEMBER: Final = FIELD | STATIC_FIELD | METHOD
_DECLARATION: Final = CLASS | _MEMBER | COMPONENT

# A shape spells out a body in two-byte fields. A letter is a constant with the tag below, which
# may be 0 if the letter is a capital; `l` is a loadable constant, `.` any number, and `[...]` a
# count of rows. The shape `*` is any bytes.
_TAGS: Final = {
    ord("u"): cp.UTF8,
    ord("c"): cp.CLASS,
    ord("n"): cp.NAME_AND_TYPE,
    ord("h"): cp.METHOD_HANDLE,
    ord("m"): cp.MODULE,
    ord("p"): cp.PACKAGE,
}
_LOWER_CASE: Final = 0x20
_REPEATABLE: Final = False


@final
class _Rule:
    def __init__(self, places: i64, since: i64, shape: bytes, single: bool = True) -> None:
        self.places: Final = places
        self.since: Final = since
        self.shape: Final = shape
        self.single: Final = single


_RULES: Final = {
    b"ConstantValue": _Rule(STATIC_FIELD, 45, b"."),
    b"Code": _Rule(METHOD, 45, b"*"),
    b"Exceptions": _Rule(METHOD, 45, b"[c]", _REPEATABLE),
    b"SourceFile": _Rule(CLASS | MODULE, 45, b"u"),
    b"SourceDebugExtension": _Rule(CLASS | MODULE, 45, b"*"),
    b"InnerClasses": _Rule(CLASS | MODULE, 45, b"*"),
    b"Synthetic": _Rule(CLASS | _MEMBER, 45, b"", _REPEATABLE),
    b"Deprecated": _Rule(CLASS | _MEMBER, 45, b"", _REPEATABLE),
    b"LineNumberTable": _Rule(CODE, 45, b"*", _REPEATABLE),
    b"LocalVariableTable": _Rule(CODE, 45, b"*", _REPEATABLE),
    b"MethodParameters": _Rule(METHOD, 45, b"*"),
    b"LocalVariableTypeTable": _Rule(CODE, 49, b"*", _REPEATABLE),
    b"EnclosingMethod": _Rule(CLASS, 49, b"cN"),
    b"Signature": _Rule(_DECLARATION, 49, b"u"),
    b"RuntimeVisibleAnnotations": _Rule(_DECLARATION | MODULE, 49, b"*"),
    b"RuntimeInvisibleAnnotations": _Rule(_DECLARATION | MODULE, 49, b"*"),
    b"RuntimeVisibleTypeAnnotations": _Rule(_DECLARATION, 49, b"*"),
    b"RuntimeInvisibleTypeAnnotations": _Rule(_DECLARATION, 49, b"*"),
    b"RuntimeVisibleParameterAnnotations": _Rule(METHOD, 49, b"*"),
    b"RuntimeInvisibleParameterAnnotations": _Rule(METHOD, 49, b"*"),
    b"AnnotationDefault": _Rule(METHOD, 49, b"*"),
    b"StackMapTable": _Rule(CODE, 50, b"*"),
    b"BootstrapMethods": _Rule(CLASS, 51, b"[h[l]]"),
    b"Module": _Rule(MODULE, 53, b"m.U[m.U][p.[m]][p.[m]][c][c[c]]"),
    b"ModulePackages": _Rule(MODULE, 53, b"[p]"),
    b"ModuleMainClass": _Rule(MODULE, 53, b"c"),
    b"NestHost": _Rule(CLASS, 55, b"c"),
    b"NestMembers": _Rule(CLASS, 55, b"[c]"),
    b"Record": _Rule(CLASS, 60, b"*"),
    b"PermittedSubclasses": _Rule(CLASS, 61, b"[c]"),
}


@final
class Attributes:
    """Checks the attributes of one class."""

    def __init__(self, file: ClassFile, texts: Texts, grammar: Grammar) -> None:
        self._file: Final = file
        self._texts: Final = texts
        self._grammar: Final = grammar

    def check(self, attributes: vec[Attribute], place: i64) -> dict[bytes, Attribute]:
        """Return, by name, those attributes that mean something here and cannot be repeated."""
        found: dict[bytes, Attribute] = {}
        for attribute in attributes:
            name = self._texts.utf8(attribute.name_index)
            rule = _RULES.get(name)
            if rule is None or not rule.places & place or self._file.major < rule.since:
                continue
            if rule.single:
                if name in found:
                    raise ClassFormatError(f"there is more than one {shown(name)} attribute")
                found[name] = attribute
            try:
                self._check_body(name, rule.shape, self._file.body(attribute))
            except ClassFormatError as error:
                raise ClassFormatError(f"{shown(name)}: {error}") from None
        return found

    def check_debug_tables(self, code: Code) -> list[int]:
        """Check line numbers and variables. Return each offset where a variable starts or ends."""
        edges: list[int] = []
        variables: list[int] = []
        generic_variables: list[int] = []
        for attribute in code.attributes:
            name = self._texts.utf8(attribute.name_index)
            body = self._file.body(attribute)
            if name == b"LineNumberTable":
                _check_lines(body, len(code.bytecode))
            elif name == b"LocalVariableTable":
                self._check_variables(body, code, variables, edges)
            elif name == b"LocalVariableTypeTable" and self._file.major >= 49:
                self._check_variables(body, code, generic_variables, None)
        if variables and self._file.major >= 49:
            distinct, generic = set(variables), set(generic_variables)
            if len(distinct) < len(variables) or len(generic) < len(generic_variables):
                raise ClassFormatError("a local variable is listed twice")
            if not generic <= distinct:
                raise ClassFormatError("a variable of the LocalVariableTypeTable is in no other")
        return edges

    def _check_body(self, name: bytes, shape: bytes, body: Cursor) -> None:
        if shape != b"*":
            self._check_shape(body, shape, 0)
        elif name == b"InnerClasses":
            self._check_inner_classes(body)
        elif name == b"MethodParameters":
            body.skip(4 * body.u1())
        elif name == b"Record":
            for _ in range(body.u2()):
                self._grammar.check(self._texts.utf8(body.u2()), names.FIELD_NAME)
                self._grammar.check(self._texts.utf8(body.u2()), names.FIELD_DESCRIPTOR)
                self.check(read_attributes(body), COMPONENT)
        else:
            return
        body.finish("the attribute")

    def _check_shape(self, body: Cursor, shape: bytes, at: i64) -> None:
        """Check the fields from `shape[at]` to the end of the row."""
        pool = self._file.pool
        while at < len(shape) and shape[at] != ord("]"):
            letter = shape[at]
            value = body.u2()
            if letter == ord("["):
                for _ in range(value):
                    self._check_shape(body, shape, at + 1)
                at = _closing_bracket(shape, at)
            elif letter == ord("l"):
                if not is_loadable(pool.tag(value)):
                    raise pool.mismatch(value, "a loadable constant")
            elif letter != ord(".") and (value or letter & _LOWER_CASE):
                pool.offset(value, _TAGS[letter | _LOWER_CASE])
            at += 1

    def _check_inner_classes(self, body: Cursor) -> None:
        major = self._file.major
        rows: set[bytes] = set()
        for _ in range(body.u2()):
            start = body.pos
            self._check_shape(body, b"cCU.", 0)
            row = Cursor(body.data, start, body.pos)
            inner, outer = row.u2(), row.u2()
            row.skip(2)
            check_class_flags(row.u2(), major)
            if inner == outer or (outer and self._texts.class_name(outer).startswith(b"[")):
                name = shown(self._texts.class_name(inner))
                raise ClassFormatError(f"{name} cannot be a member of itself or of an array")
            spelling = body.data[start : body.pos]
            if spelling in rows and major >= 49:
                raise ClassFormatError(f"{shown(self._texts.class_name(inner))} is listed twice")
            rows.add(spelling)
        if major < 49:
            body.pos = body.end

    def _check_variables(
        self, body: Cursor, code: Code, variables: list[int], edges: list[int] | None
    ) -> None:
        """A table of generic variables has signatures for descriptors, and no `edges`."""
        for _ in range(body.u2()):
            start, length, name_index = body.u2(), body.u2(), body.u2()
            name, descriptor = self._texts.utf8(name_index), self._texts.utf8(body.u2())
            slot = last_slot = body.u2()
            self._grammar.check(name, names.FIELD_NAME)
            if edges is not None:
                self._grammar.check(descriptor, names.FIELD_DESCRIPTOR)
                if descriptor[0] == ord("J") or descriptor[0] == ord("D"):
                    last_slot += 1
                edges.append(start)
                edges.append(start + length)
            if start >= len(code.bytecode) or start + length > len(code.bytecode):
                raise ClassFormatError(f"the variable {shown(name)} is in scope outside the code")
            if last_slot >= code.max_locals:
                raise ClassFormatError(f"the variable {shown(name)} lies beyond max_locals")
            # One number for the four fields; an `int`, as they fill all 64 bits.
            variables.append(int(start << 32 | length << 16 | name_index) << 16 | int(slot))
        body.finish("a table of local variables")


def _check_lines(body: Cursor, code_size: i64) -> None:
    for _ in range(body.u2()):
        start, line = body.u2(), body.u2()
        if start >= code_size:
            raise ClassFormatError(f"line {line} starts at offset {start}, outside the code")
    body.finish("a LineNumberTable attribute")


def _closing_bracket(shape: bytes, at: i64) -> i64:
    at += 1
    while shape[at] != ord("]"):
        at = 1 + (_closing_bracket(shape, at) if shape[at] == ord("[") else at)
    return at
