"""Which member a reference means, and which method a call reaches (JVMS 5.4.3, 5.4.5, 5.4.6)."""

from typing import Final

from pack200.classfile.reader import ACC_PROTECTED, ACC_PUBLIC
from pack200.interpreter.kinds import Signature
from pack200.interpreter.model import Field, JavaClass, Method
from pack200.interpreter.signals import Fault

INCOMPATIBLE: Final = "java/lang/IncompatibleClassChangeError"


def find_field(cls: JavaClass, name: str, descriptor: str) -> Field | None:
    for ancestor in cls.ancestors:
        field = ancestor.fields.get((name, descriptor))
        if field is not None:
            return field
    return None


def find_method(cls: JavaClass, name: str, signature: Signature) -> Method | None:
    """The method that `cls` declares or inherits."""
    if name == "<init>":
        return cls.declared_method(name, signature)
    for ancestor in superclasses(cls):
        method = ancestor.declared_method(name, signature)
        if method is not None:
            return method
    candidates = _most_specific(cls, name, signature)
    defaults = [method for method in candidates if not method.is_abstract]
    return (defaults or candidates)[0] if candidates else None


def select(cls: JavaClass, resolved: Method) -> Method | None:
    """The method that a virtual call of `resolved` reaches in an instance of `cls`."""
    if resolved.is_private:
        return resolved
    selected = None
    is_open = _is_inherited_anywhere(resolved)
    for ancestor in reversed(superclasses(cls)):
        method = ancestor.declared_method(resolved.name, resolved.signature)
        if method is None or method.is_static or method.is_private:
            continue
        if is_open or (_package(ancestor) == _package(resolved.owner)):
            selected = method
            # Another package can override a package-private method through a public override.
            is_open |= _is_inherited_anywhere(method) and resolved.owner in ancestor.ancestors
    return selected or _default_method(cls, resolved)


def superclasses(cls: JavaClass) -> list[JavaClass]:
    """The class, then each superclass in turn."""
    chain = []
    ancestor: JavaClass | None = cls
    while ancestor is not None:
        chain.append(ancestor)
        ancestor = ancestor.superclass
    return chain


def interfaces_with_code(cls: JavaClass) -> list[JavaClass]:
    """The superinterfaces that have default methods, each after its own superinterfaces."""
    ordered: dict[JavaClass, None] = {}
    pending = cls.interfaces[::-1]
    expanded = set()
    while pending:
        interface = pending[-1]
        if interface in expanded:
            ordered[pending.pop()] = None
        else:
            expanded.add(interface)
            pending.extend(interface.interfaces[::-1])
    return [
        interface
        for interface in ordered
        if any(not (each.is_abstract or each.is_static) for each in interface.methods.values())
    ]


def _default_method(cls: JavaClass, resolved: Method) -> Method | None:
    candidates = _most_specific(cls, resolved.name, resolved.signature)
    defaults = [method for method in candidates if not method.is_abstract]
    if len(defaults) > 1:
        names = " ".join(f"{method.owner.name}.{method.name}" for method in defaults)
        raise Fault(INCOMPATIBLE, f"Conflicting default methods: {names}")
    return defaults[0] if defaults else None


def _most_specific(cls: JavaClass, name: str, signature: Signature) -> list[Method]:
    """The interfaces' methods that no subinterface declares again."""
    found: list[Method] = []
    hidden: set[JavaClass] = set()
    for ancestor in cls.ancestors:
        if not ancestor.is_interface or ancestor in hidden:
            continue
        method = ancestor.declared_method(name, signature)
        if method is not None and not method.is_static and not method.is_private:
            found.append(method)
            hidden.update(list(ancestor.ancestors)[1:])
    return [method for method in found if method.owner not in hidden]


def _is_inherited_anywhere(method: Method) -> bool:
    return method.flags & (ACC_PUBLIC | ACC_PROTECTED) != 0


def _package(cls: JavaClass) -> str:
    return cls.name.rpartition("/")[0]
