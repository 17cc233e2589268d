"""How much a program may use."""

# Runs interpreted.

from typing import Final, NamedTuple


class Budget(NamedTuple):
    """Past its steps a program is stopped. Past its heap it gets an `OutOfMemoryError`."""

    steps: int = 10 << 30
    """Instructions. Work inside the library is charged at about the same rate."""
    heap: int = 512 << 20
    """Bytes in reachable objects, as the host stores them."""


DEFAULT_BUDGET: Final = Budget()
