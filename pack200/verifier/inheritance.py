"""What a class may extend, implement and override (JVMS 4.10 and 5.3.5)."""

from pack200.classfile.reader import ACC_FINAL, ACC_PRIVATE, ACC_PROTECTED, ACC_PUBLIC
from pack200.errors import ClassFormatError
from pack200.verifier.budget import LOOKUP_STEPS
from pack200.verifier.hierarchy import NOT_VIRTUAL, Declaration, Hierarchy, MemberKey


def supertype_faults(hierarchy: Hierarchy, this: Declaration) -> list[str]:
    """What is wrong with the direct supertypes. Raises an error if the hierarchy has a cycle."""
    if _inherits_from_cycle(hierarchy, this):
        raise ClassFormatError("the class inherits from itself, or from a class that does")
    faults = []
    for at, type in enumerate(_supertypes(hierarchy, this)):
        supertype = hierarchy.find(type)
        implements = at < len(this.interfaces)
        if not supertype.seen:
            if implements:
                hierarchy.assume(supertype, f"{hierarchy.types.describe(type)} is an interface")
        elif kind := _forbidden_kind(this, supertype, implements):
            verb = "implement" if implements else "extend"
            faults.append(f"cannot {verb} the {kind} {hierarchy.types.describe(type)}")
    return faults


def overridden_final_methods(
    hierarchy: Hierarchy, lineage: list[Declaration]
) -> dict[MemberKey, int]:
    """The methods of `lineage[0]` that override a final one, each with the class of that one."""
    this = lineage[0]
    overridden: dict[MemberKey, int] = {}
    for ancestor in lineage[1:]:
        if not ancestor.seen:
            name = hierarchy.types.describe(ancestor.type)
            claim = f"{name} can be extended, and no final method of it is overridden"
            hierarchy.assume(ancestor, claim)
        hierarchy.budget.spend(LOOKUP_STEPS * len(ancestor.final_methods))
        for key in ancestor.final_methods:
            if this.members.get(key, ACC_PRIVATE) & NOT_VIRTUAL:
                continue
            is_shared = ancestor.members[key] & (ACC_PUBLIC | ACC_PROTECTED) != 0
            if is_shared or ancestor.package == this.package:
                overridden.setdefault(key, ancestor.type)
    return overridden


def _forbidden_kind(this: Declaration, supertype: Declaration, implements: bool) -> str:
    if supertype.is_interface() != implements:
        return "class" if implements else "interface"
    if supertype.flags & ACC_FINAL:
        return "final class"
    if not supertype.flags & ACC_PUBLIC and supertype.package != this.package:
        return "package-private type"
    if supertype.permitted is not None and this.type not in supertype.permitted:
        return "sealed type"
    return ""


def _inherits_from_cycle(hierarchy: Hierarchy, this: Declaration) -> bool:
    """Search depth first, without recursion. A class counts as cyclic while it is on the path."""
    is_cyclic = hierarchy.is_cyclic
    if this.type in is_cyclic:
        return is_cyclic[this.type]
    is_cyclic[this.type] = True
    path = [(int(this.type), _supertypes(hierarchy, this))]
    while path:
        type, waiting = path[-1]
        if not waiting:
            is_cyclic[type] = False
            path.pop()
            continue
        supertype = waiting.pop()
        if supertype not in is_cyclic:
            is_cyclic[supertype] = True
            path.append((supertype, _supertypes(hierarchy, hierarchy.find(supertype))))
        elif is_cyclic[supertype]:
            return True
    return False


def _supertypes(hierarchy: Hierarchy, declaration: Declaration) -> list[int]:
    supertypes = list(declaration.interfaces)
    if declaration.superclass:
        supertypes.append(declaration.superclass)
    hierarchy.budget.spend(4 * LOOKUP_STEPS * len(supertypes))
    return supertypes
