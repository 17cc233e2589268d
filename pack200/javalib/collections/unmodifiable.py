"""Read-only views of collections, and the `of` and `copyOf` methods that are made from them."""

from collections.abc import Callable, Iterable
from typing import Any

from pack200.interpreter.model import Instance
from pack200.interpreter.runtime import Runtime
from pack200.javalib.collections.maps import (
    ENTRY_SET,
    FIXED_ENTRY,
    frozen,
    pair_of,
    pairs_of,
    set_of,
)
from pack200.javalib.faults import check_index, fault, not_null, refuse
from pack200.javalib.notation import INTERFACE, Class, Methods, state_of, wrap
from pack200.javalib.structures.hashing import LinkedHashMap
from pack200.javalib.structures.mappings import Entries, Entry, Keys
from pack200.javalib.structures.sequences import ArrayList
from pack200.javalib.values import Value, erased, text_of

_PREFIX = "java/util/Collections$Unmodifiable"
_IDENTITY = "equals(*)Z hashCode()I"
# For each interface: what it adds to which view, the methods that pass on to the collection
# behind, and those that are refused. A method that gives a part of the collection gives a view.
_VIEWS = {
    "Iterator": ("", "hasNext()Z next()*", "remove()"),
    "ListIterator": (
        "Iterator",
        "hasPrevious()Z nextIndex()I previous()* previousIndex()I",
        "add|set(Object)",
    ),
    "Collection": (
        "",
        "contains(*)Z containsAll(Ljava/util/Collection;)Z isEmpty()Z size()I toArray()[*"
        " iterator()Ljava/util/Iterator; toArray(Ljava/util/function/IntFunction;)[*"
        " toArray([*)[* toString()Ljava/lang/String;",
        "add|remove(Object);addAll|removeAll|retainAll(Collection?);clear();removeIf(Predicate?)",
    ),
    "Set": ("Collection", _IDENTITY, ""),
    "List": (
        "Collection",
        f"{_IDENTITY} get(I)* getFirst()* getLast()* indexOf(*)I lastIndexOf(*)I"
        " listIterator()Ljava/util/ListIterator; listIterator(I)Ljava/util/ListIterator;"
        " reversed()Ljava/util/List; subList(II)Ljava/util/List;",
        "add|set(int, Object);addAll(int, Collection?);addFirst|addLast(Object);remove(int);"
        "removeFirst|removeLast();replaceAll(UnaryOperator?);sort(Comparator?)",
    ),
    "Map": (
        "",
        f"{_IDENTITY} containsKey(*)Z containsValue(*)Z forEach(Ljava/util/function/BiConsumer;)V"
        " get(*)* getOrDefault(**)* isEmpty()Z keySet()Ljava/util/Set; size()I"
        " toString()Ljava/lang/String; values()Ljava/util/Collection;",
        "clear();compute|computeIfPresent(Object, BiFunction?);computeIfAbsent(Object, Function?);"
        "merge(Object, Object, BiFunction?);put|putIfAbsent|remove|replace(Object, Object);"
        "putAll(Map?);remove(Object);replace(Object, Object, Object);replaceAll(BiFunction?)",
    ),
}


def view(vm: Runtime, interface: str, source: Any) -> Instance:
    whole = not_null(wrap(vm, source))
    if interface == "List" and vm.is_instance(whole, "java/util/RandomAccess"):
        interface = "RandomAccessList"
    return vm.new(_PREFIX + interface, [whole])


def _passing_on(method: str) -> Callable[..., Any]:
    part = method.partition(")Ljava/util/")[2].rstrip(";")

    def native(vm: Runtime, source: list[Instance], *arguments: Any) -> Any:
        result = vm.call(source[0], method, *arguments)
        return view(vm, part, result) if part else result

    return native


class _FrozenEntries(Entries):
    def pick(self, entry: Entry) -> Value:
        return frozen(self.vm, entry)


def _entry_set(vm: Runtime, source: list[Instance]) -> Value:
    entries: Instance = vm.call(source[0], ENTRY_SET)
    if vm.is_instance(entries, _PREFIX + "Set"):
        return entries
    return view(vm, "Set", _FrozenEntries(state_of(entries, Entries).map))


def _view_class(interface: str, parent: str, readers: str, writers: str) -> Class:
    methods = {method: _passing_on(method) for method in erased(readers).split()}
    methods |= {method: refuse for method in writers.split(";") if method}
    if interface == "Map":
        methods["entrySet()"] = _entry_set
    parent = f"Collections.Unmodifiable{parent}" if parent else "Object"
    return Class(_PREFIX + interface, parent, interface, state=list, methods=methods)


class _NullFreeList(ArrayList):
    """What `List.of` and its kin make refuses even to look for null."""

    def contains(self, value: Value) -> bool:
        return self.find(value) >= 0

    def find(self, value: Value) -> int:
        return super().find(not_null(value))

    def index(self, index: int) -> int:
        if 0 < self.size() < 3 and not 0 <= index < self.size():
            raise fault("IndexOutOfBoundsException", f"Index: {index} Size: {self.size()}")
        return check_index(index, self.size(), "Array")


class _NullFreeMap(LinkedHashMap):
    def find(self, key: Value) -> Entry | None:
        return super().find(not_null(key))


def _list_of(vm: Runtime, values: Iterable[Value]) -> Instance:
    return view(vm, "List", _NullFreeList(vm, [*map(not_null, values)]))


def _distinct(vm: Runtime, pairs: Iterable[tuple[Value, Value]], what: str) -> _NullFreeMap:
    made = _NullFreeMap(vm)
    for key, value in pairs:
        if made.put(key, not_null(value)):
            raise fault("IllegalArgumentException", f"duplicate {what}: {text_of(vm, key)}")
    return made


def _set_of(vm: Runtime, values: Iterable[Value]) -> Instance:
    return view(vm, "Set", Keys(_distinct(vm, ((value, value) for value in values), "element")))


def _map_of(vm: Runtime, pairs: Iterable[tuple[Value, Value]]) -> Instance:
    return view(vm, "Map", _distinct(vm, pairs, "key"))


def _overloads(make: Callable[[Runtime, Any], Instance], counts: range) -> Methods:
    return {
        f"of({', '.join(['Object'] * count)})": lambda vm, *values: make(vm, values)
        for count in counts
    }


CLASSES = [
    *(_view_class(interface, *parts) for interface, parts in _VIEWS.items()),
    Class(_PREFIX + "RandomAccessList", "Collections.UnmodifiableList", "RandomAccess"),
    Class(
        "java/util/List",
        implements="SequencedCollection",
        flags=INTERFACE,
        statics={
            **_overloads(_list_of, range(11)),
            "copyOf(Collection)": _list_of,
            "of(Object[])": _list_of,
        },
    ),
    Class(
        "java/util/Set",
        implements="Collection",
        flags=INTERFACE,
        statics={
            **_overloads(_set_of, range(11)),
            "copyOf(Collection)": lambda vm, values: view(
                vm, "Set", set_of(_NullFreeMap(vm), values)
            ),
            "of(Object[])": _set_of,
        },
    ),
    Class(
        "java/util/Map",
        flags=INTERFACE,
        passed_as=pairs_of,
        statics={
            **_overloads(
                lambda vm, flat: _map_of(vm, [*zip(flat[::2], flat[1::2], strict=True)]),
                range(0, 21, 2),
            ),
            "copyOf(Map)": _map_of,
            "entry(Object, Object)": lambda vm, key, value: vm.new(
                FIXED_ENTRY, Entry(not_null(key), not_null(value))
            ),
            "ofEntries(Map.Entry[])": lambda vm, each: _map_of(vm, [pair_of(vm, e) for e in each]),
        },
    ),
]
