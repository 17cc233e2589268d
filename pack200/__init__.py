"""A Pack200 (JSR 200) codec that needs no Java."""
