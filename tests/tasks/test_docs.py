"""The API page's examples run, and the reference pages leave no option out."""

import doctest
import re
import shutil
from importlib import import_module

import pytest

import pack200
from kit import fixtures
from pack200.cli.group import SUBCOMMANDS
from pack200.cli.jdk import pack200 as jdk_pack200
from pack200.cli.jdk import unpack200 as jdk_unpack200

DOCS = fixtures.CORPUS.parent / "docs"
COMMANDS = (DOCS / "commands.md").read_text("utf-8")
API = (DOCS / "api.md").read_text("utf-8")


def test_the_api_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copyfile(fixtures.SAMPLE, "app.jar")
    failed, tried = doctest.testfile(
        str(DOCS / "api.md"), module_relative=False, optionflags=doctest.ELLIPSIS, encoding="utf-8"
    )
    assert (failed, tried) == (0, API.count("\n>>> "))


@pytest.mark.parametrize(
    "name", ["PackOptions", "UnpackOptions", "PackResult", "UnpackResult", "RepackResult"]
)
def test_the_api_page_has_every_field(name):
    assert [field for field in getattr(pack200, name)._fields if f"`{field}`" not in API] == []


def test_the_command_reference_has_every_option():
    options = {f"--{flag.name}" for flag in jdk_pack200.FLAGS + jdk_unpack200.FLAGS}
    for name in ("unpack", "pack", "repack", "list", "inspect"):
        parameters = import_module(SUBCOMMANDS[name]).command.params
        options |= {word for option in parameters for word in option.opts if word[:2] == "--"}
    assert options <= set(re.findall(r"--[a-z-]+", COMMANDS))
