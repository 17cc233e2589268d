"""Finds a program's members, and tells its own faults from gaps in the library."""

from typing import Final

from pack200.classfile.reader import ACC_ABSTRACT, ACC_PUBLIC
from pack200.errors import ClassFormatError, ExecutionError, printable
from pack200.interpreter.dispatch import INCOMPATIBLE, find_method, select
from pack200.interpreter.kinds import Signature
from pack200.interpreter.model import OBJECT, JavaClass, Method
from pack200.interpreter.signals import Fault

ABSTRACT_METHOD: Final = "java/lang/AbstractMethodError"


def resolve_method(cls: JavaClass, name: str, signature: Signature) -> Method:
    method = find_method(cls, name, signature)
    if method is None:
        raise missing(cls, name + signature.descriptor, "java/lang/NoSuchMethodError")
    return method


def resolve_virtual(cls: JavaClass, name: str, signature: Signature) -> Method:
    """The library leaves out its abstract methods, so any may be one of those."""
    if _leans_on_library(cls) and find_method(cls, name, signature) is None:
        return Method(cls, name, signature, ACC_PUBLIC | ACC_ABSTRACT)
    return resolve_method(cls, name, signature)


def select_method(cls: JavaClass, resolved: Method) -> Method:
    method = cls.selected.get(resolved)
    if method is not None:
        return method
    if not cls.is_subtype_of(resolved.owner):
        interface = f"the requested interface {resolved.owner.java_name()}"
        raise Fault(INCOMPATIBLE, f"Class {cls.java_name()} does not implement {interface}")
    method = select(cls, resolved)
    if method is None and resolved.member is None:
        raise lacking(f"{cls.name}.{resolved.name}{resolved.signature.descriptor}")
    if method is None or method.is_abstract:
        raise Fault(ABSTRACT_METHOD, str(resolved))
    cls.selected[resolved] = method
    return method


def lacking(what: str) -> ExecutionError:
    return ExecutionError(f"the built-in Java library lacks {printable(what)}")


def misuse(what: str) -> ClassFormatError:
    """For a use of the library that no compiler would have written."""
    return ClassFormatError(f"the program misuses the Java library: {printable(what)}")


def _leans_on_library(cls: JavaClass) -> bool:
    return cls.builtin is not None or any(
        ancestor.builtin is not None and ancestor.name != OBJECT for ancestor in cls.ancestors
    )


def missing(cls: JavaClass, member: str, error_class: str) -> Exception:
    if _leans_on_library(cls):
        return lacking(f"{cls.name}.{member}")
    return Fault(error_class, f"{cls.java_name()}.{member}")
