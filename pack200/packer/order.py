"""The order of each pool (spec-notes/reference-tools.md, section D)."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from pack200.classfile.mutf8 import sort_key
from pack200.format import pools
from pack200.format.constants import Constants
from pack200.ints import IntList, Ints, zeros


def jdk_order(constants: Constants, members: list[IntList]) -> list[Ints]:
    """The JDK packer's order. A class that it normalised keeps its bytes only under this one."""
    sorter = _JdkSorter(constants)
    return [sorter.sort(pool, members[pool].trimmed()) for pool in range(pools.POOL_COUNT)]


@final
class _JdkSorter:
    """Sorts pool after pool. Each refers only to earlier ones, whose ranks are then known."""

    def __init__(self, constants: Constants) -> None:
        self._constants: Final = constants
        self._ranks: Final = zeros(constants.count())
        self._ranked: i64 = 0

    def sort(self, pool: i64, members: Ints) -> Ints:
        keys = [self._key(pool, i64(member)) for member in members]
        places = sorted(range(len(keys)), key=keys.__getitem__)  # type: ignore[arg-type]
        ordered = vec[i32]([members[place] for place in places])
        for member in ordered:
            self._ranks[i64(member)] = i32(self._ranked)
            self._ranked += 1
        return ordered

    def _key(self, pool: i64, constant: i64) -> object:
        constants = self._constants
        first = constants.first(constant)
        second = constants.second(constant)
        if pool == pools.UTF8:
            return sort_key(constants.text(constant))
        if pool <= pools.DOUBLE:
            bits = int(first) << 32 | int(second) & 0xFFFF_FFFF
            is_float = pool == pools.FLOAT or pool == pools.DOUBLE
            return ~(bits & (1 << 63) - 1) if is_float and bits < 0 else bits
        if pool == pools.SIGNATURE:
            is_method = constants.text(constant).startswith(b"(")
            return [is_method, *self._parts(constant, backwards=True)]
        if pool == pools.BOOTSTRAP_METHOD:
            return [*self._parts(constant, backwards=False), self._rank(first)]
        if pool == pools.METHOD_HANDLE:
            return self._rank(second) << 31 | first
        if pool == pools.DESCR or pool == pools.INVOKE_DYNAMIC:
            return self._rank(second) << 31 | self._rank(first)
        return self._rank(first) << 31 | self._rank(second)

    def _parts(self, constant: i64, backwards: bool) -> list[i64]:
        count = self._constants.part_count(constant)
        ranks = [self._rank(self._constants.part(constant, at)) for at in range(count)]
        return [count, *(reversed(ranks) if backwards else ranks)]

    def _rank(self, constant: i64) -> i64:
        return i64(self._ranks[constant])
