"""Tells what a file is from its first bytes, and says what it is when it is the wrong thing."""

from typing import Final

from pack200.errors import ArchiveError, JarError
from pack200.format.header import ARCHIVE_MAGIC
from pack200.jar.directory import cut_short, ends_with_zip, find_end
from pack200.system.storage import Storage

HEAD: Final = 1024  # so many of a file's first bytes tell all that is told here
GZIP_MAGIC: Final = b"\x1f\x8b"
XZ_MAGIC: Final = b"\xfd7zXZ\0"

SURE_MAGICS: Final = (ARCHIVE_MAGIC, GZIP_MAGIC, XZ_MAGIC)

_KINDS: Final = (
    (ARCHIVE_MAGIC, "archive"),
    (GZIP_MAGIC, "gzip"),
    (b"\x08", "headless gzip"),
    (XZ_MAGIC, "xz"),
    (b"PK\3\4", "zip"),
    (b"PK\5\6", "zip"),
    (b"PK\6\6", "zip"),
)
_BZIP2_MAGIC: Final = b"BZh"
_ZSTD_MAGIC: Final = b"\x28\xb5\x2f\xfd"
_COMPRESSORS: Final = (
    (GZIP_MAGIC, "gzip"),
    (XZ_MAGIC, "xz"),
    (_BZIP2_MAGIC, "bzip2"),
    (_ZSTD_MAGIC, "zstd"),
)
_MANGLED: Final = "that was damaged by being handled as text; fetch it again in binary mode"
_REPLACED: Final = b"\xef\xbf\xbd"  # U+FFFD, which a UTF-8 decoder leaves for a byte it cannot read
_STRANGERS: Final = (
    (b"\x1f" + _REPLACED, f"a gzip file {_MANGLED}"),
    (b"\x1f\xc2\x8b", f"a gzip file {_MANGLED}"),
    (b"\x1f?\x08", f"a gzip file {_MANGLED}"),
    (_REPLACED * 3 + b"\r", f"an archive {_MANGLED}"),
    (b"\xca\xfe\xba\xbe", "a class file"),
    (_BZIP2_MAGIC, "compressed with bzip2"),
    (_ZSTD_MAGIC, "compressed with Zstandard"),
    (b"7z\xbc\xaf", "a 7z file"),
    (b"version https://git-lfs", "a Git LFS pointer to the real file"),
    (b"PACK\0\0\0", "a Git pack file"),
)
_QUOTED: Final = 60  # bytes of a text, such as a server's complaint, that a message shows
_HTML_MARKS: Final = (
    b"<!doctype html",
    b"<html",
    b"<head",
    b"<body",
    b"<title",
    b"<script",
    b"<h1",
)


def kind(data: bytes) -> str | None:
    """`archive`, `zip`, `gzip`, `headless gzip`, `xz` or `lzma`. Needs the first 14 bytes."""
    for magic, name in _KINDS:
        if data.startswith(magic):
            return name
    return "lzma" if _is_lzma(data) else None


def why_no_archive(data: bytes, wrapper: str | None) -> ArchiveError:
    """The error for `data` of no known `kind`, which may have come out of a `wrapper`."""
    subject = "the input" if wrapper is None else f"the content of the {wrapper} wrapper"
    if not data:
        return ArchiveError(f"{subject} is empty")
    if any(magic.startswith(data) for magic, _ in _KINDS) or _is_cut_lzma(data):
        return ArchiveError(f"{subject} is cut short at offset {len(data)}", offset=len(data))
    return ArchiveError(f"{subject} is not a Pack200 archive: {_describe(data)}")


def is_jar(file: Storage) -> bool:
    """Whether it is meant as a zip, sound or not, rather than as an archive or a wrapper."""
    head = file.read(0, HEAD)
    found = kind(head)
    if found != "zip" and _is_tar(head):  # whose last file may be a zip
        return False
    if found == "lzma" or found == "headless gzip":  # with no magic, a launcher may look like these
        return ends_with_zip(file)
    return found == "zip" or (found is None and find_end(file) >= 0)


def why_no_jar(file: Storage) -> JarError:
    """The error for a file that fails `is_jar`."""
    data = file.read(0, 1 << 16)
    found = kind(data)
    if not data:
        return JarError("the input is empty")
    if _is_tar(data):
        return JarError("the input is a tar, not a jar; --deep packs a tar")
    if found is None and b"PK\3\4" in data:
        return cut_short(file)
    if found == "archive":
        return JarError("the input is already a Pack200 archive, not a jar")
    if found is not None:
        return JarError(
            f"the input is not a jar: it is {found} data, perhaps already a Pack200 archive"
        )
    return JarError(f"the input is not a jar: {_describe(data)}")


def why_not_deep(file: Storage) -> JarError:
    """The error for a file that is neither a jar nor a tar."""
    head = file.read(0, HEAD)
    for magic, program in _COMPRESSORS:
        if head.startswith(magic):
            return JarError(
                f"the input is compressed with {program}; if it is a tar, expand it first, as in "
                f"`{program} -dc IN | pack200 pack --deep - app.tar.pack.xz`"
            )
    error = why_no_jar(file)
    return JarError(str(error).replace("not a jar", "neither a zip nor a tar"), offset=error.offset)


def _describe(data: bytes) -> str:
    if _is_tar(data):
        return "it is a tar"
    for magic, description in _STRANGERS:
        if data.startswith(magic):
            return f"it is {description}"
    text = data[:1024].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if text.startswith(b"<") and any(mark in text for mark in _HTML_MARKS):
        return "it is an HTML page, perhaps from a failed download"
    if text.startswith(b"<?xml"):
        return "it is an XML document, perhaps from a failed download"
    line = data[:_QUOTED].strip().partition(b"\n")[0].rstrip().decode("latin-1")
    if len(line) > 4 and line.isascii() and line.isprintable():
        return f'it starts with the text "{line}"'
    return f"it starts with {data[:4].hex(' ').upper()}"


def _is_tar(data: bytes) -> bool:
    return data[257:265] in (b"ustar\x0000", b"ustar  \0")


def _is_lzma(data: bytes) -> bool:
    """Legacy lzma has no magic, but little else has settings, sizes and a zero in these places."""
    if len(data) < 14 or data[0] >= 9 * 5 * 5 or data[13] != 0:
        return False
    dictionary = int.from_bytes(data[1:5], "little")
    size = int.from_bytes(data[5:13], "little", signed=True)
    return dictionary > 0 and (size == -1 or (0 <= size < 1 << 38 and dictionary % 1024 == 0))


def _is_cut_lzma(data: bytes) -> bool:
    return len(data) < 14 and b"\x5d\0\0".startswith(data[:3])  # the usual settings
