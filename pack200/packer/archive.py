"""Packs a jar's entries into as many segments as they need."""

from collections.abc import Callable, Iterable, Iterator
from typing import Final

from mypy_extensions import i64

from pack200.errors import JarError, printable
from pack200.format import annex
from pack200.format.budget import Budget
from pack200.jar.model import Entry, Jar
from pack200.limits import Limits
from pack200.packer.options import PackOptions
from pack200.packer.segment import PackedSegment, Plan, is_class, pack_segment

# unpack200 holds a whole segment in memory, and cannot read one of 2 GiB.
MAX_SEGMENT: Final = 256 << 20
_MAX_FILE: Final = (2 << 30) - (1 << 20)

SegmentMaker = Callable[[list[Entry], Plan], PackedSegment]


def pack_entries(
    jar: Jar,
    options: PackOptions,
    limits: Limits,
    make: SegmentMaker = pack_segment,
    max_segment: int = MAX_SEGMENT,
    imitate_jdk: bool = False,
) -> Iterator[PackedSegment]:
    """One segment at a time. Drop each before asking for the next, and memory stays flat."""
    plan = Plan(options, limits, imitate_jdk)
    budget = Budget(limits)  # the unpacker's, so that it never refuses what is written here
    around = {annex.PREFIX: jar.prefix, annex.COMMENT: jar.comment}
    for batch, is_last in _batches(_arranged(jar.entries, options), plan, max_segment):
        segments = _affordable(batch, plan, make)
        segments[0].annex.update({at: [data] for at, data in around.items() if data})
        segments[-1].is_last = is_last
        plan.left_over = segments[-1].left_over
        around = {}
        batch = []
        while segments:
            segments[0].charge(budget)
            yield segments.pop(0)


def _affordable(batch: list[Entry], plan: Plan, make: SegmentMaker) -> list[PackedSegment]:
    """One segment or, if an unpacker would find it too much to decode, several."""
    segments = [make(batch, plan)]
    if segments[0].is_within(plan.limits) or len(batch) < 2:
        return segments
    segments.clear()
    middle = len(batch) // 2
    return _affordable(batch[:middle], plan, make) + _affordable(batch[middle:], plan, make)


def _batches(
    entries: Iterable[Entry], plan: Plan, max_segment: i64
) -> Iterator[tuple[list[Entry], bool]]:
    """The entries of each segment, and whether it is the last."""
    limit = plan.options.segment_limit
    batch: list[Entry] = []
    total: i64 = 0
    weighed: i64 = 0  # the same, as the segment limit counts it
    for entry in entries:
        size: i64 = len(entry.data) + len(entry.name) + 5
        if size > _MAX_FILE:
            raise JarError(
                f"{printable(entry.name)} is too large: a file must be under 2 GiB",
                entry=entry.name,
            )
        # As in the JDK, META-INF weighs nothing, so that signing a jar moves no segment's end.
        is_free = entry.name.startswith("META-INF/") and (plan.imitate_jdk or not is_class(entry))
        weight = i64(0) if is_free else size
        over_limit = limit is not None and weight > 0 and weighed + weight > limit
        may_end = total > 0 if plan.imitate_jdk else weighed > 0
        if (over_limit and may_end) or (total and total + size > max_segment):
            yield batch, False
            batch, total, weighed = [], 0, 0
        if over_limit and plan.imitate_jdk:  # it forgets the entry that passed the limit
            weight = 0
        batch.append(entry)
        total += size
        weighed += weight
    yield batch, True


def _arranged(entries: Iterable[Entry], options: PackOptions) -> Iterable[Entry]:
    """The entries in the order, and with the times and hints, that the options ask for."""
    if not options.keep_order:
        kept = [entry for entry in entries if entry.data or not entry.name.endswith("/")]
        entries = sorted(kept, key=_place)
    time = options.modification_time
    if time == "latest":
        entries = list(entries)
        time = max([entry.mtime for entry in entries], default=0)
    if time == "keep" and options.deflate_hint is None:
        return entries
    return _stamped(entries, None if isinstance(time, str) else time, options.deflate_hint)


def _stamped(entries: Iterable[Entry], mtime: int | None, deflate: bool | None) -> Iterator[Entry]:
    for entry in entries:
        yield entry.replace(mtime=mtime, deflate=deflate)


def _place(entry: Entry) -> tuple[bool, bool, bool, str, str]:
    """Java's streaming reader needs the manifest first and the signatures next."""
    folder, _, name = entry.name.upper().rpartition("/")
    is_manifest = folder == "META-INF" and name == "MANIFEST.MF"
    extension = name.rpartition(".")[2]
    return not is_manifest, folder != "META-INF", is_class(entry), extension, entry.name
