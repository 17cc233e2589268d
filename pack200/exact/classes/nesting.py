"""The rows of InnerClasses. javac lists a nested class when it first meets its name."""

from typing import Final, final

from librt.vecs import extend
from mypy_extensions import i32, i64

from pack200.exact.classes import outline as roles
from pack200.exact.classes.graph import Graph
from pack200.exact.classes.outline import Outline
from pack200.format import pools
from pack200.format.draft import Draft
from pack200.ints import IntList, zeros

ROWS_START: Final = 8  # in the attribute
ROW_SIZE: Final = 8
_LONGEST_OUTER: Final = 1000  # its name is copied for each class inside it


@final
class Names:
    """Numbers the names of classes, from 1, and knows which a constant mentions."""

    def __init__(self, graph: Graph) -> None:
        self.lists: Final = IntList()  # each ends in 0
        self.lists.put_pair(0, 0)
        self._constants: Final = graph.constants
        self._starts = zeros(0)  # by constant: where its list is
        self._numbers: Final[dict[bytes, int]] = {}
        self._names: Final = [b""]
        self._outers: Final = IntList()
        self._outers.put(0)

    def count(self) -> i64:
        return self._outers.size

    def mentioned(self, constant: i64) -> i64:
        """Where its list starts: a Class's own name, or the nested classes in a type."""
        if constant >= len(self._starts):
            self._starts = extend(self._starts, zeros(self._constants.count()))
        if not self._starts[constant]:
            start = self.lists.size
            if self._constants.pool(constant) != pools.CLASS:
                self._scan(self._constants.text(constant))
            elif (name := self._constants.class_name(constant)).startswith(b"["):
                self._scan(name)
            else:
                self.lists.put(self._number(name))
            self.lists.put(0)
            self._starts[constant] = i32(start)
        return i64(self._starts[constant])

    def outer(self, number: i64) -> i64:
        """Going by the name alone, which serves for local classes too."""
        if self._outers.at(number) < 0:
            name = self._names[number]
            cut = name.rfind(b"$")
            outer = self._number(name[:cut]) if cut > 0 else i64(0)
            self._outers.values[number] = i32(outer)
        return self._outers.at(number)

    def _number(self, name: bytes) -> i64:
        number: i64 = self._numbers.setdefault(name, len(self._names))
        if number == len(self._names):
            self._names.append(name)
            self._outers.put(-1)
        return number

    def _scan(self, text: bytes) -> None:
        if b"$" not in text and b">." not in text:
            return
        generic: list[bytes] = []  # the classes whose type arguments are open
        closed = b""
        start: i64 = -1
        for at in range(i64(len(text))):
            char: i64 = text[at]
            if start < 0:
                if char == ord("L") or char == ord("."):
                    start = at
                elif char == ord(">") and generic:
                    closed = generic.pop()
            elif char == ord(";") or char == ord("<") or char == ord(":"):
                name = text[start + 1 : at]
                if text[start] == ord("."):
                    name = closed[:_LONGEST_OUTER] + b"$" + name
                if char == ord("<"):
                    generic.append(name)
                if b"$" in name:
                    self.lists.put(self._number(name))
                start = -1


@final
class Nesting:
    """Rows are numbered as the draft has them."""

    def __init__(self, graph: Graph) -> None:
        self.order: Final = IntList()  # the rows entered so far, and in the end all of them
        self._own: Final = IntList()  # the rows of the classes directly inside this one
        self.name_node: i64 = 0  # of the attribute
        self._graph: Final = graph
        self._names: Final = Names(graph)
        self._nodes: Final = IntList()  # inner class, outer class, name, ...
        self._numbers: Final = IntList()  # by row: of its class's name
        self._rows: Final = IntList()  # by the number of a name: its row plus one, or 0
        self._entered: Final = IntList()
        self._chain: Final = IntList()

    def count(self) -> i64:
        return self._entered.size

    def node(self, row: i64, column: i64) -> i64:
        return self._nodes.at(3 * row + column)

    def read(self, draft: Draft, outline: Outline) -> None:
        for row in range(self._numbers.size):
            self._rows.values[self._numbers.at(row)] = 0
        self._nodes.size = self._numbers.size = self._entered.size = 0
        piece = draft.piece_count() - 1
        if outline.roles.at(piece) != roles.INNER_CLASSES:
            return
        links = self._graph.links
        start = draft.start(piece) + ROWS_START
        for _nth in range(draft.u2(start - 2)):
            self._nodes.put_pair(0, 0)
            self._nodes.put(0)
            self._entered.put(0)
        self.name_node = links.at(draft.first_gap(piece))
        for gap in range(draft.first_gap(piece) + 1, draft.first_gap(piece + 1)):
            offset = draft.gap_offset(gap) - start
            self._nodes.values[3 * (offset >> 3) + (offset >> 1 & 3)] = links.values[gap]

    def restart(self) -> None:
        self.order.size = 0
        for row in range(self.count()):
            self._entered.values[row] = 0

    def is_open(self) -> bool:
        return self.order.size < self.count()

    def close(self) -> None:
        """The rows that were never entered come last."""
        for row in range(self.count()):
            if not self._entered.at(row):
                self._entered.values[row] = 1
                self.order.put(row)

    def guess_own(self, draft: Draft, outline: Outline) -> None:
        """As NestMembers has them, or else members and then local classes, each last first."""
        for row in range(self._numbers.size, self.count()):
            number = self._number(self.node(row, 0))
            while self._rows.size <= number:
                self._rows.put(0)
            self._numbers.put(number)
            self._rows.values[number] = i32(row + 1 if number else 0)
        self._own.size = 0
        this = self._number(self._graph.links.at(0))
        self.restart()
        for at in range(outline.class_at + 1, outline.order.size):
            piece = outline.order.at(at)
            if outline.roles.at(piece) == roles.NEST_MEMBERS:
                for gap in range(draft.first_gap(piece) + 1, draft.first_gap(piece + 1)):
                    self._claim(self._row(self._number(self._graph.links.at(gap))), this)
        local: list[tuple[int, int]] = []
        for row in range(self.count() - 1, -1, -1):
            if self.node(row, 1):
                self._claim(row, this)
            elif self.node(row, 0):
                size = len(self._graph.text(self._graph.part(self.node(row, 0), 0)))
                local.append((-size, -row))
        for _, negated in sorted(local):
            self._claim(-negated, this)

    def own_left(self) -> IntList:
        """The class's own rows that are not yet entered, as they were guessed."""
        own = self._own
        count = own.size
        own.size = 0
        for at in range(count):
            if not self._entered.at(own.at(at)):
                own.put(own.at(at))
        return own

    def _claim(self, row: i64, this: i64) -> None:
        if row < 0 or self._entered.at(row):
            return
        if self._names.outer(self._numbers.at(row)) == this:
            self._entered.values[row] = 1
            self._own.put(row)

    def _number(self, node: i64) -> i64:
        if self._graph.pools.at(node) != pools.CLASS:
            return 0
        return self._names.lists.at(self._names.mentioned(self._graph.ids.at(node)))

    def _row(self, number: i64) -> i64:
        return self._rows.at(number) - 1 if number < self._rows.size else i64(-1)

    def row_of(self, node: i64) -> i64:
        """The row of a Class, or -1."""
        return self._row(self._number(node))

    def enter_mentioned(self, node: i64) -> None:
        """`node` is a Class or a text."""
        lists = self._names.lists
        at = self._names.mentioned(self._graph.ids.at(node))
        while lists.at(at):
            self.enter(self._row(lists.at(at)))
            at += 1

    def enter(self, row: i64) -> None:
        """Its outer classes go first."""
        chain = self._chain
        while row >= 0 and not self._entered.at(row):
            self._entered.values[row] = 1
            chain.put(row)
            row = self._row(self._names.outer(self._numbers.at(row)))
        while chain.size:
            chain.size -= 1
            self.order.put(chain.at(chain.size))
