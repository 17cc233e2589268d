"""Packs a signed jar so that stock unpackers give every signed entry the same bytes.

A class keeps its bytes only if it was normalised, by `repack` or by the JDK, among much the same
classes as now. So each segment is unpacked, and whatever changed is sent as a file instead.
"""

import re
from functools import partial
from typing import Final

from pack200.classfile import constants as cp
from pack200.classfile.reader import ClassFile
from pack200.errors import ClassFormatError
from pack200.format import pools
from pack200.jar.model import Entry, Jar
from pack200.limits import Limits
from pack200.packer.archive import SegmentMaker, pack_entries
from pack200.packer.options import PackOptions
from pack200.packer.segment import PackedSegment, Plan, is_class, pack_segment
from pack200.system.stream import Stream
from pack200.unpacker.archive import Archive

# Leaving one class out can change another. If that goes on this long, all are left out.
_MAX_ROUNDS: Final = 8

# The tags of a pool that an unpacker made: what ldc loads, each pool in turn, and made-up names.
_REBUILT_POOL: Final = b"".join(
    b"[%s]*+" % re.escape(bytes(tags))
    for tags in [
        [cp.INTEGER, cp.FLOAT, cp.STRING, cp.CLASS, cp.METHOD_HANDLE, cp.METHOD_TYPE],
        *[[tag] for tag in pools.TAGS if tag],
        [cp.UTF8],
        [cp.CLASS],
    ]
)


def keeping_signatures(names: set[str]) -> SegmentMaker:
    """What packs the segments of a jar in which entries with these names are signed."""
    return partial(_pack_signed, names)


def has_jdk_segments(jar: Jar, make: SegmentMaker, options: PackOptions, limits: Limits) -> bool:
    """Whether more classes can be packed if each segment ends where the JDK's would."""

    def passed(imitate_jdk: bool) -> int:
        quick = options._replace(effort=1)
        segments = pack_entries(jar, quick, limits, make, imitate_jdk=imitate_jdk)
        return sum(len(segment.passed) for segment in segments)

    return options.segment_limit is not None and (ours := passed(False)) > 0 and passed(True) < ours


def _pack_signed(names: set[str], entries: list[Entry], plan: Plan) -> PackedSegment:
    classes = list(filter(is_class, entries))
    signed = {entry.name for entry in classes} & names
    sure_to_change = {entry.name for entry in classes if not _looks_rebuilt(entry)}

    def attempt(
        effort: int, imitate_jdk: bool, left_out: set[str]
    ) -> tuple[PackedSegment, set[str]]:
        """The segment, and the classes that it must not change but does."""
        options = plan.options._replace(effort=effort)
        if imitate_jdk and options.unknown_attribute == "error":  # it knows fewer than we do
            options = options._replace(unknown_attribute="pass")
        # The JDK's choices can damage a class, so under them not even an unsigned one may change.
        guarded = {entry.name for entry in classes} if imitate_jdk else signed
        as_files = (sure_to_change | left_out) & guarded
        trial = Plan(options, plan.limits, imitate_jdk)
        trial.left_over = plan.left_over
        packed = pack_segment(entries, trial, as_files)
        rebuilt = Archive(Stream(packed.pieces()), plan.limits, plan.limits.decoded_size).jar()
        pairs = zip(entries, rebuilt.entries, strict=True)
        return packed, {old.name for old, new in pairs if old.data != new.data} & guarded

    if signed - sure_to_change:
        packed, changed = attempt(1, False, set())
        ours, imitate_jdk = len(packed.classes) - len(changed), False
        if changed:
            packed, changed = attempt(1, True, set())
            imitate_jdk = len(packed.classes) - len(changed) > ours
        left_out: set[str] = set()
        for _ in range(_MAX_ROUNDS):
            packed, changed = attempt(plan.options.effort, imitate_jdk, left_out)
            if not changed:
                return packed
            left_out |= changed
    return pack_segment(entries, Plan(plan.options, plan.limits), signed)


def _looks_rebuilt(entry: Entry) -> bool:
    """A class that fails this is sure to change, and would disturb the others in a trial."""
    try:
        pool = ClassFile(entry.data).pool
    except ClassFormatError:
        return False
    tags = bytes(filter(None, map(pool.tag, range(pool.count))))
    return re.fullmatch(_REBUILT_POOL, tags) is not None
