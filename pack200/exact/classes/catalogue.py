"""Finds the segment's id for a constant that nothing refers to, or else defines one."""

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64

from pack200.coding.scheme import Source
from pack200.exact.classes.graph import define, has_second, may_refer
from pack200.exact.classes.original import Original, unlike
from pack200.exact.classes.record import Record
from pack200.format import pools
from pack200.format.constants import Constants, first_is_reference, second_is_reference
from pack200.ints import IntList, wrap32


@final
class Catalogue:
    def __init__(self, constants: Constants, record: Record) -> None:
        self.texts: Final = BytesWriter()  # of the definitions
        self._constants: Final = constants
        self._record: Final = record
        self._pools: Final[dict[int, dict[object, int]]] = {}  # each is made when first needed

    def find(self, original: Original, entry: i64) -> i64:
        """Recursion is shallow, since each pool refers only to earlier ones."""
        pool = original.pool_of(entry)
        if pool < 0:
            raise unlike()
        parts = IntList()
        original.put_parts(entry, pool, parts)
        values: list[int] = []
        for at in range(parts.size):
            if not may_refer(pool, original.pool_of(parts.at(at))):
                raise unlike()
            values.append(self.find(original, parts.at(at)))
        if pool == pools.METHOD_HANDLE:
            values.insert(0, original.pool.method_handle(entry)[0])
        elif pools.INT <= pool <= pools.DOUBLE:
            bits = original.pool.bits(entry, pools.TAGS[pool])
            values = [bits >> 32, wrap32(bits)] if has_second(pool) else [bits]
        key = original.pool.utf8(entry) if pool == pools.UTF8 else tuple(values)
        known = self._known(pool)
        if key not in known:
            known[key] = self._define(pool, values, key if isinstance(key, bytes) else b"")
        return known[key]

    def _known(self, pool: i64) -> dict[object, int]:
        if pool not in self._pools:
            constants = self._constants
            known: dict[object, int] = {}
            for constant in range(constants.count() - 1, 0, -1):  # the first of equals stands
                found = constants.pool(constant)
                if found == pool or (found == pools.SIGNATURE and pool == pools.UTF8):
                    known[self._key(pool, constant)] = constant
            self._pools[pool] = known
        return self._pools[pool]

    def _key(self, pool: i64, constant: i64) -> object:
        constants = self._constants
        if pool == pools.UTF8:
            return constants.text(constant)
        first = constants.first(constant)
        if pool == pools.BOOTSTRAP_METHOD:
            count = constants.part_count(constant)
            return (first, *[constants.part(constant, at) for at in range(count)])
        return (first, constants.second(constant)) if has_second(pool) else (first,)

    def _define(self, pool: i64, values: list[int], text: bytes) -> i64:
        """Write the definition down, and have the restorer's own code read it."""
        constant = self._constants.count()
        stream = self._record.definitions
        stream.put(pool + 1)
        if pool == pools.UTF8:
            stream.put(len(text))
            self.texts.write(text)
        is_method = pool == pools.BOOTSTRAP_METHOD
        for at, value in enumerate(values):
            refers = second_is_reference(pool) or is_method if at else first_is_reference(pool)
            stream.put(constant - value if refers else value)
            if is_method and not at:
                stream.put(len(values) - 1)
        self._record.texts = Source(text, 0)
        define(self._constants, self._record)
        return constant
