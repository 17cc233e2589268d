"""A machine in an invented world, where any method can run without the classes that it needs.

Arguments, fields and the results of calls are made up from a `Plan` when they are first needed.
All that the method does to that world is recorded as events.
"""

import struct
from collections.abc import Mapping
from typing import Any, Final, final

from mypy_extensions import i64

from pack200.errors import ExecutionError, Pack200Error
from pack200.interpreter import kinds
from pack200.interpreter.builtin import Builtin
from pack200.interpreter.differential import choices
from pack200.interpreter.differential.choices import Plan, scramble, twist
from pack200.interpreter.differential.labels import Labels
from pack200.interpreter.differential.stand_ins import link
from pack200.interpreter.loader import Loader
from pack200.interpreter.machine import Frame, Machine
from pack200.interpreter.model import OBJECT, THROWABLE, Instance, JavaClass, Method, Site
from pack200.interpreter.routine import Instruction
from pack200.interpreter.signals import Fault, Thrown
from pack200.limits import Limits

_DOUBLE: Final = struct.Struct(">d")
_NUMBER_ARRAY_LENGTHS: Final = (0, 1, 2, 3, 5, 8, 8, 17)
_ALIAS_REACH: Final = 4


@final
class Ghost:
    """The `state` of every object in a sandbox. An invented object's class is only a guess."""

    def __init__(self, label: object, is_invented: bool) -> None:
        self.label: Final = label
        self.is_invented: Final = is_invented


@final
class Outcome:
    """An event is a list: a tuple that says what happened, then the values that took part."""

    def __init__(self) -> None:
        self.events: Final[list[list[object]]] = []
        self.stop: Pack200Error | None = None  # why the run did not finish
        self.has_followed_calls = False
        self.choices: Final[list[int]] = []
        self.path: Final[list[int]] = []  # the method's own instructions, as they were executed
        self.choices_before: Final[list[int]] = []  # how many had been made, for each of those


@final
class Sandbox(Machine):
    """Keeps its classes from one run to the next, and nothing else."""

    plan: Plan

    def __init__(
        self, files: Mapping[str, bytes], labels: Labels, limits: Limits, observed: bool
    ) -> None:
        super().__init__(Loader(files, _unknown_class, limits), 0, observed)
        self.labels: Final = labels
        self.outcome = Outcome()
        self.memory: Final[dict[object, Any]] = {}  # the values of fields
        self._constants: Final[dict[object, Instance]] = {}
        self._types: Final[dict[str, JavaClass]] = {}  # by descriptor
        self._objects: Final[list[Instance]] = []

    def attempt(self, method: Method, plan: Plan) -> Outcome:
        outcome = self.outcome = Outcome()
        self.plan, self.steps = plan, plan.steps
        self.memory.clear()
        self._objects.clear()
        try:
            self._run_to_end(method)
        except Pack200Error as error:
            outcome.stop = error
        self.abandon()
        return outcome

    def _run_to_end(self, method: Method) -> None:
        try:
            arguments: list[Any] = [] if method.is_static else [self.make(method.owner, True)]
            for parameter in method.signature.parameters:
                arguments.append(self.invent(parameter, self.choose()))
            result = self.run(method, arguments)
            self.record(("returns",), [] if method.signature.result == "V" else [result])
        except Thrown as thrown:
            self.record(("throws",), [thrown.throwable])
        except Fault as fault:  # such as a parameter whose class cannot be loaded
            raise ExecutionError(str(fault)) from None
        for instance in self._objects:
            if instance.values:
                self.record(("leaves the array",), [instance, *instance.values])

    def record(self, what: tuple[object, ...], values: list[Any]) -> None:
        event: list[object] = [what]
        for value in values:
            event.append(_comparable(value))
        self.outcome.events.append(event)

    def choose(self) -> i64:
        made = self.outcome.choices
        choice = self.plan.choice(len(made))
        made.append(choice)
        return choice

    def make(self, cls: JavaClass, is_invented: bool) -> Instance:
        instance = Instance(cls, [], Ghost((cls.name, len(self._objects) + 1), is_invented))
        self._objects.append(instance)
        return instance

    def constant(self, class_name: str, label: object) -> Instance:
        if label not in self._constants:
            self._constants[label] = Instance(self.loader.load(class_name), [], Ghost(label, False))
        return self._constants[label]

    def is_invented(self, instance: Instance) -> bool:
        ghost = instance.state
        return isinstance(ghost, Ghost) and ghost.is_invented

    def invent(self, descriptor: str, choice: i64) -> Any:
        """A value of this type."""
        kind = kinds.kind_of(descriptor)
        if kind != kinds.REFERENCE:
            return self.plan.hints.number(kind, choice)
        if twist(choice) == choices.NOTHING:
            return None
        cls = self._types.get(descriptor)
        if cls is None:
            cls = self._types[descriptor] = self.loader.load(kinds.class_name_of(descriptor))
        if twist(choice) == choices.ALIAS and self._objects:
            reach = min(len(self._objects), _ALIAS_REACH)
            other = self._objects[-1 - (choice >> choices.TWIST_BITS) % reach]
            if other.cls is cls or not (cls.is_array() or other.cls.is_array()):
                return other
        instance = self.make(cls, True)
        if cls.is_array():
            self.fill(instance, choice)
        return instance

    def fill(self, array: Instance, choice: i64) -> None:
        """Invent an array's length and elements."""
        pick = choice >> choices.TWIST_BITS
        length = _NUMBER_ARRAY_LENGTHS[pick & 7] if array.cls.component is None else pick & 3
        self.spend(length + (len(array.cls.name) >> 6))
        element = array.cls.name[1:]
        array.values = [self.invent(element, scramble(choice + at)) for at in range(length)]

    # What the machine asks of its world

    def link(self, method: Method, instruction: Instruction) -> Site:
        return link(self, method, instruction)

    def throwable(self, class_name: str, message: str | None) -> Instance:
        return self.make(self.loader.load(class_name), False)

    def blank_array(self, cls: JavaClass, length: i64) -> Instance:
        """Memory is paid for in steps, so one budget bounds both."""
        self.spend(1 + (length >> 4))
        array = self.make(cls, False)
        array.values = [kinds.default_value(cls.element_kind)] * length
        return array

    def can_store(self, value: Instance, component: JavaClass) -> bool:
        return True

    def observe(self, frame: Frame) -> None:
        if self.depth == 1:
            self.outcome.path.append(frame.index)
            self.outcome.choices_before.append(len(self.outcome.choices))
        else:
            self.outcome.has_followed_calls = True


def _comparable(value: Any) -> object:
    if isinstance(value, Instance):
        ghost = value.state
        return ghost.label if isinstance(ghost, Ghost) else ("return address", 0)
    return _DOUBLE.pack(value) if isinstance(value, float) else value


def _unknown_class(name: str) -> Builtin:
    """Only the name of a class outside the jar is known. It tells enough to catch exceptions."""
    if name == OBJECT:
        return Builtin(name, None)
    if name == "java/lang/Exception" or name == "java/lang/Error":
        return Builtin(name, THROWABLE)
    if name.endswith("Error"):
        return Builtin(name, "java/lang/Error")
    return Builtin(name, "java/lang/Exception") if name.endswith("Exception") else Builtin(name)
