"""Entries out, as files or as one stream."""

import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import translate
from typing import NamedTuple

from pack200.errors import FileError, printable
from pack200.jar.model import Entry
from pack200.limits import DEFAULT_LIMITS, Limits, within_memory
from pack200.system.files import WINDOWS, Source, Target
from pack200.system.output import open_output, write_all
from pack200.system.tree import Tree, safe_parts
from pack200.tasks.inner_jars import INSIDE, every_level
from pack200.tasks.loading import Contents
from pack200.tasks.progress import Progress, watched
from pack200.values import several, short_repr


@short_repr
class ExtractResult(NamedTuple):
    """What `extract` did."""

    files: int
    size: int
    """Bytes in those files."""
    renamed: tuple[tuple[str, str], ...]
    """Each name that was not safe as a path, and the path that it got under the folder."""
    errors: tuple[FileError, ...]
    """One for each `entry` that could not be written."""
    unmatched: tuple[str, ...]
    """The patterns that matched nothing."""

    @property
    def ok(self) -> bool:
        return not self.errors and not self.unmatched


@within_memory()
def extract(
    source: Source,
    target: Target = ".",
    patterns: Iterable[str] = (),
    *,
    offset: int | None = None,
    overwrite: bool = False,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> ExtractResult:
    """Write the entries that match, or all, into a folder, or one after another to a stream.

    An entry that cannot be written stops no other.
    """
    limits.validate()
    wanted = _Patterns(several(patterns))
    tree = Tree(target, overwrite, source) if isinstance(target, str | os.PathLike) else None
    contents = Contents(source, limits, offset, strict=True).open_deep()
    if any(contents.is_deep or INSIDE in pattern for pattern in wanted.unmatched):
        contents.iterate(every_level(contents.jar, limits))
    chosen = wanted.among(watched(contents, None, progress) if progress else contents)
    result = _to_stream(chosen, target) if tree is None else _to_tree(chosen, tree)
    return result._replace(unmatched=tuple(wanted.unmatched))


class _Patterns:
    """A name matches itself, even if it holds wildcards. With no pattern, every name matches."""

    def __init__(self, patterns: tuple[str, ...]) -> None:
        self._forms = {each: re.compile(translate(each.replace("[^", "[!"))) for each in patterns}
        self.unmatched = dict.fromkeys(patterns)

    def among(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            name = entry.name
            matching = [
                each for each, form in self._forms.items() if each == name or form.match(name)
            ]
            for pattern in matching:
                self.unmatched.pop(pattern, None)
            if matching or not self._forms:
                yield entry


def _to_stream(entries: Iterable[Entry], target: Target) -> ExtractResult:
    files = size = 0
    with open_output(target) as out:
        for entry in entries:
            write_all(out, entry.data)
            files += not entry.name.endswith("/")
            size += len(entry.data)
    return ExtractResult(files, size, (), (), ())


def _to_tree(entries: Iterable[Entry], tree: Tree) -> ExtractResult:
    files = size = 0
    renamed, errors = [], []
    for entry in entries:
        parts = safe_parts(entry.name, WINDOWS)
        try:
            if entry.name.replace("\\", "/").endswith("/") and not entry.data:
                tree.folder(safe_parts(entry.name.rstrip("\\"), WINDOWS), entry.mtime)
                continue
            if not parts:
                raise FileError(f'cannot write "{printable(entry.name)}": it names no file')
            tree.file(parts, entry.data, entry.mtime, entry.mode)
        except FileError as error:
            errors.append(type(error)(*error.args, entry=entry.name))  # it holds on to no data
            continue
        files += 1
        size += len(entry.data)
        if parts != [part for part in entry.name.split("/") if part != "."]:
            renamed.append((entry.name, "/".join(parts)))
    tree.finish()
    return ExtractResult(files, size, tuple(renamed), tuple(errors), ())
