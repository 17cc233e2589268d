"""The class being packed, with its pool indexes turned into the segment's constants."""

from typing import Final, final

from mypy_extensions import i32, i64, mypyc_attr

from pack200.classfile import constants as cp
from pack200.classfile.reader import BootstrapMethod, ClassFile
from pack200.errors import ClassFormatError
from pack200.format import pools
from pack200.format.header import BASE_VERSION, DYNAMIC_VERSION
from pack200.ints import IntList, wrap32, zeros
from pack200.packer import jdk, refusal
from pack200.packer.constants import Interner
from pack200.packer.refusal import Refusal

_NO_POOL: Final = 255
# The pool of the constants with each tag. Utf8 comes before Signature.
_POOL_OF_TAG: Final = bytes([pools.TAGS.find(tag) & 255 if tag else _NO_POOL for tag in range(256)])


@final
@mypyc_attr(acyclic=True)
class ClassSource:
    """Each Class constant that is reached goes on `classes`, as it will when unpacking."""

    def __init__(
        self, file: ClassFile, interner: Interner, classes: IntList, merge_nans: bool
    ) -> None:
        self.file: Final = file
        self.pool: Final = file.pool
        self.version: i64 = BASE_VERSION  # the first archive version that can carry the class
        self.this_class: i64 = 0
        self.super_class: i64 = 0
        self._interner: Final = interner
        self._classes: Final = classes
        self._merge_nans: Final = merge_nans
        self._ids: Final = zeros(file.pool.count)
        self._signatures: Final = zeros(file.pool.count)
        self._bootstrap_methods: list[BootstrapMethod] = []
        self._bootstrap_ids: Final[dict[int, int]] = {}
        self.bootstrap_arguments: i64 = 0

    def needs(self, version: i64) -> None:
        self.version = max(self.version, version)

    def pool_of(self, index: i64) -> i64:
        tag = self.pool.tag(index)
        if tag == cp.DYNAMIC:
            raise Refusal(refusal.DYNAMIC_CONSTANT, "the format cannot send CONSTANT_Dynamic")
        pool: i64 = _POOL_OF_TAG[tag]
        if pool == _NO_POOL:
            raise self.pool.mismatch(index, "a constant")
        return pool

    def constant(self, index: i64, wanted: i64) -> i64:
        """The id of a constant that must belong to the `wanted` pool or group."""
        if wanted == pools.SIGNATURE:
            return self._signature(index)
        pool = self.pool_of(index)
        if pool != wanted and pool not in pools.GROUPS.get(wanted, []):
            raise self.pool.mismatch(index, pools.NAMES[wanted])
        constant = i64(self._ids[index])
        if not constant:
            constant = self._intern(index, pool)
            self._ids[index] = i32(constant)
        return constant

    def optional(self, index: i64, wanted: i64) -> i64:
        if index == 0:
            return 0
        return self.constant(index, wanted)

    def descr(self, name_index: i64, descriptor_index: i64) -> i64:
        name = self.constant(name_index, pools.UTF8)
        return self._interner.intern(pools.DESCR, name, self._signature(descriptor_index))

    def bootstrap_method(self, row: int) -> i64:
        self.needs(DYNAMIC_VERSION)
        if row not in self._bootstrap_ids:
            self._bootstrap_methods = self._bootstrap_methods or self.file.bootstrap_methods()
            if row >= len(self._bootstrap_methods):
                raise ClassFormatError(f"there is no bootstrap method {row}")
            method = self._bootstrap_methods[row]
            arguments = IntList()
            for index in method.argument_indexes:
                arguments.put(self.constant(i64(index), pools.LOADABLE_VALUE))
            handle = self.constant(method.handle_index, pools.METHOD_HANDLE)
            self.bootstrap_arguments += arguments.size
            self._bootstrap_ids[row] = self._interner.bootstrap_method(handle, arguments)
        return self._bootstrap_ids[row]

    def _signature(self, index: i64) -> i64:
        text = self.constant(index, pools.UTF8)
        if not self._signatures[index]:
            self._signatures[index] = i32(self._interner.signature(text))
        return i64(self._signatures[index])

    def _intern(self, index: i64, pool: i64) -> i64:
        """Recursion is shallow, since each pool refers only to earlier ones."""
        source = self.pool
        interner = self._interner
        if pool == pools.UTF8:
            return interner.text(source.utf8(index))
        tag: i64 = pools.TAGS[pool]
        if pool <= pools.DOUBLE:
            bits = source.bits(index, tag)
            if self._merge_nans:
                bits = jdk.number(pool, bits)
            if pool == pools.INT or pool == pools.FLOAT:
                return interner.intern(pool, bits, 0)
            return interner.intern(pool, bits >> 32, wrap32(bits))
        first = source.first(index, tag)
        if pool == pools.STRING or pool == pools.CLASS:
            constant = interner.intern(pool, self.constant(first, pools.UTF8), 0)
            if pool == pools.CLASS:
                self._classes.put(constant)
            return constant
        if pool == pools.DESCR:
            return self.descr(first, source.second(index, tag))
        if pool <= pools.IMETHOD:
            owner = self.constant(first, pools.CLASS)
            return interner.intern(
                pool, owner, self.constant(source.second(index, tag), pools.DESCR)
            )
        self.needs(DYNAMIC_VERSION)
        if pool == pools.METHOD_HANDLE:
            kind, member = source.method_handle(index)
            return interner.intern(pool, kind, self.constant(member, pools.ANY_MEMBER))
        if pool == pools.METHOD_TYPE:
            return interner.intern(pool, self._signature(first), 0)
        method = self.bootstrap_method(first)
        return interner.intern(pool, method, self.constant(source.second(index, tag), pools.DESCR))
