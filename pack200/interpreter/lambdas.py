"""Lambdas and method references. Each site gets a small class of its own, written here.

So a call through a lambda is bytecode like any other, and takes none of the host's stack.
"""

# Runs interpreted.

import struct
from collections.abc import Sequence
from typing import Any, Final

from pack200.classfile import constants as cp
from pack200.classfile import opcodes as op
from pack200.classfile.mutf8 import encode
from pack200.classfile.reader import ACC_FINAL, ACC_PUBLIC, ACC_STATIC, ACC_SYNTHETIC, MAGIC
from pack200.errors import ClassFormatError
from pack200.interpreter.builtin import ClassName, Dynamic, MethodHandle, MethodType
from pack200.interpreter.kinds import Signature, class_name_of
from pack200.interpreter.model import OBJECT

LAMBDA_BOOTSTRAPS: Final = (
    "java/lang/invoke/LambdaMetafactory.metafactory",
    "java/lang/invoke/LambdaMetafactory.altMetafactory",
)
FACTORY: Final = "<lambda>"  # takes what the lambda captures, and returns it

_CONSTRUCTOR: Final = 8
_INVOKES: Final = {  # by reference kind
    5: op.INVOKEVIRTUAL,
    6: op.INVOKESTATIC,
    7: op.INVOKESPECIAL,
    _CONSTRUCTOR: op.INVOKESPECIAL,
    9: op.INVOKEVIRTUAL,
}
_SERIALIZABLE: Final = 1  # a flag of altMetafactory
_BOXES: Final = {
    "Z": ("Ljava/lang/Boolean;", "booleanValue"),
    "B": ("Ljava/lang/Byte;", "byteValue"),
    "C": ("Ljava/lang/Character;", "charValue"),
    "S": ("Ljava/lang/Short;", "shortValue"),
    "I": ("Ljava/lang/Integer;", "intValue"),
    "J": ("Ljava/lang/Long;", "longValue"),
    "F": ("Ljava/lang/Float;", "floatValue"),
    "D": ("Ljava/lang/Double;", "doubleValue"),
}
_UNBOXED: Final = {box: primitive for primitive, (box, _) in _BOXES.items()}
_FAMILIES: Final = {"J": 1, "F": 2, "D": 3, "L": 4, "[": 4, "V": 5}  # how far from the `int` opcode
_WIDENINGS: Final = {
    (0, 1): op.I2L,
    (0, 2): op.I2F,
    (0, 3): op.I2D,
    (1, 2): op.L2F,
    (1, 3): op.L2D,
    (2, 3): op.F2D,
}


def lambda_class(name: str, site: Dynamic) -> bytes:
    """The class file for a site whose bootstrap method is one of `LAMBDA_BOOTSTRAPS`."""
    try:
        match site.arguments:
            case (MethodType(erased), MethodHandle() as target, MethodType(exact), *extras):
                markers, bridges = _alternatives(extras)
                writer = _Writer(name, Signature(site.descriptor))
                for descriptor in dict.fromkeys([erased, *bridges]):
                    writer.forward(site.name, Signature(descriptor), Signature(exact), target)
                return writer.finish(markers)
    except (ValueError, KeyError, struct.error):  # counts that disagree, or that do not fit
        pass
    raise ClassFormatError("a lambda's bootstrap arguments are malformed")


def _alternatives(extras: Sequence[Any]) -> tuple[list[str], list[str]]:
    """The further interfaces and descriptors that `altMetafactory` asks for."""
    markers = [extra.name for extra in extras if isinstance(extra, ClassName)]
    if extras and isinstance(extras[0], int) and extras[0] & _SERIALIZABLE:
        markers.append("java/io/Serializable")
    return markers, [extra.descriptor for extra in extras if isinstance(extra, MethodType)]


def _family(descriptor: str) -> int:
    return _FAMILIES.get(descriptor[0], 0)


def _u2(*values: int) -> bytes:
    return struct.pack(f">{len(values)}H", *values)


class _Writer:
    def __init__(self, name: str, factory: Signature) -> None:
        self.name = name
        self.factory = factory
        self.captured = [(f"arg${at}", each) for at, each in enumerate(factory.parameters)]
        self.pool: dict[bytes, int] = {}
        self.methods: list[bytes] = []
        self.code = bytearray()

    def forward(self, name: str, erased: Signature, exact: Signature, target: MethodHandle) -> None:
        """Add the interface's method, which passes all on to the target."""
        signature = Signature(target.descriptor)
        wanted, result = signature.parameters, signature.result
        if target.kind == _CONSTRUCTOR:
            result = f"L{target.owner};"
            self.emit(op.NEW, self.cls(target.owner), op.DUP)
        elif _INVOKES[target.kind] != op.INVOKESTATIC:
            wanted = [f"L{OBJECT};", *wanted]
        for field in self.captured:
            self.emit(op.ALOAD_0, op.GETFIELD, self.member(cp.FIELDREF, self.name, *field))
        local = 1
        passed = wanted[len(self.captured) :]
        for given, actual, needed in zip(erased.parameters, exact.parameters, passed, strict=True):
            local = self.load(given, local)
            self.convert(given, actual)
            self.convert(actual, needed)
        self.emit(_INVOKES[target.kind], self.member(cp.METHODREF, *target[1:]))
        if erased.result != "V":
            self.convert(result, erased.result)
        self.emit(op.IRETURN + _family(erased.result))
        self.add_method(ACC_PUBLIC, name, erased.descriptor, 2 * len(wanted) + 4, local)

    def finish(self, markers: list[str]) -> bytes:
        self._add_factory()
        interfaces = [self.cls(name) for name in [class_name_of(self.factory.result), *markers]]
        fields = [
            _u2(0) + self.utf8(name) + self.utf8(kind) + _u2(0) for name, kind in self.captured
        ]
        fields.append(_u2(ACC_STATIC) + self.utf8("only") + self.utf8(self.factory.result) + _u2(0))
        body = _u2(ACC_FINAL | ACC_SYNTHETIC) + self.cls(self.name) + self.cls(OBJECT)
        for rows in (interfaces, fields, self.methods, []):
            body += _u2(len(rows)) + b"".join(rows)
        return MAGIC + _u2(0, 52, len(self.pool) + 1) + b"".join(self.pool) + body

    def _add_factory(self) -> None:
        self.emit(op.NEW, self.cls(self.name))
        local = 0
        for name, descriptor in self.captured:
            self.emit(op.DUP)
            local = self.load(descriptor, local)
            self.emit(op.PUTFIELD, self.member(cp.FIELDREF, self.name, name, descriptor))
        if not self.captured:  # as in HotSpot, such a site always gives the same object
            only = self.member(cp.FIELDREF, self.name, "only", self.factory.result)
            self.emit(op.PUTSTATIC, only, op.RETURN)
            self.add_method(ACC_STATIC, "<clinit>", "()V", 1, 0)
            self.emit(op.GETSTATIC, only)
        self.emit(op.ARETURN)
        self.add_method(ACC_STATIC, FACTORY, self.factory.descriptor, 4, local)

    def load(self, descriptor: str, local: int) -> int:
        """Push a parameter, and return where the next one lies."""
        self.emit(op.ILOAD + _family(descriptor), local)
        return local + (2 if descriptor in ("J", "D") else 1)

    def convert(self, given: str, wanted: str) -> None:
        if given == wanted:
            return
        if given in _BOXES and wanted in _BOXES:
            if _family(given) != _family(wanted):
                self.emit(_WIDENINGS[_family(given), _family(wanted)])
        elif given in _BOXES:
            box = _BOXES[given][0]
            self.call(op.INVOKESTATIC, box, "valueOf", f"({given}){box}")
        elif wanted in _BOXES:
            primitive = _UNBOXED.get(given, wanted)
            box, getter = _BOXES[primitive]
            self.convert(given, box)
            self.call(op.INVOKEVIRTUAL, box, getter, f"(){primitive}")
            self.convert(primitive, wanted)
        elif wanted != f"L{OBJECT};":
            self.emit(op.CHECKCAST, self.cls(class_name_of(wanted)))

    def call(self, opcode: int, owner: str, name: str, descriptor: str) -> None:
        self.emit(opcode, self.member(cp.METHODREF, class_name_of(owner), name, descriptor))

    def emit(self, *parts: int | bytes) -> None:
        for part in parts:
            self.code += bytes([part]) if isinstance(part, int) else part

    def add_method(self, flags: int, name: str, descriptor: str, stack: int, size: int) -> None:
        code = struct.pack(">HHI", stack, size, len(self.code)) + self.code + _u2(0, 0)
        attribute = self.utf8("Code") + len(code).to_bytes(4) + code
        self.methods.append(
            _u2(flags) + self.utf8(name) + self.utf8(descriptor) + _u2(1) + attribute
        )
        self.code = bytearray()

    def constant(self, tag: int, body: bytes) -> bytes:
        return _u2(self.pool.setdefault(bytes([tag]) + body, len(self.pool) + 1))

    def utf8(self, text: str) -> bytes:
        raw = encode(text)
        return self.constant(cp.UTF8, _u2(len(raw)) + raw)

    def cls(self, name: str) -> bytes:
        return self.constant(cp.CLASS, self.utf8(name))

    def member(self, tag: int, owner: str, name: str, descriptor: str) -> bytes:
        pair = self.constant(cp.NAME_AND_TYPE, self.utf8(name) + self.utf8(descriptor))
        return self.constant(tag, self.cls(owner) + pair)
