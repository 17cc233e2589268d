"""The instructions that use fields and methods: constructors, `super` calls, protected access."""

from mypy_extensions import i64

from pack200.classfile import opcodes as op
from pack200.classfile.reader import ACC_PROTECTED
from pack200.errors import ClassFormatError
from pack200.verifier import types as t
from pack200.verifier.constraints import Instructions
from pack200.verifier.context import Class, Method, Reference
from pack200.verifier.frame import Frame
from pack200.verifier.hierarchy import Declaration
from pack200.verifier.names import shown
from pack200.verifier.subtyping import includes


def access_field(this: Class, frame: Frame, opcode: i64, index: i64) -> None:
    field = this.reference(index)
    if opcode >= op.GETFIELD and field.owner >= t.ARRAY_OF and not frame.inferring:
        raise ClassFormatError("expected a field of a class, found one of an array")
    if opcode == op.PUTFIELD:
        _put_field(this, frame, field)
    elif opcode == op.PUTSTATIC:
        frame.pop(field.signature.result)
    else:
        if opcode == op.GETFIELD:
            _check_protected(this, frame, field, frame.pop(field.owner))
        frame.push(field.signature.result)


def invoke(
    method: Method, instructions: Instructions, frame: Frame, opcode: i64, index: i64
) -> None:
    this = method.owner
    callee = this.reference(index)
    frame.pop_parameters(callee.signature)
    if callee.is_initializer:
        _construct(this, instructions, frame, callee)
    elif opcode == op.INVOKESPECIAL:
        check_special_call(this, frame, index)
        frame.pop(this.type)
    elif opcode == op.INVOKEVIRTUAL:
        _check_protected(this, frame, callee, frame.pop(callee.owner))
    elif opcode == op.INVOKEINTERFACE:
        frame.pop(callee.owner)
    frame.push_result(callee.signature)


def check_special_call(this: Class, frame: Frame, index: i64) -> None:
    """`invokespecial` may name only this class, a superclass or a direct superinterface."""
    owner = this.reference(index).owner
    if owner == this.type or owner == this.declaration.superclass:
        return
    this.hierarchy.budget.spend(len(this.declaration.interfaces) + len(this.lineage))
    is_legal = includes(this.lineage, owner) or (
        not frame.inferring and owner in this.declaration.interfaces
    )
    if not is_legal and not this.lineage[-1].seen and owner < t.ARRAY_OF:
        is_legal = not this.hierarchy.find(owner).is_interface() and frame.accepts(this.type, owner)
    if not is_legal:
        raise ClassFormatError(
            "expected a method of this class, a superclass or a direct superinterface, "
            f"found one of {this.hierarchy.types.describe(owner)}"
        )


def _put_field(this: Class, frame: Frame, field: Reference) -> None:
    """A constructor may set its own fields before super(); in inference, even to `this`."""
    type = field.signature.result
    if frame.inferring and _is_early(this, frame, field) and frame.accepts(this.type, type):
        type = t.UNINITIALIZED_THIS
    frame.pop(type)
    if _is_early(this, frame, field):
        frame.pop(t.UNINITIALIZED_THIS)
    else:
        _check_protected(this, frame, field, frame.pop(field.owner))


def _is_early(this: Class, frame: Frame, field: Reference) -> bool:
    """Whether the uninitialized `this` is on top of the stack, and declares the field."""
    return (
        frame.top() == t.UNINITIALIZED_THIS
        and field.owner == this.type
        and (field.name, field.descriptor) in this.declaration.members
    )


def _construct(this: Class, instructions: Instructions, frame: Frame, callee: Reference) -> None:
    if callee.signature.result != t.VOID:
        raise frame.mismatch(t.VOID, "as a constructor's result", callee.signature.result)
    receiver = frame.pop(t.ANY_REFERENCE)
    describe = this.hierarchy.types.describe
    if receiver == t.UNINITIALIZED_THIS:
        if callee.owner != this.type and callee.owner != this.declaration.superclass:
            raise ClassFormatError(
                "expected a constructor of this class or its superclass, "
                f"found one of {describe(callee.owner)}"
            )
        frame.replace(receiver, this.type)
        frame.this_uninitialized = False
        frame.locals_changed = True
    elif t.is_new(receiver):
        created = instructions.operands[receiver - t.UNINITIALIZED]
        if callee.owner != created:
            raise ClassFormatError(
                f"expected a constructor of {describe(created)}, "
                f"found one of {describe(callee.owner)}"
            )
        _check_protected(this, frame, callee, created)
        frame.replace(receiver, created)
    else:
        raise ClassFormatError(f"expected an uninitialized object, found {describe(receiver)}")


def _check_protected(this: Class, frame: Frame, member: Reference, receiver: i64) -> None:
    """A protected member inherited from another package is only for our own kind of object."""
    if receiver == this.type or receiver == t.NULL or member.owner == this.type:
        return
    hierarchy = this.hierarchy
    hierarchy.budget.spend(len(this.lineage))
    is_inherited = includes(this.lineage, member.owner)
    if member.owner >= t.ARRAY_OF or (this.lineage[-1].seen and not is_inherited):
        return
    if receiver >= t.ARRAY_OF and member.owner == t.OBJECT and member.name == b"clone":
        return  # an array's clone is public
    holder = _protecting_class(this, member)
    if holder is None:
        return
    describe = hierarchy.types.describe
    if is_inherited and holder.seen:
        # Not even an interface may call Object's protected methods on just any Object.
        if (receiver == t.OBJECT and not frame.inferring) or not frame.accepts(receiver, this.type):
            what = f"for the protected {describe(holder.type)}.{shown(member.name)}"
            raise frame.mismatch(this.type, what, receiver)
    elif receiver >= t.ARRAY_OF or not includes(hierarchy.lineage(receiver), this.type):
        unseen = holder if is_inherited else this.lineage[-1]
        claim = f"{describe(member.owner)}.{shown(member.name)} is not a protected member"
        hierarchy.assume(unseen, f"{claim} inherited through {describe(unseen.type)}")


def _protecting_class(this: Class, member: Reference) -> Declaration | None:
    """The class of another package that declares the member protected, or an unseen one."""
    key = member.name, member.descriptor
    for ancestor in this.hierarchy.lineage(member.owner):
        flags = ancestor.members.get(key)
        if flags is not None:
            is_foreign = ancestor.package != this.declaration.package
            return ancestor if flags & ACC_PROTECTED and is_foreign else None
        if not ancestor.seen:
            return ancestor
    return None
