"""Normalises a jar for signing: after this, packing and unpacking change no byte of any entry."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from pack200.errors import JarError, printable
from pack200.jar import manifest
from pack200.jar.model import Entry, Jar
from pack200.jar.writer import Style, write_jar
from pack200.limits import DEFAULT_LIMITS, Limits, within_memory
from pack200.packer.archive import pack_entries
from pack200.packer.options import PackOptions
from pack200.packer.refusal import PassedClass
from pack200.system.files import Source, Target
from pack200.system.input import read_source
from pack200.system.output import Output
from pack200.tasks.loading import load_jar, read_jar
from pack200.tasks.progress import Progress, watched
from pack200.values import short_repr

# One trip normalises and a second confirms it. More are needed when the first changes the sizes
# of classes, and so moves the borders between segments.
MAX_TRIPS: Final = 12


@short_repr
class RepackResult(NamedTuple):
    """What `repack` did."""

    input_size: int
    output_size: int
    entries: int
    changed: int
    """How many entries have other bytes than before."""
    passed: tuple[PassedClass, ...]
    """The classes that travel as plain files, and so stay as they are."""
    data: bytes | None
    """The jar, if there was no target."""
    unmatched: tuple[str, ...] = ()
    """The `pass_files` that match no entry."""


@within_memory()
def repack(
    source: Source,
    target: Target | None = None,
    options: PackOptions = PackOptions(),
    *,
    like_jdk: bool = False,
    overwrite: bool = True,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> RepackResult:
    """Make a jar a fixed point of packing with `options` and unpacking. `target` may be `source`.

    Refuses a signed jar whose signature would not survive. With `like_jdk` it is the JDK's
    packer that leaves the classes alone too, and the jar is laid out as `unpack200` does.
    """
    options = options.validated()._replace(deep=False)  # it is for stock unpackers
    limits.validate()
    output = Output(target, None, overwrite)
    data = read_source(source, limits)
    jar = read_jar(data, limits).held()
    before = list(jar.entries)
    signed = manifest.signed_names(before, limits)
    passed: list[PassedClass] = []
    if options.effort > 0:
        jar, passed = _settle(jar, options, limits, like_jdk, progress)
    after = list(jar.entries)
    original = set(_contents(before))
    changed = [name for name, content in _contents(after) if (name, content) not in original]
    if broken := [name for name in changed if name in signed]:
        raise JarError(
            f"the jar is signed, and repacking would invalidate the signature by changing "
            f"{printable(broken[0])}; repack first, then sign",
            entry=broken[0],
        )
    style = Style.JDK if like_jdk else Style.ZLIB
    size = output.fill(lambda out: write_jar(jar, out, style))
    unmatched = options.unmatched([entry.name for entry in before])
    return RepackResult(
        len(data), size, len(after), len(changed), tuple(passed), output.data, unmatched
    )


def _settle(
    jar: Jar, options: PackOptions, limits: Limits, imitate_jdk: bool, progress: Progress | None
) -> tuple[Jar, list[PassedClass]]:
    """Pack and unpack until nothing changes."""
    for _ in range(MAX_TRIPS):
        previous = _contents(jar.entries)
        # Effort decides only how bands are coded, which no entry shows.
        outgoing = jar.with_entries(watched(jar.entries, len(previous), progress))
        segments = list(
            pack_entries(outgoing, options._replace(effort=1), limits, imitate_jdk=imitate_jdk)
        )
        jar = load_jar(b"".join(piece for each in segments for piece in each.pieces()), limits)
        if _contents(jar.entries) == previous:
            return jar, [passed for each in segments for passed in each.passed]
    raise JarError(f"the jar does not settle: it still changes after {MAX_TRIPS} trips")


def _contents(entries: Iterable[Entry]) -> list[tuple[str, bytes]]:
    return [(entry.name, entry.data) for entry in entries]
