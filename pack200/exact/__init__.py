"""The recipe: what turns the entries that any unpacker rebuilds into the original file."""
