"""What only a real process shows: signals, pipes, terminals and start-up."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from kit import fixtures
from pack200 import ints
from pack200.cli import process as process_module
from pack200.cli.commands.group import SUBCOMMANDS
from support.commands import command_line, make_jar, spawn, tree

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, limits or a pseudo-terminal")

# Makes the signal arrive when part of the jar has reached the disk.
SIGNAL_WHILE_WRITING = """
import signal, pack200.tasks.{task} as task
def write(_, out, *options):
    out.write(b"PK half"), out.flush(), signal.raise_signal({number})
task.write_jar = task.write_pieces = write
"""
LIST_MODULES_AT_EXIT = """
import os, sys
before = set(sys.modules)
os._exit = lambda status: sys.exit(print(*sys.modules.keys() - before) or status)
"""
NO_PATIENCE = "import pack200.cli.output.progress as progress; progress.PATIENCE = 0"


def test_python_m_and_version():
    done = subprocess.run([sys.executable, "-m", "pack200", "--version"], capture_output=True)
    build = "interpreted" if ints.__file__.endswith(".py") else "compiled"
    assert (done.returncode, done.stdout.split()[-1].decode()) == (0, f"({build})")


@pytest.mark.parametrize("name", ["", *SUBCOMMANDS])
def test_help_has_examples(pack200, name):
    assert f"    pack200 {name}" in pack200(f"{name} --help").out.partition("Examples:")[2]


@pytest.mark.parametrize(
    ("line", "also_unwanted"),
    [("pack200 unpack --quiet", set()), ("pack200 unpack", {"click"}), ("unpack200", {"click"})],
)
def test_unpacking_loads_nothing_slow(here, line, also_unwanted):
    done = spawn(*line.split(), "old.pack.gz", "a.jar", setup=LIST_MODULES_AT_EXIT)
    loaded = set(done.stdout.decode().split())
    assert (done.returncode, "pack200.tasks.unpack" in loaded) == (0, True)
    slow = {"dataclasses", "pathlib", "zipfile", "json", "rich", "tempfile", "hashlib", "lzma"}
    slow |= {"subprocess", "concurrent", "bitstring", "pack200.packer", "pack200.verifier"}
    assert not loaded & (slow | also_unwanted)


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
@pytest.mark.parametrize(
    ("line", "task"),
    [
        ("pack200 unpack old.pack.gz app.jar", "unpack"),
        ("unpack200 -r old.pack.gz app.jar", "unpack"),
        ("pack200 repack app.jar", "repack"),
    ],
)
def test_a_signal_loses_nothing(here, line, task, name):
    number = getattr(signal, name)
    before = tree(here)
    done = spawn(*line.split(), setup=SIGNAL_WHILE_WRITING.format(task=task, number=int(number)))
    assert (done.returncode, done.stderr) == (-number, b"")
    after = tree(here)
    if name == "SIGKILL":  # nothing can clean up after it
        after = {name: data for name, data in after.items() if not name.endswith(".tmp")}
    assert after == before


@posix
def test_stopping_a_folder_job_ends_its_workers_and_leaves_only_whole_jars(here):
    for number in range(300):
        (here / f"{number}.pack.gz").symlink_to(fixtures.ARCHIVES["mixed.pack.gz"])
    line = command_line("pack200", "unpack", ".", "out")
    with subprocess.Popen(line, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not any(here.glob("out/*.jar")):
            time.sleep(0.002)
        process.terminate()
        # The workers share this pipe, so it ends only when they have.
        assert process.communicate(timeout=30)[1] == b""
    expected = fixtures.expected_listing("mixed.pack.gz")
    jars = tree(here / "out")
    assert 0 < len(jars) < 300
    assert all(fixtures.listing(jar) == expected for jar in jars.values())


@posix
@pytest.mark.parametrize("line", ["unpack old.pack.gz app.jar", "pack app.jar old.pack.gz"])
def test_a_full_disk_loses_nothing(here, line):
    before = tree(here)
    setup = "import resource, sys; sys.dont_write_bytecode = True"
    setup += "; resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))"
    done = spawn("pack200", *line.split(), setup=setup)
    assert done.returncode == 1
    assert done.stderr.decode() == f"error: cannot write {line.split()[-1]}: file too large\n"
    assert tree(here) == before


@posix
def test_closed_standard_streams(here):
    def close_all():
        os.closerange(0, 3)

    assert spawn("unpack200", "-r", "old.pack.gz", "-", preexec_fn=close_all).returncode == 1
    assert spawn("pack200", "unpack", "old.pack.gz", preexec_fn=close_all).returncode == 0
    assert fixtures.listing(here / "old.jar") == fixtures.expected_listing("java8.pack.gz")


def test_names_that_the_terminal_cannot_show(here):
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    jar = make_jar({"\u4e2d": b""})
    done = spawn("pack200", "list", "--names", "-", input=jar, env=environment)
    assert done.stdout.strip() == b"\\u4e2d"
    assert b" ###" in spawn("pack200", "inspect", "old.pack.gz", env=environment).stdout


def on_terminal(line, **variables):
    """All that a command shows, when even the shortest work counts as long."""
    ours, theirs = os.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
    words = command_line("pack200", *line.split(), setup=NO_PATIENCE)
    shown = b""
    with subprocess.Popen(words, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        with suppress(OSError):  # how Linux says that the other side has closed
            while piece := os.read(ours, 4096):
                shown += piece
    os.close(ours)
    return shown.decode()


@posix
def test_progress_is_for_terminals_only(here):
    assert "Unpacking" in on_terminal("unpack old.pack.gz a.jar")
    assert "Packing" in on_terminal("pack app.jar")
    assert on_terminal("unpack -q old.pack.gz a.jar") == ""
    assert b"Unpacking" not in spawn("pack200", "unpack", "old.pack.gz", setup=NO_PATIENCE).stderr


@posix
def test_colour_and_binary_data_on_a_terminal(here):
    assert on_terminal("unpack old.pack.gz -").startswith("\x1b[1;31merror:\x1b[0m will not write")
    assert on_terminal("list none", NO_COLOR="1").startswith("error: cannot read")


def test_an_uncompiled_package_owns_up_after_a_slow_job(pack200, unpack200, monkeypatch):
    monkeypatch.setattr(process_module, "is_compiled", lambda: False)
    monkeypatch.setattr(process_module, "SLOW", 1000)
    assert "not compiled" not in pack200("unpack old.pack.gz a.jar").err
    monkeypatch.setattr(process_module, "SLOW", -1)
    assert pack200("unpack old.pack.gz a.jar").err.count("not compiled") == 1
    assert "not compiled" in unpack200("old.pack.gz a.jar").err
    assert pack200("list -q old.pack.gz").err == unpack200("-q old.pack.gz a.jar").err == ""
    monkeypatch.setattr(process_module, "is_compiled", lambda: True)
    assert "not compiled" not in pack200("unpack old.pack.gz a.jar").err


def test_a_mistyped_command_gets_a_suggestion(pack200):
    assert "Did you mean 'verify'?" in pack200("verfy app.jar", status=2).err


def test_shell_completion(pack200, monkeypatch):
    monkeypatch.setenv("_PACK200_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", "pack200 unpack --ne")
    monkeypatch.setenv("COMP_CWORD", "2")
    assert pack200("").out == "plain,--nested\n"


@posix
def test_standard_output_by_name_is_appended_to(here):
    (here / "log").write_bytes(b"before")
    with open("log", "ab") as log:
        assert spawn("pack200", "unpack", "old.pack.gz", "/dev/stdout", stdout=log).returncode == 0
    assert (here / "log").read_bytes().startswith(b"beforePK")


@posix
def test_the_table_of_round_trips_keeps_names_whole(here):
    name = "org.example.a.very.long.bundle_1.2.3.v20200101.jar"
    (here / name).write_bytes(fixtures.SAMPLE.read_bytes())
    shown = on_terminal(f"roundtrip --no-execute app.jar {name}", COLUMNS="80", NO_COLOR="1")
    table = shown[shown.rindex("Jar ") :].splitlines()[:5]
    assert (table[1].split()[0], table[2], table[3].split()[-1]) == ("app.jar", name, "ok")
    assert max(map(len, table)) <= 80


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
@pytest.mark.parametrize(
    "line",
    ["unpack200 old.pack.gz a.jar", "pack200 pack -q app.jar a.pack", "pack200 unpack . out"],
)
@pytest.mark.parametrize("spare", [0, 1, 3, 8])
def test_short_memory_gives_one_line(here, line, spare):
    setup = f"""
import pack200.__main__, resource
cap = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + ({spare} << 20)
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
"""
    done = spawn(*line.split(), setup=setup)
    if done.returncode or not spare:
        assert (done.returncode, done.stderr[:7], done.stderr.count(b"\n")) == (1, b"error: ", 1)
