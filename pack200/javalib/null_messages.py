"""The message of a NullPointerException that an instruction raised: what failed, and why."""

from collections import defaultdict
from collections.abc import Callable
from itertools import accumulate

from pack200.classfile import opcodes as op
from pack200.interpreter import actions, kinds
from pack200.interpreter.model import Method
from pack200.interpreter.routine import Instruction, has_receiver
from pack200.interpreter.runtime import Runtime
from pack200.interpreter.symbols import Reference
from pack200.javalib.core import PRIMITIVE_NAMES
from pack200.javalib.values import LOOP_STEPS

_MAX_DEPTH = 5  # of the expression that is shown
_ABRIDGED = ("java.lang.Object", "java.lang.String")
_ELEMENTS = ["int", "long", "float", "double", "object", "byte/boolean", "char", "short"]
_FAILED = {
    **{op.IALOAD + at: f"load from {name} array" for at, name in enumerate(_ELEMENTS)},
    **{op.IASTORE + at: f"store to {name} array" for at, name in enumerate(_ELEMENTS)},
    op.ARRAYLENGTH: "read the array length",
    op.ATHROW: "throw exception",
    op.MONITORENTER: "enter synchronized block",
    op.MONITOREXIT: "exit synchronized block",
}


def blame(vm: Runtime) -> Callable[[], str] | None:
    """If the current instruction met null, a function that makes the message."""
    if vm.depth == 0:
        return None
    frame = vm.frames[vm.depth - 1]
    method, index, instruction = frame.routine.method, frame.index, frame.instruction()
    uses_object = instruction.opcode in _FAILED or has_receiver(instruction.opcode)
    if not uses_object or vm.slots.references[frame.base + instruction.slot] or is_hidden(method):
        return None
    return lambda: _Inquiry(vm, method, index).message()


def is_hidden(method: Method) -> bool:
    """Java shows no trace of the class that it makes for a lambda."""
    return "$$Lambda/" in method.owner.name


class _Inquiry:
    """Follows the code backwards from the instruction that failed."""

    def __init__(self, vm: Runtime, method: Method, index: int) -> None:
        self.vm, self.method, self.index = vm, method, index
        self.routine = vm.routine(method)
        self.code = self.routine.instructions
        self.before: dict[int, list[int]] = defaultdict(list)
        for at, each in enumerate(self.code):
            onward = [at + 1] * each.falls_through() + (each.targets() if each.jumps() else [])
            for successor in onward if each.stack else ():
                vm.spend(LOOP_STEPS)
                self.before[successor].append(at)

    def message(self) -> str:
        instruction = self.code[self.index]
        if instruction.opcode in _FAILED:
            failed = _FAILED[instruction.opcode]
        elif instruction.opcode <= op.PUTFIELD:
            verb = "read" if instruction.opcode == op.GETFIELD else "assign"
            failed = f'{verb} field "{self._member(instruction).name}"'
        else:
            failed = f'invoke "{_method_text(self._member(instruction))}"'
        source = self._source(self.index, instruction.slot)
        cause = self._expression(self.index, instruction.slot, _MAX_DEPTH)
        if source is None or cause is None:
            return f"Cannot {failed}"
        returned = "the return value of " if _is_call(self.code[source]) else ""
        return f'Cannot {failed} because {returned}"{cause}" is null'

    def _member(self, instruction: Instruction) -> Reference:
        return self.routine.symbols.reference(instruction.operand)

    def _source(self, index: int, slot: int) -> int | None:
        """The instruction that filled a slot of the stack, if there is only one."""
        found, seen, pending = set(), set(), [(index, slot)]
        while pending:
            self.vm.spend(LOOP_STEPS)
            if (place := pending.pop()) in seen:
                continue
            seen.add(place)
            index, slot = place
            for at in self.before[index]:
                each = self.code[at]
                offset = slot - each.slot
                if each.action == actions.DUPLICATE and offset >= 0:
                    order = actions.BEHAVIOURS[each.opcode].pushed
                    pending.append((at, each.slot + int(chr(order[offset]))))
                elif offset < 0 or each.opcode == op.CHECKCAST or self._sets_local(each):
                    pending.append((at, slot))
                else:
                    found.add(at)
        return found.pop() if len(found) == 1 else None

    def _sets_local(self, instruction: Instruction) -> bool:
        return instruction.slot < self.routine.locals

    def _expression(self, index: int, slot: int, depth: int) -> str | None:
        source = self._source(index, slot)
        if source is None or depth == 0:
            return None
        each = self.code[source]
        if each.action in (actions.COPY_WHOLE, actions.COPY_REFERENCE):
            return self._variable(each.operand, each.pc)
        if each.opcode <= op.SIPUSH:
            return "null" if each.opcode == op.ACONST_NULL else str(each.operand)
        if each.opcode in (op.IALOAD, op.AALOAD):
            array = self._expression(source, each.slot, depth - 1)
            return f"{array or '...'}[{self._expression(source, each.slot + 1, depth) or '...'}]"
        if each.opcode == op.GETSTATIC:
            return f"{_class_text(self._member(each).owner)}.{self._member(each).name}"
        if each.opcode == op.GETFIELD:
            holder = self._expression(source, each.slot, depth - 1)
            return (f"{holder}." if holder else "") + self._member(each).name
        return _method_text(self._member(each)) if _is_call(each) else None

    def _variable(self, local: int, pc: int) -> str:
        symbols = self.routine.symbols
        rows = symbols.file.find(self.routine.code.attributes, b"LocalVariableTable")
        for _ in range(rows.u2() if rows else 0):
            assert rows
            self.vm.spend(LOOP_STEPS)
            start, length, name, _descriptor, slot = (rows.u2() for _ in range(5))
            if slot == local and start <= pc <= start + length:
                return symbols.text(name)
        starts = [*accumulate(map(kinds.width, self.method.argument_kinds), initial=0)][:-1]
        if local not in starts or self._was_assigned(local):
            return f"<local{local}>"
        position = starts.index(local) + self.method.is_static
        return f"<parameter{position}>" if position else "this"

    def _was_assigned(self, local: int) -> bool:
        """On some way to the failure that does not loop back."""
        on_the_way = {self.index}
        for at in range(self.index, -1, -1):
            self.vm.spend(LOOP_STEPS)
            if at in on_the_way:
                if self.code[at].slot == local and self.code[at].opcode != op.IINC:
                    return True
                on_the_way.update(self.before[at])
        return False


def _is_call(instruction: Instruction) -> bool:
    return op.INVOKEVIRTUAL <= instruction.opcode <= op.INVOKEINTERFACE


def _class_text(name: str) -> str:
    name = name.replace("/", ".")
    return name.removeprefix("java.lang.") if name in _ABRIDGED else name


def _type_text(descriptor: str) -> str:
    element = descriptor.lstrip("[")
    name = PRIMITIVE_NAMES.get(ord(element[0])) or element[1:-1].replace("/", ".")
    name = name.removeprefix("java.lang.") if name.startswith(_ABRIDGED) else name
    return name + "[]" * (len(descriptor) - len(element))


def _method_text(method: Reference) -> str:
    parameters = ", ".join(map(_type_text, method.signature.parameters))
    return f"{_class_text(method.owner)}.{method.name}({parameters})"
