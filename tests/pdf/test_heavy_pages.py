"""Plots, maps, letterheads and long tables are read whole under the default limits."""

import pytest

from fixtures import heavy
from fixtures.pdf import shift
from fixtures.pdf_syntax import Object, Stream
from midashi.worker.pdf.content import survey
from midashi.worker.pdf.excerpt.stage import Stage
from midashi.worker.pdf.glyphs import pairing
from tests.pdf.checks import assert_exact, assert_limited, codes, items_of, near, only, titles

DRAWINGS = {
    "a plot": lambda: heavy.scatter_plot(50_000),
    "a plot in steps": lambda: heavy.stepping_plot(50_000),
    "a placed plot": lambda: heavy.in_a_form(heavy.stepping_plot(50_000)),
    "a map": lambda: heavy.contour_map(1_000_000, per_path=1000),
    "a map of single strokes": lambda: heavy.contour_map(300_000),
    "a table": lambda: heavy.table(20_000),
}


@pytest.mark.parametrize("drawing", DRAWINGS.values(), ids=DRAWINGS)
def test_a_heavy_page_has_its_headings_its_text_and_its_picture(broker, drawing):
    pdf = heavy.around(drawing())
    first, *_, last = pdf.pages[0].slots
    with broker.open(pdf.save()) as document:
        for source in ("tags", "bookmarks"):
            outline, result = document.headings(source=source), document.sections(source=source)
            assert outline.complete and result.complete
            for heading, title, element in zip(outline.headings, heavy.TITLES, (first, last), strict=True):
                assert_exact(heading, title, element.rect())
            assert "Rainfall" in result.sections[0].text
        assert min(document.render(0, scale=0.1).pixels) < 255


def test_a_letterhead_is_charged_once(limited):
    pdf = heavy.around(heavy.in_a_form(heavy.contour_map(10_000, per_path=50)), pages=100)
    [letterhead] = pdf.pages[0]["Resources"]["XObject"].values()
    with limited(pdf={"input_bytes_per_document": 2 * len(letterhead.data)}).open(pdf.save()) as document:
        assert titles(document.headings()) == heavy.TITLES * 100
        result = document.sections()
    assert result.complete
    assert [section.text for section in result.sections[::2]] == ["Rainfall"] * 100


def test_a_letterhead_is_read_once(tmp_path, monkeypatch):
    read, original = [], survey.Survey._read
    monkeypatch.setattr(survey.Survey, "_read", lambda *arguments: read.append(1) or original(*arguments))
    heavy.around(heavy.in_a_form(heavy.contour_map(100)), pages=20).save(tmp_path / "letters.pdf")
    assert (len(items_of(tmp_path / "letters.pdf")), len(read)) == (40, 1)


def test_each_page_is_charged_for_a_letterhead_that_an_earlier_one_has_read(limited):
    pdf = heavy.around(heavy.in_a_form(lambda form: form.write(" " * 5000)), pages=2)
    pdf.pages[1]["Contents"] = [pdf.pages[1].stream, Stream(b" " * 1000)]
    with limited(pdf={"page_content_bytes": 6000}).open(pdf.save()) as document:
        for outline in (document.headings(), document.headings(1)):
            assert_limited(outline, "content_limit", truncated=True)


def test_a_shared_form_that_uses_the_pages_names_is_read_for_each_page(read, pdf):
    shared = None
    for title in ("One", "Two"):
        page = pdf.page()
        page.form().add("H1", title)
        if shared is None:
            shared = page.form()
            shared.write("/X0 Do")
            del shared["Resources"]
        page.draw(shared)
    assert [(each.title, each.precision) for each in read(pdf).headings] == [
        ("One", "exact"),
        ("Two", "exact"),
    ]


def test_a_picture_is_not_held_to_the_parsing_quotas(limited):
    quotas = dict.fromkeys(("tokens_per_page", "form_calls_per_page", "objects_per_page", "stream_bytes"), 5)
    with limited(pdf=quotas).open(heavy.around(heavy.scatter_plot(50)).save()) as document:
        assert 0 in document.render(0).pixels


@pytest.mark.parametrize("entries", [{}, {"Rotate": 90, "CropBox": [50, 50, 500, 750]}])
@pytest.mark.parametrize("place", [lambda draw: draw, heavy.in_a_form])
def test_a_page_reads_the_same_without_its_artwork(tmp_path, monkeypatch, place, entries):
    pdf = heavy.around(place(heavy.scatter_plot(6000)), tagged=False)
    pdf.pages[0].update(entries)
    pdf.save(path := tmp_path / "plot.pdf")
    staged, load = [], Stage.load
    monkeypatch.setattr(Stage, "load", lambda *arguments: staged.append(arguments[1]) or load(*arguments))
    lightened = items_of(path, "bookmarks")
    monkeypatch.setattr(survey, "_HEAVY_SEGMENTS", 10**9)
    assert lightened == items_of(path, "bookmarks")
    assert [len(content) < 1000 for content in staged] == [True]


def outlines(canvas):
    canvas.write("100 200 m " + "300 200 l 300 250 l " * 4000 + "f")


def test_a_page_of_artwork_alone_is_still_known_to_hold_a_picture(sections_of, pdf, page):
    outlines(page)
    assert "page_without_text" in codes(sections_of(pdf))


@pytest.mark.parametrize("place", [lambda draw: draw, heavy.in_a_form])
def test_artwork_that_stands_for_text_keeps_its_box(sections_of, pdf, page, place):
    with page.marked(pdf.element("P", ActualText="Drawn in outlines")):
        place(outlines)(page)
    [block] = sections_of(pdf).sections[0].blocks
    assert (block.text, block.rect) == ("Drawn in outlines", near((100, 200, 300, 250)))


def test_a_heading_in_a_form_is_placed_among_thousands_of_markers(read, pdf, page):
    heavy.scatter_plot(6000)(page)
    form = page.form()
    element = form.add("H1", "Placed", at=(20, 30))
    page.draw(form, shift(100, 500))
    assert_exact(only(read(pdf)), "Placed", element.rect(shift(100, 500)))


def test_pairing_compares_each_form_with_few_others(tmp_path, monkeypatch, pdf, page):
    label, titled = page.form(), page.form()
    label.text("x", at=(0, 0))
    for number in range(2000):
        page.draw(label, (1 + number % 40, 0, 0, 1, number // 40 / 10, 0))
    titled.add("H1", "Placed")
    page.draw(titled, shift(0, -50))
    pdf.save(tmp_path / "labels.pdf")
    compared, are_close = [], pairing._are_close
    monkeypatch.setattr(pairing, "_are_close", lambda *two: compared.append(1) or are_close(*two))
    assert [heading.precision for heading in items_of(tmp_path / "labels.pdf")] == ["exact"]
    assert len(compared) < 20 * 2000


def test_text_that_is_drawn_over_and_over_is_refused_before_pdfium_reads_it(limited, pdf, page):
    form = page.form()
    form.text("x" * 1000)
    page.write("/X0 Do " * 100)
    with limited(pdf={"page_content_bytes": 100_000}).open(pdf.save()) as document:
        assert_limited(document.sections(), "content_limit", truncated=True)


def test_a_type_3_glyph_may_draw_from_the_pages_resources(read, pdf, page):
    box = Stream(b"0 0 600 700 re f", Subtype="/Form", BBox=[0, 0, 600, 700])
    glyph = Stream(b"600 0 d0 %b Do" % page.resource("XObject", box).encode())
    pdf.fonts["T3"] = Object(
        Type="/Font",
        Subtype="/Type3",
        FontBBox=[0, 0, 0, 0],
        FontMatrix=[0.001, 0, 0, 0.001, 0, 0],
        CharProcs={"A": glyph},
        Encoding={"Differences": [65, "/A"]},
        FirstChar=65,
        LastChar=65,
        Widths=[600],
    )
    with page.marked(pdf.element("H1")):
        page.write("BT /T3 10 Tf 72 700 Td (AA) Tj ET")
    assert_exact(only(read(pdf)), "AA", (72, 700, 84, 707))


@pytest.mark.parametrize(
    ("header", "data"),
    [
        ("/CS /G /F /A85", "AbA_EI\r\nf S n q Q ((((" + "a" * 20 + "~>"),
        ("/CS /G /F [/ASCII85Decode]", "AbA_EI\r\nf S n q Q ((((" + "a" * 20 + "~>"),
        ("/CS /Named", "aa EI f S n q Q ((((aaaa"),
    ],
)
def test_an_inline_image_does_not_end_at_an_ei_within_its_data(read, pdf, page, header, data):
    page["Resources"]["ColorSpace"] = {"Named": "/DeviceRGB"}
    page.write(f"q BI /W 8 /H 1 /BPC 8 {header} ID {data}\nEI Q")
    page.write("% " + "a" * 70_000)
    element = page.add("H1", "After")
    assert_exact(only(read(pdf)), "After", element.rect())
