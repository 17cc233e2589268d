"""Turns whatever the user has into a `Jar`. Files are known by their content, never by name."""

import os
from collections.abc import Iterator

from pack200.errors import ClassFormatError, FileError
from pack200.jar.model import Entry, Jar
from pack200.jar.reader import is_jar, read_jar
from pack200.limits import DEFAULT_LIMITS, Limits, within_memory
from pack200.system.files import Path, Source, read_source, reporting
from pack200.wrappers import sniff
from pack200.wrappers.unwrap import unwrap

CLASS_MAGIC = b"\xca\xfe\xba\xbe"


class Contents:
    """An opened archive or jar. It is an iterator over the entries.

    With an `offset`, it starts there, and other bytes may follow it.
    """

    wrappers: tuple[str, ...] = ()
    """The compression around it, from the outside in."""
    plain_jar: bytes | None = None
    """The jar itself, if it was never packed: effort 0 sends it so."""

    def __init__(
        self, data: bytes, limits: Limits, offset: int | None = None, restore: bool = True
    ) -> None:
        self._archive = None
        self._size = len(data) - (offset or 0)
        checksums = None
        embedded = offset is not None
        if embedded or not is_jar(data):
            bare = unwrap(data, limits, offset or 0, embedded)
            data, self.wrappers, checksums = bare.data, bare.wrappers, bare.checksums
            self._size = bare.taken or self._size
        if sniff.kind(data) == "archive":
            from pack200.unpacker.archive import Archive

            self._archive = Archive(data, limits, restore=restore, wrapped_size=self._size)
            self.jar: Jar = self._archive.jar(embedded=embedded and not self.wrappers)
        else:
            self.plain_jar = data
            self.jar = read_jar(data, limits)
        if checksums is not None:
            from pack200.wrappers import forge

            self.jar = forge.checked(self.jar, checksums)
        self._entries = _each_entry(self.jar)

    def __iter__(self) -> Iterator[Entry]:
        return self

    def __next__(self) -> Entry:
        return next(self._entries)

    @property
    def size(self) -> int:
        """How many bytes of the input it takes. Known once all the entries have been read."""
        if self._archive is None or self.wrappers:
            return self._size
        return int(self._archive.position)


@within_memory()
def entries(
    source: Source, *, offset: int | None = None, limits: Limits = DEFAULT_LIMITS
) -> Contents:
    """The entries of an archive or a jar, made one at a time, with no jar written."""
    limits.validate()
    return Contents(read_source(source, limits), limits, offset)


def load_jar(source: Source, limits: Limits = DEFAULT_LIMITS) -> Jar:
    """A jar, an archive, a class file or a folder, with its entries in a list."""
    limits.validate()
    if isinstance(source, str | os.PathLike) and os.path.isdir(source):
        return Jar(_folder_entries(source, limits))
    data = read_source(source, limits)
    if data.startswith(CLASS_MAGIC):
        return Jar([Entry(_class_entry_name(data, source), data)])
    jar = Contents(data, limits).jar
    return Jar(list(jar.entries), jar.prefix, jar.comment)


def files_under(folder: Path, unreadable: dict[str, FileError] | None = None) -> list[str]:
    """The files in a tree, by sorted relative paths. Links to folders are not followed.

    A subfolder that cannot be read is an error, unless there is `unreadable` to note it in.
    """
    found, unread = [], [""]
    while unread:
        relative = unread.pop()
        path = os.path.join(folder, relative)
        try:
            with reporting("read", path), os.scandir(path) as children:
                for child in children:
                    if child.is_dir(follow_symlinks=False):
                        unread.append(os.path.join(relative, child.name))
                    elif os.path.isfile(child):
                        found.append(os.path.join(relative, child.name))
        except FileError as error:
            if unreadable is None or not relative:
                raise
            unreadable[relative] = error
    return sorted(found)


def _each_entry(jar: Jar) -> Iterator[Entry]:
    with within_memory():
        yield from jar.entries


def _folder_entries(folder: Path, limits: Limits) -> list[Entry]:
    names = files_under(folder)
    limits.check("entries", len(names))
    found, size = [], 0
    for name in names:
        data = read_source(os.path.join(folder, name), limits)
        size += len(data)
        limits.check("expanded_size", size)
        found.append(Entry(name.replace(os.sep, "/"), data))
    return found


def _class_entry_name(data: bytes, source: Source) -> str:
    """Where a jar would keep the class. A malformed one is left for the caller to judge."""
    from pack200.classfile import mutf8
    from pack200.classfile.reader import ClassFile

    try:
        return mutf8.decode(ClassFile(data).name()) + ".class"
    except ClassFormatError:
        name = os.path.basename(source) if isinstance(source, str | os.PathLike) else "input"
        return name.removesuffix(".class") + ".class"
