"""Flag words, attribute definitions, and one context's bands (attributes.md, sections 1 and 3)."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from pack200.classfile.mutf8 import display
from pack200.coding.bhsd import BYTE1, UNSIGNED5
from pack200.errors import printable
from pack200.format import pools, predefined
from pack200.format.band import Band, Wire
from pack200.format.budget import Budget, layout_cost
from pack200.format.constants import Constants
from pack200.format.header import DEEP_VERSION, HAVE_CLASS_FLAGS_HI, Header
from pack200.format.layout import Layout
from pack200.format.predefined import CONTEXT_NAMES, OVERFLOW, PREDEFINED
from pack200.ints import lowest_bit
from pack200.limits import Limits

# What an attribute's index stands for.
BY_LAYOUT: Final = 0
CODE: Final = 1
SOURCE_FILE: Final = 2
INNER_CLASSES: Final = 3
CLASS_VERSION: Final = 4
_ROLES: Final = {
    (predefined.METHOD, predefined.METHOD_CODE): CODE,
    (predefined.CLASS, predefined.SOURCE_FILE): SOURCE_FILE,
    (predefined.CLASS, predefined.INNER_CLASSES): INNER_CLASSES,
    (predefined.CLASS, predefined.CLASS_VERSION): CLASS_VERSION,
}

ACCESS_BITS: Final = 0xFFFF
LOW_BITS: Final = 32
_ALL_BITS: Final = 63


@final
class AttributeKind:
    """An attribute that occurs in a segment, in one context and with one layout."""

    def __init__(self, name: bytes, layout: Layout, index: i64, role: i64, defined: bool) -> None:
        self.name: Final = name
        self.layout: Final = layout
        self.body: Final = layout.callables[0]
        self.role: Final = role
        self.defined: Final = defined
        self.index = index
        self.name_id: i64 = 0
        self.occurrences: i64 = 0


def predefined_kind(context: int, index: int, is_deep: bool, limits: Limits) -> AttributeKind:
    name, text, suffixes = PREDEFINED[context][index]
    text = predefined.DEEP_LAYOUTS.get((context, index), text) if is_deep else text
    layout = Layout(text, predefined.band_prefix(context, name), suffixes.split(), limits, is_deep)
    role = _ROLES.get((context, index), BY_LAYOUT)
    return AttributeKind(name.encode(), layout, index, role, defined=False)


def defined_kind(context: int, index: int, name: bytes, text: str, limits: Limits) -> AttributeKind:
    prefix = f"{CONTEXT_NAMES[context]}_{printable(display(name[:100]))}"
    return AttributeKind(name, Layout(text, prefix, [], limits), index, BY_LAYOUT, defined=True)


def in_band_order(kinds: list[AttributeKind]) -> list[AttributeKind]:
    return sorted(kinds, key=lambda kind: (kind.defined, kind.index))


def flag_limit(header: Header, context: i64) -> i64:
    """The first index that has no flag bit."""
    return _ALL_BITS if header.has(HAVE_CLASS_FLAGS_HI << context) else LOW_BITS


@final
class DefinitionBands:
    """The attributes that a segment defines for itself."""

    def __init__(self, wire: Wire, header: Header) -> None:
        count = header.fields["attr_definition_count"]
        self.headers: Final = wire.band("attr_definition_headers", BYTE1, count)
        self.names: Final = wire.band("attr_definition_name", UNSIGNED5, count, pools.UTF8)
        self.layouts: Final = wire.band("attr_definition_layout", UNSIGNED5, count, pools.UTF8)

    def decode(self, header: Header, context: i64) -> dict[int, tuple[int, int]]:
        """The ids of the name and the layout of each index that is defined in this context."""
        definitions: dict[int, tuple[int, int]] = {}
        limit = unflagged = flag_limit(header, context)
        for at in range(self.headers.size):
            if self.headers.at(at) & 3 != context:
                continue
            index = (self.headers.at(at) >> 2) - 1
            if index >= limit or index in definitions:
                raise self.headers.fault(f"cannot define {CONTEXT_NAMES[context]} index {index}")
            if index < 0:
                index = unflagged
                unflagged += 1
            definitions[index] = (self.names.at(at), self.layouts.at(at))
        return definitions

    def put(self, context: i64, index: i64, name: i64, layout: i64) -> None:
        """Indexes that have no flag bit must come in order."""
        self.headers.put(context | (index + 1 << 2 if index < LOW_BITS else 0))
        self.names.put(name)
        self.layouts.put(layout)


@final
class AttributeBands:
    """The flag words of one context's holders, and the bands of the attributes they announce."""

    def __init__(
        self,
        wire: Wire,
        header: Header,
        context: i64,
        holders: i64,
        definitions: DefinitionBands,
        constants: Constants,
        budget: Budget,
    ) -> None:
        name = CONTEXT_NAMES[context]
        defined = definitions.decode(header, context)
        flagged = {*defined, *PREDEFINED[context]}
        limit = flag_limit(header, context)
        overflow_bit: i64 = 0 if OVERFLOW in defined else 1 << OVERFLOW
        self.context: Final = context
        self.is_deep: Final = header.version == DEEP_VERSION
        self.definitions: Final = defined
        self.attribute_bits: Final[i64] = sum([1 << index for index in flagged if index < limit])
        self.overflow_bit: Final = overflow_bit
        high_words = holders if limit > LOW_BITS else 0
        self.flags_hi: Final = wire.band(f"{name}_flags_hi", UNSIGNED5, high_words)
        self.flags_lo: Final = wire.band(f"{name}_flags_lo", UNSIGNED5, holders)
        lists = self.flags_lo.count(overflow_bit, overflow_bit) if overflow_bit else 0
        self.attr_count: Final = wire.band(f"{name}_attr_count", UNSIGNED5, lists)
        indexes = self.attr_count.total()
        self.attr_indexes: Final = wire.band(f"{name}_attr_indexes", UNSIGNED5, indexes)
        self.attr_calls: Final = Band(f"{name}_attr_calls", UNSIGNED5)
        self.by_index = vec[AttributeKind | None]()
        self.kinds: list[AttributeKind] = []
        self._wire: Final = wire.reserve()
        if holders:
            self.transmit(self._find_kinds(constants, budget))

    def flags(self, holder: i64) -> i64:
        low = self.flags_lo.at(holder) & 0xFFFF_FFFF
        if self.flags_hi.size == 0:
            return low
        if self.flags_hi.at(holder) < 0:
            raise self.flags_hi.fault("sets bit 63")
        return self.flags_hi.at(holder) << LOW_BITS | low

    def occurrences(self, role: i64) -> i64:
        return sum([int(kind.occurrences) for kind in self.kinds if kind.role == role])

    def transmit(self, kinds: list[AttributeKind]) -> None:
        """Carry the backward counts and the layouts' bands of the kinds that occur."""
        self.kinds = kinds
        counts = sum([len(kind.layout.backward_callables()) for kind in kinds])
        self._wire.carry(self.attr_calls, counts)
        for kind in kinds:
            kind.layout.transmit(self._wire, kind.occurrences, self.attr_calls)

    def _find_kinds(self, constants: Constants, budget: Budget) -> list[AttributeKind]:
        """Parse the layout of each attribute that occurs, and of no other."""
        occurrences = self._count_occurrences()
        kinds = []
        for index in range(len(occurrences)):
            kind = None
            if occurrences[index] and (index != OVERFLOW or not self.overflow_bit):
                kind = self._kind(index, constants, budget)
                kind.occurrences = occurrences[index]
                kinds.append(kind)
            self.by_index = append(self.by_index, kind)
        return in_band_order(kinds)

    def _count_occurrences(self) -> vec[i64]:
        counts = vec[i64]([0] * (_ALL_BITS + len(self.definitions)))
        access: i64 = 0 if self.context == predefined.CODE else ACCESS_BITS & ~self.attribute_bits
        for holder in range(self.flags_lo.size):
            bits = self.flags(holder) & ~access
            while bits:
                counts[lowest_bit(bits)] += 1
                bits &= bits - 1
        for at in range(self.attr_indexes.size):
            index = self.attr_indexes.at(at)
            if not 0 <= index < len(counts):
                raise self.attr_indexes.fault(f"names the undefined attribute {index}")
            counts[index] += 1
        return counts

    def _kind(self, index: int, constants: Constants, budget: Budget) -> AttributeKind:
        if index in self.definitions:
            name, layout = self.definitions[index]
            budget.decoded.spend(layout_cost(len(constants.text(layout)), is_defined=True))
            text = constants.text(layout).decode("latin-1")
            kind = defined_kind(self.context, index, constants.text(name), text, budget.limits)
            kind.name_id = name
            return kind
        if index not in PREDEFINED[self.context]:
            raise self.flags_lo.fault(f"names the undefined attribute {index}")
        kind = predefined_kind(self.context, index, self.is_deep, budget.limits)
        budget.decoded.spend(layout_cost(len(kind.layout.text), is_defined=False))
        return kind
