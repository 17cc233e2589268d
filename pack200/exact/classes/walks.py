"""The orders in which compilers mention constants, and so give them their numbers."""

from typing import Final, final

from mypy_extensions import i64

from pack200.classfile.cursor import Cursor
from pack200.classfile.reader import ACC_SYNTHETIC
from pack200.classfile.stackmap import ITEM_OBJECT, StackMap
from pack200.exact.classes import outline as roles
from pack200.exact.classes.graph import Graph
from pack200.exact.classes.nesting import Nesting
from pack200.exact.classes.outline import ROLES, Outline
from pack200.exact.classes.sorting import Sorter
from pack200.format.draft import Draft
from pack200.ints import IntList, lowest_bit

# The families of walks. Each also has its own way to go from a constant to its parts.
OLD_JAVAC: Final = 0  # up to 12: the parts wait until all else is numbered
JAVAC: Final = 1  # breadth first
ECJ: Final = 2  # depth first
ASM: Final = 3  # the parts first
PROGUARD: Final = 4
REPACKED: Final = 5  # by the JDK's Pack200, as signed jars often are

# Roots that are no nodes, and stand for what is known only when the walk gets there.
OWN_ROWS: Final = -1
ALL_ROWS: Final = -2
WAITING_PARTS: Final = -3

_CODE_START: Final = 14  # in the attribute
_LAST: Final = 40  # the step of a role that a walk does not name
_BEFORE_LAST: Final = (1 << _LAST) - 1


@final
class Walk:
    """`steps` orders what a class or a member has, by role. `a+b` is one step, in file order."""

    def __init__(self, family: i64, steps: str = "", arguments_first: bool = False) -> None:
        ranks = {name: rank for rank, step in enumerate(steps.split()) for name in step.split("+")}
        self.family: Final = family
        self.ranks: Final = bytes([ranks.get(name, _LAST) for name in ROLES])
        self.arguments_first: Final = arguments_first  # of bootstrap methods, before the handle


_DECLARATION: Final = "Signature head ConstantValue Exceptions MethodParameters AnnotationDefault"
_OTHER_ANNOTATIONS: Final = (
    "RuntimeVisibleTypeAnnotations RuntimeInvisibleTypeAnnotations "
    "RuntimeVisibleParameterAnnotations RuntimeInvisibleParameterAnnotations"
)
_ANNOTATIONS: Final = f"RuntimeVisibleAnnotations RuntimeInvisibleAnnotations {_OTHER_ANNOTATIONS}"
_READ: Final = (
    f"{_DECLARATION} SourceFile NestHost EnclosingMethod {_ANNOTATIONS} NestMembers "
    "PermittedSubclasses InnerClasses Record field method"
)
_COPIED: Final = f"{_READ} Code+StackMapTable LocalVariableTable"
_COMPUTED: Final = "Code LocalVariableTable StackMapTable"
_KOTLIN_STEPS: Final = (
    f"{_DECLARATION} EnclosingMethod method field RuntimeVisibleAnnotations InnerClasses "
    f"SourceFile RuntimeInvisibleAnnotations {_OTHER_ANNOTATIONS} {_COMPUTED}"
)
_GROOVY_STEPS: Final = (
    f"{_DECLARATION} SourceFile self NestHost EnclosingMethod {_ANNOTATIONS} Record field method "
    f"InnerClasses NestMembers PermittedSubclasses {_COMPUTED}"
)

JAVAC_8: Final = Walk(OLD_JAVAC)
_JAVAC_17: Final = Walk(JAVAC)
_JAVAC_21: Final = Walk(JAVAC, arguments_first=True)
_ASM: Final = Walk(ASM, _COPIED, True)
_ASM_5: Final = Walk(ASM, _COPIED)  # it also leaves a method's signature until the end
GROOVY: Final = Walk(ASM, _GROOVY_STEPS, True)
_PROGUARD: Final = Walk(PROGUARD)

# A style is a walk for the pool, and the javac that listed the rows of InnerClasses, if any did.
STYLES: Final[list[tuple[Walk, Walk | None]]] = [
    (JAVAC_8, JAVAC_8),
    (_JAVAC_17, _JAVAC_17),
    (_JAVAC_21, _JAVAC_21),
    (Walk(ECJ), None),
    (Walk(ASM, f"{_READ} {_COMPUTED}", True), None),  # Scala
    (Walk(ASM, _KOTLIN_STEPS, True), None),
    (GROOVY, None),
    (_ASM, JAVAC_8),
    (_ASM, _JAVAC_17),
    (_ASM, None),
    (_ASM_5, JAVAC_8),
    (_ASM_5, None),
    (_PROGUARD, JAVAC_8),
    (_PROGUARD, _JAVAC_17),
    (Walk(REPACKED), None),
]


@final
class Walker:
    """Lists the roots: the nodes that a walk mentions, with repeats, and then every node."""

    def __init__(self, outline: Outline, graph: Graph, nesting: Nesting) -> None:
        self.roots: Final = IntList()
        self._outline: Final = outline
        self._graph: Final = graph
        self._nesting: Final = nesting
        self._sorter: Final = Sorter(graph)
        self._merged: Final = IntList()  # code offset, gap, ...
        self._body = b""

    def walk(self, draft: Draft, walk: Walk) -> None:
        self.roots.size = 0
        if walk.family == ASM:
            self._asm(draft, walk)
        elif walk.family >= PROGUARD:
            sorter = self._sorter
            for node in (
                sorter.like_jdk(draft) if walk.family == REPACKED else sorter.like_proguard()
            ):
                self.roots.put(node)
        else:
            if walk.family != ECJ:
                self._javac_code(draft)
            self._file(draft, walk)
        for node in range(1, self._graph.count()):
            self.roots.put(node)

    def _gaps(self, start: i64, end: i64) -> None:
        roots = self.roots
        shift = roots.size - start
        if end + shift > len(roots.values):
            roots.reserve(2 * (end + shift))
        values = roots.values
        links = self._graph.links.values
        for gap in range(start, end):
            values[gap + shift] = links[gap]
        roots.size = end + shift

    def _file(self, draft: Draft, walk: Walk) -> None:
        outline = self._outline
        for at in range(outline.order.size):
            piece = outline.order.at(at)
            role = outline.roles.at(piece)
            start = draft.first_gap(piece)
            if role == roles.INNER_CLASSES or role == roles.BOOTSTRAP_METHODS:
                if walk.family == OLD_JAVAC:
                    self.roots.put(WAITING_PARTS)
                self._gaps(start, start + 1)
                self._table(role, walk)
            elif role == roles.CODE and walk.family != ECJ:
                self._gaps(start, start + 1)
            else:
                self._gaps(start, draft.first_gap(piece + 1))
            if at == 0:
                self.roots.put(OWN_ROWS)
        self.roots.put(WAITING_PARTS)

    def _table(self, role: i64, walk: Walk) -> None:
        if role == roles.INNER_CLASSES:
            self.roots.put(ALL_ROWS)
            return
        graph = self._graph
        for skipped in range(i64(walk.arguments_first), -1, -1):
            for row in range(graph.bootstrap_methods.size):
                node = graph.bootstrap_methods.at(row)
                self._gaps(graph.first_link(node) + skipped, graph.end_link(node))

    def _javac_code(self, draft: Draft) -> None:
        """The methods that javac makes up for nested classes and enums are compiled first."""
        outline = self._outline
        early: list[int] = []
        late = IntList()
        turn: i64 = 0
        for piece in range(outline.methods_at, outline.class_at):
            role = outline.roles.at(piece)
            if role == roles.METHOD:
                turn = self._turn(draft, piece)
            elif role == roles.CODE:
                if turn == 2:
                    late.put(piece)
                else:
                    early.append(turn << 32 | 0xFFFF_FFFF - piece)
        for key in sorted(early):
            self._javac_method(draft, 0xFFFF_FFFF - (key & 0xFFFF_FFFF))
        for at in range(late.size):
            self._javac_method(draft, late.at(at))

    def _turn(self, draft: Draft, method: i64) -> i64:
        marked = draft.u2(draft.start(method)) & ACC_SYNTHETIC
        if not marked and draft.major >= 49:
            return 2
        name = self._graph.text(self._graph.links.at(draft.first_gap(method)))
        if name.startswith((b"access$", b"class$")) or (marked and name == b"<init>"):
            return 0
        return 1 if name == b"$values" else 2

    def _javac_method(self, draft: Draft, piece: i64) -> None:
        """A catch type comes where its handler starts."""
        handlers = self._handlers(draft, piece)
        end = draft.first_gap(piece + 1)
        self._merged.size = 0
        if handlers < end:
            keys = [draft.u2(draft.gap_offset(gap) - 2) << 32 | gap for gap in range(handlers, end)]
            for key in sorted(keys):
                self._merged.put_pair(key >> 32, key & 0xFFFF_FFFF)
        self._instructions(draft, piece, handlers)

    def _handlers(self, draft: Draft, piece: i64) -> i64:
        """The first of a Code's gaps that is a catch type."""
        start = draft.start(piece) + _CODE_START
        end = start + (draft.u2(start - 4) << 16 | draft.u2(start - 2))
        gap = draft.first_gap(piece + 1)
        while draft.gap_offset(gap - 1) >= end:
            gap -= 1
        return gap

    def _instructions(self, draft: Draft, piece: i64, end: i64) -> None:
        """The operands, with each gap of `_merged` before the instruction at its offset."""
        merged = self._merged
        start = draft.start(piece) + _CODE_START
        gap = draft.first_gap(piece) + 1
        for at in range(0, merged.size, 2):
            first = gap
            while gap < end and draft.gap_offset(gap) - start <= merged.at(at):
                gap += 1
            self._gaps(first, gap)
            self._gaps(merged.at(at + 1), merged.at(at + 1) + 1)
        self._gaps(gap, end)

    def _asm(self, draft: Draft, walk: Walk) -> None:
        outline = self._outline
        ranks = walk.ranks
        self._body = draft.body.getvalue()
        self._gaps(0, 1)
        steps = self._steps(outline.class_at, outline.order.size, walk)
        for role in (roles.FIELD, roles.METHOD, roles.SELF):
            steps |= i64(1) << i64(ranks[role]) & _BEFORE_LAST
        while steps:
            rank = lowest_bit(steps)
            steps &= steps - 1
            if rank == ranks[roles.HEAD]:
                self._gaps(1, draft.first_gap(1))
            elif rank == ranks[roles.SELF]:
                self._enclosing_rows()
            elif rank == ranks[roles.FIELD]:
                self._members(draft, 1, outline.methods_at, walk)
            elif rank == ranks[roles.METHOD]:
                self._members(draft, outline.methods_at + 1, outline.class_at, walk)
            else:
                self._step(draft, outline.class_at + 1, outline.order.size, rank, walk)
        for at in range(outline.order.size):
            piece = outline.order.at(at)
            if outline.roles.at(piece) > roles.METHOD:
                self._gaps(draft.first_gap(piece), draft.first_gap(piece) + 1)
                if (
                    ranks[outline.roles.at(piece)] == _LAST
                    or outline.roles.at(piece) == roles.SIGNATURE
                ):
                    self._attribute(draft, piece, 0, 0, walk)

    def _enclosing_rows(self) -> None:
        """The rows up to the class's own, if it has one."""
        nesting = self._nesting
        start = self.roots.size
        for at in range(nesting.count()):
            for column in range(i64(3)):
                self.roots.put(nesting.node(nesting.order.at(at), column))
            if nesting.node(nesting.order.at(at), 0) == self._graph.links.at(0):
                return
        self.roots.size = start

    def _steps(self, start: i64, end: i64, walk: Walk) -> i64:
        """A bit for each step that these places of the outline take part in."""
        outline = self._outline
        steps: i64 = 0
        for at in range(start, end):
            steps |= i64(1) << i64(walk.ranks[outline.roles.at(outline.order.at(at))])
        return steps & _BEFORE_LAST

    def _members(self, draft: Draft, start: i64, stop: i64, walk: Walk) -> None:
        while start < stop:
            self._gaps(draft.first_gap(start), draft.first_gap(start + 1))
            start = end = start + 1
            while end < stop and self._outline.roles.at(end) > roles.METHOD:
                end += 1
            steps = self._steps(start, end, walk)
            if walk is _ASM_5 and start > self._outline.methods_at:
                steps &= ~(i64(1) << i64(walk.ranks[roles.SIGNATURE]))
            while steps:
                self._step(draft, start, end, lowest_bit(steps), walk)
                steps &= steps - 1
            start = end

    def _step(self, draft: Draft, start: i64, end: i64, rank: i64, walk: Walk) -> None:
        outline = self._outline
        for at in range(start, end):
            piece = outline.order.at(at)
            if walk.ranks[outline.roles.at(piece)] == rank:
                self._attribute(draft, piece, max(start, at - 8), min(end, at + 8), walk)

    def _attribute(self, draft: Draft, piece: i64, start: i64, end: i64, walk: Walk) -> None:
        """Without its name. Others that go with it are looked for from `start` to `end`."""
        role = self._outline.roles.at(piece)
        merges = walk.ranks[roles.FRAMES] == walk.ranks[roles.CODE]
        if role == roles.CODE:
            handlers = self._handlers(draft, piece)
            self._gaps(handlers, draft.first_gap(piece + 1))
            self._merged.size = 0
            if merges:
                self._frames(draft, self._find(roles.FRAMES, start, end))
            self._instructions(draft, piece, handlers)
        elif role == roles.LOCALS:
            self._locals(draft, piece, self._find(roles.LOCAL_TYPES, start, end))
        elif role == roles.INNER_CLASSES or role == roles.BOOTSTRAP_METHODS:
            self._table(role, walk)
        elif role != roles.FRAMES or not merges:
            self._gaps(draft.first_gap(piece) + 1, draft.first_gap(piece + 1))

    def _find(self, role: i64, start: i64, end: i64) -> i64:
        """The first piece with that role or, if none has it, one that has no gaps."""
        outline = self._outline
        for at in range(start, end):
            if outline.roles.at(outline.order.at(at)) == role:
                return outline.order.at(at)
        return outline.methods_at

    def _frames(self, draft: Draft, piece: i64) -> None:
        gap = draft.first_gap(piece) + 1
        end = draft.first_gap(piece + 1)
        if gap >= end:
            return
        frames = StackMap(Cursor(self._body, draft.start(piece) + 6, draft.start(piece + 1)))
        while gap < end:
            for part in range(i64(2)):
                for _nth in range(frames.stack_items() if part else frames.next_frame()):
                    if frames.item()[0] == ITEM_OBJECT and gap < end:
                        self._merged.put_pair(frames.offset, gap)
                        gap += 1

    def _locals(self, draft: Draft, piece: i64, types: i64) -> None:
        """A variable's signature comes between its name and its descriptor."""
        typed = draft.first_gap(types) + 1
        for gap in range(draft.first_gap(piece) + 1, draft.first_gap(piece + 1) - 1, 2):
            if typed + 1 < draft.first_gap(types + 1) and self._same_local(draft, gap, typed):
                self._gaps(typed, typed + 2)
                typed += 2
            self._gaps(gap, gap + 2)

    def _same_local(self, draft: Draft, name: i64, other: i64) -> bool:
        return draft.gap_constant(name) == draft.gap_constant(other) and draft.u2(
            draft.gap_offset(name) - 4
        ) == draft.u2(draft.gap_offset(other) - 4)
