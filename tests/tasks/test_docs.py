"""The API page's examples run, and the reference pages leave no option out."""

import doctest
import re
import shutil
from importlib import import_module

import pytest

import pack200
from kit import fixtures
from pack200.cli.commands.group import SUBCOMMANDS
from pack200.cli.jdk import pack200 as jdk_pack200
from pack200.cli.jdk import unpack200 as jdk_unpack200

DOCS = fixtures.CORPUS.parent / "docs"
COMMANDS = (DOCS / "commands.md").read_text("utf-8")
OTHER_PAGES = {
    "verify": "verifier.md",
    "run": "interpreter.md",
    "diff": "roundtrip.md",
    "roundtrip": "roundtrip.md",
}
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


def long_options(name):
    parameters = import_module(f"pack200.cli.commands.{name}").command.params
    words = [word for each in parameters for word in each.opts + each.secondary_opts]
    return {word for word in words if word.startswith("--")}


@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_a_command_has_every_option_on_its_page(name):
    page = (DOCS / OTHER_PAGES.get(name, "commands.md")).read_text("utf-8")
    shared = COMMANDS.partition("\n## unpack")[0]
    assert long_options(name) - set(re.findall(r"--[a-z-]+", shared + page)) == set()


def test_the_jdk_forms_have_every_option_on_their_page():
    options = {f"--{flag.name}" for flag in jdk_pack200.FLAGS + jdk_unpack200.FLAGS}
    page = COMMANDS.partition("## The JDK's unpack200")[2]
    assert options - set(re.findall(r"--[a-z-]+", page)) == set()
