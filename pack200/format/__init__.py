"""What packing and unpacking share: the bands in order, and each transform beside its inverse."""
