"""The subroutines that an instruction is inside, and the locals they touched (JVMS 4.10.2.5)."""

from typing import Final, final

from mypy_extensions import i64

from pack200.errors import ClassFormatError
from pack200.verifier.budget import LOOKUP_STEPS, Budget


@final
class Calls:
    """An immutable chain of calls, outermost first.

    `touched` maps each subroutine's offset to the locals used since its `jsr`, one bit each.
    """

    def __init__(self, touched: dict[int, int], budget: Budget) -> None:
        self.touched: Final = touched
        self._budget: Final = budget
        widest = max([bits.bit_length() for bits in touched.values()], default=0)
        self._cost: Final[i64] = len(touched) * (LOOKUP_STEPS + widest // 32)
        budget.spend(self._cost)

    def entering(self, subroutine: i64) -> "Calls":
        if subroutine in self.touched:
            raise ClassFormatError(f"the subroutine at offset {subroutine} calls itself")
        return Calls({**self.touched, subroutine: 0}, self._budget)

    def leaving(self, subroutine: i64) -> "Calls":
        """The calls outside `subroutine`. A `ret` may leave several at once."""
        outer: dict[int, int] = {}
        for entry, bits in self.touched.items():
            if entry == subroutine:
                return Calls(outer, self._budget)
            outer[entry] = bits
        raise ClassFormatError(f"not every path here is inside the subroutine at {subroutine}")

    def touching(self, local: i64, count: i64) -> "Calls":
        if not self.touched:
            return self
        new = ((1 << int(count)) - 1) << int(local)
        return Calls({entry: bits | new for entry, bits in self.touched.items()}, self._budget)

    def merged(self, other: "Calls") -> "Calls":
        """The calls that both chains make, with the locals of either; `self` if that is all."""
        if other is self or not self.touched:
            return self
        self._budget.spend(self._cost)
        theirs = other.touched
        common = {
            entry: bits | theirs[entry] for entry, bits in self.touched.items() if entry in theirs
        }
        return self if common == self.touched else Calls(common, self._budget)
