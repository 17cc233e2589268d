"""Unpacks the archives among a jar's entries, as Eclipse bundles and NetBeans modules hold them."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from pack200.errors import JarError, inside, printable
from pack200.jar import manifest
from pack200.jar.model import Entry, Jar
from pack200.jar.writer import Style, jar_pieces
from pack200.limits import DEFAULT_LIMITS, Limits
from pack200.tasks.inner_jars import Holder
from pack200.tasks.loading import Contents, Use
from pack200.tasks.names import is_nested_archive, jar_name, without_archive_suffix
from pack200.wrappers import sniff


class Expanded(NamedTuple):
    jar: Jar
    removed_signatures: list[str]
    """The files of signatures that covered the archives; an inner jar's as `x.jar!/NAME`."""


class _Layout(NamedTuple):
    """One file that a member may become."""

    data: bytes
    removed_signatures: list[str]


def unpack_nested(jar: Jar, limits: Limits = DEFAULT_LIMITS) -> Expanded:
    """`jar`, with each archive among its entries replaced by the jar that it holds.

    `limits` bound all the levels together.
    """
    nesting = _Nesting(limits)
    return nesting.expand(nesting.holder.hold(jar), 1)


class _Nesting:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.holder = Holder(limits)  # the manifest may be a jar's last entry
        self.members = 0

    def expand(self, jar: Jar, depth: int) -> Expanded:
        """A new jar, or `jar` itself if it holds nothing to unpack."""
        entries = list(jar.entries)
        archives = {index: entry for index, entry in enumerate(entries) if _is_archive(entry)}
        if not archives:
            return Expanded(jar, [])
        self.members += len(archives)
        listed = manifest.find(entries, self.limits) or manifest.parse(b"")
        signed = manifest.signed_names(entries, self.limits)
        taken = {entry.name for entry in entries}
        names = {}
        for index, entry in archives.items():
            stem = without_archive_suffix(entry.name)
            name = stem if stem in listed.sections else jar_name(entry.name)
            if name not in taken:  # a member never replaces or shadows another
                taken.add(name)
                names[index] = name
        if not names:
            return Expanded(jar, [])
        # Eclipse signs the inner jars. NetBeans signs their archives, which are about to go.
        stale = any(entries[at].name in signed and names[at] not in signed for at in names)
        gone = manifest.signature_names(entry.name for entry in entries) if stale else set()
        removed = sorted(gone)
        for index, name in names.items():
            entry = entries[index]
            with inside(entry.name):
                layouts = self._layouts(entry.data, depth)
                chosen = _choose(layouts, name, listed, name in signed and not stale)
            entries[index] = entry.replace(name=name, data=chosen.data)
            removed += [f"{name}!/{inner}" for inner in chosen.removed_signatures]
        kept = [entry for entry in entries if entry.name not in gone]
        return Expanded(jar.with_entries(kept), removed)

    def _layouts(self, archive: bytes, depth: int) -> Iterator[_Layout]:
        """The files that the manifest's maker may have seen, the likeliest first."""
        self.limits.check("nested_archives", depth)
        share = self.limits._replace(decoded_size=self.limits.decoded_size // self.members)
        contents = Contents(archive, share).open_deep()
        jar = self.holder.hold(contents.jar)
        expanded = self.expand(jar, depth + 1)
        if expanded.jar is not jar:
            yield from (
                _Layout(data, expanded.removed_signatures) for data in _written(expanded.jar)
            )
        if contents.plain is not None:
            yield _Layout(contents.plain.read(0, contents.plain.size), [])
        if contents.recipe is not None:
            yield _Layout(b"".join(contents.recipe.restore(jar, True)), [])
            jar = Contents(archive, share, use=Use.EXTRAS).jar.held()
        yield from (_Layout(data, []) for data in _written(jar))


def _is_archive(entry: Entry) -> bool:
    return is_nested_archive(entry.name, entry.data) and sniff.kind(entry.data) is not None


def _written(jar: Jar) -> Iterator[bytes]:
    for style in Style.JDK, Style.ECLIPSE, Style.FAST:
        yield b"".join(jar_pieces(jar, style))


def _choose(
    layouts: Iterator[_Layout], name: str, listed: manifest.Manifest, signed: bool
) -> _Layout:
    """The layout with the manifest's digest. The first will do unless that breaks a signature."""
    first = next(layouts)
    if listed.confirms(name, first.data) is None:
        if signed:
            raise JarError(f"{printable(name)} is signed in an algorithm that cannot be checked")
        return first
    for layout in chain([first], layouts):
        if listed.confirms(name, layout.data):
            return layout
    if signed:
        raise JarError(
            f"no known layout of {printable(name)} has the digest that was signed", entry=name
        )
    return first
