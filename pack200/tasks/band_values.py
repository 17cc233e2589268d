"""A band's values for people: each reference as the text of its constant."""

import struct
from functools import cache
from typing import Final

from pack200.classfile.mutf8 import display
from pack200.format import pools
from pack200.format.band import NO_POOL
from pack200.format.constants import Constants

# A long constant may be referred to very many times.
MAX_TEXT: Final = 1000

# How the parts of a constant are put together.
_FORMS: Final = {
    pools.STRING: '"{}"',
    pools.CLASS: "{}",
    pools.METHOD_TYPE: "{}",
    pools.DESCR: "{}:{}",
    pools.FIELD: "{}.{}",
    pools.METHOD: "{}.{}",
    pools.IMETHOD: "{}.{}",
    pools.INVOKE_DYNAMIC: "{} for {}",
    pools.BOOTSTRAP_METHOD: "bootstrap {}",
}
# How each kind of number is read from its bits.
_NUMBERS: Final = {pools.INT: ">i", pools.FLOAT: ">f", pools.LONG: ">q", pools.DOUBLE: ">d"}


def brief(raw: bytes) -> str:
    """A Utf8 constant's text, cut off if it is very long."""
    return _shortened(display(raw[: 6 * MAX_TEXT + 6]))  # a character takes up to six bytes


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + "..."


def band_values(values: list[int], band_pool: int, constants: Constants) -> list[int | str | None]:
    """Numbers as they are, and references as text; `None` is a null reference."""
    if band_pool == NO_POOL or band_pool >= pools.FIELD_VALUE:
        return [*values]

    @cache
    def describe(constant: int) -> str:
        if constant >= constants.count():  # its pool comes after the fault
            return "?"
        return _shortened(spell(constant))

    def spell(constant: int) -> str:
        pool = constants.pool(constant)
        first, second = constants.first(constant), constants.second(constant)
        if pool in (pools.UTF8, pools.SIGNATURE):
            return brief(constants.text(constant))
        if pool in _NUMBERS:
            return str(struct.unpack_from(_NUMBERS[pool], struct.pack(">ii", first, second))[0])
        if pool == pools.METHOD_HANDLE:
            return f"kind {first} {describe(second)}"
        form = _FORMS[pool]
        return form.format(*map(describe, (first, second)[: form.count("{}")]))

    return [describe(value) if value else None for value in values]
