"""The command lines: arguments in, words out."""

import sys
from collections.abc import Callable
from itertools import takewhile
from typing import Final, NoReturn

from pack200.cli import plain
from pack200.cli.output import Report
from pack200.cli.process import exit_status, run_and_exit

PLAIN_FORMS: Final[dict[str, Callable[[Report, str, str | None], int]]] = {
    "pack": plain.pack,
    "unpack": plain.unpack,
}
OWN_OPTIONS: Final = ("-h", "--help", "--version")
VERBOSITY: Final = ("-q", "--quiet", "-v", "-vv", "--verbose")  # may come before a subcommand


def main() -> NoReturn:
    """The `pack200` command."""
    run_and_exit(run, sys.argv[1:])


def run(arguments: list[str]) -> int:
    """Carry out a `pack200` command line, and give its exit status."""
    return exit_status(_run, arguments)


def _run(report: Report, arguments: list[str]) -> int:
    # The other forms are imported only when used: click takes longer to load than a small job.
    match arguments:
        case [command, source, *target] if command in PLAIN_FORMS and len(target) <= 1:
            if not any(word.startswith("-") for word in arguments):
                return PLAIN_FORMS[command](report, source, target[0] if target else None)
    leading = list(takewhile(VERBOSITY.__contains__, arguments))
    rest = arguments[len(leading) :]
    # In the JDK's form the first word is an option or an output, which has a suffix.
    if rest and not rest[0].isalpha() and rest[0] not in OWN_OPTIONS:
        from pack200.cli.jdk.pack200 import run_jdk_form

        return run_jdk_form(report, arguments)
    from pack200.cli.commands.group import run_subcommand

    return run_subcommand(report, rest and [rest[0], *leading, *rest[1:]])
