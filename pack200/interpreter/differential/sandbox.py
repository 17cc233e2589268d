"""Runs one method once in an invented world."""

from typing import Any, final

from librt.vecs import append, vec
from mypy_extensions import i64

from pack200.errors import ExecutionError, Pack200Error
from pack200.interpreter.differential.choices import Plan
from pack200.interpreter.differential.stand_ins import link
from pack200.interpreter.differential.world import INVENTED, World
from pack200.interpreter.machine import Frame
from pack200.interpreter.model import Method
from pack200.interpreter.routine import Instruction, Routine, Site
from pack200.interpreter.signals import Fault, Thrown


@final
class Outcome:
    def __init__(self) -> None:
        self.log = b""
        self.stop: Pack200Error | None = None  # why the run did not finish
        self.has_followed_calls = False
        self.choices = vec[i64]()
        self.path = vec[i64]()  # the method's own instructions, as they were executed
        self.choices_before = vec[i64]()  # how many had been made, for each of those

    def agrees_with(self, other: "Outcome") -> bool:
        """Runs that were stopped alike need only agree as far as both came."""
        if self.stop is None or other.stop is None:
            return self.stop is other.stop and self.log == other.log
        return type(self.stop) is type(other.stop) and (
            self.log.startswith(other.log) or other.log.startswith(self.log)
        )


@final
class Sandbox(World):
    _outcome: Outcome

    def attempt(self, method: Method, plan: Plan) -> Outcome:
        outcome = self._outcome = Outcome()
        self.plan, self.steps, self.choices = plan, plan.steps, vec[i64]()
        self.memory.clear()
        self.objects.clear()
        try:
            self._run_to_end(method)
        except Pack200Error as error:
            outcome.stop = error
        self.abandon()
        outcome.log, outcome.choices = self.log.take(), self.choices
        return outcome

    def release(self) -> None:
        """Cut the cycles that hold most of the memory. The collector would take far longer."""
        self.routines.clear()
        self.frames.clear()
        for cls in self.loader.classes.values():
            cls.methods.clear()
            cls.fields.clear()
            cls.ancestors.clear()
        self.loader.classes.clear()

    def _run_to_end(self, method: Method) -> None:
        log, numbering = self.log, self.numbering
        try:
            arguments: list[Any] = [] if method.is_static else [self.make(method.owner, INVENTED)]
            for parameter in method.signature.parameters:
                arguments.append(self.invent(parameter, self.choose()))
            result = self.run(method, arguments)
            log.begin(numbering.of(("returns",)))
            log.value(method.signature.result_kind, result)
        except Thrown as thrown:
            log.begin(numbering.of(("throws",)))
            log.reference(thrown.throwable)
        except Fault as fault:  # such as a parameter whose class cannot be loaded
            raise ExecutionError(str(fault)) from None
        for instance in self.objects:
            if instance.values:
                log.begin(numbering.of(("leaves the array",)))
                log.reference(instance)
                for element in instance.values:
                    log.value(instance.cls.element_kind, element)

    def link(self, routine: Routine, instruction: Instruction) -> Site:
        return link(self, routine.symbols, instruction)

    def observe(self, frame: Frame) -> None:
        outcome = self._outcome
        if self.depth == 1:
            outcome.path = append(outcome.path, frame.index)
            outcome.choices_before = append(outcome.choices_before, len(self.choices))
        else:
            outcome.has_followed_calls = True
