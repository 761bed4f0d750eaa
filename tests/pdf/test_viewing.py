"""Pages, words and links, as a viewer asks for them."""

import pytest

import midashi
from fixtures.pdf import enclose
from fixtures.pdf_syntax import Object
from tests.hosts.support import REPORT_DOCX


def holds(outer, inner):
    """A word's rectangle is as high as its font, and at most a little wider than its ink."""
    margins = [inner[0] - outer[0], inner[1] - outer[1], outer[2] - inner[2], outer[3] - inner[3]]
    return min(margins) > -0.01 and max(margins) < 6


def add_link(page, rect=(10, 20, 30, 40), **entries):
    page.setdefault("Annots", []).append(Object(Type="/Annot", Subtype="/Link", Rect=list(rect), **entries))


def test_pages_give_each_geometry_with_its_label(broker, pdf):
    for index in range(3000):
        pdf.page(MediaBox=[0, 0, 100 + index, 200], Rotate=index % 4 * 90)
    pdf.label(0, S="/r")
    with broker.open(pdf.save()) as document:
        pages = document.pages()
        assert [page.crop_box[2] for page in pages] == list(range(100, 3100))
        assert (pages[3].page_label, pages[3].rotate) == ("iv", 270)
        assert pages[3] == document.geometry(3) == document.render(3, 0.1).geometry


def test_pages_behind_a_broken_node_are_an_error_even_if_billions_are_claimed(broker, pdf, page):
    pdf.page_tree["Count"] = 2**31 - 1
    with broker.open(pdf.save()) as document, pytest.raises(midashi.DamagedError, match="fewer pages"):
        document.pages()


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_each_word_has_its_place_in_the_text_and_on_the_page(broker, pdf, rotate):
    page = pdf.page(Rotate=rotate, CropBox=[20, 30, 600, 780])
    page.artifact("Header", at=(72, 760))
    boxes = page.text("Spring tides, 2026", at=(72, 600))
    layer = broker.open(pdf.save()).text(0)
    assert (layer.text, layer.complete) == ("Header\nSpring tides, 2026", True)
    assert [(word.text, word.start) for word in layer.words] == [
        ("Header", 0),
        ("Spring", 7),
        ("tides,", 14),
        ("2026", 21),
    ]
    for word, glyphs in zip(layer.words[1:], (boxes[:6], boxes[6:12], boxes[12:]), strict=True):
        assert holds(word.rect, enclose(glyphs))


def test_a_hyphenated_word_is_whole_in_the_text_and_a_word_on_each_line(broker, pdf, page):
    page.text("The harbour was surveyed, and the har-", at=(72, 700))
    page.text("bour light was found to be working well.", at=(72, 686))
    layer = broker.open(pdf.save()).text(0)
    assert "and the harbour light" in layer.text
    head, tail = layer.words[6:8]
    assert (head.text, tail.text, tail.start - head.start) == ("har", "bour", 3)
    assert head.rect[1] > tail.rect[1] and head.rect[0] > tail.rect[2]


def test_a_cjk_character_is_a_word(broker, pdf, page):
    boxes = page.text("灯台PDFの光")
    layer = broker.open(pdf.save()).text(0)
    assert (layer.text, [word.text for word in layer.words]) == (
        "灯台PDFの光",
        ["灯", "台", "PDF", "の", "光"],
    )
    assert holds(layer.words[3].rect, boxes[5])


def test_a_half_width_voicing_mark_belongs_to_its_kana(broker, pdf, page):
    page.text("ｶﾞｽ")
    assert [word.text for word in broker.open(pdf.save()).text(0).words] == ["ｶﾞ", "ｽ"]


def test_right_to_left_words_are_in_reading_order_and_where_they_are_drawn(broker, pdf, page):
    boxes = page.text("םלוע PDF םולש")
    layer = broker.open(pdf.save()).text(0)
    assert layer.text == "שלום PDF עולם"
    for word, glyphs in zip(layer.words, (boxes[7:], boxes[4:7], boxes[:4]), strict=True):
        assert holds(word.rect, enclose(glyphs))


def test_a_ligature_moves_no_later_word(broker, pdf, page):
    boxes = page.text("\ufb01ne \ufb02ag \U0001d400 end")
    words = broker.open(pdf.save()).text(0).words
    assert [word.text for word in words] == ["fine", "flag", "\U0001d400", "end"]
    assert holds(words[1].rect, enclose(boxes[3:6])) and holds(words[3].rect, enclose(boxes[7:]))


def test_actual_text_is_spread_over_the_glyphs_that_it_covers(broker, pdf, page):
    page.write("/Span <</ActualText (neap tide)>> BDC")
    boxes = page.text("xxxxxxxxxxxxxxxxxx")
    page.write("EMC")
    first, second = broker.open(pdf.save()).text(0).words
    assert (first.text, second.text) == ("neap", "tide")
    assert holds(first.rect, enclose(boxes[:8])) and holds(second.rect, enclose(boxes[10:]))


def test_a_filled_field_is_text(broker, pdf, page):
    page["Annots"] = [Object(Subtype="/Widget", FT="/Tx", V="Ada Byron", Rect=[100, 500, 190, 512])]
    words = broker.open(pdf.save()).text(0).words
    assert [(word.text, word.rect) for word in words] == [
        ("Ada", (100, 500, 130, 512)),
        ("Byron", (140, 500, 190, 512)),
    ]


def test_a_word_that_is_longer_than_a_frame_comes_whole(limited, pdf, page):
    page.text("a" * 5000 + " b", size=0.1)
    layer = limited(response={"frame_bytes": 4096}).open(pdf.save()).text(0)
    assert [(len(word.text), word.start) for word in layer.words] == [(5000, 0), (1, 5001)]


def test_a_page_over_a_quota_gives_no_text_and_says_so(limited, pdf, page):
    page.text("More than ten characters")
    layer = limited(pdf={"characters_per_page": 10}).open(pdf.save()).text(0)
    assert (layer.text, layer.truncated, layer.unavailable_reason) == ("", True, "character_limit")


def test_a_page_with_a_million_characters_is_read_and_searched(broker, limited, pdf):
    page = pdf.page(MediaBox=[0, 0, 14000, 14000])
    for row in range(1000):
        page.text(f"{row:09} " * 100, at=(10, 13000 - 12 * row), size=10)
    with broker.open(data := pdf.save()) as document:
        assert len(document.text(0).words) == 100_000
        assert len(document.search("000000777").hits) == 100
        found = document.search("0")
        assert (len(found.hits), found.unavailable_reason) == (10_000, "hit_limit")
    with pytest.raises(midashi.TooLargeError, match="result_bytes"):
        limited(response={"result_bytes": 2**20}).open(data).text(0)


def test_links_lead_to_points_pages_and_addresses(broker, pdf, page):
    second, _ = pdf.page(), pdf.page()
    pdf.catalog["Names"] = {"Dests": {"Names": ["far", [second, "/FitH", 300]]}}
    add_link(page, (30, 40, 10, 20), Dest=second.at(72, 700))
    add_link(page, A={"S": "/GoTo", "D": "far"})
    add_link(page, A={"S": "/Named", "N": "/LastPage"})
    add_link(page, A={"S": "/URI", "URI": "https://example.org/a?b#c"})
    targets = [
        {"page_index": 1, "x": 72, "y": 700},
        {"page_index": 1, "y": 300},
        {"page_index": 2},
        {"uri": "https://example.org/a?b#c"},
    ]
    with broker.open(pdf.save()) as document:
        assert document.links(0) == tuple(midashi.Link(rect=(10, 20, 30, 40), **to) for to in targets)
        assert document.links(1) == ()


@pytest.mark.parametrize(
    ("written", "uri"),
    [
        (" mailto:ada@example.org\n", "mailto:ada@example.org"),
        ("www.example.org/a", "http://www.example.org/a"),
        ("b.html", "https://example.org/a/b.html"),
        ("https://example.org/潮\u202e", "https://example.org/%E6%BD%AE%E2%80%AE"),
        ("javascript:alert(1)", None),
        (" JavaScript:alert(1)", None),
        ("data:text/html,<script>", None),
        ("file:///bin/sh", None),
        ("ms-msdt:/id", None),
        ("//[", None),
        ("https://example.org/" + "a" * 5000, None),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_only_a_safe_address_is_given(broker, pdf, page, written, uri):
    pdf.catalog["URI"] = {"Base": "https://example.org/a/"}
    add_link(page, A={"S": "/URI", "URI": written})
    assert [link.uri for link in broker.open(pdf.save()).links(0)] == ([uri] if uri else [])


def test_a_link_that_runs_something_is_hidden_or_leads_nowhere_is_left_out(broker, pdf, page):
    add_link(page, A={"S": "/JavaScript", "JS": "app.alert(1)"})
    add_link(page, A={"S": "/Launch", "F": "calc.exe"})
    add_link(page, A={"S": "/GoToR", "F": "other.pdf", "D": [0, "/Fit"]})
    add_link(page, A={"S": "/Named", "N": "/Print"})
    add_link(page, A={"S": "/Named", "N": "/NextPage"})
    add_link(page, Dest=[Object(Type="/Page"), "/Fit"])
    add_link(page, Dest=[7, "/Fit"])
    add_link(page, Dest="unknown")
    add_link(page, Dest=page.at(0, 0), F=2)
    add_link(page, (1, 2), Dest=page.at(0, 0))
    add_link(page, Dest=page.at(5, 6))
    assert [link.x for link in broker.open(pdf.save()).links(0)] == [5]


def test_links_take_as_many_frames_as_they_need_up_to_the_quota(limited, pdf, page):
    for index in range(500):
        add_link(page, Dest=page.at(index, 0))
    links = limited(response={"frame_bytes": 4096}).open(pdf.save()).links(0)
    assert [link.x for link in links] == list(range(500))
    with pytest.raises(midashi.TooLargeError, match="objects_per_page"):
        limited(pdf={"objects_per_page": 499}).open(pdf.save()).links(0)


def test_a_call_that_needs_pages_is_refused_for_a_word_file_and_for_a_missing_page(broker, pdf, page):
    word, one_page = broker.open(REPORT_DOCX), broker.open(pdf.save())
    with pytest.raises(ValueError, match="no pages"):
        word.submit_pages()
    for call in (type(word).submit_text, type(word).submit_links, lambda doc, at: doc.submit_search("a", at)):
        with pytest.raises(ValueError, match="no pages"):
            call(word, 1)
        with pytest.raises(IndexError):
            call(one_page, 1)
