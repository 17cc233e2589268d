"""Java's regular expressions. Python's own matcher cannot be held to a budget of steps."""

import re
import string
import unicodedata
from collections.abc import Callable
from typing import Any

from pack200.interpreter.resolution import lacking
from pack200.interpreter.runtime import Runtime
from pack200.interpreter.text import from_units
from pack200.javalib.faults import fault
from pack200.javalib.notation import State
from pack200.javalib.text.characters import code_point_at, width
from pack200.javalib.values import LOOP_STEPS

Node = tuple[Any, ...]  # a kind, then its parts: see `Matcher._run`
Test = Callable[[str], bool]
Marks = tuple[int, ...]  # where each group starts and ends, or -1

_ALNUM = string.ascii_letters + string.digits
_LINE_ENDS = "\n\r\x85\u2028\u2029"
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "e": "\x1b", "a": "\a"}
_CLASSES = {
    "d": string.digits,
    "s": string.whitespace,
    "w": _ALNUM + "_",
    "Alnum": _ALNUM,
    "Alpha": string.ascii_letters,
    "Digit": string.digits,
    "Lower": string.ascii_lowercase,
    "Punct": string.punctuation,
    "Space": string.whitespace,
    "Upper": string.ascii_uppercase,
    "XDigit": string.hexdigits,
}
_REPEATS = {"*": (0, 1 << 31), "+": (1, 1 << 31), "?": (0, 1)}


def _at_end(text: str, at: int) -> bool:
    """At the end, or before a line terminator that ends the text."""
    rest = text[at : at + 3]
    return rest in ("", "\r\n", *_LINE_ENDS) and (rest != "\n" or text[at - 1 : at] != "\r")


def _at_word_edge(text: str, at: int) -> bool:
    return sum(char in _CLASSES["w"] for char in text[max(at - 1, 0) : at + 1]) == 1


_ANCHORS: dict[str, Callable[[str, int], bool]] = {
    "^": lambda text, at: at == 0,
    "$": _at_end,
    "\\A": lambda text, at: at == 0,
    "\\z": lambda text, at: at == len(text),
    "\\b": _at_word_edge,
    "\\B": lambda text, at: not _at_word_edge(text, at),
}


class Pattern(State):
    """A parsed expression. Syntax that is not known here is refused by name."""

    java = "java/util/regex/Pattern"

    def __init__(self, source: str, ignore_case: bool = False) -> None:
        self.source = source
        self.groups = 0
        self.names: dict[str, int] = {}
        self._text = from_units(source)
        self._at = 0
        self._ignore_case = bool(self._take(r"\(\?i\)")) or ignore_case
        self.root = self._choice()
        self._expect(r"\Z")

    def _take(self, syntax: str) -> re.Match[str] | None:
        match = re.compile(syntax, re.DOTALL | re.ASCII).match(self._text, self._at)
        if match:
            self._at = match.end()
        return match

    def _expect(self, syntax: str) -> re.Match[str]:
        match = self._take(syntax)
        if not match:
            raise lacking(f"the regular expression {self.source[:80]}")
        return match

    def _choice(self) -> Node:
        branches: list[list[Node]] = [[]]
        while not self._take(r"(?=\)|\Z)"):
            if self._take(r"\|"):
                branches.append([])
            else:
                branches[-1].append(self._repeated(self._atom()))
        return ("choice", [("sequence", nodes, 0) for nodes in branches], 0)

    def _repeated(self, atom: Node) -> Node:
        match = self._take(r"(?:([*+?])|\{(\d{1,9})(,(\d{1,9})?)?\})([?+]?)")
        if not match:
            return atom
        sign, least, comma, most, mode = match.groups()
        low, high = _REPEATS.get(sign) or (int(least), int(most or (1 << 31 if comma else least)))
        if high < low:
            raise lacking(f"the regular expression {self.source[:80]}")
        repeat = ("repeat", atom, low, high, mode == "?", -1)
        return ("atomic", repeat) if mode == "+" else repeat

    def _atom(self) -> Node:
        if match := self._take(r"[*+?]"):
            where = f"near index {match.start()}\n{self.source}\n{' ' * match.start()}^"
            raise fault("PatternSyntaxException", f"Dangling meta character '{match[0]}' {where}")
        if match := self._take(r"[$^]|\\[AzbB]"):
            return ("anchor", _ANCHORS[match[0]])
        if match := self._take(r"\\([1-9])(?!\d)"):
            if int(match[1]) > self.groups or self._ignore_case:
                raise lacking(f"the back reference in {self.source[:80]}")
            return ("same", 2 * int(match[1]))
        if match := self._take(r"\\Q(.*?)\\E(?![*+?{])"):
            return ("sequence", [("char", self._cased(char.__eq__)) for char in match[1]], 0)
        if self._take(r"\\R"):
            return Pattern(f"\r\n|[{_LINE_ENDS}\v\f]").root
        if self._take(r"\("):
            group = self._group()
            self._expect(r"\)")
            return group
        return ("char", self._single())

    def _group(self) -> Node:
        if self._take(r"\?:"):
            return self._choice()
        if match := self._take(r"\?([=!])"):
            return ("ahead", self._choice(), match[1] == "=")
        if match := self._take(r"\?<([=!])"):
            return ("behind", self._single(), match[1] == "=")
        name = self._expect(r"\?<([a-zA-Z][a-zA-Z\d]*)>|(?!\?)")[1]
        self.groups += 1
        number = self.groups
        if name:
            self.names[name] = number
        return ("group", self._choice(), 2 * number)

    def _single(self) -> Test:
        """Whatever matches exactly one character."""
        if self._take(r"\."):
            return lambda char: char not in _LINE_ENDS
        if self._take(r"\["):
            return self._set()
        self._expect(r"(?![(){|^$*+?])")
        return self._named() or self._cased(self._literal().__eq__)

    def _set(self) -> Test:
        negated = bool(self._take(r"\^"))
        tests: list[Test] = []
        while not (tests and self._take(r"\]")):
            self._expect("(?!&&)")
            tests.append(self._set() if self._take(r"\[") else self._named() or self._range())
        return lambda char: any(test(char) for test in tests) != negated

    def _range(self) -> Test:
        low = self._literal()
        high = self._literal() if self._take(r"-(?![\[\]])") else low
        if high < low:
            raise lacking(f"the regular expression {self.source[:80]}")
        return self._cased(lambda char: low <= char <= high)

    def _named(self) -> Test | None:
        match = self._take(r"\\([dswDSW])|\\([pP])\{([A-Za-z]+)\}")
        if not match:
            return None
        negated = (match[1] or match[2]).isupper()
        name = match[3] or match[1].lower()
        if name in _CLASSES:
            test = self._cased(_CLASSES[name].__contains__)
        elif re.fullmatch("[LMNPSZ]|L[ul]|Nd", name) and not self._ignore_case:
            test = lambda char: unicodedata.category(char).startswith(name)  # noqa: E731
        else:
            raise lacking(f"the character class \\p{{{name[:80]}}}")
        return lambda char: test(char) != negated

    def _literal(self) -> str:
        if match := self._take(r"\\(?:x([\da-fA-F]{2})|u(?![dD][89abAB])([\da-fA-F]{4}))"):
            return chr(int(match[1] or match[2], 16))
        match = self._expect(r"\\([tnrfea])|\\([^a-zA-Z\d])|([^\\])")
        return _ESCAPES[match[1]] if match[1] else match[2] or match[3]

    def _cased(self, test: Test) -> Test:
        if not self._ignore_case:
            return test
        return lambda char: test(char) or (char.isascii() and test(char.swapcase()))


class Matcher(State):
    """Searches one text by backtracking."""

    java = "java/util/regex/Matcher"

    def __init__(self, vm: Runtime, pattern: Pattern, text: str) -> None:
        self.pattern = pattern
        self.text = text
        self.vm = vm
        self.marks: Marks | None = None
        self.next_start = 0

    def find(self) -> bool:
        while self.next_start <= len(self.text):
            if self._try(self.next_start, self.pattern.root):
                return True
            self.next_start += 1
        self.marks = None
        return False

    def matches(self) -> bool:
        return self._try(0, ("sequence", [self.pattern.root, ("anchor", _ANCHORS["\\z"])], 0))

    def span(self, group: int = 0) -> Marks:
        if self.marks is None:
            raise fault("IllegalStateException", "No match found")
        if not 0 <= group <= self.pattern.groups:
            raise fault("IndexOutOfBoundsException", f"No group {group}")
        return self.marks[2 * group : 2 * group + 2]

    def group(self, group: int = 0) -> str | None:
        start, end = self.span(group)
        return self.text[start:end] if start >= 0 else None

    def _try(self, start: int, node: Node) -> bool:
        found = self._run(("group", node, 0), start, (-1, -1) * (self.pattern.groups + 1))
        self.marks = found and found[1]
        if found:
            self.next_start = found[0] + (found[0] == start)
        return found is not None

    def _run(self, root: Node, at: int, marks: Marks) -> tuple[int, Marks] | None:
        """Match at one place. What is still to match is a linked list, `(node, rest)`."""
        text = self.text
        cost = 5 * LOOP_STEPS + len(self.pattern.source)  # sets and marks grow with the pattern
        ways: list[tuple[Any, int, Marks]] = [((root, None), at, marks)]
        most_ways = 0
        while ways:
            rest, at, marks = ways.pop()
            while rest:
                self.vm.spend(cost)
                if len(ways) > most_ways:
                    most_ways = 2 * len(ways)
                    self.vm.allocate(most_ways * (4 * cost + 16 * len(marks)))
                node, rest = rest
                match node:
                    case "char", test:
                        if at == len(text) or not test(chr(point := code_point_at(text, at))):
                            break
                        at += width(point)
                    case "sequence", nodes, index if index < len(nodes):
                        rest = (nodes[index], (("sequence", nodes, index + 1), rest))
                    case "choice", nodes, index:
                        if index + 1 < len(nodes):
                            ways.append(((("choice", nodes, index + 1), rest), at, marks))
                        rest = (nodes[index], rest)
                    case "repeat", body, low, high, lazy, last if high and (low > 0 or at != last):
                        more = (body, (("repeat", body, low - 1, high - 1, lazy, at), rest))
                        if low <= 0:
                            ways.append((more if lazy else rest, at, marks))
                        rest = rest if lazy and low <= 0 else more
                    case "group", body, slot:
                        rest = (body, (("mark", slot, at), rest))
                    case "mark", slot, start:
                        marks = (*marks[:slot], start, at, *marks[slot + 2 :])
                    case "anchor", holds if not holds(text, at):
                        break
                    case "behind", test, wanted:
                        if (at > 0 and test(from_units(text[max(at - 2, 0) : at])[-1])) != wanted:
                            break
                    case "ahead", body, wanted:
                        found = self._run(body, at, marks)
                        if bool(found) != wanted:
                            break
                        marks = found[1] if found else marks
                    case "atomic", body:
                        if not (found := self._run(body, at, marks)):
                            break
                        at, marks = found
                    case "same", slot:
                        start, end = marks[slot : slot + 2]
                        self.vm.spend(end - start)
                        if start < 0 or not text.startswith(text[start:end], at):
                            break
                        at += end - start
            else:
                return at, marks
        return None
