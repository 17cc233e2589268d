"""Jar in, archive out."""

import os
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple, TypeGuard

from pack200.errors import OptionError
from pack200.format import annex
from pack200.jar.model import Entry, Jar
from pack200.jar.writer import Style, jar_pieces
from pack200.limits import DEFAULT_LIMITS, Limits, within_memory
from pack200.packer.options import PackOptions
from pack200.packer.refusal import PassedClass
from pack200.system.files import Source, Target, path_of
from pack200.system.input import Input
from pack200.system.output import Output, write_pieces
from pack200.system.storage import stored
from pack200.tasks.archiving import Archiver, Fallback
from pack200.tasks.loading import Contents
from pack200.tasks.names import Wrapper, wrapper_for
from pack200.tasks.progress import Progress
from pack200.values import short_repr
from pack200.wrappers.wrap import check_kind


@short_repr
class PackResult(NamedTuple):
    """What `pack` did."""

    input_size: int
    output_size: int
    entries: int
    classes: int
    """How many classes were packed as classes."""
    passed: tuple[PassedClass, ...]
    """The classes that travel as plain files, each with its reason."""
    version: str | None
    """The archive's version; `None` if the jar is only wrapped, as at effort 0."""
    segments: int
    wrapper: Wrapper
    data: bytes | None
    """The archive, if there was no target."""
    exact: bool = False
    """Whether `unpack` will give the very bytes."""
    fallback: Fallback | None = None
    """Why being exact made the archive over a tenth larger, if it did."""
    wrong_checksums: tuple[str, ...] = ()
    """The entries whose checksum or size the jar states wrongly."""
    unopened_size: int = 0
    """About how many bytes lie in signed classes and inner jars that were not packed."""
    unmatched: tuple[str, ...] = ()
    """The `pass_files` that match no entry."""


@within_memory()
def pack(
    source: Source | Iterable[Entry],
    target: Target | None = None,
    options: PackOptions = PackOptions(),
    *,
    wrapper: Wrapper | None = None,
    overwrite: bool = True,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> PackResult:
    """Pack a jar, or some entries, into an archive.

    The wrapper follows the target's suffix, and is else gzip, or xz for a deep archive.
    """
    options = options.validated()
    limits.validate()
    kind = wrapper or wrapper_for(path_of(target), options.deep)
    check_kind(kind)
    archiver = Archiver(options, kind, limits, progress)
    if _is_file(source):
        output = Output(target, source, overwrite)
        file = Input(source, limits).storage()
        size, pieces = file.size, archiver.of_file(file)
    else:
        output = Output(target, None, overwrite)
        jar = _jar_of(source)
        size = sum(len(entry.data) for entry in jar.entries)
        if options.deep or options.effort == 0:  # these need a file to give back
            pieces = archiver.of_file(stored(jar_pieces(jar, Style.ZLIB)))
        else:
            pieces = archiver.of_entries(jar)
    output_size = output.fill(partial(write_pieces, pieces))
    tally = archiver.tally
    return PackResult(
        input_size=size,
        output_size=output_size,
        entries=tally.entries,
        classes=tally.classes,
        passed=tuple(tally.passed),
        version=tally.version,
        segments=tally.segments,
        wrapper=kind,
        data=output.data,
        exact=archiver.is_exact,
        fallback=archiver.fallback,
        wrong_checksums=archiver.wrong_checksums,
        unopened_size=tally.unopened_size,
        unmatched=archiver.unmatched,
    )


def _is_file(source: Source | Iterable[Entry]) -> TypeGuard[Source]:
    is_named = isinstance(source, str | bytes | bytearray | memoryview | os.PathLike)
    return is_named or hasattr(source, "read") or not isinstance(source, Iterable)


def _jar_of(source: Any) -> Jar:
    if isinstance(source, Contents):
        return source.remaining().held()
    return Jar(list(map(_checked, source)))


def _checked(entry: object) -> Entry:
    if not isinstance(entry, Entry):
        raise OptionError(f"cannot pack a {type(entry).__name__}: give a file, or entries")
    if not isinstance(entry.mtime, int):  # a range would compare it with each of its numbers
        raise OptionError(f"the time of {entry!r} must be a whole number of seconds")
    if entry.mtime not in annex.TIME_RANGE or entry.mode not in annex.MODE_RANGE:
        raise OptionError(f"{entry!r} has an impossible time or mode")
    return entry
