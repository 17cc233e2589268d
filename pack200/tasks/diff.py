"""Compares two jars or archives by meaning."""

import os
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from pack200.compare.differences import IGNORABLE, Comparison
from pack200.compare.jars import compare_jars
from pack200.errors import ArchiveError, JarError, inside
from pack200.jar.model import Entry, Jar
from pack200.limits import DEFAULT_LIMITS, Limits, within_memory
from pack200.system.files import Source, path_of
from pack200.tasks.inner_jars import INSIDE, InnerJars
from pack200.tasks.loading import load_jar
from pack200.values import several


class Side(NamedTuple):
    jar: Jar
    is_folder: bool


@within_memory()
def diff(
    first: Source, second: Source, *, ignore: Collection[str] = (), limits: Limits = DEFAULT_LIMITS
) -> Comparison:
    """Compare two jars, archives, class files or folders, and the jars inside them.

    `ignore` may name `order`, `time`, `mode`, `comment` and `launcher`. Against a folder, only
    files and their contents count.
    """
    return compare_sides(
        load_side(first, limits), load_side(second, limits), several(ignore), limits
    )


def load_side(source: Source, limits: Limits) -> Side:
    return Side(load_jar(source, limits), os.path.isdir(path_of(source)))


def compare_sides(old: Side, new: Side, ignore: Collection[str], limits: Limits) -> Comparison:
    if old.is_folder or new.is_folder:
        return compare_deeply(files_of(old.jar), files_of(new.jar), ignore, limits, IGNORABLE)
    return compare_deeply(old.jar, new.jar, ignore, limits)


def compare_deeply(
    old: Jar, new: Jar, ignore: Collection[str], limits: Limits, outside: Collection[str] = ()
) -> Comparison:
    """Compare the jars inside too. `outside` is ignored as well, but only in the outer jars."""
    openers = InnerJars(old, limits), InnerJars(new, limits)

    def as_jars(depth: int, before: Entry, after: Entry) -> Comparison | None:
        with inside(before.name):
            try:
                first = openers[0].open(before, depth)
                settled = first is None or before.data == after.data
                second = first if settled else openers[1].open(after, depth)
            except (ArchiveError, JarError):  # what is damaged has only its bytes to compare
                return None
            if first is None or second is None:
                return None
            found = compare_jars(first, second, ignore, limits, partial(as_jars, depth + 1))
        named = [
            each._replace(entry=before.name + (each.entry and INSIDE + each.entry))
            for each in found.differences
        ]
        return found._replace(differences=named)

    return compare_jars(old, new, (*ignore, *outside), limits, partial(as_jars, 1))


def files_of(jar: Jar) -> Jar:
    """The jar without its directories."""
    return jar.with_entries([entry for entry in jar.entries if not entry.name.endswith("/")])
