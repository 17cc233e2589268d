"""Answers the model's questions from the original class, and writes the answers down."""

from typing import Final, final

from mypy_extensions import i32, i64, mypyc_attr

from pack200.errors import Pack200Error
from pack200.exact.classes import graph as graphs
from pack200.exact.classes import numbering as moves
from pack200.exact.classes import walks
from pack200.exact.classes.catalogue import Catalogue
from pack200.exact.classes.model import Model
from pack200.exact.classes.original import Original, unlike
from pack200.exact.classes.record import Answers, Record
from pack200.ints import IntList, zeros

_REACH: Final = 12  # how far a constant may come after its first part
_MOST_SEARCHED: Final = 1000  # a class's cost, up to which all roots are searched for each jump


@mypyc_attr(native_class=False)  # see `Pack200Error`
class TooCostly(Pack200Error):
    """This style already needs more corrections than another."""


@final
class Witness(Answers):
    """For one class. Choosing the moves is a matter of judgement, and no part of the format."""

    def __init__(
        self, record: Record, model: Model, original: Original, catalogue: Catalogue
    ) -> None:
        super().__init__(record)
        self.entries: Final = IntList()  # by link
        self.most: i64 = 0  # corrections, before the style is given up
        self._model: Final = model
        self._graph: Final = model.graph
        self._numbering: Final = model.numbering
        self._original: Final = original
        self._catalogue: Final = catalogue
        self._nodes: Final = zeros(original.entry_count())  # by entry
        self._origins: Final = IntList()  # by node: its entry
        self._origins.put(0)
        self._spares: list[int] | None = None  # their entries, the last first
        self._spare: i64 = 0
        self._order: Final = IntList()  # the nodes, as the pool has them
        self._places = zeros(0)  # by node: where it is in `_order`
        self._wanted: list[int] = []
        self._argument: i64 = 0  # of the last answer
        self._missed_at: i64 = 0
        self._misses: i64 = 0

    def swap(self, first: i64, second: i64, predicted: bool) -> bool:
        starts = self._original.starts
        return self.record.swaps.write(i64((starts[second] < starts[first]) != predicted)) != 0

    def may_copy(self) -> bool:
        return True

    def copy(self, link: i64, node: i64, predicted: i64) -> i64:
        entry = self.entries.at(link)
        choice: i64 = graphs.LAST_USED
        if self._origins.at(node) != entry:
            wanted = i64(self._nodes[entry]) if entry < len(self._nodes) else i64(0)
            while wanted and node != wanted and choice <= graphs.MOST_COPIES:
                node = self._graph.rings.at(node)
                choice += 1
            if not wanted:
                choice = graphs.NEW_COPY
        return self.record.copies.write(choice ^ predicted)

    def created(self, node: i64, link: i64) -> None:
        entry = self.entries.at(link) if link >= 0 else self._spare
        self._original.put_parts(entry, self._graph.pools.at(node), self.entries)
        if self._nodes[entry]:
            raise unlike()
        self._nodes[entry] = i32(node)
        self._origins.put(entry)

    def spare(self) -> i64:
        spares = self._spares
        if spares is None:
            spares = self._spares = self._find_spares()
        if not spares:
            return 0
        self._spare = spares.pop()
        constant = self._catalogue.find(self._original, self._spare)
        graph = self._graph
        for at in range(graph.recent.size):
            if graph.recent.at(at) == constant:
                return self.record.spares.write(graphs.BY_RECENCY + at)
        is_step = constant > graph.stepped
        self._argument = constant - graph.stepped if is_step else constant
        return self.record.spares.write(graphs.BY_STEP if is_step else graphs.BY_ID)

    def spare_id(self) -> i64:
        self.record.spare_ids.put(self._argument)
        return self._argument

    def _find_spares(self) -> list[int]:
        original = self._original
        unused: list[int] = []
        parts = IntList()
        for entry in range(original.entry_count() - 1, 0, -1):
            if not self._nodes[entry] and (
                entry >= original.pool.count or original.pool.tag(entry)
            ):
                pool = original.pool_of(entry)
                if pool < 0:
                    raise unlike()
                unused.append(entry)
                original.put_parts(entry, pool, parts)
        referred = {parts.at(at) for at in range(parts.size)}
        return [entry for entry in unused if entry not in referred]

    def list_pool(self) -> None:
        """Once all the nodes are known."""
        self._places = zeros(self._graph.count())
        for entry in range(1, self._original.pool.count):
            if node := i64(self._nodes[entry]):
                self._places[node] = i32(self._order.size)
                self._order.put(node)

    def start_style(self, most: i64) -> None:
        self.record.ranks.forget()
        self.record.moves.forget()
        self.record.targets.size = self.record.targets.kept
        self.most = most
        self._missed_at = -1

    def cost(self) -> i64:
        return self.record.ranks.written() + 3 * self.record.moves.written()

    def rank(self, items: IntList, at: i64, are_rows: bool) -> i64:
        if not at:
            places = self._original.rows if are_rows else self._origins
            keys = [places.at(items.at(nth)) << 32 | items.at(nth) for nth in range(items.size)]
            self._wanted = sorted(keys)
        wanted: i64 = self._wanted[at] & 0xFFFF_FFFF
        rank: i64 = 0
        while items.at(at + rank) != wanted:
            rank += 1
        return self.record.ranks.write(rank)

    def move(self, node: i64) -> i64:
        place = self._numbering.order.size
        if self._order.at(place) == node:
            return self.record.moves.write(0)
        if self.cost() > self.most:
            raise TooCostly
        self._misses = self._misses + 1 if place == self._missed_at else i64(0)
        self._missed_at = place
        return self.record.moves.write(self._choose(node, place))

    def target(self) -> i64:
        self.record.targets.put(self._argument)
        return self._argument

    def _choose(self, predicted: i64, place: i64) -> i64:
        numbering = self._numbering
        graph = self._graph
        actual = self._order.at(place)
        is_tired = numbering.steps_left < 16 * (graph.links.size + graph.count())
        root, size = (i64(0), i64(0)) if is_tired or self._misses > 2 else self._root(place)
        if not root:
            self._argument = (actual - numbering.last_placed) % graph.count()
            return moves.PLACE
        if root == numbering.next_spare():
            return moves.SPARE
        delay = i64(self._places[predicted]) - (place + size)  # of the prediction, after a visit
        if delay > 0 and not self._misses:
            if self._expected_second() == actual:
                return moves.DROP
            if self.cost() < _MOST_SEARCHED and (jump := self._jump(root, place + size, delay)):
                return jump
        self._argument = self._count_roots(root, numbering.cursor)
        if self._argument >= 0:
            return moves.VISIT + graph.pools.at(root)
        self._argument = (actual - numbering.last_placed) % graph.count()
        return moves.PLACE

    def _root(self, place: i64) -> tuple[i64, i64]:
        """The node whose visit places the most from `place` on, and how many; or 0."""
        numbering = self._numbering
        pending = numbering.pending
        start = pending.size
        best: i64 = 0
        most: i64 = 0
        parts_first = numbering.walk.family == walks.ASM or numbering.walk.family == walks.ECJ
        for at in range(place, min(place + (_REACH if parts_first else 1), self._order.size)):
            numbering.expand(self._order.at(at))
            end = place
            for nth in range(start, pending.size):
                found = i64(self._places[pending.at(nth)])
                if found > end:
                    break
                end += i64(found == end)
            pending.size = start
            if end > at and end - place > most:
                best = self._order.at(at)
                most = end - place
        return best, most

    def _expected_second(self) -> i64:
        pending = self._numbering.pending
        for at in range(pending.size - 2, max(-1, pending.size - _REACH), -1):
            if not self._numbering.is_placed(pending.at(at)):
                return pending.at(at)
        return 0

    def _jump(self, root: i64, place: i64, delay: i64) -> i64:
        """To the mention of `root` whose next root is due soonest, if that beats `delay`."""
        numbering = self._numbering
        roots = numbering.roots
        pool = self._graph.pools.at(root)
        best: i64 = 0
        rank: i64 = 0
        passed: i64 = 0  # of the roots that `rank` counts, those before the cursor
        mention: i64 = -1
        mention_rank: i64 = 0
        nodes, cursor = roots.values, numbering.cursor
        for at in range(roots.size - self._graph.count() + 1):
            if at == cursor:
                passed = rank
            node = i64(nodes[at])
            if numbering.is_placed(node):
                continue
            if delay == 0 and best < moves.RESTART:  # nothing can beat that
                break
            if mention >= 0 and i64(self._places[node]) >= place:
                found = i64(self._places[node]) - place
                is_ahead = mention >= numbering.cursor
                is_nearer = found == delay and is_ahead and best >= moves.RESTART
                if found < min(delay, _REACH) or is_nearer:
                    delay = found
                    best = pool + (moves.JUMP if is_ahead else moves.RESTART)
                    self._argument = mention_rank - (passed if is_ahead else 0)
                mention = -1
            if node == root and (mention < 0 or mention < numbering.cursor <= at):
                mention = at
                mention_rank = rank
            rank += i64(self._graph.pools.at(node) == pool)
        return best

    def _count_roots(self, root: i64, start: i64) -> i64:
        """The unplaced roots of its pool that come before it, or -1 if it is not ahead."""
        numbering = self._numbering
        pool = self._graph.pools.at(root)
        rank: i64 = 0
        for at in range(start, numbering.roots.size):
            node = numbering.roots.at(at)
            if node == root:
                return rank
            rank += i64(not numbering.is_placed(node) and self._graph.pools.at(node) == pool)
        return -1
