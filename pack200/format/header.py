"""The segment header (spec-notes/segment.md, section 1)."""

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64

from pack200.coding.bhsd import UNSIGNED5, write_number
from pack200.coding.scheme import Source
from pack200.errors import ArchiveError
from pack200.format import pools

ARCHIVE_MAGIC: Final = b"\xca\xfe\xd0\x0d"
LONGEST_HEADER: Final = 160

# A version is major * 256 + minor, so that later ones are greater.
BASE_VERSION: Final = 150 << 8 | 7
STACK_MAP_VERSION: Final = 160 << 8 | 1  # also label ranges in layouts
DYNAMIC_VERSION: Final = 170 << 8 | 1  # method handles and invokedynamic
JAVA8_VERSION: Final = 171 << 8  # interface calls, MethodParameters and type annotations
DEEP_VERSION: Final = 1200 << 8 | 1  # our own, so that other unpackers refuse a deep archive


def version_name(version: int) -> str:
    return f"{version >> 8}.{version & 255}"


# Those of the standard.
VERSION_NAMES: Final = {
    version: version_name(version)
    for version in (BASE_VERSION, STACK_MAP_VERSION, DYNAMIC_VERSION, JAVA8_VERSION)
}

HAVE_SPECIAL_FORMATS: Final = 1 << 0
HAVE_CP_NUMBERS: Final = 1 << 1
HAVE_ALL_CODE_FLAGS: Final = 1 << 2
HAVE_CP_EXTRA_COUNTS: Final = 1 << 3
HAVE_FILE_HEADERS: Final = 1 << 4
DEFLATE_HINT: Final = 1 << 5
HAVE_FILE_MODTIME: Final = 1 << 6
HAVE_FILE_OPTIONS: Final = 1 << 7
HAVE_FILE_SIZE_HI: Final = 1 << 8
HAVE_CLASS_FLAGS_HI: Final = 1 << 9  # the next three bits are for field, method and code
OPTION_NAMES: Final = [
    "have_special_formats",
    "have_cp_numbers",
    "have_all_code_flags",
    "have_cp_extra_counts",
    "have_file_headers",
    "deflate_hint",
    "have_file_modtime",
    "have_file_options",
    "have_file_size_hi",
    "have_class_flags_hi",
    "have_field_flags_hi",
    "have_method_flags_hi",
    "have_code_flags_hi",
]


def _counts(first: int, last: int) -> list[str]:
    return [f"cp_{name}_count" for name in pools.NAMES[first : last + 1]]


# The numbers after archive_size, each run with the option it depends on.
_FIELDS: Final = [
    (HAVE_FILE_HEADERS, ["archive_next_count", "archive_modtime", "file_count"]),
    (HAVE_SPECIAL_FORMATS, ["band_headers_size", "attr_definition_count"]),
    (0, _counts(pools.UTF8, pools.UTF8)),
    (HAVE_CP_NUMBERS, _counts(pools.INT, pools.DOUBLE)),
    (0, _counts(pools.STRING, pools.IMETHOD)),
    (HAVE_CP_EXTRA_COUNTS, _counts(pools.METHOD_HANDLE, pools.INVOKE_DYNAMIC)),
    (0, ["ic_count", "default_class_minver", "default_class_majver", "class_count"]),
]
POOL_COUNTS: Final = _counts(pools.UTF8, pools.INVOKE_DYNAMIC)


@final
class Header:
    """`fields` holds the numbers by their names in the specification; an absent one is 0."""

    def __init__(self) -> None:
        self.version: i64 = BASE_VERSION
        self.options: i64 = 0
        self.end: i64 = 0  # the offset at which the segment says it ends, if it says
        self.fields: Final = {name: 0 for _, names in _FIELDS for name in names}

    def has(self, option: i64) -> bool:
        return self.options & option == option

    def pool_size(self, pool: i64) -> i64:
        return self.fields[POOL_COUNTS[pool]]

    def read(self, reader: Source, base: i64 = 0) -> None:
        """`base` is where the reader's data starts in the archive."""
        magic = reader.take(min(len(ARCHIVE_MAGIC), reader.end - reader.pos))
        if not ARCHIVE_MAGIC.startswith(magic):
            raise ArchiveError("not a Pack200 archive: it does not start with CA FE D0 0D")
        minor = _number(reader, base)
        major = _number(reader, base)
        self.version = major << 8 | minor
        if minor > 255 or (self.version not in VERSION_NAMES and self.version != DEEP_VERSION):
            raise ArchiveError(
                f"archive version {major}.{minor} is not one of those known, "
                f"{', '.join(VERSION_NAMES.values())}; this is another format, not damage"
            )
        self.options = _number(reader, base)
        too_new = self.has(HAVE_CP_EXTRA_COUNTS) and self.version < DYNAMIC_VERSION
        if too_new or self.options >> len(OPTION_NAMES):
            raise ArchiveError(f"damaged archive: illegal option bits {self.options:#x}")
        if self.has(HAVE_FILE_HEADERS):
            size = min(_number(reader, base), 1 << 30) << 32  # kept small enough to add to
            size |= _number(reader, base)
            self.end = base + reader.pos + size if size else 0
        for name in self._present():
            self.fields[name] = _number(reader, base)

    def write(self, body_size: i64) -> bytes:
        """The header of a segment whose other parts take `body_size` bytes."""
        self.options |= HAVE_FILE_HEADERS  # the JDK's Java unpacker cannot do without
        for option, names in _FIELDS:
            if any(self.fields[name] for name in names):
                self.options |= option
        rest = _numbers([self.fields[name] for name in self._present()])
        size = len(rest) + body_size
        start = [self.version & 255, self.version >> 8, self.options, size >> 32, size]
        return ARCHIVE_MAGIC + _numbers([int(number) for number in start]) + rest

    def _present(self) -> list[str]:
        return [name for option, names in _FIELDS if self.has(option) for name in names]


def _number(reader: Source, base: i64) -> i64:
    try:
        return UNSIGNED5.read_whole(reader)
    except ArchiveError as error:
        raise ArchiveError(
            f"damaged archive: {error} in the header, at offset {base + reader.end}",
            offset=base + reader.end,
        ) from None


def _numbers(numbers: list[int]) -> bytes:
    out = BytesWriter()
    for number in numbers:
        write_number(out, number)
    return out.getvalue()
