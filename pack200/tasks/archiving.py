"""Makes each kind of archive: standard with a recipe or without, deep, or only wrapped."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import Final, NamedTuple

from pack200.format.budget import Allowance
from pack200.format.header import version_name
from pack200.jar import manifest
from pack200.jar.model import Entry, Jar
from pack200.jar.reader import ZipReader
from pack200.limits import Limits
from pack200.packer import refusal
from pack200.packer.archive import SegmentMaker, pack_entries
from pack200.packer.options import PackOptions
from pack200.packer.segment import PackedSegment, pack_segment
from pack200.system.storage import Storage, digest_of, stored
from pack200.tasks import recording
from pack200.tasks.loading import open_zip
from pack200.tasks.names import Wrapper
from pack200.tasks.progress import Progress, watched
from pack200.wrappers.parts import Parts
from pack200.wrappers.wrap import wrap

_ZIP_START: Final = b"PK\3\4"  # by which stock unpackers know a plain jar
_DEEP_SEGMENT: Final = 64 << 20  # the compressors and an inner jar need room beside it


class Fallback(NamedTuple):
    reason: str
    saving: int
    """How many bytes smaller the archive would be if it were not exact."""


class Tally:
    """What went into an archive."""

    def __init__(self, entries: int = 0) -> None:
        self.entries = entries
        self.classes = self.segments = self.unopened_size = self._version = 0
        self.passed: list[refusal.PassedClass] = []

    @property
    def version(self) -> str | None:
        return version_name(self._version) if self.segments else None

    def add(self, segment: PackedSegment) -> PackedSegment:
        self.entries += len(segment.entries)
        self.classes += len(segment.classes)
        self.passed += segment.passed
        self.segments += 1
        self._version = max(self._version, segment.header.version)
        signed = {each.name for each in segment.passed if each.reason == refusal.SIGNED}
        self.unopened_size += sum(len(data) for data in segment.files if data[:4] == _ZIP_START)
        if signed:  # which deflate to less than half
            self.unopened_size += sum(len(e.data) for e in segment.entries if e.name in signed) // 3
        return segment


class Archiver:
    """Gives an archive in pieces. Its fields say what it did, once those have all been taken."""

    def __init__(
        self, options: PackOptions, kind: Wrapper, limits: Limits, progress: Progress | None
    ) -> None:
        self.tally = Tally()
        self.is_exact = False
        self.fallback: Fallback | None = None
        self.wrong_checksums: tuple[str, ...] = ()
        self.unmatched = options.pass_files
        self._options = options
        self._kind = kind
        self._limits = limits
        self._progress = progress

    def of_entries(self, jar: Jar) -> Iterator[bytes]:
        entries = list(jar.entries)
        self._match([entry.name for entry in entries])
        self._limits.check("entries", len(entries))
        segments = self._segments(jar, len(entries), entries)
        if self._options.is_exact:
            return self._wrap(recording.Recorder(self._limits).parts(segments))
        return self._wrap(map(PackedSegment.parts, segments))

    def of_file(self, file: Storage) -> Iterator[bytes]:
        if self._options.deep:
            yield from self._deep(file)
            return
        reader = open_zip(file, self._limits)
        self._match([member.name for member in reader.members])
        if self._options.effort == 0 and file.read(0, 2) == b"PK":
            deque(watched(reader.jar().entries, len(reader.members), self._progress), maxlen=0)
            yield from self._only_wrapped(reader)
        elif self._options.effort == 0:  # a launcher hides the jar, so it needs a real archive
            everything = {member.name.partition("/")[0] for member in reader.members}
            self._options = PackOptions(1, pass_files=tuple(everything), exact=self._options.exact)
            yield from self.of_file(file)
        elif self._options.is_exact:
            yield from self._exact(reader)
        else:
            yield from self._inexact(reader)
        self.wrong_checksums += tuple(member.name for member in reader.misstated)

    def _match(self, names: list[str]) -> None:
        self.unmatched = self._options._replace(pass_files=self.unmatched).unmatched(names)

    def _inexact(self, reader: ZipReader) -> Iterator[bytes]:
        return self._wrap(map(PackedSegment.parts, self._zip_segments(reader)))

    def _only_wrapped(self, reader: ZipReader) -> Iterator[bytes]:
        self.tally, self.is_exact = Tally(len(reader.members)), True
        return self._wrap([Parts(list, [], reader.file.pieces(), reader.file.size, True)])

    def _exact(self, reader: ZipReader) -> Iterator[bytes]:
        self.is_exact = True
        with recording.proving(reader) as proof:
            recorder = recording.JarRecorder(reader, proof, self._limits)
            foreign_size = cache(lambda: proof().foreign_size(reader))
            pieces = self._wrap(recorder.parts(self._zip_segments(reader)))
            if reader.file.read(0, len(_ZIP_START)) == _ZIP_START:
                pieces = self._or_only_wrapped(pieces, reader, foreign_size)
            size = 0
            for piece in pieces:
                size += len(piece)
                yield piece
            foreign = foreign_size()
        self._weigh_fallbacks(reader, size, foreign, recorder.class_fallbacks)

    def _or_only_wrapped(
        self, pieces: Iterator[bytes], reader: ZipReader, foreign_size: Callable[[], int]
    ) -> Iterator[bytes]:
        """An archive that outgrows its jar makes way for the jar itself, if that is smaller."""
        size = reader.file.size
        if self._kind == "none" and foreign_size() < size // 2:
            return pieces  # it is there to be compressed later, so its size says nothing
        if recording.is_large(reader) and foreign_size() < size // 100:
            return pieces  # not worth holding, and making twice, for the sake of a few headers
        if recording.is_large(reader) and foreign_size() > 0.9 * size:
            return self._only_wrapped(reader)
        archive, tally = stored(pieces), self.tally
        if archive.size > size:
            wrapped = stored(self._only_wrapped(reader))
            if wrapped.size < archive.size:
                return wrapped.pieces()
        self.tally = tally
        return archive.pieces()

    def _weigh_fallbacks(self, reader: ZipReader, size: int, streams: int, classes: int) -> None:
        if 12 * (streams + classes) > size:
            plain = Archiver(self._options, self._kind, self._limits, self._progress)
            least = sum(map(len, plain._inexact(reader)))
            reason = "its entries were not deflated by zlib"
            if classes > streams:
                reason = "its classes are laid out as no known compiler does"
            self.fallback = Fallback(reason, size - least) if 10 * size > 11 * least else None

    def _deep(self, file: Storage) -> Iterator[bytes]:
        from pack200.exact.deep.recorder import DeepRecorder

        def counted(segment: PackedSegment) -> PackedSegment:
            self._match([entry.name for entry in segment.entries])
            return self.tally.add(segment)

        self.is_exact = True
        deep = DeepRecorder(file, self._limits)
        jar = Jar(watched(deep.entries(), None, self._progress))
        segments = pack_entries(jar, self._options, self._limits, max_segment=_DEEP_SEGMENT)
        recorder = recording.FileRecorder(deep.notes, partial(digest_of, file), self._limits)
        yield from self._wrap(recorder.parts(map(counted, segments)))
        self.tally.unopened_size = deep.opener.unopened_size

    def _zip_segments(self, reader: ZipReader) -> Iterator[PackedSegment]:
        jar, members = reader.jar(), reader.members
        signing = []
        if any(manifest.is_signature_part(member.name) for member in members):
            signing = [
                reader.entry(member)
                for member in members
                if manifest.is_signature_part(member.name) or manifest.is_manifest(member.name)
            ]
        return self._segments(jar, len(members), signing)

    def _segments(self, jar: Jar, count: int, signing: list[Entry]) -> Iterator[PackedSegment]:
        """`signing` holds at least the manifest and the signature, if there is one."""
        make: SegmentMaker = pack_segment
        imitate_jdk = False
        if signed := manifest.signed_names(signing, self._limits):
            from pack200.tasks.signing import has_jdk_segments, keeping_signatures

            make = keeping_signatures(signed)
            imitate_jdk = has_jdk_segments(jar, make, self._options, self._limits)
        jar = jar.with_entries(watched(jar.entries, count, self._progress))
        segments = pack_entries(jar, self._options, self._limits, make, imitate_jdk=imitate_jdk)
        return map(self.tally.add, segments)

    def _wrap(self, archive: Iterable[Parts]) -> Iterator[bytes]:
        """An unpacker holds the archive to `expanded_size`, both bare and in its wrapper."""
        bare, wrapped = (Allowance(self._limits, "expanded_size") for _ in range(2))

        def weighed_head(parts: Parts) -> list[bytes]:
            head = parts.head()
            bare.spend(sum(map(len, head + parts.bands)) + parts.files_size)
            return head

        def weighed(parts: Parts) -> Parts:
            return parts._replace(head=partial(weighed_head, parts))

        effort = max(self._options.effort, 1)
        for piece in wrap(map(weighed, archive), self._kind, effort, self._options.deep):
            wrapped.spend(len(piece))
            yield piece
