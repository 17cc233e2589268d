"""Reads the extras of release 0.1.0, which sent them as JSON (spec-notes/annex.md)."""

# Runs interpreted.

import json
from typing import Any

from pack200.errors import ArchiveError
from pack200.format import annex
from pack200.format.files import EXTRAS_MARK

_VERSION = 1


def decode(text: bytes) -> annex.Extras:
    try:
        record = json.loads(text.removeprefix(EXTRAS_MARK).decode())
        if record["version"] != _VERSION:
            raise ArchiveError("the archive's record of extras needs a later release of pack200")
        return annex.Extras(
            record.get("prefix", "").encode("latin-1"),
            record.get("comment", "").encode("latin-1"),
            _by_place(record.get("modes", {}), annex.MODE_RANGE),
            _by_place(record.get("times", {}), annex.TIME_RANGE),
        )
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise ArchiveError("damaged archive: its record of extras cannot be read") from None


def _by_place(numbers: dict[str, Any], allowed: range) -> dict[int, int]:
    if not all(type(number) is int and number in allowed for number in numbers.values()):
        raise ValueError
    return {int(place): number for place, number in numbers.items()}
