"""The command lines: arguments in, words out."""

import sys
from typing import NoReturn

from pack200.cli.process import run_and_exit


def main() -> NoReturn:
    """The `pack200` command."""
    run_and_exit(run, sys.argv[1:])


def run(arguments: list[str]) -> int:
    """Carry out a `pack200` command line, and give its exit status."""
    # Imported late, so that the `unpack200` command never loads click.
    from pack200.cli.group import run_subcommand

    return run_subcommand(arguments)
