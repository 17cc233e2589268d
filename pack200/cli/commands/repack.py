"""`pack200 repack`."""

import click

import pack200
from pack200.cli.arguments import source_of, target_of
from pack200.cli.commands import options
from pack200.cli.commands.pack_options import pack_options
from pack200.cli.output import Report, results, working_on
from pack200.cli.output.progress import progress_bar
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
    name = source if target is None else target
    with working_on(source), progress_bar(report, "Repacking") as progress:
        result = pack200.repack(
            source_of(source), target_of(name), choices, limits=limits, progress=progress
        )
    results.report_passed(report, result.passed)
    results.report_unmatched(report, result.unmatched)
    report.say(results.repacked_line(source, name, result))
