"""Unpacks the `*.pack.gz` members of a jar, as Eclipse bundles and NetBeans modules hold them."""

import io
from collections.abc import Iterator

from pack200.container import manifest, sniff
from pack200.container.entry import Entry, Jar
from pack200.container.jar_writer import Style, write_jar
from pack200.errors import JarError, Pack200Error, printable
from pack200.limits import DEFAULT_LIMITS, Limits
from pack200.tasks.loading import Contents
from pack200.tasks.names import jar_name

SUFFIX = ".pack.gz"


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
        return Jar(entries, jar.prefix, jar.comment)

    def expand(self, jar: Jar, depth: int) -> Jar:
        """A new jar, or `jar` itself if it holds nothing to unpack."""
        is_signed = manifest.is_signed(jar.entries)
        signed = manifest.find(jar.entries, self.limits) if is_signed else None
        taken = {entry.name for entry in jar.entries}
        entries = list(jar.entries)
        changed = False
        self.members += sum(entry.name.lower().endswith(SUFFIX) for entry in entries)
        for index, entry in enumerate(entries):
            if not entry.name.lower().endswith(SUFFIX) or sniff.kind(entry.data) is None:
                continue
            name = _unpacked_name(entry.name, signed)
            if name in taken:  # a member never replaces or shadows another
                continue
            taken.add(name)
            try:
                data = self._inner_jar(entry.data, name, signed, depth)
            except Pack200Error as error:
                raise type(error)(f"in {printable(entry.name)}: {error}") from None
            entries[index] = Entry(name, data, entry.mtime, entry.deflate)
            changed = True
        return Jar(entries, jar.prefix, jar.comment) if changed else jar

    def _inner_jar(
        self, archive: bytes, name: str, signed: manifest.Manifest | None, depth: int
    ) -> bytes:
        self.limits.check("nested_archives", depth)
        share = self.limits._replace(decoded_size=self.limits.decoded_size // self.members)
        for data in self._layouts(Contents(archive, share), depth):
            if signed is None or signed.confirms(name, data) is not False:
                return data
        raise JarError(f"no known layout of {printable(name)} has the digest that was signed")

    def _layouts(self, contents: Contents, depth: int) -> Iterator[bytes]:
        """The files that the signer may have seen. With no signature, the first is used."""
        jar = self.gather(contents.jar)
        expanded = self.expand(jar, depth + 1)
        if expanded is not jar:
            yield from _written(expanded)
        if contents.plain_jar is not None:
            yield contents.plain_jar
        yield from _written(jar)


def _written(jar: Jar) -> Iterator[bytes]:
    for style in Style.JDK, Style.ECLIPSE, Style.FAST:
        out = io.BytesIO()
        write_jar(jar, out, style)
        yield out.getvalue()


def _unpacked_name(member: str, signed: manifest.Manifest | None) -> str:
    stem = member[: -len(SUFFIX)]
    return stem if signed is not None and stem in signed.sections else jar_name(member)
