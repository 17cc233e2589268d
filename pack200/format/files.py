"""The bands that list a segment's files (spec-notes/segment.md, section 8)."""

from typing import Final, final

from mypy_extensions import i64

from pack200.coding.bhsd import DELTA5, UNSIGNED5
from pack200.format import pools
from pack200.format.band import Wire
from pack200.format.header import HAVE_FILE_MODTIME, HAVE_FILE_OPTIONS, HAVE_FILE_SIZE_HI, Header

# Bits of file_options.
DEFLATE: Final = 1
CLASS_STUB: Final = 2

CLASS_SUFFIX: Final = b".class"

# How the name starts of the unused attribute definition that holds extras of version 1.
EXTRAS_MARK: Final = b"pack200.extras "


@final
class FileBands:
    """`file_bits`, the files' contents one after another, follows these and ends the segment."""

    def __init__(self, wire: Wire, header: Header) -> None:
        count: i64 = header.fields["file_count"]

        def length(option: i64) -> i64:
            return count if header.has(option) else 0

        self.name: Final = wire.band("file_name", UNSIGNED5, count, pools.UTF8)
        self.size_hi: Final = wire.band("file_size_hi", UNSIGNED5, length(HAVE_FILE_SIZE_HI))
        self.size_lo: Final = wire.band("file_size_lo", UNSIGNED5, count)
        self.modtime: Final = wire.band("file_modtime", DELTA5, length(HAVE_FILE_MODTIME))
        self.options: Final = wire.band("file_options", UNSIGNED5, length(HAVE_FILE_OPTIONS))

    def size(self, file: i64) -> int:
        high = int(self.size_hi.at(file)) & 0xFFFF_FFFF if self.size_hi.size else 0
        return high << 32 | int(self.size_lo.at(file)) & 0xFFFF_FFFF
