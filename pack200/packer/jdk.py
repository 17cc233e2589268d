"""Where JDK 11's packer decides otherwise than ours (spec-notes/reference-tools.md, section E).

A jar is ready for either packer only if it is a fixed point of these choices, faults included.
"""

from typing import Final

from mypy_extensions import i64

from pack200.classfile.reader import MAGIC
from pack200.coding.bhsd import UNSIGNED5
from pack200.format import pools, predictions
from pack200.format.band import Band
from pack200.format.segment import Segment
from pack200.packer import known_attributes, refusal
from pack200.packer.constants import Interner
from pack200.packer.refusal import Refusal

LeftOver = list[tuple[int, bytes]]  # pools and texts

_KNOWN: Final = b"NestHost NestMembers SourceID CompilationID CharacterRangeTable CoverageTable"
LAYOUTS: Final = {
    key: text for key, text in known_attributes.LAYOUTS.items() if key[1] in _KNOWN.split()
}


def check_class(name: str, data: bytes) -> None:
    """Refuse an entry that it sends as a file whatever the class holds."""
    if name.startswith("META-INF/"):
        raise Refusal(refusal.LIKE_JDK, "the JDK packs no class under META-INF")
    minor, major = int.from_bytes(data[4:6]), int.from_bytes(data[6:8])
    if data.startswith(MAGIC) and not (45, 3) <= (major, minor) <= (55, 0):
        raise Refusal(refusal.LIKE_JDK, f"the JDK packs no class of version {major}.{minor}")


def source_file(class_name: bytes) -> bytes:
    """The SourceFile that it leaves out, though unpackers may predict another."""
    name = class_name.replace(b".", b"/").rpartition(b"/")[2]
    end: i64 = len(name)
    for at in range(len(name) - 2, -1, -1):
        # A separator counts only if a character follows it, so `A$` and `A$$B` give `A$.java`.
        if at + 1 < end and predictions.is_nested(name[at : at + 1]):
            end = at
    return name[:end] + b".java"


def predicts_row(class_name: bytes) -> bool:
    """Whether it tries to predict the class's InnerClasses row."""
    return predictions.is_nested(class_name.rpartition(b"/")[2])


def number(pool: i64, bits: i64) -> i64:
    """The bits of a constant, with one NaN for all."""
    if pool == pools.FLOAT and bits & 0x7FFF_FFFF > 0x7F80_0000:
        return 0x7FC0_0000
    if pool == pools.DOUBLE and bits & 0x7FFF_FFFF_FFFF_FFFF > 0x7FF0_0000_0000_0000:
        return 0x7FF8_0000_0000_0000
    return bits


def left_over(segment: Segment) -> LeftOver:
    """The names in a segment's table of inner classes, which it sends again in the next segment."""
    constants, table = segment.constants, segment.inner_classes
    classes = [*table.this_class.trimmed(), *table.outer_class.trimmed()]
    return [(pools.CLASS, constants.class_name(i64(each))) for each in classes if each] + [
        (pools.UTF8, constants.text(i64(each))) for each in table.name.trimmed() if each
    ]


def inherited(names: LeftOver, interner: Interner) -> Band:
    """A band that is never sent, and only puts those names in the pools."""
    band = Band("", UNSIGNED5, pools.ALL)
    for pool, name in names:
        text = interner.text(name)
        band.put(text if pool == pools.UTF8 else interner.intern(pool, text, 0))
    return band
