"""The `unpack200` command. It does without click, which takes longer to load than most jobs."""

import os
import sys
from typing import Final, NoReturn

from pack200.cli.arguments import parse_deflate_hint, parse_limits, source_of, target_of
from pack200.cli.jdk.common import answer_questions, open_log
from pack200.cli.jdk.flags import COMMON_FLAGS, CommandLine, Flag
from pack200.cli.output import Report, about
from pack200.cli.output.results import unpacked_line
from pack200.cli.process import FAILURE, SUCCESS, exit_status, run_and_exit
from pack200.errors import FileError, LimitError, OptionError, Pack200Error
from pack200.system.files import reporting
from pack200.system.input import read_source
from pack200.system.output import open_output
from pack200.tasks.unpack import UnpackOptions, unpack

CANNOT_OPEN: Final = 3
BAD_INPUT: Final = 255

USAGE: Final = "Usage: unpack200 [OPTIONS] x.pack[.gz] y.jar"
FLAGS: Final = (
    Flag("deflate-hint", "H", "HINT", "compress every entry (true) or none (false), or keep"),
    Flag("remove-pack-file", "r", "", "remove the input after success"),
    *COMMON_FLAGS,
)
EPILOG: Final = """\
Writes the same jar as the JDK's unpack200, byte for byte. `-` is a pipe. Options are read
from UNPACK200_FLAGS first. Exit status: 0 success, 1 a write or memory failed, 2 usage, 3 a file
cannot be opened, 255 bad input.

Examples:
  unpack200 app.jar.pack.gz app.jar
  unpack200 -r -Htrue lib/rt.pack lib/rt.jar"""


def main() -> NoReturn:
    """The `unpack200` command."""
    run_and_exit(run, sys.argv[1:])


def run(arguments: list[str]) -> int:
    """Carry out an `unpack200` command line, and give its exit status."""
    return exit_status(_run, os.environ.get("UNPACK200_FLAGS", "").split() + arguments)


def _run(report: Report, arguments: list[str]) -> int:
    line = CommandLine(arguments, FLAGS)
    if answer_questions(line, "unpack200", USAGE, EPILOG):
        return SUCCESS
    if len(line.names) != 2:
        raise OptionError(f"two file names are needed. {USAGE}")
    source, target = line.names
    limits = parse_limits(line.values("limit"))
    hint = parse_deflate_hint(line.last("deflate-hint", "keep"))
    with open_log(report, line, target, default="-", mode="a") as log:
        opened = False
        try:
            data = read_source(source_of(source), limits)
            with open_output(target_of(target), source=source_of(source)) as out:
                opened = True
                result = unpack(data, out, UnpackOptions(hint, like_jdk=True), limits=limits)
        except OptionError:
            raise
        except Pack200Error as error:
            log.failure(about(source, error))
            if isinstance(error, LimitError) and error.limit is None:  # the machine's, not ours
                return FAILURE
            if not isinstance(error, FileError):
                return BAD_INPUT
            return FAILURE if opened else CANNOT_OPEN
        log.detail(unpacked_line(source, target, result))
    if line.values("remove-pack-file") and source != "-":
        with reporting("remove", source):
            os.remove(source)
    return SUCCESS
