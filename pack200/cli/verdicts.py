"""The verifier's findings in words, for `verify` and for `unpack --verify`."""

from collections.abc import Iterator

from pack200.cli.report import Report, counted
from pack200.verifier.results import Failure, Verification


def failure_lines(failure: Failure) -> Iterator[str]:
    yield failure.place()
    yield f"  {failure.message}"
    if origin := _origin(failure):
        yield f"  in:     {origin}"
    if failure.locals is not None and failure.stack is not None:
        yield f"  locals: [{', '.join(failure.locals)}]"
        yield f"  stack:  [{', '.join(failure.stack)}]"
    for offset, text in failure.listing:
        yield f"  {'>' if offset == failure.offset else ' '} {offset:5}: {text}"
    yield ""


def report_verification(report: Report, result: Verification, hint: str) -> None:
    """`hint` says how to see the assumptions."""
    if not result.classes:
        report.warn("found no class to verify")
    if result.signed:
        report.say("signed: checked the manifest's digests; certificates are not checked")
    if result.unsigned:
        first, *others = result.unsigned
        more = f" and {len(others):,} more" if others else ""
        report.warn(f"the signature does not cover {first}{more}")
    if result.assumptions:
        unseen = len({assumption.missing_class for assumption in result.assumptions})
        report.say(
            f"made {counted(len(result.assumptions), 'assumption')} about "
            f"{counted(unseen, 'class', 'classes')} not found{hint}"
        )
    verdict = counted(len(result.failures), "failure") if result.failures else "no failures"
    classes = counted(result.classes, "class", "classes")
    report.say(f"verified {classes}, {counted(result.methods, 'method')}: {verdict}")


def _origin(failure: Failure) -> str:
    """The input, and the entry too if the class's name does not give it away."""
    if failure.entry == f"{failure.class_name}.class" or failure.source.endswith(failure.entry):
        return failure.source
    return ", ".join(filter(None, [failure.source, failure.entry]))
