"""The sixteen constant pools, and the step between an index into one and a constant's id."""

from typing import Final, final

from librt.vecs import extend
from mypy_extensions import i32, i64

from pack200.classfile import constants as cp
from pack200.format.band import NULL_IS_MINUS_ONE, NULL_IS_ZERO, Band
from pack200.ints import Ints, zeros

UTF8: Final = 0
INT: Final = 1
FLOAT: Final = 2
LONG: Final = 3
DOUBLE: Final = 4
STRING: Final = 5
CLASS: Final = 6
SIGNATURE: Final = 7
DESCR: Final = 8
FIELD: Final = 9
METHOD: Final = 10
IMETHOD: Final = 11
METHOD_HANDLE: Final = 12
METHOD_TYPE: Final = 13
BOOTSTRAP_METHOD: Final = 14
INVOKE_DYNAMIC: Final = 15
POOL_COUNT: Final = 16

# Groups number several pools consecutively.
ALL: Final = 16
LOADABLE_VALUE: Final = 17
ANY_MEMBER: Final = 18

# A reference into one of these needs its context, so it is resolved only where it is used.
FIELD_VALUE: Final = 19  # the pool that the field's type picks
CLASS_MEMBER: Final = 20  # the Field or Method entries of one class
CONSTRUCTOR: Final = 21  # the Method entries of one class that are named <init>

# Each pool's name, and the tag of its constants in a class file.
_POOLS: Final = [
    ("Utf8", cp.UTF8),
    ("Int", cp.INTEGER),
    ("Float", cp.FLOAT),
    ("Long", cp.LONG),
    ("Double", cp.DOUBLE),
    ("String", cp.STRING),
    ("Class", cp.CLASS),
    ("Signature", cp.UTF8),
    ("Descr", cp.NAME_AND_TYPE),
    ("Field", cp.FIELDREF),
    ("Method", cp.METHODREF),
    ("Imethod", cp.INTERFACE_METHODREF),
    ("MethodHandle", cp.METHOD_HANDLE),
    ("MethodType", cp.METHOD_TYPE),
    ("BootstrapMethod", 0),
    ("InvokeDynamic", cp.INVOKE_DYNAMIC),
]
NAMES: Final = [name for name, _ in _POOLS] + ["All", "LoadableValue", "AnyMember"]
TAGS: Final = bytes([tag for _, tag in _POOLS])
GROUPS: Final = {
    ALL: list(range(POOL_COUNT)),
    LOADABLE_VALUE: [INT, FLOAT, LONG, DOUBLE, STRING, CLASS, METHOD_HANDLE, METHOD_TYPE],
    ANY_MEMBER: [FIELD, METHOD, IMETHOD],
}
_FIELD_VALUES: Final = {b"J": LONG, b"F": FLOAT, b"D": DOUBLE, b"L": STRING} | dict.fromkeys(
    [b"B", b"C", b"I", b"S", b"Z"], INT
)


def field_value_pool(descriptor: bytes) -> i64:
    """The pool that FIELD_VALUE means for a field of this type, or -1 if there is none."""
    return _FIELD_VALUES.get(descriptor[:1], -1)


@final
class Pools:
    """The ids of each pool's constants, in transmission order."""

    def __init__(self, members: list[Ints]) -> None:
        self._ids: Final = dict(enumerate(members))

    def ids(self, pool: i64) -> Ints:
        if pool not in self._ids:
            ids = zeros(0)
            for part in GROUPS[pool]:
                ids = extend(ids, self._ids[part])
            self._ids[pool] = ids
        return self._ids[pool]

    def resolve(self, band: Band) -> None:
        """Check each index in the band, and put the constant's id in its place."""
        ids = self.ids(band.pool)
        values = band.values
        shift: i64 = 1 if band.null == NULL_IS_ZERO else 0
        for at in range(band.size):
            index = i64(values[at]) - shift
            if 0 <= index < len(ids):
                values[at] = ids[index]
            elif index == -1 and (shift == 1 or band.null == NULL_IS_MINUS_ONE):
                values[at] = 0
            else:
                raise outside(band, index, band.pool, len(ids))

    def number(self, pool: i64, indexes: Ints) -> None:
        """Note in `indexes`, by id, where each constant stands in this pool."""
        ids = self.ids(pool)
        for index in range(i64(len(ids))):
            indexes[i64(ids[index])] = i32(index)


def unresolve(band: Band, indexes: Ints) -> None:
    """Put each constant's index in the place of its id."""
    values = band.values
    shift: i32 = 1 if band.null == NULL_IS_ZERO else 0
    for at in range(band.size):
        constant = i64(values[at])
        values[at] = (indexes[constant] if constant else i32(-1)) + shift


def outside(band: Band, index: i64, pool: i64, size: i64) -> Exception:
    return band.fault(f"refers to entry {index}, outside the {NAMES[pool]} pool of {size}")
