"""The Python side of every collection, and that of lists and deques."""

import copy
from collections.abc import Callable, Iterator

from pack200.interpreter.heap import POINTER_SIZE
from pack200.interpreter.model import Instance
from pack200.interpreter.runtime import Runtime
from pack200.javalib.faults import check_index, fault, not_null, require
from pack200.javalib.functions import order_of
from pack200.javalib.notation import State
from pack200.javalib.system import storable
from pack200.javalib.values import LOOP_STEPS, Value, equal, in_order

Test = Callable[[Value], object]

RANDOM_ACCESS_SUBLIST = "java/util/AbstractList$RandomAccessSubList"


class Versioned(State):
    """Counts the changes in size, so that iterators and views can fail fast."""

    vm: Runtime
    version = 0

    def expect(self, version: int) -> None:
        if self.version != version:
            raise fault("ConcurrentModificationException")


class Cursor(State):
    java = "java/util/AbstractCollection$Itr"

    def has_next(self) -> bool:
        raise NotImplementedError

    def next(self) -> Value:
        raise NotImplementedError

    def remove(self) -> None:
        raise NotImplementedError


class Collection(Versioned):
    def size(self) -> int:
        raise NotImplementedError

    def cursor(self) -> Cursor:
        raise NotImplementedError

    def add(self, value: Value) -> bool:
        raise fault("UnsupportedOperationException")

    def __iter__(self) -> Iterator[Value]:
        cursor = self.cursor()
        while cursor.has_next():
            self.vm.spend(2 * LOOP_STEPS)
            yield cursor.next()

    def contains(self, value: Value) -> bool:
        return any(equal(self.vm, value, each) for each in self)

    def remove(self, value: Value) -> bool:
        return self._remove_each(lambda each: equal(self.vm, value, each), just_one=True)

    def remove_if(self, test: Test) -> bool:
        return self._remove_each(test, just_one=False)

    def clear(self) -> None:
        self.remove_if(lambda value: True)

    def _remove_each(self, test: Test, just_one: bool) -> bool:
        cursor, removed = self.cursor(), False
        while cursor.has_next() and not (removed and just_one):
            self.vm.spend(2 * LOOP_STEPS)
            if test(cursor.next()):
                cursor.remove()
                removed = True
        return removed


class Sequence(Collection):
    """A collection with indexes. A subclass gives `size`, `at`, `put` and `splice`."""

    def at(self, index: int) -> Value:
        raise NotImplementedError

    def put(self, index: int, value: Value) -> None:
        raise NotImplementedError

    def splice(self, start: int, end: int, values: list[Value]) -> None:
        raise NotImplementedError

    def is_random_access(self) -> bool:
        return self.vm.load(self.java).is_subtype_of(self.vm.load("java/util/RandomAccess"))

    def index(self, index: int) -> int:
        return check_index(index, self.size())

    def gap(self, index: int) -> int:
        """Check a place between elements."""
        if not 0 <= index <= self.size():
            raise fault("IndexOutOfBoundsException", f"Index: {index}, Size: {self.size()}")
        return index

    def cursor(self, start: int = 0) -> "ListCursor":
        return ListCursor(self, self.gap(start))

    def get(self, index: int) -> Value:
        return self.at(self.index(index))

    def set(self, index: int, value: Value) -> Value:
        old = self.get(index)
        self.put(index, value)
        return old

    def insert(self, index: int, values: list[Value]) -> bool:
        self.splice(self.gap(index), index, values)
        return bool(values)

    def add(self, value: Value) -> bool:
        return self.insert(self.size(), [value])

    def delete(self, index: int) -> Value:
        old = self.get(index)
        self.splice(index, index + 1, [])
        return old

    def find(self, value: Value) -> int:
        return next((at for at, each in enumerate(self) if equal(self.vm, value, each)), -1)

    def remove_if(self, test: Test) -> bool:
        version, size = self.version, self.size()
        kept = [value for value in self if not test(value)]
        self.expect(version)
        if len(kept) < size:
            self.splice(0, size, kept)
        return len(kept) < size

    def sort(self, comparator: Value) -> None:
        version = self.version
        ordered = in_order(self.vm, self, order_of(self.vm, comparator))
        self.expect(version)
        for index, value in enumerate(ordered):
            self.put(index, value)

    def part(self, start: int, end: int) -> "Sequence":
        if start < 0 or end > self.size():
            message = f"fromIndex = {start}" if start < 0 else f"toIndex = {end}"
            raise fault("IndexOutOfBoundsException", message)
        require(start <= end, f"fromIndex({start}) > toIndex({end})")
        return SubList(self, start, end - start)


class ListCursor(Cursor):
    java = "java/util/AbstractList$ListItr"

    def __init__(self, sequence: Sequence, position: int) -> None:
        self.sequence = sequence
        self.position = position
        self.last = -1
        self.version = sequence.version

    def has_next(self) -> bool:
        return self.position != self.sequence.size()

    def next(self) -> Value:
        return self._visit(self.position, self.position + 1)

    def previous(self) -> Value:
        return self._visit(self.position - 1, self.position - 1)

    def _visit(self, index: int, position: int) -> Value:
        self.sequence.expect(self.version)
        if not 0 <= index < self.sequence.size():
            raise fault("NoSuchElementException")
        self.last, self.position = index, position
        return self.sequence.at(index)

    def set(self, value: Value) -> None:
        self.sequence.put(self._current(), value)

    def remove(self) -> None:
        self.sequence.delete(self._current())
        self.position, self.last, self.version = self.last, -1, self.sequence.version

    def add(self, value: Value) -> None:
        self.sequence.expect(self.version)
        self.sequence.insert(self.position, [value])
        self.position, self.last, self.version = self.position + 1, -1, self.sequence.version

    def _current(self) -> int:
        if self.last < 0:
            raise fault("IllegalStateException")
        self.sequence.expect(self.version)
        return self.last


class ArrayList(Sequence):
    java = "java/util/ArrayList"

    def __init__(self, vm: Runtime, values: list[Value] | None = None) -> None:
        self.vm = vm
        self.items: list[Value] = []
        self.splice(0, 0, values or [])

    def clone(self, twin: Instance) -> "ArrayList":
        made = copy.copy(self)
        made.items = []
        made.splice(0, 0, self.items)
        return made

    def size(self) -> int:
        return len(self.items)

    def at(self, index: int) -> Value:
        return self.items[index]

    def put(self, index: int, value: Value) -> None:
        self.items[index] = value

    def splice(self, start: int, end: int, values: list[Value]) -> None:
        self.vm.allocate(POINTER_SIZE * len(values))
        self.vm.spend(len(values) + end - start + (len(self.items) - end >> 6))
        self.items[start:end] = values
        self.version += 1


class LinkedList(ArrayList):
    java = "java/util/LinkedList"

    def index(self, index: int) -> int:
        if index == self.size():
            raise fault("IndexOutOfBoundsException", f"Index: {index}, Size: {index}")
        return self.gap(index)

    def cursor(self, start: int = 0) -> ListCursor:
        return _LinkCursor(self, self.gap(start))


class _LinkCursor(ListCursor):
    def has_next(self) -> bool:
        return self.position < self.sequence.size()


class Vector(ArrayList):
    java = "java/util/Vector"

    def index(self, index: int) -> int:
        if index >= self.size():
            raise fault("ArrayIndexOutOfBoundsException", f"Array index out of range: {index}")
        return check_index(index, self.size(), "Array")

    def insert(self, index: int, values: list[Value]) -> bool:
        if not 0 <= index <= self.size():
            raise fault("ArrayIndexOutOfBoundsException", f"{index} > {self.size()}")
        return super().insert(index, values)


class ArrayDeque(ArrayList):
    java = "java/util/ArrayDeque"

    def splice(self, start: int, end: int, values: list[Value]) -> None:
        super().splice(start, end, [not_null(value) for value in values])


class ArrayView(ArrayList):
    """What `Arrays.asList` gives."""

    java = "java/util/Arrays$ArrayList"

    def __init__(self, vm: Runtime, array: Instance) -> None:
        self.vm, self.array, self.items = vm, array, array.values

    def index(self, index: int) -> int:
        return check_index(index, self.size(), "Array")

    def put(self, index: int, value: Value) -> None:
        self.items[index] = storable(self.vm, self.array, value)

    def splice(self, start: int, end: int, values: list[Value]) -> None:
        if values or end > start:
            raise fault("UnsupportedOperationException")


class _View(Sequence):
    def __init__(self, whole: Sequence) -> None:
        self.vm, self._whole = whole.vm, whole

    @property
    def whole(self) -> Sequence:
        self.vm.spend(LOOP_STEPS)  # views of views can be deep
        return self._whole

    @property
    def version(self) -> int:  # type: ignore[override]
        return self.whole.version


class SubList(_View):
    java = "java/util/AbstractList$SubList"

    def __init__(self, whole: Sequence, start: int, length: int) -> None:
        super().__init__(whole)
        self.start, self.length, self.known = start, length, whole.version
        if whole.is_random_access():
            self.java = RANDOM_ACCESS_SUBLIST

    def size(self) -> int:
        self.expect(self.known)
        return self.length

    def at(self, index: int) -> Value:
        return self.whole.at(self.start + index)

    def put(self, index: int, value: Value) -> None:
        self.whole.put(self.start + index, value)

    def splice(self, start: int, end: int, values: list[Value]) -> None:
        self.whole.splice(self.start + start, self.start + end, values)
        self.length += len(values) - (end - start)
        self.known = self.version


class Reversed(_View):
    def __init__(self, whole: Sequence, java: str = SubList.java) -> None:
        super().__init__(whole)
        self.java = java

    def size(self) -> int:
        return self.whole.size()

    def at(self, index: int) -> Value:
        return self.whole.at(self.size() - 1 - index)

    def put(self, index: int, value: Value) -> None:
        self.whole.put(self.size() - 1 - index, value)

    def splice(self, start: int, end: int, values: list[Value]) -> None:
        size = self.size()
        self.whole.splice(size - end, size - start, values[::-1])
