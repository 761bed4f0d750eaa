"""A worker that a file has taken over can fail its own request, and do no more."""

import tracemalloc

import pytest

import midashi
from tests.workers import eventually, is_gone, script, scripted_broker, titles, worker_of, workers_of

EXACT = "precision='exact', reason=None"


@pytest.fixture(scope="module")
def broker():
    with scripted_broker(response={"frame_bytes": 8192, "title_units": 100, "render_pixels": 100}) as shared:
        yield shared


def refusal(document, request):
    worker = worker_of(document)
    with pytest.raises(midashi.WorkerCrashedError) as error:
        request()
    assert eventually(lambda: is_gone(worker))
    return error.value.message


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        ("HEADER.pack(8193)", "a frame of 8193 bytes"),
        ("HEADER.pack(1) + b'\\xc1'", "not valid msgpack"),
        ("frame(batch()) * 2", "after the end"),
        ("frame(batch(), serial=1)", "out of turn"),
        ("frame(None)", "wrong type"),
        ("frame({'type': 'Indivisible'})", "share that was not asked for"),
        ("frame({'type': 'Divided', 'count': 10**6})", "out of range"),
        ("frame(None, failure={'code': 'invalid_limits', 'message': ''})", "out of range"),
        ("frame(batch(heading(level=0)))", "out of range"),
        ("frame(batch(heading(page=10)))", "does not have"),
        ("frame(batch(heading('x' * 101)))", "title that is too long"),
        ("frame(batch(heading(page_label='x' * 4097)))", "label that is too long"),
        ("frame(batch(heading(source='docx-style')))", "does not fit"),
        ("frame(batch(heading(source='pdf-contents')))", "entry that was not found"),
        ("frame(batch(heading(x=1.0)))", "contradicts"),
        (f"frame(batch(heading({EXACT}, rect=(0, 0, 1, 1), x=0, y=0)))", "contradicts"),
        ("frame(batch(('text', 0, 'row', None, '')))", "not asked for"),
        ("frame(batch(heading(id='a/b')))", "not safe in a URL"),
        ("frame(batch(heading(id='')))", "not safe in a URL"),
        ("frame(batch(heading(), heading()))", "one ID"),
        ("frame(batch(notices=[Notice('repaired', 10, '')]))", "no such page"),
    ],
)
def test_a_reply_that_breaks_the_protocol_ends_the_worker(broker, data, fault):
    with broker.open(script(f"send({data}); time.sleep(60)")) as document:
        assert fault in refusal(document, document.headings)


@pytest.mark.parametrize(
    ("piece", "fault"),
    [
        ("'a\\nb', 0, 'row', None, ''", "several lines"),
        ("'a', None, 'row', None, ''", "does not fit"),
        ("'a', 0, 'row', (1, 1, 0, 0), ''", "impossible rectangle"),
        ("'a', 0, 'row', None, None", "has not begun"),
        ("'a', 0, 'row', None, '-'", "out of range"),
        ("'a', 0, 'poem', None, ''", "out of range"),
    ],
)
def test_a_block_that_breaks_the_protocol_ends_the_worker(broker, piece, fault):
    with broker.open(script(f"send(frame(batch(({piece})))); time.sleep(60)")) as document:
        assert fault in refusal(document, document.sections)


BOX = "(0, 0, 1, 1)"
VIEWER_CALLS = {"pages": (), "text": (0,), "links": (0,), "search": ("a",)}


@pytest.mark.parametrize(
    ("call", "items", "fault"),
    [
        ("pages", "[geometry(page) for page in range(9)]", "other pages"),
        ("pages", "[geometry(0)] * 10", "other pages"),
        ("pages", "[geometry(box=(2, 2, 0, 0))]", "inside out"),
        ("pages", "[heading()]", "wrong type"),
        ("text", f"[Text('a', 1, rect={BOX})]", "not asked for"),
        ("text", "[Text('a', 0)]", "no rectangle"),
        ("text", "[Text('a', 0, rect=(1, 1, 0, 0))]", "impossible rectangle"),
        ("links", f"[Link(rect={BOX}, uri='javascript:alert(1)')]", "not safe"),
        ("links", f"[Link(rect={BOX}, uri='https://a/\\x1b')]", "not safe"),
        ("links", f"[Link(rect={BOX}, uri='https://a', page_index=0)]", "two targets"),
        ("links", f"[Link(rect={BOX}, page_index=10)]", "does not have"),
        ("links", f"[Link(rect={BOX})]", "nowhere"),
        ("links", "[Link(rect=(1, 1, 0, 0), page_index=0)]", "impossible rectangle"),
        ("search", f"[Hit(page_index=10, rects=({BOX},), excerpt='')]", "does not have"),
        ("search", "[Hit(page_index=0, excerpt='')]", "does not fit"),
        ("search", "[Hit(page_index=0, rects=((1, 1, 0, 0),), excerpt='')]", "impossible rectangle"),
        ("search", f"[Hit(page_index=0, rects=({BOX},), excerpt='x' * 4097)]", "too long"),
    ],
)
def test_a_reply_to_a_viewer_that_breaks_the_protocol_is_refused(broker, call, items, fault):
    with (
        broker.open(script(f"yield from {items}")) as document,
        pytest.raises(midashi.WorkerCrashedError, match=fault),
    ):
        getattr(document, call)(*VIEWER_CALLS[call])


@pytest.mark.parametrize("call", VIEWER_CALLS)
def test_a_viewer_s_request_that_hangs_can_be_cancelled_and_times_out(broker, call):
    with broker.open(script("hang(); yield")) as document:
        assert getattr(document, f"submit_{call}")(*VIEWER_CALLS[call]).cancel()
        with pytest.raises(midashi.TimedOutError):
            getattr(document, call)(*VIEWER_CALLS[call], timeout=0.05)


def test_a_heading_from_another_page_or_source_than_was_asked_for_is_refused(broker):
    file = script("yield heading()").replace(b"pages[0]", b"0")
    with broker.open(file) as document:
        assert "not asked for" in refusal(document, lambda: document.headings(1))
        assert "source" in refusal(document, lambda: document.headings(source="bookmarks"))


@pytest.mark.parametrize(
    ("picture", "fault"),
    [
        ("pixels=b'x'", "number of pixels"),
        (
            "width=20, height=20, pixels=bytes(1200), geometry=geometry(box=(0, 0, 20, 20))",
            "number of pixels",
        ),
        ("width=4, height=1", "wrong size"),
        ("left=1", "wrong size"),
        ("rotation=90", "another view"),
        ("geometry=geometry(page=1)", "not asked for"),
        ("geometry=geometry(box=(2, 2, 0, 0))", "inside out"),
    ],
)
def test_a_picture_must_be_the_one_that_was_asked_for(broker, picture, fault):
    with broker.open(script(f"yield picture({picture})")) as document:
        with pytest.raises(midashi.WorkerCrashedError, match=fault):
            document.render(0)
        assert eventually(lambda: not any(worker.draws and worker.file for worker in workers_of(broker)))


def test_a_heading_with_no_page_is_refused_without_a_search_of_every_page(broker):
    file = script(opening="about['page_count'] = 2**31 - 1").replace(b"pages[0]", b"None")
    ((_, error),) = broker.map([file], pages=[range(2**31)], timeout=20)
    assert "does not fit" in error.message


def test_a_document_must_describe_itself_soundly_and_the_same_each_time(broker):
    with pytest.raises(midashi.WorkerCrashedError, match="page count"):
        broker.open(script(opening="about['page_count'] = None"))
    with broker.open(script("os.abort()", opening="about['title'] = str(os.urandom(8))")) as document:
        refusal(document, document.headings)
        with pytest.raises(midashi.WorkerCrashedError, match="another description"):
            document.headings(0)


def test_a_reading_that_starts_again_must_repeat_itself(broker):
    file = script("key = os.urandom(8)\nfor _ in range(9999): yield heading(key); time.sleep(0.01)")
    file = file.replace(b"if pages:", b"if pages: os.abort()\n    if pages:")
    with broker.open(file) as document, document.stream() as stream:
        next(stream)
        assert document.submit(0).exception()
        with pytest.raises(midashi.WorkerCrashedError, match="another answer"):
            list(stream)


def test_only_a_whole_reading_that_has_given_nothing_may_be_divided(broker):
    dividing = (
        "yield heading(); time.sleep(0.03); yield; send(frame({'type': 'Divided', 'count': 2})); hang()"
    )
    with broker.open(script(dividing)) as document:
        assert "division" in refusal(document, document.headings)


@pytest.mark.parametrize(
    "endless",
    [
        "while True: yield heading()",
        "for n in itertools.count(): yield Notice('repaired', None, str(n))",
        "while True: yield Text('ab', 0)",
        "while True: yield Text('ab', 0, rect=(0.5, 1.5, 2.5, 3.5))",
        "for n in itertools.count(1): yield heading(level=n)",
        "yield Text('\\U0001f600', 0); yield from [Text('x' * 1000, 0)] * 3000",
        "while True: send(HEADER.pack(MORE | 4096) + bytes(4096))",
    ],
    ids=["headings", "notices", "blocks", "rectangles", "paths", "one wide character", "frames"],
)
def test_endless_replies_cost_the_host_no_more_than_the_result_limit(scripted, endless):
    limit = 4 * 2**20
    document = scripted(response={"result_bytes": limit, "frame_bytes": 16384}).open(script(endless))
    tracemalloc.start()
    try:
        with pytest.raises(midashi.TooLargeError, match="result_bytes"):
            document.sections()
        assert tracemalloc.get_traced_memory()[1] < limit * 1.1
    finally:
        tracemalloc.stop()


def test_a_reply_that_trickles_in_is_no_progress(scripted):
    document = scripted(worker={"operation_seconds": 1}).open(
        script("send(HEADER.pack(9999))\nwhile True: send(b'x'); time.sleep(0.05)")
    )
    with pytest.raises(midashi.TimedOutError):
        document.headings()


def test_a_flood_of_output_reaches_neither_the_channel_nor_the_host(scripted, capfd):
    flood = "for stream in (1, 2) * 100: os.write(stream, b'x' * 65536)\nprint('y'); yield heading('calm')"
    assert titles(scripted().open(script(flood)).headings()) == ["calm"]
    assert capfd.readouterr() == ("", "")


def test_a_hang_while_closing_costs_neither_the_caller_nor_the_next_document(scripted):
    broker = scripted(worker={"operation_seconds": 100, "documents_per_worker": 2})
    broker.open(script(opening="close = hang")).close()
    assert broker.open(script()).headings().complete
