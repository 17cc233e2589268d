"""libdeflate when memory is short."""

import subprocess
import sys

import pytest

# Each cap gets a process of its own, with a full heap and only `spare` bytes to grow by.
SWEEP = """
import gzip, os, resource, sys, threading, zlib
from pack200.jar.deflate import fast

data = bytes(range(256)) * 200
stream, member = zlib.compress(data[:99], 6, -15), gzip.compress(data[:99])
call, threads, step = eval("lambda: fast." + sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])

def work(gate, ends, place):
    gate.acquire()
    for _ in range(4):
        try:
            call()
            ends[place] = 0
        except MemoryError:
            ends[place] = 1

def attempt(spare):
    gate, ends, filler = threading.Semaphore(0), [2] * threads, []
    workers = [threading.Thread(target=work, args=(gate, ends, n)) for n in range(1, threads)]
    for worker in workers:
        worker.start()
    with open("/proc/self/statm") as sizes:
        used = int(sizes.read().split()[0]) * resource.getpagesize()
    hard = resource.getrlimit(resource.RLIMIT_AS)[1]
    resource.setrlimit(resource.RLIMIT_AS, (used, hard))
    try:
        while True:
            filler.append(bytes(8000))
    except MemoryError:
        resource.setrlimit(resource.RLIMIT_AS, (used + spare, hard))
    gate.release(threads)
    work(gate, ends, 0)
    for worker in workers:
        worker.join()
    return max(ends)

sys.setswitchinterval(1e-6)
statuses = set()
for spare in [*range(0, 30 * step, step), 64 << 20]:
    if not os.fork():
        os._exit(attempt(spare))
    statuses.add(os.waitstatus_to_exitcode(os.wait()[1]))
print(sorted(statuses))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on the address space")
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("call", "step"),
    [
        ("deflate_compress(data, 1)", 48 << 10),
        ("deflate_compress(data, 6)", 64 << 10),
        ("deflate_compress(data[:999], 10)", 640 << 10),
        ("deflate_decompress(stream, 99)", 16 << 10),
        ("gzip_decompress(member, 99)", 16 << 10),
    ],
)
def test_each_cap_gives_a_result_or_a_memory_error(call, step, threads, monkeypatch):
    monkeypatch.setenv("MALLOC_ARENA_MAX", "1")  # or the second thread has 64 MB set aside
    command = [sys.executable, "-c", SWEEP, call, str(threads), str(step)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("[0, 1]\n", "")
