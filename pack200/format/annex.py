"""The annex: what we add to a segment where other unpackers do not look (spec-notes/annex.md)."""

from typing import Final, TypeAlias, final

from librt.strings import BytesWriter
from mypy_extensions import i64, mypyc_attr, u8

from pack200.errors import ArchiveError

MARK: Final = b"\0ex"
VERSION: Final = 2

# Its sections, in order. First come the extras: what a jar holds and the format has no field for.
PREFIX: Final = 0
COMMENT: Final = 1
MODES: Final = 2
TIMES: Final = 3
# The others are the recipe.
CLASSES: Final = 4
STEPS: Final = 5
FORMS: Final = 6
STREAMS: Final = 7
DIGEST: Final = 8
SECTION_NAMES: Final = [
    *["extras_prefix", "extras_comment", "extras_modes", "extras_times"],
    *["recipe_classes", "recipe_steps", "recipe_forms", "recipe_streams", "recipe_digest"],
]

Sections: TypeAlias = dict[int, list[bytes]]
"""Each section in pieces, which end where the nature of its bytes changes."""

MODE_RANGE: Final = range(1 << 16)
TIME_RANGE: Final = range(-(1 << 40), 1 << 40)


@mypyc_attr(native_class=False)  # see `Pack200Error`
class DamagedAnnex(ArchiveError):
    """It does not hold what it should."""


@final
class Extras:
    """`modes` and `times` are by an entry's place in its segment."""

    def __init__(
        self, prefix: bytes, comment: bytes, modes: dict[int, int], times: dict[int, int]
    ) -> None:
        self.prefix: Final = prefix
        self.comment: Final = comment
        self.modes: Final = modes
        self.times: Final = times


def extras(sections: dict[int, bytes], entries: int) -> Extras:
    return Extras(
        sections.get(PREFIX, b""),
        sections.get(COMMENT, b""),
        _decode_by_place(sections.get(MODES, b""), MODE_RANGE, entries),
        _decode_by_place(sections.get(TIMES, b""), TIME_RANGE, entries),
    )


def encode(sections: Sections) -> list[bytes]:
    if not sections:
        return []
    table = NoteWriter()
    table.number(VERSION)
    table.number(sum([1 << section for section in sections]))
    for section in sorted(sections):
        table.number(sum([len(piece) for piece in sections[section]]))
    return [MARK + table.drain(), *[piece for at in sorted(sections) for piece in sections[at]]]


def decode(annex: bytes) -> dict[int, bytes]:
    """Nothing, if these are some other packer's spare bytes."""
    if not annex.startswith(MARK):
        return {}
    notes = NoteReader(annex)
    notes.take(len(MARK))
    if notes.number() != VERSION or (present := notes.number()) >> len(SECTION_NAMES):
        raise ArchiveError("the archive's annex needs a later release of pack200")
    sizes = {at: notes.number() for at in range(len(SECTION_NAMES)) if present >> at & 1}
    return {section: notes.take(size) for section, size in sizes.items()}


def encode_by_place(values: dict[int, int]) -> bytes:
    """A number for some of a segment's entries, which must be in order."""
    notes = NoteWriter()
    last = 0
    for place, value in values.items():
        notes.number(place - last)
        notes.signed(value)
        last = place
    return notes.drain()


def _decode_by_place(section: bytes, allowed: range, most: int) -> dict[int, int]:
    notes = NoteReader(section)
    values: dict[int, int] = {}
    place = 0
    while not notes.is_empty():
        place += int(notes.number())
        is_new = place not in values
        values[place] = notes.signed()
        if not is_new or place >= most or values[place] not in allowed:
            raise damaged("holds an impossible mode or time")
    return values


def damaged(how: str) -> "DamagedAnnex":
    return DamagedAnnex(f"damaged archive: its annex {how}")


@final
class NoteWriter:
    """Numbers, seven bits to a byte from the lowest, and bytes."""

    def __init__(self) -> None:
        self._out: Final = BytesWriter()

    def number(self, value: i64) -> None:
        while value > 0x7F:
            self._out.append(u8(value & 0x7F | 0x80))
            value >>= 7
        self._out.append(u8(value))

    def signed(self, value: i64) -> None:
        self.number(value << 1 ^ value >> 63)

    def counted(self, data: bytes) -> None:
        self.number(len(data))
        self._out.write(data)

    def drain(self) -> bytes:
        """All that was written since the last call."""
        written = self._out.getvalue()
        self._out.truncate(0)
        return written


@final
class NoteReader:
    def __init__(self, data: bytes = b"") -> None:
        self._data = data
        self._pos: i64 = 0
        self._later: Final[list[bytes]] = []

    def extend(self, more: bytes) -> None:
        """It is joined on only when it is needed, or what is unread would be copied each time."""
        if more:
            self._later.append(more)

    def is_empty(self) -> bool:
        return not self._has(1)

    def number(self) -> i64:
        value: i64 = 0
        shift: i64 = 0
        while self._has(1) and shift < 56:
            byte: i64 = self._data[self._pos]
            self._pos += 1
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
            shift += 7
        raise damaged("is cut short")

    def signed(self) -> i64:
        value = self.number()
        return value >> 1 ^ -(value & 1)

    def counted(self) -> bytes:
        return self.take(self.number())

    def take(self, size: i64) -> bytes:
        if not self._has(size):
            raise damaged("is cut short")
        self._pos += size
        return self._data[self._pos - size : self._pos]

    def _has(self, size: i64) -> bool:
        if size > len(self._data) - self._pos and self._later:
            self._data, self._pos = b"".join([self._data[self._pos :], *self._later]), 0
            self._later.clear()
        return size <= len(self._data) - self._pos
