"""The static methods of Arrays and Collections."""

from collections.abc import Callable, Iterator
from functools import cmp_to_key
from typing import Any

from pack200.interpreter.heap import NUMBER_SIZE, POINTER_SIZE
from pack200.interpreter.model import Instance
from pack200.interpreter.runtime import Runtime
from pack200.javalib.collections.lists import CONTAINS, SIZE, add_all, snapshot
from pack200.javalib.collections.maps import set_of
from pack200.javalib.collections.unmodifiable import view
from pack200.javalib.faults import fault, not_null, require
from pack200.javalib.floats import total_order
from pack200.javalib.functions import order_of, reverse_order
from pack200.javalib.maths import Generator, shared_generator
from pack200.javalib.notation import PRIMITIVES, Class, Methods
from pack200.javalib.structures.hashing import LinkedHashMap
from pack200.javalib.structures.sequences import ArrayList, ArrayView
from pack200.javalib.system import copy_elements, storable
from pack200.javalib.values import (
    LOOP_STEPS,
    Order,
    Value,
    compare,
    equal,
    erased,
    hash_of,
    in_order,
    join,
    polynomial,
    search,
    text_of,
)

_ANY = "|".join(f"{name}[]?" for name in [*PRIMITIVES, "Object"])
_GET, _SET = erased("get(I)*"), erased("set(I*)*")


def _kind(array: Value) -> str:
    return chr(not_null(array).cls.element_kind)


def _span(array: Value, start: int = 0, end: int | None = None) -> slice:
    length = len(not_null(array).values)
    end = length if end is None else end
    require(start <= end, f"fromIndex({start}) > toIndex({end})")
    if start < 0 or end > length:
        message = f"Array index out of range: {start if start < 0 else end}"
        raise fault("ArrayIndexOutOfBoundsException", message)
    return slice(start, end)


def _is_array(value: Any, kind: str) -> bool:
    return kind == "L" and value is not None and value.cls.is_array()


def _array_text(vm: Runtime, array: Value, around: tuple[Value, ...] | None = None) -> str:
    """`around` holds the enclosing arrays, and is there only if nested ones are to be shown."""
    if array is None or array in (around or ()):
        return "[...]" if array else "null"
    kind = _kind(array)
    vm.spend(len(around or ()))
    parts = (
        _array_text(vm, value, (*around, array))
        if around is not None and _is_array(value, kind)
        else text_of(vm, value, kind)
        for value in array.values
    )
    return f"[{join(vm, parts, ', ')}]"


def _array_hash(vm: Runtime, array: Value, deep: bool = False) -> int:
    vm.spend(LOOP_STEPS)
    if array is None:
        return 0
    kind = _kind(array)
    hashes = (
        _array_hash(vm, value, True)
        if deep and _is_array(value, kind)
        else hash_of(vm, value, kind)
        for value in array.values
    )
    return polynomial(hashes, 1)


def _arrays_equal(vm: Runtime, left: Value, right: Value, deep: bool = False) -> bool:
    vm.spend(LOOP_STEPS)
    if left is right or left is None or right is None:
        return left is right
    kind = _kind(left)
    if kind != _kind(right) or len(left.values) != len(right.values):
        return False
    return all(
        _arrays_equal(vm, a, b, True) if deep and _is_array(a, kind) else equal(vm, a, b, kind)
        for a, b in zip(left.values, right.values, strict=True)
    )


def _compare_arrays(vm: Runtime, left: Value, right: Value) -> int:
    if left is None or right is None:
        return (left is not None) - (right is not None)
    for a, b in zip(left.values, right.values, strict=False):
        vm.spend(LOOP_STEPS)
        if difference := compare(vm, a, b, _kind(left)):
            return difference
    return len(left.values) - len(right.values)


def _mismatch(vm: Runtime, left: Instance, right: Instance) -> int:
    pairs = enumerate(zip(not_null(left).values, not_null(right).values, strict=False))
    sizes = len(left.values), len(right.values)
    at_end = -1 if sizes[0] == sizes[1] else min(sizes)
    return next((at for at, (a, b) in pairs if not equal(vm, a, b, _kind(left))), at_end)


def _copy(vm: Runtime, array: Value, start: int, end: int) -> Instance:
    source = not_null(array)
    made = vm.blank_array(source.cls, end - start)
    copy_elements(vm, source, start, made, 0, min(end, len(source.values)) - start)
    return made


def _copy_range(vm: Runtime, array: Value, start: int, end: int) -> Instance:
    require(start <= end, f"{start} > {end}")
    return _copy(vm, array, start, end)


def _fill(vm: Runtime, array: Instance, *rest: Any) -> None:
    span = _span(array, *rest[:-1])
    vm.spend(span.stop - span.start)
    array.values[span] = [storable(vm, array, rest[-1])] * (span.stop - span.start)


def _set_all(vm: Runtime, array: Value, make: Callable[[int], Any]) -> None:
    target = not_null(array)
    for index in range(len(target.values)):
        vm.allocate(NUMBER_SIZE)
        target.values[index] = storable(vm, target, make(index))


def _sort(vm: Runtime, array: Instance, *rest: Any) -> None:
    """`rest` is a range, an order, both or neither."""
    span, kind = _span(array, *rest[: len(rest) & 2]), _kind(array)
    values = array.values[span]
    vm.spend(LOOP_STEPS * len(values) * len(values).bit_length())
    if kind == "L":
        array.values[span] = in_order(vm, values, rest[-1] if len(rest) & 1 else order_of(vm, None))
    else:
        array.values[span] = sorted(values, key=total_order if kind in "FD" else None)


def _search(
    vm: Runtime, array: Instance, start: int, end: int | None, key: Any, order: Order | None = None
) -> int:
    span = _span(array, start, end)
    by = order or (lambda a, b: compare(vm, a, b, _kind(array)))
    at = search(span.stop - start, lambda at: by(array.values[start + at], key))
    return at + start if at >= 0 else at - start


def _array_methods() -> Iterator[tuple[str, Callable[..., Any]]]:
    for name in [*PRIMITIVES, "Object"]:
        array = f"{name}[]?"
        yield f"binarySearch({array}, {name})", lambda vm, a, key: _search(vm, a, 0, None, key)
        yield f"binarySearch({array}, int, int, {name})", _search
        yield f"equals({array}, {array})", _arrays_equal
        yield f"fill({array}, {name})", _fill
        yield f"fill({array}, int, int, {name})", _fill
        yield f"mismatch({array}, {array})", _mismatch
    for name in PRIMITIVES:
        yield f"compare({name}[]?, {name}[]?)", _compare_arrays


_ARRAYS: Methods = {
    **dict(_array_methods()),
    f"copyOf({_ANY}, int)": lambda vm, array, length: _copy(vm, array, 0, length),
    f"copyOfRange({_ANY}, int, int)": _copy_range,
    f"hashCode({_ANY})": _array_hash,
    f"sort({_ANY})": _sort,
    f"sort({_ANY}, int, int)": _sort,
    f"toString({_ANY})": _array_text,
    "asList(Object[]?)": lambda vm, array: ArrayView(vm, not_null(array)),
    "binarySearch(Object[]?, Object, Comparator)": lambda vm, a, *rest: _search(
        vm, a, 0, None, *rest
    ),
    "deepEquals(Object[]?, Object[]?)": lambda vm, a, b: _arrays_equal(vm, a, b, True),
    "deepHashCode(Object[]?)": lambda vm, array: _array_hash(vm, array, True),
    "deepToString(Object[]?)": lambda vm, array: _array_text(vm, array, ()),
    "setAll(Object[]?, IntFunction)": _set_all,
    "setAll(double[]?, IntToDoubleFunction)": _set_all,
    "setAll(int[]?, IntUnaryOperator)": _set_all,
    "setAll(long[]?, IntToLongFunction)": _set_all,
    "sort(Object[]?, Comparator)": _sort,
    "sort(Object[]?, int, int, Comparator)": _sort,
}


def _rearranging(arrange: Callable[..., list[Value]]) -> Callable[..., None]:
    """A method that sets each element of a list, from what `arrange` makes of them all."""

    def method(vm: Runtime, target: Value, *arguments: Any) -> None:
        for index, value in enumerate(arrange(vm, snapshot(vm, target), *arguments)):
            vm.call(target, _SET, index, value)

    return method


def _shuffled(vm: Runtime, values: list[Value], source: Generator | None = None) -> list[Value]:
    for last in range(len(values) - 1, 0, -1):
        other = (source or shared_generator(vm)).below(last + 1)
        values[last], values[other] = values[other], values[last]
    return values


def _rotated(vm: Runtime, values: list[Value], distance: int) -> list[Value]:
    cut = -distance % max(len(values), 1)
    return values[cut:] + values[:cut]


def _overwritten(vm: Runtime, values: list[Value], source: Value) -> list[Value]:
    copied = snapshot(vm, source)
    if len(copied) > len(values):
        raise fault("IndexOutOfBoundsException", "Source does not fit in dest")
    return copied


def _extreme(choose: Callable[..., Any]) -> Callable[..., Any]:
    def method(vm: Runtime, values: list[Value], order: Order | None = None) -> Any:
        if not values:
            raise fault("NoSuchElementException")
        return choose(values, key=cmp_to_key(order or order_of(vm, None)))

    return method


def _search_list(vm: Runtime, source: Value, key: Value, order: Order | None = None) -> int:
    by = order or order_of(vm, None)
    return search(vm.call(source, SIZE), lambda at: by(vm.call(source, _GET, at), key))


def _sort_list(vm: Runtime, target: Value, comparator: Value = None) -> None:
    vm.call(target, "sort(Ljava/util/Comparator;)V", comparator)


def _copies(vm: Runtime, count: int, value: Value) -> Instance:
    require(count >= 0, f"List length = {count}")
    vm.allocate(POINTER_SIZE * count)
    vm.spend(count)
    return view(vm, "List", ArrayList(vm, [value] * count))


_COLLECTIONS: Methods = {
    **{
        f"unmodifiable{name}({name}?)": lambda vm, source, name=name: view(vm, name, source)
        for name in ("Collection", "List", "Map", "Set")
    },
    "addAll(Collection?, Object[])": add_all,
    "binarySearch(List, Object)": _search_list,
    "binarySearch(List, Object, Comparator)": _search_list,
    "copy(List, List)": _rearranging(_overwritten),
    "disjoint(Collection?, Collection)": lambda vm, first, values: (
        not any(vm.call(first, CONTAINS, value) for value in values)
    ),
    "emptyList()": lambda vm: view(vm, "List", ArrayList(vm)),
    "emptyMap()": lambda vm: view(vm, "Map", LinkedHashMap(vm)),
    "emptySet()": lambda vm: view(vm, "Set", set_of(LinkedHashMap(vm), [])),
    "fill(List, Object)": _rearranging(lambda vm, values, value: [value] * len(values)),
    "frequency(Collection, Object)": lambda vm, values, x: sum(equal(vm, x, y) for y in values),
    "max(Collection)": _extreme(max),
    "max(Collection, Comparator)": _extreme(max),
    "min(Collection)": _extreme(min),
    "min(Collection, Comparator)": _extreme(min),
    "nCopies(int, Object)": _copies,
    "reverse(List)": _rearranging(lambda vm, values: values[::-1]),
    "reverseOrder()": reverse_order,
    "reverseOrder(Comparator?)": reverse_order,
    "rotate(List, int)": _rearranging(_rotated),
    "shuffle(List)": _rearranging(_shuffled),
    "shuffle(List, Random)": _rearranging(_shuffled),
    "singleton(Object)": lambda vm, value: view(vm, "Set", set_of(LinkedHashMap(vm), [value])),
    "singletonList(Object)": lambda vm, value: _copies(vm, 1, value),
    "singletonMap(Object, Object)": lambda vm, *pair: view(
        vm, "Map", LinkedHashMap(vm).put_all([pair])
    ),
    "sort(List)": _sort_list,
    "sort(List, Comparator?)": _sort_list,
    "swap(List, int, int)": lambda vm, target, i, j: vm.call(
        target, _SET, i, vm.call(target, _SET, j, vm.call(target, _GET, i))
    ),
}

CLASSES = [
    Class("java/util/Arrays", statics=_ARRAYS),
    Class("java/util/Collections", statics=_COLLECTIONS),
]
