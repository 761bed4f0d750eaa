"""Sections, and where a heading stands in the document."""

import random

import pytest

from fixtures import report_docx
from fixtures.docx import archive, bookmark, control, docx, h, p, r, table, text_box, w
from tests.docx.random_documents import random_parts


def test_a_section_has_its_path_and_the_text_up_to_the_next_heading(read):
    sections = read.sections(docx("intro", h(1, "A"), "one", p(), "two", h(3, "B"), h(2, "C"), "three"))
    assert [(section.path, section.text) for section in sections] == [
        ((), "intro"),
        (("A",), "one\ntwo"),
        (("A", "B"), ""),
        (("A", "C"), "three"),
    ]


def test_a_document_with_no_headings_is_one_section(read):
    assert read.texts(docx("one", p(r("a", w("tab"), "b")))) == [(None, "one\na\tb")]


def test_a_row_is_a_line_with_a_tab_between_cells_and_nowhere_else(read):
    rows = ["a", p(), "c"], [p("two") + p("paragraphs"), p(r("a", w("tab"), "b", w("br"), "c"))], [p(), p()]
    assert read.texts(docx(table(*rows), "after")) == [(None, "a\t\tc\ntwo paragraphs\ta b c\nafter")]


def test_a_heading_in_a_row_divides_the_row(read):
    data = docx(table(["a", p("b") + h(1, "H") + p("c"), "d"], [h(1, "I"), "e"], [p(), "f"]))
    assert read.texts(data) == [(None, "a\tb"), ("H", "c\td"), ("I", "e\n\tf")]


def test_the_rows_of_a_nested_table_are_lines_of_their_own(read):
    assert read.texts(docx(table(["a", table(["b", "c"]) + p(), "d"]))) == [(None, "a\nb\tc\nd")]


def test_with_bookmarks_as_the_source_there_are_no_headings_and_no_text_is_lost(broker):
    with broker.open(docx(h(1, bookmark("a"), "A"), "text")) as document:
        assert document.headings(source="bookmarks").headings == ()
        [section] = document.sections(source="bookmarks").sections
    assert (section.heading, section.text) == (None, "A\ntext")


def test_a_heading_says_where_it_came_from(read):
    outline = read.outline(docx(h(1, "A")))
    [heading] = outline.headings
    assert (outline.format, outline.title, outline.page_count) == ("docx", None, None)
    assert (heading.source, heading.precision, heading.page_index) == ("docx-style", "paragraph", None)


def test_the_paragraph_index_counts_every_paragraph_from_zero(read):
    deleted = p(w("del", r("gone")), props=w("rPr", w("del")))
    body = h(1, "0"), p(), table(["2", "3"], ["4", h(1, "5")]), control(p("6")), deleted
    headings = read.outline(docx(*body, h(1, "8", text_box(p("9"), h(1, "10"))), h(1, "11"))).headings
    assert [heading.paragraph_index for heading in headings] == [0, 5, 8, 10, 11]


@pytest.mark.parametrize(
    ("body", "anchor"),
    [
        ([h(1, bookmark("_Toc1"), bookmark("second"), "A")], "_Toc1"),
        ([h(1, "A", w("hyperlink", bookmark("inner")))], "inner"),
        ([h(1, bookmark("_GoBack"), "A")], None),
        ([bookmark("before"), h(1, "A")], "before"),
        ([bookmark("before"), h(1, bookmark("on"), "A")], "on"),
        ([bookmark("earlier"), p("text"), h(1, "A")], None),
        ([h(1, "A", text_box(p(bookmark("boxed"))))], None),
        ([h(1, bookmark("x" * 5000), "A")], None),
    ],
)
def test_the_anchor_is_the_first_bookmark_on_the_heading(read, body, anchor):
    assert [heading.anchor for heading in read.outline(docx(*body)).headings] == [anchor]


@pytest.mark.parametrize("seed", range(8))
def test_headings_and_sections_agree_however_the_xml_is_spelled_and_cut(read, seed):
    files = random_parts(random.Random(seed), blocks=400)
    # In UTF-16 no formatting is taken out beforehand, and the chunks end at other places.
    wide = {name: xml.replace("UTF-8", "UTF-16").encode("utf-16") for name, xml in files.items()}
    headings, sections = read.outline(archive(files)).headings, read.sections(archive(files))
    assert len(headings) > 50
    assert headings == tuple(section.heading for section in sections if section.heading)
    assert (read.outline(archive(wide)).headings, read.sections(archive(wide))) == (headings, sections)


def test_what_looks_like_an_element_inside_a_comment_or_a_tag_is_none(read):
    assert read.titles(docx(h(1, "A"), "<!-- -<w:b/>- -->")) == ["A"]
    assert read.error(docx(h(1, "A").replace("<w:pStyle", "<w:pSt<w:b/>yle"))).code == "damaged"


def test_text_that_spans_many_chunks_comes_whole(read):
    long = " ".join(f"潮{n}" for n in range(60_000))
    assert read.texts(docx(h(1, "A"), long, p(*["b"] * 20_000))) == [("A", f"{long}\n{'b' * 20_000}")]


def test_the_sample_is_what_its_script_makes(read):
    assert report_docx.PATH.read_bytes() == report_docx.build()
    outline = read.outline(report_docx.PATH)
    assert (outline.title, outline.complete) == ("Harbour Ferry Review", True)
    assert " ".join(heading.number for heading in outline.headings) == "1 2 2.1 2.2 2.2.1 2.2.2 3 3.1 3.2"
