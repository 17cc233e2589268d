"""The class file that is being recorded, lined up with its draft."""

from typing import Final, final

from librt.strings import read_u16_be
from librt.vecs import vec
from mypy_extensions import i32, i64

from pack200.classfile.reader import Attribute, BootstrapMethod, ClassFile, Code
from pack200.errors import ClassFormatError
from pack200.exact.classes.nesting import ROW_SIZE, ROWS_START
from pack200.format import draft as pieces
from pack200.format import pools
from pack200.format.constants import Constants, first_is_reference, second_is_reference
from pack200.format.draft import Draft
from pack200.ints import IntList, magnitude, zeros

_HEADER: Final = 6  # an attribute's name and length


def unlike() -> ClassFormatError:
    return ClassFormatError("the class differs from its draft in more than order")


@final
class Original:
    """An entry is an index into the pool or, from the pool's count on, a bootstrap method."""

    def __init__(self, data: bytes, draft: Draft, constants: Constants) -> None:
        file = ClassFile(data)
        self.file: Final = file
        self.pool: Final = file.pool
        self.starts: Final = zeros(draft.piece_count())  # by piece: its offset in `data`
        self.rows: Final = IntList()  # by row of the draft's InnerClasses: its place here
        self.bootstrap_methods: Final[list[BootstrapMethod]] = file.bootstrap_methods()
        self._draft: Final = draft
        self._constants: Final = constants

    def entry_count(self) -> i64:
        return self.pool.count + len(self.bootstrap_methods)

    def pool_of(self, entry: i64) -> i64:
        """-1 if there is no such entry, or if the format cannot send it."""
        if self.pool.count <= entry < self.entry_count():
            return pools.BOOTSTRAP_METHOD
        tag = self.pool.tag(entry)
        return pools.TAGS.find(tag) if tag else -1

    def put_parts(self, entry: i64, pool: i64, out: IntList) -> None:
        """The entries that it refers to, given that it is of this pool."""
        if pool == pools.BOOTSTRAP_METHOD:
            if not self.pool.count <= entry < self.entry_count():
                raise unlike()
            method = self.bootstrap_methods[entry - self.pool.count]
            out.put(method.handle_index)
            for index in method.argument_indexes:
                out.put(i64(index))
            return
        offset = self.pool.offset(entry, pools.TAGS[pool])
        data = self.file.data
        if first_is_reference(pool):
            first = i64(read_u16_be(data, offset))
            out.put(first + self.pool.count if pool == pools.INVOKE_DYNAMIC else first)
        if second_is_reference(pool):
            out.put(i64(read_u16_be(data, offset + (1 if pool == pools.METHOD_HANDLE else 2))))

    def line_up(self, entries: IntList) -> None:
        """Find each piece, and put in `entries` the entry that each gap held."""
        draft = self._draft
        file = self.file
        members = file.fields + file.methods
        size: i64 = 0  # of the members' attributes and the class's
        for attribute in file.attributes:
            size += _HEADER + attribute.end - attribute.start
        offset = len(file.data) - size - draft.start(self._class_piece()) - 2
        piece: i64 = 0
        member: i64 = 0
        while piece < draft.piece_count():
            kind = draft.kind(piece)
            self.starts[piece] = i32(offset + draft.start(piece))
            piece += 1
            if kind == pieces.CLASS:
                piece = self._match(piece, file.attributes, False)
            elif kind == pieces.FIELD or kind == pieces.METHOD:
                if member == len(members):
                    raise unlike()
                piece = self._match(piece, members[member].attributes, False)
                member += 1
        for piece in range(draft.piece_count()):
            self._read_gaps(piece, entries)

    def _class_piece(self) -> i64:
        piece = self._draft.piece_count() - 1
        while self._draft.kind(piece) != pieces.CLASS:
            piece -= 1
        return piece

    def _match(self, piece: i64, attributes: vec[Attribute], in_code: bool) -> i64:
        """Pair these with the pieces from `piece` on. Returns the piece after them."""
        draft = self._draft
        taken: i64 = 0  # a bit for each; with more than it holds, they must be in order
        for nth in range(i64(len(attributes))):
            kind = draft.kind(piece)
            if not pieces.CODE <= kind <= pieces.BOOTSTRAP_METHODS:
                raise unlike()
            at = nth
            if len(attributes) < 63:
                at = 0
                while taken >> at & 1 or not self._is_like(piece, attributes[at]):
                    at += 1
                    if at == len(attributes):
                        raise unlike()
                taken |= i64(1) << at
            self.starts[piece] = i32(attributes[at].start - _HEADER)
            piece += 1
            if kind == pieces.CODE and not in_code:
                piece = self._match(piece, Code(self.file.body(attributes[at])).attributes, True)
        return piece

    def _is_like(self, piece: i64, attribute: Attribute) -> bool:
        draft = self._draft
        start = draft.start(piece)
        size = draft.u2(start + 2) << 16 | draft.u2(start + 4)
        if (
            size != attribute.end - attribute.start
            and draft.kind(piece) != pieces.BOOTSTRAP_METHODS
        ):
            return False
        name = self._constants.text(draft.gap_constant(draft.first_gap(piece)))
        return self.pool.utf8(attribute.name_index) == name

    def _read_gaps(self, piece: i64, entries: IntList) -> None:
        draft = self._draft
        data = self.file.data
        kind = draft.kind(piece)
        first = draft.first_gap(piece)
        shift = i64(self.starts[piece]) - draft.start(piece)
        rows = draft.start(piece) + ROWS_START
        may_name_method = kind >= pieces.ATTRIBUTE and len(self.bootstrap_methods) > 0
        if kind == pieces.INNER_CLASSES:
            self._match_rows(piece)
        for gap in range(first, draft.first_gap(piece + 1)):
            offset = draft.gap_offset(gap) + shift
            constant = draft.gap_constant(gap)
            if kind == pieces.INNER_CLASSES and gap > first:
                row = offset - shift - rows >> 3
                offset += ROW_SIZE * (self.rows.at(row) - row)
            elif kind == pieces.BOOTSTRAP_METHODS and gap > first:
                offset = 0  # never asked for
            if not 0 <= offset < len(data) - 1:
                raise unlike()
            entry = i64(data[offset]) if constant < 0 else i64(read_u16_be(data, offset))
            if may_name_method and self._is_bootstrap_method(constant):
                entry += self.pool.count
            entries.put(entry)

    def _is_bootstrap_method(self, constant: i64) -> bool:
        return self._constants.pool(magnitude(constant)) == pools.BOOTSTRAP_METHOD

    def _match_rows(self, piece: i64) -> None:
        """By their class and flags, and in order where those are the same."""
        draft = self._draft
        start = draft.start(piece) + ROWS_START
        count = draft.u2(start - 2)
        table = i64(self.starts[piece]) + ROWS_START
        data = self.file.data
        if table + ROW_SIZE * count > len(data):
            raise unlike()
        places: dict[tuple[bytes, int], list[int]] = {}
        for row in range(count - 1, -1, -1):
            name = self.pool.class_name(i64(read_u16_be(data, table + ROW_SIZE * row)))
            flags = int(read_u16_be(data, table + ROW_SIZE * row + 6))
            places.setdefault((name, flags), []).append(row)
        for gap in range(draft.first_gap(piece) + 1, draft.first_gap(piece + 1)):
            offset = draft.gap_offset(gap)
            if offset - start & ROW_SIZE - 1 == 0:
                name = self._constants.class_name(draft.gap_constant(gap))
                found = places.get((name, int(draft.u2(offset + 6))))
                if not found:
                    raise unlike()
                self.rows.put(found.pop())
        if self.rows.size != count:
            raise unlike()
