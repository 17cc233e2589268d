"""The limits, applied where a few bytes of archive can stand for a great deal of work."""

from typing import Final, final

from mypy_extensions import i64

from pack200.limits import Limits

_UNLIMITED: Final = 1 << 62
_USUAL_GROWTH: Final = 1000  # real archives come to about 50

# What things count for in `decoded_size`: about the memory, or the time, that they take.
VALUE_COST: Final = 4
CALL_COST: Final = 32  # for a layout's body that is deeper than `SHALLOW`
SHALLOW: Final = 8
OBJECT_COST: Final = 128
ROW_COST: Final = 64  # in a class's InnerClasses
NAME_COPIES: Final = 2  # an entry's name is held until the jar's directory is written
_REFUND: Final = 64  # for each byte that a segment gave; real ones cost about 4


def layout_cost(length: int, is_defined: bool) -> int:
    """For parsing a layout of this length, at worst. That is done again for each segment."""
    return (1024 if is_defined else OBJECT_COST) * (1 + length)


@final
class Allowance:
    """What is left of one limit."""

    def __init__(self, limits: Limits, name: str, at_least: int = 0) -> None:
        self._limits: Final = limits
        self._name: Final = name
        self._whole: Final[i64] = min(max(getattr(limits, name), at_least), _UNLIMITED)
        self.left: i64 = self._whole

    def spend(self, amount: i64) -> None:
        if amount > self.left:
            raise self._limits.exceeded(self._name)
        self.left -= amount

    def refund(self, amount: i64) -> None:
        self.left += min(amount, self._whole - self.left)


@final
class Budget:
    """The allowances of one archive, which took `input_size` bytes in its wrappers."""

    def __init__(self, limits: Limits, input_size: int = 0) -> None:
        self.limits: Final = limits
        self.decoded: Final = Allowance(limits, "decoded_size", _USUAL_GROWTH * input_size)
        self.entries: Final = Allowance(limits, "entries")
        self.output: Final = Allowance(limits, "expanded_size")
        self._segments: Final = Allowance(limits, "segments")
        self._segment_text = Allowance(limits, "constant_text")
        self._output_before = self.output.left

    def start_segment(self) -> None:
        """The last one's memory is free again. What it gave pays for the time that it took."""
        self.decoded.refund(_REFUND * (self._output_before - self.output.left))
        self._output_before = self.output.left
        self._segments.spend(1)
        self._segment_text = Allowance(self.limits, "constant_text")

    def spend_text(self, size: i64) -> None:
        """Account for constants' text before it is spelled out."""
        self._segment_text.spend(size)
        self.decoded.spend(size)
