"""The results of tasks in words: the closing lines, and what comes just before them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from pack200.cli.output import Report, byte_size, counted, label

if TYPE_CHECKING:
    from pack200 import PackResult, RepackResult, UnpackResult, Verification
    from pack200.packer.refusal import PassedClass


LISTING_HINT = "; `pack200 verify -v` lists them"
_WORTH_A_HINT = 20_000  # bytes


def sizes(before: int, after: int) -> str:
    """`3.1 MB -> 612.0 kB (20%)`."""
    share = f" ({after / before:.0%})" if before else ""
    return f"{byte_size(before)} -> {byte_size(after)}{share}"


def _first_of(names: Sequence[str]) -> str:
    return names[0] + (f" and {len(names) - 1:,} more" if len(names) > 1 else "")


def headline(source: str, target: str, before: int, after: int) -> str:
    return f"{label(source)} -> {label(target, 'standard output')}: {sizes(before, after)}"


def unpacked_line(source: str, target: str, result: "UnpackResult") -> str:
    line = headline(source, target, result.input_size, result.output_size)
    line += f", {counted(result.entries, 'entry', 'entries')}"
    if not result.was_packed:
        return line + "; the input was a plain jar"
    return line + (", byte for byte" if result.exact else "")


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


def report_costs(report: Report, source: str, result: "PackResult", is_deep: bool) -> None:
    """What is wrong with a jar, and what made its archive larger than it could be."""
    if names := result.wrong_checksums:
        which = _first_of(names)
        fate = "it stays so" if result.exact else "it will be replaced"
        report.warn(f"{label(source)} has the wrong checksum or size for {which}; {fate}")
    if result.fallback:
        reason, saving = result.fallback
        report.warn(f"{label(source)}: {reason}; --no-exact would save {byte_size(saving)}")
    left = byte_size(result.unopened_size)
    if is_deep and result.unopened_size:
        report.warn(f"{label(source)}: the limits kept {left} of inner jars from being opened")
    elif result.unopened_size > max(result.output_size // 4, _WORTH_A_HINT):
        report.say(
            f"{label(source)}: about {left} is in inner jars or signed classes, which --deep packs"
        )


def report_unmatched(report: Report, names: Iterable[str]) -> None:
    for name in names:
        report.warn(f"no entry matches -P {name}")


def report_unpacked(
    report: Report, jar: str, result: "UnpackResult", nested: bool, offset: int | None
) -> None:
    """All that comes before the closing line for one file."""
    report.detail(f"wrappers: {', '.join(result.wrappers) or 'none'}")
    if offset is not None:
        report.detail(f"the archive ends at offset {offset + result.input_size}")
    report_packed_entries(report, result.packed_entries, nested)
    report_unsigned(report, jar, result.removed_signatures)
    if result.verification:
        report_verification(report, result.verification, LISTING_HINT)


def report_unsigned(report: Report, jar: str, removed: Sequence[str]) -> None:
    """Say that `--nested` removed the signature of the result, or of jars inside it."""
    if removed:
        first, *others = dict.fromkeys(f"{jar}!/{name}".rpartition("!/")[0] for name in removed)
        which = f"{first} and {len(others):,} more inside are" if others else f"{first} is"
        report.warn(f"{which} now unsigned: the signature covered the archives, not their jars")


def report_packed_entries(report: Report, names: Sequence[str], nested: bool) -> None:
    """Say that archives remain inside what was unpacked."""
    if names:
        why = "--nested unpacks such entries too"
        if nested:
            why = "such an entry holds no archive, or its jar is there already"
        report.warn(f"still packed inside: {_first_of(names)}; {why}")


def report_verification(report: Report, result: "Verification", hint: str) -> None:
    """`hint` says how to see the assumptions."""
    if not result.classes:
        report.warn("found no class to verify")
    if result.signed:
        report.say("signed: checked the manifest's digests; certificates are not checked")
    for names, complaint in [
        (result.unsigned, "the signature does not cover"),
        (result.unchecked, "could not check a digest, in an unknown algorithm, of"),
    ]:
        if names:
            report.warn(f"{complaint} {_first_of(names)}")
    if result.assumptions:
        unseen = len({assumption.missing_class for assumption in result.assumptions})
        report.say(
            f"made {counted(len(result.assumptions), 'assumption')} about "
            f"{counted(unseen, 'class', 'classes')} not found{hint}"
        )
    verdict = counted(len(result.failures), "failure") if result.failures else "no failures"
    if result.unreadable:
        verdict += f"; {counted(len(result.unreadable), 'file')} could not be checked"
    classes = counted(result.classes, "class", "classes")
    report.say(f"verified {classes}, {counted(result.methods, 'method')}: {verdict}")
