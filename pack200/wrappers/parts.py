"""What the packer hands to a wrapper."""

# Runs interpreted.

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple


class Parts(NamedTuple):
    """One segment, cut where the nature of its bytes changes."""

    head: Callable[[], list[bytes]]
    """What comes first. It is asked for last, since another core may still be working on it."""
    bands: list[bytes]
    files: Iterable[bytes]
    files_size: int
    is_last: bool
    has_spare_core: bool = True
    """False if the head, which takes longer than the bands, needs the only other core."""

    def pieces(self) -> Iterator[bytes]:
        return chain(self.head(), self.bands, self.files)
