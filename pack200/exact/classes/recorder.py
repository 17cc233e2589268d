"""Makes the record from which a segment's classes get their original bytes back."""

from collections.abc import Callable, Iterator
from typing import Final, TypeAlias, final

from librt.strings import BytesWriter
from mypy_extensions import i64

from pack200.errors import Pack200Error
from pack200.exact.classes.catalogue import Catalogue
from pack200.exact.classes.model import Model
from pack200.exact.classes.original import Original, unlike
from pack200.exact.classes.record import Record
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
_FIRST_PATIENCE: Final = 24

Reading: TypeAlias = Callable[[], tuple[Constants, Iterator[Draft]]]
"""Reads a segment afresh. Gives all its constants, and its drafts, each valid until the next."""


def record_classes(
    read: Reading, originals: list[bytes], limits: Limits
) -> tuple[list[bytes], int]:
    """The record, in pieces that are best compressed apart, and how much of it is fallback.

    Each class is restored as soon as it is described, and held whole if it does not come back. Then
    the finished bytes must give the answers that were used. A class that failed may have left
    traces which no unpacker will see, so after one of those all are restored once more.
    """
    for all_whole in False, True:
        constants, drafts = read()
        recorder = _Recorder(constants, limits, all_whole)
        for original in originals:
            recorder.add(next(drafts), original)
        pieces = recorder.finish()
        record = b"".join(pieces)
        if recorder.has_proved(record) or _restores(record, read, originals, limits):
            return pieces, recorder.fallback_size
    raise AssertionError("classes that are held whole did not come back")


def _restores(record: bytes, read: Reading, originals: list[bytes], limits: Limits) -> bool:
    constants, drafts = read()
    try:
        restorer = ClassRestorer(record, constants, Budget(limits))
        return all(restorer.restore(next(drafts)) == original for original in originals)
    except Pack200Error:
        return False


@final
class _Recorder:
    def __init__(self, constants: Constants, limits: Limits, all_whole: bool) -> None:
        self._all_whole: Final = all_whole
        self._has_failed = False
        restorer = ClassRestorer(_EMPTY_RECORD, constants, Budget(limits))
        self.fallback_size: int = 0  # bytes spent on classes that no style explains
        self._restorer: Final = restorer
        self._record: Final = restorer.record
        self._model: Final = Model(constants, Budget(limits))
        self._catalogue: Final = Catalogue(constants, restorer.record)
        self._wholes: Final = BytesWriter()
        self._styles: Final = list(range(len(STYLES)))  # the last used first
        self._debt: i64 = 0  # the cost since other styles were last tried
        self._patience: i64 = _FIRST_PATIENCE  # the debt at which they are tried again
        self._usual: i64 = 0  # the cost for 256 nodes, when trying them last gained nothing

    def add(self, draft: Draft, original: bytes) -> None:
        """To be called for each of the segment's classes, in order."""
        record = self._record
        if self._all_whole or not self._explains(draft, original):
            self._has_failed = True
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
        return self._record.encode(self._catalogue.texts.getvalue(), self._wholes.getvalue())

    def has_proved(self, finished: bytes) -> bool:
        """Whether an unpacker that reads it will do just what the restorer here has done."""
        parsed = Record()
        parsed.read(finished)
        if self._has_failed or parsed.texts.data != self._catalogue.texts.getvalue():
            return False
        return all(
            read.goes_like(written)
            for read, written in zip(parsed.streams, self._record.streams, strict=True)
        )

    def _explains(self, draft: Draft, original: bytes) -> bool:
        try:
            self._describe(draft, original)
            is_back = self._restorer.restore(draft) == original
        except Pack200Error:
            return False
        return is_back and all(each.taken == each.size for each in self._record.class_streams)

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
        """Leaves that style's answers written. Trying all is slow, so it must have a reason."""
        style = self._model.style
        nodes = self._model.graph.count()
        fair = 6 + (8 + 3 * self._usual // 2) * nodes // 256
        cost = self._try(draft, style, 4 * fair, witness)
        if cost <= fair and (cost <= _CHANGE_COST or self._debt + cost <= self._patience):
            self._debt += cost
            self._usual -= (self._usual + 15) // 16
            return style
        best = self._search(draft, cost, 4 * fair, witness)
        cost = self._try(draft, best, _ANY_COST, witness)
        if cost == _ANY_COST:
            raise unlike()
        self._debt = 0
        self._patience = 2 * self._patience if best == style else i64(_FIRST_PATIENCE)
        self._usual = 256 * cost // nodes if best == style or cost > fair else i64(0)
        self._styles.remove(best)
        self._styles.insert(0, best)
        return best

    def _search(self, draft: Draft, least: i64, most: i64, witness: Witness) -> i64:
        """The cheapest style or, if all cost over `most`, the one that gets furthest for that."""
        placed = self._model.numbering.order
        best = current = self._model.style
        furthest = placed.size
        for style in self._styles:
            if style != current and least > _CHANGE_COST:
                cost = self._try(draft, style, min(most, least - _CHANGE_COST - 1), witness)
                if cost + _CHANGE_COST < least:
                    best = style
                    least = cost + _CHANGE_COST
                elif least == _ANY_COST and placed.size > furthest:
                    best = style
                    furthest = placed.size
        return best

    def _try(self, draft: Draft, style: i64, most: i64, witness: Witness) -> i64:
        """What the style costs, or `_ANY_COST` if that is over `most`."""
        witness.start_style(most)
        try:
            self._model.order(draft, style, witness)
        except Pack200Error:
            return _ANY_COST
        return witness.cost()
