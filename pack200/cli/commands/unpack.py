"""`pack200 unpack`."""

import click

from pack200.cli import plain
from pack200.cli.arguments import parse_deflate_hint
from pack200.cli.commands import options
from pack200.cli.output import Report
from pack200.limits import Limits
from pack200.tasks.unpack import UnpackOptions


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
@click.option("--no-exact", is_flag=True, help="Give the classes that the JDK's unpack200 would.")
@click.option("--verify", is_flag=True, help="Verify the classes; if one fails, write no jar.")
@click.option("--salvage", is_flag=True, help="Save what can be saved of a damaged archive.")
@click.option(
    "-H",
    "--deflate-hint",
    type=click.Choice(["keep", "true", "false"]),
    default="keep",
    show_default=True,
    help="Compress the entries that the archive marks, all of them, or none.",
)
@options.offset_option
@options.force_option
@options.workers_option
@options.limits_option
@options.report_options
def command(
    source: str,
    target: str | None,
    nested: bool,
    no_exact: bool,
    verify: bool,
    salvage: bool,
    deflate_hint: str,
    offset: int | None,
    force: bool,
    workers: int | None,
    limits: Limits,
    report: Report,
) -> int:
    """Unpack an archive into a jar, or every archive in a folder.

    IN may be bare or in gzip, xz or lzma; its content tells which. `-` is a pipe.
    """
    choices = UnpackOptions(
        parse_deflate_hint(deflate_hint), nested=nested, verify=verify, exact=not no_exact
    )
    if salvage:
        from pack200.cli.salvaging import save

        return save(report, source, target, choices, offset, force, limits)
    return plain.unpack(report, source, target, choices, offset, force, workers, limits)
