"""The part of the Java library that `pack200 run` has built in (docs/java-library.md).

Each module lists its `CLASSES` in the notation that `table` describes.
"""

from pack200.interpreter.builtin import Library
from pack200.interpreter.library import (
    algorithms,
    boxes,
    builders,
    formatting,
    functions,
    lang,
    lists,
    maps,
    maths,
    numbers,
    patterns,
    strings,
    system,
    throwables,
    unmodifiable,
)
from pack200.interpreter.library.bootstraps import BOOTSTRAPS
from pack200.interpreter.library.table import Catalog

_MODULES = (
    algorithms,
    boxes,
    builders,
    formatting,
    functions,
    lang,
    lists,
    maps,
    maths,
    numbers,
    patterns,
    strings,
    system,
    throwables,
    unmodifiable,
)
LIBRARY = Library(Catalog(cls for module in _MODULES for cls in module.CLASSES), BOOTSTRAPS)
