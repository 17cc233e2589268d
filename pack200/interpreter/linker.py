"""Resolves an instruction of a running program, the first time that it is executed."""

from typing import Final, final

from mypy_extensions import i64

from pack200.classfile import opcodes as op
from pack200.classfile.reader import ACC_ABSTRACT, ACC_INTERFACE, ACC_STATIC
from pack200.errors import ClassFormatError
from pack200.interpreter import kinds, sites
from pack200.interpreter.builtin import ClassName, Dynamic, MethodType
from pack200.interpreter.dispatch import INCOMPATIBLE
from pack200.interpreter.kinds import Signature
from pack200.interpreter.lambdas import FACTORY, LAMBDA_BOOTSTRAPS, lambda_class
from pack200.interpreter.machine import Machine
from pack200.interpreter.model import OBJECT, JavaClass, Method
from pack200.interpreter.resolution import ABSTRACT_METHOD, lacking, resolve_method, resolve_virtual
from pack200.interpreter.routine import Instruction, Routine, Site
from pack200.interpreter.runtime import Runtime
from pack200.interpreter.signals import Fault
from pack200.interpreter.symbols import Reference, Symbols

_ARRAY_TYPES: Final = {4: "[Z", 5: "[C", 6: "[F", 7: "[D", 8: "[B", 9: "[S", 10: "[I", 11: "[J"}
_LINK_STEPS: Final = 200


@final
class Vm(Runtime):
    """The whole machine: a runtime whose instructions can be linked to it."""

    def link(self, routine: Routine, instruction: Instruction) -> Site:
        self.spend(_LINK_STEPS)
        return _link(self, routine.method.owner, routine.symbols, instruction)


def _link(vm: Runtime, caller: JavaClass, symbols: Symbols, instruction: Instruction) -> Site:
    opcode, index = instruction.opcode, instruction.operand
    if opcode <= op.LDC2_W:
        return sites.Constant(vm, instruction.kind, _constant(vm, caller, symbols, index))
    if opcode <= op.PUTFIELD:
        return _link_field(vm, symbols.reference(index), opcode)
    if opcode <= op.INVOKEINTERFACE:
        return _link_call(vm, caller, symbols.reference(index), opcode)
    if opcode == op.INVOKEDYNAMIC:
        dynamic = symbols.constant(index)
        assert isinstance(dynamic, Dynamic)
        return sites.DirectCall(vm, _bootstrap(vm, caller, dynamic, dynamic.descriptor))
    if opcode == op.NEW:
        cls = vm.load(symbols.class_name(index))
        if cls.flags & (ACC_ABSTRACT | ACC_INTERFACE):
            raise Fault("java/lang/InstantiationError", cls.java_name())
        return sites.NewObject(vm, cls)
    if opcode == op.CHECKCAST or opcode == op.INSTANCEOF:
        return sites.TypeTest(vm, symbols.class_name(index), opcode == op.CHECKCAST)
    return link_new_array(vm, symbols, instruction)


def link_new_array(machine: Machine, symbols: Symbols, instruction: Instruction) -> Site:
    operand = instruction.operand
    if instruction.opcode == op.MULTIANEWARRAY:
        name = symbols.class_name(operand)
    elif instruction.opcode == op.ANEWARRAY:
        name = kinds.array_name(symbols.class_name(operand))
    elif operand in _ARRAY_TYPES:
        name = _ARRAY_TYPES[operand]
    else:
        raise ClassFormatError(f"newarray has the unknown type {operand}")
    return sites.NewArray(machine, machine.loader.load(name), max(instruction.extra, 1))


def _constant(vm: Runtime, caller: JavaClass, symbols: Symbols, index: i64) -> object:
    constant = symbols.constant(index)
    if isinstance(constant, str):
        return vm.intern(constant)
    if isinstance(constant, ClassName):
        return vm.mirror(vm.load(constant.name))
    # Every instruction that loads it gets the same value. Equal method types are one object.
    key: object = constant if isinstance(constant, MethodType) else (symbols, index)
    if key not in vm.globals:
        if isinstance(constant, Dynamic):
            method = _bootstrap(vm, caller, constant, "()" + constant.descriptor)
            vm.globals[key] = vm.invoke(method, [])
        else:
            vm.globals[key] = vm.new(f"java/lang/invoke/{type(constant).__name__}", constant)
    return vm.globals[key]


def _link_field(vm: Runtime, reference: Reference, opcode: i64) -> Site:
    field = vm.field(reference.owner, reference.name, reference.signature.descriptor)
    if field.is_static != (opcode <= op.PUTSTATIC):
        owner = vm.load(reference.owner)
        raise _wrong_staticness(field.is_static, f"field {owner.java_name()}.{field.name}")
    if field.is_static:
        return sites.StaticAccess(vm, field, opcode == op.PUTSTATIC)
    return sites.FieldAccess(vm, field, opcode == op.PUTFIELD)


def _link_call(vm: Runtime, caller: JavaClass, reference: Reference, opcode: i64) -> Site:
    owner = vm.load(reference.owner)
    is_virtual = opcode == op.INVOKEVIRTUAL or opcode == op.INVOKEINTERFACE
    if opcode == op.INVOKESPECIAL and reference.name != "<init>":
        parent = caller.superclass
        if parent is not None and not owner.is_interface and parent.is_subtype_of(owner):
            owner = parent  # `super.m()` starts at the direct superclass, whichever one it names
    resolve = resolve_virtual if is_virtual else resolve_method
    method = resolve(owner, reference.name, reference.signature)
    if method.is_static != (opcode == op.INVOKESTATIC):
        raise _wrong_staticness(method.is_static, f"method {method}")
    if is_virtual:
        return sites.VirtualCall(vm, method)
    if method.is_abstract:
        raise Fault(ABSTRACT_METHOD, str(method))
    if method.name == "<init>" and method.owner.name == OBJECT:
        return sites.Constant(vm, kinds.VOID, None)  # it is empty, and every `new` ends in it
    return sites.DirectCall(vm, method)


def _wrong_staticness(is_static: bool, member: str) -> Fault:
    return Fault(INCOMPATIBLE, f"Expected {'non-static' if is_static else 'static'} {member}")


def _bootstrap(vm: Runtime, caller: JavaClass, dynamic: Dynamic, descriptor: str) -> Method:
    """The static method that takes a dynamic site's operands."""
    name = f"{dynamic.bootstrap.owner}.{dynamic.bootstrap.name}"
    signature = Signature(descriptor)
    vm.allocate(1024 + 64 * (len(descriptor) + len(dynamic.arguments)))
    if name in LAMBDA_BOOTSTRAPS:
        class_name = f"{caller.name}$$Lambda/{len(vm.loader.classes)}"
        return resolve_method(
            vm.loader.define(lambda_class(class_name, dynamic)), FACTORY, signature
        )
    if name not in vm.library.bootstraps:
        raise lacking(f"a way to run the bootstrap method {name}")
    method = Method(vm.load(OBJECT), dynamic.name, signature, ACC_STATIC)
    method.native = vm.call_library(vm.library.bootstraps[name], [dynamic])
    return method
