"""What Windows does differently. The same must hold everywhere, so most of these run everywhere."""

import errno
import io
import json
import os
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

import pack200 as api
from kit import fixtures
from pack200.cli import arguments
from pack200.cli.windows import Redirected
from pack200.system import input as inputs
from pack200.system.files import WINDOWS
from pack200.tasks.loading import files_under
from support.commands import command_line, make_jar, spawn, tree

windows = pytest.mark.skipif(not WINDOWS, reason="needs Windows's consoles or exit statuses")

NEVER_SLOW = "import pack200.cli.process as process; process.SLOW = 1e9"
# Runs in a console of its own, and notes the mode in which the command leaves it.
NOTE_CONSOLE_MODE = """
import ctypes, os, sys
sys.stderr, kernel, mode = open("CONOUT$", "w"), ctypes.windll.kernel32, ctypes.c_ulong()
handle = ctypes.c_void_p(__import__("msvcrt").get_osfhandle(sys.stderr.fileno()))
kernel.SetConsoleMode(handle, 3)
def note(status):
    kernel.GetConsoleMode(handle, ctypes.byref(mode))
    sys.exit(mode.value)
os._exit = note
"""


def test_folders_keep_their_case(pack200, here):
    os.makedirs("Site/WEB-INF/Lib")
    shutil.copy("old.pack.gz", "Site/WEB-INF/Lib/App.pack.gz")
    pack200("unpack Site Out")
    assert "Out/WEB-INF/Lib/App.jar" in set(tree(here))


def test_a_folder_is_read_in_one_order(here):
    os.makedirs("in/a")
    for name in "a/b", "a0", "aZ":
        Path("in", name).touch()
    assert [Path(name).as_posix() for name in files_under("in")] == ["a/b", "a0", "aZ"]


def test_a_junction_is_not_entered(pack200, here, monkeypatch):
    def lstat(path, real=os.lstat):
        tag = 0xA0000003 if Path(path).name == "junction" else 0  # Wine cannot make one
        return SimpleNamespace(st_mode=real(path).st_mode, st_reparse_tag=tag)

    os.makedirs("in/junction")
    Path("in/junction/a").touch()
    monkeypatch.setattr(os, "lstat", lstat)
    assert files_under("in") == []
    assert "it is a link" in pack200("extract - -d in", make_jar({"junction/b": b""}), status=1).err


def test_a_folder_for_a_file_is_called_one(pack200):
    assert pack200("list .", status=1).err == "error: cannot read .: is a directory\n"


def test_wildcards(pack200, monkeypatch):
    monkeypatch.setattr(arguments, "WINDOWS", True)
    os.mkdir("[x]")
    for name in "[x]/b.jar", "[x]/a.jar":
        shutil.copy(fixtures.JARS["java6"], name)
    assert pack200("verify --json [x]/*.jar") == pack200("verify --json [x]/a.jar [x]/b.jar")
    assert "*.war: no such file" in pack200("verify app.jar *.war", status=1).err
    shown = json.dumps(json.loads(pack200("roundtrip -j1 --json --no-execute [x]/?.jar").out))
    assert "a.jar" in shown and "b.jar" in shown
    assert pack200("extract -p - *.jar", make_jar({"inner.jar": b"entry"})).data == b"entry"


@pytest.mark.parametrize(
    "line", ["list old.pack.gz", "unpack old.pack.gz -", "--help", "--version", "list --help", "-?"]
)
def test_a_closed_pipe_ends_quietly(here, line):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        done = spawn("pack200", *line.split(), setup=NEVER_SLOW, stdout=pipe)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("number", "kind"), [(errno.EINVAL, BrokenPipeError), (errno.EIO, OSError)]
)
def test_only_an_invalid_argument_is_taken_for_a_closed_pipe(number, kind):
    class Failing(io.FileIO):
        def write(self, data):
            raise OSError(number, "failed")

    class Pipe(Redirected, Failing):
        pass

    with Pipe(os.devnull, "w") as pipe, pytest.raises(OSError) as caught:
        pipe.write(b"x")
    assert caught.type is kind


def test_the_null_device_is_an_output_and_no_terminal(pack200, here):
    pack200(f"unpack old.pack.gz {Path(os.devnull).as_posix()}")
    assert spawn("pack200", "unpack", "old.pack.gz", "-", stdout=subprocess.DEVNULL).returncode == 0
    assert set(tree(here)) == {"app.jar", "old.pack.gz"}


def test_pipes_carry_the_same_bytes(here):
    name = "\xe9\u4e2d\U0001f600"
    jar = make_jar({name: b"\r\n\n\x1a"})
    (here / f"{name}.jar").write_bytes(jar)
    assert spawn("pack200", "list", "--names", f"{name}.jar").stdout == f"{name}\n".encode()
    assert spawn("pack200", "extract", "-p", "-", input=jar).stdout == b"\r\n\n\x1a"


@windows
def test_a_console_is_told_to_obey_escape_codes(here):
    line = command_line("pack200", "list", "missing", setup=NOTE_CONSOLE_MODE)
    assert subprocess.run(line, creationflags=subprocess.CREATE_NO_WINDOW).returncode == 3 | 4


@windows
@pytest.mark.parametrize("name", ["SIGINT", "SIGBREAK"])
def test_ctrl_c_has_its_status_and_loses_nothing(here, name):
    before = tree(here)
    setup = "import signal, pack200.tasks.unpack as task\n"
    setup += f"task.write_pieces = lambda *_: signal.raise_signal(signal.{name})"
    done = spawn("unpack200", "-r", "old.pack.gz", "app.jar", setup=setup)
    assert (done.returncode, done.stderr, tree(here)) == (0xC000013A, b"", before)


def test_a_large_input_is_closed_before_it_is_replaced_or_removed(pack200, unpack200, monkeypatch):
    monkeypatch.setattr(inputs, "IN_MEMORY", 0)
    pack200("repack app.jar")
    unpack200("-r old.pack.gz app.jar")
    assert os.listdir() == ["app.jar"]


def test_a_read_only_entry_leaves_nothing_behind_and_can_be_replaced(pack200, here):
    data = api.pack([api.Entry("a", b"1", mode=0o100444)]).data
    for force in "", "-f":
        pack200(f"extract {force} - -d out", data)
        assert tree(here / "out") == {"a": b"1"}


@pytest.mark.parametrize("force", ["", "-f"])
def test_names_that_differ_only_in_case_never_replace_each_other(pack200, here, force):
    ignores_case = os.path.exists("APP.JAR")
    jar = make_jar({"a.class": b"1", "A.class": b"2"})
    err = pack200(f"extract {force} - -d out", jar, status=int(ignores_case)).err
    assert ("takes it for" in err) == ignores_case
    assert tree(here / "out") == {"a.class": b"1"} | ({} if ignores_case else {"A.class": b"2"})
