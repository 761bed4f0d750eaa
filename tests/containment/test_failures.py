"""A crash, a hang, a lack of memory and a changed file each have a code, and cost nothing else."""

import os
import sys
import time

import pytest

import midashi
from fixtures.bombs import font_bomb
from fixtures.pdf import Pdf
from tests.workers import (
    NO_FORKS,
    REPORT,
    ROOT,
    counting,
    eventually,
    has_spare,
    is_gone,
    needs_linux,
    needs_posix,
    numbers,
    pdf_with,
    processes_of,
    script,
    titles,
    worker_of,
    workers_of,
)

MEMORY = {"memory_bytes": 200 * 2**20}


@pytest.mark.parametrize(
    ("misdeed", "limits", "code", "advice"),
    [
        ("os.abort()", {}, "worker_crashed", "ended with"),
        ("os._exit(0)", {}, "worker_crashed", "exit status 0"),
        ("hang()", {"operation_seconds": 1.5}, "timeout", "operation_seconds"),
        ("while True: yield", {"request_seconds": 0.5}, "timeout", "request_seconds"),
        ("hoard = [b'x' * 2**20 for _ in range(210)]; time.sleep(60)", MEMORY, "memory_limit", "200 MiB"),
        ("raise MemoryError", {}, "memory_limit", "memory_bytes"),
    ],
)
def test_each_failure_has_its_code_and_other_documents_never_notice(scripted, misdeed, limits, code, advice):
    broker = scripted(worker=limits)
    other, document = broker.open(script("yield heading('fine')")), broker.open(script(misdeed))
    worker = worker_of(document)
    failing, queued = document.submit(), other.submit()
    assert failing.exception().code == code
    assert advice in failing.exception().message
    assert titles(queued.result()) == ["fine"]
    assert eventually(lambda: is_gone(worker))
    assert document.headings(3).complete


def test_progress_keeps_a_long_reading_alive(scripted):
    assert titles(scripted(worker={"operation_seconds": 1}).open(counting(30, 0.05)).headings()) == numbers(
        30
    )


def test_loading_a_parser_is_held_to_the_deadline_for_starting(scripted):
    slow = "from midashi.worker import libraries as l; l.load = lambda p, f=l.load: time.sleep(1.5) or f(p)"
    broker = scripted(prelude=slow, worker={"operation_seconds": 1})
    assert broker.open(REPORT).page_count


def test_a_timeout_covers_the_wait_for_a_worker(scripted):
    broker = scripted()
    waiting, stuck = broker.open(script()), broker.open(script("hang()"))
    stuck.submit()
    with pytest.raises(TimeoutError, match=r"0\.1 seconds"):
        waiting.headings(timeout=0.1)


def test_an_unforeseen_exception_is_named_without_its_text(scripted):
    with pytest.raises(
        midashi.WorkerCrashedError, match=r"KeyError in midashi\.worker\.\w+, line \d+"
    ) as error:
        scripted().open(script("raise KeyError('private words')")).headings()
    assert "private" not in error.value.message


@needs_posix
def test_native_code_that_aborts_for_lack_of_memory_is_told_from_a_crash(scripted):
    allocation = """
        libc = ctypes.CDLL(None)
        if not libc.malloc(ctypes.c_size_t(2**33)): libc.abort()
    """
    with pytest.raises(midashi.MemoryLimitError):
        scripted().open(script(allocation)).headings()


def test_a_font_that_inflates_to_a_gibibyte_hits_the_memory_limit(limited):
    broker = limited(worker=MEMORY)
    with broker.open(font_bomb()) as document, pytest.raises(midashi.MemoryLimitError):
        document.headings()
    assert titles(broker.open(pdf_with("Next")).headings()) == ["Next"]


@needs_posix  # NTFS would write out the whole hole
def test_a_file_of_two_gibibytes_does_not_count_against_the_memory_limit(limited, tmp_path):
    path, hole = tmp_path / "scans.pdf", 2**31
    pdf = Pdf()
    pdf.page().add("H1", "Scans")
    data = pdf.save()
    table = data.rindex(b"\nxref") + 1
    with path.open("wb") as file:
        file.write(data[:table])
        file.seek(hole, os.SEEK_CUR)
        file.write(data[table : data.rindex(b"startxref")] + b"startxref\n%d\n%%%%EOF\n" % (table + hole))
    assert titles(limited(worker=MEMORY).open(path).headings()) == ["Scans"]


def test_what_one_document_left_in_memory_is_not_held_against_the_next(scripted):
    broker = scripted(worker=MEMORY | {"documents_per_worker": 9})
    for _ in range(2):
        with broker.open(script("latest[object()] = b'x' * 110 * 2**20")) as document:
            assert document.headings().complete


@pytest.mark.parametrize("change", ["rewrite", pytest.param("truncate", marks=needs_posix)])
def test_a_file_that_changes_underneath_is_reported_as_that(broker, tmp_path, change):
    path = tmp_path / "report.pdf"
    path.write_bytes(REPORT.read_bytes())
    os.utime(path, (0, 0))
    with broker.open(path) as document:
        with path.open("r+b") as file:
            file.write(b"%PDF-1.4") if change == "rewrite" else file.truncate(10)
        with pytest.raises(midashi.SourceChangedError):
            document.headings()


@needs_posix  # Windows refuses to cut a mapped file
def test_a_file_cut_short_under_a_running_worker_is_not_taken_for_a_crash(scripted, tmp_path):
    path = tmp_path / "script"
    path.write_bytes(
        script("yield heading(); time.sleep(0.05); yield\nwhile True: input.mapped[-1]") + b"#" * 9000
    )
    stream = scripted().open(path).stream()
    next(stream)
    time.sleep(0.2)
    os.truncate(path, 0)
    with pytest.raises(midashi.SourceChangedError):
        next(stream)


def test_workers_that_died_while_idle_are_replaced_unnoticed(scripted):
    broker = scripted()
    document = broker.open(script())
    assert eventually(lambda: has_spare(broker))
    workers = processes_of(broker)
    for worker in workers:
        worker.kill()
    assert eventually(lambda: all(map(is_gone, workers)))
    assert worker_of(document) not in workers


@pytest.mark.parametrize(
    ("prelude", "cause"),
    [
        ("sys.exit(3)", "exit status 3"),
        ("time.sleep(60)", "start_seconds"),
        ("print('Usage: app', flush=True)", "did not answer as a worker does"),
        (
            "from midashi.worker import startup as s; s.Greeting = lambda _, *a, G=s.Greeting: G(2**30, *a)",
            "did not start",
        ),
        ("sys.modules['pikepdf'] = None", "cannot load a parser.*pikepdf"),
    ],
)
def test_a_worker_that_cannot_start_gives_a_clear_error(scripted, prelude, cause):
    seconds = 0.5 if cause == "start_seconds" else 60
    with pytest.raises(midashi.WorkerCrashedError, match=f"Cannot start a worker.*{cause}"):
        scripted(prelude=prelude, worker={"start_seconds": seconds}).open(REPORT)


def test_a_command_that_fails_is_tried_once_for_each_request_and_not_in_a_loop(tmp_path):
    starts = tmp_path / "starts"
    command = [sys.executable, "-c", f"with open({str(starts)!r}, 'a') as log: log.write('x')"]
    with midashi.Broker(1, worker_command=command) as broker:
        assert [result.code for _, result in broker.map([REPORT] * 2)] == ["worker_crashed"] * 2
        time.sleep(0.3)
    assert starts.read_text() in ("xx", "xxx")  # the first spare may have failed before the first request


def test_a_missing_program_is_named(tmp_path):
    with midashi.Broker(worker_command=[tmp_path / "absent"]) as broker:
        assert "absent" in broker.submit_open(REPORT).exception().message


@needs_linux
@pytest.mark.parametrize("prelude", ["", NO_FORKS], ids=["template", "worker"])
@pytest.mark.parametrize("launcher", ['"$@"; exit', 'setsid --wait "$@"; exit'], ids=["plain", "own session"])
def test_a_launcher_may_stand_between_and_its_child_is_the_one_watched(launcher, prelude):
    command = [
        "/bin/sh",
        "-c",
        launcher,
        "sh",
        sys.executable,
        ROOT / "tests" / "scripted_worker.py",
        prelude,
    ]
    with midashi.Broker(1, worker_command=command) as broker, broker.open(REPORT):
        assert any(worker.process.memory() > 10 * 2**20 for worker in workers_of(broker))
