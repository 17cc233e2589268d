"""Works out how the original of each draft was laid out, asking where it cannot be sure."""

from typing import Final, final

from mypy_extensions import i64

from pack200.exact.classes import outline as roles
from pack200.exact.classes.graph import Graph
from pack200.exact.classes.nesting import Nesting
from pack200.exact.classes.numbering import Numbering
from pack200.exact.classes.outline import Outline
from pack200.exact.classes.record import Answers
from pack200.exact.classes.walks import GROOVY, STYLES, Walk, Walker
from pack200.format.budget import Budget
from pack200.format.constants import Constants
from pack200.format.draft import Draft


@final
class Model:
    """What it learns from one class, it expects of the next."""

    def __init__(self, constants: Constants, budget: Budget) -> None:
        outline = Outline(constants)
        graph = Graph(constants, budget)
        nesting = Nesting(graph)
        walker = Walker(outline, graph, nesting)
        self.style: i64 = 0
        self.outline: Final = outline
        self.graph: Final = graph
        self.nesting: Final = nesting
        self.numbering: Final = Numbering(graph, nesting, walker.roots)
        self._walker: Final = walker

    def forget(self) -> None:
        self.style = 0
        self.outline.forget()
        self.graph.forget()

    def gather(self, draft: Draft, answers: Answers) -> None:
        """All that does not depend on the style."""
        self.outline.arrange(draft, answers)
        self.graph.build(draft, self.outline, answers)
        self.nesting.read(draft, self.outline)

    def order(self, draft: Draft, style: i64, answers: Answers) -> None:
        """Order the bootstrap methods, the rows of inner classes, and the pool."""
        walk, rows_walk = STYLES[style]
        nesting = self.nesting
        numbering = self.numbering
        numbering.allow_steps()
        self.graph.list_bootstrap_methods()
        numbering.permute(self.graph.bootstrap_methods, False, answers)
        if nesting.count() and (rows_walk is not None or walk is GROOVY):
            nesting.guess_own(draft, self.outline)
        nesting.restart()
        if walk is rows_walk:
            self._run(draft, walk, answers, False)
        elif rows_walk is not None and nesting.count() > 1:
            self._run(draft, rows_walk, answers, True)
        elif walk is GROOVY and nesting.count():
            nesting.enter(nesting.row_of(self.graph.links.at(0)))
        nesting.close()
        numbering.permute(nesting.order, True, answers)
        if walk is not rows_walk:
            self._run(draft, walk, answers, False)

    def _run(self, draft: Draft, walk: Walk, answers: Answers, rows_only: bool) -> None:
        bootstrap_name: i64 = 0
        for piece in range(self.outline.class_at, draft.piece_count()):
            if self.outline.roles.at(piece) == roles.BOOTSTRAP_METHODS:
                bootstrap_name = self.graph.links.at(draft.first_gap(piece))
        self._walker.walk(draft, walk)
        self.numbering.run(walk, bootstrap_name, answers, rows_only)
