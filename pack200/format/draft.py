"""A rebuilt class whose constants are not yet numbered (spec-notes/output.md, sections 3 and 5).

The unpacker finishes a draft as unpack200 does, and `exact/classes/` as the class's compiler did.
"""

from typing import Final, final

from librt.strings import BytesWriter, write_i32_be, write_u16_be
from mypy_extensions import i32, i64, mypyc_attr, u8, u16

from pack200.classfile.reader import MAGIC
from pack200.errors import ArchiveError
from pack200.format import pools
from pack200.format.constants import second_is_reference
from pack200.format.texts import MAX_TEXT
from pack200.ints import IntList, Ints, magnitude

# The kinds of piece. Each of the first four ends in the count of the attributes that follow it.
CLASS: Final = 0  # only that count
FIELD: Final = 1
METHOD: Final = 2
CODE: Final = 3  # a Code attribute, without its own attributes
ATTRIBUTE: Final = 4
CODE_ATTRIBUTE: Final = 5
INNER_CLASSES: Final = 6
BOOTSTRAP_METHODS: Final = 7
HEAD: Final = 8  # from the access flags to the count of fields
METHOD_COUNT: Final = 9
END: Final = 10  # empty


@mypyc_attr(native_class=False)  # see `Pack200Error`
class Misfit(ArchiveError):
    """The bands describe a class that no class file can hold. The builder adds which."""


@final
class Draft:
    """All that follows the constant pool, cut into pieces, with a gap for each reference."""

    def __init__(self) -> None:
        self.minor: i64 = 0
        self.major: i64 = 0
        self.body: Final = BytesWriter()
        self.gaps: Final = IntList()  # offset, constant, ...; a one-byte gap negates its constant
        self.pieces: Final = IntList()  # kind, offset, first gap, ...

    def clear(self) -> None:
        self.body.truncate(0)
        self.gaps.size = self.pieces.size = 0

    def start_piece(self, kind: i64) -> None:
        self.pieces.put(kind)
        self.pieces.put_pair(len(self.body), self.gaps.size >> 1)

    def piece_count(self) -> i64:
        """Without END."""
        return self.pieces.size // 3 - 1

    def kind(self, piece: i64) -> i64:
        return self.pieces.at(3 * piece)

    def start(self, piece: i64) -> i64:
        return self.pieces.at(3 * piece + 1)

    def first_gap(self, piece: i64) -> i64:
        return self.pieces.at(3 * piece + 2)

    def gap_offset(self, gap: i64) -> i64:
        return self.gaps.at(2 * gap)

    def gap_constant(self, gap: i64) -> i64:
        return self.gaps.at(2 * gap + 1)

    def u2(self, offset: i64) -> i64:
        return i64(self.body[offset]) << 8 | i64(self.body[offset + 1])

    def fill(self, indexes: Ints, keys: Ints) -> None:
        """Put in each gap the index of its key or, with no keys, of its constant."""
        body = self.body
        gaps = self.gaps.values
        for at in range(0, self.gaps.size, 2):
            offset = i64(gaps[at])
            constant = i64(gaps[at + 1])
            index = i64(indexes[i64(keys[at >> 1]) if len(keys) else magnitude(constant)])
            if constant > 0:
                body[offset] = u8(index >> 8)
                body[offset + 1] = u8(index & 0xFF)
            elif index <= 0xFF:
                body[offset] = u8(index)
            else:
                raise Misfit("it loads more than 255 constants with ldc")

    def start_file(self, file: BytesWriter, pool_count: i64) -> None:
        """Make `file` hold what comes before the first constant."""
        if (self.minor | self.major) >> 16:
            raise Misfit(f"its version is {self.major}.{self.minor}")
        if pool_count > 0xFFFF:
            raise Misfit(f"it needs {pool_count} constant pool slots, and the most is 65535")
        file.truncate(0)
        file.write(MAGIC)
        write_u16_be(file, u16(self.minor))
        write_u16_be(file, u16(self.major))
        write_u16_be(file, u16(pool_count))


def slots(pool: i64) -> i64:
    return i64(2) if pool == pools.LONG or pool == pools.DOUBLE else i64(1)


def write_text(file: BytesWriter, text: bytes) -> None:
    size: i64 = len(text)
    if size > MAX_TEXT:
        raise Misfit(f"it has a string of {size} bytes, and the most is {MAX_TEXT}")
    file.append(pools.TAGS[pools.UTF8])
    write_u16_be(file, u16(size))
    file.write(text)


def write_constant(file: BytesWriter, pool: i64, first: i64, second: i64) -> None:
    """Any but a text. Those of its parts that are references are given as indexes."""
    file.append(pools.TAGS[pool])
    if pool <= pools.DOUBLE:
        write_i32_be(file, i32(first))
        if pool >= pools.LONG:
            write_i32_be(file, i32(second))
        return
    if pool != pools.METHOD_HANDLE:
        write_u16_be(file, u16(first))
    elif first >> 8:
        raise too_large(first, 1)
    else:
        file.append(u8(first))
    if second_is_reference(pool):
        write_u16_be(file, u16(second))


def too_large(value: i64, size: i64) -> Misfit:
    return Misfit(f"the value {value} does not fit in {'one byte' if size == 1 else 'two bytes'}")
