"""What is read from a class, in a form that has no pool indexes."""

from typing import Final, final

from librt.strings import BytesWriter, write_u32_le
from mypy_extensions import i64, u8, u32

from pack200.classfile.reader import ClassFile
from pack200.compare.identity import Identities
from pack200.limits import Limits

_END: Final = 0
_BEGIN: Final = 1
_VALUE: Final = 2
# Lines that stand around an outermost annotation: class, method, Code, attribute, parameter, ...
_OUTER_LINES: Final = 8

# How a word of a line is shown.
NUMBER: Final = 0
FLAGS: Final = 1
LETTER: Final = 2
CONSTANT: Final = 3
DATA: Final = 4
INSTRUCTION: Final = 5


class Transcript:
    """Takes nested lines of labelled values, and keeps just enough to tell two classes apart."""

    def __init__(self, file: ClassFile, known: dict[bytes, int], limits: Limits) -> None:
        self.file: Final = file
        self.identities: Final = Identities(file, known, limits)
        self.out: Final = BytesWriter()
        self._limits: Final = limits
        self._room: i64 = limits.nesting + _OUTER_LINES

    def begin(self, title: str) -> None:
        """Start a line inside the current one."""
        if self._room == 0:
            raise self._limits.exceeded("nesting")
        self._room -= 1
        self.out.append(u8(_BEGIN))

    def end(self) -> None:
        self._room += 1
        self.out.append(u8(_END))

    def count(self, count: i64) -> None:
        """How many rows or bytes follow. It tells neighbouring tables apart, and is not shown."""
        self._value(count)

    def number(self, label: str, value: i64, style: i64) -> None:
        self._value(value)

    def constant(self, label: str, index: i64) -> None:
        self._value(self.identities.of(index))

    def data(self, label: str, raw: bytes) -> None:
        self._value(len(raw))
        self.out.write(raw)

    def instruction(self, bytecode: bytes, pc: i64, end: i64, index_size: i64) -> None:
        """A line for `bytecode[pc:end]`, whose operands start with `index_size` of pool index."""
        out = self.out
        out.append(u8(_BEGIN))
        out.append(u8(bytecode[pc]))
        if index_size:
            index: i64 = bytecode[pc + 1]
            if index_size == 2:
                index = index << 8 | bytecode[pc + 2]
            self._value(self.identities.of(index))
        for at in range(pc + 1 + index_size, end):
            out.append(u8(bytecode[at]))

    def _value(self, value: i64) -> None:
        self.out.append(u8(_VALUE))
        write_u32_le(self.out, u32(value))


@final
class Line:
    """A line of a class's outline. Its meaning, with all under it, is `transcript[start:end]`."""

    def __init__(self, title: str, start: int) -> None:
        self.title: Final = title
        self.start: Final = start
        self.end = start
        self.words: Final[list[tuple[str, int, int, bytes]]] = []  # label, style, value, data
        self.own_meaning: Final[list[int | bytes]] = []
        self.children: Final[list[Line]] = []


@final
class Outline(Transcript):
    """A transcript that also keeps its lines, so that a difference can be found and shown."""

    def __init__(self, file: ClassFile, known: dict[bytes, int], limits: Limits) -> None:
        super().__init__(file, known, limits)
        self.root: Final = Line("", 0)
        self._open: Final = [self.root]

    def begin(self, title: str) -> None:
        self._push(title)
        super().begin(title)

    def end(self) -> None:
        super().end()
        self._pop()

    def number(self, label: str, value: i64, style: i64) -> None:
        super().number(label, value, style)
        self._word(label, style, value, b"", value)

    def constant(self, label: str, index: i64) -> None:
        super().constant(label, index)
        self._word(label, CONSTANT, index, b"", self.identities.of(index))

    def data(self, label: str, raw: bytes) -> None:
        super().data(label, raw)
        self._word(label, DATA, 0, raw, raw)

    def instruction(self, bytecode: bytes, pc: i64, end: i64, index_size: i64) -> None:
        start = len(self.out)
        self._push("")
        super().instruction(bytecode, pc, end, index_size)
        meaning = bytes([self.out[at] for at in range(start, len(self.out))])
        self._word("", INSTRUCTION, pc, bytecode, meaning)
        self._pop()

    def _push(self, title: str) -> None:
        line = Line(title, len(self.out))
        self._open[-1].children.append(line)
        self._open.append(line)

    def _pop(self) -> None:
        self._open.pop().end = len(self.out)

    def _word(self, label: str, style: int, value: int, data: bytes, meaning: int | bytes) -> None:
        line = self._open[-1]
        line.words.append((label, style, value, data))
        line.own_meaning.append(meaning)
