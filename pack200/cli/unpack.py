"""`pack200 unpack`."""

import os

import click

from pack200.cli import options, summary
from pack200.cli.files import output_folder, output_name, source_of, target_of, working_on
from pack200.cli.process import SUCCESS
from pack200.cli.progress import progress_bar
from pack200.cli.report import Report
from pack200.errors import OptionError
from pack200.limits import Limits
from pack200.tasks.names import jar_name
from pack200.tasks.unpack import UnpackOptions, unpack


@click.command(
    epilog=options.examples(
        "pack200 unpack app.pack.gz                  # writes app.jar",
        "pack200 unpack forge.jar.pack.xz forge.jar",
        "pack200 unpack site/ unpacked/              # every archive in a tree",
        "pack200 unpack --nested module.nbm out.nbm  # the archives inside a zip",
        "cat app.pack.gz | pack200 unpack - app.jar",
    )
)
@click.argument("source", metavar="IN")
@click.argument("target", metavar="[OUT]", required=False)
@click.option("--nested", is_flag=True, help="Also unpack entries named *.pack.gz.")
@click.option("--verify", is_flag=True, help="Verify the classes; if one fails, write no jar.")
@options.deflate_hint_option
@options.offset_option
@options.force_option
@options.workers_option
@options.limits_option
@options.report_options
def command(
    source: str,
    target: str | None,
    nested: bool,
    verify: bool,
    deflate_hint: bool | None,
    offset: int | None,
    force: bool,
    workers: int | None,
    limits: Limits,
    report: Report,
) -> int:
    """Unpack an archive into a jar, or every archive in a folder.

    IN may be bare or in gzip, xz or lzma; its content tells which. `-` is a pipe.
    """
    choices = UnpackOptions(deflate_hint=deflate_hint, nested=nested, verify=verify)
    if source != "-" and os.path.isdir(source):
        if offset is not None:
            raise OptionError("--offset is for one file, not a folder")
        return _unpack_folder(source, target, choices, force, workers, limits, report)
    name = output_name(source, target, jar_name)
    with working_on(source), progress_bar(report, "Unpacking") as progress:
        result = unpack(
            source_of(source),
            target_of(name),
            choices,
            offset=offset,
            overwrite=force or target is not None,
            limits=limits,
            progress=progress,
        )
    report.detail(f"wrappers: {', '.join(result.wrappers) or 'none'}")
    if offset is not None:
        report.detail(f"the archive ends at offset {offset + result.input_size}")
    if not nested:
        summary.report_packed_entries(report, result.packed_entries)
    if result.verification:
        from pack200.cli.verdicts import report_verification

        report_verification(report, result.verification, "; `pack200 verify -v` lists them")
    report.say(summary.unpacked_line(source, name, result))
    return SUCCESS


def _unpack_folder(
    folder: str,
    target: str | None,
    choices: UnpackOptions,
    force: bool,
    workers: int | None,
    limits: Limits,
    report: Report,
) -> int:
    from pack200.tasks.folders import unpack_folder

    with progress_bar(report, "Unpacking") as progress:
        conversions = unpack_folder(
            folder,
            output_folder(target),
            choices,
            overwrite=force,
            workers=workers,
            limits=limits,
            progress=progress,
        )
    if not choices.nested:
        inner = [
            f"{done.target}/{name}"
            for done in conversions
            if done.result
            for name in done.result.packed_entries
        ]
        summary.report_packed_entries(report, inner)
    verdicts = [done.result.verification for done in conversions if done.result]
    if assumed := sum(len(verdict.assumptions) for verdict in verdicts if verdict):
        report.say(
            f"assumptions about classes not found: {assumed:,}; `pack200 verify -v` lists them"
        )
    return summary.report_folder(report, "unpacked", conversions, summary.unpacked_line)
