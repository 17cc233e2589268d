"""What `pack200 unpack` does and says, once its arguments are known."""

from typing import TYPE_CHECKING, Final

from pack200.cli import summary
from pack200.cli.files import is_folder, output_folder, output_name, source_of, target_of
from pack200.cli.process import FAILURE, SUCCESS
from pack200.cli.progress import progress_bar
from pack200.cli.report import Report, counted
from pack200.errors import OptionError, Pack200Error
from pack200.limits import DEFAULT_LIMITS, Limits
from pack200.tasks.names import jar_name
from pack200.tasks.unpack import UnpackOptions, UnpackResult, unpack

if TYPE_CHECKING:
    from pack200.tasks.folders import Conversion

LISTING_HINT: Final = "; `pack200 verify -v` lists them"


def carry_out(
    report: Report,
    source: str,
    target: str | None = None,
    choices: UnpackOptions = UnpackOptions(),
    offset: int | None = None,
    force: bool = False,
    workers: int | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> int:
    if is_folder(source):
        from pack200.tasks.folders import unpack_folder

        if offset is not None:
            raise OptionError("--offset is for one file, not a folder")
        with progress_bar(report, "Unpacking") as progress:
            conversions = unpack_folder(
                source,
                output_folder(target),
                choices,
                overwrite=force,
                workers=workers,
                limits=limits,
                progress=progress,
            )
        return _report_folder(report, conversions, choices.nested)

    name = output_name(source, target, jar_name)
    try:
        with progress_bar(report, "Unpacking") as progress:
            result = unpack(
                source_of(source),
                target_of(name),
                choices,
                offset=offset,
                overwrite=force or target is not None,
                limits=limits,
                progress=progress,
            )
    except OptionError:
        raise
    except Pack200Error as error:
        summary.report_failure(report, source, error)
        return FAILURE
    report.detail(f"wrappers: {', '.join(result.wrappers) or 'none'}")
    if offset is not None:
        report.detail(f"the archive ends at offset {offset + result.input_size}")
    summary.report_packed_entries(report, result.packed_entries, choices.nested)
    if result.verification:
        from pack200.cli.verdicts import report_verification

        report_verification(report, result.verification, LISTING_HINT)
    report.say(summary.unpacked_line(source, name, result))
    return SUCCESS


def _report_folder(
    report: Report, conversions: "list[Conversion[UnpackResult]]", nested: bool
) -> int:
    results = [(done.target, done.result) for done in conversions if done.result]
    inner = [f"{jar}/{name}" for jar, result in results for name in result.packed_entries]
    summary.report_packed_entries(report, inner, nested)
    verdicts = [result.verification for _, result in results if result.verification]
    if assumed := sum(len(verdict.assumptions) for verdict in verdicts):
        report.say(f"made {counted(assumed, 'assumption')} about classes not found{LISTING_HINT}")
    return summary.report_folder(report, "unpacked", conversions, summary.unpacked_line)
