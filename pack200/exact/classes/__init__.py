"""Gives rebuilt classes their original bytes (spec-notes/recipe-classes.md)."""
