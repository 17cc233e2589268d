"""`pack200 unpack`."""

from typing import TYPE_CHECKING, Final

import click

from pack200.cli import options, summary
from pack200.cli.files import is_folder, output_folder, output_name, source_of, target_of
from pack200.cli.process import FAILURE, SUCCESS
from pack200.cli.progress import progress_bar
from pack200.cli.report import Report, counted
from pack200.errors import OptionError, Pack200Error
from pack200.limits import Limits
from pack200.tasks.names import jar_name
from pack200.tasks.unpack import UnpackOptions, UnpackResult, unpack

if TYPE_CHECKING:
    from pack200.tasks.folders import Conversion

LISTING_HINT: Final = "; `pack200 verify -v` lists them"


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
        return _report_folder(report, conversions, nested)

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
    summary.report_packed_entries(report, result.packed_entries, nested)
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
