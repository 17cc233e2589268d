"""Verifies the classes in class files, folders, jars and archives."""

import os
from collections.abc import Iterable

from pack200.errors import VerifyError, inside
from pack200.jar.model import Entry, Jar
from pack200.limits import DEFAULT_LIMITS, Limits, within_memory
from pack200.system.files import Source, read_source
from pack200.tasks.loading import load_jar
from pack200.tasks.names import is_archive_name, is_jar_name
from pack200.verifier.entries import verify_entries, verify_inputs
from pack200.verifier.results import Input, Verification


@within_memory()
def verify(
    *sources: Source, classpath: Iterable[Source] = (), limits: Limits = DEFAULT_LIMITS
) -> Verification:
    """Verify class files, folders, jars and archives, as a JVM does when it links a class.

    `classpath` supplies the classes that they refer to. A class that fails is in the result;
    only an input that cannot be read raises an error.
    """
    inputs = [each for source in sources for each in load_inputs(source, limits)]
    libraries = [each for source in classpath for each in load_inputs(source, limits)]
    return verify_inputs(inputs, libraries, limits)


def load_inputs(source: Source, limits: Limits) -> list[Input]:
    """The source itself and, if it is a folder, each jar and archive in it."""
    limits.validate()
    path = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
    is_folder = os.path.isdir(path)
    if path.endswith(".class") and not is_folder:
        # Taken at its word, so that a class with a damaged start is a failure like any other.
        return [Input(path, [Entry(os.path.basename(path), read_source(path, limits))])]
    entries = list(load_jar(source, limits).entries)
    inputs = [Input(path, entries)]
    for entry in entries:
        if is_folder and (is_jar_name(entry.name) or is_archive_name(entry.name)):
            with inside(entry.name):
                inner = list(load_jar(entry.data, limits).entries)
            inputs.append(Input(os.path.join(path, entry.name), inner))
    return inputs


def verified(jar: Jar, limits: Limits) -> tuple[Jar, Verification]:
    """The jar, with its entries in a list. Raises `VerifyError` if one of them fails."""
    entries = list(jar.entries)
    result = verify_entries(entries, limits=limits)
    if not result.ok:
        first, *others = result.failures
        more = f" (and {len(others):,} more)" if others else ""
        error = VerifyError(f"verification failed: {first}{more}")
        error.failures = result.failures
        raise error
    return Jar(entries, jar.prefix, jar.comment), result
