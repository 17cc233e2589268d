"""Asks HotSpot, in JDK 25, whether classes load and link."""

import tempfile
from pathlib import Path

from kit.reference_tools import JDK25, TOOLS


def verdicts(subjects, companions=()):
    """For each subject, `ok`, or an error's name and message. Both are lists of (name, bytes).

    A subject takes the place of the companion with its name. No class is run.
    """
    with tempfile.TemporaryDirectory() as folder:
        request = Path(folder, "classes")
        request.write_bytes(_encoded(list(companions)) + _encoded(subjects))
        done = JDK25.run(
            "java", "-XX:+UseSerialGC", TOOLS / "LinkMutants.java", request, timeout=3600
        )
    lines = done.stdout.splitlines()
    assert len(lines) == len(subjects), done.stdout[-2000:]
    return lines


def _encoded(classes):
    rows = [len(name).to_bytes(2) + name + len(data).to_bytes(4) + data for name, data in classes]
    return len(rows).to_bytes(4) + b"".join(rows)
