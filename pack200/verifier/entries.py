"""Verifies the classes among a jar's entries, and the digests of a signed jar."""

# Runs interpreted.

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import groupby
from typing import NamedTuple

from pack200.classfile.reader import ClassFile
from pack200.errors import ClassFormatError, LimitError, Pack200Error, inside
from pack200.jar import manifest
from pack200.jar.model import Entry
from pack200.limits import Limits
from pack200.verifier.classes import Verifier
from pack200.verifier.names import shown
from pack200.verifier.results import Failure, Input, Unreadable, Verification

_SUFFIX = ".class"


class _Class(NamedTuple):
    entry: str
    name: bytes
    file: ClassFile
    release: int
    """The Java release that a multi-release jar keeps it for, or 0."""


def verify_inputs(inputs: list[Input], classpath: list[Input], limits: Limits) -> Verification:
    """Each input sees its own classes, then the others', then the path."""
    verifier = Verifier(limits)
    read = [_read(each.entries) for each in inputs]
    for classes, _ in reversed([*read, *(_read(each.entries) for each in classpath)]):
        _declare(verifier, classes)
    failures: list[Failure] = []
    signed = False
    unsigned: list[str] = []
    unchecked: list[str] = []
    unreadable: list[Unreadable] = []
    for (source, entries, path), (classes, malformed) in zip(inputs, read, strict=True):
        found = list(malformed)
        try:
            with inside(path.removesuffix("!/")) if path else nullcontext():
                found += _verify_classes(verifier, classes)
                if manifest.is_signed(entries):
                    signed = True
                    digests = manifest.check_digests(entries, limits)
                    found += _digest_failures(digests)
                    unsigned += [path + name for name in digests.unsigned]
                    unchecked += [path + name for name in digests.unchecked]
        except Pack200Error as error:
            unreadable.append(Unreadable(source, error))
        failures += [each._replace(source=source, entry=path + each.entry) for each in found]
    return Verification(
        classes=sum(len(classes) + len(malformed) for classes, malformed in read),
        methods=sum(len(each.file.methods) for classes, _ in read for each in classes),
        failures=tuple(failures),
        assumptions=tuple(verifier.assumptions.values()),
        signed=signed,
        unsigned=tuple(unsigned),
        unchecked=tuple(unchecked),
        unreadable=tuple(unreadable),
    )


def _read(entries: Iterable[Entry]) -> tuple[list[_Class], list[Failure]]:
    """The classes, earliest release first, and a failure for each that cannot be read."""
    classes, unreadable = [], []
    for entry in entries:
        if not entry.name.endswith(_SUFFIX):
            continue
        release, _ = manifest.split_release(entry.name)
        try:
            file = ClassFile(entry.data)
            classes.append(_Class(entry.name, file.name(), file, release))
        except ClassFormatError as error:
            unreadable.append(_entry_failure(entry.name, str(error)))
    return sorted(classes, key=lambda each: each.release), unreadable


def _declare(verifier: Verifier, classes: list[_Class]) -> None:
    """Of several classes with one name, the first is the one that others see."""
    for each in reversed(classes):
        verifier.hierarchy.add(each.name, each.file)


def _verify_classes(verifier: Verifier, classes: list[_Class]) -> Iterator[Failure]:
    """The classes of each release see those of the same and of earlier releases."""
    for _, group in groupby(classes, key=lambda each: each.release):
        release = list(group)
        _declare(verifier, release)
        for each in release:
            try:
                failures = verifier.verify(each.name, each.file)
            except LimitError as error:
                raise LimitError(
                    f"{error}, in the class {shown(each.name)}", entry=each.entry, limit=error.limit
                ) from None
            yield from (failure._replace(entry=each.entry) for failure in failures)


def _digest_failures(report: manifest.DigestReport) -> list[Failure]:
    faults = {
        "the entry does not have the digest that the manifest gives for it": report.changed,
        "the manifest does not have the digests that this file signed": report.broken_signatures,
    }
    return [_entry_failure(name, message) for message, names in faults.items() for name in names]


def _entry_failure(name: str, message: str) -> Failure:
    return Failure(name.removesuffix(_SUFFIX), message, entry=name)
