"""Archive in, jar out."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from pack200.errors import OptionError
from pack200.jar.model import Entry, Jar
from pack200.jar.writer import Style, jar_pieces
from pack200.limits import DEFAULT_LIMITS, Limits, within_memory
from pack200.system.files import Source, Target
from pack200.system.output import Output, write_pieces
from pack200.tasks.loading import Contents, Use
from pack200.tasks.names import is_nested_archive
from pack200.tasks.progress import Progress, watched
from pack200.values import short_repr
from pack200.wrappers import sniff

if TYPE_CHECKING:
    from pack200.verifier.results import Verification
else:  # a quoted name in a named tuple would cost every start a millisecond, to set up `compile`
    Verification = tuple


class UnpackOptions(NamedTuple):
    """The defaults give the very file that was packed or, failing that, `unpack200`'s entries."""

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
    exact: bool = True
    """Follow the archive's recipe, if it has one. Without it the classes are `unpack200`'s."""


@short_repr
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
    """Entries of the jar that are still archives, such as `*.pack.gz`."""
    data: bytes | None
    """The jar, if there was no target."""
    verification: Verification | None = None
    """With the option `verify`: what was checked, and what was assumed."""
    exact: bool = False
    """Whether the output is the very file that was packed."""
    removed_signatures: tuple[str, ...] = ()
    """With `nested`: the files of each signature that covered the archives and not their jars."""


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
    contents = Contents(source, limits, offset, use_of(options))
    was_packed = contents.plain is None
    if options.nested or options.verify or options.deflate_hint is not None:
        contents.open_deep()
    jar = contents.jar
    # unpack200 copies a plain jar whatever the hint.
    is_changed = options.deflate_hint is not None and not options.like_jdk
    removed: list[str] = []
    if options.nested:
        from pack200.tasks.nested import unpack_nested

        held = jar.held()
        jar, removed = unpack_nested(held, limits)
        is_changed = is_changed or list(jar.entries) != list(held.entries)
    verification = None
    if options.verify:
        from pack200.tasks.verify import verified

        jar, verification = verified(jar, limits)
    tally = _Tally()
    entries = watched(jar.entries, None, progress) if progress else jar.entries
    outgoing = jar.with_entries(tally.outgoing(entries, options.deflate_hint))
    pieces = _original(contents, outgoing, options.threaded) if not is_changed else None
    is_exact = pieces is not None
    if pieces is None:
        if contents.is_deep and contents.plain and not sniff.is_jar(contents.plain):
            raise OptionError("the archive holds a tar, which can only be given back as it was")
        style = Style.JDK if options.like_jdk else Style.FAST
        pieces = jar_pieces(outgoing, style, options.threaded)
    size = output.fill(partial(write_pieces, pieces))
    return UnpackResult(
        input_size=contents.size,
        output_size=size,
        entries=tally.entries,
        classes=tally.classes,
        wrappers=contents.wrappers,
        was_packed=was_packed,
        packed_entries=tuple(tally.still_packed),
        data=output.data,
        verification=verification,
        exact=is_exact,
        removed_signatures=tuple(removed),
    )


def use_of(options: UnpackOptions) -> Use:
    if options.like_jdk:
        return Use.NOTHING
    return Use.ALL if options.exact and options.deflate_hint is None else Use.EXTRAS


class _Tally:
    def __init__(self) -> None:
        self.entries = self.classes = 0
        self.still_packed: list[str] = []

    def outgoing(self, entries: Iterable[Entry], deflate: bool | None) -> Iterator[Entry]:
        for entry in entries:
            self.entries += 1
            if (name := entry.name).endswith(".class"):
                self.classes += 1
            elif ".pack" in name.lower() and is_nested_archive(name, entry.data):
                self.still_packed.append(name)
            yield entry if deflate is None else entry.replace(deflate=deflate)


def _original(contents: Contents, jar: Jar, threaded: bool) -> Iterator[bytes] | None:
    """The very file that was packed, if the archive can give it."""
    if contents.plain is not None:
        deque(jar.entries, maxlen=0)  # each is checked as it is read
        return contents.plain.pieces()
    return None if contents.recipe is None else contents.recipe.restore(jar, threaded)
