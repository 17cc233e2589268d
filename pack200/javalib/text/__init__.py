"""Strings and characters, and the ways to build, format and search them."""
