"""The seeded choices of one run, and the values that they stand for.

Everything that a run invents costs exactly one choice. So a run can be replayed with one choice
changed, and it takes the same path until that choice matters.
"""

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pack200.interpreter import actions, kinds
from pack200.interpreter.arithmetic import narrow, to_float, wrap64
from pack200.interpreter.routine import Routine

# The low bits of a choice are its twist. Most twists are plain; these three are not.
TWIST_BITS: Final = 6
NOTHING: Final = 0  # null
THROWS: Final = 1  # if the choice is a call's
ALIAS: Final = 2  # an object that is already there

_SMALL: Final = (0, 1, 0, 1, 2, 3, -1, 4)
_REALS: Final = (0.0, 1.0, 0.5, -1.5, 2.0, 100.25, -0.0, 1e300, math.inf, math.nan)


def scramble(value: i64) -> i64:
    """Mix the low 31 bits. Nothing here overflows, so compiled and interpreted runs agree."""
    value = (value & 0x7FFF_FFFF) * 0x2C1B_3C6D + 0x1234_5677 & 0x7FFF_FFFF
    value = (value ^ value >> 15) * 0x297A_2D39 & 0x7FFF_FFFF
    return value ^ value >> 14


def twist(choice: i64) -> i64:
    return choice & (1 << TWIST_BITS) - 1


@final
class Hints:
    """What the original method mentions, and so what is worth feeding to both versions."""

    def __init__(self, routine: Routine) -> None:
        wholes: dict[int, None] = {0: None}
        reals = list(_REALS)
        for instruction in routine.instructions:
            if instruction.action == actions.WHOLE_CONSTANT:
                wholes[instruction.operand] = None
            elif instruction.action == actions.REAL_CONSTANT:
                reals.append(instruction.real)
            elif instruction.cases is not None:
                wholes.update(dict.fromkeys(instruction.cases))
        self.wholes: Final = list(wholes)
        self.reals: Final = reals
        self.exceptions: Final = [
            catch.class_name or "java/lang/Error" for catch in routine.catches
        ] + ["java/lang/RuntimeException"]

    def exception(self, choice: i64) -> str:
        return self.exceptions[(choice >> TWIST_BITS) % len(self.exceptions)]

    def number(self, kind: i64, choice: i64) -> object:
        sort, pick = choice >> TWIST_BITS & 15, choice >> TWIST_BITS + 4
        if kind == kinds.BOOLEAN:
            return pick & 1
        if kinds.is_real(kind):
            real = self.reals[pick % len(self.reals)]
            return to_float(real) if kind == kinds.FLOAT else real
        if sort < 8:
            return narrow(kind, _SMALL[sort])
        if sort == 15:
            return narrow(kind, (scramble(choice) - (1 << 30)) * scramble(pick))
        whole: i64 = self.wholes[pick % len(self.wholes)]
        if sort >= 13:
            whole = wrap64(whole + 2 * sort - 27)  # one less or one more
        return narrow(kind, whole)


@final
class Plan:
    """One run: its first choices, a seed for the rest, its steps, and how deep calls may go."""

    def __init__(self, hints: Hints, opening: vec[i64], seed: i64, steps: i64, depth: i64) -> None:
        self.hints: Final = hints
        self.opening: Final = opening
        self.seed: Final = seed
        self.steps: Final = steps
        self.depth: Final = depth

    def choice(self, position: i64) -> i64:
        if position < len(self.opening):
            return self.opening[position]
        return scramble(self.seed + position)
