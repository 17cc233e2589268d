"""What `pack200 pack` does and says, once its arguments are known."""

from functools import partial

from pack200.cli import summary
from pack200.cli.files import (
    is_folder,
    output_folder,
    output_name,
    source_of,
    target_of,
    working_on,
)
from pack200.cli.process import SUCCESS
from pack200.cli.progress import progress_bar
from pack200.cli.report import Report, counted
from pack200.limits import DEFAULT_LIMITS, Limits
from pack200.packer.options import PackOptions
from pack200.tasks.names import WRAPPER_SUFFIXES, Wrapper, archive_name


def carry_out(
    report: Report,
    source: str,
    target: str | None = None,
    choices: PackOptions = PackOptions(),
    wrapper: Wrapper | None = None,
    suffix: str | None = None,
    force: bool = False,
    workers: int | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> int:
    suffix = suffix or ".pack" + WRAPPER_SUFFIXES[wrapper or "gzip"]
    if is_folder(source):
        from pack200.tasks.folders import pack_folder

        with progress_bar(report, "Packing") as progress:
            conversions = pack_folder(
                source,
                output_folder(target),
                choices,
                suffix=suffix,
                wrapper=wrapper,
                overwrite=force,
                workers=workers,
                limits=limits,
                progress=progress,
            )
        passed = [
            item._replace(name=f"{done.source}/{item.name}")
            for done in conversions
            if done.result
            for item in done.result.passed
        ]
        summary.report_passed(report, passed)
        return summary.report_folder(report, "packed", conversions, summary.packed_line)

    from pack200.tasks.pack import pack

    name = output_name(source, target, partial(archive_name, suffix=suffix))
    with working_on(source), progress_bar(report, "Packing") as progress:
        result = pack(
            source_of(source),
            target_of(name),
            choices,
            wrapper=wrapper,
            overwrite=force or target is not None,
            limits=limits,
            progress=progress,
        )
    if result.version:
        report.detail(f"archive version {result.version}, {counted(result.segments, 'segment')}")
    summary.report_passed(report, result.passed)
    report.say(summary.packed_line(source, name, result))
    return SUCCESS
