"""Turns some entries into one segment."""

from functools import partial
from typing import Final, final

from mypy_extensions import i64

from pack200.coding.bhsd import Coding
from pack200.errors import JarError, printable
from pack200.format import annex, budget
from pack200.format.band import Band, Wire
from pack200.format.budget import Budget
from pack200.format.header import DEEP_VERSION, VERSION_NAMES, Header
from pack200.format.pools import Pools
from pack200.format.segment import PoolReceiver, Segment
from pack200.ints import Ints
from pack200.jar.model import Entry
from pack200.limits import Limits
from pack200.packer import jdk, refusal
from pack200.packer.attributes import Policy
from pack200.packer.choice import CodedBands, encode_bands
from pack200.packer.classes import ClassPacker
from pack200.packer.constants import Census, Interner, number_references, write_pools
from pack200.packer.files import send_files
from pack200.packer.options import PackOptions
from pack200.packer.order import compact_order, jdk_order
from pack200.packer.refusal import PassedClass, Refusal
from pack200.packer.rules import attribute_rules
from pack200.system.stream import total_size
from pack200.wrappers.parts import Parts

_WIDEST_CHARACTER: Final = 6  # bytes of modified UTF-8


@final
class Plan:
    """The options, in the form that every segment needs them."""

    def __init__(self, options: PackOptions, limits: Limits, imitate_jdk: bool = False) -> None:
        options.validate()
        versions = {name: number for number, name in VERSION_NAMES.items()}
        self.options: Final = options
        self.limits: Final = limits
        self.imitate_jdk: Final = imitate_jdk  # rebuild each class as the JDK's packer would
        self.left_over: jdk.LeftOver = []  # from the segment before
        self.rules: Final = attribute_rules(options, limits, imitate_jdk)
        self.max_version: Final = versions[options.max_version]
        self.passed_folders: Final = tuple(name.rstrip("/") + "/" for name in options.pass_files)


@final
class PackedSegment:
    """A segment whose bands are coded only when asked for, and whose `annex` can still grow."""

    def __init__(self, entries: list[Entry], header: Header, effort: int) -> None:
        self.entries: Final = entries
        self.header: Final = header
        self.classes: Final[list[bytes]] = []
        """The originals of those that were packed as classes."""
        self.passed: Final[list[PassedClass]] = []
        self.files: Final[list[bytes]] = []
        self.values: list[tuple[Coding, Ints]] = []
        """Of each band, with its default coding. They make way for their bytes."""
        self.annex: annex.Sections = {}
        # At least what an unpacker counts against `decoded_size`, and of that for text.
        self.decoded_size = self.text_size = 0
        self.is_last = False
        self.left_over: jdk.LeftOver = []
        self._effort: Final = effort
        self._coded: CodedBands | None = None

    def parts(self) -> Parts:
        coded = self._coded = self._coded or encode_bands(self.values, self._effort)
        self.values = []
        head = partial(self._head, coded)
        return Parts(head, coded[1], self.files, total_size(self.files), self.is_last)

    def pieces(self) -> list[bytes]:
        """All its bytes."""
        return list(self.parts().pieces())

    def readable(self) -> list[bytes]:
        """All but the files, at once: bands that have no codings yet get the plainest."""
        coded = self._coded or encode_bands(self.values, 1)
        return self._head(coded) + coded[1]

    def _head(self, coded: CodedBands) -> list[bytes]:
        """The header and `band_headers`, which ends in the annex."""
        specifiers, bands = coded
        headers = [specifiers, *annex.encode(self.annex)]
        self.header.fields["band_headers_size"] = total_size(headers)
        return [self.header.write(total_size(headers + bands + self.files)), *headers]

    def is_within(self, limits: Limits) -> bool:
        return self.decoded_size <= limits.decoded_size and self.text_size <= limits.constant_text

    def charge(self, account: Budget) -> None:
        """Spend what unpacking it will."""
        account.start_segment()
        account.entries.spend(len(self.entries))
        account.spend_text(self.text_size)
        account.decoded.spend(self.decoded_size - self.text_size)
        account.output.spend(total_size(self.classes) + total_size(self.files))


def pack_segment(entries: list[Entry], plan: Plan, signed: set[str] | None = None) -> PackedSegment:
    """For a signed jar, `signed` names the classes that would not keep their bytes if packed."""
    wire = Wire()
    header = Header()
    if plan.options.deep:
        header.version = DEEP_VERSION
    segment = Segment(wire, header, PoolReceiver(), Budget(plan.limits))
    packed = PackedSegment(entries, header, plan.options.effort)
    interner = Interner(segment.constants)
    policy = Policy(
        plan.rules,
        plan.options.unknown_attribute,
        signed is not None,
        plan.limits,
        plan.imitate_jdk,
    )
    classes = ClassPacker(segment, wire.bands(), interner, policy, plan.max_version)
    names = [_add(entry, classes, plan, signed, packed) for entry in entries]
    classes.finish()
    packed.annex = send_files(segment, interner, entries, names)

    bands = wire.bands()
    inherited = []
    if plan.imitate_jdk:
        inherited.append(jdk.inherited(plan.left_over, interner))
        packed.left_over = jdk.left_over(segment)
    members = Census(interner, bands + inherited).members
    classes.finish_names(members)
    # jarsigner moves META-INF to the front, so then no pool may follow the classes' order.
    if plan.imitate_jdk or _has_meta_classes(entries, names):
        numbering = Pools(jdk_order(segment.constants, members))
    else:
        numbering = Pools(compact_order(segment, members))
    write_pools(segment, numbering)
    number_references(bands, segment.constants, numbering)
    segment.header.fields["attr_definition_count"] = segment.definitions.headers.size
    packed.text_size = _text_size(segment, entries, names)
    packed.decoded_size = _decoded_size(segment, bands, packed) + classes.unsent_cost()
    packed.values = [(band.coding, band.trimmed()) for band in bands]
    return packed


def is_class(entry: Entry) -> bool:
    return entry.name.endswith(".class")


def _add(
    entry: Entry, classes: ClassPacker, plan: Plan, signed: set[str] | None, packed: PackedSegment
) -> bytes | None:
    """The name of the class that the entry holds, or None if it must travel as a file."""
    if is_class(entry):
        try:
            if plan.passed_folders and (entry.name + "/").startswith(plan.passed_folders):
                raise Refusal(refusal.REQUESTED, "it is among the files to pass")
            if plan.imitate_jdk:
                jdk.check_class(entry.name, entry.data)
            name = classes.add(entry.data, signed is not None and entry.name in signed)
        except Refusal as why:
            if why.reason == refusal.MALFORMED and plan.options.malformed_class == "error":
                raise JarError(f"{printable(entry.name)}: {why.detail}", entry=entry.name) from None
            packed.passed.append(PassedClass(entry.name, why.reason, why.detail))
        else:
            packed.classes.append(entry.data)
            return name
    packed.files.append(entry.data)
    return None


def _has_meta_classes(entries: list[Entry], names: list[bytes | None]) -> bool:
    return any(
        names[at] is not None and entries[at].name.startswith("META-INF/")
        for at in range(len(entries))
    )


def _text_size(segment: Segment, entries: list[Entry], names: list[bytes | None]) -> int:
    """A text may be spelled out again as a signature or a row, and a name each time it is used."""
    size: i64 = 3 * total_size(segment.constants.texts)
    size += total_size([name for name in names if name is not None])
    return size + _names_size(entries)


def _names_size(entries: list[Entry]) -> int:
    return _WIDEST_CHARACTER * sum([len(entry.name) for entry in entries])


def _decoded_size(segment: Segment, bands: list[Band], packed: PackedSegment) -> int:
    objects = len(bands) + int(segment.constants.count()) + segment.header.fields["ic_count"]
    values = sum([int(band.size) for band in bands])
    kinds = [kind for context in segment.classes.contexts() for kind in context.kinds]
    layouts = sum([budget.layout_cost(len(kind.layout.text), kind.defined) for kind in kinds])
    costs = budget.OBJECT_COST * objects + budget.VALUE_COST * values
    texts = packed.text_size + budget.NAME_COPIES * _names_size(packed.entries)
    return costs + texts + layouts + total_size(packed.classes)
