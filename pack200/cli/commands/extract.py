"""`pack200 extract`."""

import io
import re
import sys
from typing import Any, BinaryIO, cast

import click

from pack200.cli.arguments import source_of
from pack200.cli.commands import options
from pack200.cli.output import Report, byte_size, counted, working_on
from pack200.cli.output.progress import progress_bar
from pack200.cli.process import FAILURE, SUCCESS
from pack200.errors import OptionError, printable
from pack200.limits import Limits
from pack200.tasks.extract import extract


@click.command(
    epilog=options.examples(
        "pack200 extract app.pack.gz -d app/",
        "pack200 extract app.pack.gz '*.properties' 'META-INF/*'",
        "pack200 extract -p app.pack.gz META-INF/MANIFEST.MF",
        "pack200 extract -p app.war 'WEB-INF/lib/x.jar!/a/B.class' > B.class",
    )
)
@click.argument("source", metavar="IN")
@click.argument("patterns", metavar="[PATTERN]...", nargs=-1)
@click.option("-d", "--directory", metavar="DIR", help="Write under DIR.  [default: .]")
@click.option("-p", "--pipe", is_flag=True, help="Write the contents to standard output.")
@click.option("-f", "--force", is_flag=True, help="Replace files that exist.")
@options.offset_option
@options.limits_option
@options.report_options
def command(
    source: str,
    patterns: tuple[str, ...],
    directory: str | None,
    pipe: bool,
    force: bool,
    offset: int | None,
    limits: Limits,
    report: Report,
) -> int:
    """Write the entries of an archive or a jar as files.

    A PATTERN may hold *, ? and [a-z], which match / too. Nothing is written outside DIR.
    """
    if pipe and directory is not None:
        raise OptionError("-p writes to standard output, so it takes no -d")
    stream = cast(BinaryIO, _Terminal()) if sys.stdout.isatty() else sys.stdout.buffer
    with working_on(source), progress_bar(Report(-1) if pipe else report, "Extracting") as progress:
        result = extract(
            source_of(source),
            stream if pipe else directory or "",
            patterns,
            offset=offset,
            overwrite=force,
            limits=limits,
            progress=progress,
        )
    for name, path in result.renamed:
        report.warn(f"{name} is not safe as a path, and was written as {path}")
    for error in result.errors:
        report.failure(error)
    for pattern in result.unmatched:
        report.error(f"no entry matches {pattern}")
    if not pipe:
        failed = f"; {len(result.errors):,} failed" if result.errors else ""
        report.say(f"extracted {counted(result.files, 'file')}, {byte_size(result.size)}{failed}")
    return SUCCESS if result.ok else FAILURE


class _Terminal(io.BufferedIOBase):
    """Shows each entry as text, with escapes for all that a terminal would act on."""

    def write(self, data: Any) -> int:
        text = data.decode(errors="backslashreplace").replace("\r\n", "\n")
        sys.stdout.write(re.sub("[^\t\n]+", lambda run: printable(run[0]), text))
        return len(data)
