"""A Pack200 (JSR 200) codec that needs no Java."""

__version__ = "0.1.0"
