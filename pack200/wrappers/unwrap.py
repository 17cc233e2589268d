"""Takes off and puts on the compression around an archive. Wrappers are known by content."""

from typing import Final, final

from pack200.errors import ArchiveError, OptionError
from pack200.jar.deflate.fast import DeflateError, crc32, gzip_decompress
from pack200.jar.directory import first_zip_size
from pack200.jar.zip_format import LIBDEFLATE_MAX
from pack200.limits import DEFAULT_LIMITS, Limits
from pack200.wrappers import framing, sniff

KINDS: Final = ("gzip", "xz", "lzma", "none")

_FORGE_MARK: Final = b"SIGN"
_GZIP_TRAILER: Final = 8
_USUAL_RATIO: Final = 32  # archives compress about threefold


@final
class Unwrapped:
    """A bare archive, or the jar that effort 0 sends in its place, and what was around it."""

    def __init__(
        self, data: bytes, wrappers: tuple[str, ...], checksums: bytes | None, taken: int | None
    ) -> None:
        self.data: Final = data
        self.wrappers: Final = wrappers
        """From the outside in: `gzip`, `headless gzip`, `xz`, `lzma`, and last perhaps `forge`."""
        self.checksums: Final = checksums
        """Forge's lines, for `forge.checked`."""
        self.taken: Final = taken
        """Bytes of input taken. `None` for a bare archive, which alone knows its end."""


def unwrap(
    data: bytes, limits: Limits = DEFAULT_LIMITS, start: int = 0, embedded: bool = False
) -> Unwrapped:
    """Take every wrapper off `data[start:]`. Bytes after the end are an error unless `embedded`."""
    if not 0 <= start <= len(data):
        raise OptionError(f"offset {start} is outside the input, which has {len(data)} bytes")
    data = data[start:]
    on_trust = max(limits.unstated_size, _USUAL_RATIO * len(data))
    wrappers: list[str] = []
    taken: int | None = None
    while (kind := sniff.kind(data)) != "archive" and kind != "zip":
        if kind is None:
            raise ArchiveError(sniff.why_no_archive(data, wrappers[-1] if wrappers else None))
        limits.check("wrapper_depth", len(wrappers) + 1)
        data, end = _expand(data, kind, limits, on_trust, embedded and not wrappers)
        if not wrappers:
            taken = end
        wrappers.append(kind)
    if kind == "zip" and not wrappers:
        data = data[: first_zip_size(data)] if embedded else data
        taken = len(data)
    checksums = None
    if kind == "archive" and (wrappers or not embedded):
        data, checksums = _split_checksums(data)
    if checksums is not None:
        wrappers.append("forge")
    return Unwrapped(data, tuple(wrappers), checksums, taken)


def wrap(parts: list[bytes], kind: str, effort: int = 5) -> bytes:
    """Compress an archive, given in parts that end at band boundaries, as one of the `KINDS`."""
    if kind not in KINDS:
        raise OptionError(f"the wrapper must be one of {', '.join(KINDS)}, not {kind!r}")
    if kind == "none":
        return b"".join(parts)
    if kind == "gzip":
        from pack200.wrappers.gzip_writer import gzip_parts

        return gzip_parts(parts, effort)
    from pack200.wrappers.lzma_writer import compress

    return compress(b"".join(parts), kind, effort)


def _expand(
    data: bytes, kind: str, limits: Limits, on_trust: int, embedded: bool
) -> tuple[bytes, int]:
    """The content of one wrapper, and where the wrapper ends."""
    most = min(on_trust, limits.expanded_size, LIBDEFLATE_MAX)
    if kind == "gzip" and (content := _gunzip_ordinary(data, most)) is not None:
        return content, len(data)
    from pack200.wrappers.expanding import expand

    return expand(data, kind, limits, on_trust, embedded)


def _gunzip_ordinary(data: bytes, most: int) -> bytes | None:
    """One sound member of the size that its trailer states, at libdeflate's speed; else None."""
    size = int.from_bytes(data[-4:], "little")
    if not 0 < size <= most:
        return None
    try:
        content = gzip_decompress(data, size)
    except DeflateError:
        return None
    # libdeflate stops quietly after the first member. That was the only one if its trailer
    # stands nowhere but at the end.
    own_trailer = crc32(content).to_bytes(4, "little") + len(content).to_bytes(4, "little")
    return bytes(content) if data.find(own_trailer) == len(data) - _GZIP_TRAILER else None


def _split_checksums(data: bytes) -> tuple[bytes, bytes | None]:
    """Forge follows the archive with lines of checksums, their length, and a mark."""
    if not data.endswith(_FORGE_MARK):
        return data, None
    stated = framing.stated_end(data)
    start = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    if stated >= len(data):  # the mark is only the end of the last file
        return data, None
    if start == stated:
        return data[:start], data[start:-8]
    if not data.startswith(sniff.ARCHIVE_MAGIC, stated):
        raise ArchiveError("Forge's checksums are damaged: their stated length is wrong")
    # The last segment states no size, so only the trailer's own length can vouch for it.
    return (data[:start], data[start:-8]) if start > stated else (data, None)
