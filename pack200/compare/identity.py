"""Numbers constants by what they say, so that their place in a pool no longer matters."""

from typing import Final, final

from librt.strings import BytesWriter, write_i32_le
from mypy_extensions import i32, i64, u8

from pack200.classfile import constants as cp
from pack200.classfile.reader import BootstrapMethod, ClassFile
from pack200.errors import ClassFormatError
from pack200.ints import zeros
from pack200.limits import Limits

_IN_PROGRESS: Final = -1
_BOOTSTRAP_TAG: Final = 255  # no constant has it


@final
class Identities:
    """The numbers of one class's constants. Classes that share `known` can be compared by them.

    A constant's key holds the numbers of its parts, so each is read once, however often it is used.
    """

    def __init__(self, file: ClassFile, known: dict[bytes, int], limits: Limits) -> None:
        self.bootstrap_methods: Final = file.bootstrap_methods()
        self._pool: Final = file.pool
        self._known: Final = known
        self._limits: Final = limits
        self._nesting: Final[i64] = limits.nesting
        self._constants: Final = zeros(file.pool.count)
        self._rows: Final = zeros(len(self.bootstrap_methods))
        self._depth: i64 = 0

    def of(self, index: i64) -> i64:
        """The number of the constant at `index`, or 0 for the null reference."""
        if index == 0:
            return 0
        if index < len(self._constants) and self._constants[index] > 0:
            return i64(self._constants[index])
        number = self._number(self._key(index))
        self._constants[index] = i32(number)
        return number

    def _number(self, key: bytes) -> i64:
        return self._known.setdefault(key, len(self._known) + 1)

    def _key(self, index: i64) -> bytes:
        pool = self._pool
        tag = pool.tag(index)
        if tag == 0:
            raise pool.mismatch(index, "a constant")
        start = pool.offset(index, tag) - 1
        if tag == cp.UTF8:
            return pool.data[start : start + 3 + pool.first(index, tag)]
        if tag <= cp.FLOAT:
            return pool.data[start : start + 5]
        if tag <= cp.DOUBLE:
            return pool.data[start : start + 9]
        if tag == cp.METHOD_HANDLE:
            kind, member = pool.method_handle(index)
            if not cp.FIELDREF <= pool.tag(member) <= cp.INTERFACE_METHODREF:
                raise pool.mismatch(member, "a field or method")
            return _pair(tag, kind, self.of(member))
        first = pool.first(index, tag)
        if tag == cp.NAME_AND_TYPE:
            second = pool.second(index, tag)
            return _pair(tag, self._typed(first, cp.UTF8), self._typed(second, cp.UTF8))
        if tag == cp.DYNAMIC or tag == cp.INVOKE_DYNAMIC:
            owner = self._row(first)
        elif cp.FIELDREF <= tag <= cp.INTERFACE_METHODREF:
            owner = self._typed(first, cp.CLASS)
        else:
            return _pair(tag, self._typed(first, cp.UTF8), 0)
        return _pair(tag, owner, self._typed(pool.second(index, tag), cp.NAME_AND_TYPE))

    def _typed(self, index: i64, tag: i64) -> i64:
        """Checking each part's tag leaves bootstrap arguments as the only way to recurse."""
        self._pool.offset(index, tag)
        return self.of(index)

    def _row(self, row: i64) -> i64:
        if row >= len(self._rows):
            raise ClassFormatError(f"there is no bootstrap method {row}")
        if self._rows[row] == _IN_PROGRESS:
            raise ClassFormatError(f"bootstrap method {row} is among its own arguments")
        if self._rows[row] == 0:
            if self._depth > self._nesting:
                raise self._limits.exceeded("nesting")
            self._rows[row] = _IN_PROGRESS
            self._depth += 1
            number = self._number(self._row_key(self.bootstrap_methods[row]))
            self._depth -= 1
            self._rows[row] = i32(number)
        return i64(self._rows[row])

    def _row_key(self, method: BootstrapMethod) -> bytes:
        key = BytesWriter()
        key.append(u8(_BOOTSTRAP_TAG))
        write_i32_le(key, i32(self._typed(method.handle_index, cp.METHOD_HANDLE)))
        for index in method.argument_indexes:
            write_i32_le(key, i32(self.of(i64(index))))
        return key.getvalue()


def _pair(tag: i64, first: i64, second: i64) -> bytes:
    key = BytesWriter()
    key.append(u8(tag))
    write_i32_le(key, i32(first))
    write_i32_le(key, i32(second))
    return key.getvalue()
