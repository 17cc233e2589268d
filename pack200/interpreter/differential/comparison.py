"""Differential execution of two jars, and what it finds."""

# Runs interpreted.

import gc
import pickle
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import Final, NamedTuple

from pack200.classfile.instructions import instruction_end
from pack200.classfile.mutf8 import decode
from pack200.classfile.reader import ClassFile, Member
from pack200.errors import ClassFormatError, OptionError, Pack200Error, printable
from pack200.interpreter.differential.explorer import Explorer
from pack200.interpreter.differential.labels import Labels, describe_event
from pack200.interpreter.differential.sandbox import Outcome, Sandbox
from pack200.interpreter.model import JavaClass, Method
from pack200.interpreter.signals import BudgetSpent, Fault, room_to_recurse
from pack200.interpreter.text import brief
from pack200.jar.model import Entry
from pack200.limits import DEFAULT_LIMITS, Limits
from pack200.system.beside import beside

_BATCH_SIZE: Final = 3 << 19  # bytes of classes that share a sandbox, which bounds the memory


class Effort(NamedTuple):
    """The budget for each method."""

    steps: int = 500
    """Steps in one run, beyond four for each of the method's instructions."""
    runs: int = 64
    """Runs at most. Most methods have taken all their branches long before."""
    attempts: int = 8
    """Runs that aim at any one branch."""


DEFAULT_EFFORT: Final = Effort()


class Difference(NamedTuple):
    """The first thing that a method did differently. All text is printable."""

    entry: str
    method: str
    """Its name and descriptor; empty if the whole class is meant."""
    original: str
    rebuilt: str


class Inconclusive(NamedTuple):
    """A method, or a class, of which execution can say nothing. All text is printable."""

    entry: str
    method: str
    reason: str


@dataclass
class Execution:
    """What differential execution found. Counts are of the original."""

    differences: list[Difference] = field(default_factory=list)
    inconclusive: list[Inconclusive] = field(default_factory=list)
    methods: int = 0
    """Methods that have code."""
    runs: int = 0
    unfinished_runs: int = 0
    """Runs that used up their steps or met malformed code. They cover nothing."""
    instructions: int = 0
    covered: int = 0
    """Instructions that their own method executed, in a run that both versions finished alike."""

    @property
    def coverage(self) -> float:
        """The share of instructions covered, from 0 to 1."""
        return self.covered / self.instructions if self.instructions else 1.0


def execute_differentially(
    original: Iterable[Entry],
    rebuilt: Iterable[Entry],
    seed: int = 0,
    effort: Effort = DEFAULT_EFFORT,
    limits: Limits = DEFAULT_LIMITS,
) -> Execution:
    """Run every method of `original` beside its namesake. No class file makes this raise."""
    if not 0 < min(effort) <= max(effort) < 1 << 31:
        raise OptionError("an effort must be from 1 to 2^31")
    files = _class_files(original), _class_files(rebuilt)
    batches = _batches(files[0])

    def compare(share: list[list[str]]) -> list[Execution]:
        results = []
        for names in share:
            with _collecting_afterwards():
                results.append(_Comparison(files, effort, limits).compare(names, seed))
        return results

    # No batch sees another, so the result is the same on one core or two.
    is_shared = len(batches) > 1
    with room_to_recurse(), beside(lambda: pickle.dumps(compare(batches[1::2])), is_shared) as odd:
        parts = zip_longest(compare(batches[::2]), pickle.loads(odd()), fillvalue=Execution())
    total = Execution()
    for part in chain.from_iterable(parts):
        for name, value in vars(part).items():
            vars(total)[name] += value
    return total


def _batches(files: dict[str, bytes]) -> list[list[str]]:
    """Neighbours by name use the same classes."""
    batches: dict[int, list[str]] = {}
    size = 0
    for name in sorted(files):
        batches.setdefault(size // _BATCH_SIZE, []).append(name)
        size += len(files[name])
    return list(batches.values())


@contextmanager
def _collecting_afterwards() -> Iterator[None]:
    """Loaded classes live as long as their sandbox, so searching them for garbage is a waste."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.collect(0)
        if was_enabled:
            gc.enable()


def _class_files(entries: Iterable[Entry]) -> dict[str, bytes]:
    return {each.name[:-6]: each.data for each in entries if each.name.endswith(".class")}


class _Comparison:
    """A sandbox for each jar, with all that they have loaded."""

    def __init__(self, files: Sequence[dict[str, bytes]], effort: Effort, limits: Limits) -> None:
        self.labels = Labels(limits)
        self.original = Sandbox(files[0], self.labels, limits, observed=True)
        self.rebuilt = Sandbox(files[1], self.labels, limits, observed=False)
        self.effort = effort
        self.result = Execution()
        self.entry = ""

    def compare(self, names: list[str], seed: int) -> Execution:
        for name in names:
            self._compare_class(name, zlib.crc32(f"{seed} {name!a}".encode()))
        self.original.release()
        self.rebuilt.release()
        return self.result

    def _compare_class(self, name: str, seed: int) -> None:
        self.entry = printable(name + ".class")
        first, second = _load(self.original, name), _load(self.rebuilt, name)
        if isinstance(first, str) or isinstance(second, str):
            self._count_unloaded(self.original.loader.files[name])
            if isinstance(first, str):
                self.result.inconclusive.append(Inconclusive(self.entry, "", first))
            else:
                self._differ(None, "loads", str(second))
            return
        self._compare_events(None, self._constant_values(first), self._constant_values(second))
        for ordinal, key in enumerate(sorted(first.methods)):
            method = first.methods[key]
            if method.has_bytecode():
                other, was_called = second.methods.get(key), method in self.original.routines
                self._compare_method(method, other, seed + (ordinal << 16))
                if other and not was_called:  # code is cheapest to free while it is in the cache
                    self.original.routines.pop(method, None)
                    self.rebuilt.routines.pop(other, None)

    def _constant_values(self, cls: JavaClass) -> list[list[object]]:
        """The writes with which the class's initialisation starts."""
        return [
            [("initialises", *key), self.labels.of(field.constant)]
            for key, field in sorted(cls.fields.items())
            if field.constant is not None
        ]

    def _compare_method(self, method: Method, other: Method | None, seed: int) -> None:
        result, effort = self.result, self.effort
        result.methods += 1
        try:
            routine = self.original.routine(method)
        except Pack200Error as error:
            assert method.owner.symbols is not None and method.member is not None
            result.instructions += _count_instructions(method.owner.symbols.file, method.member)
            self._give_up(method, str(error))
            return
        result.instructions += len(routine.instructions)
        if other is None:
            self._differ(method, "runs", "is missing")
            return
        explorer = Explorer(routine, seed, effort.steps, effort.attempts)
        disagreement = explorer.explore(self.original, self.rebuilt, other, effort.runs)
        result.runs += explorer.runs
        result.unfinished_runs += explorer.unfinished_runs
        if disagreement is not None:
            self._explain(method, *disagreement)
            return
        result.covered += explorer.covered
        if explorer.unfinished_runs == explorer.runs:
            self._give_up(method, _reason(explorer.stop))

    def _explain(self, method: Method, first: Outcome, second: Outcome) -> None:
        """Two runs that disagree settle the method, as different or as inconclusive."""
        events = [self.labels.numbering.events(each.log) for each in (first, second)]
        common = min(map(len, events)) if first.stop or second.stop else None
        if self._compare_events(method, events[0][:common], events[1][:common]):
            return
        if isinstance(first.stop, BudgetSpent) or isinstance(second.stop, BudgetSpent):
            self._give_up(method, "only one version used up the budget of steps")
        else:
            self._differ(method, _reason(first.stop), _reason(second.stop))

    def _compare_events(
        self, method: Method | None, first: list[list[object]], second: list[list[object]]
    ) -> bool:
        if first == second:
            return False
        pairs = zip_longest(first, second, fillvalue=[("does no more",)])
        self._differ(method, *map(describe_event, next(p for p in pairs if p[0] != p[1])))
        return True

    def _count_unloaded(self, data: bytes) -> None:
        with suppress(ClassFormatError):
            file = ClassFile(data)
            counts = [_count_instructions(file, member) for member in file.methods]
            self.result.methods += len(counts) - counts.count(0)
            self.result.instructions += sum(counts)

    def _differ(self, method: Method | None, original: str, rebuilt: str) -> None:
        self.result.differences.append(Difference(self.entry, _name(method), original, rebuilt))

    def _give_up(self, method: Method, reason: str) -> None:
        self.result.inconclusive.append(Inconclusive(self.entry, _name(method), reason))


def _load(box: Sandbox, name: str) -> JavaClass | str:
    """The class in an entry, or why there is none. Its own name may be another."""
    data = box.loader.files.get(name)
    if data is None:
        return "is missing"
    try:
        is_in_place = decode(ClassFile(data).name()) == name and not name.startswith("[")
        return box.loader.load(name) if is_in_place else box.loader.parse(data)
    except (Fault, Pack200Error) as error:
        return str(error)


def _count_instructions(file: ClassFile, member: Member) -> int:
    """Of a method that cannot be decoded, up to the first that is malformed."""
    count = pc = 0
    with suppress(ClassFormatError):
        code = file.code(member)
        while code is not None and pc < len(code.bytecode):
            count += 1
            pc = instruction_end(code.bytecode, pc)
    return count


def _name(method: Method | None) -> str:
    return (
        "" if method is None else printable(brief(method.name) + brief(method.signature.descriptor))
    )


def _reason(stop: Pack200Error | None) -> str:
    if isinstance(stop, BudgetSpent):
        return "every run used up the budget of steps"
    return "finishes" if stop is None else str(stop)
