"""Throwable and its family, with stack traces."""

from collections.abc import Callable, Iterator
from itertools import dropwhile

from pack200.interpreter.heap import OBJECT_SIZE, POINTER_SIZE
from pack200.interpreter.model import THROWABLE, Instance, Method
from pack200.interpreter.program import STDERR
from pack200.interpreter.runtime import Runtime
from pack200.interpreter.text import to_units
from pack200.javalib.faults import PARENTS, fault, not_null, require
from pack200.javalib.notation import PRIMITIVES, Class, Methods, state_of
from pack200.javalib.null_messages import blame, is_hidden
from pack200.javalib.system import Stream
from pack200.javalib.values import LOOP_STEPS, Value, text_of

Frames = list[tuple[Method, int]]

_MAKERS = ("<init>", "fillInStackTrace")


class Details:
    """What a throwable holds. Until it is given a cause, it is its own."""

    def __init__(self, message: Value, cause: Value) -> None:
        self.message = message
        self.cause = cause
        self.frames: Frames = []
        self.explain: Callable[[], str] | None = None  # makes the message when it is first needed
        self.suppressed: list[Value] | None = []


def _make(
    vm: Runtime, this: Instance, message: Value | str, cause: Value, traces: int = True
) -> Details:
    text = vm.string(message) if isinstance(message, str) else message
    details = this.state = Details(text, cause)
    if message is None and this.cls.name == "java/lang/NullPointerException":
        details.explain = blame(vm)
    if traces:
        vm.call(this, f"fillInStackTrace()L{THROWABLE};")
    return details


def _fill_in(vm: Runtime, this: Instance) -> Instance:
    def is_own(frame: tuple[Method, int]) -> bool:
        return frame[0].name in _MAKERS and frame[0].owner in this.cls.ancestors

    frames = [frame for frame in dropwhile(is_own, vm.call_stack()) if not is_hidden(frame[0])]
    vm.allocate(OBJECT_SIZE * len(frames))
    state_of(this, Details).frames = frames
    return this


def _message(vm: Runtime, details: Details) -> Value:
    if details.explain:
        details.message, details.explain = vm.string(to_units(details.explain())), None
    return details.message


def _make_with_options(
    vm: Runtime, this: Instance, message: Value, cause: Value, suppresses: int, traces: int
) -> Details:
    details = _make(vm, this, message, cause, traces)
    details.suppressed = [] if suppresses else None
    return details


def _cause(this: Instance) -> Value:
    details: Details = state_of(this, Details)
    return None if details.cause is this else details.cause


def _init_cause(this: Instance, cause: Value) -> Value:
    details: Details = state_of(this, Details)
    if details.cause is not this:
        raise fault("IllegalStateException", "Can't overwrite cause")
    require(cause is not this, "Self-causation not permitted")
    details.cause = cause
    return this


def _add_suppressed(vm: Runtime, this: Instance, other: Value) -> None:
    require(other is not this, "Self-suppression not permitted")
    not_null(other, "Cannot suppress a null exception.")
    vm.allocate(POINTER_SIZE)
    if (suppressed := state_of(this, Details).suppressed) is not None:
        suppressed.append(other)


def _suppressed(vm: Runtime, details: Details) -> Instance:
    vm.spend(len(details.suppressed or ()))
    return vm.array(f"[L{THROWABLE};", list(details.suppressed or ()))


def _describe(vm: Runtime, this: Instance) -> str:
    message = vm.call(this, "getLocalizedMessage()Ljava/lang/String;")
    return this.cls.java_name() + (f": {vm.text(message)}" if message else "")


def _place(vm: Runtime, method: Method, pc: int) -> str:
    """A frame as a stack trace shows it."""
    symbols = not_null(method.owner.symbols)
    file = symbols.file
    code = not_null(file.code(not_null(method.member)))
    vm.spend(LOOP_STEPS * (len(file.attributes) + len(code.attributes)))
    source = file.find(file.attributes, b"SourceFile")
    where = symbols.text(source.u2()) if source else "Unknown Source"
    if source and (table := file.find(code.attributes, b"LineNumberTable")):
        rows = [(table.u2(), table.u2()) for _ in range(table.u2())]
        vm.spend(LOOP_STEPS * len(rows))
        if passed := [row for row in rows if row[0] <= pc]:
            where += f":{max(passed)[1]}"
    return f"{method.owner.java_name()}.{method.name}({where})"


def _trace(
    vm: Runtime, this: Instance, caption: str, indent: str, outer: list[str], seen: set[Instance]
) -> Iterator[str]:
    if this in seen:
        yield f"{indent}{caption}[CIRCULAR REFERENCE: {text_of(vm, this)}]"
        return
    seen.add(this)
    details = state_of(this, Details)
    vm.allocate(sum(2 * (len(each.name) + len(each.owner.name)) for each, _ in details.frames))
    places = [_place(vm, method, pc) for method, pc in details.frames]
    shared = 0
    while shared < min(len(places), len(outer)) and places[~shared] == outer[~shared]:
        shared += 1
    yield indent + caption + text_of(vm, this)
    yield from (f"{indent}\tat {place}" for place in places[: len(places) - shared])
    if shared:
        yield f"{indent}\t... {shared} more"
    for other in details.suppressed or ():
        yield from _trace(vm, other, "Suppressed: ", indent + "\t", places, seen)
    if cause := vm.call(this, f"getCause()L{THROWABLE};"):
        yield from _trace(vm, cause, "Caused by: ", indent, places, seen)


def _print_trace(vm: Runtime, this: Instance, stream: Stream | None = None) -> None:
    for line in _trace(vm, this, "", "", [], set()):
        vm.write(stream.number if stream else STDERR, line + "\n")


_CONSTRUCTORS: Methods = {
    "<init>()": lambda vm, this: _make(vm, this, None, this),
    "<init>(String?)": lambda vm, this, message: _make(vm, this, message, this),
    "<init>(String?, Throwable?|IOException?)": _make,
    "<init>(Throwable?|IOException?)": lambda vm, this, cause: _make(
        vm, this, cause and text_of(vm, cause), cause
    ),
    "<init>(String?, Throwable?, boolean, boolean)": _make_with_options,
}
_OWN_CONSTRUCTORS: dict[str, Methods] = {
    "java/lang/AssertionError": {
        "<init>(Object)": lambda vm, this, detail: _make(
            vm, this, text_of(vm, detail), detail if vm.is_instance(detail, THROWABLE) else this
        ),
        **{
            f"<init>({name})": lambda vm, this, detail, kind=kind: _make(
                vm, this, text_of(vm, detail, kind), this
            )
            for name, kind in PRIMITIVES.items()
        },
    },
    "java/lang/ExceptionInInitializerError": {
        "<init>(Throwable?)": lambda vm, this, cause: _make(vm, this, None, cause)
    },
    "java/lang/IndexOutOfBoundsException": {
        "<init>(int|long)": lambda vm, this, at: _make(vm, this, f"Index out of range: {at}", this)
    },
}

CLASSES = [
    Class(
        THROWABLE,
        implements="Serializable",
        state=Details,
        methods={
            **_CONSTRUCTORS,
            "addSuppressed(Throwable?)": _add_suppressed,
            "fillInStackTrace()": _fill_in,
            "getCause()": _cause,
            "getLocalizedMessage()": lambda vm, this: vm.call(
                this, "getMessage()Ljava/lang/String;"
            ),
            "getMessage()": _message,
            "getSuppressed()": _suppressed,
            "initCause(Throwable?)": _init_cause,
            "printStackTrace()": _print_trace,
            "printStackTrace(PrintStream)": _print_trace,
            "toString()": _describe,
        },
    ),
    *(
        Class(name, parent, methods={**_CONSTRUCTORS, **_OWN_CONSTRUCTORS.get(name, {})})
        for name, parent in PARENTS.items()
    ),
]
