"""Unpacks the `*.pack.gz` members of a jar, as Eclipse bundles and NetBeans modules hold them."""

import io
from collections.abc import Iterator
from itertools import chain

from pack200.errors import JarError, inside, printable
from pack200.jar import manifest
from pack200.jar.model import Entry, Jar
from pack200.jar.writer import Style, write_jar
from pack200.limits import DEFAULT_LIMITS, Limits
from pack200.tasks.loading import Contents, Use
from pack200.tasks.names import NESTED_SUFFIX, is_nested_name, jar_name
from pack200.wrappers import sniff


def unpack_nested(jar: Jar, limits: Limits = DEFAULT_LIMITS) -> Jar:
    """`jar`, with each archive among its entries replaced by the jar that it holds.

    `limits` bound all the levels together.
    """
    nesting = _Nesting(limits)
    return nesting.expand(nesting.gather(jar), 1)


class _Nesting:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.entries = 0
        self.size = 0
        self.members = 0

    def gather(self, jar: Jar) -> Jar:
        """`jar` with its entries in a list, since the manifest may be the last of them."""
        entries = []
        for entry in jar.entries:
            self.entries += 1
            self.size += len(entry.data)
            self.limits.check("entries", self.entries)
            self.limits.check("expanded_size", self.size)
            entries.append(entry)
        return jar.with_entries(entries)

    def expand(self, jar: Jar, depth: int) -> Jar:
        """A new jar, or `jar` itself if it holds nothing to unpack."""
        entries = list(jar.entries)
        members = [
            (index, entry)
            for index, entry in enumerate(entries)
            if is_nested_name(entry.name) and sniff.kind(entry.data) is not None
        ]
        if not members:
            return jar
        self.members += len(members)
        digests = manifest.find(entries, self.limits) or manifest.parse(b"")
        signed = manifest.is_signed(entries)
        taken = {entry.name for entry in entries}
        changed = False
        for index, entry in members:
            stem = entry.name[: -len(NESTED_SUFFIX)]
            name = stem if stem in digests.sections else jar_name(entry.name)
            if name in taken:  # a member never replaces or shadows another
                continue
            taken.add(name)
            with inside(entry.name):
                data = _choose(self._layouts(entry.data, depth), name, digests, signed)
            entries[index] = Entry(name, data, entry.mtime, entry.deflate)
            changed = True
        return jar.with_entries(entries) if changed else jar

    def _layouts(self, archive: bytes, depth: int) -> Iterator[bytes]:
        """The files that the manifest's maker may have seen, the likeliest first."""
        self.limits.check("nested_archives", depth)
        share = self.limits._replace(decoded_size=self.limits.decoded_size // self.members)
        contents = Contents(archive, share).open_deep()
        jar = self.gather(contents.jar)
        expanded = self.expand(jar, depth + 1)
        if expanded is not jar:
            yield from _written(expanded)
        if contents.plain is not None:
            yield contents.plain.read(0, contents.plain.size)
        if contents.recipe is not None:
            yield b"".join(contents.recipe.restore(jar, True))
            jar = Contents(archive, share, use=Use.EXTRAS).jar.held()
        yield from _written(jar)


def _written(jar: Jar) -> Iterator[bytes]:
    for style in Style.JDK, Style.ECLIPSE, Style.FAST:
        out = io.BytesIO()
        write_jar(jar, out, style)
        yield out.getvalue()


def _choose(layouts: Iterator[bytes], name: str, digests: manifest.Manifest, signed: bool) -> bytes:
    """The layout with the manifest's digest. The first will do unless that breaks a signature."""
    first = next(layouts)
    for data in chain([first], layouts):
        if digests.confirms(name, data) is not False:
            return data
    if signed:
        raise JarError(
            f"no known layout of {printable(name)} has the digest that was signed", entry=name
        )
    return first
