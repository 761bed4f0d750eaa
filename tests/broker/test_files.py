import contextlib
import gzip
import io
import os
import time
import zipfile

import psutil
import pytest

import midashi
from midashi.broker import system
from midashi.broker.handle import acquire
from tests.workers import REPORT, eventually, needs_linux, needs_posix, pdf_with, script, titles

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


def rewrite_in_disguise(path):
    """Change a letter, and leave the size and the modification time as they were."""
    before = path.stat()
    time.sleep(0.02)  # for file systems whose clocks are coarse
    with path.open("r+b") as file:
        file.seek(DATA.index(b"Tides"))
        file.write(b"R")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.fixture(params=["small", "large"])
def any_size(request, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr("midashi.broker.fingerprint._CHECKSUM_UP_TO_BYTES", 0)


@needs_posix  # Wine keeps no change time
def test_a_file_that_is_rewritten_with_the_same_size_and_time_has_changed(broker, path, any_size):
    with broker.open(path) as document:
        rewrite_in_disguise(path)
        with pytest.raises(midashi.SourceChangedError):
            document.headings()


@needs_posix
def test_a_file_that_is_only_renamed_protected_or_deleted_has_not_changed(broker, path, any_size):
    moved = path.with_name("moved")
    with broker.open(path) as document:
        for touch in (lambda: moved.hardlink_to(path), path.unlink, lambda: moved.chmod(0o400), moved.unlink):
            time.sleep(0.02)
            touch()
            assert titles(document.headings()) == ["Tides"]


def test_a_handle_that_is_closed_as_it_is_lent_never_lends_the_file_that_got_its_number(path, monkeypatch):
    handle, duplicate = acquire(path, lambda: False), system.duplicate
    with contextlib.ExitStack() as others:

        def close_first(descriptor):
            handle.close()
            assert others.enter_context(open(__file__, "rb")).fileno() == descriptor
            return duplicate(descriptor)

        monkeypatch.setattr(system, "duplicate", close_first)
        with pytest.raises(midashi.CancelledError):
            handle.duplicate()


def test_a_callers_file_that_is_closed_as_it_is_shared_never_gives_another(broker, path, monkeypatch):
    reopen = system.reopen
    with contextlib.ExitStack() as others, path.open("rb") as file:

        def close_first(descriptor):
            file.close()
            others.enter_context(REPORT.open("rb"))
            return reopen(descriptor)

        monkeypatch.setattr(system, "reopen", close_first)
        with pytest.raises(midashi.UnreadableError, match="closed"):
            broker.open(file)


def test_a_file_that_has_been_deleted_still_reaches_another_worker(broker, path):
    with broker.open(path) as document:
        path.unlink()
        assert document.render(0, 0.1).geometry.page_index == 0
