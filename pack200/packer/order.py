"""The order of each pool, which decides how small the references into it are (docs/size.md).

It also decides the bytes of every rebuilt class. So it may depend on the classes alone, and not
on the order of their attributes or constants: packing a rebuilt jar must give the same order.
Nor may it change from one release to the next, as jars have been signed in it.
"""

from typing import Final, final

from librt.strings import BytesWriter, write_i32_be
from librt.vecs import vec
from mypy_extensions import i32, i64

from pack200.classfile import opcodes as op
from pack200.classfile.mutf8 import sort_key
from pack200.format import pools, predefined
from pack200.format.attributes import AttributeBands
from pack200.format.constants import Constants
from pack200.format.segment import Segment
from pack200.ints import IntList, Ints, zeros

# With fewer, references are cheap in any order, and one sorted list of texts shares the most.
_FEWEST_DESCRS: Final = 50


def jdk_order(constants: Constants, members: list[IntList]) -> list[Ints]:
    """The JDK packer's order. A class that it normalised keeps its bytes only under this one."""
    order = _Order(constants, members, signatures_by_form=False)
    for pool in range(pools.POOL_COUNT):
        order.sort(pool, [])
    return order.pools


def compact_order(segment: Segment, members: list[IntList]) -> list[Ints]:
    """Puts constants where they are first used, so that a new one is the last plus one."""
    if members[pools.DESCR].size < _FEWEST_DESCRS:
        return jdk_order(segment.constants, members)
    order = _Order(segment.constants, members, signatures_by_form=True)
    classes, operands = segment.classes, segment.bytecode.references
    declared = [classes.field_descr.trimmed(), classes.method_descr.trimmed()]
    for pool in range(pools.POOL_COUNT):
        order.sort(pool, declared if pool == pools.DESCR else [])
    order.lead(pools.INVOKE_DYNAMIC, [operands[op.INVOKEDYNAMIC].trimmed()])
    order.lead(pools.BOOTSTRAP_METHOD, [order.firsts(pools.INVOKE_DYNAMIC)])
    arguments = order.bootstrap_arguments()
    order.lead(pools.METHOD_HANDLE, [arguments])
    order.lead(pools.METHOD_TYPE, [arguments])
    values = _uses(classes.field_attributes, [predefined.CONSTANT_VALUE], pools.FIELD_VALUE)
    order.lead(pools.STRING, [operands[op.LDC].trimmed(), arguments, *values])
    types = [order.field_types(), order.descr_types()]
    for holders in classes.field_attributes, classes.method_attributes, classes.class_attributes:
        types += _uses(holders, [predefined.SIGNATURE], pools.SIGNATURE)
    order.lead(pools.SIGNATURE, types)
    parameters = _uses(classes.method_attributes, [predefined.METHOD_PARAMETERS], pools.UTF8)
    variables = _uses(
        classes.code_attributes, [predefined.VARIABLES, predefined.VARIABLE_TYPES], pools.UTF8
    )
    # Texts are grouped by role. Within most groups they stay sorted, to share their prefixes.
    roles = [
        [order.forms()],
        [order.firsts(pools.CLASS)],
        parameters + variables,
        [order.firsts(pools.DESCR)],
    ]
    groups = [order.among(pools.UTF8, role) for role in roles]
    order.lead(pools.UTF8, [order.pools[pools.UTF8][:1], *groups, order.firsts(pools.STRING)])
    return order.pools


def _uses(holders: AttributeBands, indexes: list[int], pool: i64) -> list[Ints]:
    """The references into `pool` from the predefined attributes with these indexes."""
    kinds = [kind for kind in holders.kinds if not kind.defined and kind.index in indexes]
    return [band.trimmed() for kind in kinds for band in kind.layout.bands if band.pool == pool]


@final
class _Order:
    """The pools as they stand. One can be sorted once those that it refers to have been."""

    def __init__(
        self, constants: Constants, members: list[IntList], signatures_by_form: bool
    ) -> None:
        self.pools: Final = [ids.trimmed() for ids in members]
        self._constants: Final = constants
        self._signatures_by_form: Final = signatures_by_form
        self._ranks: Final = zeros(constants.count())

    def sort(self, pool: i64, uses: list[Ints]) -> None:
        """Sort the pool, but for the constants in `uses`, which `lead` it."""
        leaders = self.lead(pool, uses) if uses else 0
        ids = self.pools[pool]
        rest = ids[leaders:]
        keys = [self._key(pool, i64(member)) for member in rest]
        places = sorted(range(len(keys)), key=keys.__getitem__)  # type: ignore[arg-type]
        for place in range(len(rest)):
            ids[leaders + place] = rest[places[place]]
        start: i64 = sum([len(earlier) for earlier in self.pools[:pool]])
        for place in range(len(ids)):
            self._ranks[i64(ids[place])] = i32(start + place)

    def lead(self, pool: i64, uses: list[Ints]) -> i64:
        """Move to the front, in order of first use, the constants in `uses`. Tell how many."""
        unplaced = self._marks([self.pools[pool]])
        ordered = IntList()
        leaders: i64 = 0
        for ids in [*uses, self.pools[pool]]:
            leaders = ordered.size
            for constant in ids:
                if unplaced[i64(constant)]:
                    unplaced[i64(constant)] = 0
                    ordered.put(i64(constant))
        self.pools[pool] = ordered.trimmed()
        return leaders

    def among(self, pool: i64, uses: list[Ints]) -> Ints:
        """The constants in `uses`, in the pool's order."""
        marks = self._marks(uses)
        return vec[i32]([member for member in self.pools[pool] if marks[i64(member)]])

    def firsts(self, pool: i64) -> Ints:
        return vec[i32]([i32(self._constants.first(i64(member))) for member in self.pools[pool]])

    def descr_types(self) -> Ints:
        descrs = self.pools[pools.DESCR]
        return vec[i32]([i32(self._constants.second(i64(descr))) for descr in descrs])

    def field_types(self) -> Ints:
        signatures = self.pools[pools.SIGNATURE]
        return vec[i32]([each for each in signatures if not self._is_method_type(i64(each))])

    def forms(self) -> Ints:
        signatures = self.pools[pools.SIGNATURE]
        return vec[i32]([i32(self._constants.part(i64(each), 0)) for each in signatures])

    def bootstrap_arguments(self) -> Ints:
        arguments = IntList()
        for method in self.pools[pools.BOOTSTRAP_METHOD]:
            for at in range(self._constants.part_count(i64(method))):
                arguments.put(self._constants.part(i64(method), at))
        return arguments.trimmed()

    def _marks(self, uses: list[Ints]) -> Ints:
        marks = zeros(len(self._ranks))
        for ids in uses:
            for constant in ids:
                marks[i64(constant)] = 1
        return marks

    def _key(self, pool: i64, constant: i64) -> object:
        """The JDK's sort key (spec-notes/reference-tools.md, section D), but for signatures."""
        constants = self._constants
        first = constants.first(constant)
        second = constants.second(constant)
        if pool == pools.UTF8:
            return sort_key(constants.text(constant))
        if pool <= pools.DOUBLE:
            bits = int(first) << 32 | int(second) & 0xFFFF_FFFF
            is_float = pool == pools.FLOAT or pool == pools.DOUBLE
            return ~(bits & (1 << 63) - 1) if is_float and bits < 0 else bits
        if pool == pools.SIGNATURE or pool == pools.BOOTSTRAP_METHOD:
            return self._key_of_parts(pool, constant)
        if pool == pools.METHOD_HANDLE:
            return self._rank(second) << 31 | first
        if pool == pools.DESCR or pool == pools.INVOKE_DYNAMIC:
            return self._rank(second) << 31 | self._rank(first)
        return self._rank(first) << 31 | self._rank(second)

    def _key_of_parts(self, pool: i64, constant: i64) -> bytes:
        """Big-endian numbers, as bytes compare far more quickly than lists."""
        constants = self._constants
        count = constants.part_count(constant)
        is_signature = pool == pools.SIGNATURE
        key = BytesWriter()
        if is_signature:
            write_i32_be(key, i32(self._is_method_type(constant)))
        if not (is_signature and self._signatures_by_form):
            write_i32_be(key, i32(count))
        for at in range(count):
            # Where the JDK goes by the last class, we go by the form.
            part = count - 1 - at if is_signature and not self._signatures_by_form else at
            write_i32_be(key, i32(self._rank(constants.part(constant, part))))
        if not is_signature:
            write_i32_be(key, i32(self._rank(constants.first(constant))))
        return key.getvalue()

    def _is_method_type(self, signature: i64) -> bool:
        return self._constants.text(signature).startswith(b"(")

    def _rank(self, constant: i64) -> i64:
        return i64(self._ranks[constant])
