"""Archive in, jar out."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from pack200.jar.model import Entry, Jar
from pack200.jar.writer import Style, write_jar
from pack200.limits import DEFAULT_LIMITS, Limits, within_memory
from pack200.system.files import Source, Target, read_source
from pack200.system.output import Output, copy
from pack200.tasks.loading import Contents
from pack200.tasks.names import is_nested_name
from pack200.tasks.progress import Progress

if TYPE_CHECKING:
    from pack200.verifier.results import Verification


class UnpackOptions(NamedTuple):
    """The defaults give the entries that the JDK's `unpack200` gives."""

    deflate_hint: bool | None = None
    """Compress every entry of the jar, or none; `None` follows the archive's hints."""
    nested: bool = False
    """Also unpack the entries that are archives themselves."""
    like_jdk: bool = False
    """Write `unpack200`'s jar byte for byte: slower, and with no launcher, comment or modes."""
    threaded: bool = True
    """Compress entries on a second thread."""
    verify: bool = False
    """Verify the classes first. If one fails, raise `VerifyError` and write nothing."""


class UnpackResult(NamedTuple):
    """What `unpack` did."""

    input_size: int
    """Bytes that the archive took in the source."""
    output_size: int
    entries: int
    classes: int
    wrappers: tuple[str, ...]
    """The compression that was around the archive, from the outside in."""
    was_packed: bool
    """False if the source held a plain jar, as effort 0 makes."""
    packed_entries: tuple[str, ...]
    """Entries of the jar that are still named `*.pack.gz`."""
    data: bytes | None
    """The jar, if there was no target."""
    verification: "Verification | None" = None
    """With the option `verify`: what was checked, and what was assumed."""


@within_memory()
def unpack(
    source: Source,
    target: Target | None = None,
    options: UnpackOptions = UnpackOptions(),
    *,
    offset: int | None = None,
    overwrite: bool = True,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> UnpackResult:
    """Unpack an archive, in any wrapper, into a jar.

    With an `offset`, the archive starts there, and other bytes may follow it.
    """
    limits.validate()
    output = Output(target, source, overwrite)
    contents = Contents(read_source(source, limits), limits, offset, restore=not options.like_jdk)
    jar = contents.jar
    if options.nested:
        from pack200.tasks.nested import unpack_nested

        jar = unpack_nested(jar, limits)
    verification = None
    if options.verify:
        from pack200.tasks.verify import verified

        jar, verification = verified(jar, limits)
    names: list[str] = []

    def outgoing() -> Iterator[Entry]:
        for entry in jar.entries:
            names.append(entry.name)
            if progress:
                progress(len(names), None)
            yield _hinted(entry, options.deflate_hint)

    def write(out: BinaryIO) -> int:
        if contents.plain_jar is not None and _keeps_plain_jar(options):
            for _ in outgoing():  # each is checked as it is read
                pass
            return copy(contents.plain_jar, out)
        style = Style.JDK if options.like_jdk else Style.FAST
        return write_jar(Jar(outgoing(), jar.prefix, jar.comment), out, style, options.threaded)

    size = output.fill(write)
    return UnpackResult(
        input_size=contents.size,
        output_size=size,
        entries=len(names),
        classes=sum(name.endswith(".class") for name in names),
        wrappers=contents.wrappers,
        was_packed=contents.plain_jar is None,
        packed_entries=tuple(filter(is_nested_name, names)),
        data=output.data,
        verification=verification,
    )


def _keeps_plain_jar(options: UnpackOptions) -> bool:
    # unpack200 copies such a jar whatever the hint.
    return not options.nested and (options.like_jdk or options.deflate_hint is None)


def _hinted(entry: Entry, deflate: bool | None) -> Entry:
    if deflate is None:
        return entry
    return Entry(entry.name, entry.data, entry.mtime, deflate, entry.mode)
