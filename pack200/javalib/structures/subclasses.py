"""The Python side of a program's own subclass of AbstractCollection or AbstractList."""

from pack200.interpreter.model import Instance
from pack200.interpreter.runtime import Runtime
from pack200.javalib.structures.sequences import Collection, Cursor, Sequence, Test
from pack200.javalib.values import ITERATOR, NEXT, Value, erased


class OwnCollection(Collection):
    def __init__(self, vm: Runtime, this: Instance) -> None:
        self.vm, self.this = vm, this

    def size(self) -> int:
        return int(self.vm.call(self.this, "size()I"))

    def cursor(self) -> Cursor:
        return _OwnCursor(self.vm, self.vm.call(self.this, ITERATOR))


class _OwnCursor(Cursor):
    def __init__(self, vm: Runtime, iterator: Value) -> None:
        self.vm, self.iterator = vm, iterator

    def has_next(self) -> bool:
        return bool(self.vm.call(self.iterator, "hasNext()Z"))

    def next(self) -> Value:
        value: Value = self.vm.call(self.iterator, NEXT)
        return value

    def remove(self) -> None:
        self.vm.call(self.iterator, "remove()V")


class OwnList(Sequence, OwnCollection):
    def is_random_access(self) -> bool:
        return self.vm.is_instance(self.this, "java/util/RandomAccess")

    def at(self, index: int) -> Value:
        value: Value = self.vm.call(self.this, erased("get(I)*"), index)
        return value

    def put(self, index: int, value: Value) -> None:
        self.vm.call(self.this, erased("set(I*)*"), index, value)

    def splice(self, start: int, end: int, values: list[Value]) -> None:
        for _ in range(start, end):
            self.vm.call(self.this, erased("remove(I)*"), start)
        for index, value in enumerate(values, start):
            self.vm.call(self.this, erased("add(I*)V"), index, value)

    def remove_if(self, test: Test) -> bool:
        return Collection.remove_if(self, test)  # it may be able to remove, and not to add
