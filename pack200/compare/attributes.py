"""Where each attribute holds pool indexes, after JVMS 4.7 and the compilers that add their own.

An attribute that holds none, such as SourceDebugExtension, ScalaSig or TASTY, needs no entry.
"""

# Runs interpreted.

from typing import Final

from pack200.compare.shapes import (
    Attributes,
    Choice,
    InnerClassRows,
    Instructions,
    Number,
    Ref,
    Row,
    Rows,
    Shape,
)
from pack200.compare.transcript import FLAGS, LETTER

Table = dict[bytes, list[Shape]]

ACCESS: Final = Number("flags", style=FLAGS)
_RANGE: Final[list[Shape]] = [Number("start"), Number("length")]

_VALUE: Final = Choice("value", LETTER)
_ANNOTATION: Final[list[Shape]] = [Ref(), Rows("element", [Ref(), _VALUE])]
_VALUE.case(b"BCDFIJSZsc", [Ref()]).case(b"e", [Ref(), Ref()])
_VALUE.case(b"@", _ANNOTATION).case(b"[", [Rows("item", [_VALUE])])

_TARGET: Final = (
    Choice("target")
    .case([0x00, 0x01, 0x16], [Number("parameter", 1)])
    .case([0x10, 0x17, 0x42], [Number("index")])
    .case([0x11, 0x12], [Number("parameter", 1), Number("bound", 1)])
    .case([0x13, 0x14, 0x15], [])
    .case([0x40, 0x41], [Rows("local", [*_RANGE, Number("slot")])])
    .case(range(0x43, 0x47), [Number("offset")])
    .case(range(0x47, 0x4C), [Number("offset"), Number("argument", 1)])
)
_TYPE_PATH: Final = Rows("path", [Number("kind", 1), Number("argument", 1)], count_size=1)
_ANNOTATIONS: Final[list[Shape]] = [Rows("annotation", _ANNOTATION)]
_TYPE_ANNOTATIONS: Final[list[Shape]] = [Rows("annotation", [_TARGET, _TYPE_PATH, *_ANNOTATION])]
_PARAMETER_ANNOTATIONS: Final[list[Shape]] = [Rows("parameter", _ANNOTATIONS, count_size=1)]

_TYPE: Final = Choice("type").case(range(7), []).case([7], [Ref()]).case([8], [Number("new at")])
_DELTA: Final = Number("delta")
_WHOLE_FRAME: Final[list[Shape]] = [Rows("local", [_TYPE]), Rows("stack", [_TYPE])]
_FRAME: Final = (
    Choice("type")
    .case(range(64), [])
    .case(range(64, 128), [Row("stack", [_TYPE])])
    .case([247], [_DELTA, Row("stack", [_TYPE])])
    .case(range(248, 252), [_DELTA])
    .case([252], [_DELTA, Row("local", [_TYPE])])
    .case([253], [_DELTA, *[Row("local", [_TYPE])] * 2])
    .case([254], [_DELTA, *[Row("local", [_TYPE])] * 3])
    .case([255], [_DELTA, *_WHOLE_FRAME])
)

_VARIABLES: Final[list[Shape]] = [Rows("local", [*_RANGE, Ref(), Ref(), Number("slot")])]
_CLASSES: Final[list[Shape]] = [Rows("class", [Ref()])]
_ONE_CONSTANT: Final[list[Shape]] = [Row("", [Ref()])]

_MODULE: Final[list[Shape]] = [
    Row("module", [Ref(), ACCESS, Ref("version")]),
    Rows("requires", [Ref(), ACCESS, Ref("version")]),
    Rows("exports", [Ref(), ACCESS, Rows("to", [Ref()])]),
    Rows("opens", [Ref(), ACCESS, Rows("to", [Ref()])]),
    Rows("uses", [Ref()]),
    Rows("provides", [Ref(), Rows("with", [Ref()])]),
]

# Bit 1 of the flags announces a self type, and bit 2 a single abstract method.
_SCALA_FLAGS: Final = (
    Choice("flags")
    .case([0, 1], [])
    .case([2, 3], [Ref("self")])
    .case([4, 5], [Ref("abstract method"), Ref()])
    .case([6, 7], [Ref("self"), Ref("abstract method"), Ref()])
)

_TYPE_ANNOTATED: Final[Table] = {
    b"RuntimeVisibleTypeAnnotations": _TYPE_ANNOTATIONS,
    b"RuntimeInvisibleTypeAnnotations": _TYPE_ANNOTATIONS,
}
_DECLARATION: Final[Table] = {
    b"Signature": _ONE_CONSTANT,
    b"RuntimeVisibleAnnotations": _ANNOTATIONS,
    b"RuntimeInvisibleAnnotations": _ANNOTATIONS,
    **_TYPE_ANNOTATED,
}

_CODE_ATTRIBUTES: Final = Attributes(
    {
        b"StackMapTable": [Rows("frame", [_FRAME])],
        b"StackMap": [Rows("frame", [Number("offset"), *_WHOLE_FRAME])],  # Java ME
        b"LineNumberTable": [Rows("", [Number("offset"), Number("line")])],
        b"LocalVariableTable": _VARIABLES,
        b"LocalVariableTypeTable": _VARIABLES,
        b"CharacterRangeTable": [
            Rows("", [Number("start"), Number("end"), Number("from", 4), Number("to", 4), ACCESS])
        ],
        b"CoverageTable": [
            Rows("", [Number("offset"), Number("kind"), Number("line", 4), Number("position", 4)])
        ],
        **_TYPE_ANNOTATED,
    }
)

FIELD_ATTRIBUTES: Final = Attributes({b"ConstantValue": _ONE_CONSTANT, **_DECLARATION})

METHOD_ATTRIBUTES: Final = Attributes(
    {
        b"Code": [
            Row("", [Number("max stack"), Number("max locals")]),
            Instructions(),
            Rows("handler", [Number("start"), Number("end"), Number("target"), Ref("catches")]),
            _CODE_ATTRIBUTES,
        ],
        b"Exceptions": _CLASSES,
        b"MethodParameters": [Rows("parameter", [Ref(), ACCESS], count_size=1)],
        b"AnnotationDefault": [Row("", [_VALUE])],
        b"RuntimeVisibleParameterAnnotations": _PARAMETER_ANNOTATIONS,
        b"RuntimeInvisibleParameterAnnotations": _PARAMETER_ANNOTATIONS,
        **_DECLARATION,
    }
)

CLASS_ATTRIBUTES: Final = Attributes(
    {
        b"SourceFile": _ONE_CONSTANT,
        b"InnerClasses": [InnerClassRows()],
        b"EnclosingMethod": [Row("", [Ref("class"), Ref("method")])],
        b"NestHost": _ONE_CONSTANT,
        b"NestMembers": _CLASSES,
        b"PermittedSubclasses": _CLASSES,
        b"Record": [Rows("component", [Ref(), Ref(), Attributes(_DECLARATION)])],
        b"LoadableDescriptors": [Rows("descriptor", [Ref()])],
        b"Module": _MODULE,
        b"ModulePackages": [Rows("package", [Ref()])],
        b"ModuleMainClass": _ONE_CONSTANT,
        b"ModuleTarget": _ONE_CONSTANT,
        b"ModuleHashes": [Row("", [Ref()]), Rows("module", [Ref(), Rows("", [Number("", 1)])])],
        b"SourceID": _ONE_CONSTANT,
        b"CompilationID": _ONE_CONSTANT,
        b"MissingTypes": _CLASSES,  # Eclipse's compiler
        b"ScalaInlineInfo": [
            Row("", [Number("version", 1), _SCALA_FLAGS]),
            Rows("method", [Ref(), Ref(), Number("flags", 1, FLAGS)]),
        ],
        **_DECLARATION,
    }
)
