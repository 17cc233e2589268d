"""Ctrl-C and polite kills as one exception, so that half-written files are cleaned up."""

import signal
from typing import Final, NoReturn

GRACE: Final = 2.0  # seconds that a stopped worker gets to remove its half-written file
STOP_SIGNALS: Final = [
    number
    for number in signal.Signals
    if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
]


class Stopped(BaseException):
    """The process was asked to stop, by the signal `number`."""

    def __init__(self, number: int) -> None:
        self.number = number


def stop_on_signals() -> None:
    """Raise `Stopped` from now on. Only for processes that are ours, never a caller's."""
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _stop)


def _stop(number: int, _frame: object) -> NoReturn:
    # A second signal must not cut the cleaning short.
    for other in STOP_SIGNALS:
        signal.signal(other, lambda *_: None)
    raise Stopped(number)
