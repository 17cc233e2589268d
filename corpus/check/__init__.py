"""Scripts that hold the package to the reference tools, and to its limits."""
