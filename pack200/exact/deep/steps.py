"""The numbers among the steps of a deep recipe, and the form of a tar's header."""

# Runs interpreted.

from typing import Final

from pack200.jar.model import Entry
from pack200.jar.zip_format import spell_name

# What the whole file is.
ZIP: Final = 0
TAR: Final = 1

# What the next carried entry stands for.
ITSELF: Final = 0
OPENED: Final = 1  # a zip, whose members follow
REPEATED: Final = 2  # data that was kept
END: Final = 3  # nothing: the zip or tar has no more members
KEPT: Final = 4  # added to ITSELF or OPENED, for data that will be repeated

BLOCK: Final = 512
TAR_PIECE: Final = 1 << 20  # large files, and damage, travel in members of this size
_CHECKSUM: Final = slice(148, 156)


def turn_tar_lead(lead: bytes, entry: Entry, size: int, is_recording: bool) -> bytes:
    """The bytes before a file's data, with what can be predicted taken out or put back."""
    if len(lead) < BLOCK:
        return lead
    given = lead[-BLOCK:]
    name = spell_name(entry.name)[:100].ljust(124, b"\0")
    turned = _xor(given, name + b"%011o\0%011o\0" % (size, entry.mtime % 8**11))
    header = given if is_recording else turned
    checksum = b"%06o\0 " % (sum(header) - sum(header[_CHECKSUM]) + 8 * ord(" "))
    return lead[:-BLOCK] + _xor(turned, bytes(_CHECKSUM.start) + checksum)


def _xor(block: bytes, start: bytes) -> bytes:
    mask = int.from_bytes(start[:BLOCK], "little")
    return (int.from_bytes(block, "little") ^ mask).to_bytes(BLOCK, "little")
