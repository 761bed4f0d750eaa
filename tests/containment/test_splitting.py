"""A reading in shares ends as it would in one worker, whichever workers take part."""

import os

import pytest

import midashi
from tests.workers import (
    eventually,
    has_spare,
    is_gone,
    needs_posix,
    numbers,
    pdf_with,
    processes_of,
    script,
    titles,
    workers_of,
)

WORKERS = pytest.mark.parametrize("workers", [1, 2, 4])


def divided(share, *, count=8, whole="yield from map(heading, range(8))", opening=""):
    """A file that is read in shares, each by the line `share`, which has the share's `index`."""
    return script(whole, opening=f"{opening}\nshares = {count}\ndef share(index):\n    {share}\n    yield")


@WORKERS
def test_shares_are_joined_in_order_however_they_finish(scripted, workers):
    document = scripted(workers).open(divided("time.sleep(0.1 / (1 + index)); yield heading(index)"))
    assert titles(document.headings()) == titles(*document.stream()) == numbers(8)


@WORKERS
@pytest.mark.parametrize("read", [lambda document: [document.headings()], lambda document: document.stream()])
def test_as_many_workers_take_part_as_are_free(scripted, workers, read):
    file = divided("time.sleep(0.05); yield heading(os.getpid())", count=20)
    document = scripted(workers).open(file)
    # Where workers start slowly, the first readings are over before the last worker has come.
    assert eventually(lambda: len(set(titles(*read(document)))) == workers, 60)


def test_a_stream_gives_the_first_share_while_it_is_still_being_read(scripted):
    file = divided("yield heading(index); time.sleep(0.03); yield; hang()")
    with scripted(2).open(file).stream() as stream:
        assert titles(next(stream)) == ["0"]


@WORKERS
@pytest.mark.parametrize(
    ("misdeed", "code"), [("os.abort()", "worker_crashed"), ("raise Error('damaged')", "damaged")]
)
def test_a_share_that_fails_fails_the_reading_after_the_shares_before_it(scripted, workers, misdeed, code):
    share = f"time.sleep(0.1 * (index == 2))\n    if index in (3, 5): {misdeed}\n    yield heading(index)"
    document, parts = scripted(workers).open(divided(share)), []
    assert document.submit().exception().code == code
    with pytest.raises(midashi.Error) as raised:
        parts.extend(document.stream())
    assert (titles(*parts), raised.value.code) == (numbers(3), code)


@WORKERS
def test_after_a_notice_in_a_share_the_rest_comes_from_a_reading_in_one_piece(scripted, workers):
    file = divided(
        "yield Notice('token_limit', 0, 'In a share') if index == 4 else heading(index, id=f'h{index}')",
        whole="yield from (heading(n, id=f'h{n}') for n in range(6)); yield Notice('form_limit', 0, 'Whole')",
    )
    document = scripted(workers).open(file)
    outline = document.headings()
    assert (titles(outline), [notice.message for notice in outline.notices]) == (numbers(6), ["Whole"])
    assert titles(*document.stream()) == numbers(6)


@WORKERS
@pytest.mark.parametrize(("digest", "count"), [("0", 8), ("index == 3", 5)])
def test_where_a_seam_does_not_fit_the_rest_comes_from_a_reading_in_one_piece(
    scripted, workers, digest, count
):
    file = divided(
        f"yield from (Seam(index, int({digest})), heading(index, id=f'h{{index}}'), Seam(index + 1, 0))",
        whole="yield from (heading(n, id=f'h{n}') for n in range(5))",
    )
    assert titles(scripted(workers).open(file).headings()) == numbers(count)


@pytest.mark.parametrize("other", ["[]", "[heading('x')] * 9"])
def test_a_reading_in_one_piece_may_fall_short_of_the_shares_only_for_a_quota(scripted, other):
    share = "yield Notice('token_limit', 0, 'In a share') if index == 4 else heading(index)"
    limited, silent = (
        scripted(2).open(divided(share, whole=f"yield from {other}; yield Notice('{code}', 0, 'Whole')"))
        for code in ("warning_limit", "untagged")
    )
    outline = limited.headings()
    assert (titles(outline), outline.unavailable_reason) == (numbers(4), "warning_limit")
    with pytest.raises(midashi.WorkerCrashedError, match="another answer"):
        silent.headings()


def test_a_remark_in_a_share_is_passed_on(scripted):
    file = divided("yield heading(index); yield Notice('page_without_text', index, 'Scan')", whole="hang()")
    assert [notice.page_index for notice in scripted(2).open(file).headings().notices] == [*range(8)]


@WORKERS
def test_each_share_of_a_search_gets_the_memos_of_its_pages_whoever_made_them(scripted, workers):
    told = "Notice('page_without_text', index, str([memo.data for memo in latest['memos']]))"
    file = divided(f"yield {told}; yield Memo(index, b'%d' % index)", count=10)
    document = scripted(workers).open(file)
    assert [notice.message for notice in document.search("a").notices] == ["[]"] * 10
    assert [notice.message for notice in document.search("a", 3).notices] == [
        f"[b'{page % 10}']" for page in range(3, 13)
    ]


def test_the_memos_of_a_document_cannot_fill_the_host(scripted):
    told = "Notice('page_without_text', 0, str(len(latest['memos'])))"
    file = script(
        f"yield {told}; yield from (Memo(page, bytes(2**18)) for page in range(400))",
        opening="about['page_count'] = 400",
    )
    document = scripted(1).open(file)
    assert [document.search("a").notices[0].message for _ in range(2)] == ["0", "191"]


@WORKERS
def test_shares_that_find_nothing_leave_the_answer_to_a_reading_in_one_piece(scripted, workers):
    assert titles(scripted(workers).open(divided("pass")).headings()) == numbers(8)


@WORKERS
def test_what_earlier_shares_have_left_in_memory_fails_no_later_one(scripted, workers):
    file = divided("latest[index] = b'x' * 60 * 2**20; yield heading(index)")
    broker = scripted(workers, worker={"memory_bytes": 200 * 2**20})
    assert titles(broker.open(file).headings()) == numbers(8)


def test_a_worker_that_cannot_open_the_document_costs_the_reading_nothing(scripted):
    broker = scripted(2)
    file = divided("time.sleep(0.05); yield heading(index)", opening="about['title'] = str(os.getpid())")
    assert titles(broker.open(file).headings()) == numbers(8)


@needs_posix
def test_a_worker_that_cannot_start_costs_a_long_pdf_nothing(scripted, monkeypatch):
    broker = scripted(3)
    document = broker.open(pdf_with(*numbers(400)))
    assert eventually(lambda: has_spare(broker))
    monkeypatch.setattr("socket.socketpair", lambda: os.stat("no such file"))
    holders = {worker.process.pid for worker in workers_of(broker) if worker.file}
    for spare in (process for process in processes_of(broker) if process.pid not in holders):
        spare.kill()
    assert titles(document.headings()) == numbers(400)


@WORKERS
@pytest.mark.parametrize(
    ("limits", "timeout", "cause"),
    [({}, 0.3, "timeout of 0.3"), ({"request_seconds": 0.3}, None, "request_seconds")],
)
def test_all_the_shares_have_one_deadline(scripted, workers, limits, timeout, cause):
    document = scripted(workers, worker=limits).open(
        divided("time.sleep(0.04); yield heading(index)", count=64)
    )
    with pytest.raises(midashi.TimedOutError, match=cause):
        document.headings(timeout=timeout)


def test_cancelling_stops_every_worker(scripted):
    broker = scripted(3, worker={"operation_seconds": 100})
    future = broker.open(divided("hang()")).submit()
    assert eventually(lambda: sum(worker.state.name == "WORKING" for worker in workers_of(broker)) == 3)
    pids = {worker.process.pid for worker in workers_of(broker) if worker.file}
    stuck = [process for process in processes_of(broker) if process.pid in pids]
    future.cancel()
    assert eventually(lambda: all(map(is_gone, stuck)))


def test_another_document_gets_a_worker_before_a_share_gets_a_second(scripted):
    broker = scripted(2)
    other, long = (
        broker.open(script()),
        broker.open(divided("time.sleep(0.2); yield heading(index)", count=64)),
    )
    reading = long.submit()
    assert eventually(lambda: sum(worker.state.name == "WORKING" for worker in workers_of(broker)) == 2)
    assert other.headings().complete
    assert reading.cancel()


def test_shares_that_wait_their_turn_count_against_the_result_limit(scripted):
    file = divided("hang() if index == 0 else None\n    while True: yield heading('x' * 1000)")
    broker = scripted(2, response={"result_bytes": 2**22}, worker={"operation_seconds": 100})
    with pytest.raises(midashi.TooLargeError, match="result_bytes"):
        broker.open(file).headings()


def holders(broker):
    return [worker for worker in workers_of(broker) if worker.file]


def slow_to_open(opening, size=2**20):
    return script(opening=opening) + b"#" * size


def test_a_large_file_that_is_slow_to_open_is_opened_in_a_second_worker_meanwhile(scripted):
    broker = scripted(4)
    opening = broker.submit_open(slow_to_open("time.sleep(100)"))
    assert eventually(lambda: [worker.state.name for worker in holders(broker)] == ["OPENING"] * 2)
    opening.cancel()
    assert eventually(lambda: not holders(broker))


@pytest.mark.parametrize(("workers", "size"), [(1, 2**20), (2, 0)])
def test_a_small_file_or_a_full_pool_opens_it_once(scripted, workers, size):
    broker = scripted(workers)
    with broker.open(slow_to_open("time.sleep(0.1)", size)):
        assert len(holders(broker)) == 1


def test_a_file_that_fails_to_open_in_two_workers_gives_its_error(scripted):
    with pytest.raises(midashi.DamagedError):
        scripted(2).open(slow_to_open("time.sleep(0.2); raise Error('damaged')"))
