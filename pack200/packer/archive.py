"""Packs a jar's entries into as many segments as they need."""

from collections.abc import Iterable, Iterator
from typing import Final, final

from mypy_extensions import i64

from pack200.errors import JarError, printable
from pack200.format.header import BASE_VERSION, VERSION_NAMES
from pack200.jar.model import Entry, Jar
from pack200.limits import Limits
from pack200.packer import refusal
from pack200.packer.attributes import Policy
from pack200.packer.options import PackOptions
from pack200.packer.refusal import PassedClass, Refusal
from pack200.packer.rules import attribute_rules
from pack200.packer.segment import SegmentPacker

# unpack200 holds a whole segment in memory, and cannot read one of 2 GiB.
_MAX_SEGMENT: Final = 256 << 20
_MAX_FILE: Final = (2 << 30) - (1 << 20)


@final
class Packed:
    """An archive, cut into `parts` at the boundaries of its bands and files."""

    def __init__(self) -> None:
        self.parts: Final[list[bytes]] = []
        self.classes = 0
        self.passed: Final[list[PassedClass]] = []
        self.version = VERSION_NAMES[BASE_VERSION]
        self.segments = 0


@final
class Signed:
    """How to pack a jar whose classes must keep their bytes."""

    def __init__(self, as_files: set[str], like_jdk: bool) -> None:
        self.as_files: Final = as_files
        self.like_jdk: Final = like_jdk  # order the pools as the JDK's packer does


def pack_entries(
    jar: Jar, options: PackOptions, limits: Limits, signed: Signed | None = None
) -> Packed:
    options.validate()
    packer = _ArchivePacker(jar, options, limits, signed)
    for entry in _arranged(jar.entries, options):
        packer.add(entry)
    packer.end_segment()
    return packer.packed


@final
class _ArchivePacker:
    def __init__(
        self, jar: Jar, options: PackOptions, limits: Limits, signed: Signed | None
    ) -> None:
        rules = attribute_rules(options, limits)
        policy = Policy(rules, options.unknown_attribute, signed is not None, limits)
        max_version = {name: number for number, name in VERSION_NAMES.items()}[options.max_version]
        self.packed: Final = Packed()
        self._jar: Final = jar
        self._options: Final = options
        self._signed: Final = signed or Signed(set(), like_jdk=False)
        self._passed_folders: Final = tuple(name.rstrip("/") + "/" for name in options.pass_files)
        self._policy: Final = policy
        self._max_version: Final = max_version
        self._segment = SegmentPacker(policy, max_version)
        self._size: i64 = 0  # of the entries in the segment
        self._weight: i64 = 0  # the same as the segment limit counts it

    def add(self, entry: Entry) -> None:
        size = len(entry.data) + len(entry.name) + 5
        if size > _MAX_FILE:
            raise JarError(f"{printable(entry.name)} is too large: a file must be under 2 GiB")
        # As in the JDK, META-INF weighs nothing, so that signing a jar moves no segment's end.
        weight = 0 if entry.name.startswith("META-INF/") and not _is_class(entry) else size
        limit = self._options.segment_limit
        over_limit = limit is not None and self._weight and weight and self._weight + weight > limit
        if over_limit or (self._size and self._size + size > _MAX_SEGMENT):
            self.end_segment()
            self._segment = SegmentPacker(self._policy, self._max_version)
        self._size += size
        self._weight += weight
        self._segment.files.add(entry, self._add_class(entry) if _is_class(entry) else None)

    def end_segment(self) -> None:
        packed = self.packed
        prefix, comment = (b"", b"") if packed.segments else (self._jar.prefix, self._jar.comment)
        packed.segments += 1
        self._policy.limits.check("segments", packed.segments)
        effort = self._options.effort
        packed.parts.extend(self._segment.finish(prefix, comment, effort, self._signed.like_jdk))
        packed.version = max(packed.version, VERSION_NAMES[self._segment.header.version])
        self._size = self._weight = 0

    def _add_class(self, entry: Entry) -> bytes | None:
        """The class's name, or None if it must travel as a file."""
        try:
            if self._passed_folders and (entry.name + "/").startswith(self._passed_folders):
                raise Refusal(refusal.REQUESTED, "it is among the files to pass")
            name = self._segment.classes.add(entry.data, entry.name in self._signed.as_files)
        except Refusal as why:
            if why.reason == refusal.MALFORMED and self._options.malformed_class == "error":
                raise JarError(f"{printable(entry.name)}: {why.detail}") from None
            self.packed.passed.append(PassedClass(entry.name, why.reason, why.detail))
            return None
        self.packed.classes += 1
        return name


def _is_class(entry: Entry) -> bool:
    return entry.name.endswith(".class")


def _arranged(entries: Iterable[Entry], options: PackOptions) -> Iterator[Entry]:
    """The entries in the order, and with the times and hints, that the options ask for."""
    if not options.keep_order:
        kept = [entry for entry in entries if entry.data or not entry.name.endswith("/")]
        entries = sorted(kept, key=_place)
    time = options.modification_time
    hint = options.deflate_hint
    if time == "latest":
        entries = list(entries)
        time = max([entry.mtime for entry in entries], default=0)
    for entry in entries:
        mtime = time if isinstance(time, int) else entry.mtime
        yield Entry(
            entry.name, entry.data, mtime, entry.deflate if hint is None else hint, entry.mode
        )


def _place(entry: Entry) -> tuple[bool, bool, bool, str, str]:
    """Java's streaming reader needs the manifest first and the signatures next."""
    folder, _, name = entry.name.upper().rpartition("/")
    is_manifest = folder == "META-INF" and name == "MANIFEST.MF"
    extension = name.rpartition(".")[2]
    return not is_manifest, folder != "META-INF", _is_class(entry), extension, entry.name
