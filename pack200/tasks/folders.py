"""Converts every archive or jar in a tree, on all cores. One bad file stops no other."""

import os
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from pack200.errors import FileError, OptionError, Pack200Error
from pack200.limits import DEFAULT_LIMITS, Limits
from pack200.packer.options import PackOptions
from pack200.system.files import Path, display_name, reporting
from pack200.system.worker_main import call_without_collector
from pack200.system.workers import core_count, run_jobs
from pack200.tasks import names
from pack200.tasks.loading import files_under
from pack200.tasks.progress import Progress
from pack200.tasks.unpack import UnpackOptions, UnpackResult, unpack
from pack200.wrappers import sniff
from pack200.wrappers.expanding import salvage

if TYPE_CHECKING:
    from pack200.tasks.pack import PackResult

Result = TypeVar("Result")
Paths = tuple[str, str]  # a source and its target

_SAMPLE = 1 << 12  # bytes of a file that tell whether it is an archive


class Conversion(NamedTuple, Generic[Result]):
    """What became of one file: there is a `result` or an `error`."""

    source: str
    target: str
    result: Result | None
    error: Pack200Error | None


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
    """Unpack each archive under `folder`, beside itself or to the same place under `target`."""
    limits.validate()
    tree = _Tree(folder, target)
    plan = tree.plan(_is_archive, names.jar_name)
    if len(plan) >= 2 * core_count() and workers != 1:  # the workers fill the cores
        options = options._replace(threaded=False)
    task = partial(unpack, options=options, overwrite=overwrite, limits=limits)
    return tree.convert(task, plan, workers, progress)


def pack_folder(
    folder: Path,
    target: Path | None = None,
    options: PackOptions = PackOptions(),
    *,
    suffix: str = ".pack.gz",
    wrapper: names.Wrapper | None = None,
    overwrite: bool = False,
    workers: int | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> "list[Conversion[PackResult]]":
    """Pack each `*.jar` under `folder`. `suffix` replaces `.jar`, and chooses the wrapper."""
    from pack200.tasks.pack import pack  # unpacking should not wait for the packer to load

    options.validate()
    limits.validate()
    if os.path.dirname(suffix):
        raise OptionError(f"{suffix!r} is not a suffix")
    tree = _Tree(folder, target)
    plan = tree.plan(names.is_jar_name, partial(names.archive_name, suffix=suffix))
    task = partial(pack, options=options, wrapper=wrapper, overwrite=overwrite, limits=limits)
    return tree.convert(task, plan, workers, progress)


class _Tree:
    """A folder to read, and the one folder under which anything may be written."""

    def __init__(self, folder: Path, target: Path | None) -> None:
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
        task: Callable[[str, str], Result],
        plan: list[Paths],
        workers: int | None,
        progress: Progress | None,
    ) -> list[Conversion[Result]]:
        done: dict[Paths, Conversion[Result]] = {}
        claimed = {_identity(source): "it is an input" for source, _ in plan}
        for paths in plan:
            try:
                self._claim(*paths, claimed)
            except FileError as refusal:
                done[paths] = Conversion(*paths, None, refusal)
        # Largest first, so that no core is left with a long job at the end.
        jobs = sorted((paths for paths in plan if paths not in done), key=_size, reverse=True)
        work = partial(call_without_collector, task)
        with closing(run_jobs(work, jobs, workers, progress=progress)) as outcomes:
            for paths, result, error in outcomes:
                done[paths] = Conversion(*paths, result, error)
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
                os.makedirs(os.path.dirname(identity), exist_ok=True)
            return
        raise FileError(f"cannot write {display_name(target)}: {obstacle}")


def _identity(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))


def _is_archive(path: str) -> bool:
    """By content, or else by name: a broken download deserves an error, not silence."""
    if names.is_archive_name(path):
        return True
    with suppress(OSError), open(path, "rb") as file:
        return sniff.kind(salvage(file.read(_SAMPLE), DEFAULT_LIMITS, _SAMPLE)[0]) == "archive"
    return False


def _size(paths: Paths) -> int:
    with suppress(OSError):
        return os.path.getsize(paths[0])
    return 0
