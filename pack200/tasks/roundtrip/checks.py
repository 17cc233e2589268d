"""The checks of a round trip. Each looks at a jar before and after, and knows no other check."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from pack200.compare.jars import compare_jars
from pack200.errors import FileError, printable
from pack200.interpreter.differential.comparison import execute_differentially
from pack200.jar import manifest
from pack200.jar.model import Entry, Jar
from pack200.limits import Limits
from pack200.system.files import reporting
from pack200.system.input import read_source
from pack200.system.output import open_output
from pack200.tasks.diff import compare_deeply
from pack200.tasks.inner_jars import Part
from pack200.tasks.loading import read_jar
from pack200.tasks.roundtrip.results import Problem
from pack200.tasks.unpack import UnpackOptions, unpack
from pack200.verifier.entries import verify_inputs
from pack200.verifier.results import Input, Verification


class Verified(NamedTuple):
    problems: list[Problem]
    accepted: int
    """Rebuilt classes that pass verification."""
    already_failing: list[str]
    """For each class that failed before the trip, its first failure."""


class Executed(NamedTuple):
    problems: list[Problem]
    instructions: int
    covered: int
    inconclusive: list[str]


def same_bytes(original: bytes, archive: bytes, limits: Limits) -> list[Problem]:
    restored = unpack(archive, options=UnpackOptions(threaded=False), limits=limits).data
    return [] if restored == original else [Problem("bytes", "the file came back with other bytes")]


def compare(original: Jar, rebuilt: Jar, limits: Limits) -> list[Problem]:
    """A jar inside must keep its very bytes. If it did not, look in it for the cause."""
    found = compare_jars(original, rebuilt, (), limits).differences
    if found:
        found = compare_deeply(original, rebuilt, (), limits).differences or found
    return [Problem("compare", each.heading, each.lines) for each in found]


def verify(
    original: list[Part], rebuilt: list[Part], limits: Limits, classpath: Sequence[Entry] = ()
) -> Verified:
    """Only a class that passed before the trip can be blamed on it."""
    before, after = (_verdict(parts, classpath, limits) for parts in (original, rebuilt))
    excused: dict[str, str] = {}
    for failure in before.failures:
        excused.setdefault(failure.entry, str(failure))
    problems = [Problem("verify", str(new)) for new in after.failures if new.entry not in excused]
    refused = {failure.entry for failure in after.failures}
    return Verified(problems, after.classes - len(refused), list(excused.values()))


def _verdict(parts: list[Part], classpath: Sequence[Entry], limits: Limits) -> Verification:
    inputs = [
        Input("", [each for each in entries if each.name.endswith(".class")], path)
        for path, entries in parts
    ]
    result = verify_inputs(inputs, [Input("", list(classpath))], limits)
    if result.unreadable:
        raise result.unreadable[0].error
    return result


def execute(original: list[Part], rebuilt: list[Part], seed: int, limits: Limits) -> Executed:
    problems, inconclusive, instructions, covered = [], [], 0, 0
    for (path, before), (_, after) in zip(original, rebuilt, strict=False):
        run = execute_differentially(before, after, seed, limits=limits)
        shown = printable(path)
        problems += [
            Problem("execute", f"{shown}{entry}: {method or 'the class'}", (f"- {was}", f"+ {now}"))
            for entry, method, was, now in run.differences
        ]
        inconclusive += [shown + ": ".join(filter(None, each)) for each in run.inconclusive]
        instructions += run.instructions
        covered += run.covered
    return Executed(problems, instructions, covered, inconclusive)


def signature(
    original: Iterable[Entry], rebuilt: Iterable[Entry], limits: Limits
) -> tuple[list[Problem], str]:
    """Also gives the verdict for `Trip.signature`."""
    original, rebuilt = list(original), list(rebuilt)
    if not manifest.is_signed(original):
        return [], "unsigned"
    reports = [manifest.check_digests(entries, limits) for entries in (original, rebuilt)]
    before, after = ({*report.changed, *report.broken_signatures} for report in reports)
    # Where a digest cannot be computed, only the same bytes are sure to have it still.
    if unchecked := set(reports[0].unchecked):
        kept = {(entry.name, entry.data) for entry in rebuilt}
        changed = (entry.name for entry in original if (entry.name, entry.data) not in kept)
        after |= {name for name in changed if name in unchecked or manifest.is_manifest(name)}
    problems = [
        Problem("signature", f"{printable(name)} no longer has the digest that was signed")
        for name in sorted(after - before)
    ]
    intact = "already broken" if before else "unchecked" if unchecked else "valid"
    return problems, "broken" if problems else intact


def second_trip(once: Jar, twice: Jar) -> list[Problem]:
    """Not a byte may change, or a jar could not be signed after one trip."""
    if (once.prefix, once.comment) != (twice.prefix, twice.comment):
        return [Problem("second trip", "the launcher or the comment changed")]
    return [Problem("second trip", f"{name} changed") for name in _unequal(once, twice)]


def reference(program: str, archive: bytes, limits: Limits) -> list[Problem]:
    """A stock `unpack200` must rebuild the very entries that we rebuild in its style."""
    with reporting("run", program), tempfile.TemporaryDirectory() as folder:
        source, target = os.path.join(folder, "in.pack.gz"), os.path.join(folder, "out.jar")
        with open_output(source) as out:
            out.write(archive)
        done = subprocess.run(
            [program, source, target], stdin=subprocess.DEVNULL, capture_output=True
        )
        if done.returncode or not os.path.exists(target):
            said = (done.stdout + done.stderr).decode(errors="replace").strip().rpartition("\n")[2]
            raise FileError(f"unpack200 ended with status {done.returncode}: {printable(said)}")
        theirs = read_jar(read_source(target, limits), limits)
    ours = unpack(archive, options=UnpackOptions(like_jdk=True), limits=limits).data
    assert ours is not None
    names = _unequal(read_jar(ours, limits), theirs)
    return [Problem("reference", f"unpack200 rebuilds {name} differently") for name in names]


def _unequal(first: Jar, second: Jar) -> list[str]:
    """The printable names of the entries that are not identical, place by place."""
    pairs = zip_longest(map(_fields, first.entries), map(_fields, second.entries), fillvalue=())
    return [printable(str((one or other)[0])) for one, other in pairs if one != other]


def _fields(entry: Entry) -> tuple[object, ...]:
    return entry.name, entry.data, entry.mtime, entry.deflate, entry.mode
