"""Runs the commands inside the test's process, in an empty folder."""

import io
import shlex
import shutil
import sys
from typing import NamedTuple

import pytest

from kit import fixtures
from pack200 import cli
from pack200.cli.jdk import unpack200 as drop_in


class Ended(NamedTuple):
    data: bytes
    err: str

    @property
    def out(self):
        return self.data.decode()


@pytest.fixture
def here(tmp_path, monkeypatch):
    """The working folder, which holds `app.jar` and the JDK's `old.pack.gz` of it."""
    monkeypatch.chdir(tmp_path)
    shutil.copyfile(fixtures.JARS["java8"], "app.jar")
    shutil.copyfile(fixtures.ARCHIVES["java8.pack.gz"], "old.pack.gz")
    return tmp_path


@pytest.fixture
def runner(here, capsysbinary, monkeypatch):
    def bind(run):
        def call(line, stdin=b"", status=0):
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
            code = run(shlex.split(line))
            out, err = capsysbinary.readouterr()
            assert code == status, err
            return Ended(out, err.decode())

        return call

    return bind


@pytest.fixture
def pack200(runner):
    """Call it with a command line. It checks the exit `status`, which is 0 unless given."""
    return runner(cli.run)


@pytest.fixture
def unpack200(runner, monkeypatch):
    monkeypatch.delenv("UNPACK200_FLAGS", raising=False)
    return runner(drop_in.run)


@pytest.fixture(autouse=True)
def no_job_is_slow(monkeypatch):
    """On a busy machine, an uncompiled package would add a line to the messages."""
    monkeypatch.setattr(cli.process, "SLOW", float("inf"))
