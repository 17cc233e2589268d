"""The Python side of PriorityQueue."""

from pack200.interpreter.resolution import lacking
from pack200.interpreter.runtime import Runtime
from pack200.javalib.functions import order_of
from pack200.javalib.structures.sequences import ArrayDeque, Cursor, ListCursor, Test
from pack200.javalib.values import Value


class Heap(ArrayDeque):
    """A binary heap. Its array is the order in which a PriorityQueue iterates."""

    java = "java/util/PriorityQueue"

    def __init__(
        self, vm: Runtime, comparator: Value = None, values: list[Value] | None = None
    ) -> None:
        super().__init__(vm, values)
        self.comparator = comparator
        self.order = order_of(vm, comparator)
        self._heapify()

    def cursor(self, start: int = 0) -> ListCursor:
        return _HeapCursor(self, start)

    def add(self, value: Value) -> bool:
        if not self.items and not self.comparator:
            self.order(value, value)  # even the first must be comparable
        super().add(value)
        self._sift_up(len(self.items) - 1, value)
        return True

    def delete(self, index: int) -> Value:
        old, last = self.get(index), super().delete(len(self.items) - 1)
        if index < len(self.items) and self._sift_down(index, last) == index:
            self._sift_up(index, last)
        return old

    def remove(self, value: Value) -> bool:
        index = self.find(value)
        return index >= 0 and self.delete(index) is not None

    def remove_if(self, test: Test) -> bool:
        removed = super().remove_if(test)
        if removed:
            self._heapify()
        return removed

    def _heapify(self) -> None:
        for index in reversed(range(len(self.items) // 2)):
            self._sift_down(index, self.items[index])

    def _sift_up(self, index: int, value: Value) -> None:
        items = self.items
        while index and self.order(value, items[parent := (index - 1) // 2]) < 0:
            items[index], index = items[parent], parent
        items[index] = value

    def _sift_down(self, index: int, value: Value) -> int:
        items = self.items
        while (child := 2 * index + 1) < len(items):
            if child + 1 < len(items) and self.order(items[child], items[child + 1]) > 0:
                child += 1
            if self.order(value, items[child]) <= 0:
                break
            items[index], index = items[child], child
        items[index] = value
        return index


class _HeapCursor(ListCursor):
    java = Cursor.java

    def remove(self) -> None:
        raise lacking("removal through the iterator of a PriorityQueue")
