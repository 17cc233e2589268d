"""Numbers distinct integers as they come. A dict would box each one."""

import os
from typing import Final, final

from mypy_extensions import i32, i64

from pack200.ints import zeros

# Drawn anew in each process, so that no input can be made to collide. No number depends on it.
_MULTIPLIER: Final[i64] = int.from_bytes(os.urandom(4), "little") >> 2 | 0x4000_0001


@final
class Numbering:
    """Up to `room` different 32-bit values, numbered from 1."""

    def __init__(self, room: i64) -> None:
        size: i64 = 4096
        while size < 2 * room:
            size *= 2
        self.values: Final = zeros(room + 1)  # by number
        self.count: i64 = 0
        self._numbers: Final = zeros(size)

    def find(self, value: i64) -> i64:
        """The value's number, or 0."""
        return i64(self._numbers[self._slot(value)])

    def add(self, value: i64) -> i64:
        """The value's number, which is new if need be."""
        slot = self._slot(value)
        if not self._numbers[slot]:
            self.count += 1
            self.values[self.count] = i32(value)
            self._numbers[slot] = i32(self.count)
        return i64(self._numbers[slot])

    def _slot(self, value: i64) -> i64:
        mask = len(self._numbers) - 1
        # Neighbouring values, which are the rule, keep neighbouring slots.
        slot = (value + ((value >> 10) * _MULTIPLIER >> 12)) & mask
        while self._numbers[slot] and i64(self.values[i64(self._numbers[slot])]) != value:
            slot = (slot + (value * _MULTIPLIER >> 16 | 1)) & mask
        return slot
