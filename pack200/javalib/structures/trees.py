"""The Python side of TreeMap."""

import copy
from collections.abc import Iterator

from pack200.interpreter.model import Instance
from pack200.interpreter.runtime import Runtime
from pack200.javalib.faults import require
from pack200.javalib.functions import order_of
from pack200.javalib.structures.mappings import Entry, Map
from pack200.javalib.structures.sequences import Versioned
from pack200.javalib.values import LOOP_STEPS, Value, search

Bound = tuple[Value, int] | None  # a key, and whether it is included


class TreeMap(Map):
    """A sorted list. A view is a copy that shares the list, with bounds and a direction."""

    java = "java/util/TreeMap"
    keys_java = "java/util/TreeSet"

    def __init__(self, vm: Runtime, comparator: Value = None) -> None:
        self.vm, self.comparator, self.order = vm, comparator, order_of(vm, comparator)
        self.sorted: list[Entry] = []
        self.changes = Versioned()
        self.bounds: tuple[Bound, Bound] = (None, None)
        self.descends = False

    @property
    def version(self) -> int:  # type: ignore[override]
        return self.changes.version

    def clone(self, twin: Instance) -> Map:
        made = copy.copy(self)
        made.sorted, made.changes = [], Versioned()
        return made.put_all(self.pairs())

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
            if bound:
                self.order(bound[0], bound[0])  # it must be comparable
                require(self._covers(bound[0], not bound[1]), f"{name} out of range")
        low, high = (last, first) if self.descends else (first, last)
        require(not (low and high) or self.order(low[0], high[0]) <= 0, "fromKey > toKey")
        view = copy.copy(self)
        view.bounds = (low or self.bounds[0], high or self.bounds[1])
        return view
