"""The classes of maps and sets that keep their keys in order."""

from collections.abc import Iterator

from pack200.interpreter.model import Instance, JavaClass
from pack200.interpreter.runtime import Runtime
from pack200.javalib.collections.lists import comparator_of, snapshot
from pack200.javalib.collections.maps import (
    COPYABLE,
    MAP_ENDS,
    SET_ENDS,
    at_end,
    frozen,
    key_of,
    pairs_of,
    set_of,
)
from pack200.javalib.core import enum_class, enum_constants, ordinal_of
from pack200.javalib.faults import not_null, require
from pack200.javalib.functions import Function, reverse_order
from pack200.javalib.notation import Class, Methods
from pack200.javalib.structures.mappings import Entry, Keys, Map, Pairs
from pack200.javalib.structures.trees import TreeMap
from pack200.javalib.values import Value, cast, erased, text_of


def _comparator(vm: Runtime, tree: TreeMap) -> Value:
    return reverse_order(vm, tree.comparator) if tree.descends else tree.comparator


# Each direction, then whether it goes on from the key and whether it includes it.
_NEAREST = {
    "lower": (False, False),
    "floor": (False, True),
    "ceiling": (True, True),
    "higher": (True, False),
}
_PARTS: Methods = {
    "descending{}()": TreeMap.reversed,
    "head{}(Object)": lambda tree, last: tree.part(None, (last, 0)),
    "head{}(Object, boolean)": lambda tree, *last: tree.part(None, last),
    "reversed()": TreeMap.reversed,
    "sub{}(Object, Object)": lambda tree, first, last: tree.part((first, 1), (last, 0)),
    "sub{}(Object, boolean, Object, boolean)": lambda tree, *ends: tree.part(ends[:2], ends[2:]),
    "tail{}(Object)": lambda tree, first: tree.part((first, 1), None),
    "tail{}(Object, boolean)": lambda tree, *first: tree.part(first, None),
}


def _put_each(vm: Runtime, this: Value, pairs: Pairs) -> None:
    for pair in pairs:
        vm.call(this, erased("put(**)*"), *pair)


def _tree_map_methods() -> Iterator[tuple[str, Function]]:
    yield "<init>()", lambda vm: TreeMap(vm)
    yield "<init>(Comparator?)", lambda vm, comparator: TreeMap(vm, comparator)
    yield "<init>(Map)", lambda vm, pairs: TreeMap(vm).put_all(pairs)
    yield (
        "<init>(SortedMap?)",
        lambda vm, m: TreeMap(vm, comparator_of(vm, m)).put_all(pairs_of(vm, m)),
    )
    yield "comparator()", _comparator
    yield "descendingKeySet()", lambda tree: Keys(tree.reversed())
    yield "navigableKeySet()", Keys
    yield "putAll(Map)", _put_each
    for key, part in _PARTS.items():
        yield key.format("Map"), part
    for name, how in _NEAREST.items():
        yield f"{name}Key(Object)", lambda tree, key, how=how: key_of(tree.nearest(key, *how))
        yield f"{name}Entry(Object)", lambda vm, t, key, how=how: frozen(vm, t.nearest(key, *how))
    yield "firstKey()", lambda tree: key_of(tree.end(False), True)
    yield "lastKey()", lambda tree: key_of(tree.end(True), True)
    yield from MAP_ENDS.items()


def _tree_set_methods() -> Iterator[tuple[str, Function]]:
    yield "<init>()", lambda vm: set_of(TreeMap(vm), [])
    yield "<init>(Collection)", lambda vm, values: set_of(TreeMap(vm), values)
    yield "<init>(Comparator?)", lambda vm, comparator: set_of(TreeMap(vm, comparator), [])
    yield (
        "<init>(SortedSet?)",
        lambda vm, source: set_of(TreeMap(vm, comparator_of(vm, source)), snapshot(vm, source)),
    )
    yield "comparator()", lambda vm, keys: _comparator(vm, keys.map)
    yield "descendingIterator()", lambda keys: Keys(keys.map.reversed()).cursor()
    for key, part in _PARTS.items():
        yield key.format("Set"), lambda s, *ends, part=part: Keys(part(s.map, *ends), s.can_add)
    for name, how in _NEAREST.items():
        yield f"{name}(Object)", lambda keys, key, how=how: key_of(keys.map.nearest(key, *how))
    yield "first()", SET_ENDS["getFirst()"]
    yield "last()", SET_ENDS["getLast()"]
    yield "pollFirst()", lambda keys: key_of(at_end(keys.map, False, True))
    yield "pollLast()", lambda keys: key_of(at_end(keys.map, True, True))
    yield from SET_ENDS.items()


class _EnumMap(TreeMap):
    keys_java = Map.keys_java

    def __init__(self, vm: Runtime, cls: JavaClass) -> None:
        super().__init__(vm)
        self.cls = cls

    def find(self, key: Value) -> Entry | None:
        """What is not one of the enum's constants is simply absent."""
        return super().find(key) if key and enum_class(key) is self.cls else None

    def attach(self, key: Value, value: Value, computed: bool) -> None:
        super().attach(cast(self.vm, key, self.cls.name), value, computed)


def _enum_of(source: Value, constants: list[Value]) -> JavaClass:
    """The enum of a map or set that is to be copied. An empty one must know it."""
    state = not_null(source).state
    known = state.map if isinstance(state, Keys) else state
    if isinstance(known, _EnumMap):
        return known.cls
    require(constants, "Collection is empty")
    return enum_class(not_null(constants[0]))


def _copy_enum_map(vm: Runtime, source: Value) -> Map:
    pairs = pairs_of(vm, source)
    return _EnumMap(vm, _enum_of(source, [key for key, _ in pairs])).put_all(pairs)


def _enum_set(vm: Runtime, cls: JavaClass, constants: list[Value]) -> Instance:
    return vm.new("java/util/EnumSet", set_of(_EnumMap(vm, cls), constants))


def _enum_set_of(vm: Runtime, first: Value, *rest: Value) -> Instance:
    return _enum_set(vm, enum_class(not_null(first)), [first, *rest])


def _copy_enum_set(vm: Runtime, source: Value, inverts: bool = False) -> Instance:
    members = snapshot(vm, source)
    cls = _enum_of(source, members)
    if inverts:
        taken = set(members)
        members = [each for each in enum_constants(vm, cls).values if each not in taken]
    return _enum_set(vm, cls, members)


def _enum_range(vm: Runtime, first: Value, last: Value) -> Instance:
    start, end = ordinal_of(first), ordinal_of(last)
    require(start <= end, f"{text_of(vm, first)} > {text_of(vm, last)}")
    cls = enum_class(not_null(first))
    return _enum_set(vm, cls, enum_constants(vm, cls).values[start : end + 1])


_ENUM_SETS: Methods = {
    **{f"of({', '.join(['Enum?'] * count)})": _enum_set_of for count in range(1, 6)},
    "allOf(Class)": lambda vm, cls: _enum_set(vm, cls, enum_constants(vm, cls).values),
    "complementOf(EnumSet?)": lambda vm, source: _copy_enum_set(vm, source, True),
    "copyOf(Collection?|EnumSet?)": _copy_enum_set,
    "noneOf(Class)": lambda vm, cls: _enum_set(vm, cls, []),
    "of(Enum?, Enum[])": lambda vm, first, rest: _enum_set_of(vm, first, *rest),
    "range(Enum?, Enum?)": _enum_range,
}


CLASSES = [
    Class(
        TreeMap.java,
        "AbstractMap",
        f"NavigableMap {COPYABLE}",
        state=TreeMap,
        methods=dict(_tree_map_methods()),
    ),
    Class(
        "java/util/TreeSet",
        "AbstractSet",
        f"NavigableSet {COPYABLE}",
        state=Keys,
        methods=dict(_tree_set_methods()),
    ),
    Class(
        "java/util/EnumMap",
        "AbstractMap",
        COPYABLE,
        state=Map,
        methods={
            "<init>(Class)": lambda vm, cls: _EnumMap(vm, cls),
            "put(Enum?, Object)": Map.put,
            "<init>(Map?|EnumMap?)": _copy_enum_map,
        },
    ),
    Class("java/util/EnumSet", "AbstractSet", COPYABLE, statics=_ENUM_SETS),
]
