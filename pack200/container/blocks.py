"""Compresses an archive as one gzip member."""

import deflate


def gzip_parts(parts: list[bytes], effort: int) -> bytes:
    """`parts` is the archive, cut where the nature of its bytes changes."""
    return bytes(deflate.gzip_compress(b"".join(parts), 10 if effort >= 5 else 6))
