"""Try each limit with a small input that stands for much work, under caps of 1 GiB and 5 s."""

import sys
import tempfile
from pathlib import Path

from kit.oversized import CASES, attempt


def main(names):
    failures = 0
    for name in names or CASES:
        with tempfile.TemporaryDirectory() as folder:
            is_right, line = attempt(name, Path(folder))
        print("ok    " if is_right else "FAILED", line, flush=True)
        failures += not is_right
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
