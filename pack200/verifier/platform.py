"""The bundled table of the Java platform's classes, written by corpus/build/platform_table.py.

Each line is a class: its name, flags and superclass, then the flags, name and descriptor of each
member that can affect a verdict, all separated by spaces. Flags are hexadecimal.
"""

# Runs interpreted.

import os
import zlib
from functools import cache

TABLE_PATH = os.path.join(os.path.dirname(__file__), "platform.txt.gz")
NO_SUPERCLASS = b"-"


def platform_class(name: bytes) -> tuple[int, bytes, dict[tuple[bytes, bytes], int]] | None:
    """The flags, superclass and members of a class, if the platform has it."""
    line = _table().get(name)
    if line is None:
        return None
    flags, superclass, *rest = line.split()
    members = {(rest[at + 1], rest[at + 2]): int(rest[at], 16) for at in range(0, len(rest), 3)}
    return int(flags, 16), superclass, members


@cache
def _table() -> dict[bytes, bytes]:
    with open(TABLE_PATH, "rb") as file:
        lines = zlib.decompress(file.read(), wbits=31).splitlines()
    return dict(line.split(b" ", 1) for line in lines)
