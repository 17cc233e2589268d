"""`pack200 diff`."""

import sys
from collections import Counter
from typing import Final

import click

from pack200.cli.arguments import source_of
from pack200.cli.commands.options import examples, json_option, limits_option, report_options
from pack200.cli.output import Report, colored, counted, show, show_json, working_on
from pack200.cli.process import FAILURE, SUCCESS
from pack200.compare.differences import IGNORABLE, Difference
from pack200.errors import OptionError
from pack200.limits import Limits
from pack200.tasks.diff import compare_sides, load_side

MOST_SHOWN: Final = 20  # differences of one kind, without -v
COLORS: Final = {"-": "31", "+": "32"}


@click.command(
    epilog=examples(
        "pack200 diff app.jar app.pack.gz",
        "pack200 diff --ignore time --ignore order old.jar new.jar",
    )
)
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.option(
    "--ignore",
    multiple=True,
    type=click.Choice(IGNORABLE),
    help="Overlook the entries' order, times or modes, the comment or the launcher script.",
)
@json_option
@limits_option
@report_options
def command(
    first: str, second: str, ignore: tuple[str, ...], as_json: bool, limits: Limits, report: Report
) -> int:
    """Compare two jars or archives by meaning.

    Resources are compared byte for byte, and classes with every constant resolved. A and B may
    also be class files or folders. The exit status is 1 if there is a difference.
    """
    if first == second == "-":
        raise OptionError("only one of A and B can be standard input")
    with working_on(first):
        old = load_side(source_of(first), limits)
    with working_on(second):
        new = load_side(source_of(second), limits)
    outcome = compare_sides(old, new, ignore, limits)
    if as_json:
        differences = [difference._asdict() for difference in outcome.differences]
        show_json({"same": outcome.same, **outcome._asdict(), "differences": differences})
    elif report.verbosity >= 0:
        _show(outcome.differences, everything=report.verbosity > 0)
    verdict = counted(len(outcome.differences), "difference") if not outcome.same else "the same"
    entries = counted(outcome.entries, "entry", "entries")
    report.say(f"compared {entries}, {counted(outcome.classes, 'class', 'classes')}: {verdict}")
    return SUCCESS if outcome.same else FAILURE


def _show(differences: list[Difference], everything: bool) -> None:
    seen: Counter[str] = Counter()
    for difference in differences:
        seen[difference.kind] += 1
        if everything or seen[difference.kind] <= MOST_SHOWN:
            show(difference.heading)
            for line in difference.lines:
                _show_line(line)
    for kind, count in seen.items():
        if not everything and count > MOST_SHOWN:
            show(f"... and {count - MOST_SHOWN:,} more of the kind {kind}; -v shows all")


def _show_line(line: str) -> None:
    color = COLORS.get(line[0])
    print(" ", colored(line, color, sys.stdout) if color else line)
