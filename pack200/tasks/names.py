"""The file names that we derive when the user gives none."""

import os
from contextlib import suppress
from typing import Final, Literal

from pack200.errors import OptionError
from pack200.format.header import ARCHIVE_MAGIC

Wrapper = Literal["gzip", "xz", "lzma", "none"]

ARCHIVE_SUFFIXES: Final = (".pack", ".pac", ".pack200")
_NESTED_SUFFIXES: Final = (".pack.gz", ".pack.xz", ".pack.lzma", ".jar.pack")
# The suffix of each wrapper that we write.
WRAPPER_SUFFIXES: Final[dict[Wrapper, str]] = {
    "gzip": ".gz",
    "xz": ".xz",
    "lzma": ".lzma",
    "none": "",
}
# Compressions that we do not write.
FOREIGN_SUFFIXES: Final = (
    ".7z",
    ".br",
    ".bz2",
    ".lz",
    ".lz4",
    ".lzo",
    ".z",
    ".zip",
    ".zst",
    ".zstd",
)
# Java's archives and plug-ins, each of which is a zip.
JAR_SUFFIXES: Final = (".jar", ".war", ".ear", ".rar", ".sar", ".nbm", ".hpi", ".jpi")
ZIP_SUFFIXES: Final = (*JAR_SUFFIXES, ".zip")


def jar_name(archive: str) -> str:
    """`app.pack.gz` and `app.jar.pack.xz` give `app.jar`. Never the name that was given."""
    stem = without_archive_suffix(archive)
    if not stem.lower().endswith((*ZIP_SUFFIXES, ".tar")):
        return stem + ".jar"
    return stem if stem != archive else f"{stem[:-4]}.unpacked{stem[-4:]}"


def archive_suffix(wrapper: Wrapper | None, is_deep: bool) -> str:
    return ".pack" + WRAPPER_SUFFIXES[wrapper or wrapper_for("", is_deep)]


def archive_name(jar: str, suffix: str) -> str:
    """`app.jar` gives `app.pack.gz`. Other suffixes stay, so that `jar_name` finds them again."""
    if jar.lower().endswith(".jar"):
        return jar[:-4] + suffix
    return jar + suffix.removeprefix(".jar")


def wrapper_for(archive: str, is_deep: bool = False) -> Wrapper:
    """The wrapper that an output's name asks for."""
    name = archive.lower()
    if name.endswith(FOREIGN_SUFFIXES):
        raise OptionError(
            f"cannot write {name[name.rindex('.') :]} compression; "
            "end the name in .pack.gz, .pack.xz, .pack.lzma or .pack"
        )
    if name.endswith(ARCHIVE_SUFFIXES):
        return "none"
    named = (kind for kind, suffix in WRAPPER_SUFFIXES.items() if suffix and name.endswith(suffix))
    return next(named, "xz" if is_deep else "gzip")


def is_jar_name(name: str) -> bool:
    return name.lower().endswith(JAR_SUFFIXES)


def is_jar_file(path: str) -> bool:
    """By its name, but for a `.rar`, which is more often the other kind."""
    if path.lower().endswith(".rar"):
        with suppress(OSError), open(path, "rb") as file:
            return file.read(4) != b"Rar!"
    return is_jar_name(path)


def is_archive_name(name: str) -> bool:
    return _without_wrappers(name).lower().endswith(ARCHIVE_SUFFIXES)


def is_nested_archive(name: str, data: bytes) -> bool:
    """Whether `unpack --nested` takes an entry for an archive. Other formats use `.pack` too."""
    if name.lower().endswith(_NESTED_SUFFIXES):
        return True
    return name.lower().endswith(".pack") and data.startswith(ARCHIVE_MAGIC)


def without_archive_suffix(name: str) -> str:
    stem = _without_wrappers(name)
    return stem[: stem.rindex(".")] if stem.lower().endswith(ARCHIVE_SUFFIXES) else stem


def _without_wrappers(name: str) -> str:
    stem, suffix = os.path.splitext(name)
    while suffix and suffix.lower() in WRAPPER_SUFFIXES.values():
        name = stem
        stem, suffix = os.path.splitext(name)
    return name
