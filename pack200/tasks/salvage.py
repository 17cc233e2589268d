"""Saves what can be saved from an archive that is cut short or damaged."""

import io
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO, NamedTuple, cast

from pack200.errors import ArchiveError, JarError, Pack200Error
from pack200.jar import tar
from pack200.jar.model import Jar
from pack200.jar.writer import Style, jar_pieces
from pack200.limits import DEFAULT_LIMITS, Limits, within_memory
from pack200.system.files import Source, Target
from pack200.system.input import Input
from pack200.system.output import Output, write_pieces
from pack200.system.storage import Storage, stored
from pack200.tasks.loading import open_zip
from pack200.tasks.progress import Progress
from pack200.tasks.unpack import UnpackOptions, UnpackResult, unpack, use_of
from pack200.tasks.wreck import Wreck
from pack200.values import short_repr
from pack200.wrappers import expanding, sniff

_UNKNOWN_END = "no entry is known to be lost, but whole segments may be missing at the end"
_DEEP_LOSS = "of a deep archive, only the outermost members before the first loss can be saved"


@short_repr
class SalvageResult(NamedTuple):
    """What `salvage` did."""

    unpacked: UnpackResult
    """If it is `exact` after a fault, the SHA-256 of the file that was packed vouches for it."""
    fault: str | None = None
    """What `unpack` would have raised, or `None` for a sound archive."""
    losses: tuple[str, ...] = ()
    """What is or may be missing, in words."""
    lost: tuple[str, ...] = ()
    """The missing entries whose names are known."""


@within_memory()
def salvage(
    source: Source,
    target: Target | None = None,
    options: UnpackOptions = UnpackOptions(),
    *,
    offset: int | None = None,
    overwrite: bool = True,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> SalvageResult:
    """As `unpack`, but damage is an error only if not one entry can be rebuilt whole."""
    limits.validate()
    output = Output(target, source, overwrite)
    job = _Salvage(source, offset, options, limits, progress)
    try:
        result = SalvageResult(job.unpack(job.file, offset))
    except ArchiveError as error:
        result = job.after(error)
    output.fill(partial(write_pieces, job.made.pieces()))
    return result._replace(unpacked=result.unpacked._replace(data=output.data))


def would_help(source: Source, offset: int | None, options: UnpackOptions, limits: Limits) -> bool:
    """Whether `salvage` would save an entry of an archive that `unpack` has refused.

    It looks only so far, since the user has not asked.
    """
    with suppress(Pack200Error, MemoryError):
        job = _Salvage(source, offset, options, limits, None)
        bare, wrappers = job.unwrap(limits.unstated_size)
        if _is_zip(bare):
            return bool(wrappers) and _is_sound_jar(bare, limits)
        return job.wreck(bare, wrappers).remains() is not None
    return False


def _is_zip(bare: Storage) -> bool:
    return sniff.kind(bare.read(0, sniff.HEAD)) == "zip"


def _is_sound_jar(bare: Storage, limits: Limits) -> bool:
    """With no wrapper to vouch for the jar that effort 0 sends, its own checksums must hold."""
    with suppress(JarError):
        return sum(1 for _ in open_zip(bare, limits, strict=True).jar().entries) > 0
    return False


class _Salvage:
    """Each try writes to `made`, so that a failed one leaves nothing in the real output."""

    def __init__(
        self,
        source: Source,
        offset: int | None,
        options: UnpackOptions,
        limits: Limits,
        progress: Progress | None,
    ) -> None:
        self.file = Input(source, limits).storage()
        self.made = Storage()
        self._offset = offset
        self._options = options
        self._limits = limits
        self._progress = progress

    def unpack(self, given: Storage, offset: int | None = None) -> UnpackResult:
        self.made = Storage()
        source, target = cast(BinaryIO, _Spool(given)), cast(BinaryIO, _Spool(self.made))
        options, limits, progress = self._options, self._limits, self._progress
        return unpack(source, target, options, offset=offset, limits=limits, progress=progress)

    def unwrap(self, most: int) -> tuple[Storage, list[str]]:
        rest = stored(self.file.pieces(self._offset)) if self._offset else self.file
        return expanding.salvage(rest, self._limits, most, self._offset is not None)

    def wreck(self, bare: Storage, wrappers: list[str]) -> Wreck:
        embedded = self._offset is not None and not wrappers
        return Wreck(bare, use_of(self._options), self._limits, self.file.size, embedded)

    def after(self, fault: ArchiveError) -> SalvageResult:
        bare, wrappers = self.unwrap(self._limits.expanded_size)
        result = self._whole(bare) if wrappers else None
        if result is None and not _is_zip(bare):
            result = self._in_part(self.wreck(bare, wrappers))
        if result is None:
            fault.args = (f"{fault}; no entry can be saved",)
            raise fault
        size = self.file.size - (self._offset or 0)
        unpacked = result.unpacked._replace(input_size=size, wrappers=tuple(wrappers))
        return result._replace(unpacked=unpacked, fault=str(fault))

    def _whole(self, bare: Storage) -> SalvageResult | None:
        """If the fault is only the wrapper's."""
        try:
            done = self.unpack(bare)
        except (ArchiveError, JarError):
            return None
        if not done.was_packed:
            is_sound = _is_sound_jar(bare, self._limits)
            return SalvageResult(done._replace(exact=False)) if is_sound else None
        if not done.entries:
            return None
        return SalvageResult(done, losses=() if done.exact else (_UNKNOWN_END,))

    def _in_part(self, wreck: Wreck) -> SalvageResult | None:
        remains = wreck.remains()
        if remains is None:
            return None
        if isinstance(remains, Jar):  # to which the options then apply, as to any plain jar
            done = self.unpack(stored(jar_pieces(remains, Style.FAST, self._options.threaded)))
        else:
            self.made = stored(remains)
            count = len(tar.members(self.made, self._limits))
            done = UnpackResult(0, self.made.size, count, 0, (), True, (), None)
        done = done._replace(was_packed=True, exact=False)
        if wreck.is_deep:  # its own entries are those of all levels, under short names
            return SalvageResult(done, losses=(_DEEP_LOSS,))
        return SalvageResult(done, None, (*wreck.losses,) or (_UNKNOWN_END,), (*wreck.lost,))


class _Spool(io.BufferedIOBase):
    """Storage as a stream, to be read from its start or else written at its end."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._pieces = storage.pieces()

    def read(self, size: int | None = -1) -> bytes:
        return next(self._pieces, b"")

    def write(self, data: Any) -> int:
        self._storage.append(bytes(data))
        return len(data)
