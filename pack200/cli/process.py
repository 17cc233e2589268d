"""How a command's process ends: exit statuses, signals and closed pipes."""

import os
import signal
import sys
import time
from collections.abc import Callable
from typing import Final, NoReturn

from pack200.cli.output import Report, is_compiled
from pack200.errors import OptionError, Pack200Error
from pack200.limits import allow_any_nesting
from pack200.system.files import WINDOWS
from pack200.system.signals import Stopped, stop_on_signals

SUCCESS: Final = 0
FAILURE: Final = 1
USAGE: Final = 2
CLOSED_PIPE: Final = 141  # what a shell reports for a program that SIGPIPE ended
CONTROL_C_EXIT: Final = 0xC000013A - (1 << 32)  # how a program dies of Ctrl-C on Windows

SLOW: Final = 2.0  # seconds, after which an uncompiled package owns up
UNCOMPILED: Final = (
    "this copy of pack200 is not compiled, and so is many times slower; "
    "install it from a wheel, or again with a C compiler present"
)


def run_and_exit(command: Callable[[list[str]], int], arguments: list[str]) -> NoReturn:
    """Run a command as the whole life of this process."""
    allow_any_nesting()
    stop_on_signals()
    _stand_in_for_closed_streams()
    if WINDOWS:
        from pack200.cli.windows import adapt_streams

        adapt_streams()
    # A name that the terminal's encoding lacks is no reason to fail.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        status = command(arguments)
    except Stopped as stop:
        # Dying of the signal, rather than exiting, is what stops the script that called us.
        if WINDOWS:
            os._exit(CONTROL_C_EXIT)
        signal.signal(stop.number, signal.SIG_DFL)
        signal.raise_signal(stop.number)
        status = FAILURE
    # Freeing every object, one by one, takes longer than unpacking a small archive.
    os._exit(status)


def _stand_in_for_closed_streams() -> None:
    """Python has `None` for a closed one. Data should then fail to pass, and messages vanish."""
    for name, mode, access in (
        ("stdin", "r", os.O_WRONLY),
        ("stdout", "w", os.O_RDONLY),
        ("stderr", "w", os.O_WRONLY),
    ):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode))


def exit_status(work: Callable[[Report, list[str]], int], arguments: list[str]) -> int:
    """Carry out a command line. If that fails, say why in one line."""
    report = Report()
    start = time.monotonic()
    try:
        try:
            status = work(report, arguments)
        finally:
            sys.stdout.flush()
        if time.monotonic() - start > SLOW and not is_compiled():
            report.warn(UNCOMPILED)
        return status
    except BrokenPipeError:  # our reader has left, as `head` does
        return CLOSED_PIPE
    except Pack200Error as error:
        report.failure(error)
        return USAGE if isinstance(error, OptionError) else FAILURE
    except OSError as error:
        report.error((error.strerror or str(error)).lower())
    except MemoryError:
        report.error("out of memory")
    return FAILURE
