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
        "tar c app | pack200 pack --deep - app.tar.pack.xz",
        "pack200 pack --suffix .jar.pack.gz site/   # every jar in a tree",
        "pack200 pack -C Origin=RUH -P legacy/ app.jar",
    )
)
@click.argument("source", metavar="IN")
@click.argument("target", metavar="[OUT]", required=False)
@click.option("--deep", is_flag=True, help="Pack the jars inside too, for our unpacker alone.")
@click.option("--no-exact", is_flag=True, help="Keep the jar's meaning, and not its very bytes.")
@pack_options
@click.option(
    "--wrapper",
    type=click.Choice(list(WRAPPER_SUFFIXES)),
    help="The compression around the archive.  [default: by OUT's suffix]",
)
@click.option(
    "--suffix",
    metavar="TEXT",
    help="What replaces .jar in a derived name.  [default: .pack and the wrapper's suffix]",
)
@options.force_option
@options.workers_option
@options.limits_option
@options.report_options
def command(
    source: str,
    target: str | None,
    deep: bool,
    no_exact: bool,
    choices: PackOptions,
    wrapper: Wrapper | None,
    suffix: str | None,
    force: bool,
    workers: int | None,
    limits: Limits,
    report: Report,
) -> int:
    """Pack a jar into an archive, or every jar in a folder.

    An OUT that ends in .xz or .lzma gets that wrapper, .pack gets none, and any other gets gzip
    or, with --deep, xz.
    `-` is a pipe. A TIME is keep, latest, an ISO 8601 date or seconds since 1970.
    """
    choices = choices._replace(exact=not no_exact, deep=deep)
    return plain.pack(report, source, target, choices, wrapper, suffix, force, workers, limits)
