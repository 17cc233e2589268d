"""Jobs for the worker pool. They live here so that a worker process can import them."""

import os
import signal
import time

from pack200.errors import ArchiveError
from pack200.system.beside import beside
from pack200.system.output import open_output


def act(order):
    if order == "refuse":
        raise ArchiveError("not an archive", offset=7, entry="a", limit="b")
    if order == "fail":
        raise KeyError("oops")
    if order == "die":
        os._exit(7)
    if order == "deaf":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if order in ("hang", "deaf"):
        time.sleep(600)
    if order == "chatter":
        print("this is no reply")
    if order == "unpicklable":
        return lambda: None
    return os.getpid() if order == "pid" else order * 2


def act_beside(order):
    """Who did it, and who asked."""
    with beside(lambda: act(order)) as result:
        if order == "hang":
            os._exit(7)
        return result(), os.getpid()


def write_slowly(path):
    with open_output(path) as out:
        print("writing", flush=True)
        for _ in range(1000):
            out.write(b"x")
            time.sleep(0.01)
