import errno
import io
import os
import stat
import tempfile

import pytest

from pack200.errors import FileError, LimitError, OptionError, OutputExistsError
from pack200.limits import Limits
from pack200.system.input import read_source
from pack200.system.output import check_output, open_output
from support.zips import Pipe

posix = pytest.mark.skipif(os.name != "posix", reason="needs Unix files")
DATA = bytes(range(100))


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old"
    path.write_bytes(DATA)
    return path


def write(target, **options):
    with open_output(target, **options) as out:
        out.write(b"new")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def failing(code):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    return fail


def test_every_kind_of_source(old):
    for source in old, str(old), DATA, bytearray(DATA), memoryview(DATA), Pipe(DATA):
        assert read_source(source) == DATA


@pytest.mark.parametrize("source", [lambda path: path, lambda _: Pipe(DATA)])
def test_the_size_limit(old, source):
    assert read_source(source(old), Limits(expanded_size=100)) == DATA
    with pytest.raises(LimitError):
        read_source(source(old), Limits(expanded_size=99))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gone\x1b", r"cannot read .*gone\\x1b: no such file"),
        ("", "cannot read"),
        ("a\0", "not a possible file name"),
        ("a\ud800", "not a possible file name|no such file"),
    ],
    ids=["missing", "folder", "null", "surrogate"],
)
def test_unreadable_sources(tmp_path, name, message):
    with pytest.raises(FileError, match=message):
        read_source(tmp_path / name)


def test_what_is_no_binary_stream_is_refused():
    for wrong in io.StringIO(), None, 3:
        with pytest.raises(OptionError, match="binary"):
            read_source(wrong)
        with pytest.raises(OptionError, match="binary"):
            write(wrong)


def test_output_appears_at_the_end(old):
    with open_output(old) as out:
        out.write(b"new")
        out.flush()
        assert old.read_bytes() == DATA
    assert contents(old.parent) == {"old": b"new"}


@pytest.mark.parametrize("name", ["old", "new"])
@pytest.mark.parametrize(
    ("error", "seen"),
    [(KeyboardInterrupt, KeyboardInterrupt), (OSError(errno.ENOSPC, "No space left"), FileError)],
)
def test_a_failure_leaves_no_trace(old, name, error, seen):
    with pytest.raises(seen), open_output(old.parent / name) as out:
        out.write(b"new")
        raise error
    assert contents(old.parent) == {"old": DATA}


@pytest.mark.parametrize("links", [True, False])
def test_no_overwrite_even_of_a_file_that_appears_meanwhile(old, links, monkeypatch):
    if not links:
        monkeypatch.setattr(os, "link", failing(errno.EPERM))
    with pytest.raises(OutputExistsError, match="old already exists"):
        write(old, overwrite=False)
    write(old.parent / "free", overwrite=False)
    with pytest.raises(OutputExistsError), open_output(old.parent / "raced", overwrite=False):
        (old.parent / "raced").write_bytes(b"theirs")
    assert contents(old.parent) == {"old": DATA, "free": b"new", "raced": b"theirs"}


def test_the_input_is_never_the_output(old):
    os.link(old, old.parent / "link")
    with old.open("rb") as stream:
        for source in old, old.parent / "link", stream:
            with pytest.raises(FileError, match="it is the input"):
                write(old, source=source)
    write(old, source=io.BytesIO())
    assert old.read_bytes() == b"new"


@pytest.mark.parametrize(
    ("name", "message"),
    [("", "is a directory"), ("gone/", "no such file"), ("gone/out", "gone/out: no such file")],
)
def test_unwritable_targets(tmp_path, name, message):
    with pytest.raises(FileError, match=message):
        write(f"{tmp_path}/{name}")
    assert contents(tmp_path) == {}


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # for root, none is read-only
    with pytest.raises(FileError, match="permission denied"):
        write(old)


def test_a_stream_is_left_open_and_a_broken_pipe_stays_one():
    stream = io.BytesIO()
    write(stream)
    assert stream.getvalue() == b"new"
    with pytest.raises(BrokenPipeError), open_output(stream):
        raise BrokenPipeError


@posix
def test_permissions(old):
    mask = os.umask(0o027)
    try:
        old.chmod(0o705)
        write(old)
        write(old.parent / "new")
    finally:
        os.umask(mask)
    assert stat.S_IMODE(old.stat().st_mode) == 0o705
    assert stat.S_IMODE((old.parent / "new").stat().st_mode) == 0o640


@posix
def test_symlinks_are_written_through(old):
    link, dangling = old.parent / "link", old.parent / "dangling"
    link.symlink_to("old")
    dangling.symlink_to("elsewhere")
    write(link)
    assert link.is_symlink()
    assert old.read_bytes() == b"new"
    with pytest.raises(OutputExistsError):
        write(dangling, overwrite=False)


@posix
def test_a_fifo_is_written_into(tmp_path):
    fifo = tmp_path / "fifo"
    os.mkfifo(fifo)
    with open(os.open(fifo, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(fifo)
        assert reader.read() == b"new"
    assert fifo.is_fifo()


def test_a_missing_folder_is_noticed_before_the_work(tmp_path):
    with pytest.raises(FileError, match=r"cannot write .*no such file or directory"):
        check_output(tmp_path / "gone" / "a.jar")


@posix
@pytest.mark.parametrize("name", ["/dev/fd/{}", "/proc/self/fd/{}", "/proc/thread-self/fd/{}"])
@pytest.mark.parametrize("mode", ["ab", "r+b"])
def test_a_descriptor_is_written_where_it_stands(old, name, mode):
    with old.open(mode, buffering=0) as log:
        log.seek(0, os.SEEK_END)
        path = name.format(log.fileno())
        if not os.path.exists(path):
            pytest.skip("this system has no such folder")
        (old.parent / "link").symlink_to(path)
        write(path, overwrite=False)
        write(old.parent / "link")
        log.write(b"end")
        with pytest.raises(FileError, match="it is the input"):
            write(path, source=old)
    assert old.read_bytes() == DATA + b"newnewend"


@posix
def test_a_descriptor_of_a_file_with_no_name(tmp_path):
    with tempfile.TemporaryFile(dir=tmp_path) as file:
        write(f"/dev/fd/{file.fileno()}")
        file.seek(0)
        assert (file.read(), contents(tmp_path)) == (b"new", {})


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root gives files away")
def test_owner_group_and_mode_are_kept(old):
    os.chown(old, 1234, 5678)
    old.chmod(0o6750)
    write(old)
    now = old.stat()
    assert (now.st_uid, now.st_gid, stat.S_IMODE(now.st_mode)) == (1234, 5678, 0o6750)


@posix
def test_a_file_that_changes_hands_loses_its_set_id_bits(old, monkeypatch):
    old.chmod(0o4755)
    monkeypatch.setattr(os, "fchown", failing(errno.EPERM))
    write(old)
    assert stat.S_IMODE(old.stat().st_mode) == 0o755
