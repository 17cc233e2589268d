"""A segment's record: the answers that the model would not have guessed."""

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i32, i64

from pack200.coding.bhsd import UNSIGNED5, write_number
from pack200.coding.scheme import Source
from pack200.errors import ArchiveError
from pack200.ints import IntList, wrap32

_NEVER: Final = 1 << 62
_WHOLE: Final = 64  # the head of a class that the record holds as it is


def damaged(what: str) -> ArchiveError:
    return ArchiveError(f"damaged archive: its record of classes {what}")


@final
class Stream(IntList):
    """Numbers of 32 bits, followed by zeros for ever."""

    def __init__(self) -> None:
        super().__init__()
        self.taken: i64 = 0
        self.kept: i64 = 0  # how many belong to the classes that are done

    def take(self) -> i64:
        at = self.taken
        self.taken = at + 1
        return self.at(at) & 0xFFFF_FFFF if at < self.size else i64(0)

    def goes_like(self, other: "Stream") -> bool:
        """Whether the two give the same numbers from the start."""
        self.taken = other.taken = 0
        return all(self.take() == other.take() for _ in range(max(self.size, other.size)))

    def read(self, data: bytes) -> None:
        source = Source(data, 0)
        while source.pos < source.end:
            self.put(wrap32(UNSIGNED5.read_whole(source)))

    def encode(self, start: i64) -> bytes:
        end = self.size
        while end > start and not self.at(end - 1):
            end -= 1
        out = BytesWriter()
        for at in range(start, end):
            write_number(out, self.at(at))
        return out.getvalue()


@final
class Channel:
    """The answers to one kind of question. Nearly all are 0, so the others are listed."""

    def __init__(self) -> None:
        self.runs: Final = Stream()  # the zeros before each
        self.values: Final = Stream()  # each less one, over a bit that says the class has another
        self._left: i64 = 0
        self._zeros: i64 = 0

    def open(self, has_any: bool) -> None:
        self._left = self.runs.take() if has_any else i64(_NEVER)

    def has_more(self) -> bool:
        return self._left < _NEVER >> 1

    def read(self) -> i64:
        if self._left:
            self._left -= 1
            return 0
        value = self.values.take()
        self.open(value & 1 != 0)
        return (value >> 1) + 1

    def write(self, answer: i64) -> i64:
        if not answer:
            self._zeros += 1
            return 0
        if self.written():
            self.values.values[self.values.size - 1] |= i32(1)
        self.runs.put(self._zeros)
        self.values.put(answer - 1 << 1)
        self._zeros = 0
        return answer

    def written(self) -> i64:
        """How many are listed for the class in hand."""
        return self.values.size - self.values.kept

    def forget(self) -> None:
        """Take back all that was written for the class in hand."""
        self.runs.size = self.runs.kept
        self.values.size = self.values.kept
        self._zeros = 0


@final
class Record:
    def __init__(self) -> None:
        self.heads: Final = Stream()  # for each class, a bit for each channel that lists something
        self.styles: Final = Channel()
        self.swaps: Final = Channel()
        self.copies: Final = Channel()
        self.spares: Final = Channel()
        self.ranks: Final = Channel()
        self.moves: Final = Channel()
        self.targets: Final = Stream()  # of the moves
        self.spare_ids: Final = Stream()
        self.definitions: Final = Stream()
        self.texts = Source(b"", 0)  # of the definitions
        self.wholes = Source(b"", 0)
        channels = [self.styles, self.swaps, self.copies, self.spares, self.ranks, self.moves]
        self.channels: Final = channels
        self.class_streams: Final = [
            self.heads,
            *[channel.runs for channel in channels],
            *[channel.values for channel in channels],
            self.targets,
            self.spare_ids,
        ]
        self.streams: Final = [*self.class_streams, self.definitions]

    def read(self, data: bytes) -> None:
        """A mask of the pieces that are not empty, their sizes, and those pieces."""
        source = Source(data, 0)
        try:
            mask = UNSIGNED5.read_whole(source)
            sizes = [
                UNSIGNED5.read_whole(source) if mask >> bit & 1 else 0
                for bit in range(len(self.streams) + 2)
            ]
            pieces = [source.take(size) for size in sizes]
            for at, stream in enumerate(self.streams):
                stream.read(pieces[at])
        except ArchiveError:
            raise damaged("is cut short") from None
        self.texts = Source(pieces[-2], 0)
        self.wholes = Source(pieces[-1], 0)

    def encode(self, texts: bytes, wholes: bytes) -> list[bytes]:
        pieces = [*[stream.encode(0) for stream in self.streams], texts, wholes]
        table = BytesWriter()
        write_number(table, sum([1 << bit for bit, piece in enumerate(pieces) if piece]))
        for piece in pieces:
            if piece:
                write_number(table, len(piece))
        return [piece for piece in [table.getvalue(), *pieces] if piece]

    def next_class(self) -> bytes | None:
        """Open the channels for the next class, or return it if it is held whole."""
        head = self.heads.take()
        if head >= _WHOLE:
            if head - _WHOLE > self.wholes.end - self.wholes.pos:
                raise damaged("is cut short")
            return self.wholes.take(head - _WHOLE)
        for channel in self.channels:
            channel.open(head & 1 != 0)
            head >>= 1
        return None

    def put_head(self) -> None:
        head: i64 = 0
        for channel in reversed(self.channels):
            head = head << 1 | i64(channel.written() != 0)
        self.heads.put(head)

    def put_whole(self, size: i64) -> None:
        """In place of all that was written for the class in hand."""
        for stream in self.class_streams:
            stream.size = stream.kept
        self.heads.put(_WHOLE + size)

    def keep(self) -> None:
        """The class in hand is done."""
        for stream in self.class_streams:
            stream.kept = stream.taken = stream.size
        for channel in self.channels:
            channel.forget()


class Answers:
    """What the model asks about a class. 0 always means "as predicted".

    This class reads the answers from a record. The recorder's finds them in the original class,
    for which it needs the arguments, and writes them down.
    """

    def __init__(self, record: Record) -> None:
        self.record: Final = record

    def swap(self, first: i64, second: i64, predicted: bool) -> bool:
        """Whether it was wrong to predict that the piece `second` goes before `first`."""
        return self.record.swaps.read() != 0

    def may_copy(self) -> bool:
        """False if `copy` would only say 0."""
        return self.record.copies.has_more()

    def copy(self, link: i64, node: i64, predicted: i64) -> i64:
        """Which copy of `node` the link refers to, XOR the prediction."""
        return self.record.copies.read()

    def created(self, node: i64, link: i64) -> None:
        """Not a question: `link` has led to a new node."""

    def spare(self) -> i64:
        """The next constant that nothing refers to. Its id may follow in `spare_ids`."""
        return self.record.spares.read()

    def spare_id(self) -> i64:
        return self.record.spare_ids.take()

    def rank(self, items: IntList, at: i64, are_rows: bool) -> i64:
        """How far on from `at` the item is that belongs there."""
        return self.record.ranks.read()

    def move(self, node: i64) -> i64:
        """What to do if `node` is not the next in the pool. Its target may follow."""
        return self.record.moves.read()

    def target(self) -> i64:
        return self.record.targets.take()
