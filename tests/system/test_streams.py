"""Streams, storage, and work on another core."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pack200 import JarError
from pack200.system import storage
from pack200.system.beside import beside
from pack200.system.stream import Stream, chunks

pieces = st.lists(st.binary(max_size=9), max_size=8)


@given(pieces, st.lists(st.tuples(st.sampled_from(["take", "peek", "skip"]), st.integers(0, 20))))
def test_a_stream_is_its_pieces_joined(parts, calls):
    whole, stream, at = b"".join(parts), Stream(iter(parts)), 0
    for name, count in calls:
        expected = whole[at : at + count]
        assert getattr(stream, name)(count) == (len(expected) if name == "skip" else expected)
        at += len(expected) * (name != "peek")
        stream.forget()
        assert stream.offset() == at
    assert stream.rest() == whole[at:]


def test_chunks():
    assert list(chunks([b"a", b"", b"bcdef", b"g"], 3)) == [b"abc", b"def", b"g"]


@given(pieces, st.integers(0, 80), st.integers(0, 80))
def test_storage_moves_to_disk_unnoticed(parts, offset, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(storage, "IN_MEMORY", 10)
        assert storage.stored(parts).read(offset, size) == b"".join(parts)[offset : offset + size]


@pytest.mark.parametrize("worthwhile", [True, False])
def test_work_beside_gives_its_value_or_its_error(worthwhile):
    def fail():
        raise JarError("no good")

    with beside(lambda: bytes(200_000), worthwhile) as result:
        assert result() == result() == bytes(200_000)
    with beside(fail, worthwhile) as result, pytest.raises(JarError, match="no good"):
        result()


def test_work_whose_process_dies_is_done_again():
    parent = os.getpid()
    with beside(lambda: os.getpid() == parent or os._exit(1)) as result:
        assert result() is True
