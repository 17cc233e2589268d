"""The result of `pack200 roundtrip` as a table, as JSON and as JUnit XML."""

import shutil
import sys
from collections.abc import Iterable
from itertools import zip_longest
from pathlib import PurePath
from typing import Final
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from pack200.cli.output import GREEN, RED, Report, byte_size, colored, counted, show_json
from pack200.errors import printable
from pack200.tasks.roundtrip.results import Roundtrip, Trip

FIGURES: Final = ("Size", "Archive", "Packed", "As files", "Verified", "Coverage")


def show_table(trips: list[Trip]) -> None:
    """A name that a terminal has no room for goes on a line of its own, above its figures."""
    names = ["Jar", *map(printable, _short_names(trips))]
    rows = [list(FIGURES), *(_figures([trip]) for trip in trips)]
    verdicts = ["Verdict", *map(_verdict, trips)]
    if len(trips) > 1:
        names.append(f"{len(trips):,} jars")
        rows.append(_figures(trips))
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    room = max(map(len, names))
    if sys.stdout.isatty():  # in a log, a row stays on one line
        spare = shutil.get_terminal_size().columns - sum(widths) - len("  Verdict")
        room = max(len(name) for name in names if len(name) <= max(spare, len("Jar")))
    for name, row, verdict in zip_longest(names, rows, verdicts, fillvalue=""):
        if len(name) > room:
            print(name)
            name = ""
        figures = "".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True))
        print(f"{name:{room}}{figures}  {verdict}".rstrip())


def _short_names(trips: list[Trip]) -> list[str]:
    """Without the folders that all the jars are in."""
    paths = [PurePath(trip.jar).parts for trip in trips]
    shared = 0
    while all(len(parts) > shared + 1 and parts[shared] == paths[0][shared] for parts in paths):
        shared += 1
    return [str(PurePath(*parts[shared:])) for parts in paths]


def _figures(trips: list[Trip]) -> list[str]:
    jars = _total(trip.jar_size for trip in trips)
    archives = _total(trip.archive_size for trip in trips)
    packed = _total(trip.classes_packed for trip in trips)
    passed = None if packed is None else sum(len(trip.classes_passed) for trip in trips)
    verified = _total(trip.classes_verified for trip in trips)
    instructions = _total(trip.instructions for trip in trips)
    covered = _total(trip.instructions_covered for trip in trips) or 0
    return [
        *("-" if size is None else byte_size(size) for size in (jars, archives)),
        *("-" if count is None else f"{count:,}" for count in (packed, passed, verified)),
        f"{100 * covered // instructions}%" if instructions else "-",
    ]


def _total(figures: Iterable[int | None]) -> int | None:
    known = [figure for figure in figures if figure is not None]
    return sum(known) if known else None


def _verdict(trip: Trip) -> str:
    if trip.ok:
        return colored("ok", GREEN, sys.stdout)
    return colored(f"FAILED: {_failed_checks(trip)}", RED, sys.stdout)


def _failed_checks(trip: Trip) -> str:
    return ", ".join(dict.fromkeys(problem.check for problem in trip.problems))


def sum_up(report: Report, trips: list[Trip]) -> None:
    """Each problem, what the checks could not settle, and the closing line."""
    sys.stdout.flush()
    for trip in trips:
        for line in _remarks(trip):
            report.detail(f"{trip.jar}: {line}")
        if not trip.ok:
            report.error(f"{trip.jar}: {_failed_checks(trip)} failed")
            for line in trip.explanation():
                print(f"  {line}", file=report.stream)
        if trip.signature == "already broken":
            report.warn(f"{trip.jar}: the signature was already broken")
        if trip.signature == "unchecked":
            report.warn(f"{trip.jar}: kept the signed bytes, but could not check their digests")
    named = "" if report.verbosity > 0 else "; -v names them"
    if count := sum(len(trip.already_failing) for trip in trips):
        report.warn(f"{counted(count, 'class', 'classes')} already failed verification{named}")
    if count := sum(len(trip.inconclusive) for trip in trips):
        what = counted(count, "method or class", "methods or classes")
        report.say(f"execution was inconclusive for {what}{named}")
    if count := sum(trip.signature == "valid" for trip in trips):
        report.say(
            f"{counted(count, 'signed jar')} kept every digest; certificates are not checked"
        )
    failed = sum(not trip.ok for trip in trips)
    report.say(f"{counted(len(trips) - failed, 'jar')} survived, {failed:,} failed")


def _remarks(trip: Trip) -> list[str]:
    """What is worth knowing of a jar, and is no failure."""
    passed = (f"{each.name}: {each.detail or each.reason}" for each in trip.classes_passed)
    return [
        *(f"travelled as a file: {printable(line)}" for line in passed),
        *(f"already failed verification: {line}" for line in trip.already_failing),
        *(f"inconclusive: {line}" for line in trip.inconclusive),
    ]


def show_document(result: Roundtrip) -> None:
    jars = [
        {
            "ok": trip.ok,
            **vars(trip),
            "problems": [problem._asdict() for problem in trip.problems],
            "classes_passed": [each._asdict() for each in trip.classes_passed],
            "coverage": trip.coverage,
        }
        for trip in result.trips
    ]
    show_json({"ok": result.ok, "jars": jars})


def junit(trips: list[Trip]) -> bytes:
    """One test case for each jar. Printable text holds no character that XML forbids."""
    suites = Element("testsuites")
    suite = SubElement(
        suites,
        "testsuite",
        name="pack200 roundtrip",
        tests=str(len(trips)),
        failures=str(sum(not trip.ok for trip in trips)),
        errors="0",
        time=f"{sum(trip.seconds for trip in trips):.3f}",
    )
    for trip in trips:
        name, seconds = printable(trip.jar), f"{trip.seconds:.3f}"
        case = SubElement(suite, "testcase", classname="roundtrip", name=name, time=seconds)
        if lines := trip.explanation():
            failure = SubElement(case, "failure", type=trip.problems[0].check, message=lines[0])
            failure.text = "\n".join(lines)
        figures = (": ".join(pair) for pair in zip(FIGURES, _figures([trip]), strict=True))
        SubElement(case, "system-out").text = "\n".join([", ".join(figures), *_remarks(trip)])
    indent(suites)
    document: bytes = tostring(suites, encoding="utf-8", xml_declaration=True)
    return document + b"\n"
