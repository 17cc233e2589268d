"""Plans one method's runs, so that between them they take every branch that they can."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from pack200.classfile import opcodes as op
from pack200.errors import Pack200Error
from pack200.interpreter.differential import choices
from pack200.interpreter.differential.choices import TWIST_BITS, Hints, Plan, scramble
from pack200.interpreter.differential.sandbox import Outcome, Sandbox
from pack200.interpreter.model import Method
from pack200.interpreter.routine import Routine

CALL_DEPTH: Final = 4
"""The frames that a method's first run may use. Later runs follow no calls, which is cheaper."""

_STEPS_PER_INSTRUCTION: Final = 4  # so that a long method can get to its end
_LEAST_RUNS: Final = 3  # one set of values can hide a fault that another shows
_RECENT: Final = 3
_HANDLERS: Final = 64  # that are aimed at

# What is known of an instruction.
_COVERED: Final = 1
_REACHED: Final = 2  # by a run that can be replayed
_NEXT_UNTAKEN: Final = 4


@final
class _Goal:
    """An instruction that has a way out not yet taken. The first `count` choices led to it."""

    def __init__(self, index: i64, made: vec[i64], count: i64) -> None:
        self.index: Final = index
        self.made: Final = made
        self.count: Final = count
        self.attempts: i64 = 0

    def opening(self) -> vec[i64]:
        return self.made[: self.count]


@final
class Explorer:
    """Replays the way to each goal with one choice changed, most often one of the last."""

    def __init__(self, routine: Routine, seed: i64, steps: i64, attempts: i64) -> None:
        size = len(routine.instructions)
        self.runs: i64 = 0
        self.unfinished_runs: i64 = 0
        self.stop: Pack200Error | None = None  # of the latest run
        self.covered: i64 = 0  # instructions
        self._marks: Final = vec[i64]([0] * size)
        self._routine: Final = routine
        self._hints: Final = Hints(routine)
        self._random = seed
        self._steps: Final = steps + _STEPS_PER_INSTRUCTION * size
        self._attempts: Final = attempts
        self._untaken_jumps: Final[list[set[int] | None]] = [None] * size
        self._goals: Final[list[_Goal]] = []
        self._openings: Final[list[vec[i64]]] = [vec[i64]()]  # to run as they are
        self._catches: Final = routine.catches[:_HANDLERS]
        self._caught: Final[set[int]] = set()

    def explore(
        self, original: Sandbox, rebuilt: Sandbox, other: Method, runs: i64
    ) -> tuple[Outcome, Outcome] | None:
        """Run the method beside the `other`, until nothing is left to aim at or they disagree."""
        while self.runs < runs and (self._openings or self._pursue_goal()):
            self.runs += 1
            depth = CALL_DEPTH if self.runs == 1 else 1
            plan = Plan(self._hints, self._openings.pop(), self._draw(), self._steps, depth)
            first = original.attempt(self._routine.method, plan)
            second = rebuilt.attempt(other, plan)
            self.stop = first.stop
            self.unfinished_runs += i64(first.stop is not None)
            if not first.agrees_with(second):
                return first, second
            self._learn(first)
        return None

    def _learn(self, outcome: Outcome) -> None:
        """A run that did not finish covers nothing."""
        marks = self._marks
        if outcome.stop is None:
            for index in outcome.path:
                if not marks[index] & _COVERED:
                    marks[index] |= _COVERED
                    self.covered += 1
            if not outcome.has_followed_calls:
                self._note_path(outcome)
        can_vary = len(outcome.choices) > 0 or outcome.has_followed_calls
        least_runs = _LEAST_RUNS if marks[0] & _REACHED else self._attempts
        if can_vary and not self._openings and self.runs < least_runs:
            self._openings.append(vec[i64]())

    def _note_path(self, outcome: Outcome) -> None:
        path, marks = outcome.path, self._marks
        arrivals = vec[i64]()
        for step in range(i64(len(path))):
            index = path[step]
            if not marks[index] & _REACHED:
                self._arrive(index)
                arrivals = append(arrivals, step)
            if step + 1 < len(path):
                if path[step + 1] == index + 1:
                    marks[index] &= ~_NEXT_UNTAKEN
                jumps = self._untaken_jumps[index]
                if jumps:
                    jumps.discard(path[step + 1])
        for step in arrivals:
            if self._catches or self._untaken(path[step]):
                self._aim_from(_Goal(path[step], outcome.choices, outcome.choices_before[step]))

    def _arrive(self, index: i64) -> None:
        instruction = self._routine.instructions[index]
        self._marks[index] |= _REACHED
        if instruction.falls_through():
            self._marks[index] |= _NEXT_UNTAKEN
        if instruction.jumps():
            jumps = self._untaken_jumps[index] = set(instruction.targets())
            if instruction.falls_through():
                jumps.discard(index + 1)

    def _untaken(self, index: i64) -> i64:
        """How many of an instruction's ways out no run has taken."""
        jumps = self._untaken_jumps[index]
        return i64(self._marks[index] & _NEXT_UNTAKEN != 0) + (0 if jumps is None else len(jumps))

    def _aim_from(self, goal: _Goal) -> None:
        """At the instruction's other ways out and, if it is a call, at the handlers around it."""
        if self._untaken(goal.index):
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
                self._openings.append(append(goal.opening(), row << TWIST_BITS | choices.THROWS))

    def _pursue_goal(self) -> bool:
        """Add an opening, unless no goal is left."""
        while self._goals:
            goal = self._goals.pop(0)
            if goal.attempts < self._attempts * self._untaken(goal.index):
                goal.attempts += 1
                self._goals.append(goal)
                self._openings.append(self._vary(goal.opening()))
                return True
        return False

    def _vary(self, opening: vec[i64]) -> vec[i64]:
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
