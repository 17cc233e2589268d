"""The classes of maps and sets."""

# Runs interpreted.

import math
from collections.abc import Callable, Iterator
from typing import Any

from pack200.interpreter.library.faults import fault, not_null, require
from pack200.interpreter.library.functions import comparing_by, reverse_order
from pack200.interpreter.library.lang import enum_class, enum_constants
from pack200.interpreter.library.lists import (
    CONTAINS,
    SIZE,
    comparator_of,
    contains_all,
    elements,
    snapshot,
)
from pack200.interpreter.library.mappings import (
    GET_KEY,
    GET_VALUE,
    Entries,
    Entry,
    HashMap,
    Keys,
    LinkedHashMap,
    Map,
    Pairs,
    TreeMap,
    Values,
)
from pack200.interpreter.library.sequences import Collection
from pack200.interpreter.library.table import ABSTRACT, INTERFACE, Class, Methods
from pack200.interpreter.library.values import Value, cast, equal, gather, hash_of, join, text_of
from pack200.interpreter.model import Instance, JavaClass
from pack200.interpreter.runtime import Runtime

Function = Callable[..., Any]

ENTRY_SET = "entrySet()Ljava/util/Set;"
_COPYABLE = "Cloneable Serializable"
_SIZED = ("<init>()", "<init>(int)", "<init>(int, float)")
FIXED_ENTRY = "java/util/AbstractMap$SimpleImmutableEntry"


def pair_of(vm: Runtime, entry: Value) -> tuple[Value, Value]:
    return vm.call(entry, GET_KEY), vm.call(entry, GET_VALUE)


def _each_pair(vm: Runtime, source: Value) -> Iterator[tuple[Value, Value]]:
    return (pair_of(vm, entry) for entry in elements(vm, vm.call(source, ENTRY_SET)))


def pairs_of(vm: Runtime, source: Value) -> Pairs:
    return gather(vm, _each_pair(vm, source))


def _describe(vm: Runtime, this: Value) -> str:
    def show(value: Value) -> str:
        return "(this Map)" if value is this else text_of(vm, value)

    return "{" + join(vm, (f"{show(k)}={show(v)}" for k, v in _each_pair(vm, this)), ", ") + "}"


def _for_each(source: Map, action: Function, stores: bool = False) -> None:
    version = source.version
    for entry in source.entries():
        result = action(entry.key, entry.value)
        source.expect(version)
        if stores:
            entry.value = result


def _holds(vm: Runtime, source: Map, key: Value, value: Value) -> bool:
    entry = source.find(key)
    return entry is not None and equal(vm, entry.value, value)


def _replace_if(vm: Runtime, source: Map, key: Value, old: Value, new: Value) -> bool:
    if holds := _holds(vm, source, key, old):
        source.put(key, new)
    return holds


def _compute_if_present(source: Map, key: Value, function: Function) -> Value:
    version, old = source.version, (entry := source.find(key)) and entry.value
    if not old:
        return None
    value: Value = function(key, old)
    source.expect(version)
    source.put(key, value) if value else source.remove(key)
    return value


def _merge(source: Map, key: Value, value: Value, function: Function) -> Value:
    not_null(value)
    return source.compute(key, lambda old: function(old, value) if old else value)


def _set_value(entry: Entry, value: Value) -> Value:
    old, entry.value = entry.value, value
    return old


def refuse(*_: object) -> None:
    raise fault("UnsupportedOperationException")


_MAP: Methods = {
    "clear()": lambda m: m.clear(),
    "compute(Object, BiFunction)": lambda m, key, f: m.compute(key, lambda old: f(key, old)),
    "computeIfAbsent(Object, Function)": lambda m, key, f: m.compute(
        key, lambda old: old or f(key), True
    ),
    "computeIfPresent(Object, BiFunction)": _compute_if_present,
    "containsKey(Object)": lambda m, key: m.find(key) is not None,
    "containsValue(Object)": lambda m, value: Values(m).contains(value),
    "entrySet()": Entries,
    "equals(Object)": lambda vm, this, other: (
        vm.is_instance(other, "java/util/Map")
        and (this is other or equal(vm, vm.call(this, ENTRY_SET), vm.call(other, ENTRY_SET)))
    ),
    "forEach(BiConsumer)": _for_each,
    "get(Object)": Map.get,
    "getOrDefault(Object, Object)": Map.get,
    "hashCode()": lambda vm, this: hash_of(vm, vm.call(this, ENTRY_SET)),
    "isEmpty()": lambda m: not m.size(),
    "keySet()": Keys,
    "merge(Object, Object, BiFunction)": _merge,
    "put(Object, Object)": Map.put,
    "putAll(Map)": Map.put_all,
    "putIfAbsent(Object, Object)": lambda m, key, value: m.get(key) or m.put(key, value),
    "remove(Object)": lambda m, key: (entry := m.remove(key)) and entry.value,
    "remove(Object, Object)": lambda vm, m, k, v: _holds(vm, m, k, v) and bool(m.remove(k)),
    "replace(Object, Object)": lambda m, key, value: m.find(key) and m.put(key, value),
    "replace(Object, Object, Object)": _replace_if,
    "replaceAll(BiFunction)": lambda m, function: _for_each(m, function, True),
    "size()": lambda m: m.size(),
    "toString()": _describe,
    "values()": Values,
}
_ENTRY: Methods = {
    "<init>(Map.Entry?)": lambda vm, entry: Entry(*pair_of(vm, entry)),
    "<init>(Object, Object)": Entry,
    "equals(Object)": lambda vm, this, other: (
        vm.is_instance(other, "java/util/Map$Entry")
        and all(equal(vm, *two) for two in zip(pair_of(vm, this), pair_of(vm, other), strict=True))
    ),
    "getKey()": lambda entry: entry.key,
    "getValue()": lambda entry: entry.value,
    "hashCode()": lambda vm, entry: hash_of(vm, entry.key) ^ hash_of(vm, entry.value),
    "setValue(Object)": _set_value,
    "toString()": lambda vm, entry: f"{text_of(vm, entry.key)}={text_of(vm, entry.value)}",
}


def _remove_all(vm: Runtime, collection: Collection, other: Value) -> bool:
    """The smaller side is walked, which shows when the two differ in what counts as equal."""
    if collection.size() > vm.call(other, SIZE):
        return sum(map(collection.remove, snapshot(vm, other))) > 0
    return collection.remove_if(lambda value: vm.call(other, CONTAINS, value))


_SET: Methods = {
    "equals(Object)": lambda vm, this, other: (
        vm.is_instance(other, "java/util/Set")
        and vm.call(this, SIZE) == vm.call(other, SIZE)
        and contains_all(vm, this, elements(vm, other))
    ),
    "hashCode()": lambda vm, collection: sum(hash_of(vm, value) for value in collection),
    "removeAll(Collection?)": _remove_all,
}


def set_of(source: Map, values: list[Value]) -> Keys:
    keys = Keys(source, can_add=True)
    for value in values:
        keys.add(value)
    return keys


def _hash_map_methods(kind: type[HashMap]) -> Methods:
    def make(vm: Runtime, this: Instance, *settings: Any) -> HashMap:
        made = kind(vm, *settings)
        if isinstance(made, LinkedHashMap) and not this.cls.builtin:
            made.owner = this
        return made

    return {
        **dict.fromkeys((*_SIZED, "<init>(int, float, boolean)"), make),
        "<init>(Map)": lambda vm, this, pairs: make(vm, this).put_all(pairs),
    }


def _hash_set_methods(kind: type[HashMap]) -> Methods:
    def make(vm: Runtime, *settings: Any) -> Keys:
        return set_of(kind(vm, *settings), [])

    def copy(vm: Runtime, values: list[Value]) -> Keys:
        return set_of(kind(vm, math.ceil(max(len(values), 12) / 0.75)), values)

    return {**dict.fromkeys(_SIZED, make), "<init>(Collection)": copy}


def _end(source: TreeMap | LinkedHashMap, is_last: bool, removes: bool = False) -> Entry | None:
    entry = source.end(is_last)
    if entry and removes:
        source.detach(entry)
    return entry


def _key(entry: Entry | None, is_required: bool = False) -> Value:
    if entry is None and is_required:
        raise fault("NoSuchElementException")
    return entry.key if entry else None


def frozen(vm: Runtime, entry: Entry | None) -> Value:
    return vm.new(FIXED_ENTRY, Entry(entry.key, entry.value)) if entry else None


def _comparator(vm: Runtime, tree: TreeMap) -> Value:
    return reverse_order(vm, tree.comparator) if tree.descends else tree.comparator


_MAP_ENDS: Methods = {
    "firstEntry()": lambda vm, m: frozen(vm, _end(m, False)),
    "lastEntry()": lambda vm, m: frozen(vm, _end(m, True)),
    "pollFirstEntry()": lambda vm, m: frozen(vm, _end(m, False, True)),
    "pollLastEntry()": lambda vm, m: frozen(vm, _end(m, True, True)),
}
_SET_ENDS: Methods = {
    "getFirst()": lambda keys: _key(_end(keys.map, False), True),
    "getLast()": lambda keys: _key(_end(keys.map, True), True),
    "removeFirst()": lambda keys: _key(_end(keys.map, False, True), True),
    "removeLast()": lambda keys: _key(_end(keys.map, True, True), True),
}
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
    for key, part in _PARTS.items():
        yield key.format("Map"), part
    for name, how in _NEAREST.items():
        yield f"{name}Key(Object)", lambda tree, key, how=how: _key(tree.nearest(key, *how))
        yield f"{name}Entry(Object)", lambda vm, t, key, how=how: frozen(vm, t.nearest(key, *how))
    yield "firstKey()", lambda tree: _key(tree.end(False), True)
    yield "lastKey()", lambda tree: _key(tree.end(True), True)
    yield from _MAP_ENDS.items()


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
        yield f"{name}(Object)", lambda keys, key, how=how: _key(keys.map.nearest(key, *how))
    yield "first()", _SET_ENDS["getFirst()"]
    yield "last()", _SET_ENDS["getLast()"]
    yield "pollFirst()", lambda keys: _key(_end(keys.map, False, True))
    yield "pollLast()", lambda keys: _key(_end(keys.map, True, True))
    yield from _SET_ENDS.items()


class _EnumMap(TreeMap):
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
    start, end = not_null(first).state[1], not_null(last).state[1]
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
    Class("java/util/SequencedMap", implements="Map", flags=INTERFACE),
    Class("java/util/SortedMap", implements="SequencedMap", flags=INTERFACE),
    Class("java/util/NavigableMap", implements="SortedMap", flags=INTERFACE),
    Class("java/util/SequencedSet", implements="Set SequencedCollection", flags=INTERFACE),
    Class("java/util/SortedSet", implements="SequencedSet", flags=INTERFACE),
    Class("java/util/NavigableSet", implements="SortedSet", flags=INTERFACE),
    Class(
        "java/util/Map$Entry",
        flags=INTERFACE,
        statics={
            "comparingByKey()": comparing_by(GET_KEY),
            "comparingByKey(Comparator)": comparing_by(GET_KEY),
            "comparingByValue()": comparing_by(GET_VALUE),
            "comparingByValue(Comparator)": comparing_by(GET_VALUE),
        },
    ),
    Class(Entry.java, implements="Map.Entry", state=Entry, methods=_ENTRY),
    Class(
        FIXED_ENTRY,
        implements="Map.Entry",
        state=Entry,
        methods={**_ENTRY, "setValue(Object)": refuse},
    ),
    Class("java/util/AbstractMap", implements="Map", flags=ABSTRACT, state=Map, methods=_MAP),
    Class("java/util/AbstractSet", "AbstractCollection", "Set", ABSTRACT, Collection, None, _SET),
    Class(Entries.java, "AbstractSet"),
    Class(Values.java, "AbstractCollection"),
    Class("java/util/HashMap", "AbstractMap", _COPYABLE, methods=_hash_map_methods(HashMap)),
    Class("java/util/HashSet", "AbstractSet", _COPYABLE, methods=_hash_set_methods(HashMap)),
    Class(
        LinkedHashMap.java,
        "HashMap",
        "SequencedMap",
        state=LinkedHashMap,
        methods={
            **_hash_map_methods(LinkedHashMap),
            **_MAP_ENDS,
            "removeEldestEntry(Map.Entry?)": lambda m, eldest: False,
        },
    ),
    Class(
        "java/util/LinkedHashSet",
        "HashSet",
        "SequencedSet",
        state=Keys,
        methods={**_hash_set_methods(LinkedHashMap), **_SET_ENDS},
    ),
    Class(
        TreeMap.java,
        "AbstractMap",
        f"NavigableMap {_COPYABLE}",
        state=TreeMap,
        methods=dict(_tree_map_methods()),
    ),
    Class(
        "java/util/TreeSet",
        "AbstractSet",
        f"NavigableSet {_COPYABLE}",
        state=Keys,
        methods=dict(_tree_set_methods()),
    ),
    Class(
        "java/util/EnumMap",
        "AbstractMap",
        _COPYABLE,
        state=Map,
        methods={
            "<init>(Class)": lambda vm, cls: _EnumMap(vm, cls),
            "put(Enum?, Object)": Map.put,
            "<init>(Map?|EnumMap?)": _copy_enum_map,
        },
    ),
    Class("java/util/EnumSet", "AbstractSet", _COPYABLE, statics=_ENUM_SETS),
]
