"""Sends a segment's list of files, and our record of what that list cannot hold."""

from typing import Final, final

from mypy_extensions import i64

from pack200.classfile import mutf8
from pack200.format import files
from pack200.format.header import DEFLATE_HINT, HAVE_FILE_MODTIME, HAVE_FILE_OPTIONS
from pack200.format.segment import Segment
from pack200.ints import IntList
from pack200.jar.model import DOS_EPOCH, Entry
from pack200.packer.constants import Interner

_LAST_TIME: Final = 0x7FFF_FFFF  # January 2038


@final
class FilePacker:
    def __init__(self, interner: Interner) -> None:
        self.contents: Final[list[bytes]] = []
        # jarsigner moves META-INF to the front, so then no pool may follow the classes' order.
        self.has_meta_classes = False
        self._interner: Final = interner
        self._names: Final = IntList()
        self._sizes: Final = IntList()
        self._times: Final = IntList()
        self._options: Final = IntList()
        self._all_deflated = True
        self._modes: Final[dict[int, int]] = {}
        self._odd_times: Final[dict[int, int]] = {}

    def count(self) -> i64:
        return self._names.size

    def add(self, entry: Entry, class_name: bytes | None) -> None:
        """A plain file or, given the name of the class that it holds, a stub."""
        name = mutf8.encode(entry.name)
        options: i64 = files.DEFLATE if entry.deflate else 0
        if class_name is None:
            self.contents.append(entry.data)
        else:
            options |= files.CLASS_STUB
            self.has_meta_classes |= entry.name.startswith("META-INF/")
            name = b"" if name == class_name + files.CLASS_SUFFIX else name
        time = min(max(entry.mtime, DOS_EPOCH), _LAST_TIME)
        if time != entry.mtime:
            self._odd_times[self.count()] = entry.mtime
        if entry.mode:
            self._modes[self.count()] = entry.mode
        if entry.data and not entry.deflate:  # an empty file is stored whatever its hint
            self._all_deflated = False
        self._names.put(self._interner.text(name))
        self._sizes.put(len(entry.data) if class_name is None else 0)
        self._times.put(time)
        self._options.put(options)

    def extras(self, prefix: bytes, comment: bytes) -> bytes | None:
        if not (prefix or comment or self._modes or self._odd_times):
            return None
        from pack200.format import extras

        return extras.encode(extras.Extras(prefix, comment, self._modes, self._odd_times))

    def finish(self, segment: Segment) -> None:
        header = segment.header
        bands = segment.files
        count = self.count()
        base: i64 = self._times.at(count - 1) if count else DOS_EPOCH
        mask: i64 = ~files.DEFLATE if self._all_deflated else -1
        # Last stubs could be left out, but Commons Compress would drop their classes.
        for file in range(count):
            bands.name.put(self._names.at(file))
            bands.size_lo.put(self._sizes.at(file))
            bands.modtime.put(self._times.at(file) - base)
            bands.options.put(self._options.at(file) & mask)
        for band, option in [
            (bands.modtime, HAVE_FILE_MODTIME),
            (bands.options, HAVE_FILE_OPTIONS),
        ]:
            if band.count(0) == band.size:
                band.size = 0
            else:
                header.options |= option
        header.options |= DEFLATE_HINT if self._all_deflated else 0
        header.fields["archive_modtime"] = base
        header.fields["file_count"] = count
