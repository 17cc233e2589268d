"""Our record of what a jar holds and the format has no field for (spec-notes/extras.md)."""

# Runs interpreted.

import json
from typing import Any, NamedTuple

from pack200.classfile import mutf8
from pack200.errors import ArchiveError
from pack200.format.files import EXTRAS_MARK

_VERSION = 1
_TIME_RANGE = range(-(1 << 40), 1 << 40)


class Extras(NamedTuple):
    """`modes` and `times` are by an entry's place in its segment."""

    prefix: bytes
    comment: bytes
    modes: dict[int, int]
    times: dict[int, int]


def encode(extras: Extras) -> bytes:
    record = {
        "version": _VERSION,
        "prefix": extras.prefix.decode("latin-1"),
        "comment": extras.comment.decode("latin-1"),
        "modes": extras.modes,
        "times": extras.times,
    }
    present = {key: value for key, value in record.items() if value}
    return EXTRAS_MARK + mutf8.encode(
        json.dumps(present, ensure_ascii=False, separators=(",", ":"))
    )


def decode(text: bytes) -> Extras:
    try:
        record = json.loads(text.removeprefix(EXTRAS_MARK).decode())
        if record["version"] != _VERSION:
            raise ArchiveError("the archive's record of extras needs a later release of pack200")
        return Extras(
            record.get("prefix", "").encode("latin-1"),
            record.get("comment", "").encode("latin-1"),
            _by_place(record.get("modes", {}), range(1 << 16)),
            _by_place(record.get("times", {}), _TIME_RANGE),
        )
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise ArchiveError("damaged archive: its record of extras cannot be read") from None


def _by_place(numbers: dict[str, Any], allowed: range) -> dict[int, int]:
    if not all(type(number) is int and number in allowed for number in numbers.values()):
        raise ValueError
    return {int(place): number for place, number in numbers.items()}
