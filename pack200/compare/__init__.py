"""Compares jars by meaning. It knows nothing of Pack200's layouts, so it can check the codec.

`identity` numbers constants by what they say. `classes` reads a class through the shapes in
`attributes` into a `Transcript`, whose bytes are equal when two classes mean the same. Only when
they are not does `explain` read both again, as lines, to say where they part. `jars` pairs entries.
"""
