"""One jar's round trip: pack, unpack, and every check."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

import pack200.tasks.roundtrip.checks as checks
from pack200.errors import Pack200Error, printable
from pack200.jar.model import Jar
from pack200.limits import Limits, within_memory
from pack200.packer.options import PackOptions
from pack200.system.files import read_source, reporting
from pack200.system.output import open_output
from pack200.tasks.inner_jars import InnerJars, Part
from pack200.tasks.loading import load_jar
from pack200.tasks.pack import pack
from pack200.tasks.roundtrip.results import Problem, Trip, TripOptions
from pack200.tasks.unpack import UnpackOptions, unpack

MOST_PROBLEMS: Final = 20  # kept of each check


def make_trip(jar: str, keep: str | None, options: TripOptions, limits: Limits) -> Trip:
    """If the jar fails, what was made from it is saved in the folder `keep`."""
    start = time.monotonic()
    journey = _Journey(jar, options, limits)
    journey.travel()
    journey.trip.seconds = time.monotonic() - start
    if keep is not None and not journey.trip.ok:
        for name, data in journey.files.items():
            save(keep, name, data, jar)
    return journey.trip


def save(folder: str, name: str, data: bytes, jar: str) -> None:
    """Write a file about `jar`, but never over it."""
    with reporting("make", folder):
        os.makedirs(folder, exist_ok=True)
    with open_output(os.path.join(folder, name), source=jar) as out:
        out.write(data)


class _Journey:
    def __init__(self, jar: str, options: TripOptions, limits: Limits) -> None:
        self.trip = Trip(jar)
        self.options = options
        self.limits = limits
        self.files: dict[str, bytes] = {}

    def travel(self) -> None:
        trip = self.trip
        with self._check("pack"):
            data = read_source(trip.jar, self.limits)
            trip.jar_size = len(data)
            packed = pack(data, options=PackOptions(self.options.effort), limits=self.limits)
            assert packed.data is not None
            trip.archive_size, trip.classes_packed = packed.output_size, packed.classes
            trip.classes_passed = list(packed.passed)
            self.files["packed.pack.gz"] = packed.data
            with self._check("unpack"):
                rebuilt = self._unpack(packed.data, "rebuilt.jar")
                self._examine(load_jar(data, self.limits), rebuilt)

    def _examine(self, original: Jar, rebuilt: Jar) -> None:
        trip, limits = self.trip, self.limits
        with self._check("compare") as found:
            found += checks.compare(original, rebuilt, limits)
        before, after = ([Part("", list(jar.entries))] for jar in (original, rebuilt))
        with self._check("verify") as found:
            before, after = (InnerJars(jar, limits).parts() for jar in (original, rebuilt))
            problems, trip.classes_verified, trip.already_failing = checks.verify(
                before, after, limits
            )
            found += problems
        if self.options.execute:
            with self._check("execute") as found:
                run = checks.execute(before, after, self.options.seed, limits)
                problems, trip.instructions, trip.instructions_covered, trip.inconclusive = run
                found += problems
        with self._check("signature") as found:
            problems, trip.signature = checks.signature(original.entries, rebuilt.entries, limits)
            found += problems
        with self._check("second trip") as found:
            options = PackOptions(self.options.effort)
            archive = pack(
                self.files["rebuilt.jar"], options=options, wrapper="none", limits=limits
            )
            assert archive.data is not None
            found += checks.second_trip(rebuilt, self._unpack(archive.data, "rebuilt-twice.jar"))
        if self.options.reference is not None:
            with self._check("reference") as found:
                found += checks.reference(
                    self.options.reference, self.files["packed.pack.gz"], limits
                )

    def _unpack(self, archive: bytes, name: str) -> Jar:
        """The checks read the bytes of a real jar, as a user would get them."""
        jar = unpack(archive, options=UnpackOptions(threaded=False), limits=self.limits).data
        assert jar is not None
        self.files[name] = jar
        return load_jar(jar, self.limits)

    @contextmanager
    def _check(self, name: str) -> Iterator[list[Problem]]:
        """Collects one check's problems. An error ends that check, and counts as one."""
        found: list[Problem] = []
        try:
            with within_memory():
                yield found
        except Pack200Error as error:
            found.append(Problem(name, printable(str(error))))
        self.trip.problems += found[:MOST_PROBLEMS]
        if len(found) > MOST_PROBLEMS:
            self.trip.problems.append(Problem(name, f"and {len(found) - MOST_PROBLEMS:,} more"))
