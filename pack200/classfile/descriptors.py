"""Field and method descriptors (JVMS 4.3)."""

from typing import Final

from mypy_extensions import i64

from pack200.classfile.mutf8 import display
from pack200.errors import ClassFormatError, printable

MAX_DIMENSIONS: Final = 255
MAX_PARAMETER_SLOTS: Final = 255

_PRIMITIVES: Final = b"BCDFIJSZ"


def type_end(descriptor: bytes, start: i64) -> i64:
    """Where the field type that begins at `start` ends."""
    size: i64 = len(descriptor)
    at = start
    while at < size and descriptor[at] == ord("["):
        at += 1
    if at < size and descriptor[at] == ord("L"):
        while at < size and descriptor[at] != ord(";"):
            at += 1
    elif at < size and descriptor[at] not in _PRIMITIVES:
        at = size
    if at >= size:
        raise _malformed(descriptor)
    return at + 1


def split_method(descriptor: bytes) -> tuple[list[bytes], bytes]:
    """A method's parameter types, and its return type or `V`."""
    parameters = []
    at = _first_parameter(descriptor)
    while _has_parameter(descriptor, at):
        end = type_end(descriptor, at)
        parameters.append(descriptor[at:end])
        at = end
    result = descriptor[at + 1 :]
    if result != b"V" and type_end(descriptor, at + 1) != len(descriptor):
        raise _malformed(descriptor)
    return parameters, result


def argument_slots(descriptor: bytes) -> i64:
    """The local variables that a method's parameters fill, not counting `this`."""
    slots: i64 = 0
    at = _first_parameter(descriptor)
    while _has_parameter(descriptor, at):
        end = type_end(descriptor, at)
        slots += 2 if descriptor[at] == ord("J") or descriptor[at] == ord("D") else 1
        at = end
    return slots


def _first_parameter(descriptor: bytes) -> i64:
    if not descriptor.startswith(b"("):
        raise _malformed(descriptor)
    return 1


def _has_parameter(descriptor: bytes, at: i64) -> bool:
    return at >= len(descriptor) or descriptor[at] != ord(")")


def _malformed(descriptor: bytes) -> ClassFormatError:
    return ClassFormatError(f"malformed descriptor '{printable(display(descriptor))}'")
