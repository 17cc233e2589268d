"""A bound on the work that small classes can cause: huge frames, endless merges, deep lineages."""

from typing import Final, final

from mypy_extensions import i64

from pack200.limits import Limits

# Each class adds this much for each of its bytes, so a whole run takes time linear in its input.
STEPS_PER_BYTE: Final = 256
LOOKUP_STEPS: Final = 16  # one look into a dictionary
CHARACTER_STEPS: Final = 8  # one character of a report
_MOST: Final = 1 << 60


@final
class Budget:
    """Counts steps: one is a slot of a frame copied or compared, or something as cheap.

    No more than the limit is ever `left` at once. That bounds the time and memory of one method,
    however large its class is.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits: Final = limits
        self._capacity: Final[i64] = min(limits.verifier_steps, _MOST)
        self.left: i64 = self._capacity
        self._reserve: i64 = 0

    def begin_class(self, size: i64) -> None:
        self._reserve = STEPS_PER_BYTE * size
        self.refill()

    def refill(self) -> None:
        """Top up from what the class has brought."""
        steps = min(self._reserve, self._capacity - self.left)
        self._reserve -= steps
        self.left += steps

    def spend(self, steps: i64) -> None:
        self.left -= steps
        if self.left < 0:
            raise self._limits.exceeded("verifier_steps")
