"""Takes many jars on a round trip, on all cores. One that is broken or hangs stops no other."""

import os
import shutil
from collections.abc import Iterable
from contextlib import closing, suppress
from functools import partial
from typing import Final

from pack200.errors import FileError, LimitError, OptionError, printable
from pack200.limits import DEFAULT_LIMITS, Limits
from pack200.packer.options import PackOptions
from pack200.system.files import Path, display_name, reporting, size_of
from pack200.system.input import read_source
from pack200.system.workers import run_jobs
from pack200.tasks.loading import files_under
from pack200.tasks.names import is_jar_file
from pack200.tasks.progress import Progress
from pack200.tasks.roundtrip.one_jar import make_trip, save
from pack200.tasks.roundtrip.results import Problem, Roundtrip, Trip, TripOptions
from pack200.values import several

# The default time for each jar follows the largest one.
LEAST_SECONDS: Final = 600
SECONDS_PER_MEGABYTE: Final = 60

_Job = tuple[str, str | None]  # a jar, and the folder for its files if it fails


def roundtrip(
    paths: Path | Iterable[Path],
    options: TripOptions = TripOptions(),
    *,
    keep: Path | None = None,
    workers: int | None = None,
    timeout: float | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> Roundtrip:
    """Pack, unpack and check each jar, and each jar, war and the like under each folder.

    Each failure's files are saved in a folder under `keep`. `timeout` is in seconds for each jar.
    """
    options = _validated(options, limits)
    jars = _find_jars(several(paths))
    folders = _keep_folders(jars, keep)
    sizes = {jar: size_of(jar) for jar in jars}
    if timeout is None:
        timeout = max(LEAST_SECONDS, SECONDS_PER_MEGABYTE * max(sizes.values()) // 10**6)
    # Largest first, so that no core is left with a long job at the end.
    jobs = [(jar, folders.get(jar)) for jar in sorted(jars, key=sizes.__getitem__, reverse=True)]
    trips: dict[str, Trip] = {}
    work = partial(_work, options, limits)
    with closing(run_jobs(work, jobs, workers, timeout, progress)) as outcomes:
        for (jar, folder), trip, error in outcomes:
            trips[jar] = trip or Trip(jar, [Problem("worker", printable(str(error)))], sizes[jar])
            if folder is not None and not trips[jar].ok:
                _keep(trips[jar], folder, limits)
    return Roundtrip([trips[jar] for jar in jars])


def _work(options: TripOptions, limits: Limits, job: _Job) -> Trip:
    return make_trip(*job, options, limits)


def _validated(options: TripOptions, limits: Limits) -> TripOptions:
    limits.validate()
    PackOptions(options.effort, deep=options.deep).validate()
    if options.deep and options.reference is not None:
        raise OptionError("no stock unpack200 reads a deep archive, so there can be no reference")
    if options.reference is None:
        return options
    program = shutil.which(options.reference)
    if program is None:
        raise OptionError(f"the reference {display_name(options.reference)} is not a program")
    return options._replace(reference=program)


def _find_jars(paths: Iterable[Path]) -> list[str]:
    """Each jar once, however many links lead to it."""
    found: dict[str, str] = {}
    for path in paths:
        jars = [os.fspath(path)]
        if os.path.isdir(path):
            jars = [os.path.join(path, name) for name in files_under(path)]
            jars = list(filter(is_jar_file, jars))
        if not jars:
            raise FileError(f"there is no jar under {display_name(path)}")
        for jar in jars:
            found.setdefault(os.path.realpath(jar), jar)
    if not found:
        raise OptionError("no jar was given")
    return list(found.values())


def _keep_folders(jars: list[str], keep: Path | None) -> dict[str, str]:
    """Numbered, because two jars may share a name."""
    if keep is None:
        return {}
    with reporting("make", keep):
        os.makedirs(keep, exist_ok=True)
    names = (os.path.splitext(os.path.basename(jar))[0][:100] for jar in jars)
    return {
        jar: os.path.join(keep, f"{n}-{name}")
        for n, (jar, name) in enumerate(zip(jars, names, strict=True), 1)
    }


def _keep(trip: Trip, folder: str, limits: Limits) -> None:
    """These are saved from here, since the worker may be dead."""
    report = "\n".join([printable(trip.jar), *trip.explanation(), ""])
    save(folder, "problems.txt", report.encode(), trip.jar)
    if trip.jar_size:
        with suppress(FileError, LimitError):  # then that is the problem on record
            save(folder, "original.jar", read_source(trip.jar, limits), trip.jar)
