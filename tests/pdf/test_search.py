import asyncio

import pytest

import midashi
from fixtures.pdf import enclose
from fixtures.pdf_syntax import Stream
from midashi.worker.finding import Finder
from tests.hosts.support import REPORT_DOCX, chapters, pdf_of


@pytest.mark.parametrize(
    ("query", "text", "found"),
    [
        ("  spring \t TIDE ", "A Spring\ntide.", ["Spring\ntide"]),
        ("harbour", "har-\nbour", ["har-\nbour"]),
        ("well-known", "well-\nknown well‐known wellknown", ["well-\nknown", "well‐known"]),
        ("into", "in to in\nto in-to into", ["into"]),
        ("in to", "into", []),
        ("tide", "T I D E, t ide", ["T I D E"]),
        ("1020", "10-\n20", []),
        ("cafe", "Café cafe\u0301s", ["Café", "cafe\u0301"]),
        ("ŁÓDŹ", "lodz", ["lodz"]),
        ("strasse", "Straße", ["Straße"]),
        ("s", "ß", ["ß"]),
        ("don't", "don’t", ["don’t"]),
        ("pdf2", "ＰＤＦ２", ["ＰＤＦ２"]),
        ("ガス", "ｶﾞｽ", ["ｶﾞｽ"]),
        ("か", "がか", ["か"]),
        ("하", "한하", ["하"]),
        ("灯台の 光", "灯\n台の光", ["灯\n台の光"]),
        ("שלום", "שָׁלוֹם", ["שָׁלוֹם"]),
        ("a.*", "abc a.*", ["a.*"]),
        ("(\\", "x(\\", ["(\\"]),
        ("\u0301", "e\u0301", []),
    ],
)
def test_what_a_query_matches(query, text, found):
    assert [text[start:end] for start, end in Finder(query).spans(text)] == found


def test_a_hit_over_a_wrap_has_a_rectangle_for_each_line(broker, pdf, page):
    upper = page.text("The harbour was surveyed, and the har-", at=(72, 700))
    lower = page.text("bour light was found to be working well.", at=(72, 686))
    (hit,) = broker.open(pdf.save()).search("the harbour light").hits
    assert (hit.page_index, hit.paragraph_index) == (0, None)
    assert "surveyed, and the harbour light was found" in hit.excerpt
    for rect, glyphs in zip(hit.rects, (upper[-7:], lower[:9]), strict=True):
        assert rect == pytest.approx(enclose(glyphs), abs=4)


def test_ruby_does_not_part_a_phrase(broker, pdf, page):
    page.text("港の入り口には古くから白い灯", at=(72, 700))
    page.text("だい", at=(72, 689), size=5)
    page.text("台が立っている。", at=(72, 678))
    with broker.open(pdf.save()) as document:
        assert [len(hit.rects) for hit in document.search("白い灯台").hits] == [2]
        assert document.text(0).text == "港の入り口には古くから白い灯台が立っている。\nだい"


def test_hits_stream_from_the_page_that_is_named(broker):
    with broker.open(pdf_of(*chapters(300))) as document:
        parts = list(document.stream_search("chapter", 200))
        assert list(dict.fromkeys(hit.page_index for part in parts for hit in part.hits)) == [
            *range(200, 300),
            *range(200),
        ]
        assert tuple(hit for part in parts for hit in part.hits) == document.search("chapter", 200).hits


@pytest.mark.parametrize("call", ["stream", "stream_sections", "stream_search"])
def test_a_stream_s_progress_rises_to_one(broker, call):
    with broker.open(pdf_of(*chapters(600))) as document:
        progress = [part.progress for part in getattr(document, call)(*["absent"][: call == "stream_search"])]
    assert progress == sorted(progress)
    assert progress.index(1) == len(progress) - 1
    assert any(0 < each < 1 for each in progress)


def test_a_quota_ends_a_second_search_where_it_ended_the_first(limited, pdf):
    for index in range(20):
        pdf.page().text(f"Page {index} " + "x" * 1000, size=0.5)
    broker = limited(pdf={"input_bytes_per_document": 5000})
    first = broker.open(pdf.save()).search("page 15")
    with broker.open(pdf.save()) as document:
        assert len(document.search("page 15", 14).hits) == 1
        document.search("absent")
        assert document.search("page 15") == first
    assert (first.hits, first.unavailable_reason) == ((), "input_limit")


def test_a_broken_page_costs_only_its_own_hits(broker, pdf):
    for _ in range(3):
        pdf.page().text("tide")
    pdf.pages[1]["Contents"] = 7
    found = broker.open(pdf.save()).search("tide")
    assert [hit.page_index for hit in found.hits] == [0, 2]
    assert [(notice.code, notice.page_index) for notice in found.notices] == [("content_undecodable", 1)]


def test_a_search_ends_at_a_broken_page_tree_that_claims_billions(broker, pdf, page):
    page.text("tide")
    pdf.page_tree["Count"] = 2**31 - 1
    found = broker.open(pdf.save()).search("tide", 5)
    assert (len(found.hits), found.unavailable_reason) == (1, "page_tree_broken")


def test_no_hit_in_a_scan_is_not_a_complete_answer(broker, pdf, page):
    image = Stream(b"\0", Subtype="/Image", Width=1, Height=1, ColorSpace="/DeviceGray", BitsPerComponent=8)
    page.draw(image, (612, 0, 0, 792, 0, 0))
    with broker.open(pdf.save()) as document:
        assert document.search("tide").unavailable_reason == "no_text"
        assert [notice.code for notice in document.text(0).notices] == ["page_without_text"]


@pytest.mark.parametrize(
    ("query", "error"),
    [("", ValueError), (" \n\u3000", ValueError), ("a" * 1001, ValueError), (b"a", TypeError)],
    ids=["empty", "blank", "huge", "bytes"],
)
def test_a_senseless_query_is_refused_at_once(broker, query, error):
    with pytest.raises(error, match="query"):
        broker.open(pdf_of("a")).submit_search(query)


def test_a_hit_in_a_word_file_names_its_paragraph(broker):
    with broker.open(REPORT_DOCX) as document:
        for heading in document.headings().headings:
            hits = document.search(heading.title.upper()).hits
            (hit,) = [hit for hit in hits if hit.paragraph_index == heading.paragraph_index]
            assert (hit.page_index, hit.rects) == (None, ())
            assert hit.excerpt == " ".join(filter(None, (heading.number, heading.title)))


def test_asyncio_gives_the_same(broker):
    data = pdf_of("Spring tide", "Neap tide")

    async def ask():
        async with midashi.AsyncBroker(1) as other, await other.open(data) as doc:
            streamed = [hit async for part in doc.stream_search("tide", 1) for hit in part.hits]
            calls = (
                doc.pages(),
                doc.text(1),
                doc.links(0),
                doc.search("tide"),
                doc.render(0, clip=(0, 0, 9, 9), priority=1),
            )
            return [tuple(streamed), *await asyncio.gather(*calls)]

    doc = broker.open(data)
    futures = (
        doc.submit_pages(),
        doc.submit_text(1),
        doc.submit_links(0),
        doc.submit_search("tide"),
        doc.submit_render(0, clip=(0, 0, 9, 9)),
    )
    assert asyncio.run(ask()) == [doc.search("tide", 1).hits, *(future.result() for future in futures)]
