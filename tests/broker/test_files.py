import contextlib
import gzip
import io
import os
import zipfile

import psutil
import pytest

import midashi
from tests.workers import eventually, needs_linux, needs_posix, pdf_with, script, titles

DATA = pdf_with("Tides")


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "潮 tides.TXT"
    path.write_bytes(DATA)
    return path


def read(broker, file):
    with broker.open(file) as document:
        return titles(document.headings())


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview, io.BytesIO])
def test_bytes_of_every_kind_are_read(broker, kind):
    assert read(broker, kind(DATA)) == ["Tides"]


def test_a_path_is_read_whatever_its_name_says(broker, path):
    assert read(broker, path) == read(broker, str(path)) == ["Tides"]


@pytest.mark.parametrize(("mode", "buffering"), [("rb", -1), ("rb", 0), ("r+b", -1)])
def test_a_callers_file_is_read_whole_and_keeps_its_offset(broker, path, mode, buffering):
    with path.open(mode, buffering) as file:
        file.seek(5)
        assert read(broker, file) == ["Tides"]
        assert file.read() == DATA[5:]


def test_a_file_that_wraps_another_gives_its_own_bytes(broker, tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(DATA))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.pdf", DATA)
    with gzip.open(tmp_path / "a.gz") as inflated, zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert read(broker, inflated) == read(broker, archive.open("a.pdf")) == ["Tides"]


def test_a_pipe_that_the_caller_opened_is_read_to_its_end(broker):
    reading, writing = os.pipe()
    with open(reading, "rb") as pipe:
        future = broker.submit_open(pipe)
        with open(writing, "wb") as source:
            source.write(DATA)
        assert titles(future.result().headings()) == ["Tides"]


def test_a_writable_file_is_copied_so_later_writes_do_not_reach_the_worker(broker, path):
    with path.open("r+b") as file, broker.open(file) as document:
        file.truncate(0)
        assert titles(document.headings()) == ["Tides"]


def test_the_document_outlives_the_callers_file(broker, path):
    with path.open("rb") as file:
        document = broker.open(file)
    assert titles(document.headings()) == ["Tides"]


def test_the_path_is_never_opened_again(scripted, path):
    broker = scripted()
    document = broker.open(path)
    broker.open(script()).close()
    path.rename(path.with_name("moved"))
    path.write_bytes(pdf_with("Another"))
    assert titles(document.headings()) == ["Tides"]


@pytest.mark.parametrize("given", ["path", "bytes", "writable file"])
def test_the_workers_handle_cannot_write(scripted, path, given):
    writing = "try: os.write(input.descriptor, b'x')\nexcept OSError: yield heading('refused')"
    path.write_bytes(script(writing))
    with path.open("r+b") as writable:
        file = {"path": path, "bytes": script(writing), "writable file": writable}[given]
        assert titles(scripted().open(file).headings()) == ["refused"]


@pytest.mark.parametrize(("name", "cause"), [("absent", "does not exist"), (".", "folder"), ("a\0b", "null")])
def test_a_path_that_cannot_be_read_says_why(broker, tmp_path, name, cause):
    with pytest.raises(midashi.UnreadableError, match=cause):
        broker.open(os.path.join(tmp_path, name))


@needs_posix
def test_a_named_pipe_is_refused_without_waiting_for_a_writer(broker, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(midashi.UnreadableError, match="pipe"):
        broker.open(tmp_path / "pipe")


def test_an_empty_file_and_a_closed_one_are_refused(broker, path):
    with pytest.raises(midashi.UnsupportedFormatError, match="empty"):
        broker.open(b"")
    with path.open("rb") as file:
        pass
    with pytest.raises(midashi.UnreadableError, match="closed"):
        broker.open(file)


@pytest.mark.parametrize("file", [None, 3, io.StringIO("%PDF-")])
def test_what_is_no_binary_file_is_the_callers_mistake(broker, file):
    with pytest.raises(TypeError):
        broker.submit_open(file)


@needs_linux
def test_the_file_is_let_go_after_a_close_a_failure_and_a_dropped_document(broker, path):
    def is_held():
        return str(path) in [file.path for file in psutil.Process().open_files()]

    with broker.open(path):
        assert is_held()
    assert not is_held()
    broker.open(path)
    assert eventually(lambda: not is_held())
    path.write_text("no document")
    with contextlib.suppress(midashi.UnsupportedFormatError):
        broker.open(path)
    assert eventually(lambda: not is_held())
