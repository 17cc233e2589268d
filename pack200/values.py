"""What makes the API's values easy to give and to look at."""

import os
from collections.abc import Iterable
from typing import Any, Final, TypeVar

Item = TypeVar("Item")

_WIDEST: Final = 100  # characters that a repr spends on one field


def several(given: Any) -> tuple[Any, ...]:
    """One value or many, as a tuple. Text, bytes, a stream and a named tuple each count as one."""
    single = isinstance(given, str | bytes | bytearray | memoryview | os.PathLike)
    if single or hasattr(given, "read") or hasattr(given, "_fields"):
        return (given,)
    return tuple(given) if isinstance(given, Iterable) else (given,)


def short_repr(result: type[Item]) -> type[Item]:
    """Give a named tuple or a dataclass a repr that only counts what is long."""

    def show(self: Any) -> str:
        fields = self._asdict() if isinstance(self, tuple) else vars(self)  # type: ignore[attr-defined]
        return f"{result.__name__}({', '.join(f'{k}={_brief(v)}' for k, v in fields.items())})"

    result.__repr__ = show  # type: ignore[method-assign]
    return result


def _brief(value: object) -> str:
    if isinstance(value, bytes):
        return f"<{len(value):,} bytes>"
    if isinstance(value, list | tuple | dict) and not hasattr(value, "_fields"):
        if len(value) > _WIDEST or len(repr(value)) > _WIDEST:
            return f"<{len(value):,} item{'s' * (len(value) != 1)}>"
    elif isinstance(value, str) and len(value) > _WIDEST:
        return f"{value[:_WIDEST]!r}..."
    return repr(value)
