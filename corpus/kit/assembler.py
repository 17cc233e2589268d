"""Builds class files by hand, independently of the package's own writer."""

import struct

from pack200.classfile.opcodes import MNEMONICS

OPCODES = {name: opcode for opcode, name in MNEMONICS.items()}


def u2(*values):
    return b"".join((value & 0xFFFF).to_bytes(2) for value in values)


def u4(*values):
    return b"".join((value & 0xFFFF_FFFF).to_bytes(4) for value in values)


def table(rows):
    """A two-byte count, then the rows."""
    rows = list(rows)
    return u2(len(rows)) + b"".join(rows)


def assemble(*parts):
    """Bytecode from mnemonics (`"dup pop"`), single bytes and byte strings.

    `"loop:"` sets a label, `"@loop"` is a two-byte branch to it and `"@@loop"` a four-byte one.
    `"align"` pads a switch.
    """
    code, labels, branches, start = bytearray(), {}, [], 0
    for part in parts:
        if not isinstance(part, str):
            code += bytes([part & 0xFF]) if isinstance(part, int) else part
            continue
        for word in part.split():
            if word.endswith(":"):
                labels[word[:-1]] = len(code)
            elif word.startswith("@"):
                width = 2 * word.count("@")
                branches.append((len(code), width, start, word.lstrip("@")))
                code += bytes(width)
            elif word == "align":
                code += bytes(-len(code) % 4)
            else:
                start = len(code)
                code.append(OPCODES[word])
    for at, width, start, label in branches:
        code[at : at + width] = (labels[label] - start).to_bytes(width, signed=True)
    return bytes(code)


class ClassBuilder:
    """Constant methods return pool indexes; `attribute` and `code` return an attribute's bytes."""

    def __init__(self, name="T", superclass="java/lang/Object", major=49, flags=0x21, minor=0):
        self.constants, self.count = {}, 1
        self.major, self.minor, self.flags = major, minor, flags
        self.this = self.cls(name)
        self.superclass = self.cls(superclass) if superclass else 0
        self.interfaces, self.fields, self.methods, self.attributes = [], [], [], []

    def constant(self, tag, body):
        entry = bytes([tag]) + body
        if entry not in self.constants:
            self.constants[entry] = self.count
            self.count += 2 if tag in (5, 6) else 1
        return self.constants[entry]

    def utf8(self, text):
        """`bytes` are taken as they are, so any modified UTF-8 can be given."""
        raw = text.encode() if isinstance(text, str) else text
        return self.constant(1, u2(len(raw)) + raw)

    def integer(self, value):
        return self.constant(3, u4(value))

    def float(self, value):
        return self.constant(4, struct.pack(">f", value))

    def long(self, value):
        return self.constant(5, u4(value >> 32, value))

    def double(self, value):
        return self.constant(6, struct.pack(">d", value))

    def cls(self, name):
        return self.constant(7, u2(self.utf8(name)))

    def string(self, text):
        return self.constant(8, u2(self.utf8(text)))

    def name_and_type(self, name, descriptor):
        return self.constant(12, u2(self.utf8(name), self.utf8(descriptor)))

    def fieldref(self, owner, name, descriptor):
        return self.constant(9, u2(self.cls(owner), self.name_and_type(name, descriptor)))

    def methodref(self, owner, name, descriptor, interface=False):
        body = u2(self.cls(owner), self.name_and_type(name, descriptor))
        return self.constant(11 if interface else 10, body)

    def attribute(self, name, body=b""):
        return u2(self.utf8(name)) + u4(len(body)) + body

    def code(self, bytecode, stack=8, locals=8, handlers=(), attributes=()):
        """A handler is (start, end, target, class index)."""
        body = u2(stack, locals) + u4(len(bytecode)) + bytecode
        rows = table(u2(*handler) for handler in handlers)
        return self.attribute("Code", body + rows + table(attributes))

    def field(self, name, descriptor, *attributes, flags=0x9):
        self.fields.append(u2(flags, self.utf8(name), self.utf8(descriptor)) + table(attributes))

    def method(self, name, descriptor, *attributes, flags=0x9):
        self.methods.append(u2(flags, self.utf8(name), self.utf8(descriptor)) + table(attributes))

    def build(self):
        head = u4(0xCAFEBABE) + u2(self.minor, self.major, self.count) + b"".join(self.constants)
        return (
            head
            + u2(self.flags, self.this, self.superclass)
            + table(u2(index) for index in self.interfaces)
            + table(self.fields)
            + table(self.methods)
            + table(self.attributes)
        )
