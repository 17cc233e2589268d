"""Runs a function on another core while the caller goes on, where that costs next to nothing.

Compiled code never yields the GIL, so it takes a process, and only a forked one starts quickly and
has the caller's data. Where forking is not safe, the function runs when its result is asked for.
"""

import _thread
import marshal
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, NoReturn, TypeVar

Value = TypeVar("Value")

_idle_threads: set[str] = set()


def ignore_this_thread() -> None:
    """For a thread that only waits, and holds no lock that any work needs."""
    _idle_threads.add(str(_thread.get_native_id()))


@contextmanager
def beside(work: Callable[[], Value], worthwhile: bool = True) -> Iterator[Callable[[], Value]]:
    """Gives a function that waits for the result of `work`, made of built-in types.

    Nothing may depend on what `work` changes, since it may or may not happen in this process.
    """
    started = _fork(work) if worthwhile and can_fork() else None
    if started is None:
        yield cache(work)
        return
    child, pipe = started

    @cache
    def result() -> Value:
        with suppress(EOFError, ValueError):
            value: Value = marshal.loads(replies.read())
            return value
        return work()  # the child failed, and this call will say why

    try:
        with open(pipe, "rb") as replies:
            yield result
    finally:
        with suppress(ProcessLookupError, ChildProcessError):  # the caller may ignore SIGCHLD
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def core_count() -> int:
    """The cores that this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def can_fork() -> bool:
    """A child has only the thread that forked it, and would wait for ever for another's locks."""
    if sys.platform == "linux" and core_count() > 1:
        with suppress(OSError):
            return len({*os.listdir("/proc/self/task")} - _idle_threads) == 1
    return False


def _fork(work: Callable[[], Any]) -> tuple[int, int] | None:
    """The child, and the pipe on which it will reply."""
    ends: tuple[int, ...] = ()
    parent = os.getpid()
    try:
        ends = reading, writing = os.pipe()
        child = os.fork()
    except OSError:
        for end in ends:
            os.close(end)
        return None
    if child == 0:
        os.close(reading)
        _serve(work, writing, parent)
    os.close(writing)
    return child, reading


def _serve(work: Callable[[], Any], pipe: int, parent: int) -> NoReturn:
    try:
        # A parent that is killed outright cannot stop us.
        signal.signal(signal.SIGALRM, lambda *_: os.getppid() == parent or os._exit(1))
        signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
        with open(pipe, "wb") as out:
            out.write(marshal.dumps(work()))
    finally:
        os._exit(0)
