"""What a draft's references lead to, as far as its last two attributes depend on that."""

from typing import Final, final

from mypy_extensions import i32, i64

from pack200.format import pools
from pack200.format.constants import Constants
from pack200.format.draft import Draft
from pack200.format.inner_classes import InnerClassTable
from pack200.ints import IdSet, IntList, magnitude, zeros


@final
class Mentions:
    """After `find`, the lists hold what one class mentions."""

    def __init__(self, constants: Constants, table: InnerClassTable) -> None:
        self.nested_classes: Final = IntList()  # with repeats
        self.bootstrap_methods: Final = IntList()  # in order
        self._constants: Final = constants
        self._found: Final = IdSet(constants.count())
        # By id: the nested class or, negated, the bootstrap method that it leads to, if any.
        leads = zeros(constants.count())
        for constant in range(1, constants.count()):
            pool = constants.pool(constant)
            if pool == pools.CLASS and table.row_of(constant) >= 0:
                leads[constant] = i32(constant)
            elif pool == pools.BOOTSTRAP_METHOD:
                leads[constant] = i32(-constant)
            elif pools.FIELD <= pool <= pools.IMETHOD or pool == pools.INVOKE_DYNAMIC:
                leads[constant] = leads[constants.first(constant)]
            elif pool == pools.METHOD_HANDLE:
                leads[constant] = leads[constants.second(constant)]
        self._leads: Final = leads

    def find(self, draft: Draft) -> None:
        self.nested_classes.size = 0
        gaps = draft.gaps.values
        for at in range(1, draft.gaps.size, 2):
            lead = i64(self._leads[magnitude(i64(gaps[at]))])
            if lead > 0:
                self.nested_classes.put(lead)
            elif lead < 0:
                self._found.add(-lead)
        self._found.drain(self.bootstrap_methods)
        constants = self._constants
        for row in range(self.bootstrap_methods.size):
            method = self.bootstrap_methods.at(row)
            self._note(constants.first(method))
            for at in range(constants.part_count(method)):
                self._note(constants.part(method, at))

    def _note(self, constant: i64) -> None:
        if lead := self._leads[constant]:
            self.nested_classes.put(i64(lead))
