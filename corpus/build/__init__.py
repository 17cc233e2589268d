"""Scripts that make the data, and install the reference tools."""
