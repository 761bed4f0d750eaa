"""A refused descriptor, thread or process is a typed error for one request, and the rest go on."""

import itertools
import json
import threading

import pytest

import midashi
from tests.workers import REPORT, needs_linux, needs_posix, output_of, pdf_with, script, titles


@needs_posix
def test_a_batch_needs_few_descriptors():
    code = """
        import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
        results = [result for _, result in midashi.Broker(4).map([REPORT] * 100)]
        print(sum(isinstance(result, midashi.Outline) for result in results))
    """
    assert output_of(code) == "100"


@needs_posix
def test_with_any_number_of_descriptors_left_each_file_gets_its_result_or_a_typed_error():
    code = """
        import contextlib, json, resource
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
        expected, outcomes = midashi.headings(REPORT), set()
        with midashi.Broker(2) as broker:
            for left in range(14):
                hoard = []
                with contextlib.suppress(OSError):
                    while True: hoard.append(os.dup(0))
                for _ in range(left): os.close(hoard.pop())
                for _, result in broker.map([REPORT] * 4):
                    outcomes.add(result == expected or f"{result.code}: {'open files' in result.message}")
                for descriptor in hoard: os.close(descriptor)
                assert broker.open(REPORT).headings() == expected
        print(json.dumps(list(outcomes)))
    """
    outcomes = set(json.loads(output_of(code)))
    assert {True, "unreadable: True"} <= outcomes <= {True, "unreadable: True", "worker_crashed: True"}


@pytest.mark.parametrize("refused", range(5))
def test_whichever_thread_is_refused_every_request_ends_and_the_broker_goes_on(monkeypatch, refused):
    starts, start = itertools.count(), threading.Thread.start

    def start_or_refuse(thread):
        if next(starts) in (refused, refused + 1):
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_or_refuse)
    with midashi.Broker(2) as broker:
        errors = [future.exception(30) for future in [broker.submit_open(REPORT) for _ in range(4)]]
        assert {error.code for error in errors if error} <= {"worker_crashed"}
        assert all("new thread" in error.message for error in errors if error)
        monkeypatch.undo()
        assert broker.open(REPORT).headings().complete


@needs_linux
def test_a_refused_fork_fails_one_request(scripted):
    refusing = """if True:
        fork, forks = os.fork, itertools.count()
        def refuse_two():
            if next(forks) < 2: raise BlockingIOError(11, "refused")
            return fork()
        os.fork = refuse_two
    """
    results = [result for _, result in scripted(prelude=refusing).map([pdf_with("One")] * 4)]
    failed = [result for result in results if isinstance(result, midashi.Error)]
    assert 1 <= len(failed) <= 2
    assert all("system refused" in error.message for error in failed)
    assert titles(results[-1]) == ["One"]


def test_the_work_for_each_waiting_document_does_not_grow_with_their_number(scripted):
    """It counts the calls that the broker's threads make, which do not depend on the machine's speed."""

    def calls_for(count):
        calls = itertools.count()
        threading.setprofile(lambda frame, event, _: event == "call" and next(calls))
        try:
            broker = scripted(worker={"operation_seconds": 100})
            futures = [broker.submit_open(script(opening="time.sleep(100)"), timeout=100)]
            futures += (broker.submit_open(b"x", timeout=100) for _ in range(count))
            for future in futures[1:]:
                broker.submit_open(b"", timeout=0).exception()
                future.cancel()
            broker.close()
        finally:
            threading.setprofile(None)
        return next(calls)

    assert calls_for(200) < 15 * calls_for(20)


@pytest.mark.parametrize("started", [False, True])
def test_ctrl_c_while_a_broker_starts_does_not_hang_the_exit(started):
    code = f"""
        import threading
        start = threading.Thread.start
        def interrupted(thread):
            threading.Thread.start = start
            {started} and start(thread)
            raise KeyboardInterrupt
        threading.Thread.start = interrupted
        try: midashi.Broker()
        except KeyboardInterrupt as error: kept = error
    """
    assert output_of(code) == ""
