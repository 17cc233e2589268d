"""Compresses a jar's entries on two threads, and hands them back in order."""

import zlib
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Final, final

from deflate import crc32, deflate_compress
from mypy_extensions import i64, mypyc_attr

from pack200.container.entry import Entry


class Style(Enum):
    """Whose jar to write."""

    FAST = "fast"
    """unpack200's entries, compressed by libdeflate."""
    JDK = "jdk"
    """unpack200's jar, byte for byte."""
    ECLIPSE = "eclipse"
    """The jar that Eclipse's build signs, byte for byte."""


@final
@mypyc_attr(acyclic=True)
class Job:
    """One entry on its way into a jar."""

    def __init__(self, entry: Entry) -> None:
        self.entry: Final = entry
        self.crc: Final[i64] = crc32(entry.data)
        self.size: Final[i64] = len(entry.data)
        self.stored_size = self.size
        self.deflated: bytes | bytearray | None = None

    def run(self, style: Style) -> None:
        data = self.entry.data
        if style is Style.ECLIPSE:
            self.deflated = zlib.compress(data, 6, -15)
        elif self.entry.deflate and data:
            exact = style is Style.JDK or len(data) < 64
            stream = zlib.compress(data, 6, -15) if exact else deflate_compress(data, 6)
            if len(stream) < len(data) + len(data) // 2:
                self.deflated = stream
        if self.deflated is not None:
            self.stored_size = len(self.deflated)


def compress(entries: Iterable[Entry], style: Style, threaded: bool) -> Iterator[Job]:
    for entry in entries:
        job = Job(entry)
        job.run(style)
        yield job
