"""Jar in, archive out."""

import os
from functools import partial
from typing import NamedTuple

from pack200.jar.manifest import is_signature_part
from pack200.jar.model import Jar
from pack200.jar.reader import JarEntries, read_jar
from pack200.limits import DEFAULT_LIMITS, Limits, within_memory
from pack200.packer.archive import Packed, pack_entries
from pack200.packer.options import PackOptions
from pack200.packer.refusal import PassedClass
from pack200.system.files import Source, Target, read_source
from pack200.system.output import Output, copy
from pack200.tasks.names import Wrapper, wrapper_for
from pack200.tasks.progress import Progress, watched
from pack200.tasks.signing import pack_keeping_signatures
from pack200.wrappers.unwrap import wrap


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
    """The archive's version; `None` at effort 0, which only wraps the jar."""
    segments: int
    wrapper: Wrapper
    data: bytes | None
    """The archive, if there was no target."""


@within_memory()
def pack(
    source: Source,
    target: Target | None = None,
    options: PackOptions = PackOptions(),
    *,
    wrapper: Wrapper | None = None,
    overwrite: bool = True,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> PackResult:
    """Pack a jar into an archive. The wrapper follows the target's suffix, and is else gzip."""
    options.validate()
    limits.validate()
    output = Output(target, source, overwrite)
    named = os.fspath(target) if isinstance(target, str | os.PathLike) else ""
    kind = wrapper or wrapper_for(named)
    data = read_source(source, limits)
    jar = read_jar(data, limits)
    assert isinstance(jar.entries, JarEntries)
    names = [member.name for member in jar.entries.members]
    packed = _pack(watched(jar, len(names), progress), names, options, limits)
    archive = wrap(packed.parts if packed else [data], kind, max(options.effort, 1))
    return PackResult(
        input_size=len(data),
        output_size=output.fill(partial(copy, archive)),
        entries=len(names),
        classes=packed.classes if packed else 0,
        passed=tuple(packed.passed) if packed else (),
        version=packed.version if packed else None,
        segments=packed.segments if packed else 0,
        wrapper=kind,
        data=output.data,
    )


def _pack(jar: Jar, names: list[str], options: PackOptions, limits: Limits) -> Packed | None:
    """The archive, or None if the jar itself is to be sent."""
    if options.effort == 0 and not jar.prefix:
        for _ in jar.entries:  # each is checked as it is read
            pass
        return None
    if options.effort == 0:
        # Unpackers know a plain jar by its `PK`, so one behind a launcher needs a real archive.
        everything = {name.partition("/")[0] for name in names}
        return pack_entries(jar, PackOptions(effort=1, pass_files=tuple(everything)), limits)
    if any(map(is_signature_part, names)):  # the names spare other jars a pass over their bytes
        return pack_keeping_signatures(jar, options, limits)
    return pack_entries(jar, options, limits)
