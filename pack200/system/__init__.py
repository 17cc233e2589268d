"""What the operating system provides: files, worker processes and signals."""
