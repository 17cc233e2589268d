"""The bytecode bands, and the pseudo-opcodes that `bc_codes` adds (spec-notes/bytecode.md)."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from pack200.classfile import instructions as shape
from pack200.classfile import opcodes as op
from pack200.coding.bhsd import BRANCH5, BYTE1, DELTA5, UNSIGNED5
from pack200.format import pools
from pack200.format.band import NULL_IS_MINUS_ONE, NULL_IS_ZERO, TERMINATOR, Band, Wire
from pack200.format.constants import Constants
from pack200.ints import Ints, zeros

# From 202, four runs of getstatic to invokestatic: of this class, the same after an aload_0, of
# the superclass, and the same after an aload_0.
THIS_MEMBER: Final = 202
MEMBER_OPCODES: Final = 7
AFTER_ALOAD_0: Final = MEMBER_OPCODES
OF_SUPERCLASS: Final = 2 * MEMBER_OPCODES
THIS_INIT: Final = 230
SUPER_INIT: Final = 231
NEW_INIT: Final = 232
INTERFACE_SPECIAL: Final = 242
INTERFACE_STATIC: Final = 243
REF_ESCAPE: Final = 253
BYTE_ESCAPE: Final = 254
END: Final = TERMINATOR

# Each opcode that sends a plain reference: the JVM's opcode that it stands for, and the pool.
REFERENCE_FORMS: Final[dict[int, tuple[int, int]]] = {
    op.LDC: (op.LDC, pools.STRING),
    op.LDC_W: (op.LDC_W, pools.STRING),
    op.LDC2_W: (op.LDC2_W, pools.LONG),
    **{opcode: (opcode, pools.FIELD) for opcode in range(op.GETSTATIC, op.PUTFIELD + 1)},
    **{opcode: (opcode, pools.METHOD) for opcode in range(op.INVOKEVIRTUAL, op.INVOKESTATIC + 1)},
    op.INVOKEINTERFACE: (op.INVOKEINTERFACE, pools.IMETHOD),
    op.INVOKEDYNAMIC: (op.INVOKEDYNAMIC, pools.INVOKE_DYNAMIC),
    **{
        opcode: (opcode, pools.CLASS)
        for opcode in (op.NEW, op.ANEWARRAY, op.CHECKCAST, op.INSTANCEOF, op.MULTIANEWARRAY)
    },
    233: (op.LDC, pools.CLASS),
    234: (op.LDC, pools.INT),
    235: (op.LDC, pools.FLOAT),
    236: (op.LDC_W, pools.CLASS),
    237: (op.LDC_W, pools.INT),
    238: (op.LDC_W, pools.FLOAT),
    239: (op.LDC2_W, pools.DOUBLE),
    240: (op.LDC, pools.LOADABLE_VALUE),
    241: (op.LDC_W, pools.LOADABLE_VALUE),
    INTERFACE_SPECIAL: (op.INVOKESPECIAL, pools.IMETHOD),
    INTERFACE_STATIC: (op.INVOKESTATIC, pools.IMETHOD),
}

# The bands of those references, in order.
_REFERENCE_BANDS: Final = [
    ("bc_intref", DELTA5, pools.INT),
    ("bc_floatref", DELTA5, pools.FLOAT),
    ("bc_longref", DELTA5, pools.LONG),
    ("bc_doubleref", DELTA5, pools.DOUBLE),
    ("bc_stringref", DELTA5, pools.STRING),
    ("bc_loadablevalueref", DELTA5, pools.LOADABLE_VALUE),
    ("bc_classref", UNSIGNED5, pools.CLASS),  # its null is the current class
    ("bc_fieldref", DELTA5, pools.FIELD),
    ("bc_methodref", UNSIGNED5, pools.METHOD),
    ("bc_imethodref", DELTA5, pools.IMETHOD),
    ("bc_indyref", DELTA5, pools.INVOKE_DYNAMIC),
]


def member_opcode(form: i64) -> i64:
    """The JVM's opcode for a form from THIS_MEMBER up to THIS_INIT."""
    return op.GETSTATIC + (form - THIS_MEMBER) % MEMBER_OPCODES


def _member_forms(start: int, fields: bool) -> list[int]:
    forms = range(start, start + OF_SUPERCLASS)
    return [form for form in forms if (member_opcode(form) <= op.PUTFIELD) == fields]


def _shaped(*shapes: int) -> list[int]:
    return [opcode for opcode in range(256) if shape.SHAPES[opcode] in shapes]


_SWITCHES: Final = _shaped(shape.SWITCH)
_BYTES: Final = _shaped(shape.BYTE, shape.INCREMENT, shape.CONSTANT_AND_BYTE)
_LOCALS: Final = _shaped(shape.LOCAL, shape.INCREMENT)
_LABELS: Final = _shaped(shape.BRANCH, shape.FAR_BRANCH, shape.SWITCH)
_SUBSET_BANDS: Final = [
    ("bc_thisfield", pools.CLASS_MEMBER, _member_forms(THIS_MEMBER, True)),
    ("bc_superfield", pools.CLASS_MEMBER, _member_forms(THIS_MEMBER + OF_SUPERCLASS, True)),
    ("bc_thismethod", pools.CLASS_MEMBER, _member_forms(THIS_MEMBER, False)),
    ("bc_supermethod", pools.CLASS_MEMBER, _member_forms(THIS_MEMBER + OF_SUPERCLASS, False)),
    ("bc_initref", pools.CONSTRUCTOR, [THIS_INIT, SUPER_INIT, NEW_INIT]),
]
_FORMS_BY_POOL: Final = {
    pool: [form for form, (_, its_pool) in REFERENCE_FORMS.items() if its_pool == pool]
    for _, _, pool in _REFERENCE_BANDS
}


@final
class _Census:
    """How often each opcode occurs, which gives the length of every other band."""

    def __init__(self, opcodes: bytes) -> None:
        self.wide_increments: i64 = 0
        counts = vec[i64]([0] * 256)
        switches = []
        for at in range(i64(len(opcodes))):
            opcode = i64(opcodes[at])
            counts[opcode] += 1
            if opcode == op.WIDE and opcodes[at + 1] == op.IINC:
                self.wide_increments += 1
            elif opcode | 1 == op.LOOKUPSWITCH:
                switches.append(i32(opcode))
        self.switches: Final = vec[i32](switches)
        self._counts: Final = counts

    def of(self, opcodes: list[int]) -> i64:
        total: i64 = 0
        for opcode in opcodes:
            total += self._counts[opcode]
        return total

    def case_values(self, case_count: Band) -> i64:
        total: i64 = 0
        for at in range(case_count.size):
            total += case_count.at(at) if self.switches[at] == op.LOOKUPSWITCH else 1
        return total


@final
class BytecodeBands:
    """`references` holds, by opcode in `bc_codes`, the band of its constant or member."""

    def __init__(self, wire: Wire, code_count: i64) -> None:
        self.codes: Final = Band("bc_codes", BYTE1)
        self.opcodes: Final = wire.carry_terminated(self.codes, code_count)
        census = _Census(self.opcodes)
        self.case_count: Final = wire.band("bc_case_count", UNSIGNED5, census.of(_SWITCHES))
        cases = self.case_count.total()
        self.case_value: Final = wire.band(
            "bc_case_value", DELTA5, census.case_values(self.case_count)
        )
        self.byte: Final = wire.band("bc_byte", BYTE1, census.of(_BYTES) - census.wide_increments)
        self.short: Final = wire.band(
            "bc_short", DELTA5, census.of([op.SIPUSH]) + census.wide_increments
        )
        self.local: Final = wire.band("bc_local", UNSIGNED5, census.of(_LOCALS))
        self.label: Final = wire.band("bc_label", BRANCH5, census.of(_LABELS) + cases)
        self.references: Final = vec[Band]([self.codes] * 256)
        for name, coding, pool in _REFERENCE_BANDS:
            band = (
                Band(name, coding, pool, NULL_IS_ZERO)
                if pool == pools.CLASS
                else Band(name, coding, pool)
            )
            self._carry(wire, band, _FORMS_BY_POOL[pool], census)
        for name, pool, forms in _SUBSET_BANDS:
            self._carry(wire, Band(name, UNSIGNED5, pool), forms, census)
        escapes = census.of([REF_ESCAPE])
        self.escref: Final = wire.band(
            "bc_escref", UNSIGNED5, escapes, pools.ALL, NULL_IS_MINUS_ONE
        )
        self.escrefsize: Final = wire.band("bc_escrefsize", UNSIGNED5, escapes)
        self.escsize: Final = wire.band("bc_escsize", UNSIGNED5, census.of([BYTE_ESCAPE]))
        self.escbyte: Final = wire.band("bc_escbyte", BYTE1, self.escsize.total())

    def _carry(self, wire: Wire, band: Band, forms: list[int], census: _Census) -> None:
        wire.carry(band, census.of(forms))
        for form in forms:
            self.references[form] = band


def is_constructor(constants: Constants, method: i64) -> bool:
    return constants.text(constants.first(constants.second(method))) == b"<init>"


def constructors(constants: Constants, methods: Ints) -> Ints:
    return vec[i32]([method for method in methods if is_constructor(constants, i64(method))])


@final
class Subsets:
    """Field or Method constants, numbered class by class in the order of their pool."""

    def __init__(self, constants: Constants, members: Ints) -> None:
        low = constants.count()
        high: i64 = 0
        for member in members:
            low = min(low, constants.first(i64(member)))
            high = max(high, constants.first(i64(member)))
        starts = zeros(max(0, high - low) + 3)
        for member in members:
            starts[constants.first(i64(member)) - low + 2] += 1
        for at in range(i64(len(starts)) - 1):
            starts[at + 1] += starts[at]
        grouped = zeros(len(members))
        for member in members:
            slot = constants.first(i64(member)) - low + 1
            grouped[i64(starts[slot])] = member
            starts[slot] += 1
        self._low: Final = low
        self._starts: Final = starts  # where each class's members begin, counting from class `low`
        self._grouped: Final = grouped

    def member(self, owner: i64, index: i64) -> i64:
        """The constant with this index among those of the class, or 0."""
        slot = owner - self._low
        if slot < 0 or slot + 1 >= len(self._starts) or index < 0:
            return 0
        at = i64(self._starts[slot]) + index
        if at >= i64(self._starts[slot + 1]):
            return 0
        return i64(self._grouped[at])

    def number(self, indexes: Ints) -> None:
        """Note in `indexes`, by id, each constant's index among those of its class."""
        for slot in range(i64(len(self._starts)) - 1):
            start = i64(self._starts[slot])
            for at in range(start, i64(self._starts[slot + 1])):
                indexes[i64(self._grouped[at])] = i32(at - start)
