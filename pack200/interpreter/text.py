"""Java's strings are UTF-16 code units, where Python's are code points."""

# Runs interpreted.

import struct

_LONGEST = 300


def to_units(text: str) -> str:
    """Split each character beyond U+FFFF into its two surrogates."""
    if text.isascii():
        return text
    raw = text.encode("utf-16-be", "surrogatepass")
    return "".join(map(chr, struct.unpack(f">{len(raw) // 2}H", raw)))


def from_units(units: str) -> str:
    """Join surrogate pairs. Lone surrogates stay."""
    return units.encode("utf-16-be", "surrogatepass").decode("utf-16-be", "surrogatepass")


def brief(text: str) -> str:
    """For a message. Thousands of members can share one name of 64 KB."""
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "..."
