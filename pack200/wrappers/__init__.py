"""The compression around an archive: gzip, xz, lzma and the form that Forge uses."""
