"""The jobs users ask for, each joining containers, the codec and the checkers."""
