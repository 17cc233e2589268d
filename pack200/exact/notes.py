"""The recipe's steps, forms and streams, each of which runs on from one segment to the next."""

from typing import Final, final

from mypy_extensions import i64

from pack200.format import annex
from pack200.format.annex import NoteReader, NoteWriter, damaged
from pack200.format.budget import Allowance
from pack200.jar.model import Entry
from pack200.limits import Limits

# How a step names a form. From `_LISTED` on, it is a place in the list of those spelled out.
_AS_BEFORE: Final = 0  # the last in the same context
_SPELLED: Final = 1
_LISTED: Final = 2
_MOST_LISTED: Final = 4096
_LONGEST_LISTED: Final = 1024
_CONTEXTS: Final = 5

TAR_CONTEXT: Final = 4


def context_of(entry: Entry) -> i64:
    """Entries that are alike in these ways mostly have the same form."""
    if not entry.data:
        return 0 if entry.name.endswith("/") else 1
    return 2 if entry.deflate else 3


@final
class NotesOut:
    def __init__(self) -> None:
        self.steps: Final = NoteWriter()
        self.forms: Final = NoteWriter()
        self._streams: list[bytes] = []
        self._places: Final[dict[bytes, int]] = {}
        self._last: Final = [b""] * _CONTEXTS

    def form(self, context: i64, form: bytes) -> None:
        if form == self._last[context]:
            self.steps.number(_AS_BEFORE)
        elif form in self._places:
            self.steps.number(_LISTED + self._places[form])
        else:
            self.steps.number(_SPELLED)
            self.forms.counted(form)
            if _is_listed(form, len(self._places)):
                self._places[form] = len(self._places)
        self._last[context] = form

    def stream(self, stream: bytes) -> None:
        self.steps.number(len(stream))
        self._streams.append(stream)

    def drain(self) -> annex.Sections:
        """All that was noted since the last call."""
        streams, self._streams = b"".join(self._streams), []
        sections = {annex.FORMS: self.forms.drain(), annex.STREAMS: streams}
        optional = {section: [data] for section, data in sections.items() if data}
        return {annex.STEPS: [self.steps.drain()], **optional}


@final
class NotesIn:
    """`allowance` pays for each use of a form, which takes one byte to ask for."""

    def __init__(self, limits: Limits) -> None:
        self.limits: Final = limits
        # Jars inside are made once as themselves, and once more as part of what holds them.
        self.allowance: Final = Allowance(limits, "expanded_size", 3 * limits.expanded_size)
        self.steps: Final = NoteReader()
        self.forms: Final = NoteReader()
        self._streams: Final = NoteReader()
        self._listed: Final[list[bytes]] = []
        self._last: Final = [b""] * _CONTEXTS

    def extend(self, sections: dict[int, bytes]) -> None:
        self.steps.extend(sections.get(annex.STEPS, b""))
        self.forms.extend(sections.get(annex.FORMS, b""))
        self._streams.extend(sections.get(annex.STREAMS, b""))

    def form(self, context: i64) -> bytes:
        step = self.steps.number()
        if step == _SPELLED:
            form = self._last[context] = self.forms.counted()
            if _is_listed(form, len(self._listed)):
                self._listed.append(form)
        elif step - _LISTED >= len(self._listed):
            raise damaged("names a form that it has not given")
        elif step != _AS_BEFORE:
            self._last[context] = self._listed[step - _LISTED]
        self.allowance.spend(len(self._last[context]))
        return self._last[context]

    def stream(self) -> bytes:
        return self._streams.take(self.steps.number())


def _is_listed(form: bytes, listed: int) -> bool:
    return len(form) <= _LONGEST_LISTED and listed < _MOST_LISTED
