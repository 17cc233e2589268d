"""The Python side of every map, and the collections that are views of one."""

from collections.abc import Callable, Iterator

from pack200.interpreter.heap import OBJECT_SIZE
from pack200.interpreter.model import Instance
from pack200.javalib.faults import fault
from pack200.javalib.notation import State
from pack200.javalib.structures.sequences import Collection, Cursor, Versioned
from pack200.javalib.values import Value, equal, erased

Pairs = list[tuple[Value, Value]]

_KEY_SET = "java/util/AbstractMap$KeySet"
GET_KEY, GET_VALUE = erased("getKey()*"), erased("getValue()*")


class Entry(State):
    java = "java/util/AbstractMap$SimpleEntry"
    before: "Entry"  # its neighbours in a LinkedHashMap
    after: "Entry"

    def __init__(self, key: Value, value: Value, code: int = 0) -> None:
        self.key, self.value, self.code = key, value, code


class Map(Versioned):
    keys_java = _KEY_SET
    """The class that its keys appear as."""

    def size(self) -> int:
        raise NotImplementedError

    def find(self, key: Value) -> Entry | None:
        raise NotImplementedError

    def attach(self, key: Value, value: Value, computed: bool) -> None:
        """Add a key that is absent. `computed` is for `merge` and the `compute` methods."""
        raise NotImplementedError

    def detach(self, entry: Entry) -> None:
        raise NotImplementedError

    def entries(self) -> Iterator[Entry]:
        """Entries that it has gone past may be detached meanwhile."""
        raise NotImplementedError

    def clear(self) -> None:
        for entry in list(self.entries())[::-1]:
            self.detach(entry)

    def touch(self, entry: Entry) -> None:
        """Note an access."""

    def expect_more(self, count: int) -> None:
        """Called before `count` keys are put at once, and with 0 before one is computed."""

    def get(self, key: Value, default: Value = None) -> Value:
        entry = self.find(key)
        if entry is None:
            return default
        self.touch(entry)
        return entry.value

    def put(self, key: Value, value: Value) -> Value:
        entry = self.find(key)
        old = entry.value if entry else None
        self._store(entry, key, value, False)
        return old

    def pairs(self) -> Pairs:
        return [(entry.key, entry.value) for entry in self.entries()]

    def put_all(self, pairs: Pairs) -> "Map":
        if pairs:
            self.expect_more(len(pairs))
        for key, value in pairs:
            self.put(key, value)
        return self

    def remove(self, key: Value) -> Entry | None:
        entry = self.find(key)
        if entry:
            self.detach(entry)
        return entry

    def compute(self, key: Value, function: Callable[[Value], Value], keeps: bool = False) -> Value:
        """A result of null removes the key, unless the map `keeps` it."""
        self.expect_more(0)
        entry, version = self.find(key), self.version
        value = function(entry.value if entry else None)
        self.expect(version)
        if value is not None:
            self._store(entry, key, value, True)
        elif entry and not keeps:
            self.detach(entry)
        return value

    def _store(self, entry: Entry | None, key: Value, value: Value, computed: bool) -> None:
        if entry:
            entry.value = value
            self.touch(entry)
        else:
            self.vm.allocate(2 * OBJECT_SIZE)
            self.attach(key, value, computed)


class Values(Collection):
    java = "java/util/AbstractMap$Values"

    def __init__(self, source: Map) -> None:
        self.vm, self.map = source.vm, source

    def pick(self, entry: Entry) -> Value:
        return entry.value

    def size(self) -> int:
        return self.map.size()

    def cursor(self) -> Cursor:
        return _MapCursor(self)

    def clear(self) -> None:
        self.map.clear()


class Keys(Values):
    """A map's keys or, if it `can_add`, a set in its own right."""

    def __init__(self, source: Map, can_add: bool = False) -> None:
        super().__init__(source)
        self.can_add = can_add
        self.java = source.keys_java

    def clone(self, twin: Instance) -> "Keys | None":
        made = self.map.clone(twin)
        return Keys(made, self.can_add) if isinstance(made, Map) else None

    def pick(self, entry: Entry) -> Value:
        return entry.key

    def contains(self, value: Value) -> bool:
        return self.map.find(value) is not None

    def add(self, value: Value) -> bool:
        if not self.can_add:
            return super().add(value)
        version = self.map.version
        self.map.put(value, None)
        return self.map.version != version

    def remove(self, value: Value) -> bool:
        return self.map.remove(value) is not None


class Entries(Values):
    java = _KEY_SET

    def pick(self, entry: Entry) -> Value:
        return self.vm.new(entry.java, entry)

    def contains(self, value: Value) -> bool:
        if not self.vm.is_instance(value, "java/util/Map$Entry"):
            return False
        entry = self.map.find(self.vm.call(value, GET_KEY))
        return entry is not None and equal(self.vm, entry.value, self.vm.call(value, GET_VALUE))

    def remove(self, value: Value) -> bool:
        return self.contains(value) and bool(self.map.remove(self.vm.call(value, GET_KEY)))


class _MapCursor(Cursor):
    def __init__(self, view: Values) -> None:
        self.view = view
        self.version = view.map.version
        self.rest = view.map.entries()
        self.upcoming = next(self.rest, None)
        self.last: Entry | None = None

    def has_next(self) -> bool:
        return self.upcoming is not None

    def next(self) -> Value:
        self.view.map.expect(self.version)
        if self.upcoming is None:
            raise fault("NoSuchElementException")
        self.last, self.upcoming = self.upcoming, next(self.rest, None)
        return self.view.pick(self.last)

    def remove(self) -> None:
        if self.last is None:
            raise fault("IllegalStateException")
        self.view.map.expect(self.version)
        self.view.map.detach(self.last)
        self.last, self.version = None, self.view.map.version
