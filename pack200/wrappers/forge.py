"""The checksums that Minecraft Forge puts after an archive: lines of `<sha1 hex> <entry name>`."""

# Runs interpreted.

import hashlib
import re
from collections.abc import Iterable, Iterator

from pack200.errors import ArchiveError, printable
from pack200.jar.model import Entry, Jar
from pack200.jar.zip_format import decode_name

ENTRY_NAME = "checksums.sha1"
_LINE = re.compile(rb"([0-9a-fA-F]{40}) (.*)")


def checked(jar: Jar, checksums: bytes) -> Jar:
    """`jar`, with each entry checked as it passes, and the checksums added as a last entry."""
    return jar.with_entries(_checked(jar.entries, _parse(checksums), checksums))


def _parse(checksums: bytes) -> dict[str, set[str]]:
    """The sums of each name. A name has several if the jar holds it several times."""
    sums: dict[str, set[str]] = {}
    for number, line in enumerate(checksums.splitlines(), 1):
        if match := _LINE.fullmatch(line):
            name = decode_name(match[2]) or match[2].decode("cp437")
            sums.setdefault(name, set()).add(match[1].decode().lower())
        elif line.strip():
            raise ArchiveError(f"Forge's checksums are damaged: line {number} is no sum and name")
    return sums


def _checked(entries: Iterable[Entry], sums: dict[str, set[str]], lines: bytes) -> Iterator[Entry]:
    missing = dict.fromkeys(sums)
    for entry in entries:
        if entry.name in sums:
            if hashlib.sha1(entry.data, usedforsecurity=False).hexdigest() not in sums[entry.name]:
                raise ArchiveError(
                    f"wrong checksum: {printable(entry.name)} fails Forge's SHA-1", entry=entry.name
                )
            missing.pop(entry.name, None)
        yield entry
    if missing:
        name = next(iter(missing))
        raise ArchiveError(
            f"Forge's checksums list {printable(name)}, which the archive does not hold", entry=name
        )
    yield Entry(ENTRY_NAME, lines)
