import concurrent.futures
import contextlib
import os
import signal
import sys
import threading

import psutil
import pytest

import midashi
from midashi.broker import system
from tests.workers import (
    counting,
    eventually,
    host,
    hung,
    is_gone,
    needs_posix,
    numbers,
    script,
    stuck_worker,
    titles,
    worker_of,
)

HANG = script("hang()")


def test_cancelling_a_running_future_kills_a_stuck_worker_and_the_document_goes_on(scripted):
    document = scripted(worker={"operation_seconds": 100}).open(HANG)
    future, worker = hung(document)
    assert future.cancel()
    assert concurrent.futures.wait([future], timeout=0).done == {future}
    assert eventually(lambda: is_gone(worker))
    assert worker_of(document) != worker


@pytest.mark.parametrize("kind", [midashi.CancelToken, threading.Event])
def test_a_token_releases_the_caller_and_stops_the_worker(scripted, kind):
    document, token = scripted(worker={"operation_seconds": 100}).open(HANG), kind()
    with concurrent.futures.ThreadPoolExecutor() as threads:
        call, worker = hung(document, lambda _: threads.submit(document.headings, cancel=token))
        token.set()
        assert isinstance(call.exception(), midashi.CancelledError)
    assert eventually(lambda: is_gone(worker))


@pytest.mark.parametrize("kind", [midashi.CancelToken, threading.Event])
def test_a_token_that_is_set_already_cancels_before_any_work(scripted, kind):
    broker, token = scripted(), kind()
    document = broker.open(HANG)
    token.set()
    assert document.submit(cancel=token).cancelled()
    with pytest.raises(midashi.CancelledError):
        broker.open(HANG, cancel=token)


@pytest.mark.parametrize("stop", [lambda streams: streams[0].close(), list.clear], ids=["closed", "dropped"])
def test_a_stream_that_is_given_up_stops_the_worker(scripted, stop):
    document = scripted(worker={"operation_seconds": 100}).open(HANG)
    streams, worker = hung(document, lambda _: [document.stream()])
    stop(streams)
    assert eventually(lambda: is_gone(worker))


def test_closing_the_document_or_the_broker_cancels_its_requests(scripted):
    broker = scripted()
    for close in (lambda document: document.close(), lambda _: broker.close()):
        document = broker.open(HANG)
        future, worker = hung(document)
        close(document)
        assert future.cancelled()
        assert eventually(lambda worker=worker: is_gone(worker))


def test_a_hang_while_opening_can_be_cancelled(scripted):
    broker = scripted(worker={"operation_seconds": 100})
    future, worker = broker.submit_open(script(opening="hang()")), stuck_worker(broker)
    assert future.cancel()
    assert eventually(lambda: is_gone(worker))


def test_a_worker_that_stops_within_the_grace_is_kept_and_drops_the_reading(scripted):
    reading = """
        try:
            while "closed" not in latest: yield heading("endless"); time.sleep(0.005)
            yield heading("the first reading was closed")
        finally:
            latest["closed"] = True
    """
    document = scripted(worker={"cancel_grace_seconds": 30}).open(script(reading))
    worker = worker_of(document)
    with document.stream() as stream:
        next(stream)
    assert titles(document.headings()) == ["the first reading was closed"]
    assert worker_of(document) == worker


def test_cancelling_a_queued_request_leaves_the_running_one_alone(scripted):
    broker = scripted()
    document, other = broker.open(counting(20, 0.01)), broker.open(HANG)
    running, queued = document.submit(), other.submit()
    assert queued.cancel()
    assert titles(running.result()) == numbers(20)


def test_a_bystander_gets_each_heading_once_though_another_request_cost_it_its_worker(scripted):
    file = counting(300, 0.003).replace(b"if pages:", b"if pages == [1]: hang()\n    if pages:")
    document = scripted().open(file)
    stream = document.stream()
    first = next(stream)
    stuck, worker = hung(document, lambda _: document.submit(1))
    stuck.cancel()
    assert titles(first, *stream) == numbers(300)
    assert eventually(lambda: is_gone(worker))


def test_a_callback_that_blocks_does_not_stop_supervision(scripted):
    document, release = scripted().open(HANG), threading.Event()
    future = document.submit(timeout=0.2)
    future.add_done_callback(lambda _: release.wait())
    try:
        assert future.exception().code == "timeout"
        assert document.headings(0, timeout=30).complete
    finally:
        release.set()


def test_callbacks_run_in_order_and_may_wait_for_another_request(scripted):
    document, calls = scripted().open(counting(5, 0.02)), []
    future = document.submit()
    future.add_done_callback(lambda _: calls.append(len(document.headings().headings)))
    future.add_done_callback(lambda _: calls.append("second"))
    assert eventually(lambda: calls == [5, "second"])


@needs_posix
def test_ctrl_c_releases_the_caller_and_stops_the_worker():
    code = """
        import signal; signal.signal(signal.SIGINT, signal.default_int_handler)
        document = scripted_broker(worker={"operation_seconds": 100}).open(script("hang()"))
        print(worker_of(document).pid); input()
        try:
            document.headings()
        except KeyboardInterrupt:
            print("interrupted"); input()
    """
    with host(code) as process:
        worker = psutil.Process(int(process.stdout.readline()))
        before = worker.memory_info().rss
        print(file=process.stdin, flush=True)
        assert eventually(lambda: worker.memory_info().rss > before + 2**25)
        process.send_signal(signal.SIGINT)
        assert process.stdout.readline() == "interrupted\n"
        assert eventually(lambda: is_gone(worker))


def test_a_file_object_that_never_answers_does_not_hold_the_caller(broker):
    release = threading.Event()

    class Stuck:
        def read(self, size):
            release.wait()
            return b""

    with pytest.raises(midashi.TimedOutError):
        broker.open(Stuck(), timeout=0.05)
    release.set()


@contextlib.contextmanager
def child_whose_channel_outlives_it():
    if sys.platform == "win32":
        tell = "__import__('msvcrt').get_osfhandle(1)"
    else:
        tell = "subprocess.Popen(['sleep', '100'], start_new_session=True).pid"
    code = f"import os, subprocess, time; os.write(1, b'%d' % {tell}); time.sleep(100)"
    child = system.spawn([sys.executable, "-c", code], os.environ)
    told = int(child.receive())
    if sys.platform == "win32":
        import _winapi as api

        theirs = api.OpenProcess(api.PROCESS_DUP_HANDLE, False, child.pid)
        kept = api.DuplicateHandle(theirs, told, api.GetCurrentProcess(), 0, False, api.DUPLICATE_SAME_ACCESS)
    try:
        yield child
    finally:
        api.CloseHandle(kept) if sys.platform == "win32" else os.kill(told, signal.SIGKILL)


def test_a_kill_ends_the_wait_for_a_reply_even_if_another_process_keeps_the_channel_open():
    with concurrent.futures.ThreadPoolExecutor() as threads, child_whose_channel_outlives_it() as child:
        reply = threads.submit(child.receive)
        assert not concurrent.futures.wait([reply], timeout=0.2).done
        child.kill()
        assert isinstance(reply.exception(timeout=20), OSError) or reply.result() == b""
        child.reap()
