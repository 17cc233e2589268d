"""`pack200 repack`."""

import click

from pack200.cli import options, summary
from pack200.cli.files import source_of, target_of, working_on
from pack200.cli.pack_options import pack_options
from pack200.cli.progress import progress_bar
from pack200.cli.report import Report
from pack200.limits import Limits
from pack200.packer.options import PackOptions


@click.command(
    epilog=options.examples(
        "pack200 repack app.jar             # in place; then sign it, then pack it",
        "pack200 repack -G app.jar lean.jar",
    )
)
@click.argument("source", metavar="IN")
@click.argument("target", metavar="[OUT]", required=False)
@pack_options
@options.limits_option
@options.report_options
def command(
    source: str, target: str | None, choices: PackOptions, limits: Limits, report: Report
) -> None:
    """Normalise a jar for signing, in place unless OUT is given.

    Packing the result with the same options and unpacking it changes no byte of any entry.
    """
    from pack200.tasks.repack import repack

    name = source if target is None else target
    with working_on(source), progress_bar(report, "Repacking") as progress:
        result = repack(
            source_of(source), target_of(name), choices, limits=limits, progress=progress
        )
    summary.report_passed(report, result.passed)
    report.say(summary.repacked_line(source, name, result))
