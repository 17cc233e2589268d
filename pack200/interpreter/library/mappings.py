"""The Python side of maps, each in Java's iteration order, and the sets that are views of them."""

# Runs interpreted.

import copy
import math
from collections.abc import Callable, Iterator

from pack200.interpreter.heap import OBJECT_SIZE, POINTER_SIZE
from pack200.interpreter.library.faults import fault, require
from pack200.interpreter.library.functions import order_of
from pack200.interpreter.library.sequences import Collection, Cursor, Versioned
from pack200.interpreter.library.table import State, wrap
from pack200.interpreter.library.values import LOOP_STEPS, Value, equal, erased, hash_of, search
from pack200.interpreter.model import Instance
from pack200.interpreter.resolution import lacking
from pack200.interpreter.runtime import Runtime

Pairs = list[tuple[Value, Value]]
Bound = tuple[Value, int] | None  # a key, and whether it is included

GET_KEY, GET_VALUE = erased("getKey()*"), erased("getValue()*")
_MAX_CHAIN = 8  # Java makes a tree of a longer bucket...
_MIN_TREE_TABLE = 64  # ...unless the table is smaller than this, in which case it grows


class Entry(State):
    java = "java/util/AbstractMap$SimpleEntry"
    before: "Entry"  # its neighbours in a LinkedHashMap
    after: "Entry"

    def __init__(self, key: Value, value: Value, code: int = 0) -> None:
        self.key, self.value, self.code = key, value, code


def _empty_ring() -> Entry:
    ring = Entry(None, None)
    ring.before = ring.after = ring
    return ring


class Map(Versioned):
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


def _table_size(wanted: float) -> int:
    return 1 << max(math.ceil(min(wanted, 1 << 30)) - 1, 0).bit_length()


class HashMap(Map):
    """Buckets in a table that doubles. The order of iteration is that of the buckets."""

    def __init__(self, vm: Runtime, capacity: int | None = None, load: float = 0.75) -> None:
        require(capacity is None or capacity >= 0, f"Illegal initial capacity: {capacity}")
        require(load > 0, f"Illegal load factor: {load}")
        self.vm, self.load = vm, load
        self.count = 0
        self.first_size = 0 if capacity is None else _table_size(capacity)
        self.table: list[tuple[Entry, ...]] = []  # made when first needed
        self.threshold = 0
        self.has_trees = False
        self._code = 0  # the hash of the key that was last sought

    def size(self) -> int:
        return self.count

    def find(self, key: Value) -> Entry | None:
        code = hash_of(self.vm, key) % 2**32
        code ^= code >> 16
        bucket = self.table[code % len(self.table)] if self.table else ()
        self.vm.spend(LOOP_STEPS * len(bucket))
        for entry in bucket:
            if entry.code == code and equal(self.vm, key, entry.key):
                return entry
        self._code = code
        return None

    def compute(self, key: Value, function: Callable[[Value], Value], keeps: bool = False) -> Value:
        def keeping_code(old: Value) -> Value:
            code, value = self._code, function(old)
            self._code = code
            return value

        return super().compute(key, keeping_code, keeps)

    def attach(self, key: Value, value: Value, computed: bool) -> None:
        self._attach(Entry(key, value, self._code), computed)

    def _attach(self, entry: Entry, computed: bool) -> None:
        if not self.table:
            self._grow()
        at = entry.code % len(self.table)
        bucket = self.table[at] = (entry, *self.table[at]) if computed else (*self.table[at], entry)
        self.count += 1
        self.version += 1
        if len(bucket) + computed > _MAX_CHAIN:
            if len(self.table) < _MIN_TREE_TABLE:
                self._grow()
            else:
                self.has_trees = True
        if self.count > self.threshold and not computed:
            self._grow()

    def detach(self, entry: Entry) -> None:
        at = entry.code % len(self.table)
        self.vm.spend(LOOP_STEPS * len(self.table[at]))
        self.table[at] = tuple(each for each in self.table[at] if each is not entry)
        self.count -= 1
        self.version += 1

    def clear(self) -> None:
        self.vm.spend(len(self.table))
        self.table, self.count, self.has_trees = [()] * len(self.table), 0, False
        self.version += 1

    def expect_more(self, count: int) -> None:
        if count and not self.table:
            self.first_size = max(self.first_size, _table_size(count / self.load))
        elif not count and (not self.table or self.count > self.threshold):
            self._grow()
        while self.table and count > self.threshold:
            self._grow()

    def _grow(self) -> None:
        old = self.table
        size = 2 * len(old) or self.first_size or 16
        self.vm.allocate(POINTER_SIZE * size)
        self.vm.spend(size + LOOP_STEPS * (len(old) + self.count))
        doubled = 2 * self.threshold if len(old) >= 16 else 0
        self.threshold = doubled or int(min(size * self.load, 1 << 31))
        self.table = [()] * size
        for at, bucket in enumerate(old):
            if bucket:
                self.table[at] = tuple(e for e in bucket if not e.code & len(old))
                self.table[at + len(old)] = tuple(e for e in bucket if e.code & len(old))

    def entries(self) -> Iterator[Entry]:
        if self.has_trees and self.count > 1 and self._has_fixed_order():
            raise lacking("the order of a HashMap or HashSet with more than 8 keys in one bucket")
        for bucket in self.table:
            self.vm.spend(LOOP_STEPS)
            yield from bucket

    def _has_fixed_order(self) -> bool:
        """In a tree, Java orders colliding keys that cannot be compared by their addresses."""
        for bucket in self.table:
            self.vm.spend(LOOP_STEPS * (len(bucket) + 1))
            if len({entry.code for entry in bucket}) < len(bucket):
                return self.vm.is_instance(bucket[0].key, "java/lang/Comparable")
        return True


class LinkedHashMap(HashMap):
    java = "java/util/LinkedHashMap"

    def __init__(
        self, vm: Runtime, capacity: int | None = None, load: float = 0.75, by_access: int = 0
    ) -> None:
        super().__init__(vm, capacity, load)
        self.by_access = by_access
        self.ring = _empty_ring()
        self.owner: Instance | None = None  # whose `removeEldestEntry` to ask

    def _attach(self, entry: Entry, computed: bool) -> None:
        super()._attach(entry, computed)
        self._link(entry)
        eldest = self.ring.after
        if self.owner and self.vm.call(
            self.owner, "removeEldestEntry(Ljava/util/Map$Entry;)Z", wrap(self.vm, eldest)
        ):
            self.remove(eldest.key)

    def _link(self, entry: Entry) -> None:
        entry.before, entry.after = self.ring.before, self.ring
        entry.before.after = self.ring.before = entry

    def detach(self, entry: Entry) -> None:
        super().detach(entry)
        entry.before.after, entry.after.before = entry.after, entry.before

    def clear(self) -> None:
        super().clear()
        self.ring = _empty_ring()

    def touch(self, entry: Entry) -> None:
        if self.by_access and entry.after is not self.ring:
            entry.before.after, entry.after.before = entry.after, entry.before
            self._link(entry)
            self.version += 1

    def end(self, is_last: bool) -> Entry | None:
        return (self.ring.before if is_last else self.ring.after) if self.count else None

    def entries(self) -> Iterator[Entry]:
        entry = self.ring
        while (entry := entry.after) is not self.ring:
            self.vm.spend(LOOP_STEPS)
            yield entry


class TreeMap(Map):
    """A sorted list. A view is a copy that shares the list, with bounds and a direction."""

    java = "java/util/TreeMap"

    def __init__(self, vm: Runtime, comparator: Value = None) -> None:
        self.vm, self.comparator, self.order = vm, comparator, order_of(vm, comparator)
        self.sorted: list[Entry] = []
        self.changes = Versioned()
        self.bounds: tuple[Bound, Bound] = (None, None)
        self.descends = False

    @property
    def version(self) -> int:  # type: ignore[override]
        return self.changes.version

    def _search(self, key: Value) -> int:
        return search(len(self.sorted), lambda at: -self.order(key, self.sorted[at].key))

    def _cut(self, key: Value, is_after: int) -> int:
        """The index just before, or just after, where the key is or would be."""
        at = self._search(key)
        return at + is_after if at >= 0 else ~at

    def _span(self) -> range:
        low, high = self.bounds
        start = self._cut(low[0], not low[1]) if low else 0
        return range(start, self._cut(*high) if high else len(self.sorted))

    def _covers(self, key: Value, closed: int = 0) -> bool:
        low, high = self.bounds
        return (not low or self.order(key, low[0]) + (low[1] or closed) > 0) and (
            not high or self.order(key, high[0]) - (high[1] or closed) < 0
        )

    def size(self) -> int:
        return len(self._span())

    def find(self, key: Value) -> Entry | None:
        if not self.sorted and not self.comparator:
            self.order(key, key)  # even the first key must be comparable
        at = self._search(key)
        return self.sorted[at] if at >= 0 and self._covers(key) else None

    def attach(self, key: Value, value: Value, computed: bool) -> None:
        require(self._covers(key), "key out of range")
        self._splice(self._cut(key, 0), 0, [Entry(key, value)])

    def detach(self, entry: Entry) -> None:
        self._splice(self._cut(entry.key, 0), 1, [])

    def clear(self) -> None:
        span = self._span()
        self._splice(span.start, len(span), [])

    def _splice(self, at: int, count: int, entries: list[Entry]) -> None:
        self.vm.spend(len(self.sorted) - at >> 6)
        self.sorted[at : at + count] = entries
        self.changes.version += 1

    def entries(self) -> Iterator[Entry]:
        # Counted from the far end, an index stays right when entries behind it go.
        span, size = self._span(), len(self.sorted)
        for at in reversed(span) if self.descends else range(span.start - size, span.stop - size):
            self.vm.spend(LOOP_STEPS)
            yield self.sorted[at]

    def end(self, is_last: bool) -> Entry | None:
        return next((self.reversed() if is_last else self).entries(), None)

    def nearest(self, key: Value, goes_on: bool, inclusive: bool) -> Entry | None:
        """The closest entry after the key in the view's order if it `goes_on`, else before."""
        span = self._span()
        if goes_on != self.descends:
            at = max(self._cut(key, not inclusive), span.start)
        else:
            at = min(self._cut(key, inclusive), span.stop) - 1
        return self.sorted[at] if at in span else None

    def reversed(self) -> "TreeMap":
        view = copy.copy(self)
        view.descends = not self.descends
        return view

    def part(self, first: Bound, last: Bound) -> "TreeMap":
        for name, bound in (("fromKey", first), ("toKey", last)):
            require(not bound or self._covers(bound[0], not bound[1]), f"{name} out of range")
        low, high = (last, first) if self.descends else (first, last)
        require(not (low and high) or self.order(low[0], high[0]) <= 0, "fromKey > toKey")
        view = copy.copy(self)
        view.bounds = (low or self.bounds[0], high or self.bounds[1])
        return view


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
        is_sorted = type(source) is TreeMap
        self.java = "java/util/TreeSet" if is_sorted else "java/util/AbstractMap$KeySet"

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
    java = "java/util/AbstractMap$KeySet"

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
