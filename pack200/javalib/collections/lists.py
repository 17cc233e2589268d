"""The methods that all collections share, and the classes of lists, queues and deques."""

from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import Any

from pack200.interpreter.model import Instance
from pack200.interpreter.runtime import Runtime
from pack200.javalib.faults import fault, not_null, refuse, require
from pack200.javalib.notation import ABSTRACT, INTERFACE, Class, Methods, state_of
from pack200.javalib.structures.heaps import Heap
from pack200.javalib.structures.sequences import (
    RANDOM_ACCESS_SUBLIST,
    ArrayDeque,
    ArrayList,
    ArrayView,
    Collection,
    Cursor,
    LinkedList,
    ListCursor,
    Reversed,
    Sequence,
    SubList,
    Vector,
)
from pack200.javalib.structures.subclasses import OwnCollection, OwnList
from pack200.javalib.system import storable
from pack200.javalib.values import (
    Value,
    equal,
    erased,
    gather,
    hash_of,
    iterate,
    join,
    polynomial,
    text_of,
)

ADD, CONTAINS, SIZE = erased("add(*)Z"), erased("contains(*)Z"), "size()I"
OBJECTS = erased("[*")
_END = object()


def elements(vm: Runtime, collection: Value) -> Iterable[Value]:
    """A subclass may have an iterator of its own."""
    if collection and collection.cls.builtin and isinstance(collection.state, Collection):
        return collection.state
    return iterate(vm, collection)


def snapshot(vm: Runtime, collection: Value) -> list[Value]:
    return gather(vm, elements(vm, collection))


def add_all(vm: Runtime, this: Value, values: list[Value]) -> bool:
    return sum(vm.call(this, ADD, value) for value in values) > 0


def contains_all(vm: Runtime, this: Value, values: Iterable[Value]) -> bool:
    return all(vm.call(this, CONTAINS, value) for value in values)


def comparator_of(vm: Runtime, source: Value) -> Any:
    """A copy of a sorted collection or map keeps its order."""
    kinds = ("java/util/SortedSet", "java/util/SortedMap", Heap.java)
    is_sorted = any(vm.is_instance(source, kind) for kind in kinds)
    return vm.call(source, "comparator()Ljava/util/Comparator;") if is_sorted else None


def _describe(vm: Runtime, this: Value) -> str:
    parts = ("(this Collection)" if x is this else text_of(vm, x) for x in elements(vm, this))
    return f"[{join(vm, parts, ', ')}]"


def _to_array(vm: Runtime, this: Value, given: Value) -> Instance:
    values, array = snapshot(vm, this), not_null(given)
    require(vm.is_instance(array, OBJECTS))
    if len(array.values) < len(values):
        array = vm.blank_array(array.cls, len(values))
    for index, value in enumerate([*values, None][: len(array.values)]):
        array.values[index] = storable(vm, array, value)
    return array


def _removing(wanted: bool) -> Callable[..., bool]:
    def method(vm: Runtime, collection: Collection, other: Value) -> bool:
        not_null(other)
        return collection.remove_if(lambda value: vm.call(other, CONTAINS, value) == wanted)

    return method


def _for_each(sequence: Sequence, action: Callable[[Value], Value], stores: bool = False) -> None:
    version = sequence.version
    for index, value in enumerate(sequence):
        result = action(value)
        sequence.expect(version)
        if stores:
            sequence.put(index, result)


def _lists_equal(vm: Runtime, this: Value, other: Value) -> bool:
    if this is other or not vm.is_instance(other, "java/util/List"):
        return this is other
    pairs = zip_longest(elements(vm, this), elements(vm, other), fillvalue=_END)
    return all(_END not in pair and equal(vm, *pair) for pair in pairs)


def _last_index(sequence: Sequence, value: Value) -> int:
    index = Reversed(sequence).find(value)
    return index if index < 0 else sequence.size() - 1 - index


def _sort(sequence: Sequence, comparator: Value) -> None:
    sequence.sort(comparator)
    if type(sequence) is ArrayList:  # the one list that counts this as a change
        sequence.version += 1


def _end(is_last: bool, removes: bool, missing: str | None = None) -> Callable[[Sequence], Value]:
    """Look at or take one end. If there is none, give null or throw the `missing` exception."""

    def method(sequence: Sequence) -> Value:
        if size := sequence.size():
            index = size - 1 if is_last else 0
            return sequence.delete(index) if removes else sequence.at(index)
        if missing:
            raise fault(missing)
        return None

    return method


def _push(sequence: Sequence, value: Value) -> bool:
    return sequence.insert(0, [value])


def _constructors(kind: type[ArrayList]) -> Methods:
    def with_capacity(vm: Runtime, capacity: int) -> ArrayList:
        require(capacity >= 0 or kind is ArrayDeque, f"Illegal Capacity: {capacity}")
        return kind(vm)

    return {
        "<init>()": lambda vm: kind(vm),
        "<init>(Collection)": lambda vm, values: kind(vm, values),
        "<init>(int)": with_capacity,
    }


def _sized_heap(vm: Runtime, capacity: int, comparator: Value = None) -> Heap:
    require(capacity > 0)
    return Heap(vm, comparator)


def _through(pairs: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in erased(pairs).split())


_COLLECTION: Methods = {
    "<init>()": lambda vm, this: OwnCollection(vm, this),
    "add(Object)": lambda collection, value: collection.add(value),
    "addAll(Collection)": add_all,
    "clear()": lambda collection: collection.clear(),
    "contains(Object)": lambda collection, value: collection.contains(value),
    "containsAll(Collection)": contains_all,
    "isEmpty()": lambda collection: not collection.size(),
    "iterator()": lambda collection: collection.cursor(),
    "remove(Object)": lambda collection, value: collection.remove(value),
    "removeAll(Collection?)": _removing(True),
    "removeIf(Predicate)": lambda collection, test: collection.remove_if(test),
    "retainAll(Collection?)": _removing(False),
    "size()": lambda collection: collection.size(),
    "toArray()": lambda vm, this: vm.array(OBJECTS, snapshot(vm, this)),
    "toArray(IntFunction)": lambda vm, this, make: _to_array(vm, this, make(0)),
    "toArray(Object[]?)": _to_array,
    "toString()": _describe,
}
_ENDS: Methods = {
    "addFirst(Object)": _push,
    "addLast(Object)": Sequence.add,
    "getFirst()": _end(False, False, "NoSuchElementException"),
    "getLast()": _end(True, False, "NoSuchElementException"),
    "removeFirst()": _end(False, True, "NoSuchElementException"),
    "removeLast()": _end(True, True, "NoSuchElementException"),
}
_LIST: Methods = {
    **_ENDS,
    "<init>()": lambda vm, this: OwnList(vm, this),
    "add|set(int, Object)": refuse,
    "addAll(int, Collection)": Sequence.insert,
    "equals(Object)": _lists_equal,
    "forEach(Consumer)": _for_each,
    "get(int)": Sequence.get,
    "hashCode()": lambda vm, sequence: polynomial((hash_of(vm, x) for x in sequence), 1),
    "indexOf(Object)": Sequence.find,
    "lastIndexOf(Object)": _last_index,
    "listIterator()": Sequence.cursor,
    "listIterator(int)": Sequence.cursor,
    "remove(int)": refuse,
    "replaceAll(UnaryOperator)": lambda sequence, change: _for_each(sequence, change, True),
    "reversed()": Reversed,
    "sort(Comparator?)": _sort,
    "subList(int, int)": Sequence.part,
}
# What the built-in lists add to AbstractList.
_EDITS: Methods = {
    "add(int, Object)": lambda sequence, at, value: sequence.insert(at, [value]),
    "addAll(Collection)": lambda sequence, values: sequence.insert(sequence.size(), values),
    "remove(int)": Sequence.delete,
    "set(int, Object)": Sequence.set,
}
_QUEUE: Methods = {
    "element()": _ENDS["getFirst()"],
    "offer(Object)": _COLLECTION["add(Object)"],
    "peek()": _end(False, False),
    "poll()": _end(False, True),
    "remove()": _ENDS["removeFirst()"],
}
_DEQUE: Methods = {
    **_ENDS,
    **_QUEUE,
    "descendingIterator()": lambda sequence: Reversed(sequence).cursor(),
    "offerFirst|push(Object)": _push,
    "offerLast(Object)": Sequence.add,
    "peekFirst()": _QUEUE["peek()"],
    "peekLast()": _end(True, False),
    "pollFirst()": _QUEUE["poll()"],
    "pollLast()": _end(True, True),
    "pop()": _ENDS["removeFirst()"],
    "removeFirstOccurrence(Object)": Collection.remove,
    "removeLastOccurrence(Object)": lambda sequence, value: Reversed(sequence).remove(value),
    "reversed()": lambda this: Reversed(
        state_of(this, Sequence),
        LinkedList.java if isinstance(this.state, LinkedList) else ArrayDeque.java,
    ),
}
_CAPACITY: Methods = {"ensureCapacity(int)": lambda _, size: None, "trimToSize()": lambda _: None}
_ELEMENTS: Methods = {
    "addElement(Object)": Sequence.add,
    "elementAt(int)": Sequence.get,
    "firstElement()": _ENDS["getFirst()"],
    "lastElement()": _ENDS["getLast()"],
}
_DEQUE_THROUGH = _through(
    "element()=getFirst()* offerFirst(*)=addFirst(*)V offerLast(*)=addLast(*)V"
    " pop()=removeFirst()* push(*)=addFirst(*)V remove()=removeFirst()*"
)

CLASSES = [
    Class("java/util/Collection", implements="Iterable", flags=INTERFACE, passed_as=snapshot),
    Class("java/util/SequencedCollection", implements="Collection", flags=INTERFACE),
    Class("java/util/Queue", implements="Collection", flags=INTERFACE),
    Class("java/util/Deque", implements="Queue SequencedCollection", flags=INTERFACE),
    Class("java/util/ListIterator", implements="Iterator", flags=INTERFACE),
    Class(
        "java/util/AbstractCollection",
        implements="Collection",
        flags=ABSTRACT,
        state=Collection,
        methods=_COLLECTION,
    ),
    Class("java/util/AbstractList", "AbstractCollection", "List", ABSTRACT, Sequence, None, _LIST),
    Class(
        ArrayView.java, "AbstractList", "RandomAccess Serializable", state=Sequence, methods=_EDITS
    ),
    Class(SubList.java, "AbstractList", state=Sequence, methods=_EDITS),
    Class(RANDOM_ACCESS_SUBLIST, "AbstractList.SubList", "RandomAccess"),
    *(
        Class(
            kind.java,
            "AbstractList",
            "RandomAccess Cloneable Serializable",
            state=ArrayList,
            methods={**_constructors(kind), **_EDITS, **_CAPACITY, **more},
        )
        for kind, more in ((ArrayList, {}), (Vector, _ELEMENTS))
    ),
    Class(
        "java/util/Stack",
        "Vector",
        state=ArrayList,
        methods={
            "<init>()": lambda vm: Vector(vm),
            "empty()": _COLLECTION["isEmpty()"],
            "peek()": _end(True, False, "EmptyStackException"),
            "pop()": _end(True, True, "EmptyStackException"),
            "push(Object)": lambda stack, value: stack.add(value) and value,
            "search(Object)": lambda stack, value: Reversed(stack).find(value) + 1 or -1,
        },
    ),
    Class(
        LinkedList.java,
        "AbstractList",
        "Deque Cloneable Serializable",
        state=Sequence,
        methods={**_constructors(LinkedList), **_EDITS, **_DEQUE},
        through=_DEQUE_THROUGH | _through("offer(*)=add(*)Z"),
    ),
    Class(
        ArrayDeque.java,
        "AbstractCollection",
        "Deque Cloneable Serializable",
        state=Sequence,
        methods={**_constructors(ArrayDeque), **_DEQUE, "add(Object)": Sequence.add},
        through=_DEQUE_THROUGH
        | _through("add(*)=addLast(*)V offer(*)=offerLast(*)Z peek()=peekFirst()*")
        | _through("poll()=pollFirst()*"),
    ),
    Class(
        Heap.java,
        "AbstractCollection",
        "Queue Serializable",
        state=Heap,
        methods={
            **_QUEUE,
            "<init>()": lambda vm: Heap(vm),
            "<init>(Collection?|PriorityQueue?|SortedSet?)": lambda vm, source: Heap(
                vm, comparator_of(vm, source), snapshot(vm, source)
            ),
            "<init>(Comparator?)": lambda vm, comparator: Heap(vm, comparator),
            "<init>(int)": _sized_heap,
            "<init>(int, Comparator?)": _sized_heap,
            "add(Object)": Heap.add,
            "comparator()": lambda heap: heap.comparator,
        },
        through=_through("add(*)=offer(*)Z"),
    ),
    Class(
        Cursor.java,
        implements="Iterator",
        state=Cursor,
        methods={
            "hasNext()": lambda cursor: cursor.has_next(),
            "next()": lambda cursor: cursor.next(),
            "remove()": lambda cursor: cursor.remove(),
        },
    ),
    Class(
        ListCursor.java,
        "AbstractCollection.Itr",
        "ListIterator",
        state=ListCursor,
        methods={
            "add(Object)": ListCursor.add,
            "hasPrevious()": lambda cursor: cursor.position > 0,
            "nextIndex()": lambda cursor: cursor.position,
            "previous()": ListCursor.previous,
            "previousIndex()": lambda cursor: cursor.position - 1,
            "set(Object)": ListCursor.set,
        },
    ),
]
