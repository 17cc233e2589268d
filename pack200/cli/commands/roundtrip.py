"""`pack200 roundtrip`."""

import os

import click

import pack200
from pack200.cli.commands import options
from pack200.cli.output import Report, trips
from pack200.cli.output.progress import progress_bar
from pack200.cli.process import FAILURE, SUCCESS
from pack200.errors import OptionError
from pack200.limits import Limits
from pack200.packer.options import PackOptions
from pack200.system.files import checked_path, reporting
from pack200.system.output import check_output, open_output
from pack200.tasks.names import is_jar_name


@click.command(
    epilog=options.examples(
        "pack200 roundtrip app.jar",
        "pack200 roundtrip lib/ --junit report.xml --keep failures/",
        "pack200 roundtrip lib/ --reference jdk8/bin/unpack200",
    )
)
@options.paths_argument
@click.option("--deep", is_flag=True, help="Check deep archives, of jars or tars.")
@click.option("--reference", metavar="PATH", help="Also compare with this stock unpack200.")
@options.json_option
@click.option("--junit", metavar="FILE", help="Write the result as JUnit XML.")
@click.option("--keep", metavar="DIR", help="Save the files of each jar that fails.")
@click.option(
    "-E",
    "--effort",
    metavar="N",
    type=click.IntRange(1, 9),
    default=PackOptions().effort,
    show_default=True,
    help="The packer's effort.",
)
@click.option("--no-execute", is_flag=True, help="Skip differential execution, the slowest check.")
@click.option("--seed", metavar="N", default=0, help="Execute with other arguments.")
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, 1e6, min_open=True),
    help="Give up on a jar after this long.  [default: 600, or 60 a MB of the largest jar]",
)
@options.workers_option
@options.limits_option
@options.report_options
def command(
    paths: tuple[str, ...],
    deep: bool,
    reference: str | None,
    as_json: bool,
    junit: str | None,
    keep: str | None,
    effort: int,
    no_execute: bool,
    seed: int,
    timeout: float | None,
    workers: int | None,
    limits: Limits,
    report: Report,
) -> int:
    """Check that jars, and all the jars in folders, survive Pack200.

    Each is packed, unpacked, compared by meaning, verified and executed beside the original. Its
    signed digests are checked, and a second trip must change nothing. The exit status is 1 if any
    jar fails.
    """
    if junit is not None:
        if is_jar_name(junit):  # `--junit *.jar` must not cost the user a jar
            raise OptionError(f"--junit takes the name of the report to write, not {junit!r}")
        with reporting("make the folder of", junit):
            os.makedirs(os.path.dirname(checked_path(junit)) or os.curdir, exist_ok=True)
        for path in paths:
            check_output(junit, source=path)
    with progress_bar(report, "Round trips") as progress:
        result = pack200.roundtrip(
            paths,
            pack200.TripOptions(effort, not no_execute, seed, reference, deep),
            keep=keep,
            workers=workers,
            timeout=timeout,
            limits=limits,
            progress=progress,
        )
    if junit is not None:
        with open_output(junit) as out:
            out.write(trips.junit(result.trips))
    if as_json:
        trips.show_document(result)
    elif report.verbosity >= 0:
        trips.show_table(result.trips)
    trips.sum_up(report, result.trips)
    return SUCCESS if result.ok else FAILURE
