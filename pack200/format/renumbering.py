"""Code offsets, renumbered so that instructions count one each (attributes.md, section 5)."""

from typing import Final, final

from mypy_extensions import i64

from pack200.ints import IntList, wrap32


@final
class Renumbering:
    """`starts` lists where a method's instructions start, and then the length of its code."""

    def __init__(self) -> None:
        self.starts: Final = IntList()
        self.starts.put(0)

    def number(self, offset: i64) -> i64:
        starts = self.starts
        if offset < 0 or offset > starts.at(starts.size - 1):
            return offset
        below = self._search(offset, 0)
        return below if starts.at(below) == offset else starts.size + offset - below

    def offset(self, number: i64) -> i64:
        starts = self.starts
        if 0 <= number < starts.size:
            return starts.at(number)
        if number < 0 or number > starts.at(starts.size - 1):
            return number
        inside = number - starts.size  # this many smaller offsets are inside an instruction
        return inside + self._search(inside + 1, 1)

    def scope(self, start: i64, end: i64) -> i64:
        """The value that says where a scope ends, given both ends renumbered."""
        if end == self.starts.size - 1:
            return 0
        return wrap32(end - start + i64(end >= start))

    def scope_end(self, start: i64, scope: i64) -> i64:
        return self.starts.size - 1 if scope == 0 else wrap32(start + scope - i64(scope > 0))

    def _search(self, goal: i64, slope: i64) -> i64:
        """The first `i` for which `starts[i] - slope * i` reaches the goal."""
        starts = self.starts
        low: i64 = 0
        high = starts.size
        while low < high:
            middle = (low + high) >> 1
            if starts.at(middle) - slope * middle < goal:
                low = middle + 1
            else:
                high = middle
        return low
