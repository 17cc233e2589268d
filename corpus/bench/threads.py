"""What the second deflating thread gains. Needs two idle cores, and the compiled package."""

import io
import sys
import time
from pathlib import Path

from pack200.jar.writer import Style, write_jar
from pack200.limits import DEFAULT_LIMITS
from pack200.tasks.loading import Contents

RUNS = 7


def seconds(archive, style, threaded):
    """The time to build the entries and write the jar, once the bands are read."""
    jar = Contents(archive, DEFAULT_LIMITS).jar
    start = time.perf_counter()
    write_jar(jar, io.BytesIO(), style, threaded)
    return time.perf_counter() - start


def main(path):
    archive = Path(path).read_bytes()
    for style in Style.FAST, Style.JDK:
        one, two = (min(seconds(archive, style, t) for _ in range(RUNS)) for t in (False, True))
        print(f"{style.value}: {1000 * one:.0f} ms on one thread, {1000 * two:.0f} ms on two")


if __name__ == "__main__":
    main(*sys.argv[1:])
