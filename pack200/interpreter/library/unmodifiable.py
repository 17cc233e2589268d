"""Read-only views of collections, and the `of` and `copyOf` methods that are made from them."""

# Runs interpreted.

from collections.abc import Callable, Iterable
from typing import Any

from pack200.interpreter.library.faults import fault, not_null
from pack200.interpreter.library.mappings import Entry, LinkedHashMap
from pack200.interpreter.library.maps import FIXED_ENTRY, pair_of, pairs_of, refuse, set_of
from pack200.interpreter.library.sequences import ArrayList
from pack200.interpreter.library.table import INTERFACE, Class, Methods, wrap
from pack200.interpreter.library.values import Value, erased, text_of
from pack200.interpreter.model import Instance
from pack200.interpreter.runtime import Runtime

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
    return vm.new(_PREFIX + interface, [not_null(wrap(vm, source))])


def _passing_on(method: str) -> Callable[..., Any]:
    part = method.partition(")Ljava/util/")[2].rstrip(";")

    def native(vm: Runtime, source: list[Instance], *arguments: Any) -> Any:
        result = vm.call(source[0], method, *arguments)
        return view(vm, part, result) if part else result

    return native


def _entry_set(vm: Runtime, source: list[Instance]) -> Instance:
    """A copy, whose entries cannot be changed either."""
    entries = set_of(LinkedHashMap(vm), [])
    for pair in pairs_of(vm, source[0]):
        entries.add(vm.new(FIXED_ENTRY, Entry(*pair)))
    return view(vm, "Set", entries)


def _view_class(interface: str, parent: str, readers: str, writers: str) -> Class:
    methods = {method: _passing_on(method) for method in erased(readers).split()}
    methods |= {method: refuse for method in writers.split(";") if method}
    if interface == "Map":
        methods["entrySet()"] = _entry_set
    parent = f"Collections.Unmodifiable{parent}" if parent else "Object"
    return Class(_PREFIX + interface, parent, interface, state=list, methods=methods)


def fixed_list(vm: Runtime, values: Iterable[Value]) -> Instance:
    return view(vm, "List", ArrayList(vm, list(values)))


def fixed_set(vm: Runtime, values: Iterable[Value]) -> Instance:
    return view(vm, "Set", set_of(LinkedHashMap(vm), list(values)))


def fixed_map(vm: Runtime, pairs: Iterable[tuple[Value, Value]]) -> Instance:
    return view(vm, "Map", vm.new("java/util/LinkedHashMap", LinkedHashMap(vm).put_all([*pairs])))


def _distinct(vm: Runtime, values: Iterable[Value], what: str) -> list[Value]:
    seen = set_of(LinkedHashMap(vm), [])
    for value in values:
        if not seen.add(not_null(value)):
            raise fault("IllegalArgumentException", f"duplicate {what}: {text_of(vm, value)}")
    return list(seen)


def _list_of(vm: Runtime, values: Iterable[Value]) -> Instance:
    return fixed_list(vm, map(not_null, values))


def _set_of(vm: Runtime, values: Iterable[Value]) -> Instance:
    return fixed_set(vm, _distinct(vm, values, "element"))


def _map_of(vm: Runtime, pairs: list[Any]) -> Instance:
    _distinct(vm, (key for key, _ in pairs), "key")
    return fixed_map(vm, ((key, not_null(value)) for key, value in pairs))


def _overloads(make: Callable[[Runtime, Any], Instance], counts: range) -> Methods:
    return {
        f"of({', '.join(['Object'] * count)})": lambda vm, *values: make(vm, values)
        for count in counts
    }


CLASSES = [
    *(_view_class(interface, *parts) for interface, parts in _VIEWS.items()),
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
            "copyOf(Collection)": lambda vm, values: fixed_set(vm, map(not_null, values)),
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
