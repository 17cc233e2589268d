"""A machine in an invented world, where any method can run without the classes that it needs.

Arguments, fields and the results of calls are made up from a `Plan` when they are first needed.
All that the method does to that world is recorded as events.
"""

from collections.abc import Mapping
from typing import Any, Final

from librt.vecs import append, vec
from mypy_extensions import i64

from pack200.interpreter import kinds
from pack200.interpreter.arithmetic import narrow
from pack200.interpreter.builtin import Builtin
from pack200.interpreter.differential import choices
from pack200.interpreter.differential.choices import Plan, scramble, twist
from pack200.interpreter.differential.events import Log, Numbering
from pack200.interpreter.differential.labels import Labels
from pack200.interpreter.loader import Loader
from pack200.interpreter.machine import Machine
from pack200.interpreter.model import OBJECT, THROWABLE, Instance, JavaClass
from pack200.limits import Limits

_NUMBER_ARRAY_LENGTHS: Final = (0, 1, 2, 3, 5, 8, 8, 17)
_ALIAS_REACH: Final = 4
INVENTED: Final = "invented"
"""The `state` of an object whose class is only a guess."""


class World(Machine):
    """Keeps its classes from one run to the next. Bytecode runs only in the subclass `Sandbox`."""

    plan: Plan

    def __init__(
        self, files: Mapping[str, bytes], labels: Labels, limits: Limits, observed: bool
    ) -> None:
        super().__init__(Loader(files, _unknown_class, limits), 0, observed)
        self.labels: Final = labels
        self.numbering: Final[Numbering] = labels.numbering
        self.log: Final = Log()
        self.choices = vec[i64]()  # that this run has made
        self.memory: Final[dict[object, Any]] = {}  # the values of fields
        self.objects: Final[list[Instance]] = []
        self._no_values: Final[list[Any]] = []  # shared by all but arrays, and never changed
        self._constants: Final[dict[object, Instance]] = {}
        self._types: Final[dict[str, JavaClass]] = {}  # by descriptor

    def record(self, what: i64, slot: i64, operand_kinds: bytes) -> None:
        """Log an action, with its operands from `slot` up."""
        log, slots = self.log, self.slots
        log.begin(what)
        for at in range(i64(len(operand_kinds))):
            kind: i64 = operand_kinds[at]
            if kind == kinds.REFERENCE:
                log.reference(slots.references[slot])
            elif kinds.is_real(kind):
                log.real(slots.reals[slot])
            else:
                log.whole(narrow(kind, slots.wholes[slot]))
            slot += kinds.width(kind)

    def choose(self) -> i64:
        choice = self.plan.choice(len(self.choices))
        self.choices = append(self.choices, choice)
        return choice

    def make(self, cls: JavaClass, state: str | None = None) -> Instance:
        instance = Instance(cls, self._no_values, state)
        self.objects.append(instance)
        instance.identity = self.numbering.of_object(cls.name, len(self.objects))
        return instance

    def constant(self, class_name: str, label: object) -> Instance:
        instance = self._constants.get(label)
        if instance is None:
            cls = self.loader.load(class_name)
            instance = self._constants[label] = Instance(cls, self._no_values)
            instance.identity = self.numbering.of_constant(label)
        return instance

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
        if twist(choice) == choices.ALIAS and self.objects:
            reach = min(len(self.objects), _ALIAS_REACH)
            other = self.objects[-1 - (choice >> choices.TWIST_BITS) % reach]
            if other.cls is cls or not (cls.is_array() or other.cls.is_array()):
                return other
        instance = self.make(cls, INVENTED)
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

    def throwable(self, class_name: str, message: str | None) -> Instance:
        return self.make(self.loader.load(class_name))

    def blank_array(self, cls: JavaClass, length: i64) -> Instance:
        """Memory is paid for in steps, so one budget bounds both."""
        self.spend(1 + (length >> 4))
        array = self.make(cls)
        array.values = [kinds.default_value(cls.element_kind)] * length
        return array

    def can_store(self, value: Instance, component: JavaClass) -> bool:
        return True


def _unknown_class(name: str) -> Builtin:
    """Only the name of a class outside the jar is known. It tells enough to catch exceptions."""
    if name == OBJECT:
        return Builtin(name, None)
    if name == "java/lang/Exception" or name == "java/lang/Error":
        return Builtin(name, THROWABLE)
    if name.endswith("Error"):
        return Builtin(name, "java/lang/Error")
    return Builtin(name, "java/lang/Exception") if name.endswith("Exception") else Builtin(name)
