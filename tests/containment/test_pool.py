import concurrent.futures
import gc
import time

import psutil
import pytest

from tests.workers import (
    counting,
    eventually,
    is_gone,
    numbers,
    pdf_with,
    processes_of,
    script,
    scripted_broker,
    titles,
    worker_of,
)

LOCKED = """
    from midashi.protocol.errors import PasswordRequiredError
    if password is None: raise PasswordRequiredError("locked")
"""
ENDLESS = script("while True: yield heading(); time.sleep(0.005)")


def test_a_worker_serves_so_many_documents_and_is_then_replaced(scripted):
    broker = scripted(worker={"documents_per_worker": 3})
    # One at a time: the files of one batch are opened side by side, and reach the worker in any order.
    files = [script("yield heading(os.getpid())")] * 4
    pids = [titles(outline) for file in files for _, outline in broker.map([file])]
    assert pids[0] == pids[1] == pids[2] != pids[3]


def test_more_documents_than_workers_stay_open_with_at_most_one_spare_process(scripted):
    broker = scripted(2)
    documents = [broker.open(pdf_with(str(number))) for number in range(6)]
    futures = [document.submit() for document in documents * 2]
    while concurrent.futures.wait(futures, timeout=0.001).not_done:
        assert len(processes_of(broker)) <= 3
    assert titles(*(future.result() for future in futures)) == numbers(6) * 2


def test_the_spare_takes_over_from_a_worker_that_crashed(scripted):
    broker = scripted()
    document = broker.open(script("os.abort()"))
    assert eventually(lambda: len(processes_of(broker)) == 2)
    (spare,) = set(processes_of(broker)) - {worker_of(document)}
    assert document.submit().exception()
    assert worker_of(document) == spare


def test_a_warm_spare_takes_a_document_while_the_last_one_is_still_closing(scripted):
    broker = scripted(2, worker={"operation_seconds": 100})
    with broker.open(script(opening="close = lambda: time.sleep(100)")):
        assert eventually(broker._pool.supply.has_warm_spare)
    assert broker.open(script(), timeout=20).page_count


def test_two_workers_read_at_the_same_time(scripted):
    broker = scripted(2)
    with broker.open(ENDLESS).stream() as endless:
        next(endless)
        assert titles(broker.open(counting(2, 0)).headings()) == numbers(2)


def test_a_page_overtakes_the_whole_of_its_own_document_and_of_another(scripted):
    broker = scripted()
    other, document = broker.open(script()), broker.open(ENDLESS)
    with document.stream() as whole:
        next(whole)
        assert document.headings(4).headings[0].page_index == 4
        assert other.headings(5).headings[0].page_index == 5


def test_a_reading_finishes_however_many_pages_of_another_document_want_its_worker(scripted):
    broker = scripted()
    other, document = broker.open(script()), broker.open(counting(40, 0.005))
    whole = document.submit()
    while not whole.done():
        other.headings(0)
        time.sleep(0.03)
    assert titles(whole.result()) == numbers(40)


def test_a_document_with_a_long_queue_does_not_starve_another(scripted):
    broker = scripted()
    other, busy = broker.open(script()), broker.open(counting(1, 0.02))
    queue = [busy.submit() for _ in range(3)]
    waiting = other.submit()
    while not waiting.done():
        queue.append(busy.submit())
        queue.pop(0).result()


def test_a_slow_consumer_neither_times_out_nor_holds_a_worker_nor_fills_the_host(scripted):
    broker = scripted()
    file = script("for n in range(30): yield heading(n); yield Text('x' * 2**20, 0)")
    stream = broker.open(file).stream_sections(timeout=30)
    assert eventually(lambda: stream._job.paused)
    stream._job._waited_seconds = 0
    assert broker.open(script()).headings().complete
    assert (stream._job._waited_seconds, stream._job.future.done()) == (0, False)
    assert [section.heading.title for part in stream for section in part.sections] == numbers(30)


def test_a_password_goes_only_to_a_new_worker_that_ends_with_the_document(scripted):
    broker = scripted()
    with broker.open(script()) as plain:
        used = worker_of(plain)
    with broker.open(script("yield heading(password)", opening=LOCKED), "sesame") as locked:
        worker = worker_of(locked)
        assert titles(locked.headings()) == ["sesame"]
    assert worker != used
    assert eventually(lambda: is_gone(worker))


def test_a_password_is_kept_from_a_worker_whose_file_needs_none(scripted):
    assert titles(scripted().open(script("yield heading(password)"), "sesame").headings()) == ["None"]


def test_a_password_is_in_no_argument_environment_repr_or_error(scripted, monkeypatch, caplog):
    monkeypatch.setenv("MIDASHI_PASSWORD", "sesame")
    caplog.set_level("DEBUG")
    broker = scripted()
    document = broker.open(script("yield heading((sys.orig_argv, os.environ))", opening=LOCKED), "sesame")
    wrong = broker.submit_open(pdf_with("Secret", password="other"), "sesame")
    assert wrong.exception().code == "wrong_password"
    shown = [broker, document, document._session, document.headings(), wrong, wrong.exception(), caplog.text]
    assert "sesame" not in repr(shown)


def test_an_encrypted_document_outlives_its_worker(scripted):
    broker = scripted()
    document = broker.open(pdf_with("Secret", password="sesame"), "sesame")
    broker.open(script()).close()
    assert titles(document.headings()) == ["Secret"]


def test_a_worker_that_hit_a_quota_ends_with_its_document(scripted):
    with scripted().open(script("yield Notice('token_limit', 0, 'Too many.')")) as document:
        worker = worker_of(document)
        assert document.headings().truncated
        assert worker_of(document) == worker
    assert eventually(lambda: is_gone(worker))


def test_idle_workers_go_away_and_the_document_goes_on(scripted):
    broker = scripted(worker={"idle_seconds": 0.3})
    document = broker.open(script())
    assert eventually(lambda: not processes_of(broker) and not broker._pool.scheduler.slots)
    assert document.headings(0).complete


def test_an_idle_broker_and_its_worker_use_no_processor_time(scripted, monkeypatch):
    broker = scripted()
    worker = worker_of(document := broker.open(script()))
    rounds = []
    monkeypatch.setattr(broker._pool.scheduler, "plan", lambda: rounds.append(1))

    def is_still():
        before = worker.cpu_times()[:2], len(rounds)
        time.sleep(0.3)
        return (worker.cpu_times()[:2], len(rounds)) == before

    assert eventually(is_still)
    document.close()


def test_a_broker_that_is_dropped_ends_its_workers_once_its_requests_are_done():
    future = scripted_broker().open(script("time.sleep(0.1); yield heading(os.getpid())")).submit()
    gc.collect()
    pid = int(future.result().headings[0].title)
    assert eventually(lambda: not psutil.pid_exists(pid))


def test_closing_the_broker_ends_every_worker_and_refuses_more_work(scripted):
    broker = scripted()
    document = broker.open(script())
    workers = processes_of(broker)
    broker.close()
    assert all(map(is_gone, workers))
    for request in (document.headings, lambda: broker.open(script()), lambda: broker.map([])):
        with pytest.raises(ValueError, match="closed"):
            request()
