"""Archive bytes in, entries out."""
