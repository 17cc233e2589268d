"""Runs jobs in worker processes. One that raises, hangs or kills its worker stops no other.

The standard pools cannot do that: a dead worker breaks them, and a hung one cannot be ended.
They also start slowly, and run the caller's main module again wherever there is no `fork`.
"""

import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Final, Generic, NamedTuple, TypeVar

from pack200.errors import OptionError, Pack200Error, WorkerError
from pack200.system.beside import core_count
from pack200.system.files import WINDOWS
from pack200.system.signals import GRACE

Job = TypeVar("Job")
Value = TypeVar("Value")

# The worker takes our import path, so that it runs the same copy of the package.
# If it cannot even start, as when memory is short, its death is reported from here.
BOOT: Final = """
import sys; sys.path[:] = sys.argv[1:]; sys.excepthook = lambda *_: None
from pack200.system.worker_main import serve; serve()
"""
TICK: Final = 0.25  # seconds between looks at the clock, and reports of progress, while no job ends


class Outcome(NamedTuple, Generic[Job, Value]):
    """How a job ended: with a `value`, or with an `error`."""

    job: Job
    value: Value | None
    error: Pack200Error | None


def run_jobs(
    function: Callable[[Job], Value],
    jobs: Iterable[Job],
    workers: int | None = None,
    timeout: float | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Generator[Outcome[Job, Value], None, None]:
    """Call `function` on each job, and yield the outcomes as they come.

    The function, the jobs and the values must be picklable. Jobs start in the order given.
    `timeout` is in seconds for each job. Closing the generator ends the workers.
    """
    if workers is not None and workers < 1:
        raise OptionError(f"workers must be at least 1, not {workers}")
    waiting = deque(jobs)
    total = len(waiting)
    finished: SimpleQueue[Outcome[Job, Value] | Exception] = SimpleQueue()
    crew = [_Worker(timeout) for _ in range(min(workers or core_count(), total))]

    def keep_busy(worker: _Worker) -> None:
        with suppress(IndexError):  # no job is left
            while True:
                job = waiting.popleft()
                try:
                    finished.put(Outcome(job, *worker.call(function, job)))
                except Exception as fault:
                    finished.put(fault)

    try:
        for started, worker in enumerate(crew):
            try:
                threading.Thread(target=keep_busy, args=[worker], daemon=True).start()
            except RuntimeError:
                if not started:
                    raise WorkerError("the system will not start a thread") from None
                break  # fewer workers do the same jobs
        done = 0
        while done < total:
            try:
                outcome = finished.get(timeout=min(TICK, timeout or TICK))
            except Empty:
                pass
            else:
                if isinstance(outcome, Exception):
                    raise outcome
                done += 1
                yield outcome
            for worker in crew:
                worker.end_if_overdue()
            if progress:
                progress(done, total)
    finally:
        waiting.clear()
        for worker in crew:
            worker.retire()


class _Worker:
    """One process at a time, replaced when it dies."""

    def __init__(self, timeout: float | None) -> None:
        self.timeout = timeout
        self.started: float | None = None
        """When its present job began."""
        self.overdue = False
        self.process: subprocess.Popen[bytes] | None = None
        self.retired = False
        self.lock = threading.Lock()

    def call(self, function: Callable[[Job], Any], job: Job) -> tuple[Any, Pack200Error | None]:
        request = pickle.dumps((function, job))
        process = self._running()
        assert process.stdin and process.stdout
        self.started, self.overdue = time.monotonic(), False
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            reply = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):  # dead, or being ended
            reply = None
        with self.lock:
            self.started = None
        if reply is None or self.overdue:
            self._discard()
        if reply is not None:
            value, error = pickle.loads(reply)
            return value, error
        if self.overdue:
            return None, WorkerError(f"gave up after {self.timeout:g} seconds")
        return None, WorkerError(f"the worker process died with status {process.returncode}")

    def end_if_overdue(self) -> None:
        with self.lock:
            if self.timeout is None or self.started is None or self.process is None:
                return
            if time.monotonic() - self.started > self.timeout:
                self.overdue = True
                _end(self.process)

    def retire(self) -> None:
        with self.lock:
            self.retired = True
        self._discard()

    def _running(self) -> "subprocess.Popen[bytes]":
        with self.lock:
            if self.retired:
                raise WorkerError("the work was cancelled")
            if self.process is None:
                command = [sys.executable, "-P", "-c", BOOT, *sys.path]
                try:
                    self.process = subprocess.Popen(
                        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
                    )
                except OSError as error:
                    raise WorkerError(f"the system will not start a process: {error}") from None
            return self.process

    def _discard(self) -> None:
        with self.lock:
            process, self.process = self.process, None
        if process is not None:
            _end(process)
            with suppress(OSError), process:  # closes the pipes
                pass


def _end(process: "subprocess.Popen[bytes]") -> None:
    if WINDOWS and process.stdin:  # `terminate` would leave it no time to clean up
        with suppress(OSError):
            process.stdin.close()
    else:
        process.terminate()
    try:
        process.wait(GRACE)
    except subprocess.TimeoutExpired:
        process.kill()  # compiled code does not notice signals
        process.wait()
