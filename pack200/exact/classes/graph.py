"""The entries of the original's constant pool, in no order yet, and all references to them."""

from typing import Final, final

from librt.vecs import extend
from mypy_extensions import i32, i64

from pack200.exact.classes import outline as roles
from pack200.exact.classes.outline import Outline
from pack200.exact.classes.record import Answers, Record, damaged
from pack200.format import pools
from pack200.format.budget import VALUE_COST, Budget
from pack200.format.constants import Constants, first_is_reference, second_is_reference
from pack200.format.draft import Draft
from pack200.ints import IntList, magnitude, wrap32, zeros

# Which copy of a constant a link refers to. Higher numbers go on round the ring of copies.
NEW_COPY: Final = 0
LAST_USED: Final = 1
MOST_COPIES: Final = 256

# How a spare constant is named.
BY_ID: Final = 1
BY_STEP: Final = 2  # from the last that was named so
BY_RECENCY: Final = 3  # and higher, for those used longer ago
_RECENT: Final = 94  # so that each takes one byte
_MOST_NODES: Final = 2 * 0xFFFF


@final
class Graph:
    """A node is an entry of the pool, or a bootstrap method. Node 0 is null.

    A link refers to a node. The first links are the draft's gaps, and the rest the nodes' parts.
    """

    def __init__(self, constants: Constants, budget: Budget) -> None:
        self.constants: Final = constants
        self.links: Final = IntList()  # each holds a constant until it is resolved
        self.ids: Final = IntList()  # by node, as are the next three
        self.pools: Final = IntList()  # in which a Signature is a Utf8
        self.rings: Final = IntList()  # the next copy of the same constant
        self._link_ends: Final = IntList()
        self.bootstrap_methods: Final = IntList()
        self.spares: Final = IntList()  # the nodes that nothing refers to
        self.recent: Final = IntList()  # the constants that were last spare, the latest first
        self.stepped: i64 = 0
        self._budget: Final = budget
        self.first_defined: Final = constants.count()  # the first constant that the record adds
        self._last_used = zeros(0)  # by constant
        self._framed: Final = IntList()  # by node: whether a frame has referred to it
        self._habits: Final = zeros(2)  # the last choice for a MethodType, and in a frame
        self._resolved: i64 = 0
        self.forget()

    def forget(self) -> None:
        self.recent.size = 0
        self.stepped = self.first_defined - 1
        self._habits[0] = self._habits[1] = LAST_USED

    def count(self) -> i64:
        """With null."""
        return self.ids.size

    def first_link(self, node: i64) -> i64:
        return self._link_ends.at(node - 1)

    def end_link(self, node: i64) -> i64:
        return self._link_ends.at(node)

    def part(self, node: i64, at: i64) -> i64:
        return self.links.at(self.first_link(node) + at)

    def text(self, node: i64) -> bytes:
        return self.constants.text(self.ids.at(node))

    def list_bootstrap_methods(self) -> None:
        """In the order of first use."""
        self.bootstrap_methods.size = 0
        for node in range(1, self.count()):
            if self.pools.at(node) == pools.BOOTSTRAP_METHOD:
                self.bootstrap_methods.put(node)

    def build(self, draft: Draft, outline: Outline, answers: Answers) -> None:
        self._start(draft)
        asking = answers.may_copy()
        start: i64 = 0
        for piece in range(draft.piece_count()):
            role = outline.roles.at(piece)
            if role == roles.BOOTSTRAP_METHODS or role == roles.FRAMES:
                self._resolve(start, draft.first_gap(piece) + 1, asking, answers)
                start = draft.first_gap(piece + 1)
            if role == roles.BOOTSTRAP_METHODS:  # its rows are written afresh from the nodes
                for link in range(draft.first_gap(piece) + 1, start):
                    self.links.values[link] = 0
        self._resolve(start, self._resolved, asking, answers)
        self._resolve_parts(asking, answers)
        for piece in range(draft.piece_count()):
            if outline.roles.at(piece) == roles.FRAMES:
                for link in range(draft.first_gap(piece) + 1, draft.first_gap(piece + 1)):
                    self._resolve_in_frame(link, answers)
        self._resolve_parts(asking, answers)
        while naming := answers.spare():
            self.spares.put(self._add(self._spare(naming, answers), -1, answers))
            self._resolve_parts(asking, answers)

    def _start(self, draft: Draft) -> None:
        for node in range(1, self.count()):
            self._last_used[self.ids.at(node)] = 0
        self.spares.size = 0
        self._resolved = draft.gaps.size >> 1
        self.links.reserve(self._resolved)
        self.links.size = self._resolved
        links = self.links.values
        gaps = draft.gaps.values
        for gap in range(self._resolved):
            links[gap] = i32(magnitude(i64(gaps[2 * gap + 1])))
        for column in (self.ids, self.pools, self.rings, self._link_ends, self._framed):
            column.size = 0
            column.put(0)
        self._link_ends.values[0] = i32(self._resolved)
        self._make_room()

    def _make_room(self) -> None:
        """The recorder defines constants as it goes."""
        lacking = self.constants.count() - len(self._last_used)
        if lacking > 0:
            self._last_used = extend(self._last_used, zeros(lacking + len(self._last_used) // 8))

    def _resolve_parts(self, asking: bool, answers: Answers) -> None:
        while self._resolved < self.links.size:
            start = self._resolved
            self._resolved = self.links.size
            self._resolve(start, self._resolved, asking, answers)

    def _resolve(self, start: i64, end: i64, asking: bool, answers: Answers) -> None:
        links = self.links
        last_used = self._last_used
        for link in range(start, end):
            constant = links.at(link)
            node = i64(last_used[constant])
            if not node:
                node = self._add(constant, link, answers)
            elif self.pools.at(node) == pools.METHOD_TYPE:  # ecj makes one for each use
                node = self._choose(link, node, 0, answers)
            elif asking:
                node = self._choose(link, node, -1, answers)
            links.values[link] = i32(node)

    def _resolve_in_frame(self, link: i64, answers: Answers) -> None:
        """Up to javac 8, frames have their own copy of each Class that is no array."""
        constant = self.links.at(link)
        node = i64(self._last_used[constant])
        if not node:
            node = self._add(constant, link, answers)
        elif self._framed.at(node) or not self._is_plain_class(node):
            node = self._choose(link, node, -1, answers)
        else:
            node = self._choose(link, node, 1, answers)
        self._framed.values[node] = 1
        self.links.values[link] = i32(node)

    def _is_plain_class(self, node: i64) -> bool:
        return self.pools.at(node) == pools.CLASS and not self.constants.class_name(
            self.ids.at(node)
        ).startswith(b"[")

    def _choose(self, link: i64, node: i64, habit: i64, answers: Answers) -> i64:
        predicted = i64(LAST_USED) if habit < 0 else i64(self._habits[habit])
        choice = answers.copy(link, node, predicted) ^ predicted
        if choice > MOST_COPIES:
            raise damaged("names a copy of a constant that is too far")
        if habit >= 0:
            self._habits[habit] = i32(min(choice, LAST_USED))
        if choice == NEW_COPY:
            return self._add(self.ids.at(node), link, answers)
        if choice != LAST_USED:
            for _nth in range(choice - LAST_USED):
                node = self.rings.at(node)
            self._last_used[self.ids.at(node)] = i32(node)
        return node

    def _add(self, constant: i64, link: i64, answers: Answers) -> i64:
        constants = self.constants
        node = self.count()
        if node > _MOST_NODES:
            raise damaged("gives a class too many constants")
        pool = constants.pool(constant)
        self.ids.put(constant)
        self.pools.put(i64(pools.UTF8) if pool == pools.SIGNATURE else pool)
        self._framed.put(0)
        twin = i64(self._last_used[constant])
        self.rings.put(self.rings.at(twin) if twin else node)
        if twin:
            self.rings.values[twin] = i32(node)
        self._last_used[constant] = i32(node)
        if first_is_reference(pool):
            self.links.put(constants.first(constant))
        if second_is_reference(pool):
            self.links.put(constants.second(constant))
        elif pool == pools.BOOTSTRAP_METHOD:
            self._budget.decoded.spend(VALUE_COST * constants.part_count(constant))
            for at in range(constants.part_count(constant)):
                self.links.put(constants.part(constant, at))
        self._link_ends.put(self.links.size)
        answers.created(node, link)
        return node

    def _spare(self, naming: i64, answers: Answers) -> i64:
        recent = self.recent
        at = naming - BY_RECENCY
        if at >= recent.size:
            raise damaged("repeats a constant that it has not named")
        if at < 0:
            constant = answers.spare_id()
            if naming == BY_STEP:
                constant = self.stepped = self.stepped + constant
            if not 0 < constant < self.constants.count():
                raise damaged("names a constant that there is not")
            recent.size = at = min(recent.size, _RECENT - 1)
            recent.put(constant)
            self._make_room()
        bring_forward(recent, at, 0)
        return recent.at(0)


def bring_forward(items: IntList, source: i64, target: i64) -> None:
    item = items.values[source]
    while source > target:
        items.values[source] = items.values[source - 1]
        source -= 1
    items.values[target] = item


def define(constants: Constants, record: Record) -> None:
    """Add the constants that the record spells out, because the segment lacks them."""
    stream = record.definitions
    while stream.taken < stream.size:
        pool = stream.take() - 1
        if pool == pools.UTF8:
            size = stream.take()
            if size > record.texts.end - record.texts.pos:
                raise damaged("is cut short")
            constants.add_text(pool, record.texts.take(size))
            continue
        if not 0 < pool < pools.POOL_COUNT or pool == pools.SIGNATURE:
            raise damaged("defines a constant of no known kind")
        first = _part(constants, pool, stream.take(), first_is_reference(pool))
        second: i64 = 0
        arguments = IntList()
        if pool == pools.BOOTSTRAP_METHOD:
            for _nth in range(stream.take()):
                arguments.put(_part(constants, pool, stream.take(), True))
        elif has_second(pool):
            second = _part(constants, pool, stream.take(), second_is_reference(pool))
        constant = constants.add(pool, first, second)
        if pool == pools.BOOTSTRAP_METHOD:
            constants.set_parts(constant, arguments)


def has_second(pool: i64) -> bool:
    return second_is_reference(pool) or pool == pools.LONG or pool == pools.DOUBLE


def _part(constants: Constants, pool: i64, value: i64, is_reference: bool) -> i64:
    """A reference counts back from the new constant."""
    if not is_reference:
        return wrap32(value)
    part = constants.count() - value
    if not value or part <= 0 or not may_refer(pool, constants.pool(part)):
        raise damaged("defines a constant with a part of the wrong kind")
    return part


def may_refer(pool: i64, part: i64) -> bool:
    """Only to earlier pools, which keeps the graph shallow, and only to text where that is read."""
    if pool <= pools.DESCR or pool == pools.METHOD_TYPE:
        return part == pools.UTF8 or part == pools.SIGNATURE
    if pool <= pools.IMETHOD:
        return part == pools.CLASS or part == pools.DESCR
    return part < pool
