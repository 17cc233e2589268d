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
_RECENT: Final = 3


@final
class _Goal:
    """An instruction that has a way out not yet taken, with the choices that led to it."""

    def __init__(self, index: i64, opening: list[int]) -> None:
        self.index: Final = index
        self.opening: Final = opening
        self.attempts: i64 = 0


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
        self._untaken: Final[list[list[int] | None]] = [None] * size  # None until it is reached
        self._goals: Final[list[_Goal]] = []
        self._throws: Final[list[list[int]]] = []  # openings that end in a call that throws
        self._uncaught = list(range(len(routine.catches)))
        self._runs: i64 = 0

    def next_plan(self) -> Plan | None:
        self._runs += 1
        opening: list[int] | None = []
        if self._runs > 1:
            opening = self._throws.pop() if self._throws else self._pursue_goal()
        if opening is None:
            return None
        depth = CALL_DEPTH if self._runs == 1 else 1
        return Plan(self._hints, opening, self._draw(), self._steps, depth)

    def learn(self, outcome: Outcome) -> None:
        """Take note of the run that was planned last. One that did not finish covers nothing."""
        path = outcome.path
        if outcome.stop is None:
            for index in path:
                self.covered[index] = 1
        if self._runs == 1 or outcome.stop is not None:
            if self._runs == 1 or not self._goals:
                self._throws.append([])
            return
        arrivals: list[int] = []
        for step in range(len(path)):
            index = path[step]
            untaken = self._untaken[index]
            if untaken is None:
                untaken = self._untaken[index] = list(set(self._routine.successors(index)))
                arrivals.append(step)
            if step + 1 < len(path) and path[step + 1] in untaken:
                untaken.remove(path[step + 1])
        for step in arrivals:
            self._add_goals(path[step], outcome, step)

    def _add_goals(self, index: i64, outcome: Outcome, step: i64) -> None:
        before = outcome.choices_before[step]
        instruction = self._routine.instructions[index]
        if self._untaken[index]:
            self._goals.append(_Goal(index, outcome.choices[:before]))
        if self._uncaught and op.INVOKEVIRTUAL <= instruction.opcode <= op.INVOKEDYNAMIC:
            uncaught = []
            for row in self._uncaught:
                catch = self._routine.catches[row]
                if catch.start <= instruction.pc < catch.end:
                    self._throws.append(
                        [*outcome.choices[:before], row << TWIST_BITS | choices.THROWS]
                    )
                else:
                    uncaught.append(row)
            self._uncaught = uncaught

    def _pursue_goal(self) -> list[int] | None:
        while self._goals:
            goal = self._goals.pop(0)
            untaken = self._untaken[goal.index]
            if untaken and goal.attempts < self._attempts * len(untaken):
                goal.attempts += 1
                self._goals.append(goal)
                return self._vary(goal.opening)
        return None

    def _vary(self, opening: list[int]) -> list[int]:
        varied = opening.copy()
        size: i64 = len(varied)
        if size:
            where = self._draw()
            reach = size if where & 3 == 0 else 1 if where & 3 == 1 else min(size, _RECENT)
            choice = self._draw()
            if where >> 2 & 3 == 0:
                choice = choice >> TWIST_BITS << TWIST_BITS | (where >> 4 & 1) * choices.ALIAS
            varied[size - 1 - (where >> 8) % reach] = choice
        return varied

    def _draw(self) -> i64:
        self._random += 1
        return scramble(scramble(self._random))
