"""The attribute layout language (spec-notes/attributes.md, sections 2 to 4)."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from pack200.coding.bhsd import BCI5, BRANCH5, BYTE1, SIGNED5, UNSIGNED5
from pack200.errors import ArchiveError, printable
from pack200.format import pools
from pack200.format.band import NEVER_NULL, NO_POOL, NULL_IS_MINUS_ONE, NULL_IS_ZERO, Band, Wire
from pack200.ints import IntList, zeros
from pack200.limits import Limits

INTEGER: Final = 0
REFERENCE: Final = 1
POSITION: Final = 2  # P: a code offset
NEXT_POSITION: Final = 3  # PO: a code offset, sent relative to the one before
SPAN: Final = 4  # O: a distance from the code offset before
REPEAT: Final = 5
UNION: Final = 6
CALL: Final = 7
SCOPE: Final = 8  # as SPAN, with 0 for one that reaches the end of the code

_SIZES: Final = {"V": 0, "B": 1, "H": 2, "I": 4}
_REFERENCES: Final = {
    "KI": pools.INT,
    "KJ": pools.LONG,
    "KF": pools.FLOAT,
    "KD": pools.DOUBLE,
    "KS": pools.STRING,
    "KQ": pools.FIELD_VALUE,
    "KM": pools.METHOD_HANDLE,
    "KT": pools.METHOD_TYPE,
    "KL": pools.LOADABLE_VALUE,
    "RC": pools.CLASS,
    "RS": pools.SIGNATURE,
    "RD": pools.DESCR,
    "RF": pools.FIELD,
    "RM": pools.METHOD,
    "RI": pools.IMETHOD,
    "RU": pools.UTF8,
    "RQ": pools.ALL,
    "RY": pools.INVOKE_DYNAMIC,
    "RB": pools.BOOTSTRAP_METHOD,
    "RN": pools.ANY_MEMBER,
}
_PREFIXES: Final = {"PO": NEXT_POSITION, "P": POSITION, "O": SPAN, "N": REPEAT, "T": UNION}
# Only the predefined layouts of deep archives have these. Q is a PO that may come first.
_DEEP_PREFIXES: Final = {"Q": NEXT_POSITION, "E": SCOPE} | _PREFIXES
_NO_BAND: Final = Band("", BYTE1)
_MAX_RUNS: Final = 1 << 40  # far more than any band holds, and far from overflow


@final
class Element:
    """`size` is the bytes it stores. A repeat or a call has one body, a union one for each case."""

    def __init__(self, kind: i64, size: i64, signed: bool, band: Band) -> None:
        self.kind: Final = kind
        self.size: Final = size
        self.signed: Final = signed
        self.band: Final = band
        self.bodies = vec[Body]()
        self.backward = False
        self._labels: Final = IntList()  # low tag, high tag, case; sorted
        self._byte_cases = zeros(0)

    def case(self, tag: i64) -> i64:
        """Which of a union's bodies this tag selects."""
        if 0 <= tag < len(self._byte_cases):
            return i64(self._byte_cases[tag])
        labels = self._labels
        low: i64 = 0
        high = labels.size // 3
        while low < high:
            middle = (low + high) >> 1
            if tag < labels.at(3 * middle):
                high = middle
            elif tag > labels.at(3 * middle + 1):
                low = middle + 1
            else:
                return labels.at(3 * middle + 2)
        return len(self.bodies) - 1

    def set_labels(self, labels: list[tuple[int, int, int]]) -> None:
        byte_cases = vec[i32]([i32(len(self.bodies) - 1)] * (256 if self.size == 1 else 0))
        for low, high, case in labels:
            self._labels.put(low)
            self._labels.put(high)
            self._labels.put(case)
            for tag in range(max(low, 0), min(high + 1, len(byte_cases))):
                byte_cases[tag] = case
        self._byte_cases = byte_cases


@final
class Body:
    """Elements that run in order: a whole layout, a callable, a repeat's body or a case."""

    def __init__(self) -> None:
        self.elements = vec[Element]()
        self.runs: i64 = 0  # of a callable, while band lengths are worked out
        self.called_backward = False
        self.backward_calls: Final = IntList()  # while packing, a value for each such call


@final
class Layout:
    """A parsed layout, whose elements own one band each. The attribute is `callables[0]`.

    Bands are called `name`, then one of `suffixes` or else the element's place and spelling.
    """

    def __init__(
        self, text: str, name: str, suffixes: list[str], limits: Limits, is_deep: bool = False
    ) -> None:
        self.text: Final = text
        self.bands: Final[list[Band]] = []
        self.callables: Final[list[Body]] = []
        self.widest_range = 0  # tags in a label `a-b`
        self.has_signed = False
        self._name: Final = name
        self._suffixes: Final = suffixes
        self._limits: Final = limits
        self._is_deep: Final = is_deep
        self._at = 0
        self._calls: Final[list[tuple[Element, int]]] = []
        if not text.startswith("["):
            self.callables.append(self._body(0))
        while text.startswith("[") and self._at < len(text):
            self.callables.append(self._bracketed(0))
        if self._at < len(text):
            raise self._fault("unexpected text")
        self._link_calls()

    def backward_callables(self) -> list[Body]:
        return [body for body in self.callables if body.called_backward]

    def transmit(self, wire: Wire, occurrences: i64, attr_calls: Band) -> None:
        """Carry the bands, each as long as its element runs often."""
        self.callables[0].runs += occurrences
        for body in self.backward_callables():
            calls = attr_calls.take()
            if calls < 0:
                raise attr_calls.fault(f"holds the impossible count {calls}")
            body.runs += calls
        for body in self.callables:
            _transmit(wire, body, body.runs)

    def _body(self, depth: int) -> Body:
        self._limits.check("nesting", depth)
        body = Body()
        previous = INTEGER
        while self._at < len(self.text) and self.text[self._at] != "]":
            element = self._call() if self._accept("(") else self._element(depth)
            follows_position = previous == POSITION or previous == NEXT_POSITION or self._is_deep
            if (element.kind == NEXT_POSITION or element.kind == SPAN) and not follows_position:
                raise self._fault("PO and O must follow a code offset")
            previous = int(element.kind)
            body.elements = append(body.elements, element)
        return body

    def _bracketed(self, depth: int, may_be_empty: bool = False) -> Body:
        self._expect("[")
        body = self._body(depth + 1)
        # An empty body would let a count stand for any amount of work.
        if len(body.elements) == 0 and not may_be_empty:
            raise self._fault("empty brackets")
        self._expect("]")
        return body

    def _call(self) -> Element:
        element = Element(CALL, 0, False, _NO_BAND)
        step = self._number()
        self._expect(")")
        element.backward = step <= 0
        self._calls.append((element, len(self.callables) + step))
        return element

    def _link_calls(self) -> None:
        for element, target in self._calls:
            if not self.text.startswith("[") or not 0 <= target < len(self.callables):
                raise self._fault("a call leads to no callable")
            element.bodies = append(element.bodies, self.callables[target])
            if element.backward:
                self.callables[target].called_backward = True

    def _element(self, depth: int) -> Element:
        element = self._value()
        self.bands.append(element.band)
        self.has_signed = self.has_signed or element.signed
        if element.kind == REPEAT:
            element.bodies = append(element.bodies, self._bracketed(depth))
        elif element.kind == UNION:
            self._cases(element, depth)
        return element

    def _value(self) -> Element:
        """An element up to its size letter."""
        start = self._at
        pool = _REFERENCES.get(self.text[start : start + 2], NO_POOL)
        kind, null, signed = INTEGER, NEVER_NULL, False
        if pool != NO_POOL:
            self._at += 2
            kind, null = REFERENCE, NULL_IS_ZERO if self._accept("N") else NULL_IS_MINUS_ONE
        elif not self._accept("F"):
            prefixes = _DEEP_PREFIXES if self._is_deep else _PREFIXES
            kind = next((kind for word, kind in prefixes.items() if self._accept(word)), INTEGER)
            signed = kind in (INTEGER, SPAN, UNION) and self._accept("S")
        size = _SIZES.get(self.text[self._at : self._at + 1], -1)
        if size < 0:
            raise self._fault("expected B, H, I or V")
        self._at += 1
        if kind == POSITION:
            coding = BCI5
        elif kind == NEXT_POSITION or kind == SPAN or kind == SCOPE:
            coding = BRANCH5
        elif signed:
            coding = SIGNED5
        else:
            coding = BYTE1 if size == 1 and kind != REFERENCE else UNSIGNED5
        place = len(self.bands)
        spelling = f"{place}_{self.text[start : self._at]}"
        suffix = self._suffixes[place] if self._suffixes else spelling
        return Element(kind, size, signed, Band(f"{self._name}_{suffix}", coding, pool, null))

    def _cases(self, union: Element, depth: int) -> None:
        labels = []
        while not self._accept("()"):
            self._expect("(")
            labels.append(self._label(len(union.bodies)))
            while self._accept(","):
                labels.append(self._label(len(union.bodies)))
            self._expect(")")
            union.bodies = append(union.bodies, self._bracketed(depth, may_be_empty=True))
        union.bodies = append(union.bodies, self._bracketed(depth, may_be_empty=True))
        labels.sort()
        if any(labels[at - 1][1] >= labels[at][0] for at in range(1, len(labels))):
            raise self._fault("a tag appears twice")
        union.set_labels(labels)

    def _label(self, case: int) -> tuple[int, int, int]:
        low = high = self._number()
        if self._accept("-"):
            high = self._number()
            self.widest_range = max(self.widest_range, high - low + 1)
            if high <= low:
                raise self._fault("a range must ascend")
        return low, high, case

    def _number(self) -> int:
        start = self._at
        self._accept("-")
        digits = self._at
        while self._at < min(len(self.text), digits + 10) and "0" <= self.text[self._at] <= "9":
            self._at += 1
        if self._at == digits or not -(1 << 31) <= int(self.text[start : self._at]) < 1 << 31:
            raise self._fault("expected a 32-bit number")
        return int(self.text[start : self._at])

    def _accept(self, word: str) -> bool:
        found = self._at + len(word) <= len(self.text)
        for at in range(i64(len(word))):
            found = found and ord(self.text[self._at + at]) == ord(word[at])
        if found:
            self._at += len(word)
        return found

    def _expect(self, word: str) -> None:
        if not self._accept(word):
            raise self._fault(f"expected {word}")

    def _fault(self, what: str) -> ArchiveError:
        shown = printable(self.text[:60]) + ("..." if len(self.text) > 60 else "")
        return ArchiveError(f"bad layout '{shown}' for {self._name}: {what} at index {self._at}")


def max_depth(limits: Limits) -> i64:
    """How deep a layout may run. One level of an annotation is a case, a repeat and a call."""
    return 3 * limits.nesting + 8


def _transmit(wire: Wire, body: Body, runs: i64) -> None:
    for element in body.elements:
        if element.kind == CALL:
            if not element.backward:
                target = element.bodies[0]
                target.runs = min(target.runs + runs, _MAX_RUNS)
            continue
        band = element.band
        wire.carry(band, runs)
        if element.kind == REPEAT:
            _transmit(wire, element.bodies[0], band.total())
        elif element.kind == UNION:
            cases = zeros(len(element.bodies))
            for at in range(band.size):
                cases[element.case(band.at(at))] += 1
            for case in range(len(cases)):
                _transmit(wire, element.bodies[case], i64(cases[case]))
