"""Packs a signed jar so that every signed entry comes back with the same bytes.

A class keeps its bytes only if it was normalised, by `repack` or by the JDK, among much the same
classes as now. So the archive is unpacked, and whatever changed is sent as a file instead.
"""

import re
from typing import Final

from pack200.classfile import constants as cp
from pack200.classfile.reader import ClassFile
from pack200.errors import ClassFormatError
from pack200.format import pools
from pack200.jar import manifest
from pack200.jar.model import Entry, Jar
from pack200.limits import Limits
from pack200.packer.archive import Packed, Signed, pack_entries
from pack200.packer.options import PackOptions

# Leaving one class out can change another. If that goes on this long, all are left out.
_MAX_ROUNDS: Final = 8

# The tags of a pool that an unpacker made: what ldc loads, each pool in turn, and made-up names.
_REBUILT_POOL: Final = b"".join(
    b"[%s]*+" % re.escape(bytes(tags))
    for tags in [
        [cp.INTEGER, cp.FLOAT, cp.STRING, cp.CLASS, cp.METHOD_HANDLE, cp.METHOD_TYPE],
        *[[tag] for tag in pools.TAGS if tag],
        [cp.UTF8],
        [cp.CLASS],
    ]
)


def pack_keeping_signatures(jar: Jar, options: PackOptions, limits: Limits) -> Packed:
    """`jar.entries` is gone through more than once."""
    names = manifest.signed_names(jar.entries, limits)
    if not names:
        return pack_entries(jar, options, limits)
    signed = [entry for entry in jar.entries if entry.name in names]
    classes = {entry.name for entry in signed if entry.name.endswith(".class")}
    as_files = {
        entry.name for entry in signed if entry.name in classes and not _looks_rebuilt(entry)
    }
    contents = {(entry.name, entry.data) for entry in signed}

    def attempt(effort: int, like_jdk: bool) -> tuple[Packed, set[str]]:
        """The archive, and the signed classes that it changes."""
        from pack200.unpacker.archive import Archive

        packed = pack_entries(
            jar, options._replace(effort=effort), limits, Signed(as_files, like_jdk)
        )
        rebuilt = Archive(b"".join(packed.parts), limits).jar().entries
        changed = {entry.name for entry in rebuilt if (entry.name, entry.data) not in contents}
        return packed, changed & classes

    if as_files != classes:
        ours = len(attempt(1, like_jdk=False)[1])
        like_jdk = ours > 0 and len(attempt(1, like_jdk=True)[1]) < ours
        for _ in range(_MAX_ROUNDS):
            packed, changed = attempt(options.effort, like_jdk)
            if not changed:
                return packed
            as_files |= changed
    return pack_entries(jar, options, limits, Signed(classes, like_jdk=False))


def _looks_rebuilt(entry: Entry) -> bool:
    """A class that fails this is sure to change, and would disturb the others in a trial."""
    try:
        pool = ClassFile(entry.data).pool
    except ClassFormatError:
        return False
    tags = bytes(filter(None, map(pool.tag, range(pool.count))))
    return re.fullmatch(_REBUILT_POOL, tags) is not None
