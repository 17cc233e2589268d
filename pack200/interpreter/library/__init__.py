"""The part of the Java library that `pack200 run` has built in (docs/java-library.md).

Modules list their `CLASSES` in the notation that `table` describes.
"""

from pack200.interpreter.builtin import Library
from pack200.interpreter.library import boxes, functions, lang, maths, numbers, system, throwables
from pack200.interpreter.library.bootstraps import BOOTSTRAPS
from pack200.interpreter.library.collections import algorithms, lists, maps, ordered, unmodifiable
from pack200.interpreter.library.table import Catalog
from pack200.interpreter.library.text import builders, formatting, patterns, strings

JAVA_RELEASE = 25  # whose behaviour it follows

_MODULES = (
    *(boxes, functions, lang, maths, numbers, system, throwables),
    *(algorithms, lists, maps, ordered, unmodifiable),
    *(builders, formatting, patterns, strings),
)
LIBRARY = Library(Catalog(cls for module in _MODULES for cls in module.CLASSES), BOOTSTRAPS)
