import os
import subprocess
import sys
import threading
import time

import pytest

from pack200.errors import ArchiveError, OptionError, WorkerError
from pack200.system import workers as pool
from pack200.system.workers import run_jobs
from support.jobs import act, act_beside, write_slowly


def outcomes(jobs, **options):
    return {job: error or value for job, value, error in run_jobs(act, jobs, **options)}


def test_every_job_is_answered():
    assert outcomes(range(50), workers=3) == {n: 2 * n for n in range(50)}


def test_no_jobs():
    assert outcomes([]) == {}


def test_a_worker_serves_many_jobs():
    pids = {outcome.value for outcome in run_jobs(act, ["pid"] * 5, workers=1)}
    assert len(pids) == 1
    assert os.getpid() not in pids


@pytest.mark.skipif(sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="no fork")
def test_a_worker_can_use_a_second_core_and_leaves_no_orphan():
    [forked] = run_jobs(act_beside, ["pid"])
    assert len(set(forked.value)) == 2
    # An orphan would hold the worker's pipe open, and hide its death until the timeout.
    [died] = run_jobs(act_beside, ["hang"], timeout=30)
    assert "died with status 7" in str(died.error)


def test_a_bad_job_stops_no_other():
    ended = outcomes(["refuse", "fail", "die", "chatter", "unpicklable", 4], workers=1)
    assert type(ended["refuse"]) is ArchiveError
    assert vars(ended["refuse"]) == {"offset": 7, "entry": "a", "limit": "b"}
    assert "KeyError('oops')" in str(ended["fail"])
    assert "died with status 7" in str(ended["die"])
    assert ended["chatter"] == "chatterchatter"
    assert type(ended["unpicklable"]) is WorkerError
    assert ended[4] == 8


@pytest.mark.parametrize("job", ["hang", "deaf"])
def test_a_job_that_hangs_is_ended(job, monkeypatch):
    monkeypatch.setattr(pool, "GRACE", 0.1)
    assert str(outcomes([job], timeout=0.4)[job]) == "gave up after 0.4 seconds"


@pytest.mark.skipif(os.name != "posix", reason="probes a process with signal 0")
def test_closing_the_results_ends_the_workers():
    results = run_jobs(act, ["pid", "hang", "hang"], workers=1)
    pid = next(results).value
    results.close()
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_a_job_that_cannot_be_sent_is_the_callers_fault():
    with pytest.raises(TypeError, match="pickle"):
        outcomes([memoryview(b"")])


def test_progress_is_reported_while_no_job_ends(monkeypatch):
    monkeypatch.setattr(pool, "TICK", 0.001)
    calls = []
    list(run_jobs(time.sleep, [0.1], progress=lambda *counts: calls.append(counts)))
    assert (calls[0], calls[-1]) == ((0, 1), (1, 1))


def test_no_workers_is_refused_rather_than_waited_for():
    with pytest.raises(OptionError, match="at least 1"):
        list(run_jobs(abs, [1], workers=-1))


def test_a_worker_dies_with_its_parent_and_publishes_nothing(tmp_path):
    script = f"""
import sys; sys.path[:] = {sys.path!r}
from pack200.system.workers import run_jobs
from support.jobs import write_slowly
list(run_jobs(write_slowly, ["out"]))
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=tmp_path, stderr=subprocess.PIPE
    ) as parent:
        assert parent.stderr.readline().strip() == b"writing"
        parent.kill()
        assert parent.stderr.read() == b""  # the worker shares the pipe, so it has ended
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("allowed", [0, 1])
def test_threads_that_cannot_start(allowed, monkeypatch):
    def start(thread, start=threading.Thread.start):
        if next(permits, None) is None:
            raise RuntimeError("can't start new thread")
        start(thread)

    permits = iter(range(allowed))
    monkeypatch.setattr(threading.Thread, "start", start)
    if allowed:
        assert outcomes([1, 2, 3], workers=3, timeout=60) == {1: 2, 2: 4, 3: 6}
    else:
        with pytest.raises(WorkerError, match="will not start a thread"):
            outcomes([1])


def test_a_process_that_cannot_start(monkeypatch):
    monkeypatch.setattr(sys, "executable", "no-such-python")
    with pytest.raises(WorkerError, match="will not start a process"):
        outcomes([1])


@pytest.mark.parametrize("as_on_windows", sorted({True, pool.WINDOWS}))
def test_a_worker_that_is_ended_leaves_no_half_written_file(tmp_path, monkeypatch, as_on_windows):
    def stop_once_writing(*_):
        if os.listdir(tmp_path):
            raise InterruptedError

    monkeypatch.setattr(pool, "WINDOWS", as_on_windows)
    with pytest.raises(InterruptedError):
        list(run_jobs(write_slowly, [tmp_path / "out"], progress=stop_once_writing))
    assert os.listdir(tmp_path) == []
