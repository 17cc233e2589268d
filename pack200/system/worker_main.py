"""The other end of `workers`: a process that answers pickled calls until it is stopped."""

import gc
import os
import pickle
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NoReturn, TypeVar

from pack200.errors import Pack200Error, WorkerError
from pack200.limits import allow_any_nesting
from pack200.system.signals import Stopped, stop_on_signals

Value = TypeVar("Value")


def serve() -> NoReturn:
    """Read calls from standard input, and write the replies to standard output."""
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr  # what a job prints must not be taken for a reply
    with suppress(Stopped, EOFError, BrokenPipeError):
        allow_any_nesting()
        stop_on_signals()
        while True:
            # Pickled twice, so that a message which cannot be loaded is still read to its end.
            pickle.dump(_answer(pickle.load(requests)), replies)
            replies.flush()
    os._exit(0)


def call_without_collector(function: Callable[..., Value], arguments: Iterable[object]) -> Value:
    """For a job that makes many objects, and no garbage cycles."""
    gc.disable()
    try:
        return function(*arguments)
    finally:
        gc.enable()


def _answer(request: bytes) -> bytes:
    try:
        function, job = pickle.loads(request)
        return pickle.dumps((function(job), None))
    except Pack200Error as error:
        return pickle.dumps((None, error))
    except Exception as fault:
        return pickle.dumps((None, WorkerError(f"the job failed with {fault!r}")))
