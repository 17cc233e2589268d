"""The file names that we derive when the user gives none."""

import os
from typing import Final, Literal

Wrapper = Literal["gzip", "xz", "lzma", "none"]

ARCHIVE_SUFFIXES: Final = (".pack", ".pac", ".pack200")
NESTED_SUFFIX: Final = ".pack.gz"
# The suffix of each wrapper that we write.
WRAPPER_SUFFIXES: Final = {"gzip": ".gz", "xz": ".xz", "lzma": ".lzma", "none": ""}
ZIP_SUFFIXES: Final = (".jar", ".zip", ".war", ".ear", ".nbm")


def jar_name(archive: str) -> str:
    """`app.pack.gz` and `app.jar.pack.xz` give `app.jar`. Never the name that was given."""
    stem = _without_wrappers(archive)
    if stem.lower().endswith(ARCHIVE_SUFFIXES):
        stem = stem[: stem.rindex(".")]
    if not stem.lower().endswith(ZIP_SUFFIXES):
        return stem + ".jar"
    return stem if stem != archive else f"{stem[:-4]}.unpacked{stem[-4:]}"


def archive_name(jar: str, suffix: str = ".pack.gz") -> str:
    """`app.jar` gives `app.pack.gz`. Other suffixes stay, so that `jar_name` finds them again."""
    return (jar[:-4] if is_jar_name(jar) else jar) + suffix


def wrapper_for(archive: str) -> Wrapper:
    """The wrapper that an output's name asks for."""
    name = archive.lower()
    if name.endswith(ARCHIVE_SUFFIXES):
        return "none"
    return "xz" if name.endswith(".xz") else "lzma" if name.endswith(".lzma") else "gzip"


def is_jar_name(name: str) -> bool:
    return name.lower().endswith(".jar")


def is_archive_name(name: str) -> bool:
    return _without_wrappers(name).lower().endswith(ARCHIVE_SUFFIXES)


def is_nested_name(entry: str) -> bool:
    """Whether an entry of a jar is one that `unpack --nested` takes for an archive."""
    return entry.lower().endswith(NESTED_SUFFIX)


def _without_wrappers(name: str) -> str:
    stem, suffix = os.path.splitext(name)
    while suffix and suffix.lower() in WRAPPER_SUFFIXES.values():
        name = stem
        stem, suffix = os.path.splitext(name)
    return name
