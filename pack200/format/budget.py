"""The limits, applied where a few bytes of archive can stand for a great deal of work."""

from typing import Final, final

from mypy_extensions import i64

from pack200.limits import Limits

_UNLIMITED: Final = 1 << 62
_USUAL_GROWTH: Final = 1000  # real archives come to about 50

# What things count for in `decoded_size`: about the memory, or the time, that they take.
VALUE_COST: Final = 8
OBJECT_COST: Final = 128


@final
class Allowance:
    """What is left of one limit."""

    def __init__(self, limits: Limits, name: str, at_least: int = 0) -> None:
        self._limits: Final = limits
        self._name: Final = name
        self._left: i64 = min(max(getattr(limits, name), at_least), _UNLIMITED)

    def spend(self, amount: i64) -> None:
        if amount > self._left:
            raise self._limits.exceeded(self._name)
        self._left -= amount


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

    def start_segment(self) -> None:
        self._segments.spend(1)
        self._segment_text = Allowance(self.limits, "constant_text")

    def spend_text(self, size: i64) -> None:
        """Account for constants' text before it is spelled out."""
        self._segment_text.spend(size)
        self.decoded.spend(size)
