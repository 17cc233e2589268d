"""The jobs users ask for, each joining files, the codec and the checkers."""
