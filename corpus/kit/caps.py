"""The caps within which any small input must be dealt with. They need a Unix."""

import os
import resource
import subprocess
from typing import NamedTuple

MEMORY = 1 << 30
SECONDS = 5  # of CPU, so that a busy machine fails nothing


class Run(NamedTuple):
    status: int
    output: str
    seconds: float
    memory: int


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


def _cap_both():
    cap_memory()
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def measure(command, capped=False):
    """Run a command. Its peak memory starts from this process's, so keep that small."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, preexec_fn=_cap_both if capped else None, **pipes) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    return Run(child.returncode, output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss << 10)
