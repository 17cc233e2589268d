"""The other end of `workers`: a process that answers pickled calls until it is stopped."""

import _thread
import gc
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO, NoReturn, TypeVar

from pack200.errors import Pack200Error, WorkerError
from pack200.limits import allow_any_nesting
from pack200.system.beside import ignore_this_thread
from pack200.system.signals import GRACE, Stopped, stop_on_signals

Value = TypeVar("Value")


def serve() -> NoReturn:
    """Read calls from standard input, and write the replies to standard output."""
    # Windows can hang in loading a library while a thread waits on the standard descriptor.
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    replies, sys.stdout = sys.stdout.buffer, sys.stderr  # what a job prints is no reply
    requests: SimpleQueue[bytes] = SimpleQueue()
    with suppress(Stopped, OSError):  # a closed pipe, which Windows calls an invalid argument
        allow_any_nesting()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)  # even if the parent ignores it
        stop_on_signals()
        _thread.start_new_thread(_listen, (pipe, requests))
        while True:
            # Pickled twice, so that a message which cannot be loaded is still read to its end.
            pickle.dump(_answer(requests.get()), replies)
            replies.flush()
    os._exit(0)


def _listen(pipe: BinaryIO, requests: SimpleQueue[bytes]) -> NoReturn:
    """The pipe closes when the parent dies, however it dies. Then the job must stop too."""
    ignore_this_thread()
    with suppress(Exception):
        while True:
            requests.put(pickle.load(pipe))
    _thread.interrupt_main(signal.SIGTERM)
    requests.put(b"")  # wakes a worker that has no job
    time.sleep(GRACE)
    os._exit(1)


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
    except MemoryError:
        return pickle.dumps((None, WorkerError("out of memory")))
    except Exception as fault:
        return pickle.dumps((None, WorkerError(f"the job failed with {fault!r}")))
