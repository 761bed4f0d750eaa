"""The text under each heading."""

import pytest

from fixtures.pdf import Pdf, shift
from fixtures.pdf_font import NO_UNICODE
from tests.pdf.checks import assert_limited, codes


def summary(result):
    return [(section.path, section.text) for section in result.sections]


def page_ranges(result):
    return [(section.first_page_index, section.last_page_index) for section in result.sections]


def test_a_section_has_its_path_and_a_line_for_each_block(sections_of, read, pdf, page):
    for role, text in [("P", "Preface"), ("H1", "A"), ("P", "one"), ("P", "two"), ("H3", "B"), ("H2", "C")]:
        page.add(role, text)
    page.add("P", "three")
    page.add("H1", "D")
    result = sections_of(pdf)
    assert summary(result) == [
        ((), "Preface"),
        (("A",), "one\ntwo"),
        (("A", "B"), ""),
        (("A", "C"), "three"),
        (("D",), ""),
    ]
    assert [section.heading for section in result.sections] == [None, *read(pdf).headings]
    assert result.complete


def test_text_is_in_logical_order_and_without_artifacts(sections_of, pdf, page):
    page.artifact("Running header")
    page.add("P", "Last")
    page.add("P", "First")
    page.add("H1", "Title")
    pdf.document["K"].reverse()
    result = sections_of(pdf)
    assert (summary(result), result.complete) == ([(("Title",), "First\nLast")], True)


def test_an_artifact_inside_a_paragraphs_marked_content_is_left_out(sections_of, pdf, page):
    with page.marked(pdf.element("P")):
        page.text("Body")
        page.artifact("Running footer")
    assert summary(sections_of(pdf)) == [((), "Body")]


@pytest.mark.parametrize(("lines", "text"), [(["one", "two"], "one two"), (["港の", "灯台"], "港の灯台")])
def test_a_paragraph_is_one_line_across_wraps_spans_and_pages(sections_of, pdf, lines, text):
    wrapped = pdf.page().add("P", lines[0])
    pdf.pages[0].add("Span", lines[1], wrapped)
    split = pdf.pages[0].add("P", lines[0])
    pdf.page().extend(split, lines[1])
    assert summary(sections_of(pdf)) == [((), f"{text}\n{text}")]


def test_inline_elements_and_their_custom_names_do_not_break_a_line(sections_of, pdf, page):
    pdf.root["RoleMap"] = {"Emphasis": "/Span", "Text#20body": "/P"}
    paragraph = page.add("Text#20body", "un", at=(100, 500))
    page.add("Emphasis", "break", paragraph, at=(114.4, 500))
    page.annotate(page.add("Link", "able", paragraph, at=(150.4, 500)))
    page.add("Text#20body", "Next")
    assert summary(sections_of(pdf)) == [((), "unbreakable\nNext")]


def test_lists_and_tables_lose_no_text(sections_of, pdf, page):
    item = pdf.element("LI", pdf.element("L"))
    page.add("Lbl", "1.", item)
    page.add("LBody", "Item", item)
    row = pdf.element("TR", pdf.element("Table"))
    page.add("TH", "Head", row)
    page.add("P", "Cell", pdf.element("TD", row))
    assert sections_of(pdf).sections[0].text.split() == ["1.", "Item", "Head", "Cell"]


def test_a_section_knows_its_first_and_last_page(sections_of, pdf):
    pdf.page().add("H1", "A")
    pdf.page().add("P", "one")
    pdf.page().add("P", "two")
    pdf.pages[2].add("H1", "B")
    pdf.page().add("H1", "C")
    assert page_ranges(sections_of(pdf)) == [(0, 2), (2, 2), (3, 3)]


def test_a_heading_across_pages_starts_one_section(sections_of, pdf):
    heading = pdf.page().add("H1", "Long")
    pdf.page().extend(heading, "title")
    result = sections_of(pdf)
    assert (summary(result), page_ranges(result)) == ([(("Long title",), "")], [(0, 1)])


def test_a_heading_inside_a_heading_is_in_no_sections_text(sections_of, pdf, page):
    page.add("H2", "inner", page.add("H1", "Outer"))
    page.add("P", "Body")
    assert summary(sections_of(pdf)) == [(("Outer inner",), ""), (("Outer inner", "inner"), "Body")]


def test_glyphs_under_nested_mcids_are_in_the_text_once(sections_of, pdf, page):
    with page.marked(pdf.element("P")):
        page.text("outer")
        page.add("P", "inner")
    assert sections_of(pdf).sections[0].text.split() == ["outer", "inner"]


def test_a_forms_text_stands_where_the_tags_put_it(sections_of, pdf, page):
    form = page.form()
    page.add("H1", "Title")
    form.add("P", "In a Form")
    page.add("P", "On the page")
    page.draw(form, shift(0, -300))
    assert summary(sections_of(pdf)) == [(("Title",), "In a Form\nOn the page")]


def test_actual_text_stands_in_for_body_glyphs_with_no_unicode(sections_of, pdf, page):
    page.add("P", NO_UNICODE * 2, ActualText="灯台")
    assert summary(sections_of(pdf)) == [((), "灯台")]


def test_right_to_left_text_is_in_reading_order(sections_of, pdf, page):
    page.add("P", "שלום עולם"[::-1])
    assert summary(sections_of(pdf)) == [((), "שלום עולם")]


@pytest.mark.parametrize("tagged", [True, False])
@pytest.mark.parametrize("source", ["auto", "tags", "bookmarks"])
def test_a_file_with_no_headings_is_one_section(sections_of, tagged, source):
    pdf = Pdf(tagged=tagged)
    pdf.page().add("P", "one")
    pdf.page().add("P", "two")
    result = sections_of(pdf, source)
    assert (summary(result), page_ranges(result)) == ([((), "one\ntwo")], [(0, 1)])
    assert (result.sections[0].heading, result.complete) == (None, True)


def untagged_text(pdf, page):
    page.text("Stray")


def unreached_paragraph(pdf, page):
    pdf.document["K"].remove(page.add("P", "Stray"))


def untagged_page(pdf, page):
    pdf.page().text("Stray")


def unverified_heading(pdf, page):
    del page.add("H1", "Stray")["P"]


def ambiguous_form(pdf, page):
    for text in ("Stray", "Twin"):
        (form := page.form()).add("P", text, at=(72, 20 * len(text)))
        page.draw(form)


@pytest.mark.parametrize(
    "stray", [untagged_text, unreached_paragraph, untagged_page, unverified_heading, ambiguous_form]
)
def test_text_is_never_lost_in_silence(sections_of, pdf, page, stray):
    page.add("H1", "Title")
    page.add("P", "Body")
    stray(pdf, page)
    result = sections_of(pdf)
    [section] = result.sections
    assert section.text.startswith("Body")
    assert "Stray" in section.text or result.structure_limited


def test_a_page_that_cannot_be_read_costs_only_its_own_text(sections_of, pdf):
    pdf.page().add("H1", "Title")
    for text in ("one", "two", "three"):
        pdf.page().add("P", text)
    pdf.pages[2].stream["Filter"] = "/FlateDecode"
    result = sections_of(pdf)
    assert summary(result) == [(("Title",), "one\nthree")]
    assert_limited(result, "content_undecodable")


def test_a_cycle_among_body_elements_ends(sections_of, pdf, page):
    page.add("P", "Once")["K"].append(pdf.document)
    page.add("H1", "Title")
    assert summary(sections_of(pdf)) == [((), "Once"), (("Title",), "")]


def test_a_long_section_takes_as_many_frames_as_it_needs(limited, pdf):
    lines = [f"Paragraph {number} 港の灯台 of a long section" for number in range(600)]
    for number, line in enumerate(lines):
        page = pdf.pages[-1] if number % 25 else pdf.page()
        page.add("P", line)
    with limited(response={"frame_bytes": 4096}).open(pdf.save()) as document:
        assert summary(document.sections()) == [((), "\n".join(lines))]


def bookmarked(tagged=False):
    pdf = Pdf(tagged=tagged)
    one, two = pdf.page(), pdf.page()
    for page, lines in [(one, ["Preface", "A", "one", "B", "two"]), (two, ["three", "C", "four"])]:
        for row, line in enumerate(lines):
            page.add("P", line, at=(72, 700 - 100 * row))
    pdf.bookmark("B", one.at(72, 412), pdf.bookmark("A", one.at(72, 612)))
    pdf.bookmark("C", two.at(72, 612))
    return pdf


BOOKMARKED = [((), "Preface"), (("A",), "one"), (("A", "B"), "two\nthree"), (("C",), "four")]


@pytest.mark.parametrize(("tagged", "remark"), [(False, "untagged"), (True, "no_tagged_headings")])
def test_with_bookmarks_a_section_is_the_page_text_between_destinations(sections_of, tagged, remark):
    result = sections_of(bookmarked(tagged))
    assert (summary(result), page_ranges(result)) == (BOOKMARKED, [(0, 0), (0, 0), (0, 1), (1, 1)])
    assert (codes(result), result.complete) == ([remark], True)


def test_a_bookmark_whose_title_is_not_on_the_page_cuts_at_its_point(sections_of):
    pdf = bookmarked()
    pdf.catalog["Outlines"]["Last"]["Title"] = "Renamed"
    assert summary(sections_of(pdf)) == [*BOOKMARKED[:3], (("Renamed",), "C\nfour")]


def test_a_bookmark_with_only_a_page_cuts_at_its_top(sections_of):
    pdf = bookmarked()
    pdf.catalog["Outlines"]["Last"].update(Title="Renamed", Dest=[pdf.pages[1], "/Fit"])
    assert summary(sections_of(pdf))[2:] == [(("A", "B"), "two"), (("Renamed",), "three\nC\nfour")]


def test_bookmarks_out_of_page_order_place_each_line_once(sections_of):
    pdf = bookmarked()
    first, last = pdf.catalog["Outlines"]["First"], pdf.catalog["Outlines"]["Last"]
    for key in ("Title", "Dest"):
        first[key], last[key] = last[key], first[key]
    texts = {section.heading and section.heading.title: section.text for section in sections_of(pdf).sections}
    assert texts == {None: "Preface", "A": "one", "B": "two\nthree", "C": "four"}


def test_two_bookmarks_to_one_place_do_not_repeat_its_text(sections_of):
    pdf = bookmarked()
    pdf.bookmark("C", pdf.pages[1].at(72, 612))
    assert summary(sections_of(pdf))[3:] == [(("C",), ""), (("C",), "four")]


def test_a_bookmark_in_the_second_column_leaves_the_first_column_alone(sections_of):
    pdf = Pdf(tagged=False)
    page = pdf.page()
    for text, at in [("A", (72, 700)), ("one", (72, 200)), ("B", (320, 600)), ("two", (320, 500))]:
        page.text(text, at=at)
    pdf.bookmark("A", page.at(72, 712))
    pdf.bookmark("B", page.at(320, 612))
    assert summary(sections_of(pdf)) == [(("A",), "one"), (("B",), "two")]


def test_a_stream_gives_batches_of_whole_sections(broker, pdf):
    for number in range(60):
        pdf.page().add("H1", f"Chapter {number}")
        pdf.pages[-1].add("P", "one")
        pdf.page().add("P", "two")
    with broker.open(pdf.save()) as document:
        streamed = [entry for batch in document.stream_sections() for entry in summary(batch)]
    assert streamed == [((f"Chapter {number}",), "one\ntwo") for number in range(60)]
