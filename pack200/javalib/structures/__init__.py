"""The data structures, in Python, behind the classes of `collections`."""
