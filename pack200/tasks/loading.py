"""Turns whatever the user has into a `Jar`. Files are known by their content, never by name."""

import os
from collections.abc import Callable, Iterator
from enum import Enum
from typing import TYPE_CHECKING

from pack200.classfile import mutf8
from pack200.classfile.reader import MAGIC as CLASS_MAGIC
from pack200.classfile.reader import ClassFile
from pack200.errors import ArchiveError, ClassFormatError, FileError, OptionError
from pack200.format import annex
from pack200.format.header import ARCHIVE_MAGIC, DEEP_VERSION
from pack200.jar.directory import first_zip_size
from pack200.jar.model import Entry, Jar
from pack200.jar.reader import ZipReader
from pack200.limits import DEFAULT_LIMITS, Limits, within_memory
from pack200.system.files import Path, Source, is_plain_folder, path_of, reporting
from pack200.system.input import Input, read_source
from pack200.system.storage import IN_MEMORY, Storage, stored
from pack200.system.stream import Stream
from pack200.unpacker.archive import Archive, Finisher
from pack200.unpacker.segment import ReadSegment
from pack200.unpacker.wire import Watcher
from pack200.wrappers import sniff
from pack200.wrappers.unwrap import unwrap

if TYPE_CHECKING:
    from pack200.tasks.restoring import Recipe


class Use(Enum):
    """How much of our annex to use. A deep archive means nothing without all of it."""

    NOTHING = "as stock unpackers do"
    EXTRAS = "the launcher, the comment, modes and odd times"
    ALL = "the recipe too"


class Contents:
    """An opened archive or jar. It is an iterator over the entries.

    With an `offset`, it starts there, and other bytes may follow it. If `strict`, an entry with the
    wrong checksum is an error, unless a wrapper's checksum vouches for it.
    """

    jar: Jar
    wrappers: tuple[str, ...] = ()
    """The compression around it, from the outside in."""
    plain: Storage | None = None
    """The file itself, if it was never packed, as effort 0 sends it, or has been restored."""
    recipe: "Recipe | None" = None
    """What turns the entries into the file that was packed."""
    is_deep = False
    """If so, the entries are a jumble from all levels, until `open_deep`."""

    def __init__(
        self,
        source: Source,
        limits: Limits,
        offset: int | None = None,
        use: Use = Use.ALL,
        strict: bool = False,
        watcher: Watcher | None = None,
    ) -> None:
        self._limits = limits
        self._use = use
        self._segments = 0
        given = Input(source, limits)
        # A jar may start with anything at all.
        is_known = given.stream.peek(6).startswith(sniff.SURE_MAGICS)
        if offset is None and not is_known and sniff.is_jar(given.storage()):
            self._open_plain(given.storage(), strict)
        else:
            self._open_wrapped(given, offset, strict, watcher)
        self._own: Iterator[Entry] | None = None
        self._entries: Iterator[Entry] | None = None

    def __iter__(self) -> Iterator[Entry]:
        return self

    def __next__(self) -> Entry:
        self._entries = self._entries or self.remaining().entries
        try:
            return next(self._entries)
        except (MemoryError, RecursionError):
            with within_memory():
                raise

    def remaining(self) -> Jar:
        """The jar, with those of its own entries that have not been given yet."""
        self._own = self._own or self.jar.entries
        return self.jar.with_entries(self._own)

    def iterate(self, entries: Iterator[Entry]) -> None:
        """Give these, and not just the jar's own."""
        self._entries = entries

    @property
    def size(self) -> int:
        """How many bytes of the input it takes. Known once all the entries have been read."""
        return self._taken()

    def open_deep(self) -> "Contents":
        """Restore a deep archive's file, so that the entries are its own."""
        if self.is_deep and self.recipe is not None:
            self.plain, self.recipe = stored(self.recipe.restore(self.jar, True)), None
            self.jar = _deep_jar(self.plain, self._limits)
        return self

    def _open_plain(self, file: Storage, strict: bool) -> None:
        self.plain = file
        self._taken: Callable[[], int] = lambda: file.size
        self.jar = open_zip(file, self._limits, strict).jar()

    def _open_wrapped(
        self, given: Input, offset: int | None, strict: bool, watcher: Watcher | None
    ) -> None:
        source = from_offset(given.stream, offset)
        bare = unwrap(source, self._limits, offset is not None)
        self.wrappers = bare.wrappers
        is_embedded = offset is not None and not bare.wrappers
        if bare.content.peek(len(ARCHIVE_MAGIC)) == ARCHIVE_MAGIC:
            size = given.least_size() if offset is None else source.offset() or given.least_size()
            self._archive = Archive(bare.content, self._limits, size, is_embedded)
            self.jar = self._archive.jar(self._use_annex, watcher)
        elif is_embedded:
            rest = bare.content.rest()
            self._open_plain(Storage(rest[: first_zip_size(rest)]), strict)
            return
        else:
            self._open_plain(stored(bare.content.pieces()), strict=False)
        self._taken = source.offset
        if bare.checksums is not None:
            from pack200.wrappers import forge

            self.jar = forge.checked(self.jar, bare.checksums)

    def _use_annex(self, segment: ReadSegment) -> tuple[annex.Extras, Finisher | None]:
        self._segments += 1
        is_deep = segment.header.version == DEEP_VERSION
        if self._segments == 1:
            self.is_deep = is_deep
        if is_deep != self.is_deep:
            raise ArchiveError("a deep archive and another were joined, and make no one file")
        if self._use is Use.NOTHING and is_deep:
            raise ArchiveError("this is a deep archive, which only `pack200 unpack` reads")
        if self._use is Use.NOTHING:
            return annex.extras({}, 0), None
        sections = annex.decode(segment.spare)
        # Forge's checksums are those of the classes that stock unpackers make.
        is_wanted = self._use is Use.ALL and "forge" not in self.wrappers
        if not is_deep and not is_wanted:
            return segment.extras(sections), None
        if self._segments == 1 and (is_deep or self._has_one_original(segment, sections)):
            from pack200.tasks.restoring import Recipe

            self.recipe = Recipe(self._limits, is_deep)
        if self.recipe is not None:
            self.recipe.extend(sections)
        if annex.CLASSES not in sections:
            return segment.extras(sections), None
        from pack200.exact.classes.restorer import ClassRestorer

        constants, budget = segment.bands.constants, self._archive.budget
        restorer = ClassRestorer(sections[annex.CLASSES], constants, budget)
        return segment.extras(sections), restorer.restore

    def _has_one_original(self, first: ReadSegment, sections: dict[int, bytes]) -> bool:
        """Archives that were joined with `cat` make one jar, which nobody packed."""
        stream = self._archive.stream
        left = first.end() - stream.offset()
        if annex.DIGEST in sections and left <= IN_MEMORY:
            stream.fill(left + len(ARCHIVE_MAGIC))
            return not stream.data.startswith(ARCHIVE_MAGIC, stream.pos + left)
        return annex.STEPS in sections


def open_zip(file: Storage, limits: Limits = DEFAULT_LIMITS, strict: bool = False) -> ZipReader:
    if not sniff.is_jar(file):
        raise sniff.why_no_jar(file)
    return ZipReader(file, limits, strict)


def read_jar(source: Source, limits: Limits = DEFAULT_LIMITS) -> Jar:
    """A jar, and nothing else, whose entries must be sound."""
    return open_zip(Input(source, limits).storage(), limits, strict=True).jar()


def load_jar(source: Source, limits: Limits = DEFAULT_LIMITS, use: Use = Use.ALL) -> Jar:
    """A jar, an archive, a class file or a folder, held in memory."""
    limits.validate()
    if os.path.isdir(path := path_of(source)):
        return Jar(_folder_entries(path, limits))
    data = read_source(source, limits)
    if data.startswith(CLASS_MAGIC):
        return Jar([Entry(_class_entry_name(data, source), data)])
    return Contents(data, limits, use=use).open_deep().jar.held()


def from_offset(stream: Stream, offset: int | None) -> Stream:
    """A stream whose offsets count from there."""
    if offset is None:
        return stream
    if offset < 0 or stream.skip(min(offset, 1 << 62)) < offset:
        size = stream.offset() + stream.skip(1 << 62)
        raise OptionError(f"offset {offset} is outside the input, which has {size} bytes")
    return Stream(stream.pieces())


def _deep_jar(file: Storage, limits: Limits) -> Jar:
    if sniff.is_jar(file):
        return ZipReader(file, limits).jar()
    from pack200.jar import tar

    return Jar(tar.entries(file, limits))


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
                    if child.is_dir(follow_symlinks=False) and is_plain_folder(child):
                        unread.append(os.path.join(relative, child.name))
                    elif os.path.isfile(child):
                        found.append(os.path.join(relative, child.name))
        except FileError as error:
            if unreadable is None or not relative:
                raise
            unreadable[relative] = error
    return sorted(found, key=lambda name: name.replace(os.sep, "/"))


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
    try:
        return mutf8.decode(ClassFile(data).name()) + ".class"
    except ClassFormatError:
        name = os.path.basename(path_of(source)) or "input"
        return name.removesuffix(".class") + ".class"
