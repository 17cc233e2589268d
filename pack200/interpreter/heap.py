"""Estimates of the host memory that a program's objects take."""

import gc
from types import FunctionType, ModuleType
from typing import Final

from mypy_extensions import i64

from pack200.interpreter import kinds
from pack200.interpreter.machine import Machine
from pack200.interpreter.model import Field, Instance, JavaClass, Method
from pack200.interpreter.routine import Routine
from pack200.interpreter.symbols import Symbols

OBJECT_SIZE: Final = 144
NUMBER_SIZE: Final = 40  # a pointer and the boxed number that it may come to lead to
POINTER_SIZE: Final = 8

_NOT_DATA: Final = (JavaClass, Field, Method, Routine, Symbols, Machine, type, ModuleType)


def size_of(cls: JavaClass, length: i64) -> i64:
    """An instance with this many fields or elements."""
    kind = cls.element_kind
    is_shared = kind == kinds.REFERENCE or kind == kinds.BOOLEAN
    return OBJECT_SIZE + length * (POINTER_SIZE if is_shared else NUMBER_SIZE)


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
