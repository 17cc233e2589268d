"""Puts the compression around an archive, a segment at a time."""

# Runs interpreted.

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Final

from pack200.errors import OptionError
from pack200.wrappers.parts import Parts

KINDS: Final = ("gzip", "xz", "lzma", "none")


def check_kind(kind: str) -> None:
    if kind not in KINDS:
        raise OptionError(f"the wrapper must be one of {', '.join(KINDS)}, not {kind!r}")


def wrap(
    archive: Iterable[Parts], kind: str, effort: int, is_deep: bool = False
) -> Iterator[bytes]:
    """The same archive gives the same bytes, however many cores there are."""
    if kind == "none":
        return chain.from_iterable(map(Parts.pieces, archive))
    if kind == "gzip":
        from pack200.wrappers.gzip_writer import GzipWriter

        return chain.from_iterable(map(GzipWriter(effort).add, archive))
    if kind == "xz" and is_deep:
        from pack200.wrappers import xz_streams

        return xz_streams.compress(archive, effort)
    from pack200.wrappers.lzma_writer import LzmaWriter

    return chain.from_iterable(map(LzmaWriter(kind, effort).add, archive))
