"""Deflates a jar's entries on two threads, and hands them back in order.

The caller's thread builds entries in compiled code, which never yields the GIL, and the helper
needs the GIL for a moment between any two entries. A thread that finds the GIL taken goes to sleep,
and waking it costs as much as deflating a class. So the two keep out of each other's way:

- Entries are deflated a batch at a time, the helper taking the largest and the caller the smallest.
- The caller builds the next batch only while the helper is inside a long job, and for about as long
  as that job will take. Otherwise it deflates too, which leaves the GIL free.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Final, final

from mypy_extensions import i64

from pack200.jar.deflate.jobs import Job

THREAD_NAME: Final = "pack200-deflate"

_WORTH_A_THREAD: Final = 256 << 10  # a few milliseconds of `_work`
_BATCH: Final = 1 << 20  # bytes of entries
_FEWEST_JOBS: Final = 4  # a batch waits for this many, so that large entries are shared too,
_LARGEST_BATCH: Final = 32 << 20  # unless it holds this many bytes
_OVERHEAD: Final = 256  # an entry's weight in a batch, beyond its data
_MARGIN: Final = 4096  # the next entry's size is not known
_WORTH_THE_GIL: Final = 256  # smaller entries deflate sooner than the GIL changes hands


def deflated(jobs: Iterable[Job], threaded: bool) -> Iterator[Job]:
    """The same jobs, each once it has been run."""
    deflaters = _Deflaters(threaded)
    try:
        for job in jobs:
            for ready in deflaters.put(job):  # noqa: UP028 - compiled, this is quicker
                yield ready
        yield from deflaters.finish()
    finally:
        deflaters.close()


@final
class _Deflaters:
    """`put` and `finish` return the jobs that are ready."""

    def __init__(self, threaded: bool) -> None:
        self.threaded = threaded
        self.work: i64 = 0
        self.batch: list[Job] = []
        self.weight: i64 = 0
        self.helper: _Helper | None = None

    def __del__(self) -> None:
        self.close()  # a compiled generator that is dropped halfway never reaches its `finally`

    def put(self, job: Job) -> list[Job]:
        self.work += _work(job)
        helper = self.helper
        if helper is None:
            if _is_shared(job) and self.threaded and self.work > _WORTH_A_THREAD:
                helper = self._start_helper()
            if helper is None:
                job.run()
                return [job]
        if not _is_shared(job):
            job.run()
        self.batch.append(job)
        self.weight += job.size + _OVERHEAD
        if self.weight >= (_BATCH if len(self.batch) >= _FEWEST_JOBS else _LARGEST_BATCH):
            return self._next_batch(helper)
        helper.keep_pace(job.size + _OVERHEAD)
        return []

    def finish(self) -> list[Job]:
        if self.helper is None:
            return []
        return self._next_batch(self.helper) + self.helper.finish()

    def close(self) -> None:
        if self.helper is not None:
            self.helper.stop()

    def _start_helper(self) -> "_Helper | None":
        try:
            self.helper = _Helper()
        except RuntimeError:  # the process may start no more threads
            self.threaded = False
        return self.helper

    def _next_batch(self, helper: "_Helper") -> list[Job]:
        ready = helper.finish()
        helper.start(self.batch)
        self.batch = []
        self.weight = 0
        return ready


@final
class _Helper:
    """The second thread. It is never joined, so that Ctrl-C need not wait for a huge entry."""

    def __init__(self) -> None:
        from queue import SimpleQueue
        from threading import Thread

        self.batch: list[Job] = []
        self.unclaimed: Final[deque[Job]] = deque()
        """By size. Each thread pops from its own end, which is atomic."""
        self.leeway: i64 = 0
        """How many bytes the caller can build before this thread needs the GIL again."""
        self.busy = False
        self.orders: Final[SimpleQueue[Job | None]] = SimpleQueue()
        self.outcomes: Final[SimpleQueue[Exception | None]] = SimpleQueue()
        Thread(target=self._serve, name=THREAD_NAME, daemon=True).start()

    def start(self, batch: list[Job]) -> None:
        self.batch = batch
        self.unclaimed.extend(sorted([job for job in batch if _is_shared(job)], key=_size))
        if self.unclaimed:
            self.busy = True
            self.leeway = 0
            self.orders.put(self.unclaimed.pop())

    def keep_pace(self, built: i64) -> None:
        """After building so many bytes, deflate until it is a good time to build again."""
        self.leeway -= built
        while self.leeway <= 0 and (job := self._claim(largest=False)) is not None:
            job.run()

    def finish(self) -> list[Job]:
        """See the batch done, and return it."""
        while (job := self._claim(largest=False)) is not None:
            job.run()
        if self.busy and (error := self.outcomes.get()) is not None:
            raise error
        self.busy = False
        return self.batch

    def stop(self) -> None:
        self.unclaimed.clear()
        self.orders.put(None)

    def _serve(self) -> None:
        try:
            while (job := self.orders.get()) is not None:
                while job is not None:
                    self.leeway = _work(job) - _MARGIN
                    job.run()
                    job = self._claim(largest=True)
                self.outcomes.put(None)
        except Exception as error:
            self.outcomes.put(error)

    def _claim(self, largest: bool) -> Job | None:
        if not self.unclaimed:
            return None
        try:
            return self.unclaimed.pop() if largest else self.unclaimed.popleft()
        except IndexError:  # the other thread took the last one meanwhile
            return None


def _is_shared(job: Job) -> bool:
    return job.level > 0 and job.size >= _WORTH_THE_GIL


def _work(job: Job) -> i64:
    """About as many bytes as can be built while it runs."""
    return job.size if job.is_fast else 2 * job.size


def _size(job: Job) -> int:
    return job.size
