"""How a command's process ends: exit statuses, signals and closed pipes."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from typing import Final, NoReturn

from pack200.cli.report import Report
from pack200.errors import OptionError, Pack200Error
from pack200.system.signals import Stopped, stop_on_signals

SUCCESS: Final = 0
FAILURE: Final = 1
USAGE: Final = 2
CLOSED_PIPE: Final = 141  # what a shell reports for a program that SIGPIPE ended


def run_and_exit(command: Callable[[list[str]], int], arguments: list[str]) -> NoReturn:
    """Run a command as the whole life of this process."""
    gc.disable()  # loading modules and running the codec make many objects, and no garbage cycles
    stop_on_signals()
    _stand_in_for_closed_streams()
    # A name that the terminal's encoding lacks is no reason to fail.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        status = command(arguments)
    except Stopped as stop:
        # Dying of the signal, rather than exiting, is what stops the script that called us.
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


def exit_status(work: Callable[[], int]) -> int:
    """Do the work. If it fails, say why in one line."""
    try:
        try:
            return work()
        finally:
            sys.stdout.flush()
    except (Pack200Error, OSError, MemoryError) as error:
        if isinstance(error, BrokenPipeError):  # our reader has left, as `head` does
            return CLOSED_PIPE
        Report().error(describe(error))
        return USAGE if isinstance(error, OptionError) else FAILURE


def describe(error: BaseException) -> str:
    """The cause of a failure, in the user's terms."""
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError):
        return (error.strerror or str(error)).lower()
    return str(error)
