"""What `unpack --salvage` says, and when an error mentions it."""

import os
from typing import Final

from pack200.cli.arguments import is_folder, output_name, source_of, target_of
from pack200.cli.output import Report, counted, label, results, working_on
from pack200.cli.output.progress import progress_bar
from pack200.cli.process import FAILURE, SUCCESS
from pack200.errors import ArchiveError, OptionError
from pack200.limits import Limits
from pack200.tasks.names import jar_name
from pack200.tasks.salvage import salvage, would_help
from pack200.tasks.unpack import UnpackOptions

SHOWN: Final = 10  # losses, and lost entries, that are named without -v


def save(
    report: Report,
    source: str,
    target: str | None,
    choices: UnpackOptions,
    offset: int | None,
    force: bool,
    limits: Limits,
) -> int:
    if is_folder(source):
        raise OptionError("--salvage is for one file, not a folder")
    name = output_name(source, target, jar_name)
    with working_on(source), progress_bar(report, "Unpacking") as progress:
        result = salvage(
            source_of(source),
            target_of(name),
            choices,
            offset=offset,
            overwrite=force or target is not None,
            limits=limits,
            progress=progress,
        )
    start = offset if result.fault is None else None  # a damaged archive has no known end
    results.report_unpacked(report, name, result.unpacked, choices.nested, start)
    if result.fault is None:
        report.say(results.unpacked_line(source, name, result.unpacked))
        return SUCCESS
    report.error(f"{label(source)}: {result.fault}")
    for lines in result.losses, [f"lost {each}" for each in result.lost]:
        shown = lines if report.verbosity > 0 else lines[:SHOWN]
        for line in shown:
            report.warn(line)
        if len(lines) > len(shown):
            report.warn(f"and {len(lines) - len(shown):,} more, which -v names")
    saved = f"saved {counted(result.unpacked.entries, 'entry', 'entries')}"
    saved += f" to {label(name, 'standard output')}"
    if result.unpacked.exact:
        report.say(f"{saved}; nothing was lost, as the SHA-256 of the original shows")
    else:
        report.warn("no checksum vouches for what was saved, so an entry may be wrong")
        report.say(saved)
    return FAILURE


def offer(
    error: ArchiveError,
    source: str | bytes,
    offset: int | None,
    choices: UnpackOptions,
    limits: Limits,
) -> None:
    """Add the option to the error's message, if it would save anything."""
    can_reread = isinstance(source, bytes) or os.path.isfile(source)
    is_nested = choices.nested and error.entry is not None
    if can_reread and not is_nested and would_help(source, offset, choices, limits):
        error.args = (f"{error}; --salvage saves the entries that can be rebuilt",)
