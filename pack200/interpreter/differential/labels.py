"""Labels that are equal exactly when two constants mean the same, and the wording of events."""

# Runs interpreted.

import struct
from typing import Any, Final

from pack200.errors import printable
from pack200.interpreter.builtin import Dynamic
from pack200.interpreter.differential.events import Numbering
from pack200.interpreter.text import brief, from_units
from pack200.limits import Limits

_MOST_VALUES: Final = 200  # more than `brief` leaves room for


class Label:
    """Stands for one constant in both jars, so that comparing two of them is `is`."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text


class Labels:
    """Dynamic constants can share arguments, so spelling one out could take for ever."""

    def __init__(self, limits: Limits) -> None:
        self.numbering = Numbering()
        self._limits = limits
        self._labels: dict[tuple[object, ...], Label] = {}
        self._arguments: dict[int, tuple[object, Label]] = {}  # by id, which the object keeps valid

    def of(self, constant: Any, depth: int = 0) -> Label:
        if isinstance(constant, Dynamic):
            handle = self.of(constant.bootstrap)
            arguments = self._of_arguments(constant.arguments, depth)
            return self._label("{1}{2} by {3} with {4}", "", *constant[1:3], handle, arguments)
        if isinstance(constant, tuple):
            return self._label("{}" + " {}" * len(constant), type(constant).__name__, *constant)
        if isinstance(constant, float):
            return self._label("{}", repr(constant), struct.pack(">d", constant))
        return self._label('"{}"' if isinstance(constant, str) else "{}", constant)

    def _of_arguments(self, arguments: tuple[Any, ...], depth: int) -> Label:
        self._limits.check("nesting", depth)
        if id(arguments) not in self._arguments:
            labels = [self.of(argument, depth + 1) for argument in arguments]
            label = self._label(f"({', '.join(['{}'] * len(labels))})", *labels)
            self._arguments[id(arguments)] = arguments, label
        return self._arguments[id(arguments)][1]

    def _label(self, form: str, *parts: object) -> Label:
        key = (form, *parts)
        if key not in self._labels:
            self._labels[key] = Label(brief(form.format(*[brief(str(part)) for part in parts])))
        return self._labels[key]


def describe_event(event: list[Any]) -> str:
    """Such as `invokevirtual a/B m (I)V: a/B#1, 5`. An event is what happened, then its values."""
    what = " ".join(brief(str(part)) for part in event[0])
    values = brief(", ".join(_describe_value(value) for value in event[1:_MOST_VALUES]))
    return printable(from_units(f"{what}: {values}" if values else what))


def _describe_value(value: object) -> str:
    if isinstance(value, tuple):
        return f"{brief(value[0])}#{value[1]}"
    if isinstance(value, bytes):
        return repr(struct.unpack(">d", value)[0])
    if isinstance(value, str):
        return f'"{brief(value)}"'
    return "null" if value is None else str(value)
