"""Collections. `sequences`, `heaps`, `mappings`, `hashing` and `trees` hold their data."""
