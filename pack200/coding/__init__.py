"""How a list of integers becomes bytes (spec-notes/codings.md)."""
