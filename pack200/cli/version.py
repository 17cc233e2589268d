"""What `--version` prints."""

import pack200


def version_line(program: str = "pack200") -> str:
    """The version, and whether the codec was compiled when it was installed."""
    from pack200.classfile import reader

    mode = "interpreted" if reader.__file__.endswith(".py") else "compiled"
    return f"{program} {pack200.__version__} ({mode})"
