"""The recipe of a deep archive: zips inside zips and tars (spec-notes/deep.md)."""
