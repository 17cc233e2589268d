"""How a task tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[int, int | None], None]
"""Called with how much is done, and the total if that is known."""
