"""The raw streams of classic zlib, which are those of Java's Deflater, on every Python.

Levels are 1 to 9. Some Pythons link a fork of zlib, whose streams are valid but different. There
`matcher.py` writes them instead, and holds the GIL while it does. It also writes the streams of
Info-ZIP's `zip`, which have two more levels here.
"""

import zlib
from collections.abc import Iterator
from typing import Final

# Our levels for `zip -6` and `zip -9`, with the level at which zlib finds the same matches.
INFO_ZIP_LEVELS: Final = {11: 6, 12: 9}
INFO_ZIP_AGREES: Final = 8192  # up to this many bytes are one block for both, and so one stream

# Whole windows: where zlib's input is cut anywhere else, a match can change.
_PIECE: Final = 1 << 18
_TINY: Final = 64

# For each level, the CRC-32 of the sample's classic stream.
_SAMPLE_CRCS: Final = [
    *[0xF6555066, 0x0BADA80A, 0xB95C33B4, 0x578D154C, 0x6B923264],
    *[0xCD9063BF, 0xE5149F1C, 0x67BB03F8, 0x67BB03F8],
]
_verdicts: Final[dict[int, bool]] = {}


def deflate(data: bytes, level: int) -> bytes:
    if level in INFO_ZIP_LEVELS or not system_is_classic(level):
        return b"".join(deflate_pieces(data, level))
    if len(data) < _TINY and level >= 6:
        # Every place is searched, so the smallest tables give the same stream, and clear sooner.
        compressor = zlib.compressobj(level, zlib.DEFLATED, -9, 1)
        return compressor.compress(data) + compressor.flush()
    return zlib.compress(data, level, -zlib.MAX_WBITS)


def deflate_pieces(data: bytes, level: int) -> Iterator[bytes]:
    """The same stream, in pieces of under a megabyte. Some may be empty."""
    is_info_zip = level in INFO_ZIP_LEVELS
    if not is_info_zip and system_is_classic(level):
        return _system_pieces(data, level)
    from pack200.jar.deflate import matcher

    return matcher.deflate_pieces(data, INFO_ZIP_LEVELS.get(level, level), is_info_zip)


def system_is_classic(level: int) -> bool:
    """Whether Python's zlib writes these streams, which it does with the GIL released.

    At one level a fork may agree on the sample and on little else, as zlib-ng does at 9. So it
    must also pass at the two levels that forks exist to change.
    """
    verdict = _verdicts.get(level)
    if verdict is None:
        if not 1 <= level <= 9:
            raise ValueError(f"zlib has no level {level} that deflates")
        sample = _sample()
        verdict = _verdicts[level] = all(
            zlib.crc32(zlib.compress(sample, each, -zlib.MAX_WBITS)) == _SAMPLE_CRCS[each - 1]
            for each in {1, 6, level}
        )
    return verdict


def _sample() -> bytes:
    """Matches of three bytes, long chains and long matches, on which hashes and searches differ."""
    noise: bytes = pow(7, 2400).to_bytes(843)
    text = noise.translate(b"aaaaabbc" * 32)
    sparse = noise[:200].translate(bytes(range(8)) * 32)
    return sparse + text + noise[:40] + text[100:400] + text[90:500]


def _system_pieces(data: bytes, level: int) -> Iterator[bytes]:
    compressor = zlib.compressobj(level, zlib.DEFLATED, -zlib.MAX_WBITS)
    for start in range(0, len(data), _PIECE):
        yield compressor.compress(memoryview(data)[start : start + _PIECE])
    yield compressor.flush()
