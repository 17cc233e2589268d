"""`pack200 verify`."""

import glob
import os
import sys

import click

from pack200.cli.arguments import source_of
from pack200.cli.commands.options import (
    examples,
    json_option,
    limits_option,
    paths_argument,
    report_options,
)
from pack200.cli.output import Report, about, show, show_json
from pack200.cli.output.results import report_verification
from pack200.cli.process import FAILURE, SUCCESS
from pack200.limits import Limits
from pack200.tasks.verify import verify_all
from pack200.verifier.results import Verification


@click.command(
    epilog=examples(
        "pack200 verify app.jar",
        "pack200 verify build/classes --classpath 'lib/*'",
        "pack200 verify --json app.pack.gz",
    )
)
@paths_argument
@click.option(
    "-cp",
    "--classpath",
    metavar="PATHS",
    multiple=True,
    help=f"Where to find the classes that these refer to, joined by '{os.pathsep}'.",
)
@click.option(
    "--assumptions", is_flag=True, help="List what was assumed of classes that were not found."
)
@json_option
@limits_option
@report_options
def command(
    paths: tuple[str, ...],
    classpath: tuple[str, ...],
    assumptions: bool,
    as_json: bool,
    limits: Limits,
    report: Report,
) -> int:
    """Verify bytecode as a JVM would, without one.

    A PATH is a class file, a folder, a jar or an archive, with the jars inside it. The exit status
    is 1 if anything fails.
    """
    libraries = [name for joined in classpath for name in _split_classpath(joined)]
    result = verify_all(map(source_of, paths), map(source_of, libraries), limits)
    lists_assumptions = assumptions or report.verbosity > 0
    if as_json:
        show_json(_document(result))
    else:
        for failure in result.failures:
            for line in failure.lines():
                show(line)
        for assumption in result.assumptions if lists_assumptions else ():
            show(f"assumed for {assumption.needed_by}: {assumption.claim}")
    sys.stdout.flush()
    for source, error in result.unreadable:
        report.failure(about(source or "-", error))
    hint = "" if lists_assumptions or as_json else "; --assumptions lists them"
    if result.classes or not result.unreadable:
        report_verification(report, result, hint)
    return SUCCESS if result.ok else FAILURE


def _split_classpath(joined: str) -> list[str]:
    """As for `java`, `lib/*` stands for the jars in `lib`."""
    names = []
    for name in filter(None, joined.split(os.pathsep)):
        is_wildcard = os.path.basename(name) == "*"
        names += sorted(glob.glob(glob.escape(name[:-1]) + "*.jar")) if is_wildcard else [name]
    return names


def _document(result: Verification) -> dict[str, object]:
    failures = [failure._asdict() for failure in result.failures]
    return {
        "ok": result.ok,
        **result._asdict(),
        "certificates_checked": False,
        "failures": [{"class": fields.pop("class_name"), **fields} for fields in failures],
        "assumptions": [assumption._asdict() for assumption in result.assumptions],
        "unreadable": [
            {"source": source, "entry": error.entry, "message": str(error)}
            for source, error in result.unreadable
        ],
    }
