"""Estimates of the host memory that a program's objects take."""

import gc
from types import FunctionType, ModuleType
from typing import Final

from mypy_extensions import i64

from pack200.interpreter.machine import BOX_SIZE, Machine, is_boxed
from pack200.interpreter.model import Field, Instance, JavaClass, Method
from pack200.interpreter.routine import Routine
from pack200.interpreter.symbols import Symbols

OBJECT_SIZE: Final = 144
POINTER_SIZE: Final = 8
NUMBER_SIZE: Final = POINTER_SIZE + BOX_SIZE

_NOT_DATA: Final = (JavaClass, Field, Method, Routine, Symbols, Machine, type, ModuleType)


def size_of(cls: JavaClass, length: i64) -> i64:
    """An instance with this many fields or elements. An element's box is paid for when stored."""
    return OBJECT_SIZE + length * (POINTER_SIZE if cls.is_array() else NUMBER_SIZE)


def _boxes_size(numbers: list[object]) -> i64:
    """A run of one number, as in a new or filled array, shares its box."""
    size: i64 = 0
    previous: object = None
    for number in numbers:
        if number is not previous and is_boxed(number):
            size += BOX_SIZE
        previous = number
    return size


def reachable_size(roots: list[object]) -> i64:
    """Everything that the roots lead to, through fields, elements and the library's state."""
    size: i64 = 0
    seen: set[int] = set()
    pending = [roots]
    while pending:
        for item in pending.pop():
            if item is None or isinstance(item, (int, float)) or id(item) in seen:
                continue
            seen.add(id(item))
            if isinstance(item, Instance):
                size += size_of(item.cls, len(item.values))
                if item.cls.is_array() and item.cls.component is None:
                    size += _boxes_size(item.values)
                else:
                    pending.append(item.values)
                if item.state is not None:
                    pending.append([item.state])
            elif isinstance(item, (str, bytes, bytearray)):
                size += 2 * len(item)
            elif isinstance(item, FunctionType):
                pending.append([item.__closure__])
            elif not isinstance(item, _NOT_DATA):
                pending.append(gc.get_referents(item))
                size += NUMBER_SIZE + POINTER_SIZE * len(pending[-1])
    return size
