"""Gathers a segment's constants, each once, and then writes the pools' bands."""

from typing import Final, final

from mypy_extensions import i32, i64

from pack200.classfile.mutf8 import is_canonical
from pack200.format import bytecode, pools
from pack200.format.band import NO_POOL, Band
from pack200.format.bytecode import Subsets
from pack200.format.constants import Constants, first_is_reference, second_is_reference
from pack200.format.header import POOL_COUNTS
from pack200.format.pools import Pools
from pack200.format.segment import Segment
from pack200.format.texts import cut_signature
from pack200.ints import IntList, Ints, zeros
from pack200.packer import refusal
from pack200.packer.refusal import Refusal

# These differ from run to run, as Python's hashes do, so that no jar can be made to collide.
# They decide only where a constant is kept, and never its id.
_FIRST_FACTOR: Final[i64] = hash(b"first") & 0x3FFF_FFFF | 0x2000_0001
_SECOND_FACTOR: Final[i64] = hash(b"second") & 0x3FFF_FFFF | 0x2000_0001


@final
class Interner:
    """Gives equal constants one id. A constant is sent only if some band comes to refer to it."""

    def __init__(self, constants: Constants) -> None:
        self.constants: Final = constants
        self._texts: Final[dict[bytes, int]] = {}
        self._bootstrap_methods: Final[dict[tuple[int, ...], int]] = {}
        self._table = zeros(1024)  # open addressing; a dict would box every key
        self._filled: i64 = 0
        self.empty_text: Final = self.text(b"")

    def text(self, text: bytes) -> i64:
        constant: i64 = self._texts.get(text, 0)
        if not constant:
            if not is_canonical(text):
                raise Refusal(refusal.IRREGULAR, "a string is not in the shortest modified UTF-8")
            constant = self.constants.add_text(pools.UTF8, text)
            self._texts[text] = constant
        return constant

    def signature(self, text: i64) -> i64:
        return self.intern(pools.SIGNATURE, self.constants.first(text), 0)

    def bootstrap_method(self, handle: i64, arguments: IntList) -> i64:
        key = (handle, *arguments.trimmed())
        if key not in self._bootstrap_methods:
            method = self.constants.add(pools.BOOTSTRAP_METHOD, handle, 0)
            self.constants.set_parts(method, arguments)
            self._bootstrap_methods[key] = method
        return self._bootstrap_methods[key]

    def intern(self, pool: i64, first: i64, second: i64) -> i64:
        slot = self._slot(pool, first, second)
        constant = i64(self._table[slot])
        if not constant:
            constant = self.constants.add(pool, first, second)
            self._table[slot] = i32(constant)
            self._filled += 1
            if 2 * self._filled > len(self._table):
                self._grow()
        return constant

    def _slot(self, pool: i64, first: i64, second: i64) -> i64:
        constants = self.constants
        mask = len(self._table) - 1
        mixed = first * _FIRST_FACTOR + second * _SECOND_FACTOR + pool * 0x1B87_3593
        mixed = ((mixed ^ mixed >> 31) & 0xFFFF_FFFF) * 0x2C1B_3C6D  # any factors then spread well
        slot = (mixed ^ mixed >> 29) & mask
        while True:
            constant = i64(self._table[slot])
            if not constant or (
                constants.first(constant) == first
                and constants.second(constant) == second
                and constants.pool(constant) == pool
            ):
                return slot
            slot = slot + 1 & mask

    def _grow(self) -> None:
        constants = self.constants
        old = self._table
        self._table = zeros(4 * len(old))
        for entry in old:
            constant = i64(entry)
            if constant:
                pool = constants.pool(constant)
                self._table[
                    self._slot(pool, constants.first(constant), constants.second(constant))
                ] = entry


@final
class Census:
    """The constants that the bands refer to, directly or through others, pool by pool."""

    def __init__(self, interner: Interner, bands: list[Band]) -> None:
        self.members: Final = [IntList() for _ in range(pools.POOL_COUNT)]
        self._interner: Final = interner
        self._constants: Final = interner.constants
        self._used: Final = IntList()
        self._used.put(1)  # null
        self._use(interner.empty_text)
        for band in bands:
            if band.pool != NO_POOL:
                for at in range(band.size):
                    self._use(band.at(at))

    def _use(self, constant: i64) -> None:
        used = self._used
        while used.size <= constant:
            used.put(0)
        if not used.at(constant):
            used.values[constant] = 1
            self._add(constant)

    def _add(self, constant: i64) -> None:
        constants = self._constants
        pool = constants.pool(constant)
        self.members[pool].put(constant)
        if pool == pools.SIGNATURE:
            self._cut(constant)
        if first_is_reference(pool):
            self._use(constants.first(constant))
        if second_is_reference(pool):
            self._use(constants.second(constant))
        elif pool == pools.SIGNATURE or pool == pools.BOOTSTRAP_METHOD:
            for at in range(constants.part_count(constant)):
                self._use(constants.part(constant, at))

    def _cut(self, signature: i64) -> None:
        interner = self._interner
        form, names = cut_signature(self._constants.text(signature))
        parts = IntList()
        parts.put(interner.text(form))
        for name in names:
            parts.put(interner.intern(pools.CLASS, interner.text(name), 0))
        self._constants.set_parts(signature, parts)


def write_pools(segment: Segment, numbering: Pools) -> None:
    """Fill the pools' bands and counts."""
    constants = segment.constants
    segment.texts.encode([constants.text(i64(text)) for text in numbering.ids(pools.UTF8)])
    for pool in range(pools.POOL_COUNT):
        segment.header.fields[POOL_COUNTS[pool]] = len(numbering.ids(pool))
    for pool, bands in segment.pools.items():
        for member in numbering.ids(pool):
            constant = i64(member)
            if pool == pools.SIGNATURE:
                bands.first.put(constants.part(constant, 0))
                _put_parts(bands.parts, constants, constant, 1)
            elif pool == pools.BOOTSTRAP_METHOD:
                bands.first.put(constants.first(constant))
                bands.second.put(constants.part_count(constant))
                _put_parts(bands.parts, constants, constant, 0)
            else:
                bands.first.put(constants.first(constant))
                bands.second.put(constants.second(constant))


def _put_parts(band: Band, constants: Constants, constant: i64, start: i64) -> None:
    for at in range(start, constants.part_count(constant)):
        band.put(constants.part(constant, at))


def number_references(bands: list[Band], constants: Constants, numbering: Pools) -> None:
    """Turn the ids in every band into indexes."""
    tables: dict[int, Ints] = {}
    for band in bands:
        if band.pool != NO_POOL and band.size:
            pool = pools.FIELD_VALUE if band.pool < pools.POOL_COUNT else band.pool
            if pool not in tables:
                tables[pool] = _indexes(pool, constants, numbering)
            pools.unresolve(band, tables[pool])


def _indexes(pool: i64, constants: Constants, numbering: Pools) -> Ints:
    """Each constant's index, by id. For FIELD_VALUE that is its index in its own pool."""
    indexes = zeros(constants.count())
    if pool == pools.FIELD_VALUE:
        for own in range(pools.POOL_COUNT):
            numbering.number(own, indexes)
    elif pool == pools.CLASS_MEMBER:
        Subsets(constants, numbering.ids(pools.FIELD)).number(indexes)
        Subsets(constants, numbering.ids(pools.METHOD)).number(indexes)
    elif pool == pools.CONSTRUCTOR:
        Subsets(constants, bytecode.constructors(constants, numbering.ids(pools.METHOD))).number(
            indexes
        )
    else:
        numbering.number(pool, indexes)
    return indexes
