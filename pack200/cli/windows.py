"""Makes Windows's standard streams behave as the commands expect. Only Windows loads this."""

import errno
import io
import os
import sys
from typing import Any, Final, TextIO

_ESCAPE_CODES: Final = 4  # ENABLE_VIRTUAL_TERMINAL_PROCESSING


class Redirected(io.FileIO):
    """An output that is no console."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:  # the C library's word for a pipe with no reader
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise

    def isatty(self) -> bool:
        return False  # the C library takes NUL for a terminal


def adapt_streams() -> None:
    sys.stdout, sys.stderr = (
        stream if stream.isatty() and _prepare_console(stream) else redirected(stream)
        for stream in (sys.stdout, sys.stderr)
    )


def redirected(stream: TextIO) -> TextIO:
    """Files and pipes get the same bytes as on other systems: the code page would lose names."""
    raw = Redirected(os.dup(stream.fileno()), "w")
    raw.name = stream.name
    encoding = stream.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8"
    by_line = bool(stream.line_buffering)
    return io.TextIOWrapper(io.BufferedWriter(raw), encoding, "backslashreplace", "\n", by_line)


def _prepare_console(stream: TextIO) -> bool:
    """Whether it is a console. One that cannot be told to obey escape codes gets no colour."""
    if sys.platform != "win32":
        return True
    import ctypes
    import msvcrt

    kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
    handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
    if not kernel.GetConsoleMode(handle, ctypes.byref(mode)):
        return False
    if not kernel.SetConsoleMode(handle, mode.value | _ESCAPE_CODES):
        os.environ["NO_COLOR"] = "1"
    return True
