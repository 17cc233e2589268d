"""The options that subcommands share. Each decorator says which argument it passes."""

import functools
from collections.abc import Callable
from typing import Any

import click

from pack200.cli.arguments import expand_wildcards, parse_limits, parse_offset
from pack200.cli.output import Report
from pack200.limits import Limits

# Passes `paths: tuple[str, ...]`.
paths_argument = click.argument(
    "paths",
    metavar="PATH...",
    nargs=-1,
    required=True,
    callback=lambda _context, _argument, words: expand_wildcards(words),
)

# Passes `limits: Limits`.
limits_option = click.option(
    "--limit",
    "limits",
    metavar="NAME=N",
    multiple=True,
    callback=lambda _context, _option, settings: parse_limits(settings),
    help=f"Change a limit on input: {', '.join(Limits._fields)}. N may end in K, M or G.",
)

# Passes `as_json: bool`.
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")

# Passes `workers: int | None`.
workers_option = click.option(
    "-j",
    "--jobs",
    "workers",
    metavar="N",
    type=click.IntRange(min=1),
    help="Work on N files at once.  [default: one for each core]",
)

# Passes `force: bool`.
force_option = click.option(
    "-f", "--force", is_flag=True, help="Replace a file whose name was derived, not typed."
)

# Passes `offset: int | None`.
offset_option = click.option(
    "--offset",
    metavar="N",
    callback=lambda _context, _option, text: None if text is None else parse_offset(text),
    help="The archive starts N bytes into a larger file. N may be hex, as in 0x1F00.",
)


def report_options(command: Callable[..., int | None]) -> Callable[..., int | None]:
    """Adds `-q` and `-v`, and passes `report: Report`."""

    @click.option("-q", "--quiet", is_flag=True, help="Print no messages but errors.")
    @click.option("-v", "--verbose", count=True, help="Say more.")
    @functools.wraps(command)
    def with_report(quiet: bool, verbose: int, **arguments: Any) -> int | None:
        report: Report = click.get_current_context().obj
        report.verbosity = -1 if quiet else verbose
        return command(report=report, **arguments)

    return with_report


def examples(*lines: str) -> str:
    """An `epilog` that shows command lines as they are written."""
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)
