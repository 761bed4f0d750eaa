import base64
import io
import json
import sys
import time

import psutil
import pytest
from PIL import Image

import midashi
from fixtures.contents import CHAPTERS, with_contents
from fixtures.pdf import Pdf

from .sidecar_client import sidecar
from .support import (
    REPORT_DOCX,
    REPORT_PDF,
    chapters,
    is_gone,
    needs_posix,
    pdf_of,
    suspended,
    titles,
    wait_until,
)

CANCELLED = -32800


@pytest.fixture(scope="module")
def client():
    with sidecar() as client:
        yield client


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return pdf_of(*chapters(200), path=tmp_path_factory.mktemp("sidecar") / "本.pdf")


def plain(value):
    return json.loads(json.dumps(value.to_dict()))


def test_the_methods_mirror_the_library(client, broker):
    opened = client.call("open", path=str(REPORT_PDF), password=None)
    number = opened.pop("document")
    assert opened == {"format": "pdf", "title": "Harbour Light Survey", "page_count": 4}
    with broker.open(REPORT_PDF) as document:
        assert client.call("headings", document=number) == plain(document.headings())
        one_page = client.call("headings", document=number, page_index=1, source="bookmarks")
        assert one_page == plain(document.headings(1, "bookmarks"))
        assert client.call("sections", document=number) == plain(document.sections())
        assert client.call("geometry", document=number, page_index=2) == plain(document.geometry(2))
        rendered = client.call("render", document=number, page_index=0, scale=0.5, rotation=90)
        with Image.open(io.BytesIO(base64.b64decode(rendered["png"]))) as image:
            assert image.tobytes() == document.render(0, 0.5, 90).pixels
    assert client.call("close", document=number) is None
    assert "not open" in client.error("headings", document=number)["message"]


def test_printed_contents_are_a_source(client, tmp_path):
    with_contents().save(path := tmp_path / "book.pdf")
    number = client.call("open", path=str(path))["document"]
    headings = client.call("headings", document=number, source="contents")["headings"]
    assert [(each["level"], each["title"]) for each in headings] == CHAPTERS
    sections = client.call("sections", document=number, source="contents")["sections"]
    assert [each["heading"] for each in sections] == [None, *headings]
    client.call("close", document=number)


def test_the_viewer_s_methods_mirror_the_library(client, broker):
    pdf = Pdf()
    page = pdf.page()
    page.text("Spring tide")
    page["Annots"] = [{"Subtype": "/Link", "Rect": [0, 0, 9, 9], "Dest": page.at(1, 2)}]
    number = client.call("open", data=base64.b64encode(pdf.save()).decode())["document"]
    with broker.open(pdf.save()) as document:
        assert client.call("pages", document=number, priority=3) == list(map(plain, document.pages()))
        assert client.call("links", document=number, page_index=0) == [plain(*document.links(0))]
        assert client.call("text", document=number, page_index=0) == plain(document.text(0))
        assert client.call("search", document=number, query="TIDE") == plain(document.search("TIDE"))
    tile = client.call("render", document=number, page_index=0, clip=[600, 10, 700, 30])
    assert [tile[side] for side in ("left", "top", "width", "height")] == [600, 10, 12, 20]


def test_it_says_its_version(client):
    assert client.call("version") == {"version": midashi.__version__, "rules_version": midashi.RULES_VERSION}


def test_it_opens_bytes_that_are_longer_than_a_frame_but_not_beside_a_path(client):
    pdf = Pdf(title="Long")
    pdf.page().write(" " * 3_000_000)
    data = base64.b64encode(pdf.save()).decode()
    assert client.call("open", data=data)["title"] == "Long"
    for params in {"data": data, "path": "a.pdf"}, {"data": "not base64"}, {}:
        assert client.error("open", **params)["code"] == -32602
    assert client.error("open", data="")["data"] == {"code": "unsupported_format"}


@pytest.mark.parametrize("token", [0, "outline"])
def test_parts_come_before_the_whole_under_the_token(client, book, token):
    id = client.ask("headings", document=client.open(book), partialResultToken=token)
    assert titles(client.answer(id)["result"]) == chapters(200)
    parts = client.parts(token)
    assert 0 <= parts[0]["progress"] < parts[-1]["progress"] == 1
    assert [title for part in parts for title in titles(part)] == chapters(200)


def test_hits_come_in_parts_from_the_page_that_is_named(client, book):
    whole = client.call(
        "search", document=client.open(book), query="chapter", start_page_index=150, partialResultToken="find"
    )
    assert [hit for part in client.parts("find") for hit in part["hits"]] == whole["hits"]
    assert whole["hits"][0]["page_index"] == 150


def test_no_part_comes_unless_it_is_asked_for(book):
    with sidecar() as client:
        assert titles(client.call("headings", document=client.open(book))) == chapters(200)
        assert client.unclaimed == []


def test_a_document_s_failure_carries_its_code(client, tmp_path):
    locked = pdf_of("Secret", path=tmp_path / "locked.pdf", password="pw")
    for params, code in [({}, "password_required"), ({"password": "hunter2"}, "wrong_password")]:
        error = client.error("open", path=str(locked), **params)
        assert (error["code"], error["data"]) == (-32803, {"code": code})
        assert "hunter2" not in error["message"]
    assert titles(client.call("headings", document=client.open(locked, password="pw"))) == ["Secret"]


@pytest.mark.parametrize(
    ("file", "method", "params"),
    [
        (REPORT_PDF, "headings", {"page_index": 4}),
        (REPORT_PDF, "headings", {"page_index": -1}),
        (REPORT_PDF, "headings", {"page": 1}),
        (REPORT_PDF, "headings", {"source": "fonts"}),
        (REPORT_PDF, "headings", {"\ud800": 1}),
        (REPORT_PDF, "geometry", {}),
        (REPORT_PDF, "render", {"page_index": 0, "scale": float("nan")}),
        (REPORT_PDF, "render", {"page_index": 0, "rotation": 45}),
        (REPORT_PDF, "render", {"page_index": 0, "clip": [900, 0, 999, 9]}),
        (REPORT_PDF, "search", {"query": ""}),
        (REPORT_PDF, "search", {"query": "a" * 1001}),
        (REPORT_PDF, "text", {"page_index": 0, "partialResultToken": 1}),
        (REPORT_PDF, "pages", {"priority": "high"}),
        (REPORT_DOCX, "pages", {}),
        (REPORT_DOCX, "render", {"page_index": 0}),
    ],
)
def test_a_caller_s_mistake_is_invalid_params(client, file, method, params):
    assert client.error(method, document=client.open(file), **params)["code"] == -32602


@pytest.mark.parametrize(
    ("body", "id", "code"),
    [
        (b"", None, -32700),
        (b"{", None, -32700),
        (b'"\xff"', None, -32700),
        (b"[" * 200_000, None, -32700),
        (b"1" * 10_000, None, -32700),
        (b" " * 600_000, None, -32600),
        (b"[]", None, -32600),
        (b'{"id": "a", "method": "open"}', "a", -32600),
        (b'{"jsonrpc": "2.0", "id": true, "method": "open"}', None, -32600),
        (b'{"jsonrpc": "2.0", "id": "\\ud800", "method": "x"}', "\ud800", -32601),
        (b'{"jsonrpc": "2.0", "id": "a", "method": "open", "params": ["x"]}', "a", -32602),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_malformed_message_gets_an_error_and_the_session_goes_on(client, body, id, code):
    client.send_body(body)
    assert client.answer(id)["error"]["code"] == code
    assert client.open(REPORT_PDF)


def test_a_notification_gets_no_answer():
    with sidecar() as client:
        client.notify("$/setTrace", value="off")
        client.notify("$/cancelRequest", id=99)
        client.notify("close", document=99)
        client.notify("open", path=str(REPORT_PDF))
        id = client.ask("open", path=str(REPORT_PDF))
        assert client.read()["id"] == id


@needs_posix
def test_a_stuck_request_holds_up_no_other_and_can_be_cancelled(book):
    with sidecar() as client:
        document = client.open(book)
        with suspended(client.workers):
            stuck = [client.ask("sections", document=document) for _ in range(70)]
            assert client.error("open")["code"] == -32602
            client.send_body(b'{"jsonrpc":"2.0","id":%d,"method":"open","params":{"path":""}}' % stuck[0])
            assert client.answer(stuck[0])["error"]["code"] == -32600
            for id in reversed(stuck):
                client.notify("$/cancelRequest", id=id)
                assert client.answer(id)["error"]["code"] == CANCELLED
        assert titles(client.call("headings", document=document, page_index=7)) == ["Chapter 8"]


@needs_posix
def test_a_timeout_and_closing_the_document_each_end_a_request(book):
    with sidecar() as client:
        document = client.open(book)
        with suspended(client.workers):
            stuck = client.ask("headings", document=document)
            assert client.error("sections", document=document, timeout=0.01)["data"] == {"code": "timeout"}
            client.call("close", document=document)
            assert client.answer(stuck)["error"]["code"] == CANCELLED


def test_it_opens_no_port_and_leaves_no_process_even_if_nobody_reads_its_answers(book):
    with sidecar() as client:
        document = client.open(book)
        for _ in range(20):
            client.ask("sections", document=document)
        client.read()
        processes = [psutil.Process(client.process.pid), *client.workers()]
        assert processes[0].net_connections("inet") == []
        client.write(b"Content-Length: 50\r\n\r\n{")
    assert all(map(is_gone, processes))


def test_a_stray_print_does_not_reach_the_client():
    noisy = (
        "import midashi.broker.cli\n"
        "midashi.Picture.png = lambda _: print('noise', flush=True)\n"
        "midashi.broker.cli.main()"
    )
    with sidecar([sys.executable, "-c", noisy]) as client:
        assert client.call("render", document=client.open(REPORT_PDF), page_index=0)["width"] == 612


def test_a_client_that_closes_its_end_does_not_crash_it():
    with sidecar() as client:
        client.process.stdout.close()
        for _ in range(3):
            client.ask("open", path=str(REPORT_PDF))


@needs_posix
def test_a_page_and_its_timeout_do_not_wait_behind_many_whole_documents(book):
    with sidecar() as client:
        document = client.open(book)
        with suspended(client.workers):
            for _ in range(70):
                client.ask("sections", document=document)
            id = client.ask("headings", document=document, page_index=0, timeout=0.1)
            first = client.read()
        assert (first["id"], first["error"]["data"]) == (id, {"code": "timeout"})


def test_pictures_that_the_client_is_slow_to_read_are_not_drawn_ahead():
    with sidecar() as client:
        document, process = client.open(REPORT_PDF), psutil.Process(client.process.pid)
        before, ids = process.memory_info().rss, []
        ids += (client.ask("render", document=document, page_index=0, scale=3) for _ in range(40))

        def is_still():
            times = process.cpu_times()
            time.sleep(0.3)
            peaks.append(process.memory_info().rss)
            return process.cpu_times() == times

        peaks = []
        wait_until(is_still)
        late = client.ask("render", document=document, page_index=0, scale=0.1, timeout=0.5)
        assert max(peaks) - before < 20 * 13 * 2**20  # one picture has 13 MiB
        time.sleep(0.6)
        assert client.answer(late)["error"]["data"] == {"code": "timeout"}
        assert [client.answer(id)["result"]["width"] for id in ids] == [1836] * 40


def test_each_public_request_is_a_method_with_its_fields_as_parameters(client):
    document = client.open(REPORT_PDF)
    assert titles(client.call("headings", document=document, pages=[[1, 3]], source="tags")) == [
        title
        for page in (1, 2)
        for title in titles(client.call("headings", document=document, page_index=page))
    ]
    assert client.error("Misbehave", document=document, misdeed="crash")["code"] == -32601
