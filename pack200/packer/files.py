"""Sends a segment's list of files."""

from typing import Final

from mypy_extensions import i64

from pack200.classfile import mutf8
from pack200.format import annex, files
from pack200.format.header import DEFLATE_HINT, HAVE_FILE_MODTIME, HAVE_FILE_OPTIONS
from pack200.format.segment import Segment
from pack200.jar.model import Entry
from pack200.jar.zip_time import DOS_EPOCH
from pack200.packer.constants import Interner

_LAST_TIME: Final = 0x7FFF_FFFF  # January 2038


def send_files(
    segment: Segment, interner: Interner, entries: list[Entry], class_names: list[bytes | None]
) -> annex.Sections:
    """A plain file for each entry or, if it has a class's name, a stub.

    Returns the extras: the modes and times that the list cannot hold.
    """
    header, bands = segment.header, segment.files
    base = _nearest_time(entries[-1].mtime if entries else DOS_EPOCH)
    # An empty file is stored whatever its hint.
    all_deflated = all(entry.deflate or not entry.data for entry in entries)
    extras: dict[int, dict[int, int]] = {annex.MODES: {}, annex.TIMES: {}}
    # Last stubs could be left out, but Commons Compress would drop their classes.
    for place, entry in enumerate(entries):
        name, class_name = mutf8.encode(entry.name), class_names[place]
        options: i64 = files.DEFLATE if entry.deflate and not all_deflated else 0
        if class_name is not None:
            options |= files.CLASS_STUB
            name = b"" if name == class_name + files.CLASS_SUFFIX else name
        time = _nearest_time(entry.mtime)
        if time != entry.mtime:
            extras[annex.TIMES][place] = entry.mtime
        if entry.mode:
            extras[annex.MODES][place] = entry.mode
        bands.name.put(interner.text(name))
        bands.size_lo.put(len(entry.data) if class_name is None else 0)
        bands.modtime.put(time - base)
        bands.options.put(options)
    for band, option in [(bands.modtime, HAVE_FILE_MODTIME), (bands.options, HAVE_FILE_OPTIONS)]:
        if band.count(0) == band.size:
            band.size = 0
        else:
            header.options |= option
    header.options |= DEFLATE_HINT if all_deflated else 0
    header.fields["archive_modtime"] = base
    header.fields["file_count"] = len(entries)
    return {at: [annex.encode_by_place(values)] for at, values in extras.items() if values}


def _nearest_time(mtime: int) -> i64:
    return min(max(mtime, DOS_EPOCH), _LAST_TIME)
