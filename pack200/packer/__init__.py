"""Entries in, archive bytes out."""
