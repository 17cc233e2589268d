"""Runs each method of a jar and of its rebuilt copy in the same invented world, and compares."""
