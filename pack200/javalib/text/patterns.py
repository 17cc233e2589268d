"""Pattern, Matcher, and the methods of String that take a regular expression."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from pack200.interpreter.model import STRING, Instance
from pack200.interpreter.resolution import lacking
from pack200.interpreter.runtime import Runtime
from pack200.javalib.faults import fault, require
from pack200.javalib.notation import Class, Methods
from pack200.javalib.text.regex_engine import Matcher, Pattern
from pack200.javalib.values import LOOP_STEPS, gather, join

_CASE_INSENSITIVE = 2
_MAX_LENGTH = 2000  # keeps the cache of parsed expressions small
_REPLACEMENT = re.compile(r"([^\\$]+)|\\(.)|\$(\d+)|\$\{([a-zA-Z\d]+)\}|(.)", re.ASCII | re.DOTALL)
_parse = lru_cache(maxsize=32)(Pattern)


def _compile(vm: Runtime, source: str, flags: int = 0) -> Pattern:
    if flags & ~_CASE_INSENSITIVE:
        raise lacking(f"the flags {flags} of a regular expression")
    if len(source) > _MAX_LENGTH:
        raise lacking(f"regular expressions of more than {_MAX_LENGTH} characters")
    vm.spend(10 * LOOP_STEPS * len(source))
    vm.allocate(1000 * len(source))
    return _parse(source, bool(flags))


def _split(matcher: Matcher, limit: int = 0) -> Instance:
    vm, text = matcher.vm, matcher.text

    def pieces() -> Iterator[str]:
        start, count = 0, 1
        while count != limit and matcher.find():
            left, right = matcher.span()
            if right > 0:  # an empty match at the start gives no empty piece
                yield text[start:left]
                start, count = right, count + 1
        yield text[start:]

    found = gather(vm, pieces())
    while limit == 0 and text and found and not found[-1]:
        found.pop()
    return vm.array(f"[L{STRING};", gather(vm, map(vm.string, found)))


def _named(matcher: Matcher, name: str) -> int:
    require(name in matcher.pattern.names, f"No group with name <{name}>")
    return matcher.pattern.names[name]


def _expand(matcher: Matcher, replacement: str) -> Iterator[str]:
    for part in _REPLACEMENT.finditer(replacement):
        plain, escaped, digits, name, stray = part.groups()
        if stray == "\\":
            raise fault("IllegalArgumentException", "character to be escaped is missing")
        if stray:
            detail = ": group index is missing" if part.end() == len(replacement) else ""
            raise fault("IllegalArgumentException", f"Illegal group reference{detail}")
        if digits:  # as many digits count as still name a group
            size = 1
            while size < min(len(digits), 9) and int(digits[: size + 1]) <= matcher.pattern.groups:
                size += 1
            yield matcher.group(int(digits[:size])) or ""
            yield digits[size:]
        else:
            yield plain or escaped or matcher.group(_named(matcher, name)) or ""


def _replace(matcher: Matcher, replacement: str, repeats: bool) -> str:
    def pieces() -> Iterator[str]:
        start = matcher.next_start = 0
        while matcher.find():
            matcher.vm.spend(len(replacement))
            yield matcher.text[start : matcher.span()[0]]
            yield from _expand(matcher, replacement)
            start = matcher.span()[1]
            if not repeats:
                break
        yield matcher.text[start:]

    return join(matcher.vm, pieces())


def _replace_all(matcher: Matcher, replacement: str) -> str:
    return _replace(matcher, replacement, True)


def _replace_first(matcher: Matcher, replacement: str) -> str:
    return _replace(matcher, replacement, False)


def _on_string(use: Callable[..., Any]) -> Callable[..., Any]:
    return lambda vm, text, source, *rest: use(Matcher(vm, _compile(vm, source), text), *rest)


STRING_METHODS: Methods = {
    "matches(String)": _on_string(Matcher.matches),
    "replaceAll(String, String)": _on_string(_replace_all),
    "replaceFirst(String, String)": _on_string(_replace_first),
    "split(String)": _on_string(_split),
    "split(String, int)": _on_string(_split),
}

CLASSES = [
    Class(
        Pattern.java,
        state=Pattern,
        methods={
            "matcher(CharSequence)": lambda vm, pattern, text: Matcher(vm, pattern, text),
            "pattern|toString()": lambda pattern: pattern.source,
            "split(CharSequence)": lambda vm, pattern, text: _split(Matcher(vm, pattern, text)),
        },
        statics={
            "compile(String)": _compile,
            "compile(String, int)": _compile,
            "matches(String, CharSequence)": lambda vm, source, text: Matcher(
                vm, _compile(vm, source), text
            ).matches(),
            "quote(String)": lambda text: "\\Q" + text.replace("\\E", "\\E\\\\E\\Q") + "\\E",
        },
    ),
    Class(
        Matcher.java,
        state=Matcher,
        methods={
            "end()": lambda matcher: matcher.span()[1],
            "end(int)": lambda matcher, group: matcher.span(group)[1],
            "find()": Matcher.find,
            "group()": Matcher.group,
            "group(String)": lambda matcher, name: matcher.group(_named(matcher, name)),
            "group(int)": Matcher.group,
            "groupCount()": lambda matcher: matcher.pattern.groups,
            "matches()": Matcher.matches,
            "replaceAll(String)": _replace_all,
            "replaceFirst(String)": _replace_first,
            "start()": lambda matcher: matcher.span()[0],
            "start(int)": lambda matcher, group: matcher.span(group)[0],
        },
    ),
]
