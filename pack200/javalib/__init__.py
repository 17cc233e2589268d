"""The part of the Java library that `pack200 run` has built in (docs/java-library.md).

Modules list their `CLASSES` in the notation that `notation` describes.
"""

from pack200.interpreter.builtin import Library
from pack200.javalib import boxes, core, functions, integers, maths, system, throwables
from pack200.javalib.bootstraps import BOOTSTRAPS
from pack200.javalib.collections import algorithms, lists, maps, sorted_maps, unmodifiable
from pack200.javalib.notation import Catalog
from pack200.javalib.text import builders, formatting, patterns, strings

JAVA_RELEASE = 25  # whose behaviour it follows

_MODULES = (
    *(boxes, functions, core, maths, integers, system, throwables),
    *(algorithms, lists, maps, sorted_maps, unmodifiable),
    *(builders, formatting, patterns, strings),
)
LIBRARY = Library(Catalog(cls for module in _MODULES for cls in module.CLASSES), BOOTSTRAPS)
