"""The methods that all maps and sets share, and the classes that are built on hashing."""

import math
from collections.abc import Iterator
from typing import Any

from pack200.interpreter.model import Instance
from pack200.interpreter.runtime import Runtime
from pack200.javalib.collections.lists import CONTAINS, SIZE, contains_all, elements, snapshot
from pack200.javalib.faults import fault, not_null, refuse
from pack200.javalib.functions import Function, comparing_by
from pack200.javalib.notation import ABSTRACT, INTERFACE, Class, Methods
from pack200.javalib.structures.hashing import HashMap, LinkedHashMap
from pack200.javalib.structures.mappings import (
    GET_KEY,
    GET_VALUE,
    Entries,
    Entry,
    Keys,
    Map,
    Pairs,
    Values,
)
from pack200.javalib.structures.sequences import Collection
from pack200.javalib.structures.subclasses import OwnCollection
from pack200.javalib.structures.trees import TreeMap
from pack200.javalib.values import Value, equal, gather, hash_of, join, text_of

ENTRY_SET = "entrySet()Ljava/util/Set;"
COPYABLE = "Cloneable Serializable"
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
    "<init>()": lambda vm, this: OwnCollection(vm, this),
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

    ordered = ["<init>(int, float, boolean)"] if kind is LinkedHashMap else []
    return {
        **dict.fromkeys((*_SIZED, *ordered), make),
        "<init>(Map)": lambda vm, this, pairs: make(vm, this).put_all(pairs),
    }


def _hash_set_methods(kind: type[HashMap]) -> Methods:
    def make(vm: Runtime, *settings: Any) -> Keys:
        return set_of(kind(vm, *settings), [])

    def copy(vm: Runtime, values: list[Value]) -> Keys:
        return set_of(kind(vm, math.ceil(max(len(values), 12) / 0.75)), values)

    return {**dict.fromkeys(_SIZED, make), "<init>(Collection)": copy}


def at_end(source: TreeMap | LinkedHashMap, is_last: bool, removes: bool = False) -> Entry | None:
    entry = source.end(is_last)
    if entry and removes:
        source.detach(entry)
    return entry


def key_of(entry: Entry | None, is_required: bool = False) -> Value:
    if entry is None and is_required:
        raise fault("NoSuchElementException")
    return entry.key if entry else None


def frozen(vm: Runtime, entry: Entry | None) -> Value:
    return vm.new(FIXED_ENTRY, Entry(entry.key, entry.value)) if entry else None


MAP_ENDS: Methods = {
    "firstEntry()": lambda vm, m: frozen(vm, at_end(m, False)),
    "lastEntry()": lambda vm, m: frozen(vm, at_end(m, True)),
    "pollFirstEntry()": lambda vm, m: frozen(vm, at_end(m, False, True)),
    "pollLastEntry()": lambda vm, m: frozen(vm, at_end(m, True, True)),
}
SET_ENDS: Methods = {
    "getFirst()": lambda keys: key_of(at_end(keys.map, False), True),
    "getLast()": lambda keys: key_of(at_end(keys.map, True), True),
    "removeFirst()": lambda keys: key_of(at_end(keys.map, False, True), True),
    "removeLast()": lambda keys: key_of(at_end(keys.map, True, True), True),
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
    Class("java/util/HashMap", "AbstractMap", COPYABLE, methods=_hash_map_methods(HashMap)),
    Class("java/util/HashSet", "AbstractSet", COPYABLE, methods=_hash_set_methods(HashMap)),
    Class(
        LinkedHashMap.java,
        "HashMap",
        "SequencedMap",
        state=LinkedHashMap,
        methods={
            **_hash_map_methods(LinkedHashMap),
            **MAP_ENDS,
            "removeEldestEntry(Map.Entry?)": lambda m, eldest: False,
        },
    ),
    Class(
        "java/util/LinkedHashSet",
        "HashSet",
        "SequencedSet",
        state=Keys,
        methods={**_hash_set_methods(LinkedHashMap), **SET_ENDS},
    ),
]
