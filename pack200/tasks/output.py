"""Where a task's bytes go: to a path, to a stream, or back to the caller."""

import io
import os
from collections.abc import Callable
from typing import BinaryIO

from pack200.system.files import Source, Target, check_output, open_output, write_all


class Output:
    """One output, refused before the work starts if it could not be written afterwards."""

    data: bytes | None = None
    """What was written, if there is no target."""

    def __init__(self, target: Target | None, source: Source | None, overwrite: bool) -> None:
        if isinstance(target, str | os.PathLike):
            check_output(target, overwrite=overwrite, source=source)
        self.target = target
        self.source = source
        self.overwrite = overwrite

    def fill(self, write: Callable[[BinaryIO], int]) -> int:
        """Let `write` make the whole output, and pass on the size that it returns."""
        if self.target is not None:
            with open_output(self.target, overwrite=self.overwrite, source=self.source) as out:
                return write(out)
        buffer = io.BytesIO()
        size = write(buffer)
        self.data = buffer.getvalue()
        return size


def copy(data: bytes, out: BinaryIO) -> int:
    """Write bytes that are already made."""
    write_all(out, data)
    return len(data)
