"""What the library asks of any Java value: its text, hash, equality, order and elements."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import cmp_to_key
from typing import Any, TypeVar

from pack200.interpreter.heap import POINTER_SIZE
from pack200.interpreter.model import STRING, Instance
from pack200.interpreter.runtime import Runtime
from pack200.interpreter.sites import bad_cast
from pack200.interpreter.text import from_units, to_units
from pack200.ints import wrap32
from pack200.javalib.faults import not_null
from pack200.javalib.floats import double_bits, float_bits, float_text, total_order
from pack200.javalib.notation import state_of

T = TypeVar("T")
Value = Instance | None
Order = Callable[[Value, Value], int]

LOOP_STEPS = 20  # about what one turn of a Python loop costs
BIG_INTEGER = "java/math/BigInteger"
BOXES = {
    "Z": "java/lang/Boolean",
    "B": "java/lang/Byte",
    "C": "java/lang/Character",
    "S": "java/lang/Short",
    "I": "java/lang/Integer",
    "J": "java/lang/Long",
    "F": "java/lang/Float",
    "D": "java/lang/Double",
}
UNBOXED = {name: kind for kind, name in BOXES.items()}
BITS = {"B": 8, "S": 16, "I": 32, "J": 64}


def erased(method: str) -> str:
    """Spell out a descriptor in which `*` stands for Object."""
    return method.replace("*", "Ljava/lang/Object;")


_EQUALS = erased("equals(*)Z")
_COMPARE_TO = erased("compareTo(*)I")
_PLAINLY_ORDERED = (BOXES["I"], BOXES["J"])  # sorting these needs no calls
ITERATOR, NEXT = "iterator()Ljava/util/Iterator;", erased("next()*")


def box(vm: Runtime, kind: str, value: Any) -> Instance:
    """Small values share their boxes, as `==` shows."""
    if kind in "FD" or not -128 <= value < 128:
        return vm.new(BOXES[kind], value)
    if (kind, value) not in vm.globals:
        vm.globals[kind, value] = vm.new(BOXES[kind], int(value))
    shared: Instance = vm.globals[kind, value]
    return shared


def once(vm: Runtime, key: str, make: Callable[[], T]) -> T:
    """The one object of its kind in this machine."""
    if key not in vm.globals:
        vm.globals[key] = make()
    made: T = vm.globals[key]
    return made


# In these, `kind` is the first letter of the value's descriptor.


def text_of(vm: Runtime, value: Any, kind: str = "L") -> str:
    match kind:
        case "L" | "[":
            if value is not None and value.cls.name != STRING:
                value = vm.call(value, "toString()Ljava/lang/String;")
            return "null" if value is None else vm.text(value)
        case "Z":
            return "true" if value else "false"
        case "C":
            return chr(value)
        case "F" | "D":
            vm.spend(100 * LOOP_STEPS)
            return float_text(value, kind == "F")
    return f"{value:d}"


def digits_of(vm: Runtime, value: int, grouping: str = "") -> str:
    """A whole number of any size, which `str` would refuse."""
    vm.spend((value.bit_length() // 32) ** 2)
    return format(Decimal(value), grouping + "f")


def hash_of(vm: Runtime, value: Any, kind: str = "L") -> int:
    vm.spend(LOOP_STEPS)
    match kind:
        case "L" | "[":
            return 0 if value is None else int(vm.call(value, "hashCode()I"))
        case "Z":
            return 1231 if value else 1237
        case "F":
            return float_bits(value)
        case "J" | "D":
            bits = double_bits(value) if kind == "D" else value
            return wrap32((bits ^ bits >> 32) & 0xFFFF_FFFF)
    return int(value)


def equal(vm: Runtime, left: Any, right: Any, kind: str = "L") -> bool:
    vm.spend(LOOP_STEPS)
    if kind in "L[":
        return left is right or (left is not None and bool(vm.call(left, _EQUALS, right)))
    return compare(vm, left, right, kind) == 0


def compare(vm: Runtime, left: Any, right: Any, kind: str = "L") -> int:
    match kind:
        case "L" if left and right and left.cls is right.cls and left.cls.name in _PLAINLY_ORDERED:
            vm.spend(LOOP_STEPS)
            left, right = state_of(left, int), state_of(right, int)
        case "L":
            return int(vm.call(cast(vm, left, "java/lang/Comparable"), _COMPARE_TO, right))
        case "B" | "C" | "S":
            return int(left - right)
        case "F" | "D":
            left, right = total_order(left), total_order(right)
    return int(left > right) - int(left < right)


def cast(vm: Runtime, value: Value, class_name: str) -> Instance:
    """The value, which must be an instance of the class."""
    instance = not_null(value)
    if not vm.is_instance(instance, class_name):
        raise bad_cast(instance.cls, vm.load(class_name))
    return instance


def polynomial(hashes: Iterable[int], start: int) -> int:
    """The hash of a string, list, array or record, from those of its parts."""
    for part in hashes:
        start = (31 * start + part) & 0xFFFF_FFFF
    return wrap32(start)


def iterate(vm: Runtime, iterable: Value) -> Iterator[Value]:
    return drain(vm, vm.call(iterable, ITERATOR))


def drain(vm: Runtime, iterator: Value) -> Iterator[Value]:
    while vm.call(iterator, "hasNext()Z"):
        yield vm.call(iterator, NEXT)


def gather(vm: Runtime, items: Iterable[T]) -> list[T]:
    """List the items where the heap's budget sees them, for they may never end."""
    gathered: list[T] = []
    key = object()
    vm.globals[key] = gathered
    try:
        for item in items:
            vm.spend(LOOP_STEPS)
            vm.allocate(POINTER_SIZE + (2 * len(item) if isinstance(item, str) else 0))
            gathered.append(item)
    finally:
        del vm.globals[key]
    return gathered


def join(vm: Runtime, parts: Iterable[str], separator: str = "") -> str:
    gathered = gather(vm, parts)
    reserve_text(vm, sum(map(len, gathered)) + len(separator) * len(gathered))
    return separator.join(gathered)


def reserve_text(vm: Runtime, length: int) -> None:
    """Pay for a text before making it."""
    vm.allocate(2 * length)
    vm.spend(length >> 4)


def recase(vm: Runtime, text: str, change: Callable[[str], str]) -> str:
    """Apply `str.upper` or `str.lower`. A text that needs no change is returned itself."""
    reserve_text(vm, len(text) * (1 if text.isascii() else 100))  # as pairs are split again
    changed = to_units(change(from_units(text)))
    return text if changed == text else changed


def in_order(vm: Runtime, items: Iterable[Value], order: Order) -> list[Value]:
    return sorted(gather(vm, items), key=cmp_to_key(order))


def search(length: int, probe: Callable[[int], int]) -> int:
    """Bisect for the index where `probe` gives 0, or else return `~` the place for it."""
    low, high = 0, length - 1
    while low <= high:
        middle = (low + high) // 2
        sign = probe(middle)
        if sign == 0:
            return middle
        low, high = (middle + 1, high) if sign < 0 else (low, middle - 1)
    return ~low


def for_each(items: Iterable[Value], action: Callable[[Value], object]) -> None:
    for item in items:
        action(item)
