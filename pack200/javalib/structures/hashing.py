"""The Python side of HashMap and LinkedHashMap, in Java's iteration order."""

import math
from collections.abc import Callable, Iterator

from pack200.interpreter.heap import POINTER_SIZE
from pack200.interpreter.model import Instance
from pack200.interpreter.resolution import lacking
from pack200.interpreter.runtime import Runtime
from pack200.javalib.faults import require
from pack200.javalib.notation import wrap
from pack200.javalib.structures.mappings import Entry, Map
from pack200.javalib.values import LOOP_STEPS, Value, equal, hash_of

_MAX_CHAIN = 8  # Java makes a tree of a longer bucket...
_MIN_TREE_TABLE = 64  # ...unless the table is smaller than this, in which case it grows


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

    def clone(self, twin: Instance) -> Map:
        return HashMap(self.vm, None, self.load).put_all(self.pairs())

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


def _empty_ring() -> Entry:
    ring = Entry(None, None)
    ring.before = ring.after = ring
    return ring


class LinkedHashMap(HashMap):
    java = "java/util/LinkedHashMap"

    def __init__(
        self, vm: Runtime, capacity: int | None = None, load: float = 0.75, by_access: int = 0
    ) -> None:
        super().__init__(vm, capacity, load)
        self.by_access = by_access
        self.ring = _empty_ring()
        self.owner: Instance | None = None  # whose `removeEldestEntry` to ask

    def clone(self, twin: Instance) -> Map:
        made = LinkedHashMap(self.vm, None, self.load, self.by_access)
        made.put_all(self.pairs())
        made.owner = self.owner and twin
        return made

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
