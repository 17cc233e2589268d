"""Makes the record from which a segment's classes get their original bytes back."""

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64

from pack200.errors import Pack200Error
from pack200.exact.classes.catalogue import Catalogue
from pack200.exact.classes.model import Model
from pack200.exact.classes.original import Original, unlike
from pack200.exact.classes.restorer import ClassRestorer
from pack200.exact.classes.walks import STYLES
from pack200.exact.classes.witness import Witness
from pack200.format.budget import Budget
from pack200.format.constants import Constants
from pack200.format.draft import Draft
from pack200.limits import Limits

_EMPTY_RECORD: Final = b"\0"
_ANY_COST: Final = 1 << 40
_CHANGE_COST: Final = 2  # costs are roughly bytes


@final
class ClassRecorder:
    """`constants` must be complete: make the segment's `ClassBuilder` first."""

    def __init__(self, constants: Constants, limits: Limits) -> None:
        budget = Budget(limits)
        restorer = ClassRestorer(_EMPTY_RECORD, constants, budget)
        own = restorer.model.graph.constants
        self.fallback_size: int = 0  # bytes spent on classes that no style explains
        self._restorer: Final = restorer
        self._record: Final = restorer.record
        self._model: Final = Model(own, budget)
        self._catalogue: Final = Catalogue(own, restorer.record)
        self._wholes: Final = BytesWriter()
        self._styles: Final = list(range(len(STYLES)))  # the last used first

    def add(self, draft: Draft, original: bytes) -> None:
        """To be called for each of the segment's classes, in order."""
        record = self._record
        try:
            self._describe(draft, original)
            is_proved = self._restorer.restore(draft) == original
        except Pack200Error:
            is_proved = False
        if not is_proved or any(each.taken != each.size for each in record.class_streams):
            record.put_whole(len(original))
            self._wholes.write(original)
            self._model.forget()
            self._restorer.model.forget()
            self.fallback_size += len(original)
        elif 4 * record.moves.written() > self._model.numbering.order.size + 40:
            self.fallback_size += sum(
                [len(each.encode(each.kept)) for each in record.class_streams]
            )
        record.keep()

    def finish(self) -> list[bytes]:
        """The record, in pieces that are best compressed each by itself."""
        return self._record.encode(self._catalogue.texts.getvalue(), self._wholes.getvalue())

    def _describe(self, draft: Draft, data: bytes) -> None:
        model = self._model
        original = Original(data, draft, model.graph.constants)
        witness = Witness(self._record, model, original, self._catalogue)
        original.line_up(witness.entries)
        model.gather(draft, witness)
        witness.list_pool()
        style = self._choose_style(draft, witness)
        self._record.styles.write(0 if style == model.style else style + 1)
        model.style = style
        self._record.put_head()

    def _choose_style(self, draft: Draft, witness: Witness) -> i64:
        """Leaves that style's answers written."""
        best = self._model.style
        fair = 6 + self._model.graph.count() // 32
        least = self._try(draft, best, 4 * fair, witness)
        if least <= fair:
            return best
        most = 4 * fair
        first = best
        last = best
        while True:
            for style in self._styles:
                if style != first or most > 4 * fair:
                    extra = _CHANGE_COST if style != first else 0
                    cost = self._try(draft, style, min(most, least - extra - 1), witness) + extra
                    last = style
                    if cost < least:
                        best, least = style, cost
            if least < _ANY_COST or most >= _ANY_COST:
                break
            most = _ANY_COST if most > 16 * fair else 8 * most
        if least >= _ANY_COST:
            raise unlike()
        if last != best:
            self._try(draft, best, _ANY_COST, witness)
        self._styles.remove(best)
        self._styles.insert(0, best)
        return best

    def _try(self, draft: Draft, style: i64, most: i64, witness: Witness) -> i64:
        """What the style costs, or `_ANY_COST` if that is over `most`."""
        witness.start_style(most)
        try:
            self._model.order(draft, style, witness)
        except Pack200Error:
            return _ANY_COST
        return witness.cost()
