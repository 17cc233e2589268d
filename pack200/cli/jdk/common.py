"""What both JDK-style commands do around their work: help, version and the log."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, TextIO, cast

from pack200.cli.jdk.flags import CommandLine
from pack200.cli.output import Report, version_line
from pack200.system.output import open_directly


def answer_questions(line: CommandLine, program: str, usage: str, epilog: str) -> bool:
    """Print the help or the version, if that is what was asked for."""
    if line.values("help"):
        print(line.help_text(usage, epilog))
    elif line.values("version"):
        print(version_line(program))
    return bool(line.values("help") or line.values("version"))


class _LoggedReport(Report):
    def error(self, text: str) -> None:
        """Whoever runs the command must see why it failed, wherever the log goes."""
        Report().error(text)
        if self.log is not sys.stdout:
            super().error(text)


@contextmanager
def open_log(
    report: Report, line: CommandLine, target: str, default: str, mode: Literal["a", "w"]
) -> Iterator[Report]:
    """A report to the log that `-l` names. An empty name is standard error."""
    name = line.last("log-file", default)
    verbosity = line.verbosity()
    if line.values("quiet") and not verbosity:
        report.verbosity = -1  # for what is said after the log has closed
    if name == "" or name == target == "-":  # messages must not mix with the output
        yield Report(verbosity)
    elif name == "-":
        yield _LoggedReport(verbosity, sys.stdout)
    else:
        try:
            log = cast(TextIO, open_directly(name, mode, "utf-8"))
        except OSError as error:  # the JDK carries on, too
            Report().warn(f"cannot open the log {name}: {error.strerror}")
            yield Report(verbosity)
            return
        with log:
            yield _LoggedReport(verbosity, log)
