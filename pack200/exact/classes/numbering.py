"""Puts a class's nodes in the order of its pool: by a walk, corrected by the record's moves."""

from typing import Final, final

from mypy_extensions import i32, i64

from pack200.exact.classes import walks
from pack200.exact.classes.graph import Graph, bring_forward
from pack200.exact.classes.nesting import Nesting
from pack200.exact.classes.record import Answers, damaged
from pack200.exact.classes.walks import Walk
from pack200.format import pools
from pack200.ints import IntList

# Moves. The last three are added to a pool, and their target counts that pool's unplaced roots.
SPARE: Final = 1  # visit the next spare node
DROP: Final = 2  # pass over the node that was predicted
PLACE: Final = 3  # one node, whose number is the target, counted on from the last such
VISIT: Final = 16  # a root ahead, and then go on as before
JUMP: Final = 32  # go on from a root ahead
RESTART: Final = 48  # go on from a root counted from the first

_PLACED: Final = 1
_VISITED: Final = 2
_STEPS_PER_LINK: Final = 128


@final
class Numbering:
    def __init__(self, graph: Graph, nesting: Nesting, roots: IntList) -> None:
        self.order: Final = IntList()  # the nodes placed so far
        self.pending: Final = IntList()  # the nodes expected next, the first on top
        self.cursor: i64 = 0  # the next root
        self.last_placed: i64 = 0  # by PLACE
        self.steps_left: i64 = 0  # so that no record makes the work grow faster than the class
        self.walk = walks.JAVAC_8
        self.roots: Final = roots
        self._graph: Final = graph
        self._nesting: Final = nesting
        self._states: Final = IntList()  # by node
        self._scanned: i64 = 0  # in `order`
        self._next_spare: i64 = 0
        self._bootstrap_name: i64 = 0
        self._empty_text: i64 = 0

    def allow_steps(self) -> None:
        self.steps_left = _STEPS_PER_LINK * (self._graph.links.size + self._graph.count())

    def permute(self, items: IntList, are_rows: bool, answers: Answers) -> None:
        for at in range(items.size - 1):
            rank = answers.rank(items, at, are_rows)
            if rank:
                if rank >= items.size - at:
                    raise damaged("names a row that there is not")
                self._spend(rank >> 4)
                bring_forward(items, at + rank, at)

    def run(self, walk: Walk, bootstrap_name: i64, answers: Answers, rows_only: bool) -> None:
        """For `rows_only` it runs with no moves, and stops once all the rows are entered."""
        self._start(walk, bootstrap_name)
        count = self._graph.count() - 1 - self._graph.bootstrap_methods.size
        while self.order.size < count:
            node = self._predict(answers)
            if rows_only:
                if not self._nesting.is_open():
                    return
            elif move := answers.move(node):
                self._move(move, answers)
                continue
            self._states.values[node] |= i32(_PLACED)
            self.order.put(node)
            self.pending.size -= 1
            if walk.family == walks.JAVAC and self._nesting.is_open():
                self._enter_placed(node)

    def is_placed(self, node: i64) -> bool:
        """Null, bootstrap methods and the roots that are no nodes count as placed."""
        return node <= 0 or self._states.at(node) & _PLACED != 0

    def next_spare(self) -> i64:
        """The first that is not placed, or 0."""
        spares = self._graph.spares
        while self._next_spare < spares.size:
            if not self.is_placed(spares.at(self._next_spare)):
                return spares.at(self._next_spare)
            self._next_spare += 1
        return 0

    def _start(self, walk: Walk, bootstrap_name: i64) -> None:
        graph = self._graph
        self.walk = walk
        self.order.size = self.pending.size = self._states.size = 0
        self.cursor = self.last_placed = self._scanned = self._next_spare = self._empty_text = 0
        self._bootstrap_name = bootstrap_name
        for node in range(graph.count()):
            done = node == 0 or graph.pools.at(node) == pools.BOOTSTRAP_METHOD
            self._states.put(i64(_PLACED | _VISITED) if done else i64(0))
        for at in range(graph.spares.size):
            node = graph.spares.at(at)
            if graph.pools.at(node) == pools.UTF8 and not graph.text(node):
                self._empty_text = node

    def _spend(self, steps: i64) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise damaged("asks for too much work")

    def _predict(self, answers: Answers) -> i64:
        pending = self.pending
        while True:
            while pending.size:
                node = pending.at(pending.size - 1)
                if not self._states.at(node) & _PLACED:
                    return node
                pending.size -= 1
            self._next_root(answers)
            self._turn_over(0)

    def _turn_over(self, start: i64) -> None:
        """What is expected is listed first to last, and then reversed."""
        self._spend(self.pending.size - start + 1)
        self.pending.reverse(start)

    def _next_root(self, answers: Answers) -> None:
        roots = self.roots.values
        states = self._states.values
        last = self.roots.size - 1
        start = at = self.cursor if self.cursor <= last else i64(0)
        root = i64(roots[at])
        while root >= 0 and states[root] == _PLACED | _VISITED and at < last:
            at += 1
            root = i64(roots[at])
        self._spend(at - start)
        self.cursor = at + 1
        if root > 0:
            if not states[root] & _VISITED and self._graph.pools.at(root) == pools.UTF8:
                self._enter(root)
            states[root] |= i32(_VISITED)
            self.expand(root)
        elif root == walks.WAITING_PARTS:
            if self.walk.family == walks.OLD_JAVAC and self._scanned < self.order.size:
                self.cursor = at
                self._scan()
        elif root == walks.OWN_ROWS and self._nesting.is_open():
            self._own_rows(answers)
        elif root == walks.ALL_ROWS:
            self._all_rows()

    def _own_rows(self, answers: Answers) -> None:
        nesting = self._nesting
        entered = nesting.order.size
        own = nesting.own_left()
        self.permute(own, True, answers)
        for at in range(own.size):
            nesting.enter(own.at(at))
        own.size = 0
        self._expect_entered(entered)

    def _all_rows(self) -> None:
        nesting = self._nesting
        nesting.close()
        self._spend(nesting.count())
        for at in range(nesting.count()):
            for column in range(i64(3)):
                self.expand(nesting.node(nesting.order.at(at), column))

    def _enter(self, node: i64) -> None:
        if self._nesting.is_open():
            entered = self._nesting.order.size
            self._nesting.enter_mentioned(node)
            self._expect_entered(entered)

    def _enter_placed(self, node: i64) -> None:
        """Later javac enters rows as it numbers what mentions them."""
        graph = self._graph
        if graph.pools.at(node) == pools.CLASS:
            self._enter(node)
        elif _ends_in_type(graph.pools.at(node)):
            self._enter(graph.links.at(graph.end_link(node) - 1))

    def _expect_entered(self, start: i64) -> None:
        """Old javac numbers a row's constants as it enters the row."""
        if self.walk.family == walks.OLD_JAVAC:
            nesting = self._nesting
            for at in range(start, nesting.order.size):
                row = nesting.order.at(at)
                self.pending.put_pair(
                    nesting.node(row, 0), nesting.node(row, 2) or self._empty_text
                )
                self.pending.put(nesting.name_node)

    def _scan(self) -> None:
        """Old javac comes to a constant's parts as it writes the pool."""
        graph = self._graph
        pending = self.pending
        while not pending.size and self._scanned < self.order.size:
            node = self.order.at(self._scanned)
            self._scanned += 1
            pool = graph.pools.at(node)
            if pool == pools.CLASS:
                row = self._nesting.row_of(node) if self._nesting.count() else i64(-1)
                if row >= 0 and self._nesting.node(row, 0) == node:
                    pending.put(self._nesting.node(row, 1))
                else:  # an array, or a frame's copy
                    self._enter(node)
                pending.put(graph.part(node, 0))
                self._enter(node)
                continue
            if pool == pools.INVOKE_DYNAMIC:
                pending.put(self._bootstrap_name)
                method = graph.part(node, 0)
                for link in range(graph.first_link(method), graph.end_link(method)):
                    pending.put(graph.links.at(link))
            for link in range(graph.first_link(node), graph.end_link(node)):
                if link + 1 == graph.end_link(node) and _ends_in_type(pool):
                    self._enter(graph.links.at(link))
                pending.put(graph.links.at(link))

    def expand(self, root: i64) -> None:
        """Add to `pending` a root and, as the walk has it, its parts."""
        family = self.walk.family
        if not root:
            return
        if family == walks.JAVAC:
            self._breadth_first(root)
        elif family == walks.ECJ or family == walks.ASM:
            self._depth_first(root)
        else:
            self.pending.put(root)

    def _breadth_first(self, root: i64) -> None:
        graph = self._graph
        pending = self.pending
        at = pending.size
        pending.put(root)
        while at < pending.size:
            node = pending.at(at)
            at += 1
            for link in range(graph.first_link(node), graph.end_link(node)):
                if not self._states.at(graph.links.at(link)) & _PLACED:
                    pending.put(graph.links.at(link))

    def _depth_first(self, node: i64) -> None:
        """Recursion is shallow, since each pool refers only to earlier ones."""
        graph = self._graph
        pool = graph.pools.at(node)
        is_asm = self.walk.family == walks.ASM
        last = is_asm or pool == pools.METHOD_HANDLE or pool == pools.METHOD_TYPE
        if not last:
            self.pending.put(node)
        if is_asm and pool == pools.INVOKE_DYNAMIC:
            method = graph.part(node, 0)
            self._parts(method, i64(self.walk.arguments_first))
            if self.walk.arguments_first and graph.end_link(method) > graph.first_link(method):
                self._depth_first(graph.part(method, 0))
        self._parts(node, 0)
        if last:
            self.pending.put(node)

    def _parts(self, node: i64, skipped: i64) -> None:
        graph = self._graph
        self._spend(graph.end_link(node) - graph.first_link(node))
        for link in range(graph.first_link(node) + skipped, graph.end_link(node)):
            if not self._states.at(graph.links.at(link)) & _PLACED:
                self._depth_first(graph.links.at(link))

    def _move(self, move: i64, answers: Answers) -> None:
        start = self.pending.size
        if move == DROP:
            self.pending.size -= 1
        elif move == PLACE:
            self.last_placed = (self.last_placed + answers.target()) % self._graph.count()
            self.pending.put(self.last_placed)
        elif move == SPARE:
            self.expand(self.next_spare())
            self._turn_over(start)
        else:
            at = self._find(move & 15, answers.target(), 0 if move >= RESTART else self.cursor)
            if move < JUMP:
                self.expand(self.roots.at(at))
                self._turn_over(start)
            else:
                self.pending.size = 0
                self.cursor = at

    def _find(self, pool: i64, rank: i64, start: i64) -> i64:
        for at in range(start, self.roots.size):
            root = self.roots.at(at)
            if not self.is_placed(root) and self._graph.pools.at(root) == pool:
                if not rank:
                    self._spend(at - start)
                    return at
                rank -= 1
        raise damaged("moves to a constant that there is not")


def _ends_in_type(pool: i64) -> bool:
    return pool == pools.DESCR or pool == pools.METHOD_TYPE
