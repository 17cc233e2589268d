"""One context's attributes: which kind each is, and at the end their indexes and flag words."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from pack200.classfile.mutf8 import display
from pack200.classfile.reader import ACC_STATIC
from pack200.errors import JarError, printable
from pack200.format import attributes, predefined
from pack200.format.attributes import AttributeBands, AttributeKind, DefinitionBands
from pack200.format.header import BASE_VERSION, STACK_MAP_VERSION
from pack200.format.predefined import CONTEXT_NAMES, PREDEFINED
from pack200.ints import IntList, wrap32
from pack200.limits import Limits
from pack200.packer import jdk, known_attributes, refusal
from pack200.packer.checkpoint import Checkpoint
from pack200.packer.constants import Interner
from pack200.packer.options import ACTIONS
from pack200.packer.refusal import Refusal
from pack200.packer.source import ClassSource

# By context, the bits above the access flags that unpack200 lets a segment define.
_SPARE_BITS: Final = [
    [25, 26, 29, 30, 31],
    [18, 23, 24, 25, 26, 29, 30, 31],
    [29, 30, 31],
    [*range(4, 16), *range(17, 27), 29, 30, 31],
]
_PREDEFINED_INDEXES: Final = {
    (context, name.encode()): index
    for context, table in enumerate(PREDEFINED)
    for index, (name, _, _) in table.items()
    if (context, index) != (predefined.CLASS, predefined.CLASS_VERSION)
}
_STRIPPED: Final = -1
_UNSEEN: Final = -2


@final
class Policy:
    """The part of the options that decides how a class and its attributes are sent."""

    def __init__(
        self,
        rules: dict[tuple[int, bytes], str],
        unknown: str,
        keep_attribute_order: bool,
        limits: Limits,
        imitate_jdk: bool,
    ) -> None:
        self.rules: Final = rules
        self.unknown: Final = unknown
        self.keep_attribute_order: Final = keep_attribute_order  # at some cost in size
        self.limits: Final = limits
        self.imitate_jdk: Final = imitate_jdk  # make the choices in jdk.py


@final
class AttributeRecorder:
    """Notes each holder's access flags and attributes, until all are known."""

    def __init__(
        self, bands: AttributeBands, interner: Interner, policy: Policy, checkpoint: Checkpoint
    ) -> None:
        self.next_index: i64 = attributes.LOW_BITS  # the next that has no flag bit
        self._bands: Final = bands
        self._context: Final[int] = bands.context
        self._interner: Final = interner
        self._policy: Final = policy
        self._checkpoint: Final = checkpoint
        self._kinds = vec[AttributeKind]()
        self._versions: Final = IntList()  # what each kind needs
        self._serials: Final[dict[int, int]] = {}  # places in _kinds, by name and emptiness
        self._flags: Final = checkpoint.watch(IntList())  # for each holder
        self._ends: Final = checkpoint.watch(IntList())  # where each holder's uses end
        self._uses: Final = checkpoint.watch(IntList())  # places in _kinds

    def use(self, source: ClassSource, name: i64, empty: bool) -> AttributeKind | None:
        """Add an attribute to the current holder, unless it is to be stripped."""
        key = 2 * name + i64(empty)
        serial: i64 = self._serials.get(key, _UNSEEN)
        if serial == _UNSEEN:
            serial = self._choose(source, name, empty)
            self._serials[key] = serial
        if serial == _STRIPPED:
            return None
        kind = self._kinds[serial]
        if kind.role != attributes.INNER_CLASSES:  # most rows need no attribute
            self._uses.put(serial)
        source.needs(self._versions.at(serial))
        return kind

    def end_holder(self, access: i64) -> None:
        self._flags.put(access)
        self._ends.put(self._uses.size)

    def predefined(self, index: i64) -> AttributeKind:
        serial = self._predefined(index)
        return self._kinds[serial]

    def set_bit(self, holder: i64, kind: AttributeKind) -> None:
        """Give an earlier holder an attribute that takes no place among its others."""
        self._flags.values[holder] |= i32(i64(1) << kind.index)
        kind.occurrences += 1

    def finish(self, definitions: DefinitionBands, version: i64) -> None:
        for at in range(self._uses.size):
            self._kinds[self._uses.at(at)].occurrences += 1
        kinds = [kind for kind in self._kinds if kind.occurrences]
        self._define([kind for kind in kinds if kind.defined], definitions)
        # Keeping order takes overflow lists, which crash Commons Compress. It reads only 150.7.
        may_reorder = version == BASE_VERSION or not self._policy.keep_attribute_order
        start: i64 = 0
        for holder in range(self._flags.size):
            self._put_flags(self._flags.at(holder), start, self._ends.at(holder), may_reorder)
            start = self._ends.at(holder)
        kinds = self._bands.kinds = attributes.in_band_order(kinds)
        for kind in kinds:
            for body in kind.layout.backward_callables():
                self._bands.attr_calls.put(body.backward_calls.size)
        self._bands.transmit(kinds)

    def _choose(self, source: ClassSource, name_id: i64, empty: bool) -> i64:
        name = self._interner.constants.text(name_id)
        key = (self._context, name)
        rule = self._policy.rules.get(key)
        if rule is None and key in _PREDEFINED_INDEXES:
            return self._predefined(_PREDEFINED_INDEXES[key])
        if rule is None and key == (predefined.CLASS, b"BootstrapMethods"):
            return _STRIPPED  # the unpacker rebuilds it from the constants in use
        reason = refusal.UNKNOWN_ATTRIBUTE if rule is None else refusal.REQUESTED
        if rule is None:
            layouts = jdk.LAYOUTS if self._policy.imitate_jdk else known_attributes.LAYOUTS
            rule = layouts.get(key, "" if empty else self._policy.unknown)
        if rule not in ACTIONS:
            return self._defined(name_id, rule)
        if rule == "strip":
            return _STRIPPED
        detail = f"the {CONTEXT_NAMES[self._context]} attribute {printable(display(name))}"
        if rule == "error":
            owner = display(source.file.name())
            raise JarError(
                f"class {printable(owner)} has {detail}, which the options make an error",
                entry=owner + ".class",
            )
        raise Refusal(reason, detail)

    def _predefined(self, index: i64) -> i64:
        for serial in range(len(self._kinds)):
            if not self._kinds[serial].defined and self._kinds[serial].index == index:
                return serial
        kind = attributes.predefined_kind(
            self._context, index, self._bands.is_deep, self._policy.limits
        )
        return self._add(kind, predefined.version_needed(self._context, index))

    def _defined(self, name_id: i64, layout: str) -> i64:
        name = self._interner.constants.text(name_id)
        for key in (2 * name_id, 2 * name_id + 1):
            serial = self._serials.get(key, _STRIPPED)
            if serial != _STRIPPED and self._kinds[serial].layout.text == layout:
                return serial
        kind = attributes.defined_kind(self._context, -1, name, layout, self._policy.limits)
        kind.name_id = name_id
        return self._add(kind, STACK_MAP_VERSION if kind.layout.widest_range else BASE_VERSION)

    def _add(self, kind: AttributeKind, version: i64) -> i64:
        for band in kind.layout.bands:
            self._checkpoint.watch(band)
        for body in kind.layout.backward_callables():
            self._checkpoint.watch(body.backward_calls)
        self._kinds = append(self._kinds, kind)
        self._versions.put(version)
        return len(self._kinds) - 1

    def _define(self, kinds: list[AttributeKind], definitions: DefinitionBands) -> None:
        """The commonest kinds get the lowest free bits, and the rest have none."""
        taken: i64 = ACC_STATIC  # whether a method is static decides its max_locals
        for holder in range(self._flags.size):
            taken |= self._flags.at(holder)
        unused = [bit for bit in range(16) if not taken >> bit & 1]
        free = ([] if self._context == predefined.CODE else unused) + _SPARE_BITS[self._context]
        kinds.sort(key=lambda kind: (-kind.occurrences, kind.name, kind.layout.text))
        for place, kind in enumerate(kinds):
            if place < len(free):
                kind.index = free[place]
            else:
                kind.index = self.next_index
                self.next_index += 1
            layout = self._interner.text(kind.layout.text.encode())
            definitions.put(self._context, kind.index, kind.name_id, layout)

    def _put_flags(self, flags: i64, start: i64, end: i64, may_reorder: bool) -> None:
        """Bits come out in ascending order, and then the overflow list in its own."""
        bands = self._bands
        listed: i64 = 0
        highest: i64 = -1
        for at in range(start, end):
            index = self._kinds[self._uses.at(at)].index
            in_order = listed == 0 and index > highest
            if index < attributes.LOW_BITS and not flags >> index & 1 and (in_order or may_reorder):
                flags |= i64(1) << index
                highest = index
            else:
                bands.attr_indexes.put(index)
                listed += 1
        if listed:
            flags |= bands.overflow_bit
            bands.attr_count.put(listed)
        bands.flags_lo.put(wrap32(flags))
