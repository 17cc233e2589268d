"""The command lines: arguments in, words out."""
