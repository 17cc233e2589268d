"""The closing lines of the commands that convert files."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from pack200.cli.files import explain, label
from pack200.cli.process import FAILURE, SUCCESS
from pack200.cli.report import Report, byte_size, counted
from pack200.errors import Pack200Error, VerifyError

if TYPE_CHECKING:
    from pack200.packer.refusal import PassedClass
    from pack200.tasks.folders import Conversion
    from pack200.tasks.pack import PackResult
    from pack200.tasks.repack import RepackResult
    from pack200.tasks.unpack import UnpackResult

Result = TypeVar("Result", "PackResult", "UnpackResult")


def sizes(before: int, after: int) -> str:
    """`3.1 MB -> 612.0 kB (20%)`."""
    share = f" ({after / before:.0%})" if before else ""
    return f"{byte_size(before)} -> {byte_size(after)}{share}"


def headline(source: str, target: str, before: int, after: int) -> str:
    return f"{label(source)} -> {label(target, 'standard output')}: {sizes(before, after)}"


def unpacked_line(source: str, target: str, result: "UnpackResult") -> str:
    line = headline(source, target, result.input_size, result.output_size)
    line += f", {counted(result.entries, 'entry', 'entries')}"
    return line if result.was_packed else line + "; the input was a plain jar"


def packed_line(source: str, target: str, result: "PackResult") -> str:
    line = headline(source, target, result.input_size, result.output_size)
    if result.version is None:
        return line + ", only wrapped"
    return f"{line}, {counted(result.classes, 'class', 'classes')} packed"


def repacked_line(source: str, target: str, result: "RepackResult") -> str:
    line = headline(source, target, result.input_size, result.output_size)
    return f"{line}, {counted(result.changed, 'class', 'classes')} rewritten"


def report_passed(report: Report, passed: Sequence["PassedClass"]) -> None:
    """How many classes travel as files, and why. `-v` names them."""
    if not passed:
        return
    for item in passed:
        report.detail(f"  {item.name}: {item.detail or item.reason}")
    reasons = Counter(item.reason for item in passed)
    why = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common())
    travel = counted(len(passed), "class travels as a file", "classes travel as files")
    report.say(f"{travel} ({why}){'' if report.verbosity > 0 else '; -v names them'}")
    if reasons["signed"]:
        report.warn(
            "keeping the signature valid cost size; to avoid that, "
            "run `pack200 repack` on the jar before signing it"
        )


def report_packed_entries(report: Report, names: Sequence[str], nested: bool) -> None:
    """Say that archives remain inside what was unpacked."""
    if names:
        which = names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1:,} more"
        why = "--nested unpacks such entries too"
        if nested:
            why = "such an entry holds no archive, or its jar is there already"
        report.warn(f"still packed inside: {which}; {why}")


def report_failure(report: Report, source: str, error: Pack200Error) -> None:
    """Say why one input failed: if the verifier refused it, with all that was found."""
    if isinstance(error, VerifyError):
        from pack200.cli.verdicts import failure_lines

        for failure in error.failures:
            for line in failure_lines(failure):
                report.evidence(line)
    report.error(explain(source, error))


def report_folder(
    report: Report,
    verb: str,
    conversions: Sequence["Conversion[Result]"],
    line: Callable[[str, str, Result], str],
) -> int:
    """Name each failure, sum up the rest, and give the exit status."""
    results = []
    for source, target, result, error in conversions:
        if error is not None:
            report_failure(report, source, error)
        elif result is not None:
            report.detail(line(source, target, result))
            results.append(result)
    failed = len(conversions) - len(results)
    total = sizes(sum(r.input_size for r in results), sum(r.output_size for r in results))
    summary = f"{verb} {counted(len(results), 'file')}" + (f": {total}" if results else "")
    report.say(summary + (f"; {failed:,} failed" if failed else ""))
    return FAILURE if failed else SUCCESS
