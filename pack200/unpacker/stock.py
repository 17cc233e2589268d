"""Finishes drafts as unpack200 does (spec-notes/output.md, section 5)."""

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i32, i64

from pack200.format import pools
from pack200.format.budget import Allowance
from pack200.format.constants import Constants, first_is_reference, second_is_reference
from pack200.format.draft import Draft, slots, write_constant, write_text
from pack200.ints import IdSet, IntList, zeros


@final
class StockFinisher:
    """A class's pool is its ids in ascending order, but first those that need a one-byte index."""

    def __init__(self, constants: Constants, allowance: Allowance) -> None:
        self._constants: Final = constants
        self._allowance: Final = allowance
        self._used: Final = IdSet(constants.count())
        self._narrow: Final = IdSet(constants.count())
        self._indexes: Final = zeros(constants.count())
        self._backwards: Final = IntList()  # the pool, from its end
        self._file: Final = BytesWriter()

    def finish(self, draft: Draft, bootstrap_methods: IntList) -> bytes:
        """The whole class file."""
        file = self._file
        self._list_pool(draft)
        draft.start_file(file, self._number(bootstrap_methods))
        most = self._text_size() + len(draft.body)
        self._allowance.spend(most)
        for at in range(self._backwards.size - 1, -1, -1):
            self._write_constant(self._backwards.at(at))
        draft.fill(self._indexes, zeros(0))
        file.write(draft.body.getvalue())
        self._allowance.spend(len(file) - most)
        return file.getvalue()

    def _list_pool(self, draft: Draft) -> None:
        """A constant's parts have lower ids, so one sweep from the top finds them all."""
        constants, used, narrow = self._constants, self._used, self._narrow
        gaps = draft.gaps.values
        for at in range(1, draft.gaps.size, 2):
            constant = i64(gaps[at])
            if constant < 0:
                constant = -constant
                narrow.add(constant)
            used.add(constant)
        self._backwards.size = 0
        constant = used.top
        while (constant := used.pop(constant)) >= 0:
            pool = constants.pool(constant)
            if first_is_reference(pool):
                used.add(constants.first(constant))
            if second_is_reference(pool):
                used.add(constants.second(constant))
            if pool == pools.BOOTSTRAP_METHOD:
                for at in range(constants.part_count(constant)):
                    used.add(constants.part(constant, at))
            elif not narrow.has(constant):
                self._backwards.put(constant)
        constant = narrow.top
        while (constant := narrow.pop(constant)) >= 0:
            if constants.pool(constant) != pools.BOOTSTRAP_METHOD:
                self._backwards.put(constant)

    def _number(self, bootstrap_methods: IntList) -> i64:
        """Returns the pool's count."""
        for row in range(bootstrap_methods.size):
            self._indexes[bootstrap_methods.at(row)] = i32(row)
        index: i64 = 1
        for at in range(self._backwards.size - 1, -1, -1):
            constant = self._backwards.at(at)
            self._indexes[constant] = i32(index)
            index += slots(self._constants.pool(constant))
        return index

    def _text_size(self) -> i64:
        """This tight loop also lets the processor fetch many texts at once, for the writing."""
        constants = self._constants
        size: i64 = 0
        for at in range(self._backwards.size):
            constant = self._backwards.at(at)
            pool = constants.pool(constant)
            if pool == pools.UTF8 or pool == pools.SIGNATURE:
                size += len(constants.text(constant))
        return size

    def _write_constant(self, constant: i64) -> None:
        constants = self._constants
        pool = constants.pool(constant)
        first = constants.first(constant)
        if pool == pools.UTF8 or pool == pools.SIGNATURE:
            write_text(self._file, constants.texts[first])
            return
        second = constants.second(constant)
        if first_is_reference(pool):
            first = i64(self._indexes[first])
        if second_is_reference(pool):
            second = i64(self._indexes[second])
        write_constant(self._file, pool, first, second)
