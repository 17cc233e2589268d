"""Pairs the entries of two jars, and lists how they differ."""

# Runs interpreted.

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import datetime, timedelta
from itertools import islice, pairwise, zip_longest
from typing import Final, NamedTuple

from pack200.classfile.reader import MAGIC
from pack200.compare.classes import same_meaning
from pack200.compare.differences import IGNORABLE, Comparison, Difference
from pack200.compare.explain import explain
from pack200.compare.hunks import align, around, common_length, hunk
from pack200.errors import ClassFormatError, OptionError
from pack200.jar.model import Entry, Jar
from pack200.limits import Limits

MOST_PLACES: Final = 10  # shown of one entry
_LARGEST_TEXT: Final = 1 << 20  # bytes of a resource that is shown line by line
_LARGEST_CLASS: Final = 1 << 19  # that is explained: an outline takes up to 500 times the bytes


class _Placed(NamedTuple):
    position: int
    entry: Entry


def compare_jars(
    old: Jar,
    new: Jar,
    ignore: Collection[str],
    limits: Limits,
    as_jars: Callable[[Entry, Entry], Comparison | None] = lambda _old, _new: None,
) -> Comparison:
    """Reads each jar's entries once, and holds only those that wait for their partner.

    `as_jars` compares two entries that are jars themselves, and gives `None` for any others.
    """
    if unknown := set(ignore) - set(IGNORABLE):
        raise OptionError(f"cannot ignore {min(unknown)!r}: choose from {', '.join(IGNORABLE)}")
    found = list(_surroundings(old, new))
    order, entries, classes = [], 0, 0
    for before, after in _pairs(old.entries, new.entries):
        if before and after:
            order.append((before.position, after.position, before.entry.name))
            entries += 1
            classes += _is_class(before.entry)
            found += _attributes(before.entry, after.entry)
            if inner := as_jars(before.entry, after.entry):
                entries += inner.entries
                classes += inner.classes
                found += inner.differences
            else:
                found += compare_contents(before.entry, after.entry, limits)
        elif only := before or after:
            side = "first" if before else "second"
            found.append(Difference("entry", only.entry.name, f"only in the {side}"))
    found += islice(_out_of_order(order), 1)
    return Comparison(entries, classes, [each for each in found if each.kind not in ignore])


def compare_contents(old: Entry, new: Entry, limits: Limits) -> list[Difference]:
    """Classes by meaning, and all else by bytes."""
    if old.data == new.data:
        return []
    if not (_is_class(old) and _is_class(new)):
        places = islice(_byte_places(old.data, new.data), MOST_PLACES)
        return [Difference("resource", old.name, *place) for place in places]
    try:
        if same_meaning(old.data, new.data, limits):
            return []
    except ClassFormatError as error:
        return [Difference("class", old.name, f"the bytes differ, and one is malformed: {error}")]
    if max(len(old.data), len(new.data)) > _LARGEST_CLASS:
        return [Difference("class", old.name, "the classes differ, and are too large to show how")]
    places = islice(explain(old.data, new.data, limits), MOST_PLACES)
    found = [Difference("class", old.name, *place) for place in places]
    # The verdict never rests on the explanation.
    return found or [Difference("class", old.name, "the classes differ")]


def _is_class(entry: Entry) -> bool:
    return entry.name.endswith(".class") and entry.data.startswith(MAGIC)


def _pairs(
    old: Iterable[Entry], new: Iterable[Entry]
) -> Iterator[tuple[_Placed | None, _Placed | None]]:
    """Entries by name; where a name repeats, the first with the first, and so on."""
    waiting: list[dict[str, deque[_Placed]]] = [defaultdict(deque), defaultdict(deque)]
    for position, entries in enumerate(zip_longest(old, new)):
        for side, entry in enumerate(entries):
            if entry is None:
                continue
            placed, partners = _Placed(position, entry), waiting[1 - side].get(entry.name)
            if partners is None:
                waiting[side][entry.name].append(placed)
                continue
            partner = partners.popleft()
            if not partners:
                del waiting[1 - side][entry.name]
            yield (partner, placed) if side else (placed, partner)
    yield from ((placed, None) for queue in waiting[0].values() for placed in queue)
    yield from ((None, placed) for queue in waiting[1].values() for placed in queue)


def _out_of_order(order: list[tuple[int, int, str]]) -> Iterator[Difference]:
    for (_, earlier, first), (_, later, second) in pairwise(sorted(order)):
        if later < earlier:
            lines = hunk((), [first, second], [second, first], ())
            yield Difference("order", "", "the entries are in another order", lines)


def _surroundings(old: Jar, new: Jar) -> Iterator[Difference]:
    pairs = {"launcher": (old.prefix, new.prefix), "comment": (old.comment, new.comment)}
    for kind, (before, after) in pairs.items():
        if before != after:
            where, lines = next(_byte_places(before, after))
            yield Difference(kind, "", f"{kind}, {where}", lines)


def _attributes(old: Entry, new: Entry) -> Iterator[Difference]:
    if old.mtime // 2 != new.mtime // 2:  # a ZIP counts time in steps of two seconds
        yield Difference("time", old.name, f"time {_date(old.mtime)} became {_date(new.mtime)}")
    if old.mode != new.mode:
        before, after = (f"{mode:o}" if mode else "plain" for mode in (old.mode, new.mode))
        yield Difference("mode", old.name, f"mode {before} became {after}")


def _date(mtime: int) -> str:
    try:
        return str(datetime(1970, 1, 1) + timedelta(seconds=mtime))
    except OverflowError:
        return f"{mtime} seconds after 1970"


def _byte_places(old: bytes, new: bytes) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Line by line for text, else the first bytes that differ."""
    before, after = _text_lines(old), _text_lines(new)
    if before is None or after is None:
        at = _first_difference(old, new)
        removed, added = ([data[at : at + 16].hex(" ") or "(the end)"] for data in (old, new))
        yield f"byte {at:,} of {len(old):,} and {len(new):,}", hunk((), removed, added, ())
        return
    for same, here, there in align(before, after):
        if not same:
            above, below = (before[context] for context in around(here))
            yield f"line {here.start + 1:,}", hunk(above, before[here], after[there], below)


def _text_lines(data: bytes) -> list[str] | None:
    if len(data) > _LARGEST_TEXT or 0 in data:
        return None
    try:
        return data.decode().split("\n")
    except UnicodeDecodeError:
        return None


def _first_difference(old: bytes, new: bytes) -> int:
    """The two must differ."""
    size = 4096
    start = 0
    while old[start : start + size] == new[start : start + size]:  # whole blocks compare quickly
        start += size
    return start + common_length(old[start : start + size], new[start : start + size])
