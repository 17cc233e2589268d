"""Compares two jars or archives by meaning."""

import os
from collections.abc import Collection
from typing import NamedTuple

from pack200.compare.differences import IGNORABLE, Comparison
from pack200.compare.jars import compare_jars
from pack200.jar.model import Jar
from pack200.limits import DEFAULT_LIMITS, Limits, within_memory
from pack200.system.files import Source
from pack200.tasks.loading import load_jar


class Side(NamedTuple):
    jar: Jar
    is_folder: bool


@within_memory()
def diff(
    first: Source, second: Source, *, ignore: Collection[str] = (), limits: Limits = DEFAULT_LIMITS
) -> Comparison:
    """Compare two jars, archives, class files or folders.

    `ignore` may name `order`, `time`, `mode`, `comment` and `launcher`. Against a folder, only
    files and their contents count.
    """
    return compare_sides(load_side(first, limits), load_side(second, limits), ignore, limits)


def load_side(source: Source, limits: Limits) -> Side:
    is_folder = isinstance(source, str | os.PathLike) and os.path.isdir(source)
    return Side(load_jar(source, limits), is_folder)


def compare_sides(old: Side, new: Side, ignore: Collection[str], limits: Limits) -> Comparison:
    if old.is_folder or new.is_folder:
        return compare_jars(_files_of(old.jar), _files_of(new.jar), (*ignore, *IGNORABLE), limits)
    return compare_jars(old.jar, new.jar, ignore, limits)


def _files_of(jar: Jar) -> Jar:
    return Jar([entry for entry in jar.entries if not entry.name.endswith("/")])
