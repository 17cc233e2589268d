"""Plans one method's runs, so that between them they take every branch that they can."""

from typing import Final, final

from mypy_extensions import i64

from pack200.classfile import opcodes as op
from pack200.interpreter.differential import choices
from pack200.interpreter.differential.choices import TWIST_BITS, Hints, Plan, scramble
from pack200.interpreter.differential.sandbox import Outcome
from pack200.interpreter.routine import Routine

CALL_DEPTH: Final = 4
"""The frames that a method's first run may use. Later runs follow no calls, which is cheaper."""

_STEPS_PER_INSTRUCTION: Final = 4  # so that a long method can get to its end
_LEAST_RUNS: Final = 3  # one set of values can hide a fault that another shows
_RECENT: Final = 3
_HANDLERS: Final = 64  # that are aimed at


@final
class _Goal:
    """An instruction that has a way out not yet taken. The first `count` choices led to it."""

    def __init__(self, index: i64, made: list[int], count: i64) -> None:
        self.index: Final = index
        self.made: Final = made
        self.count: Final = count
        self.attempts: i64 = 0

    def opening(self) -> list[int]:
        return self.made[: self.count]


@final
class Explorer:
    """Replays the way to each goal with one choice changed, most often one of the last."""

    def __init__(self, routine: Routine, seed: i64, steps: i64, attempts: i64) -> None:
        size = len(routine.instructions)
        self.covered: Final = bytearray(size)
        self._routine: Final = routine
        self._hints: Final = Hints(routine)
        self._random = seed
        self._steps: Final = steps + _STEPS_PER_INSTRUCTION * size
        self._attempts: Final = attempts
        self._untaken: Final[list[set[int] | None]] = [None] * size  # None until it is reached
        self._goals: Final[list[_Goal]] = []
        self._openings: Final[list[list[int]]] = [[]]  # to run as they are
        self._catches: Final = routine.catches[:_HANDLERS]
        self._caught: Final[set[int]] = set()
        self._runs: i64 = 0

    def next_plan(self) -> Plan | None:
        """None when nothing is left to aim at."""
        opening = self._openings.pop() if self._openings else self._pursue_goal()
        if opening is None:
            return None
        self._runs += 1
        depth = CALL_DEPTH if self._runs == 1 else 1
        return Plan(self._hints, opening, self._draw(), self._steps, depth)

    def learn(self, outcome: Outcome) -> None:
        """Take note of the run that was planned last. One that did not finish covers nothing."""
        if outcome.stop is None:
            for index in outcome.path:
                self.covered[index] = 1
        if outcome.stop is None and not outcome.has_followed_calls:
            self._note_path(outcome)
        if (outcome.choices or outcome.has_followed_calls) and not self._openings:
            can_replay = self._untaken[0] is not None
            if self._runs < (_LEAST_RUNS if can_replay else self._attempts):
                self._openings.append([])

    def _note_path(self, outcome: Outcome) -> None:
        path = outcome.path
        arrivals: list[int] = []
        for step in range(len(path)):
            index = path[step]
            untaken = self._untaken[index]
            if untaken is None:
                untaken = self._untaken[index] = set(self._routine.successors(index))
                arrivals.append(step)
            if untaken and step + 1 < len(path):
                untaken.discard(path[step + 1])
        for step in arrivals:
            index = path[step]
            if self._untaken[index] or self._catches:
                self._aim_from(_Goal(index, outcome.choices, outcome.choices_before[step]))

    def _aim_from(self, goal: _Goal) -> None:
        """At the instruction's other ways out and, if it is a call, at the handlers around it."""
        if self._untaken[goal.index]:
            self._goals.append(goal)
        instruction = self._routine.instructions[goal.index]
        if not op.INVOKEVIRTUAL <= instruction.opcode <= op.INVOKEDYNAMIC:
            return
        start, end = instruction.pc, self._routine.instructions[goal.index + 1].pc
        for row, catch in enumerate(self._catches):
            is_first = catch.start <= start < catch.end and row not in self._caught
            if is_first:
                self._caught.add(row)
            # A handler that has slipped shows only at the edges of its range, inside or out.
            if is_first or catch.start in (start, end) or catch.end in (start, end):
                self._openings.append([*goal.opening(), row << TWIST_BITS | choices.THROWS])

    def _pursue_goal(self) -> list[int] | None:
        while self._goals:
            goal = self._goals.pop(0)
            untaken = self._untaken[goal.index]
            if untaken and goal.attempts < self._attempts * len(untaken):
                goal.attempts += 1
                self._goals.append(goal)
                return self._vary(goal.opening())
        return None

    def _vary(self, opening: list[int]) -> list[int]:
        size: i64 = len(opening)
        if size:
            reach = min(size, [1, _RECENT, _RECENT, size][self._draw() & 3])
            choice = self._draw()
            if self._draw() & 1:  # by chance alone these would come too seldom
                rare = choices.NOTHING if self._draw() & 3 else choices.ALIAS
                choice = choice >> TWIST_BITS << TWIST_BITS | rare
            opening[size - 1 - self._draw() % reach] = choice
        return opening

    def _draw(self) -> i64:
        self._random += 1
        return scramble(scramble(self._random))
