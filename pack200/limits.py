"""How much work untrusted input may cause (docs/limits.md)."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final, NamedTuple

from pack200.errors import LimitError, OptionError

# Nested structures are walked by recursion, which compiled code does not check.
MAX_NESTING: Final = 256
_FRAMES_PER_LEVEL: Final = 7  # when interpreted; Python's own limit suffices for the default


class Limits(NamedTuple):
    """Bounds on one input, set well above what real jars and archives need."""

    expanded_size: int = 4 << 30
    """Bytes that come out of one wrapper, and bytes in all the entries of one jar or archive."""
    entries: int = 1_000_000
    """Entries in one jar or archive."""
    segments: int = 50_000
    """Segments in one archive."""
    decoded_size: int = 768 << 20
    """Bytes of bands, constants and classes made from a segment, if over 1,000 times the input."""
    constant_text: int = 512 << 20
    """Bytes of text in one segment's constants, with shared prefixes and signatures spelled out."""
    wrapper_depth: int = 4
    """Compression wrappers around one archive."""
    unstated_size: int = 64 << 20
    """Bytes that follow an archive in its wrapper, if they are over 32 times the input."""
    lzma_memory: int = 512 << 20
    """Bytes of memory that an xz or lzma wrapper may ask for as its dictionary."""
    nested_archives: int = 4
    """Levels of archives inside archives."""
    nesting: int = 128
    """Levels in an attribute layout, an annotation or a constant's bootstrap arguments."""
    manifest_lines: int = 2_000_000
    """Lines in one jar's manifest and signature files together."""
    verifier_steps: int = 20_000_000
    """Steps to verify one method, and steps of a whole run beyond 256 for each byte of class."""

    def check(self, name: str, amount: int) -> None:
        """Refuse an `amount` that goes past the limit called `name`."""
        if amount > getattr(self, name):
            raise self.exceeded(name)

    def exceeded(self, name: str) -> LimitError:
        """The error for input that goes past the limit called `name`."""
        return LimitError(f"the input goes past the limit {name}={getattr(self, name)}", limit=name)

    def validate(self) -> None:
        """Refuse settings that cannot be honoured."""
        if min(self) < 0:
            raise OptionError("a limit cannot be negative")
        if self.nesting > MAX_NESTING:
            raise OptionError(f"the limit nesting can be at most {MAX_NESTING}")


DEFAULT_LIMITS: Final = Limits()


def allow_any_nesting() -> None:
    """Make room for the deepest input. Only for processes that are ours, never a caller's."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES_PER_LEVEL * MAX_NESTING))


@contextmanager
def within_memory() -> Iterator[None]:
    """Input within the limits may still be too much for the machine. That is our error too."""
    try:
        yield
    except MemoryError:
        raise LimitError("the input expands to more than fits in memory") from None
    except RecursionError:
        raise LimitError("the input nests deeper than Python's recursion limit allows") from None
