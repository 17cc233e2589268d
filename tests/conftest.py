"""Which build the tests run, and how they reach the reference tools."""

import os
import signal
from pathlib import Path

import hypothesis
import pytest

from kit import reference_tools
from pack200 import ints

BUILD = "interpreted" if ints.__file__.endswith(".py") else "compiled"
PACKAGE = Path(ints.__file__).resolve().parent

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--build",
        choices=["compiled", "interpreted"],
        help="stop unless this build of pack200 is the one imported",
    )
    parser.addoption(
        "--require-reference",
        action="store_true",
        help="fail, rather than skip, the tests whose reference tools are missing",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "reference: needs `python corpus build reference`")
    config.addinivalue_line("markers", "patches: plants a fault, which compiled code would not see")
    if config.getoption("build") not in (None, BUILD):
        raise pytest.UsageError(f"the pack200 imported from {PACKAGE} is {BUILD}")
    # Child processes import this same build, whatever their working folder holds.
    os.environ.update(PYTHONPATH=str(PACKAGE.parent), PYTHONSAFEPATH="1")
    # A shell starts background jobs with Ctrl-C ignored, and child processes would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_report_header():
    return f"pack200: {BUILD}, from {PACKAGE}"


def pytest_runtest_setup(item):
    if item.get_closest_marker("patches") and BUILD == "compiled":
        pytest.skip("compiled code cannot be patched")
    if not item.get_closest_marker("reference"):
        return
    try:
        reference_tools.find("jars")  # the last part to be installed
    except reference_tools.MissingTool as error:
        give_up = pytest.fail if item.config.getoption("require_reference") else pytest.skip
        give_up(str(error))


@pytest.fixture(scope="session")
def jdk8():
    return reference_tools.JDK8


@pytest.fixture(scope="session")
def jdk11():
    return reference_tools.JDK11


@pytest.fixture(scope="session")
def jdk25():
    return reference_tools.JDK25


@pytest.fixture(scope="session", params=[8, 11], ids="jdk{}".format)
def stock(request):
    """Each JDK that has `pack200` and `unpack200`."""
    return reference_tools.Jdk(request.param)
