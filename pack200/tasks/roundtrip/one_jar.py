"""One jar's round trip: pack, unpack, and every check."""

import os
import pickle
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

import pack200.tasks.roundtrip.checks as checks
from pack200.errors import Pack200Error, printable
from pack200.jar.model import Jar
from pack200.limits import Limits, within_memory
from pack200.packer.options import PackOptions
from pack200.system.beside import beside
from pack200.system.files import reporting
from pack200.system.input import read_source
from pack200.system.output import open_output
from pack200.system.stream import Stream
from pack200.tasks.inner_jars import InnerJars, Part
from pack200.tasks.loading import Contents, load_jar
from pack200.tasks.names import archive_suffix
from pack200.tasks.pack import pack
from pack200.tasks.roundtrip.results import Problem, Trip, TripOptions
from pack200.tasks.unpack import UnpackOptions, unpack
from pack200.unpacker.archive import Archive
from pack200.wrappers.unwrap import unwrap

MOST_PROBLEMS: Final = 20  # kept of each check
_WORTH_A_CORE: Final = 64 << 10  # bytes of archive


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
            options = PackOptions(self.options.effort, deep=self.options.deep)
            packed = pack(data, options=options, limits=self.limits)
            assert packed.data is not None
            trip.archive_size = packed.output_size
            self.files[f"packed{archive_suffix(packed.wrapper, options.deep)}"] = packed.data
            with self._check("bytes") as found:
                found += checks.same_bytes(data, packed.data, self.limits)
            if packed.version is None and options.effort:  # only wrapped, it would prove nothing
                packed = pack(
                    data, options=PackOptions(options.effort, exact=False), limits=self.limits
                )
            assert packed.data is not None
            trip.classes_packed, trip.classes_passed = packed.classes, list(packed.passed)
            with self._check("unpack"):
                if options.deep:
                    self._examine_deep(packed.data)
                else:
                    self._examine(load_jar(data, self.limits), packed.data)

    def _examine_deep(self, archive: bytes) -> None:
        """Judges each class as the bands give it, before the recipe makes it the original."""
        limits = self.limits
        bare = unwrap(Stream(data=archive), limits).content
        stock = Archive(bare, limits, len(archive)).jar().entries
        pairs = zip(Contents(archive, limits).jar.entries, stock, strict=True)
        rebuilt = {old.data: new.data for old, new in pairs if old.data != new.data}
        before = InnerJars(load_jar(archive, limits), limits).parts()
        after = [
            Part(path, [entry.replace(data=rebuilt.get(entry.data)) for entry in entries])
            for path, entries in before
        ]
        with self._check("compare") as found:
            found += checks.compare(_classes(before), _classes(after), limits)
        self._run(before, after)

    def _run(self, before: list[Part], after: list[Part]) -> None:
        trip, limits = self.trip, self.limits
        with self._check("verify") as found:
            problems, trip.classes_verified, trip.already_failing = checks.verify(
                before, after, limits
            )
            found += problems
        if self.options.execute:
            with self._check("execute") as found:
                run = checks.execute(before, after, self.options.seed, limits)
                problems, trip.instructions, trip.instructions_covered, trip.inconclusive = run
                found += problems

    def _examine(self, original: Jar, archive: bytes) -> None:
        trip, limits = self.trip, self.limits
        rebuilt = self._unpack(archive, "rebuilt.jar")
        is_large = len(archive) > _WORTH_A_CORE
        with beside(lambda: pickle.dumps(self._second_trip(rebuilt)), is_large) as second_trip:
            with self._check("compare") as found:
                found += checks.compare(original, rebuilt, limits)
            before, after = ([Part("", list(jar.entries))] for jar in (original, rebuilt))
            with self._check("verify"):
                before, after = (InnerJars(jar, limits).parts() for jar in (original, rebuilt))
            self._run(before, after)
            second: _Journey = pickle.loads(second_trip())
        with self._check("signature") as found:
            problems, trip.signature = checks.signature(original.entries, rebuilt.entries, limits)
            found += problems
        trip.problems += second.trip.problems
        self.files |= second.files
        if self.options.reference is not None:
            with self._check("reference") as found:
                found += checks.reference(self.options.reference, archive, limits)

    def _second_trip(self, rebuilt: Jar) -> "_Journey":
        """A journey of its own, which another core can make. No effort may give other bytes."""
        second = _Journey(self.trip.jar, self.options, self.limits)
        options = PackOptions(min(self.options.effort, 1), exact=False)
        with second._check("second trip") as found:
            jar = self.files["rebuilt.jar"]
            again = pack(jar, options=options, wrapper="none", limits=self.limits).data
            assert again is not None
            found += checks.second_trip(rebuilt, second._unpack(again, "rebuilt-twice.jar"))
        return second

    def _unpack(self, archive: bytes, name: str) -> Jar:
        """The checks read the bytes of a real jar, with the classes that a stock unpacker makes."""
        jar = unpack(
            archive, options=UnpackOptions(threaded=False, exact=False), limits=self.limits
        ).data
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


def _classes(parts: list[Part]) -> Jar:
    named = (entry.replace(name=path + entry.name) for path, entries in parts for entry in entries)
    return Jar([entry for entry in named if entry.name.endswith(".class")])
