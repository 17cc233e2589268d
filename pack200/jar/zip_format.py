"""The numbers of the ZIP format (PKWARE's APPNOTE), and how it spells names."""

from typing import Final

from pack200.classfile import mutf8
from pack200.errors import ClassFormatError, JarError, printable

LOCAL_HEADER: Final = 0x04034B50
DATA_DESCRIPTOR: Final = 0x08074B50
CENTRAL_HEADER: Final = 0x02014B50
END: Final = 0x06054B50
ZIP64_END: Final = 0x06064B50
ZIP64_LOCATOR: Final = 0x07064B50

LOCAL_HEADER_SIZE: Final = 30
CENTRAL_HEADER_SIZE: Final = 46
END_SIZE: Final = 22
ZIP64_END_SIZE: Final = 56
ZIP64_LOCATOR_SIZE: Final = 20

STORED: Final = 0
DEFLATED: Final = 8

FLAG_ENCRYPTED: Final = 0x0001
FLAG_DESCRIPTOR: Final = 0x0008
FLAG_UTF8: Final = 0x0800

EXTRA_ZIP64: Final = 0x0001
EXTRA_NTFS_TIMES: Final = 0x000A
EXTRA_UNIX_TIME: Final = 0x5455
EXTRA_UNICODE_NAME: Final = 0x7075

UNIX: Final = 3  # the high byte of "version made by" when an entry has a Unix mode

# A field at its maximum may defer to a Zip64 record.
MAX_16: Final = 0xFFFF
MAX_32: Final = 0xFFFF_FFFF

MAX_DEFLATE_RATIO: Final = 1032  # two bits can stand for 258 bytes
HUGE: Final = 32 << 20  # a larger entry is inflated and deflated in pieces, to spare memory
UNPACKER_COMMENT: Final = b"PACK200"  # what unpackers write when a jar has no comment of its own

REGULAR: Final = 0o100000
SYMLINK: Final = 0o120000


def kept_mode(mode: int) -> int:
    """A Unix mode if it is that of a symlink or an executable file, else 0."""
    kind = mode & 0o170000
    return mode if kind == SYMLINK or (kind in (REGULAR, 0) and mode & 0o111) else 0


def decode_name(raw: bytes) -> str | None:
    """Read a name as UTF-8, or as the modified UTF-8 that unpack200 writes, if it is either.

    The UTF-8 flag is no guide: Java wrote UTF-8 without it for years.
    """
    try:
        return raw.decode()
    except UnicodeDecodeError:
        pass
    try:
        return mutf8.decode(raw)
    except ClassFormatError:
        return None


def spell_name(name: str) -> bytes:
    """Strict UTF-8, which every reader accepts. Half a surrogate pair becomes U+FFFD."""
    try:
        return name.encode()
    except UnicodeEncodeError:
        return name.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace").encode()


def encode_name(name: str) -> bytes:
    raw = spell_name(name)
    if len(raw) > MAX_16:
        raise JarError(f"the name {printable(name[:40])}... is too long for a jar", entry=name)
    return raw
