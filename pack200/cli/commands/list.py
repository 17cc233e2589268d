"""`pack200 list`."""

import sys
from datetime import UTC, datetime, timedelta
from typing import Final

import click

from pack200.cli.arguments import source_of
from pack200.cli.commands import options
from pack200.cli.output import Report, byte_size, counted, show, show_json, working_on
from pack200.jar.model import Entry
from pack200.limits import Limits
from pack200.packer.options import TIMES
from pack200.tasks.entries import entries

_EPOCH: Final = datetime(1970, 1, 1, tzinfo=UTC)


@click.command(
    epilog=options.examples(
        "pack200 list app.pack.gz",
        "pack200 list --names app.pack.gz | grep Main",
        "pack200 list --json app.pack.gz",
    )
)
@click.argument("source", metavar="FILE")
@click.option("--names", "names_only", is_flag=True, help="Print nothing but the names.")
@options.json_option
@options.offset_option
@options.limits_option
@options.report_options
def command(
    source: str, names_only: bool, as_json: bool, offset: int | None, limits: Limits, report: Report
) -> None:
    """List the entries of an archive or a jar.

    The columns are size, method, time (UTC) and name.
    """
    described = []
    count = size = 0
    with working_on(source):
        for entry in entries(source_of(source), offset=offset, limits=limits):
            count += 1
            size += len(entry.data)
            if as_json:
                described.append(_describe(entry))
            else:
                show(entry.name if names_only else _row(entry))
    if as_json:
        show_json({"entries": described})
    else:
        sys.stdout.flush()  # the closing line comes last, even where the two streams are one
        report.say(f"{counted(count, 'entry', 'entries')}, {byte_size(size)}")


def _row(entry: Entry) -> str:
    method = "deflated" if entry.deflate else "stored"
    return f"{len(entry.data):>10}  {method:8}  {_time(entry)[:19].replace('T', ' ')}  {entry.name}"


def _describe(entry: Entry) -> dict[str, object]:
    return {
        "name": entry.name,
        "size": len(entry.data),
        "deflate": entry.deflate,
        "time": _time(entry),
        "mode": entry.mode or None,
    }


def _time(entry: Entry) -> str:
    seconds = max(TIMES[0], min(entry.mtime, TIMES[-1]))  # `datetime` has limits
    return (_EPOCH + timedelta(seconds=seconds)).isoformat()
