"""`pack200 pack`."""

from functools import partial

import click

from pack200.cli import options, summary
from pack200.cli.files import (
    is_folder,
    output_folder,
    output_name,
    source_of,
    target_of,
    working_on,
)
from pack200.cli.pack_options import pack_options
from pack200.cli.process import SUCCESS
from pack200.cli.progress import progress_bar
from pack200.cli.report import Report, counted
from pack200.limits import Limits
from pack200.packer.options import PackOptions
from pack200.tasks.names import WRAPPER_SUFFIXES, Wrapper, archive_name


@click.command(
    epilog=options.examples(
        "pack200 pack app.jar                       # writes app.pack.gz",
        "pack200 pack -E9 app.jar app.pack.xz       # the smallest",
        "pack200 pack --suffix .jar.pack.gz site/   # every jar in a tree",
        "pack200 pack -C Origin=RUH -P legacy/ app.jar",
    )
)
@click.argument("source", metavar="IN")
@click.argument("target", metavar="[OUT]", required=False)
@pack_options
@click.option(
    "--wrapper",
    type=click.Choice(list(WRAPPER_SUFFIXES)),
    help="The compression around the archive.  [default: by OUT's suffix]",
)
@click.option(
    "--suffix", metavar="TEXT", help="What replaces .jar in a derived name.  [default: .pack.gz]"
)
@options.force_option
@options.workers_option
@options.limits_option
@options.report_options
def command(
    source: str,
    target: str | None,
    choices: PackOptions,
    wrapper: Wrapper | None,
    suffix: str | None,
    force: bool,
    workers: int | None,
    limits: Limits,
    report: Report,
) -> int:
    """Pack a jar into an archive, or every jar in a folder.

    An OUT that ends in .xz or .lzma gets that wrapper, .pack gets none, and any other gets gzip.
    `-` is a pipe.
    """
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
