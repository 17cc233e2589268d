"""A segment's constants, and the bands of every pool after Utf8 (segment.md, section 2)."""

from typing import Final, final

from mypy_extensions import i32, i64

from pack200.classfile.descriptors import argument_slots
from pack200.coding.bhsd import DELTA5, UDELTA5, Coding
from pack200.format import pools
from pack200.format.band import NO_POOL, Band, Wire
from pack200.format.header import Header
from pack200.ints import IntList, zeros


@final
class Constants:
    """Constants by id. Each has a pool and two parts, and id 0 is null.

    | Pool                          | first               | second                  |
    | Utf8, Signature               | index into `texts`  | Signature: see `parts`  |
    | Int, Float                    | the bits            |                         |
    | Long, Double                  | the high bits       | the low bits            |
    | String, Class, MethodType     | its text            |                         |
    | Descr                         | its name            | its type                |
    | Field, Method, Imethod        | its class           | its Descr               |
    | MethodHandle                  | the reference kind  | its member              |
    | BootstrapMethod               | its handle          | see `parts`             |
    | InvokeDynamic                 | its BootstrapMethod | its Descr               |
    """

    def __init__(self) -> None:
        self._cells: Final = IntList()  # pool, first, second, ...: one cache line serves all three
        self.texts: Final[list[bytes]] = []
        self._slots: Final = IntList()  # by index into texts: one more, or 0 if not yet counted
        self._lists: Final = IntList()
        self._lists.put(0)
        self.add(NO_POOL, 0, 0)

    def count(self) -> i64:
        return self._cells.size // 3

    def reserve(self, count: i64) -> None:
        self._cells.reserve(3 * count)

    def add(self, pool: i64, first: i64, second: i64) -> i64:
        constant = self.count()
        self._cells.put(pool)
        self._cells.put(first)
        self._cells.put(second)
        return constant

    def add_text(self, pool: i64, text: bytes) -> i64:
        self.texts.append(text)
        return self.add(pool, len(self.texts) - 1, 0)

    def set_parts(self, constant: i64, parts: IntList) -> None:
        self._cells.values[3 * constant + 2] = i32(self._lists.size)
        self._lists.put(parts.size)
        for at in range(parts.size):
            self._lists.put(parts.at(at))

    def pool(self, constant: i64) -> i64:
        return self._cells.at(3 * constant)

    def first(self, constant: i64) -> i64:
        return self._cells.at(3 * constant + 1)

    def second(self, constant: i64) -> i64:
        return self._cells.at(3 * constant + 2)

    def part_count(self, constant: i64) -> i64:
        return self._lists.at(self.second(constant))

    def part(self, constant: i64, at: i64) -> i64:
        """A BootstrapMethod's argument or, while packing, a Signature's form and then classes."""
        return self._lists.at(self.second(constant) + 1 + at)

    def text(self, constant: i64) -> bytes:
        """The text of a Utf8 or a Signature."""
        return self.texts[self.first(constant)]

    def class_name(self, constant: i64) -> bytes:
        return self.text(self.first(constant))

    def descriptor(self, descr: i64) -> bytes:
        return self.text(self.second(descr))

    def argument_slots(self, descr: i64) -> i64:
        text = self.first(self.second(descr))
        slots = self._slots
        if text >= len(slots.values):
            slots.reserve(max(i64(len(self.texts)), 2 * len(slots.values)))
        if not slots.at(text):
            slots.values[text] = i32(argument_slots(self.texts[text]) + 1)
        return slots.at(text) - 1


def first_is_reference(pool: i64) -> bool:
    return pool >= pools.STRING and pool != pools.SIGNATURE and pool != pools.METHOD_HANDLE


def second_is_reference(pool: i64) -> bool:
    return pools.DESCR <= pool <= pools.METHOD_HANDLE or pool == pools.INVOKE_DYNAMIC


# The bands that send each pool's first and second parts: name, coding and the pool referred to.
_BANDS: Final[dict[int, list[tuple[str, Coding, int]]]] = {
    pools.INT: [("cp_Int", UDELTA5, NO_POOL)],
    pools.FLOAT: [("cp_Float", UDELTA5, NO_POOL)],
    pools.LONG: [("cp_Long_hi", UDELTA5, NO_POOL), ("cp_Long_lo", DELTA5, NO_POOL)],
    pools.DOUBLE: [("cp_Double_hi", UDELTA5, NO_POOL), ("cp_Double_lo", DELTA5, NO_POOL)],
    pools.STRING: [("cp_String", UDELTA5, pools.UTF8)],
    pools.CLASS: [("cp_Class", UDELTA5, pools.UTF8)],
    pools.SIGNATURE: [("cp_Signature_form", DELTA5, pools.UTF8)],
    pools.DESCR: [
        ("cp_Descr_name", DELTA5, pools.UTF8),
        ("cp_Descr_type", UDELTA5, pools.SIGNATURE),
    ],
    pools.FIELD: [("cp_Field_class", DELTA5, pools.CLASS), ("cp_Field_desc", UDELTA5, pools.DESCR)],
    pools.METHOD: [
        ("cp_Method_class", DELTA5, pools.CLASS),
        ("cp_Method_desc", UDELTA5, pools.DESCR),
    ],
    pools.IMETHOD: [
        ("cp_Imethod_class", DELTA5, pools.CLASS),
        ("cp_Imethod_desc", UDELTA5, pools.DESCR),
    ],
    pools.METHOD_HANDLE: [
        ("cp_MethodHandle_refkind", DELTA5, NO_POOL),
        ("cp_MethodHandle_member", UDELTA5, pools.ANY_MEMBER),
    ],
    pools.METHOD_TYPE: [("cp_MethodType", UDELTA5, pools.SIGNATURE)],
    pools.BOOTSTRAP_METHOD: [
        ("cp_BootstrapMethod_ref", DELTA5, pools.METHOD_HANDLE),
        ("cp_BootstrapMethod_arg_count", UDELTA5, NO_POOL),
    ],
    pools.INVOKE_DYNAMIC: [
        ("cp_InvokeDynamic_spec", DELTA5, pools.BOOTSTRAP_METHOD),
        ("cp_InvokeDynamic_desc", UDELTA5, pools.DESCR),
    ],
}


@final
class PoolBands:
    """One pool's bands. `second` is empty if it has no such band, and so is `parts`."""

    def __init__(self, wire: Wire, header: Header, pool: i64, constants: Constants) -> None:
        size = header.pool_size(pool)
        bands = [wire.band(name, coding, size, target) for name, coding, target in _BANDS[pool]]
        unsent = Band("", DELTA5)
        self.first: Final = bands[0]
        self.second: Final = bands[1] if len(bands) > 1 else unsent
        parts = unsent
        if pool == pools.SIGNATURE:
            size = _count_classes(bands[0], constants)
            parts = wire.band("cp_Signature_classes", UDELTA5, size, pools.CLASS)
        elif pool == pools.BOOTSTRAP_METHOD:
            size = bands[1].total()
            parts = wire.band("cp_BootstrapMethod_arg", DELTA5, size, pools.LOADABLE_VALUE)
        self.parts: Final = parts


def _count_classes(forms: Band, constants: Constants) -> i64:
    counts = zeros(constants.count())  # plus one; a long form may be shared by very many signatures
    total: i64 = 0
    for at in range(forms.size):
        form = forms.at(at)
        if not counts[form]:
            counts[form] = i32(constants.text(form).count(b"L") + 1)
        total += i64(counts[form]) - 1
    return total
