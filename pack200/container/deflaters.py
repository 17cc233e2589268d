"""Deflates a jar's entries on two threads, and hands them back in order.

The caller's thread builds the entries in compiled code, which never yields the GIL, and the helper
needs the GIL for a moment between any two entries. So the caller deflates the small entries itself,
which opens the GIL every few microseconds, and the helper takes only those large enough to be worth
a hand-over. The caller never waits for the helper while it has anything else to do.
"""

from collections import deque
from typing import Final, final

from mypy_extensions import i64

from pack200.container.compression import SMALL_JAR, Job, Style
from pack200.container.entry import Entry

THREAD_NAME: Final = "pack200-deflate"

_WORTH_HANDING_OVER: Final = 4096
_BACKLOG: Final = 32  # jobs that the helper may have before it
_WINDOW: Final = 4 << 20  # bytes of entries that may wait behind an unfinished one
_OVERHEAD: Final = 256  # an entry's weight in that window, beyond its data


@final
class Deflaters:
    """`put` entries in, `take` their jobs out after each, and `close` whatever happens."""

    def __init__(self, style: Style, threaded: bool) -> None:
        self.style: Final = style
        self.threaded = threaded
        self.helper: _Helper | None = None
        self.pending: Final[deque[Job]] = deque()
        self.held: i64 = 0
        self.position: i64 = 0

    def put(self, entry: Entry) -> None:
        job = Job(entry, self.style, self.position)
        self.position += job.size
        self.held += job.size + _OVERHEAD
        self.pending.append(job)
        if not job.done and not self._hand_over(job):
            job.run()

    def take(self, wait: bool) -> Job | None:
        """The oldest job if it is done. Sees it done if told to `wait`, or if too much is held."""
        if self.held == 0:
            return None
        job = self.pending[0]
        if not job.done and self.helper is not None:
            if not wait and self.held - job.size <= _WINDOW:
                return None
            self.helper.finish(job)
        self.held -= job.size + _OVERHEAD
        return self.pending.popleft()

    def close(self) -> None:
        if self.helper is not None:
            self.helper.stop()

    def _hand_over(self, job: Job) -> bool:
        if job.size < _WORTH_HANDING_OVER or self.position < SMALL_JAR or not self.threaded:
            return False
        if self.helper is None:
            try:
                self.helper = _Helper()
            except RuntimeError:  # the process may start no more threads
                self.threaded = False
                return False
        return self.helper.offer(job)


@final
class _Helper:
    """The second thread. It is never joined, so that Ctrl-C need not wait for a huge entry."""

    def __init__(self) -> None:
        from queue import SimpleQueue
        from threading import Lock, Thread

        self.jobs: Final[deque[Job]] = deque()
        self.lock: Final = Lock()
        self.wake: Final[SimpleQueue[bool]] = SimpleQueue()
        self.outcomes: Final[SimpleQueue[Exception | None]] = SimpleQueue()
        Thread(target=self._work, name=THREAD_NAME, daemon=True).start()

    def offer(self, job: Job) -> bool:
        if len(self.jobs) >= _BACKLOG:
            return False
        with self.lock:
            self.jobs.append(job)
        self.wake.put(True)
        return True

    def finish(self, job: Job) -> None:
        """Wait for `job`, the oldest, and meanwhile take back those after it."""
        while not job.done:
            if (other := self._claim(but=job)) is not None:
                other.run()
            elif (error := self.outcomes.get()) is not None:
                raise error

    def stop(self) -> None:
        with self.lock:
            self.jobs.clear()
        self.wake.put(False)

    def _work(self) -> None:
        try:
            while self.wake.get():
                if (job := self._claim(but=None)) is not None:
                    job.run()
                    self.outcomes.put(None)
        except Exception as error:
            self.outcomes.put(error)

    def _claim(self, but: Job | None) -> Job | None:
        """Take the oldest job that nobody has started, `but` for this one."""
        with self.lock:
            for job in self.jobs:
                if job is not but:
                    self.jobs.remove(job)
                    return job
        return None
