"""An interpreter for JVM bytecode, with no way to the host (docs/interpreter.md)."""
