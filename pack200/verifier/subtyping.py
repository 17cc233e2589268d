"""Which types may stand in for which (JVMS 4.10.1.2), and how two merge (JVMS 4.10.2.2)."""

from mypy_extensions import i64

from pack200.verifier import types as t
from pack200.verifier.budget import LOOKUP_STEPS
from pack200.verifier.hierarchy import Declaration, Hierarchy


def is_assignable(hierarchy: Hierarchy, found: i64, expected: i64, inferring: bool) -> bool:
    if found == expected or expected == t.TOP:
        return True
    if expected >= t.OBJECT:
        return found == t.NULL or (
            found >= t.OBJECT and _is_subtype(hierarchy, found, expected, inferring)
        )
    if expected == t.ANY_REFERENCE:
        return t.is_initialized_reference(found) or t.is_uninitialized(found)
    if expected == t.ANY_ARRAY:
        return found == t.NULL or found >= t.ARRAY_OF
    if expected == t.BYTE_OR_BOOLEAN_ARRAY:
        return found == t.NULL or found == t.ARRAY_OF + t.BYTE or found == t.ARRAY_OF + t.BOOLEAN
    return False


def merge(hierarchy: Hierarchy, first: i64, second: i64) -> i64:
    """The most precise type that both can stand in for. TOP if they have nothing in common."""
    if first == second:
        return first
    if not t.is_initialized_reference(first) or not t.is_initialized_reference(second):
        return t.TOP
    if first == t.NULL or second == t.NULL:
        return second if first == t.NULL else first
    first, second = _with_class_element(first), _with_class_element(second)
    if t.dimensions(first) == t.dimensions(second):
        arrays = first - t.element(first)
        return arrays + _merge_classes(hierarchy, t.element(first), t.element(second))
    shallower = min(first, second)
    if _is_array_interface(t.element(shallower)):
        return shallower
    return shallower - t.element(shallower) + t.OBJECT


def includes(lineage: list[Declaration], type: i64) -> bool:
    return any(ancestor.type == type for ancestor in lineage)


def _is_subtype(hierarchy: Hierarchy, found: i64, expected: i64, inferring: bool) -> bool:
    if expected == t.OBJECT:
        return True
    target = t.element(expected)
    if target < t.OBJECT or t.dimensions(found) < t.dimensions(expected):
        return False
    found -= expected - target
    if found < t.OBJECT:
        return False
    if found >= t.ARRAY_OF:
        if target == t.OBJECT or _is_array_interface(target):
            return True
        # HotSpot's inference takes a plain array of primitives for an Object, and so for any
        # interface.
        if not inferring or _with_class_element(found) != t.OBJECT:
            return False
        found = t.OBJECT
    if hierarchy.types.is_union(found):
        classes = hierarchy.types.alternatives(found)
        hierarchy.budget.spend(LOOKUP_STEPS * len(classes))
        return all(_is_subclass(hierarchy, each, target) for each in classes)
    return _is_subclass(hierarchy, found, target)


def _is_subclass(hierarchy: Hierarchy, found: i64, expected: i64) -> bool:
    """Any class passes for an interface: the JVM tests that only when a method is called."""
    if found == expected or expected == t.OBJECT:
        return True
    target = hierarchy.find(expected)
    if target.is_interface():
        return True
    lineage = hierarchy.lineage(found)
    if includes(lineage, expected):
        return True
    unseen = lineage[-1] if target.seen else target
    if unseen.seen:
        return False
    describe = hierarchy.types.describe
    hierarchy.assume(unseen, f"{describe(found)} is assignable to {describe(expected)}")
    return True


def _merge_classes(hierarchy: Hierarchy, first: i64, second: i64) -> i64:
    types = hierarchy.types
    if first == second:
        return first
    if first == t.OBJECT or second == t.OBJECT:
        return t.OBJECT
    if _is_array_interface(first) or _is_array_interface(second):
        return max(first, second) if _is_array_interface(max(first, second)) else min(first, second)
    if not types.is_union(first) and not types.is_union(second):
        ancestors = {ancestor.type for ancestor in hierarchy.lineage(first)}
        for ancestor in hierarchy.lineage(second):
            if ancestor.type in ancestors:
                return ancestor.type
    classes = types.alternatives(first) + types.alternatives(second)
    hierarchy.budget.spend(LOOKUP_STEPS * len(classes))
    return types.union(classes)


def _with_class_element(type: i64) -> i64:
    """See an array of primitives as an Object, and an array of such arrays as an Object[]."""
    element = t.element(type)
    return type if element >= t.OBJECT else type - element - t.ARRAY_OF + t.OBJECT


def _is_array_interface(type: i64) -> bool:
    return type == t.CLONEABLE or type == t.SERIALIZABLE
