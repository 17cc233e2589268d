"""The command lines: arguments in, words out."""

import sys
from importlib import import_module
from itertools import takewhile
from typing import Final, NoReturn

from pack200.cli.process import exit_status, run_and_exit
from pack200.cli.report import Report

PLAIN_FORMS: Final = {"pack": "pack200.cli.packing", "unpack": "pack200.cli.unpacking"}
OWN_OPTIONS: Final = ("-h", "--help", "--version")
VERBOSITY: Final = ("-q", "--quiet", "-v", "-vv", "--verbose")  # may come before a subcommand


def main() -> NoReturn:
    """The `pack200` command."""
    run_and_exit(run, sys.argv[1:])


def run(arguments: list[str]) -> int:
    """Carry out a `pack200` command line, and give its exit status."""
    # Each form is imported only when it is used: click takes longer to load than a small job.
    if len(arguments) in (2, 3) and not any(word.startswith("-") for word in arguments):
        command, *files = arguments
        if command in PLAIN_FORMS:  # with no options, there is nothing for click to parse
            return exit_status(
                lambda: import_module(PLAIN_FORMS[command]).carry_out(Report(), *files)
            )
    leading = list(takewhile(VERBOSITY.__contains__, arguments))
    rest = arguments[len(leading) :]
    # In the JDK's form the first word is an option or an output, which has a suffix.
    if rest and not rest[0].isalpha() and rest[0] not in OWN_OPTIONS:
        from pack200.cli.jdk.pack200 import run as run_jdk_form

        return run_jdk_form(arguments)
    from pack200.cli.group import run_subcommand

    return exit_status(lambda: run_subcommand(rest and [rest[0], *leading, *rest[1:]]))
