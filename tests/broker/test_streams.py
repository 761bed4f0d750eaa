"""A stream gives every part once, or says that it has not."""

import asyncio
import gc
import time
import weakref

import pytest

import midashi
from tests.workers import (
    counting,
    eventually,
    needs_posix,
    numbers,
    output_of,
    pdf_with,
    script,
    titles,
    worker_of,
    workers_of,
)


def heavy(count):
    """Sections of a mebibyte each. A request for a page gives its process, and how many that has read."""
    section = "yield heading(n); yield Text('x' * 2**20, 0); latest['read'] += 1"
    file = script(f"for n in range({count}): {section}", opening="latest.setdefault('read', 0)")
    return file.replace(b"heading(os.getpid(), pages", b"heading((os.getpid(), latest['read']), pages")


def state_of(document):
    return eval(titles(document.headings(0))[0])


def has_paused(document):
    before = state_of(document)
    time.sleep(0.1)
    return state_of(document) == before


def section_titles(parts):
    return [section.heading.title for part in parts for section in part.sections]


def test_a_slow_consumer_neither_fills_the_host_nor_holds_up_another_document(scripted):
    broker = scripted()
    stream = (document := broker.open(heavy(30))).stream_sections()
    assert eventually(lambda: has_paused(document))
    assert state_of(document)[1] < 12
    assert broker.open(script()).headings().complete
    assert section_titles(stream) == numbers(30)


def test_the_time_that_a_stream_is_paused_does_not_count_against_its_timeout(scripted):
    document = scripted().open(heavy(12))
    stream = document.stream_sections(timeout=3)
    assert eventually(lambda: has_paused(document))
    time.sleep(3)
    assert section_titles(stream) == numbers(12)


def test_a_paused_stream_keeps_its_worker_while_other_documents_are_read(scripted):
    broker = scripted()
    stream = (document := broker.open(heavy(40))).stream_sections()
    parts, worker = [], state_of(document)[0]
    for _ in range(3):
        assert eventually(lambda: has_paused(document))
        assert broker.open(script()).headings().complete
        parts += [next(stream) for _ in range(8)]
    assert (section_titles([*parts, *stream]), state_of(document)) == (numbers(40), (worker, 40))


def test_a_stream_that_keeps_losing_its_worker_reads_further_ahead_each_time(scripted):
    broker, pids, parts = scripted(worker={"idle_seconds": 0.3}), set(), []

    def has_lost_its_worker():
        time.sleep(0.02)
        pids.update(holders := {worker.process.pid for worker in workers_of(broker) if worker.file})
        return not holders

    for part in broker.open(heavy(60)).stream_sections():
        assert eventually(has_lost_its_worker)
        parts.append(part)
    assert section_titles(parts) == numbers(60)
    assert 2 <= len(pids) <= 5


def test_a_part_that_has_come_is_kept_when_the_wait_for_it_is_cancelled():
    chapters = numbers(400)

    async def read(file):
        async with midashi.AsyncBroker(1) as broker, await broker.open(file) as document:
            stream = document.stream()
            await document.headings()  # it is served after the stream, whose parts have thus all come
            for _ in range(2):
                with pytest.raises(TimeoutError):
                    async with asyncio.timeout(0):
                        await anext(stream)
            return [part async for part in stream]

    assert titles(*asyncio.run(read(pdf_with(*chapters)))) == chapters


def test_a_stream_whose_next_part_was_given_up_is_never_taken_for_complete(scripted):
    document = scripted().open(counting(50, 0.05))
    stream = document.stream()
    while not stream.submit_next().cancel():
        pass
    with pytest.raises(midashi.CancelledError):
        list(stream)
    assert worker_of(document)


@needs_posix
def test_ctrl_c_at_any_point_of_a_request_wedges_nothing():
    """A trace function raises it before each instruction in turn, as a signal's handler could."""
    code = """
        import contextlib, faulthandler, itertools
        faulthandler.dump_traceback_later(80, exit=True)
        broker = scripted_broker(worker={"cancel_grace_seconds": 10})
        document = broker.open(counting(2, 0.004))

        def interrupted(call, instruction):
            countdown = itertools.count(instruction, -1)

            def trace(frame, event, _):
                frame.f_trace_opcodes = True
                if event == "opcode" and next(countdown) == 0:
                    raise KeyboardInterrupt
                return trace

            sys.settrace(trace)
            try:
                call()
            except (KeyboardInterrupt, RuntimeError):  # `Future.result` itself may raise the second
                return True
            finally:
                sys.settrace(None)
            return next(countdown) < 0

        sys.unraisablehook = lambda _: None
        calls = lambda: next(stream), lambda: stream.submit_next().result(), lambda: document.headings(0)
        for call in calls:
            for instruction in itertools.count():
                stream = document.stream()
                if not interrupted(call, instruction):
                    break
                assert document.headings(1, timeout=20).complete
        broker.close()
        print("closed")
    """
    assert output_of(code).endswith("closed")


def test_a_stream_that_has_failed_does_not_keep_its_document_open(scripted):
    def read(document):
        with pytest.raises(midashi.DamagedError):
            list(document.stream())
        return weakref.ref(document)

    dropped = read(scripted().open(script("raise Error('damaged')")))
    assert eventually(lambda: gc.collect() >= 0 and dropped() is None)
