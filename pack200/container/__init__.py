"""Bytes on disk: JARs, manifests, compression wrappers and atomic files."""
