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
from pack200.jar.model import Entry
from pack200.packer.archive import SegmentMaker
from pack200.packer.segment import PackedSegment, Plan, Signed, is_class, pack_segment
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


def _pack_signed(names: set[str], entries: list[Entry], plan: Plan) -> PackedSegment:
    signed = [entry for entry in entries if entry.name in names and is_class(entry)]
    classes = {entry.name for entry in signed}
    as_files = {entry.name for entry in signed if not _looks_rebuilt(entry)}

    def attempt(plan: Plan, in_jdk_order: bool) -> tuple[PackedSegment, set[str]]:
        """The segment, and the signed classes that it changes."""
        packed = pack_segment(entries, plan, Signed(as_files, in_jdk_order))
        rebuilt = Archive(Stream(packed.pieces()), plan.limits, plan.limits.decoded_size).jar()
        pairs = zip(entries, rebuilt.entries, strict=True)
        return packed, {old.name for old, new in pairs if old.data != new.data} & classes

    if as_files != classes:
        trial = Plan(plan.options._replace(effort=1), plan.limits)
        ours = len(attempt(trial, in_jdk_order=False)[1])
        in_jdk_order = ours > 0 and len(attempt(trial, in_jdk_order=True)[1]) < ours
        for _ in range(_MAX_ROUNDS):
            packed, changed = attempt(plan, in_jdk_order)
            if not changed:
                return packed
            as_files |= changed
    return pack_segment(entries, plan, Signed(classes, in_jdk_order=False))


def _looks_rebuilt(entry: Entry) -> bool:
    """A class that fails this is sure to change, and would disturb the others in a trial."""
    try:
        pool = ClassFile(entry.data).pool
    except ClassFormatError:
        return False
    tags = bytes(filter(None, map(pool.tag, range(pool.count))))
    return re.fullmatch(_REBUILT_POOL, tags) is not None
