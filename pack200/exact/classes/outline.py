"""What each piece of a draft is, and the order in which the original class had them."""

from typing import Final, final

from mypy_extensions import i32, i64

from pack200.exact.classes.record import Answers
from pack200.format import draft as pieces
from pack200.format.constants import Constants
from pack200.format.draft import Draft
from pack200.ints import IntList, zeros

# A piece's role is its place here. Attributes start out in this order, which is javac's.
ROLES: Final = """
    head field method other ConstantValue Code LineNumberTable LocalVariableTable
    LocalVariableTypeTable StackMapTable Exceptions AnnotationDefault MethodParameters Deprecated
    Synthetic Signature RuntimeVisibleAnnotations RuntimeInvisibleAnnotations
    RuntimeVisibleTypeAnnotations RuntimeInvisibleTypeAnnotations RuntimeVisibleParameterAnnotations
    RuntimeInvisibleParameterAnnotations SourceFile SourceDebugExtension EnclosingMethod NestHost
    NestMembers Record PermittedSubclasses BootstrapMethods InnerClasses ScalaInlineInfo ScalaSig
    Scala self
""".split()  # noqa: SIM905
_ROLE_COUNT: Final[i64] = len(ROLES)
HEAD: Final = 0  # also the pieces that are only a count
FIELD: Final = 1
METHOD: Final = 2
OTHER: Final = 3
CODE: Final = 5
LOCALS: Final = 7
LOCAL_TYPES: Final = 8
FRAMES: Final = 9
SIGNATURE: Final = 15
NEST_MEMBERS: Final = 26
BOOTSTRAP_METHODS: Final = 29
INNER_CLASSES: Final = 30
SELF: Final = 34  # no piece, but the rows of InnerClasses up to the class's own

# The kind of piece decides these roles, whatever an attribute is called.
_BY_KIND: Final = bytes(
    [HEAD, FIELD, METHOD, CODE, OTHER, OTHER, INNER_CLASSES, BOOTSTRAP_METHODS, HEAD, HEAD]
)
_BY_NAME: Final = {
    name.encode(): role for role, name in enumerate(ROLES[:SELF]) if role not in _BY_KIND
}
_MOST_SORTED: Final = 32  # sorting is quadratic


@final
class Outline:
    """It learns, pair by pair, which attribute goes before which."""

    def __init__(self, constants: Constants) -> None:
        self.order: Final = IntList()  # all the pieces
        self.roles: Final = IntList()  # by piece
        self.methods_at: i64 = 0  # in `order`, the count of methods
        self.class_at: i64 = 0  # and the count of the class's attributes
        self._constants: Final = constants
        self._named: Final = zeros(constants.count())  # the role for each name met so far
        self._flipped = zeros(0)  # by kind of holder and two roles
        self._sorted: Final = IntList()
        self.forget()

    def forget(self) -> None:
        self._flipped = zeros(4 * _ROLE_COUNT * _ROLE_COUNT)

    def arrange(self, draft: Draft, answers: Answers) -> None:
        count = draft.piece_count()
        self.roles.size = self.order.size = 0
        for piece in range(count):
            self.roles.put(self._role(draft, piece))
        piece = 0
        while piece < count:
            kind = draft.kind(piece)
            if kind == pieces.METHOD_COUNT:
                self.methods_at = piece
            elif kind == pieces.CLASS:
                self.class_at = piece
            self.order.put(piece)
            piece += 1
            if kind < pieces.CODE:
                piece = self._attributes(draft, piece, kind, answers)

    def _role(self, draft: Draft, piece: i64) -> i64:
        role: i64 = _BY_KIND[draft.kind(piece)]
        if role != OTHER:
            return role
        name = draft.gap_constant(draft.first_gap(piece))
        if not self._named[name]:
            self._named[name] = i32(_BY_NAME.get(self._constants.text(name), OTHER))
        return i64(self._named[name])

    def _attributes(self, draft: Draft, piece: i64, holder: i64, answers: Answers) -> i64:
        """Add the attributes that start at `piece` to `order`. Returns the piece after them."""
        found = self._sorted
        start = found.size
        while pieces.CODE <= draft.kind(piece) <= pieces.BOOTSTRAP_METHODS:
            if (draft.kind(piece) == pieces.CODE_ATTRIBUTE) == (holder == pieces.CODE):
                found.put(piece)
            elif holder == pieces.CODE:
                break
            piece += 1
        end = found.size
        if end - start <= _MOST_SORTED:
            for at in range(start + 1, end):
                self._insert(start, at, holder, answers)
        for at in range(start, end):
            self.order.put(found.at(at))
            if draft.kind(found.at(at)) == pieces.CODE:
                self._attributes(draft, found.at(at) + 1, pieces.CODE, answers)
        found.size = start
        return piece

    def _insert(self, start: i64, at: i64, holder: i64, answers: Answers) -> None:
        found = self._sorted
        piece = found.at(at)
        while at > start and self._goes_before(piece, found.at(at - 1), holder, answers):
            found.values[at] = found.values[at - 1]
            at -= 1
        found.values[at] = i32(piece)

    def _goes_before(self, piece: i64, other: i64, holder: i64, answers: Answers) -> bool:
        role = self.roles.at(piece)
        other_role = self.roles.at(other)
        pair = (holder * _ROLE_COUNT + min(role, other_role)) * _ROLE_COUNT + max(role, other_role)
        predicted = (role < other_role) != (self._flipped[pair] != 0)
        if not answers.swap(other, piece, predicted):
            return predicted
        self._flipped[pair] ^= 1
        return not predicted
