"""Attributes that the format does not predefine, but whose layouts are certain."""

from typing import Final

from pack200.format.predefined import ANNOTATION, CLASS, CODE, METHOD, VERIFICATION_TYPE
from pack200.packer.refusal import UNKNOWN_ATTRIBUTE, Refusal

_OPAQUE: Final = "NV[B]"  # only for attributes known to hold no pool references

RECORD_LAYOUT: Final = (
    "[NH[RUHRSHNH[RUHITV(0)[RSH](1)[NH[(1)]](2)[NH[TB(19)[]()[]NB[BB](1)]]()[]]]]" + ANNOTATION
)
INLINE_INFO_LAYOUT: Final = "BTB(0,1)[](2,3)[RUH](4,5)[RUHRSH](6,7)[RUHRUHRSH]()[]NH[RUHRSHB]"

# A record component's attributes each send their name, their length, and one of these tags.
COMPONENT_TAGS: Final = {
    b"Signature": 0,
    b"RuntimeVisibleAnnotations": 1,
    b"RuntimeInvisibleAnnotations": 1,
    b"RuntimeVisibleTypeAnnotations": 2,
    b"RuntimeInvisibleTypeAnnotations": 2,
}
EMPTY_COMPONENT_TAG: Final = 3

LAYOUTS: Final[dict[tuple[int, bytes], str]] = {
    # The JVM specification
    (CLASS, b"NestHost"): "RCH",
    (CLASS, b"NestMembers"): "NH[RCH]",
    (CLASS, b"PermittedSubclasses"): "NH[RCH]",
    (CLASS, b"Record"): RECORD_LAYOUT,
    (CLASS, b"SourceDebugExtension"): _OPAQUE,
    # Java ME's preverifier, the forerunner of StackMapTable
    (CODE, b"StackMap"): "[NH[PHNH[(1)]NH[(1)]]]" + VERIFICATION_TYPE,
    # javac -Xjcov
    (CLASS, b"SourceID"): "RUH",
    (CLASS, b"CompilationID"): "RUH",
    (CODE, b"CharacterRangeTable"): "NH[PHPOHIIH]",
    (CODE, b"CoverageTable"): "NH[PHHII]",
    # AspectJ: a line number and, in later versions, a source offset
    (METHOD, b"org.aspectj.weaver.MethodDeclarationLineNumber"): "INV[I]",
    # Scala
    (CLASS, b"ScalaSig"): _OPAQUE,
    (CLASS, b"TASTY"): _OPAQUE,
    (CLASS, b"ScalaInlineInfo"): INLINE_INFO_LAYOUT,
}

# The `()` case of a union in these is for a tag that we do not know, which may hide references.
EXHAUSTIVE: Final = frozenset(LAYOUTS.values())


def check_inline_info(body: bytes) -> None:
    """Only version 1 is known."""
    if not body.startswith(b"\1"):
        raise Refusal(UNKNOWN_ATTRIBUTE, "a ScalaInlineInfo of an unknown version")
