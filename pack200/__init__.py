"""A Pack200 (JSR 200) codec that needs no Java. docs/api.md is the guide to these names."""

__version__ = "0.2.0"
TYPE_CHECKING = False  # type checkers know the name; `__main__` must start before `typing` loads

# Each name is imported when it is first used, so that a command loads only what it needs.
# A test keeps this table and the imports below, which are for type checkers, the same.
_EXPORTS = {
    "compare.differences": ["Comparison", "Difference"],
    "jar.model": ["Entry"],
    "errors": [
        "ArchiveError",
        "ClassFormatError",
        "ExecutionError",
        "FileError",
        "JarError",
        "LimitError",
        "OptionError",
        "OutputExistsError",
        "Pack200Error",
        "VerifyError",
        "WorkerError",
    ],
    "interpreter.budget": ["Budget"],
    "limits": ["Limits"],
    "packer.options": ["AttributeRule", "PackOptions"],
    "tasks.diff": ["diff"],
    "tasks.entries": ["entries"],
    "tasks.extract": ["ExtractResult", "extract"],
    "tasks.folders": ["Conversion", "pack_folder", "unpack_folder"],
    "tasks.inspect": ["Inspection", "inspect"],
    "tasks.loading": ["Contents"],
    "tasks.pack": ["PackResult", "pack"],
    "tasks.repack": ["RepackResult", "repack"],
    "tasks.roundtrip": ["roundtrip"],
    "tasks.roundtrip.results": ["Problem", "Roundtrip", "Trip", "TripOptions"],
    "tasks.run": ["RunResult", "run"],
    "tasks.salvage": ["SalvageResult", "salvage"],
    "tasks.unpack": ["UnpackOptions", "UnpackResult", "unpack"],
    "tasks.verify": ["verify"],
    "verifier.results": ["Assumption", "Failure", "Unreadable", "Verification"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}

if TYPE_CHECKING:
    from pack200.compare.differences import Comparison as Comparison
    from pack200.compare.differences import Difference as Difference
    from pack200.errors import ArchiveError as ArchiveError
    from pack200.errors import ClassFormatError as ClassFormatError
    from pack200.errors import ExecutionError as ExecutionError
    from pack200.errors import FileError as FileError
    from pack200.errors import JarError as JarError
    from pack200.errors import LimitError as LimitError
    from pack200.errors import OptionError as OptionError
    from pack200.errors import OutputExistsError as OutputExistsError
    from pack200.errors import Pack200Error as Pack200Error
    from pack200.errors import VerifyError as VerifyError
    from pack200.errors import WorkerError as WorkerError
    from pack200.interpreter.budget import Budget as Budget
    from pack200.jar.model import Entry as Entry
    from pack200.limits import Limits as Limits
    from pack200.packer.options import AttributeRule as AttributeRule
    from pack200.packer.options import PackOptions as PackOptions
    from pack200.tasks.diff import diff as diff
    from pack200.tasks.entries import entries as entries
    from pack200.tasks.extract import ExtractResult as ExtractResult
    from pack200.tasks.extract import extract as extract
    from pack200.tasks.folders import Conversion as Conversion
    from pack200.tasks.folders import pack_folder as pack_folder
    from pack200.tasks.folders import unpack_folder as unpack_folder
    from pack200.tasks.inspect import Inspection as Inspection
    from pack200.tasks.inspect import inspect as inspect
    from pack200.tasks.loading import Contents as Contents
    from pack200.tasks.pack import PackResult as PackResult
    from pack200.tasks.pack import pack as pack
    from pack200.tasks.repack import RepackResult as RepackResult
    from pack200.tasks.repack import repack as repack
    from pack200.tasks.roundtrip import roundtrip as roundtrip
    from pack200.tasks.roundtrip.results import Problem as Problem
    from pack200.tasks.roundtrip.results import Roundtrip as Roundtrip
    from pack200.tasks.roundtrip.results import Trip as Trip
    from pack200.tasks.roundtrip.results import TripOptions as TripOptions
    from pack200.tasks.run import RunResult as RunResult
    from pack200.tasks.run import run as run
    from pack200.tasks.salvage import SalvageResult as SalvageResult
    from pack200.tasks.salvage import salvage as salvage
    from pack200.tasks.unpack import UnpackOptions as UnpackOptions
    from pack200.tasks.unpack import UnpackResult as UnpackResult
    from pack200.tasks.unpack import unpack as unpack
    from pack200.tasks.verify import verify as verify
    from pack200.verifier.results import Assumption as Assumption
    from pack200.verifier.results import Failure as Failure
    from pack200.verifier.results import Unreadable as Unreadable
    from pack200.verifier.results import Verification as Verification
else:
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        # Not `importlib`, which would add to every start.
        return getattr(__import__(f"{__name__}.{_MODULES[name]}", fromlist=[name]), name)

    def __dir__() -> list[str]:
        return [*globals(), *_MODULES]
