"""`pack200 pack`."""

import click

from pack200.cli import plain
from pack200.cli.commands import options
from pack200.cli.commands.pack_options import pack_options
from pack200.cli.output import Report
from pack200.limits import Limits
from pack200.packer.options import PackOptions
from pack200.tasks.names import WRAPPER_SUFFIXES, Wrapper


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
    `-` is a pipe. A TIME is keep, latest, an ISO 8601 date or seconds since 1970.
    """
    return plain.pack(report, source, target, choices, wrapper, suffix, force, workers, limits)
