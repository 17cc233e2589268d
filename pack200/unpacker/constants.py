"""Makes a segment's constants from their bands (spec-notes/output.md, section 1).

An id is a constant's rank plus one, and the names that the unpacker makes up come last, sorted.
So a class's constant pool is simply its ids in ascending order.
"""

from typing import Final, final

from mypy_extensions import i32, i64

from pack200.classfile.mutf8 import sort_key
from pack200.errors import ArchiveError
from pack200.format import pools
from pack200.format.budget import Budget
from pack200.format.constants import Constants, PoolBands
from pack200.format.header import Header
from pack200.format.pools import Pools
from pack200.format.segment import PoolReceiver
from pack200.format.texts import TextBands, spell_signature
from pack200.ints import IntList, Ints, zeros


@final
class ConstantReader(PoolReceiver):
    def __init__(self, header: Header, bytes_left: i64, budget: Budget) -> None:
        super().__init__()
        sizes = [int(header.pool_size(pool)) for pool in range(pools.POOL_COUNT)]
        if sum(sizes) > bytes_left + 1:  # all but the empty Utf8 take at least a byte
            raise ArchiveError(
                f"damaged archive: cut short in the constant pools, with {bytes_left} bytes left "
                f"for {sum(sizes)} constants"
            )
        members: list[Ints] = []
        start: i64 = 1
        for size in sizes:
            members.append(_count_up(start, size))
            start += size
        self.constants.reserve(start + start // 8)  # made-up names come on top
        self.numbering: Final = Pools(members)
        self._budget: Final = budget
        self._text_ids: Final = _TextIds(self.constants, sizes[pools.UTF8] + sizes[pools.SIGNATURE])
        self._class_ids: Final[dict[bytes, int]] = {}

    def receive_texts(self, bands: TextBands) -> None:
        if len(self.numbering.ids(pools.UTF8)):
            for text in bands.decode(self._budget):
                self._add_text(pools.UTF8, text)
        for band in (bands.prefix, bands.suffix, bands.chars):
            band.release()

    def receive_pool(self, pool: int, bands: PoolBands) -> None:
        if pool == pools.SIGNATURE:
            self._receive_signatures(bands)
        elif pool == pools.BOOTSTRAP_METHOD:
            self._receive_bootstrap_methods(bands)
        else:
            kind: i64 = pool
            for at in range(bands.first.size):
                second = bands.second.at(at) if bands.second.size else i64(0)
                self.constants.add(kind, bands.first.at(at), second)
        for band in (bands.first, bands.second, bands.parts):
            band.release()

    def make_up(self, texts: list[bytes], class_names: list[bytes]) -> None:
        """Give an id, once and for all, to each of these that was not sent."""
        constants = self.constants
        missing = {text for text in texts + class_names if not self._text_ids.find(text)}
        for text in sorted(missing, key=sort_key):
            self._add_text(pools.UTF8, text)
        unsent = set(class_names)
        for sent in self.numbering.ids(pools.CLASS):
            if (name := constants.class_name(i64(sent))) in unsent:
                self._class_ids[name] = sent
                unsent.remove(name)
        for name in sorted(unsent, key=sort_key):
            self._class_ids[name] = constants.add(pools.CLASS, self.text_id(name), 0)

    def text_id(self, text: bytes) -> i64:
        return self._text_ids.find(text)

    def class_id(self, name: bytes) -> i64:
        return self._class_ids[name]

    def _add_text(self, pool: i64, text: bytes) -> i64:
        """Returns the first constant that has this text."""
        return self._text_ids.add(self.constants.add_text(pool, text))

    def _receive_signatures(self, bands: PoolBands) -> None:
        """A signature whose text was already sent is that constant, and takes its rank."""
        constants = self.constants
        ids = self.numbering.ids(pools.SIGNATURE)
        names = IntList()
        for at in range(bands.first.size):
            form = constants.text(bands.first.at(at))
            size: i64 = len(form)
            names.size = 0
            for letter in range(size):
                if form[letter] == ord("L"):
                    name = constants.first(constants.first(bands.parts.take()))
                    names.put(name)
                    size += len(constants.texts[name])
            self._budget.spend_text(size)
            text = spell_signature(form, names, constants.texts)
            ids[at] = i32(self._add_text(pools.SIGNATURE, text))

    def _receive_bootstrap_methods(self, bands: PoolBands) -> None:
        arguments = IntList()
        for at in range(bands.first.size):
            arguments.size = 0
            for _nth in range(bands.second.at(at)):
                arguments.put(bands.parts.take())
            method = self.constants.add(pools.BOOTSTRAP_METHOD, bands.first.at(at), 0)
            self.constants.set_parts(method, arguments)


@final
class _TextIds:
    """The first constant that has each text. A dict would take nearly as much as the texts."""

    def __init__(self, constants: Constants, expected: i64) -> None:
        self._constants: Final = constants
        self._table = zeros(2 * expected + 64)  # open addressing
        self._count: i64 = 0

    def find(self, text: bytes) -> i64:
        """Its id, or 0."""
        return i64(self._table[self._slot(text)])

    def add(self, constant: i64) -> i64:
        """Returns the first with the same text, which may be itself."""
        if 4 * self._count > 3 * len(self._table):
            old, self._table = self._table, zeros(2 * len(self._table))
            for known in old:
                if known:
                    self._table[self._slot(self._constants.text(i64(known)))] = known
        slot = self._slot(self._constants.text(constant))
        if not self._table[slot]:
            self._table[slot] = i32(constant)
            self._count += 1
        return i64(self._table[slot])

    def _slot(self, text: bytes) -> i64:
        table = self._table
        slot = (i64(hash(text)) & 0xFFFF_FFFF_FFFF) % len(table)
        while table[slot] and self._constants.text(i64(table[slot])) != text:
            slot = slot + 1 if slot + 1 < len(table) else 0
        return slot


def _count_up(start: i64, count: i64) -> Ints:
    numbers = zeros(count)
    for at in range(count):
        numbers[at] = i32(start + at)
    return numbers
