import concurrent.futures
import pickle
import subprocess
import sys

import pytest

import midashi
from fixtures.docx import docx, h
from tests.workers import REPORT, counting, numbers, pdf_with, script, titles


@pytest.fixture(scope="module")
def document(broker):
    with broker.open(pdf_with("One", "Two", "Three")) as opened:
        yield opened


def test_every_form_of_a_request_gives_the_same_headings(document):
    whole = document.headings()
    assert titles(whole) == ["One", "Two", "Three"]
    assert document.submit().result() == whole == pickle.loads(pickle.dumps(whole))
    assert titles(*document.stream()) == titles(*map(document.headings, range(3))) == titles(whole)


def test_the_shared_broker_reads_a_file_a_page_and_sections():
    file = pdf_with("One", "Two", password="sesame")
    assert titles(midashi.headings(file, password="sesame", page_index=1)) == ["Two"]
    assert [section.path for section in midashi.sections(file, password="sesame").sections] == [
        ("One",),
        ("Two",),
    ]
    with pytest.raises(IndexError):
        midashi.headings(REPORT, page_index=99)


def test_many_threads_may_share_a_document(document):
    with concurrent.futures.ThreadPoolExecutor(8) as threads:
        assert titles(*threads.map(document.headings, [0, 1, 2] * 50)) == ["One", "Two", "Three"] * 50


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda document: document.submit(3), IndexError),
        (lambda document: document.submit(-1), IndexError),
        (lambda document: document.submit(1.0), TypeError),
        (lambda document: document.submit(source="fonts"), ValueError),
        (lambda document: document.submit(timeout=-1), ValueError),
        (lambda document: document.submit_geometry(3), IndexError),
        (lambda document: document.submit_render(0, scale=0), ValueError),
        (lambda document: document.submit_render(0, scale=float("nan")), ValueError),
        (lambda document: document.submit_render(0, rotation=45), ValueError),
        (lambda _: midashi.Broker(0), ValueError),
        (lambda _: midashi.Broker(limits="limits.toml"), TypeError),
        (lambda _: midashi.Broker(worker_command="python -m midashi.worker"), TypeError),
    ],
)
def test_a_callers_mistake_raises_at_once(document, call, error):
    with pytest.raises(error):
        call(document)


def test_a_word_file_has_no_pages_and_a_closed_document_takes_no_requests(broker):
    with broker.open(docx(h(1, "Tides"))) as document, pytest.raises(ValueError, match="no pages"):
        document.submit(0)
    with pytest.raises(ValueError, match="closed"):
        document.submit()


def test_a_stream_gives_its_first_part_before_the_rest_is_read(scripted):
    stream = scripted().open(script("yield heading('first'); time.sleep(0.03); yield; hang()")).stream()
    assert titles(next(stream)) == ["first"]
    stream.close()
    assert list(stream) == []


def test_a_stream_has_one_part_even_with_no_headings_and_then_gives_none(scripted):
    stream = scripted().open(script()).stream()
    first, second, third = (stream.submit_next() for _ in range(3))
    assert (first.result().headings, first.result().complete) == ((), True)
    assert second.result() is third.result() is None


def test_a_stream_gives_what_was_verified_before_its_error(scripted):
    stream = scripted().open(script("yield heading('first'); time.sleep(0.03); yield; os._exit(1)")).stream()
    assert titles(next(stream)) == ["first"]
    with pytest.raises(midashi.WorkerCrashedError):
        next(stream)


def test_a_token_cancels_a_stream_even_if_its_parts_have_all_arrived(scripted):
    document, token = scripted().open(counting(3, 0.03)), midashi.CancelToken()
    stream = document.stream(cancel=token)
    assert titles(document.headings()) == numbers(3)
    token.set()
    with pytest.raises(midashi.CancelledError):
        next(stream)


def test_importing_the_package_loads_nothing_else_and_every_name_exists():
    code = "import sys; before = set(sys.modules); import midashi; print(set(sys.modules) - before)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True, input="").strip() == "{'midashi'}"
    assert all(getattr(midashi, name) for name in midashi.__all__)
    assert {kind.__name__ for kind in midashi.Error.__subclasses__()} <= set(dir(midashi))
