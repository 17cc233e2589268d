"""What `pack200 pack` and `unpack` do and say. With no options, they get here without click.

Tasks are reached through the package's own names, each of which loads when it is first used.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, BinaryIO, Final, cast

import pack200
from pack200.cli.arguments import is_folder, output_folder, output_name, source_of, target_of
from pack200.cli.output import Report, about, counted, results, working_on
from pack200.cli.output.progress import progress_bar
from pack200.cli.process import FAILURE, SUCCESS
from pack200.errors import ArchiveError, OptionError
from pack200.limits import DEFAULT_LIMITS, Limits
from pack200.tasks.names import Wrapper, archive_name, archive_suffix, jar_name

REMEMBERED: Final = 8 << 20  # bytes of standard input


def unpack(
    report: Report,
    source: str,
    target: str | None = None,
    choices: "pack200.UnpackOptions | None" = None,
    offset: int | None = None,
    force: bool = False,
    workers: int | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> int:
    choices = choices or pack200.UnpackOptions()
    if is_folder(source):
        if offset is not None:
            raise OptionError("--offset is for one file, not a folder")
        with progress_bar(report, "Unpacking") as progress:
            conversions = pack200.unpack_folder(
                source,
                output_folder(target),
                choices,
                overwrite=force,
                workers=workers,
                limits=limits,
                progress=progress,
            )
        made = [(done.target, done.result) for done in conversions if done.result]
        inner = [f"{jar}/{name}" for jar, result in made for name in result.packed_entries]
        results.report_packed_entries(report, inner, choices.nested)
        for jar, done in made:
            results.report_unsigned(report, jar, done.removed_signatures)
        verdicts = [result.verification for _, result in made if result.verification]
        if assumed := sum(len(verdict.assumptions) for verdict in verdicts):
            assumptions = counted(assumed, "assumption")
            report.say(f"made {assumptions} about classes not found{results.LISTING_HINT}")
        return _sum_up(report, "unpacked", conversions, results.unpacked_line)

    name = output_name(source, target, jar_name)
    given = _Remembering() if source == "-" else source
    with (
        working_on(source),
        _offering_salvage(given, offset, choices, limits),
        progress_bar(report, "Unpacking") as progress,
    ):
        result = pack200.unpack(
            cast("str | BinaryIO", given),
            target_of(name),
            choices,
            offset=offset,
            overwrite=force or target is not None,
            limits=limits,
            progress=progress,
        )
    results.report_unpacked(report, name, result, choices.nested, offset)
    report.say(results.unpacked_line(source, name, result))
    return SUCCESS


class _Remembering:
    """Standard input, whose start is kept so that `_offering_salvage` can look at it again."""

    def __init__(self) -> None:
        self.start = bytearray()
        self.name = "standard input"
        self.fileno = sys.stdin.buffer.fileno

    def read(self, size: int) -> bytes:
        piece = sys.stdin.buffer.read(size)
        if len(self.start) < REMEMBERED:
            self.start += piece
        return piece


@contextmanager
def _offering_salvage(
    given: str | _Remembering, offset: int | None, choices: "pack200.UnpackOptions", limits: Limits
) -> Iterator[None]:
    try:
        yield
    except ArchiveError as error:
        from pack200.cli.salvaging import offer

        offer(
            error, given if isinstance(given, str) else bytes(given.start), offset, choices, limits
        )
        raise


def pack(
    report: Report,
    source: str,
    target: str | None = None,
    choices: "pack200.PackOptions | None" = None,
    wrapper: Wrapper | None = None,
    suffix: str | None = None,
    force: bool = False,
    workers: int | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> int:
    choices = choices or pack200.PackOptions()
    suffix = suffix or archive_suffix(wrapper, choices.deep)
    if is_folder(source):
        with progress_bar(report, "Packing") as progress:
            conversions = pack200.pack_folder(
                source,
                output_folder(target),
                choices,
                suffix=suffix,
                wrapper=wrapper,
                overwrite=force,
                workers=workers,
                limits=limits,
                progress=progress,
            )
        passed = [
            item._replace(name=f"{done.source}/{item.name}")
            for done in conversions
            if done.result and not done.up_to_date
            for item in done.result.passed
        ]
        results.report_passed(report, passed)
        if unmatched := [set(done.result.unmatched) for done in conversions if done.result]:
            results.report_unmatched(report, sorted(set.intersection(*unmatched)))
        for done in conversions:
            if done.result:
                results.report_costs(report, done.source, done.result, choices.deep)
        return _sum_up(report, "packed", conversions, results.packed_line)

    name = output_name(source, target, partial(archive_name, suffix=suffix))
    with working_on(source), progress_bar(report, "Packing") as progress:
        result = pack200.pack(
            source_of(source),
            target_of(name),
            choices,
            wrapper=wrapper,
            overwrite=force or target is not None,
            limits=limits,
            progress=progress,
        )
    if result.version:
        report.detail(f"archive version {result.version}, {counted(result.segments, 'segment')}")
    results.report_passed(report, result.passed)
    results.report_unmatched(report, result.unmatched)
    results.report_costs(report, source, result, choices.deep)
    report.say(results.packed_line(source, name, result))
    return SUCCESS


def _sum_up(
    report: Report,
    verb: str,
    conversions: "Sequence[pack200.Conversion[Any]]",
    line: Callable[[str, str, Any], str],
) -> int:
    """Name each file of a folder that failed, count the rest, and give the exit status."""
    for done in conversions:
        if done.error:
            report.failure(about(done.source, done.error))
        elif done.up_to_date:
            report.detail(f"{done.target} is up to date")
        else:
            report.detail(line(done.source, done.target, done.result))
    made = [done.result for done in conversions if done.result and not done.up_to_date]
    current = sum(done.up_to_date for done in conversions)
    failed = sum(done.error is not None for done in conversions)
    total = results.sizes(sum(r.input_size for r in made), sum(r.output_size for r in made))
    closing = f"{verb} {counted(len(made), 'file')}" + (f": {total}" if made else "")
    closing += f"; {current:,} up to date" if current else ""
    report.say(closing + (f"; {failed:,} failed" if failed else ""))
    return FAILURE if failed else SUCCESS
