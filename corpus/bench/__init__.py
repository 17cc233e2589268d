"""Scripts that measure time, memory and size."""
