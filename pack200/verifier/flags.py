"""Which access flags go together (JVMS 4.1, 4.5 and 4.6). Older versions are held to less."""

from typing import Final

from mypy_extensions import i64

from pack200.classfile import reader as acc
from pack200.errors import ClassFormatError
from pack200.verifier.names import CLINIT, INIT

_VISIBILITY: Final = acc.ACC_PUBLIC | acc.ACC_PRIVATE | acc.ACC_PROTECTED
_CONSTANT: Final = acc.ACC_PUBLIC | acc.ACC_STATIC | acc.ACC_FINAL
_NEVER_ABSTRACT: Final = acc.ACC_PRIVATE | acc.ACC_STATIC | acc.ACC_FINAL | acc.ACC_NATIVE


def check_class_flags(flags: i64, major: i64) -> None:
    if major >= 53:
        _check("a class", flags, 0, acc.ACC_MODULE)
    if flags & acc.ACC_INTERFACE:
        required = _since(50, major, acc.ACC_ABSTRACT)
        forbidden = acc.ACC_FINAL | _since(49, major, acc.ACC_SUPER | acc.ACC_ENUM)
        _check("an interface", flags, required, forbidden)
    else:
        _check("a class", flags, 0, _since(49, major, acc.ACC_ANNOTATION))
        if flags & acc.ACC_ABSTRACT:
            _check("an abstract class", flags, 0, acc.ACC_FINAL)


def check_field_flags(flags: i64, major: i64, in_interface: bool) -> None:
    _check_visibility(flags)
    if in_interface:
        forbidden = acc.ACC_TRANSIENT | _since(49, major, acc.ACC_ENUM)
        _check("a field of an interface", flags, _CONSTANT, forbidden)
    if flags & acc.ACC_FINAL:
        _check("a final field", flags, 0, acc.ACC_VOLATILE)


def checked_method_flags(flags: i64, name: bytes, major: i64, in_interface: bool) -> i64:
    """The flags that count: a static initializer's are ignored."""
    if name == CLINIT:
        _check("<clinit>", flags, _since(51, major, acc.ACC_STATIC), 0)
        return acc.ACC_STATIC
    if major >= 49 or not in_interface:
        _check_visibility(flags)
    if in_interface:
        _check_interface_method(flags, name, major)
    elif name == INIT:
        forbidden = acc.ACC_STATIC | acc.ACC_FINAL | acc.ACC_SYNCHRONIZED | acc.ACC_NATIVE
        _check("<init>", flags, 0, forbidden | acc.ACC_ABSTRACT | _since(49, major, acc.ACC_BRIDGE))
    if flags & acc.ACC_ABSTRACT and (major >= 49 or not in_interface):
        strict = 0 if major >= 61 else acc.ACC_STRICT
        forbidden = _NEVER_ABSTRACT | _since(49, major, acc.ACC_SYNCHRONIZED | strict)
        _check("an abstract method", flags, 0, forbidden)
    return flags


def _check_interface_method(flags: i64, name: bytes, major: i64) -> None:
    what = "a method of an interface"
    if name == INIT:
        raise ClassFormatError("an interface cannot have a constructor")
    if major < 52:
        forbidden = acc.ACC_STATIC | acc.ACC_FINAL | acc.ACC_NATIVE
        _check(what, flags, acc.ACC_PUBLIC | acc.ACC_ABSTRACT, forbidden)
    else:
        required = 0 if flags & acc.ACC_PRIVATE else acc.ACC_PUBLIC
        _check(what, flags, required, acc.ACC_FINAL | acc.ACC_SYNCHRONIZED | acc.ACC_NATIVE)


def _check_visibility(flags: i64) -> None:
    visibility = flags & _VISIBILITY
    if visibility & (visibility - 1):
        raise ClassFormatError(
            f"the flags {flags:#06x} hold more than one of public, protected and private"
        )


def _since(version: i64, major: i64, flags: i64) -> i64:
    return flags if major >= version else 0


def _check(what: str, flags: i64, required: i64, forbidden: i64) -> None:
    missing, extra = required & ~flags, forbidden & flags
    if missing or extra:
        fault = f"must have {missing:#06x}" if missing else f"cannot have {extra:#06x}"
        raise ClassFormatError(f"illegal flags {flags:#06x}: {what} {fault}")
