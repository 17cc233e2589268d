"""Converts every archive or jar in a tree, on all cores. One bad file stops no other."""

import os
import zipfile
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import TYPE_CHECKING, Final, Generic, NamedTuple, TypeVar

from pack200.errors import FileError, OptionError, OutputExistsError, Pack200Error
from pack200.limits import DEFAULT_LIMITS, Limits
from pack200.packer.options import PackOptions
from pack200.system.beside import core_count
from pack200.system.files import Path, display_name, reporting, size_of
from pack200.system.input import read_source
from pack200.system.worker_main import call_without_collector
from pack200.system.workers import run_jobs
from pack200.tasks import names
from pack200.tasks.diff import compare_deeply, files_of
from pack200.tasks.inner_jars import SAMPLE, is_archive
from pack200.tasks.loading import files_under, load_jar
from pack200.tasks.progress import Progress
from pack200.tasks.unpack import UnpackOptions, UnpackResult, unpack
from pack200.values import short_repr

if TYPE_CHECKING:
    from pack200.tasks.pack import PackResult

Result = TypeVar("Result", UnpackResult, "PackResult")
Paths = tuple[str, str]  # a source and its target

# What packers and unpackers change, and no program sees.
INCIDENTAL: Final = ("order", "time", "mode", "comment")


@short_repr
class Conversion(NamedTuple, Generic[Result]):
    """What became of one file: there is a `result` or an `error`."""

    source: str
    target: str
    result: Result | None
    error: Pack200Error | None
    up_to_date: bool = False
    """The target was there already with the same meaning, and was left as it is."""


def unpack_folder(
    folder: Path,
    target: Path | None = None,
    options: UnpackOptions = UnpackOptions(),
    *,
    overwrite: bool = False,
    workers: int | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> list[Conversion[UnpackResult]]:
    """Unpack each archive under `folder`, beside itself or to the same place under `target`.

    With the option `nested`, also each plug-in or other zip that has archives among its entries.
    """
    limits.validate()
    tree = _Tree(folder, target, overwrite, limits)
    plan = tree.plan(_is_archive, names.jar_name)
    if options.nested:
        taken = {name for source, _ in plan for name in (source, names.jar_name(source))}
        zips = tree.plan(lambda path: path not in taken and _holds_archives(path), names.jar_name)
        taken |= {names.jar_name(source) for source, _ in zips}  # what an earlier run made
        plan = sorted(plan + [paths for paths in zips if paths[0] not in taken])
    if len(plan) >= 2 * core_count() and workers != 1:  # the workers fill the cores
        options = options._replace(threaded=False)
    task = partial(unpack, options=options, overwrite=overwrite, limits=limits)
    return tree.convert(task, plan, "archive", workers, progress)


def pack_folder(
    folder: Path,
    target: Path | None = None,
    options: PackOptions = PackOptions(),
    *,
    suffix: str | None = None,
    wrapper: names.Wrapper | None = None,
    overwrite: bool = False,
    workers: int | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> "list[Conversion[PackResult]]":
    """Pack each Java archive under `folder`. `suffix` replaces `.jar`, and chooses the wrapper."""
    from pack200.tasks.pack import pack  # unpacking should not wait for the packer to load

    options = options.validated()
    limits.validate()
    suffix = suffix or names.archive_suffix(wrapper, options.deep)
    if os.path.dirname(suffix):
        raise OptionError(f"{suffix!r} is not a suffix")
    if wrapper is None:
        names.wrapper_for(suffix)  # refuses a foreign one now, and not once for each jar
    tree = _Tree(folder, target, overwrite, limits)
    plan = tree.plan(names.is_jar_file, partial(names.archive_name, suffix=suffix))
    task = partial(pack, options=options, wrapper=wrapper, overwrite=overwrite, limits=limits)
    return tree.convert(task, plan, "jar", workers, progress)


class _Tree:
    """A folder to read, and the one folder under which anything may be written."""

    def __init__(self, folder: Path, target: Path | None, overwrite: bool, limits: Limits) -> None:
        self.overwrite = overwrite
        self.limits = limits
        self.folder = os.fspath(folder)
        self.target = self.folder if target is None else os.fspath(target)
        self.root = os.path.join(os.path.realpath(self.target), "")
        if os.path.exists(self.target) and not os.path.isdir(self.target):
            raise FileError(f"{display_name(self.target)} is not a folder")
        self.unreadable: dict[str, FileError] = {}
        self.files = files_under(folder, self.unreadable)

    def plan(self, wanted: Callable[[str], bool], rename: Callable[[str], str]) -> list[Paths]:
        return [
            (source, os.path.join(self.target, rename(relative)))
            for relative in self.files
            if wanted(source := os.path.join(self.folder, relative))
        ]

    def convert(
        self,
        task: Callable[[str, str | None], Result],
        plan: list[Paths],
        kind: str,
        workers: int | None,
        progress: Progress | None,
    ) -> list[Conversion[Result]]:
        if not plan and not self.unreadable:
            raise FileError(f"there is no {kind} under {display_name(self.folder)}")
        done: dict[Paths, Conversion[Result]] = {}
        claimed = {_identity(source): "it is an input" for source, _ in plan}
        for paths in plan:
            try:
                self._claim(*paths, claimed)
            except FileError as refusal:
                done[paths] = Conversion(*paths, None, refusal)
        # Largest first, so that no core is left with a long job at the end.
        jobs = sorted((job for job in plan if job not in done), key=lambda job: -size_of(job[0]))
        work = partial(call_without_collector, partial(_convert, task, self.overwrite, self.limits))
        with closing(run_jobs(work, jobs, workers, progress=progress)) as outcomes:
            for paths, conversion, error in outcomes:
                done[paths] = conversion or Conversion(*paths, None, error)
        return [done[paths] for paths in plan] + [
            Conversion(
                os.path.join(self.folder, name), os.path.join(self.target, name), None, error
            )
            for name, error in sorted(self.unreadable.items())
        ]

    def _claim(self, source: str, target: str, claimed: dict[str, str]) -> None:
        """Make sure that `target` is a plain file inside the root, and nobody else's."""
        identity = _identity(target)
        if os.path.islink(target) or (os.path.exists(target) and not os.path.isfile(target)):
            obstacle = "it is a link, a folder or a device"
        elif not identity.startswith(os.path.normcase(self.root)):
            obstacle = f"a link leads it out of {display_name(self.target)}"
        elif identity in claimed:
            obstacle = claimed[identity]
        else:
            claimed[identity] = f"{display_name(source)} gives the same name"
            with reporting("make the folder of", target):
                os.makedirs(os.path.dirname(os.path.realpath(target)), exist_ok=True)
            return
        raise FileError(f"cannot write {display_name(target)}: {obstacle}")


def _convert(
    task: Callable[[str, str | None], Result],
    overwrite: bool,
    limits: Limits,
    source: str,
    target: str,
) -> Conversion[Result]:
    """One file's work. A target that may not be replaced must already say the same."""
    if overwrite or not os.path.exists(target):
        return Conversion(source, target, task(source, target), None)
    result = task(source, None)
    assert result.data is not None
    try:
        there = read_source(target, limits)
        kept = result._replace(output_size=len(there), data=None)
        current = Conversion(source, target, kept, None, up_to_date=True)
        if there == result.data:  # for a tar, the only way to tell
            return current
        existing = files_of(load_jar(there, limits))
    except Pack200Error as error:
        raise OutputExistsError(
            f"{display_name(target)} already exists, and is unreadable ({error})"
        ) from None
    # The options may change the meaning, so it may have the input's or the new output's.
    for model in source, result.data:
        found = compare_deeply(existing, files_of(load_jar(model, limits)), INCIDENTAL, limits)
        if found.same:
            return current
    first, *others = found.differences
    sides = {"only in the first": "not in the input", "only in the second": "missing"}
    how = first._replace(where=sides.get(first.where, first.where)).heading
    more = f", and {len(others):,} more" if others else ""
    raise OutputExistsError(
        f"{display_name(target)} already exists, and differs ({how}{more})",
        entry=first.entry or None,
    )


def _identity(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))


def _is_archive(path: str) -> bool:
    """By content, or else by name: a broken download deserves an error, not silence."""
    if names.is_archive_name(path):
        return True
    with suppress(OSError), open(path, "rb") as file:
        return is_archive(file.read(SAMPLE))
    return False


def _holds_archives(path: str) -> bool:
    if not path.lower().endswith(names.ZIP_SUFFIXES):
        return False
    try:
        with zipfile.ZipFile(path) as listed:  # reads little but the directory
            named = filter(names.is_archive_name, listed.namelist())
            return any(names.is_nested_archive(name, listed.open(name).read(4)) for name in named)
    except Exception:  # a module is there to be unpacked, so a broken one deserves its error
        return path.lower().endswith(".nbm")
