"""Verifies the classes in class files, folders, jars and archives, and in the jars inside them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from pack200.errors import FileError, Pack200Error, VerifyError
from pack200.jar.model import Entry, Jar
from pack200.limits import DEFAULT_LIMITS, Limits, within_memory
from pack200.system.files import Source, path_of
from pack200.system.input import read_source
from pack200.tasks.inner_jars import InnerJars
from pack200.tasks.loading import files_under, load_jar
from pack200.tasks.names import is_archive_name, is_jar_file, is_jar_name
from pack200.values import several
from pack200.verifier.entries import verify_inputs
from pack200.verifier.results import Input, Unreadable, Verification


def verify(
    *sources: Source | Iterable[Source],
    classpath: Source | Iterable[Source] = (),
    limits: Limits = DEFAULT_LIMITS,
) -> Verification:
    """Verify class files, folders, jars and archives, as a JVM does when it links a class.

    `classpath` supplies the classes that they refer to. A class that fails is in the result, and
    so is a file that cannot be read. Only a lone source that fails as a whole raises its error.
    """
    given: list[Source] = [each for source in sources for each in several(source)]
    result = verify_all(given, several(classpath), limits)
    if len(given) == 1 and result.unreadable:
        source, error = result.unreadable[0]
        if source == path_of(given[0]) and (error.limit or not result.classes):
            raise error
    return result


@within_memory()
def verify_all(
    sources: Iterable[Source], classpath: Iterable[Source], limits: Limits
) -> Verification:
    """As `verify`, but no input makes it raise."""
    limits.validate()
    loader = _Loader(limits)
    return loader.verdict(loader.load(sources), loader.load(classpath))


def verified(jar: Jar, limits: Limits) -> tuple[Jar, Verification]:
    """The jar, in memory. Raises `VerifyError` if one of its classes fails."""
    jar = jar.held()
    loader = _Loader(limits)
    result = loader.verdict(loader.parts("", jar), [])
    if result.failures:
        first, *others = result.failures
        more = f" (and {len(others):,} more)" if others else ""
        error = VerifyError(f"verification failed: {first}{more}", entry=first.entry)
        error.failures = result.failures
        raise error
    if result.unreadable:
        raise result.unreadable[0].error
    return jar, result


class _Loader:
    """Turns sources into the verifier's inputs, and notes those that cannot be read."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.unreadable: list[Unreadable] = []

    def verdict(self, inputs: list[Input], classpath: list[Input]) -> Verification:
        result = verify_inputs(inputs, classpath, self.limits)
        return result._replace(unreadable=(*self.unreadable, *result.unreadable))

    def load(self, sources: Iterable[Source]) -> list[Input]:
        inputs = []
        for source in sources:
            path = path_of(source)
            with self._noting(path):
                if os.path.isdir(path):
                    inputs += self._folder(path)
                elif path.endswith(".class"):
                    # Taken at its word, so that a damaged start is a failure like any other.
                    entry = Entry(os.path.basename(path), read_source(path, self.limits))
                    inputs.append(Input(path, [entry]))
                else:
                    inputs += self.parts(path, load_jar(source, self.limits))
        return inputs

    def parts(self, source: str, jar: Jar) -> list[Input]:
        inner = InnerJars(jar, self.limits)
        inputs = [Input(source, entries, path) for path, entries in inner.parts()]
        self.unreadable += [
            Unreadable(source, error)
            for name, error in inner.damaged
            if is_jar_name(name) or is_archive_name(name)  # others may be damaged on purpose
        ]
        return inputs

    def _folder(self, folder: str) -> list[Input]:
        """Each jar and archive in it is a source, and the other files are one more."""
        closed: dict[str, FileError] = {}
        names = files_under(folder, closed)
        self.unreadable += [Unreadable(os.path.join(folder, x), closed[x]) for x in sorted(closed)]
        self.limits.check("entries", len(names))
        files, jars, size = [], [], 0
        for name in names:
            path = os.path.join(folder, name)
            with self._noting(path):
                files.append(Entry(name.replace(os.sep, "/"), read_source(path, self.limits)))
                size += len(files[-1].data)
                if is_jar_file(path) or is_archive_name(name):
                    jars += self.parts(path, load_jar(files[-1].data, self.limits))
            self.limits.check("expanded_size", size)
        return [Input(folder, files), *jars]

    @contextmanager
    def _noting(self, source: str) -> Iterator[None]:
        try:
            with within_memory():
                yield
        except Pack200Error as error:
            self.unreadable.append(Unreadable(source, error))
